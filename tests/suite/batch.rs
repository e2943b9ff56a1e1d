//! Runs that are split, resumed, stopped or fail.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::Duration;

use crate::project::{Project, SCENE};
use crate::still::Still;

pub fn sequence(frames: u32) -> Project {
    Project::with(&format!(
        "{SCENE}[sequence]\nframes = {frames}\ninterval = '1m'\nfps = 24\n[output]\nwidth = 33\nheight = 17\n"
    ))
}

#[test]
fn chunks_make_the_frames_of_a_single_run() {
    let project = sequence(5);
    project.run("render scene.toml -o whole/#.png");
    (1..=3).for_each(|chunk| _ = project.run(&format!("render scene.toml -o parts/#.png --chunk {chunk}/3")));
    assert_eq!(project.names("parts").len(), 5);
    for name in project.names("whole") {
        assert_eq!(project.read(&format!("whole/{name}")), project.read(&format!("parts/{name}")));
    }
}

#[test]
fn resuming_redoes_missing_damaged_and_stale_frames_and_no_others() {
    let (project, line) = (sequence(7), "render scene.toml -o f/#.png -o f/#.exr -o f/#.json");
    project.run(line);
    let all = || project.names("f").iter().map(|name| project.read(&format!("f/{name}"))).collect::<Vec<_>>();
    let (before, modified) = (all(), || fs::metadata(project.path("f/7.exr")).unwrap().modified().unwrap());
    let untouched = modified();
    for name in ["f/1.png", "f/2.exr"] {
        let mut bytes = project.read(name);
        let place = bytes.len() - 60;
        bytes[place] ^= 1;
        project.write(name, bytes);
    }
    project
        .write("f/3.json", String::from_utf8(project.read("f/3.json")).unwrap().replacen("2026", "2027", 1));
    fs::remove_file(project.path("f/4.png")).unwrap();
    project.run(&format!("{line} --frames 5 --set seed=1"));
    fs::copy(project.path("f/7.png"), project.path("f/6.png")).unwrap();
    project
        .write("scene.toml", [b"# A comment changes nothing.\n", &project.read("scene.toml")[..]].concat());

    assert!(project.said(&format!("{line} --resume"), 0).contains("1 of 7 frames are kept"));
    assert!(all() == before && modified() == untouched);
}

#[test]
fn resuming_keeps_frames_that_a_change_does_not_touch() {
    let project = sequence(3);
    let kept = |line: &str| {
        let said = project.said(&format!("render {line} -o f/#.png --resume"), 0);
        said.lines()
            .find_map(|line| line.strip_suffix(" frames are kept")?.strip_prefix("note: "))
            .unwrap()
            .to_owned()
    };
    let aimed = "--set camera.azimuth_deg=90";
    assert_eq!(kept(&format!("scene.toml {aimed}")), "0 of 3");
    fs::copy(project.path("scene.toml"), project.path("renamed.toml")).unwrap();
    assert_eq!(kept(&format!("renamed.toml {aimed}.0")), "3 of 3");
    assert_eq!(
        kept(&format!("scene.toml {aimed} --set sequence.frames=4")),
        "2 of 4",
        "the old last frame is so no more"
    );
    // With no aim of its own, the camera follows the middle frame's sun.
    kept("scene.toml");
    assert_eq!(kept("scene.toml --set sequence.frames=5"), "0 of 5");

    fs::remove_dir_all(project.path("f")).unwrap();
    project.write("table.toml", format!("{SCENE}[sequence]\ntable = 'rows.csv'\n[output]\nwidth = 8"));
    let stars = |magnitude: u8| format!("ra_deg,dec_deg,mag\n10,20,{magnitude}\n");
    ["a.csv", "b.csv", "c.csv"].into_iter().for_each(|name| project.write(name, stars(7)));
    for (rows, wanted) in [
        ("1,a.csv\n2,\n", "0 of 2"),
        ("1,a.csv\n2,\n3,b.csv\n", "2 of 3"),
        ("1,c.csv\n9,\n3,b.csv\n", "2 of 3"),
    ] {
        project.write("rows.csv", format!("seed,sky.star_catalog\n{rows}"));
        assert_eq!(kept("table.toml"), wanted, "{rows}");
    }
    project.write("b.csv", stars(8));
    assert_eq!(kept("table.toml"), "2 of 3");
}

