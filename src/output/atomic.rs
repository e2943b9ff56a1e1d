//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

const BUFFER_BYTES: usize = 1 << 18;

/// A hidden file in the folder of `path`, which is made if need be.
pub(super) fn beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Opened as any new file is, so that it has the usual permissions and not a private file's.
    tempfile::Builder::new()
        .prefix(".elements-")
        .suffix(".partial")
        .make_in(folder, |path| File::create_new(path))
}

pub(super) fn write(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    let file = beside(path)?;
    let mut sink = BufWriter::with_capacity(BUFFER_BYTES, file.as_file());
    fill(&mut sink)?;
    sink.flush()?;
    drop(sink);
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("frame.png");
        write(&path, |sink| sink.write_all(b"old")).unwrap();
        write(&path, |sink| sink.write_all(b"new").and(Err(io::Error::other("full")))).unwrap_err();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
