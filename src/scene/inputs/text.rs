//! The text of a file that a user has saved.

use std::io::{self, Read};

use super::files::Input;

/// UTF-8, or UTF-16 with its byte-order mark. Any other byte becomes U+FFFD, and the flag is then true.
pub fn read_lossy(input: &mut Input, most_bytes: u64) -> io::Result<(String, bool)> {
    let length_bytes = input.length_bytes()?;
    let mut bytes = Vec::with_capacity(if length_bytes > most_bytes { 0 } else { length_bytes as usize });
    // A pipe has no length until it has been read.
    if length_bytes > most_bytes || input.take(most_bytes + 1).read_to_end(&mut bytes)? as u64 > most_bytes {
        return Err(io::Error::other(format!("it is larger than {} MiB", most_bytes >> 20)));
    }
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(&bytes);
    Ok((text.into_owned(), is_lossy))
}

pub fn read(input: &mut Input, most_bytes: u64) -> io::Result<String> {
    match read_lossy(input, most_bytes)? {
        (text, false) => Ok(text),
        (text, true) => {
            let line =
                1 + text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count();
            Err(io::Error::other(format!("line {line} is not UTF-8 text; save the file as that")))
        }
    }
}
