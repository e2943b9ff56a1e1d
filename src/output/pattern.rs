//! File names, with a place for the frame's number.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A kind of output file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The displayed picture.
    Png,
    /// Linear light.
    Exr,
    /// Facts about the frame.
    Json,
    /// All the displayed pictures, as a video.
    Mp4,
}

impl Format {
    /// By the extension, in any case.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(Self::Png),
            "exr" => Some(Self::Exr),
            "json" => Some(Self::Json),
            "mp4" => Some(Self::Mp4),
            _ => None,
        }
    }
}

/// What a folder holds, less hidden files such as the `._` ones that macOS adds.
fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| !name.starts_with('.'))
}

/// A path in which `####` or `%04d` stands for the frame's number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FilePattern {
    /// From the extension.
    pub(crate) format: Format,
    /// Taken as it is, whatever characters it holds.
    folder: PathBuf,
    before: String,
    /// The number's least width, and the text after it.
    number: Option<(usize, String)>,
}

/// The last placeholder: where it starts, where it ends, and its width.
fn placeholder(text: &str) -> Option<(usize, usize, usize)> {
    let hashes = text.rfind('#').map(|last| {
        let start = text[..last].trim_end_matches('#').len();
        (start, last + 1, last + 1 - start)
    });
    let printf = text.rmatch_indices('%').find_map(|(start, _)| {
        let (width, _) = text[start + 1..].split_once('d')?;
        let is_width = width.len() <= 2 && width.bytes().all(|digit| digit.is_ascii_digit());
        is_width.then(|| (start, start + width.len() + 2, width.parse().unwrap_or(1)))
    });
    hashes.max(printf)
}

impl FilePattern {
    /// `name` is relative to `folder`. A placeholder counts in the file's own name, and in a
    /// folder of `name` only if it is all of that folder's name, so that `C#/sky.png` is one file.
    pub fn new(folder: &Path, name: &Path) -> Result<Self, String> {
        let text = name.to_str().ok_or_else(|| format!("{} is not valid Unicode", name.display()))?;
        let format = Format::of(name).ok_or_else(|| {
            format!("cannot tell the format of {text}: its name must end in .png, .exr, .json or .mp4")
        })?;
        let counts = |&(start, end, _): &(usize, usize, usize)| {
            let is_whole_name = text[end..].starts_with(std::path::is_separator)
                && (start == 0 || text[..start].ends_with(std::path::is_separator));
            is_whole_name || !text[end..].contains(std::path::is_separator)
        };
        let (before, number) = match placeholder(text).filter(counts) {
            Some((start, end, width)) => (&text[..start], Some((width, text[end..].to_owned()))),
            None => (text, None),
        };
        Ok(Self { format, folder: folder.to_owned(), before: before.to_owned(), number })
    }

    /// A PNG file named as given, whatever characters that holds.
    pub(crate) fn plain_png(stem: &str) -> Self {
        Self { format: Format::Png, folder: PathBuf::new(), before: format!("{stem}.png"), number: None }
    }

    /// The one series of numbered PNG files in a folder.
    pub(crate) fn series_in(folder: &Path) -> Result<Self, String> {
        let mut widths = BTreeMap::<(String, String), usize>::new();
        for name in names_in(folder).filter(|name| Format::of(name.as_ref()) == Some(Format::Png)) {
            let numbered = name.trim_end_matches(|letter: char| !letter.is_ascii_digit());
            let before = numbered.trim_end_matches(|letter: char| letter.is_ascii_digit());
            if !numbered.is_empty() {
                let width =
                    widths.entry((before.into(), name[numbered.len()..].into())).or_insert(usize::MAX);
                *width = (numbered.len() - before.len()).min(*width);
            }
        }
        let mut series = widths.into_iter().map(|((before, after), width)| Self {
            format: Format::Png,
            folder: folder.into(),
            before,
            number: Some((width, after)),
        });
        match (series.next(), series.next()) {
            (Some(only), None) => Ok(only),
            (None, _) => Err(format!("{} is not a folder with numbered PNG files", folder.display())),
            (Some(one), Some(other)) => Err(format!(
                "there are several series, such as {} and {}: name one, with #### for the number",
                one.path(1).display(),
                other.path(1).display()
            )),
        }
    }

    /// The frames whose files are there, in rising order.
    pub(crate) fn existing_frames(&self) -> Vec<u32> {
        let (folder, start) =
            self.before.split_at(self.before.rfind(std::path::is_separator).map_or(0, |at| at + 1));
        let numbers = |name: String| {
            let rest = name.strip_prefix(start).unwrap_or_default();
            (1..=rest.len()).map_while(|digits| rest.get(..digits)?.parse().ok()).collect::<Vec<u32>>()
        };
        let candidates: BTreeSet<u32> = names_in(&self.folder.join(folder)).flat_map(numbers).collect();
        candidates.into_iter().filter(|&frame| self.path(frame).is_file()).collect()
    }

    /// Whether each frame has a file of its own.
    pub(crate) fn is_numbered(&self) -> bool {
        self.number.is_some()
    }

    /// The file of one frame.
    pub fn path(&self, frame: u32) -> PathBuf {
        let rest = self.number.as_ref().map(|(width, after)| format!("{frame:0width$}{after}"));
        self.folder.join(format!("{}{}", self.before, rest.unwrap_or_default()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_numbered_where_the_name_says() {
        for (name, seventh) in [
            ("a/####.png", "a/0007.png"),
            ("take#2_##.EXR", "take#2_07.EXR"),
            ("sky.%03d.json", "sky.007.json"),
            ("%d.png", "7.png"),
            ("###/sky.png", "007/sky.png"),
            ("C#/sky.png", "C#/sky.png"),
            ("50%cloud.png", "50%cloud.png"),
        ] {
            assert_eq!(FilePattern::new(Path::new(""), Path::new(name)).unwrap().path(7), Path::new(seventh));
        }
    }
}
