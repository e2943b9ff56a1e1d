//! Files that appear whole or not at all.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

const BUFFER_BYTES: usize = 1 << 18;
const SUFFIX: &str = ".partial";
const LOOK_EVERY: Duration = Duration::from_millis(2);

/// Each draft, with the process that writes it if this one does not.
type Unfinished = BTreeMap<PathBuf, Option<Child>>;

static UNFINISHED: Mutex<Unfinished> = Mutex::new(BTreeMap::new());

fn unfinished() -> MutexGuard<'static, Unfinished> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Its writer goes first, or that would make the file again.
fn discard(path: &Path, writer: Option<Child>) {
    if let Some(mut writer) = writer {
        _ = writer.kill();
        _ = writer.wait();
    }
    _ = fs::remove_file(path);
}

/// Removes the files that are being written, and lets no other begin. For a process that is about to end.
pub fn abandon_unfinished() {
    let mut drafts = unfinished();
    std::mem::take(&mut *drafts).into_iter().for_each(|(path, writer)| discard(&path, writer));
    std::mem::forget(drafts);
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

/// A hidden file that takes its name once it is whole, and is removed otherwise.
pub(super) struct Draft {
    file: File,
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    /// Makes the folder if need be.
    pub fn of(target: &Path) -> io::Result<Self> {
        if target.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        fs::create_dir_all(folder_of(target))?;
        let mut drafts = unfinished();
        // Opened as any new file is, so that it has the usual permissions and not a private file's.
        let (file, path) = tempfile::Builder::new()
            .prefix(&prefix(target))
            .suffix(SUFFIX)
            .make_in(folder_of(target), |path| File::create_new(path))?
            .keep()?;
        drafts.insert(path.clone(), None);
        Ok(Self { file, path, target: target.to_owned() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Starts a process that writes it, and returns the pipe to that. The process ends with the draft at the latest.
    pub fn hand_to(&self, command: &mut Command) -> io::Result<ChildStdin> {
        let mut drafts = unfinished();
        let mut writer = command.stdin(Stdio::piped()).spawn()?;
        let pipe = writer.stdin.take().expect("a pipe was asked for");
        drafts.insert(self.path.clone(), Some(writer));
        Ok(pipe)
    }

    /// Waits for that process, without keeping a signal's handler from it.
    pub fn wait_for_writer(&self) -> io::Result<ExitStatus> {
        loop {
            let status = unfinished().get_mut(&self.path).and_then(Option::as_mut).map(Child::try_wait);
            match status.ok_or(io::ErrorKind::NotFound)?? {
                Some(status) => return Ok(status),
                None => std::thread::sleep(LOOK_EVERY),
            }
        }
    }

    pub fn publish(self) -> io::Result<()> {
        fs::rename(&self.path, &self.target)?;
        unfinished().remove(&self.path);
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = unfinished();
        if let Some(writer) = drafts.remove(&self.path) {
            discard(&self.path, writer);
        }
    }
}

pub(super) fn write(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    let draft = Draft::of(path)?;
    let mut sink = BufWriter::with_capacity(BUFFER_BYTES, &draft.file);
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
