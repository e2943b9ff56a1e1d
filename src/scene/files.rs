//! The files that a scene names, each read once however many frames use it.

use std::any::Any;
use std::collections::{BTreeSet, VecDeque};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use super::values::{Checked, Section};

/// A table's rows may each name another heightmap, so only the last few are kept.
const MOST_KEPT: usize = 8;

type Kept = VecDeque<(String, Arc<dyn Any + Send + Sync>)>;

#[derive(Default)]
pub(super) struct Files {
    pub folder: PathBuf,
    kept: Mutex<Kept>,
    read: Mutex<BTreeSet<PathBuf>>,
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
        read: impl FnOnce(&Path) -> Result<Made, Box<dyn Error>>,
    ) -> Checked<Arc<Made>> {
        let path = self.folder.join(name);
        let made = self.remember(format!("{key} {path:?} {settings}"), || {
            locked(&self.read).insert(path.clone());
            read(&path)
        });
        made.map_err(|cause| section.problem(key, format!("cannot use {}: {cause}", path.display())))
    }

    /// All that have been read.
    pub fn paths(&self) -> Vec<PathBuf> {
        locked(&self.read).iter().cloned().collect()
    }
}
