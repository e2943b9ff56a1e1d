//! Runs that are split, resumed, stopped or fail; and videos.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::Duration;

use elements_sky::output::Still;

use crate::project::{Project, SCENE};

fn sequence(frames: u32) -> Project {
    Project::with(&format!(
        "{SCENE}[sequence]\nframes = {frames}\ninterval = '1m'\nfps = 24\n[output]\nwidth = 33\nheight = 17\n"
    ))
}

fn names(project: &Project, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(project.path(folder)).into_iter().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn message(command: &mut assert_cmd::Command, status: i32) -> String {
    String::from_utf8(command.assert().code(status).get_output().stderr.clone()).unwrap()
}

#[test]
fn chunks_make_the_frames_of_a_single_run() {
    let project = sequence(5);
    project.run("render scene.toml -o whole/#.png");
    (1..=3).for_each(|chunk| _ = project.run(&format!("render scene.toml -o parts/#.png --chunk {chunk}/3")));
    assert_eq!(names(&project, "parts").len(), 5);
    for name in names(&project, "whole") {
        assert_eq!(project.read(&format!("whole/{name}")), project.read(&format!("parts/{name}")));
    }
}

#[test]
fn resuming_redoes_missing_damaged_and_stale_frames_and_no_others() {
    let (project, line) = (sequence(7), "render scene.toml -o f/#.png -o f/#.exr -o f/#.json");
    project.run(line);
    let all =
        || names(&project, "f").iter().map(|name| project.read(&format!("f/{name}"))).collect::<Vec<_>>();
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

    assert!(message(&mut project.command(&format!("{line} --resume")), 0).contains("1 of 7 frames are kept"));
    assert!(all() == before && modified() == untouched);
}

#[test]
fn sigterm_leaves_only_whole_files() {
    let project = sequence(100_000);
    let mut command = Command::new(env!("CARGO_BIN_EXE_elements"));
    let mut run = command
        .current_dir(project.path(""))
        .args("render scene.toml -o f/#.png -o f/v.mp4".split(' '))
        .spawn()
        .unwrap();
    while !project.path("f/3.png").exists() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    Command::new("sh").args(["-c", &format!("kill {}", run.id())]).status().unwrap();
    assert_eq!(run.wait().unwrap().signal(), Some(15));
    for name in names(&project, "f") {
        Still::read(&project.path(&format!("f/{name}"))).unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

#[test]
fn a_file_that_cannot_be_written_names_its_frame() {
    let project = sequence(4);
    fs::create_dir_all(project.path("f/3.png")).unwrap();
    assert!(
        message(&mut project.command("render scene.toml -o f/#.png"), 3).contains("frame 3: cannot write")
    );
}

#[test]
fn a_video_has_every_frame_in_its_colours_whether_rendered_or_joined() {
    let project = sequence(6);
    project.run("render scene.toml -o f/#.png -o a:b.mp4 --size 129x73");
    project.run("encode f -o joined.mp4 -o sheet.png");
    assert_eq!(project.read("a:b.mp4"), project.read("joined.mp4"));
    assert!(Still::read(&project.path("sheet.png")).unwrap().size.x > 3 * 129);

    let tool = |name: &str, line: &str| {
        Command::new(name).current_dir(project.path("")).args(line.split(' ')).output().unwrap().stdout
    };
    let facts = String::from_utf8(tool("ffprobe", "-v error -show_streams joined.mp4")).unwrap();
    for fact in "codec_name=h264 pix_fmt=yuv420p color_range=tv color_space=bt709 color_transfer=iec61966-2-1 color_primaries=bt709 r_frame_rate=24/1 nb_frames=6".split(' ') {
        assert!(facts.lines().any(|line| line == fact), "{fact} is not in {facts}");
    }
    let decoded = tool(
        "ffmpeg",
        "-i joined.mp4 -vf scale=flags=accurate_rnd+full_chroma_int,format=rgb24,crop=129:73:0:0 -frames 1 -f rawvideo -",
    );
    let still = Still::read(&project.path("f/1.png")).unwrap();
    for channel in 0..3 {
        let sum = |bytes: &[u8]| bytes[channel..].iter().step_by(3).map(|&code| f64::from(code)).sum::<f64>();
        assert!((sum(&decoded) - sum(still.pixels.as_flattened())).abs() < still.pixels.len() as f64);
    }

    fs::remove_file(project.path("f/4.png")).unwrap();
    assert!(message(&mut project.command("encode f/#.png -o gap.mp4"), 2).contains("frame 4 is missing"));
    assert!(message(&mut project.command("encode f -o f/1.png --frames 1-2"), 2).contains("overwritten"));
}

#[test]
fn a_missing_or_dead_ffmpeg_is_reported_and_leaves_no_video() {
    let project = sequence(3);
    let command = || {
        let mut command = project.command("render scene.toml -o v/v.mp4 --size 256x144");
        command.env("PATH", project.path(""));
        command
    };
    project.assert_fails(&mut command(), 3, "needs ffmpeg");
    project.write("ffmpeg", "#!/bin/sh\necho No space left on device >&2\nexit 1\n");
    fs::set_permissions(project.path("ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
    let said = message(&mut command(), 3);
    assert!(said.contains("frame 1: ") && said.contains("No space left"), "{said}");
    assert!(names(&project, "v").is_empty());
}
