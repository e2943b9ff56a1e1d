//! A bounded folder of computed textures.
//!
//! An entry holds the very bytes that the device made, so using it never changes a picture.
//! Any trouble with the folder only means that they are computed again.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::{GpuError, Program, Recorder, Shape, Texture};

const MOST_BYTES: u64 = 256 << 20;
/// Only files that start so are ever removed, whatever folder the user names.
const PREFIX: &str = "elements-table-";
const CHECKSUM_BYTES: usize = 16;

pub(crate) struct DiskCache {
    folder: Option<PathBuf>,
    most_bytes: u64,
}

impl DiskCache {
    /// In `$ELEMENTS_CACHE_DIR`, or else the user's cache folder.
    pub fn for_user() -> Self {
        let named = env::var_os("ELEMENTS_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        Self { folder: named.or_else(|| Some(dirs::cache_dir()?.join("elements"))), most_bytes: MOST_BYTES }
    }

    /// New textures, filled from the cache or else by `compute`. `inputs` is all that they depend on, besides the
    /// driver and the programs.
    pub fn textures<const COUNT: usize>(
        &self,
        recorder: &mut Recorder,
        shapes: [Shape; COUNT],
        (programs, inputs): (&[&Program], &[u8]),
        compute: impl FnOnce(&mut Recorder, &[Texture; COUNT]),
    ) -> Result<[Texture; COUNT], GpuError> {
        let mut key = Xxh3::new();
        // Not its bus, so that identical GPUs share their entries.
        let wgpu::AdapterInfo { name, vendor, device, driver, driver_info, backend, .. } =
            recorder.gpu.info();
        let version = env!("CARGO_PKG_VERSION");
        key.update(
            format!("{version} {name} {vendor} {device} {driver} {driver_info} {backend} {shapes:?}")
                .as_bytes(),
        );
        key.update(inputs);
        programs.iter().for_each(|program| key.update(program.source.as_bytes()));
        let name = format!("{PREFIX}{:032x}", key.digest128());

        let whole: u32 = shapes.iter().map(Shape::byte_count).sum();
        if let Some(stored) = self.load(&name).filter(|stored| stored.len() == whole as usize) {
            let mut rest = stored.as_slice();
            return Ok(shapes.map(|shape| {
                let bytes;
                (bytes, rest) = rest.split_at(shape.byte_count() as usize);
                Texture::new(&recorder.gpu, shape, bytes)
            }));
        }
        let textures = shapes.map(|shape| Texture::zeroed(&recorder.gpu, shape));
        compute(recorder, &textures);
        let mut bytes = Vec::new();
        for texture in &textures {
            bytes.extend_from_slice(&recorder.read_texture(texture).wait()?);
        }
        _ = self.store(&name, &bytes);
        Ok(textures)
    }

    fn load(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.folder.as_ref()?.join(name);
        let mut bytes = fs::read(&path).ok()?;
        let checksum = bytes.split_off(bytes.len().checked_sub(CHECKSUM_BYTES)?);
        // Marks it as used, so that it is the last to be removed.
        _ = fs::File::options()
            .append(true)
            .open(&path)
            .and_then(|file| file.set_modified(SystemTime::now()));
        (checksum == xxh3_128(&bytes).to_le_bytes()).then_some(bytes)
    }

    fn store(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        fs::create_dir_all(folder)?;
        // Opened as any new file is, so that other users can read it.
        let mut file =
            tempfile::Builder::new().prefix(PREFIX).make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.write_all(&xxh3_128(bytes).to_le_bytes())?;
        file.persist(folder.join(name))?;
        self.trim(folder)
    }

    /// Removes the entries that were used longest ago, until the rest fit.
    fn trim(&self, folder: &Path) -> io::Result<()> {
        let mut entries: Vec<_> = fs::read_dir(folder)?
            .filter_map(|entry| {
                let entry =
                    entry.ok().filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX))?;
                let metadata = entry.metadata().ok()?;
                Some((metadata.modified().ok()?, metadata.len(), entry.path()))
            })
            .collect();
        entries.sort();
        let mut kept_bytes = 0;
        for (_, size, path) in entries.into_iter().rev() {
            kept_bytes += size;
            if kept_bytes > self.most_bytes {
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_entries_go_and_other_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("notes.txt"), [0; 999]).unwrap();
        let cache = DiskCache { folder: Some(folder.path().into()), most_bytes: 250 };
        let names = ["a", "b", "c"].map(|name| format!("{PREFIX}{name}"));
        for name in &names {
            cache.store(name, &[7; 100]).unwrap();
        }
        assert_eq!(names.map(|name| cache.load(&name)), [None, Some(vec![7; 100]), Some(vec![7; 100])]);
        assert!(folder.path().join("notes.txt").exists());
    }
}
