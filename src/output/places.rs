//! Where files will really land, so that none is written over an input or over another.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use xxhash_rust::xxh3::xxh3_128;

/// A path without links, `.` or `..`, as it will be once its folders have been made.
pub fn resolved(path: &Path) -> PathBuf {
    let mut place = Path::new(".").canonicalize().unwrap_or_default();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = place.pop(),
            Component::CurDir => {}
            _ => place.push(part),
        }
        place = place.canonicalize().unwrap_or(place);
    }
    place
}

/// Refuses outputs of which one is an input, or two are the same file.
pub fn check_places(outputs: impl Iterator<Item = PathBuf>, inputs: &[PathBuf]) -> Result<(), String> {
    // A million frames' paths would take a hundred megabytes.
    let digest = |path: &Path| xxh3_128(path.as_os_str().as_encoded_bytes());
    let mut folder = (PathBuf::new(), resolved(Path::new("")));
    let mut place_of = |path: &Path| {
        let (parent, name) = (path.parent().unwrap_or(path), path.file_name().unwrap_or_default());
        if parent != folder.0 {
            folder = (parent.to_owned(), resolved(parent));
        }
        let place = folder.1.join(name);
        digest(&if place.exists() { place.canonicalize().unwrap_or(place) } else { place })
    };
    let (inputs, mut taken): (HashSet<u128>, _) =
        (inputs.iter().map(|path| place_of(path)).collect(), HashSet::new());
    for path in outputs {
        let place = place_of(&path);
        if inputs.contains(&place) {
            return Err(format!("{} is an input, and would be overwritten", path.display()));
        }
        if !taken.insert(place) {
            return Err(format!(
                "two files would be written to {}: give them names that cannot meet",
                path.display()
            ));
        }
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_an_input_is_found() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        std::fs::create_dir_all(at("a/b")).unwrap();
        std::fs::write(at("a/land.png"), "").unwrap();
        std::os::unix::fs::symlink(at("a/b"), at("link")).unwrap();
        std::os::unix::fs::symlink(at("a/land.png"), at("alias.png")).unwrap();
        let check = |names: &[&str]| check_places(names.iter().map(|name| at(name)), &[at("alias.png")]);
        for name in [
            "a/land.png",
            "alias.png",
            "new/../a/./land.png",
            "link/../land.png",
            "x/y/../../link/z/../../land.png",
        ] {
            assert!(check(&[name]).unwrap_err().contains("is an input"), "{name}");
        }
        assert_eq!(check(&["land.png", "a/b/land.png", "new/land.png"]), Ok(()));
        assert!(check(&["link/1.png", "new/../a/b/1.png"]).unwrap_err().contains("two files"));
    }
}
