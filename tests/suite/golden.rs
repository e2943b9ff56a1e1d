//! A small picture of every scene in `scenes/`, held against `golden/`.
//! `UPDATE_GOLDEN=1 make test` rewrites them; look at each before committing it.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use elements_sky::scene::Script;

use crate::project::elements;

/// In 8-bit codes. Adapters round differently, which moves single glints and cloud edges.
const MEAN_LIMIT: f64 = 0.75;
const FAR_OFF: u8 = 24;
const FAR_OFF_SHARE: f64 = 0.002;

pub fn pixels(path: &Path) -> Vec<u8> {
    let file = File::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes
}

#[test]
fn every_scene_looks_as_its_golden_does() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let scenes: Vec<PathBuf> = fs::read_dir(root.join("scenes"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "toml"))
        .collect();
    assert!(!scenes.is_empty());
    let mut changed = Vec::new();
    for scene in scenes {
        let name = Path::new(scene.file_name().unwrap()).with_extension("png");
        let (golden, fresh) =
            (root.join("golden").join(&name), Path::new(env!("CARGO_TARGET_TMPDIR")).join(&name));
        let middle = Script::load(&scene, &[]).unwrap().first().frame_count().div_ceil(2).to_string();
        elements(root)
            .arg("render")
            .arg(&scene)
            .args(["--size", "256x144", "--frames", &middle, "-o"])
            .arg(&fresh)
            .assert()
            .success();
        if std::env::var_os("UPDATE_GOLDEN").is_some() {
            fs::copy(&fresh, &golden).unwrap();
        }
        let gaps: Vec<u8> =
            pixels(&golden).iter().zip(pixels(&fresh)).map(|(old, new)| old.abs_diff(new)).collect();
        let mean = gaps.iter().map(|&gap| f64::from(gap)).sum::<f64>() / gaps.len() as f64;
        let far_off = gaps.iter().filter(|&&gap| gap > FAR_OFF).count() as f64 / gaps.len() as f64;
        if mean > MEAN_LIMIT || far_off > FAR_OFF_SHARE {
            changed.push(format!("{}: mean {mean:.2}, far off {far_off:.4}", fresh.display()));
        }
    }
    assert!(changed.is_empty(), "{changed:#?}");
}