#[test]
fn no_file_is_written_over_an_input_or_over_another() {
    let project = sequence(11);
    project.write("stars.png", "ra_deg,dec_deg,mag\n10,20,7\n");
    for (line, words) in [
        ("--frames 1 --set sky.star_catalog=stars.png -o new/../stars.png", "is an input"),
        ("-o c/#.png -o c/1#.png", "two files"),
        ("-o c/#.png -o c/1#.png --frames 11", "two files"),
        ("-o v.mp4 -o ./new/../v.mp4", "two files"),
    ] {
        assert!(project.said(&format!("render scene.toml {line}"), 2).contains(words), "{line}");
    }
    assert_eq!(project.names(""), ["scene.toml", "stars.png"]);
}

/// Starts a long run from a shell, and sends it signals once `is_under_way`.
fn signalled(start: &str, signals: &str, is_under_way: impl Fn(&Project) -> bool) -> (Project, Option<i32>) {
    let project = sequence(100_000);
    let line = format!("{start} exec \"$0\" render scene.toml -o f/#.png -o f/v.mp4");
    let mut shell = Command::new("sh");
    let mut run = shell
        .current_dir(project.path(""))
        .args(["-c", &line, env!("CARGO_BIN_EXE_elements")])
        .spawn()
        .unwrap();
    while !is_under_way(&project) && run.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    let kill = format!("for signal in {signals}; do kill -$signal {}; sleep 0.3; done", run.id());
    Command::new("sh").args(["-c", &kill]).status().unwrap();
    (project, run.wait().unwrap().signal())
}

#[test]
fn a_signal_leaves_only_whole_files() {
    let has_frames = |project: &Project| project.path("f/3.png").exists();
    // ffmpeg opens its file only once it has a frame, and would make it again.
    let has_draft = |project: &Project| !project.names("f").is_empty();
    for ((project, signal), wanted) in [
        (signalled("", "TERM", has_frames), 15),
        (signalled("", "TERM", has_draft), 15),
        (signalled("", "HUP", has_frames), 1),
        (signalled("trap '' HUP;", "HUP TERM", has_frames), 15),
    ] {
        assert_eq!(signal, Some(wanted));
        for name in project.names("f") {
            Still::read(&project.path(&format!("f/{name}")))
                .unwrap_or_else(|error| panic!("{name}: {error}"));
        }
    }
}

#[test]
fn a_reader_that_has_gone_ends_no_work() {
    let project = sequence(2);
    for (line, status) in [
        ("render scene.toml -o f/#.png --resume --timings", 0),
        ("encode f -o a.png -o b.png", 0),
        ("render absent.toml", 2),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_elements"));
        command
            .current_dir(project.path(""))
            .args(line.split(' '))
            .stderr(writer.try_clone().unwrap())
            .stdout(writer);
        assert_eq!(command.status().unwrap().code(), Some(status), "{line}");
    }
    assert!(project.path("b.png").exists());
}

#[test]
fn a_file_that_cannot_be_written_names_its_frame() {
    let project = sequence(4);
    fs::create_dir_all(project.path("f/3.png")).unwrap();
    assert!(project.said("render scene.toml -o f/#.png", 3).contains("frame 3: cannot write"));
}

#[test]
fn a_wedge_is_one_sheet_with_a_picture_for_each_combination() {
    let project = Project::with(crate::project::SCENE);
    let refused = |words: &str, cause: &str| {
        project.assert_fails(&mut project.command(&format!("render scene.toml {words}")), 2, cause);
    };
    refused("--wedge weather.cloud_cover=0,2", "2 is out of range");
    refused("--wedge seed=1,2 -o sheet.exr", "one .png file");

    let wedges = "--wedge seed=1,2 --wedge exposure.compensation_ev=-2..2x2";
    assert_eq!(project.run(&format!("render scene.toml --size 64x36 {wedges}")).trim(), "scene-wedge.png");
    let sheet = image::open(project.path("scene-wedge.png")).unwrap().into_luma8();
    // Three across and two down, each with a gap of 6 and two lines of 20 under it.
    assert_eq!(sheet.dimensions(), (3 * 70 + 6, 2 * 82 + 6));
    let greys = [0, 1, 2].map(|column| sheet[(10 + 70 * column, 92)].0[0]);
    assert!(greys[0] + 20 < greys[1] && greys[1] + 20 < greys[2], "{greys:?}");
}
