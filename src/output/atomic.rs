//! Files that appear whole or not at all.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

const BUFFER_BYTES: usize = 1 << 18;
const SUFFIX: &str = ".partial";

static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the files that are being written, and lets no other begin. For a process that is about to end.
pub fn abandon_unfinished() {
    let paths = unfinished();
    paths.iter().for_each(|path| _ = fs::remove_file(path));
    std::mem::forget(paths);
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Says which file a draft is for, in a fixed length.
fn prefix(path: &Path) -> String {
    format!(".elements-{:016x}-", xxh3_64(path.file_name().unwrap_or_default().as_encoded_bytes()))
}

/// Removes the drafts of these files that a killed process has left. Those of other files may be
/// another machine's work in progress.
pub(super) fn sweep(paths: impl Iterator<Item = PathBuf>) {
    let starts: HashSet<PathBuf> = paths.map(|path| folder_of(&path).join(prefix(&path))).collect();
    for folder in starts.iter().map(|start| folder_of(start)).collect::<HashSet<_>>() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let start = name.to_str().and_then(|name| name.strip_suffix(SUFFIX)?.rsplit_once('-'));
            if start.is_some_and(|(start, _)| starts.contains(&folder.join(format!("{start}-")))) {
                _ = fs::remove_file(entry.path());
            }
        }
    }
}

struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().remove(&self.0);
    }
}

/// A hidden file that takes its name once it is whole, and is removed otherwise.
pub(super) struct Draft {
    file: NamedTempFile,
    target: PathBuf,
    _listed: Listed,
}

impl Draft {
    /// Makes the folder if need be.
    pub fn of(path: &Path) -> io::Result<Self> {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        fs::create_dir_all(folder_of(path))?;
        let mut paths = unfinished();
        // Opened as any new file is, so that it has the usual permissions and not a private file's.
        let file = tempfile::Builder::new()
            .prefix(&prefix(path))
            .suffix(SUFFIX)
            .make_in(folder_of(path), |path| File::create_new(path))?;
        paths.insert(file.path().to_owned());
        Ok(Self { _listed: Listed(file.path().to_owned()), file, target: path.to_owned() })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn publish(self) -> io::Result<()> {
        self.file.persist(&self.target)?;
        Ok(())
    }
}

pub(super) fn write(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    let draft = Draft::of(path)?;
    let mut sink = BufWriter::with_capacity(BUFFER_BYTES, draft.file.as_file());
    fill(&mut sink)?;
    sink.flush()?;
    drop(sink);
    draft.publish()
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

    #[test]
    fn a_sweep_spares_the_drafts_of_other_files() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["1.png", "2.png"].map(|name| folder.path().join(name));
        let drafts = paths.each_ref().map(|path| Draft::of(path).unwrap());
        sweep(paths.into_iter().take(1));
        assert_eq!(drafts.each_ref().map(|draft| draft.path().exists()), [false, true]);
    }
}
