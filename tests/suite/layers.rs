//! The source is in layers, each of which imports only those before it.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

const SHADERS: &str = "base atmosphere terrain sky celestial clouds media water camera film surface reference correction expose probe display test";
const MODULES: &str = "constants random table astro light scene frame gpu render output batch compare cli";
const SCENE: &str = "values inputs keys timeline";

/// Each file under a folder, with its code up to its tests.
fn sources(folder: impl AsRef<Path>) -> impl Iterator<Item = (PathBuf, String)> {
    let paths = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.is_file() && !path.ends_with("tests.rs")).map(|path| {
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        (path, code.lines().filter(|line| !line.trim_start().starts_with("//")).collect())
    })
}

fn assert_layered(root: &str, layers: &str, prefix: &str) {
    let layers: Vec<&str> = layers.split(' ').collect();
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir()) {
        let name = entry.file_name().into_string().unwrap();
        let Some(rank) = layers.iter().position(|layer| *layer == name) else {
            assert_eq!(name, "tests", "{root}/{name} is in no layer");
            continue;
        };
        for (path, code) in sources(entry.path()) {
            for named in code.split(prefix).skip(1) {
                let layer = named.split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
                assert!(layers[..=rank].contains(&layer), "{} imports {prefix}{layer}", path.display());
            }
        }
    }
}

#[test]
fn imports_go_one_way() {
    assert_layered("shaders", SHADERS, "package::");
    assert_layered("src", MODULES, "crate::");
    assert_layered("src/scene", SCENE, "crate::scene::");
}

#[test]
fn passes_read_the_frame_and_never_its_scene() {
    for (path, code) in sources("src/render") {
        assert!(!code.contains(".scene") && !code.contains("Scene"), "{}", path.display());
    }
}
