//! The files that a scene names, each read once however many frames use it.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::error::Error;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use xxhash_rust::xxh3::Xxh3;

use crate::scene::values::{Checked, Section};

/// The keys that name a file which a frame is made from. `#` stands for any place in a list.
const INPUT_KEYS: [&str; 5] =
    ["weather.epw", "ground.heightmap", "sky.star_catalog", "placed_clouds.#.grid", "clouds.#.map.file"];
/// A table's rows may each name another heightmap, so only the last few are kept.
const MOST_KEPT: usize = 12;

type Kept = VecDeque<(String, Arc<dyn Any + Send + Sync>)>;

/// An open file. Its digest is of the very bytes that were read, so it stays true if the file is replaced.
pub struct Input {
    path: PathBuf,
    file: File,
    digest: Xxh3,
}

impl Input {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.to_owned(), file: File::open(path)?, digest: Xxh3::new() })
    }

    /// 0 for a pipe.
    pub fn length_bytes(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        has_extension(&self.path, extension)
    }

    /// For a format whose name is part of its content.
    pub fn read_name(&mut self) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.digest.update(name.as_bytes());
        name
    }

    /// Reads the file that has this one's name and then a suffix, if there is one.
    pub fn read_sidecar<Made>(
        &mut self,
        suffix: &str,
        read: impl FnOnce(&mut Self) -> Made,
    ) -> io::Result<Option<Made>> {
        let mut name = self.path.clone().into_os_string();
        name.push(suffix);
        let mut sidecar = match Self::open(name.as_ref()) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        let made = read(&mut sidecar);
        self.digest.update(&sidecar.digest.digest().to_le_bytes());
        Ok(Some(made))
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.digest.update(&buffer[..count]);
        Ok(count)
    }
}

impl Seek for Input {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.file.seek(place)
    }
}

/// Whether a dotted key names such a file.
pub fn is_input_key(key: &str) -> bool {
    let parts = || key.split('.').map(|part| if part.parse::<usize>().is_ok() { "#" } else { part });
    INPUT_KEYS.iter().any(|known| parts().eq(known.split('.')))
}

/// In any case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

#[derive(Default)]
pub struct Files {
    pub folder: PathBuf,
    kept: Mutex<Kept>,
    digests: Mutex<BTreeMap<PathBuf, u64>>,
}

fn locked<Inner>(mutex: &Mutex<Inner>) -> MutexGuard<'_, Inner> {
    mutex.lock().expect("nothing panics while it is held")
}

impl Files {
    pub fn beside(scene: &Path) -> Self {
        Self { folder: scene.parent().map(PathBuf::from).unwrap_or_default(), ..Default::default() }
    }

    /// Something costly, which is the same whenever `identity` is.
    pub fn remember<Made: Send + Sync + 'static, Cause>(
        &self,
        identity: String,
        make: impl FnOnce() -> Result<Made, Cause>,
    ) -> Result<Arc<Made>, Cause> {
        let known =
            locked(&self.kept).iter().find(|(known, _)| *known == identity).map(|(_, made)| made.clone());
        if let Some(made) = known.and_then(|made| made.downcast().ok()) {
            return Ok(made);
        }
        // The lock is not held meanwhile: `make` may wait on threads that are waiting for it.
        let made = Arc::new(make()?);
        let mut kept = locked(&self.kept);
        kept.push_front((identity, made.clone()));
        kept.truncate(MOST_KEPT);
        Ok(made)
    }

    /// The file that a key names. `settings` is all else that `read` depends on.
    pub fn load<Made: Send + Sync + 'static>(
        &self,
        (section, key): (&Section, &str),
        name: &Path,
        settings: &str,
        read: impl FnOnce(&mut Input) -> Result<Made, Box<dyn Error>>,
    ) -> Checked<Arc<Made>> {
        let path = self.folder.join(name);
        let made = self.remember(format!("{key} {path:?} {settings}"), || {
            let mut input = Input::open(&path)?;
            let (made, digest) = (read(&mut input)?, input.digest.digest());
            match *locked(&self.digests).entry(path.clone()).or_insert(digest) == digest {
                true => Ok(made),
                false => Err(Box::<dyn Error>::from("it has changed since the scene was checked")),
            }
        });
        made.map_err(|cause| section.problem(key, format!("cannot use {}: {cause}", path.display())))
    }

    /// Of a file that has been read.
    pub fn digest(&self, name: &Path) -> Option<u64> {
        locked(&self.digests).get(&self.folder.join(name)).copied()
    }

    /// All that have been read.
    pub fn paths(&self) -> Vec<PathBuf> {
        locked(&self.digests).keys().cloned().collect()
    }
}
