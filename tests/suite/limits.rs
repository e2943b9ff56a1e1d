//! What is past a limit is refused before it costs anything.

use std::fs::File;
use std::time::Duration;

use assert_cmd::Command;

use crate::project::{Project, SCENE};

/// Renders under a cap on memory and processor time, and expects a refusal.
#[track_caller]
fn assert_refused(project: &Project, arguments: &str, words: &str) {
    let mut command = Command::new("sh");
    let capped = format!("ulimit -d 500000; ulimit -t 10; exec \"$0\" render {arguments}");
    command.args(["-c", &capped, env!("CARGO_BIN_EXE_elements")]).current_dir(project.path(""));
    let refused = command.env("RAYON_NUM_THREADS", "2").timeout(Duration::from_secs(120)).assert().code(2);
    let message = String::from_utf8_lossy(&refused.get_output().stderr);
    assert!(message.contains(words), "{message}");
}

#[test]
fn counts_past_their_limits_are_refused() {
    let corners = "[1, 2], ".repeat(16_385);
    for (extra, words) in [
        ("[output]\nwidth = 16385".to_owned(), "from 1 to 16384"),
        ("[sequence]\nframes = 9000000000000".into(), "from 1 to 1000000"),
        ("[sequence]\ninterval = '1ns'\nuntil = 2400-01-01T00:00:00Z".into(), "from 1 to 1000000"),
        ("[[clouds]]\nkind = 'cirrus'\n".repeat(5), "4 layers"),
        ("[[water]]\nradius_m = 1\n".repeat(1025), "1024 patches"),
        (format!("[[water]]\npolygon_m = [{corners}]"), "16384 points"),
    ] {
        assert_refused(&Project::with(&format!("{SCENE}{extra}")), "scene.toml", words);
    }
    assert_refused(&Project::with(SCENE), "scene.toml --frames 1-4000000000", "ends at frame 1");
}

#[test]
fn files_past_their_limits_are_refused() {
    let project = Project::with(SCENE);
    File::create(project.path("huge")).unwrap().set_len(1 << 30).unwrap();
    for (arguments, words) in [
        ("huge", "larger than 16 MiB"),
        ("/dev/zero", "larger than 16 MiB"),
        ("scene.toml --set weather.epw=huge", "larger than 64 MiB"),
        ("scene.toml --set sequence.table=huge", "larger than 256 MiB"),
        ("scene.toml --set sky.star_catalog=huge", "larger than 400 MiB"),
    ] {
        assert_refused(&project, arguments, words);
    }
    project.write("rows.csv", format!("seed\n{}", "1\n".repeat(20_000_000)));
    assert_refused(&project, "scene.toml --set sequence.table=rows.csv", "more than 1000000 rows");
    let mut encoder = png::Encoder::new(File::create(project.path("land.png")).unwrap(), 60_000, 60_000);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0; 9]).unwrap();
    let ground = "'ground={heightmap=\"land.png\", size_m=[9, 9], height_range_m=[0, 9]}'";
    assert_refused(&project, &format!("scene.toml --set {ground}"), "from 2 to 16384");
}
