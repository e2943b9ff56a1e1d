//! Videos, and joining finished frames.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::batch::sequence;
use crate::project::{Project, SCENE};
use crate::still::Still;

fn write_ffmpeg(project: &Project, script: &str) {
    project.write("ffmpeg", format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(project.path("ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
}

fn frame_count(project: &Project, video: &str) -> u32 {
    let mut probe = Command::new("ffprobe");
    probe.args("-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0".split(' '));
    String::from_utf8(probe.arg(project.path(video)).output().unwrap().stdout)
        .unwrap()
        .trim()
        .parse()
        .unwrap()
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
    assert!(project.said("encode f/#.png -o gap.mp4", 2).contains("frame 4 is missing"));
    assert!(project.said("encode f -o f/1.png --frames 1-2", 2).contains("overwritten"));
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
    write_ffmpeg(&project, "echo No space left on device >&2; exit 1");
    let said = String::from_utf8(command().assert().code(3).get_output().stderr.clone()).unwrap();
    assert!(said.contains("frame 1: ") && said.contains("No space left"), "{said}");
    assert!(project.names("v").is_empty());
}

#[test]
fn when_ffmpeg_warns_the_file_decides() {
    let (project, real) = (sequence(3), which::which("ffmpeg").unwrap());
    let path = format!("{}:{}", project.path("").display(), std::env::var("PATH").unwrap());
    let render =
        |name: &str| project.command(&format!("render scene.toml -o {name}")).env("PATH", &path).assert();
    write_ffmpeg(&project, &format!("echo a warning >&2; exec {real:?} \"$@\""));
    render("good.mp4").success();
    assert_eq!(frame_count(&project, "good.mp4"), 3);
    let cut_short = r#"for last; do :; done; case $last in file:*) truncate -s 900 "${last#file:}";; esac"#;
    write_ffmpeg(&project, &format!("echo the disk is full >&2; {real:?} \"$@\"; {cut_short}"));
    render("bad.mp4").code(3);
    assert!(!project.path("bad.mp4").exists());
}

#[test]
fn a_part_never_replaces_the_whole_video() {
    let project = sequence(4);
    let both = "render scene.toml -o f/#.png -o film.mp4";
    project.run(both);
    fs::remove_file(project.path("f/2.png")).unwrap();
    for more in ["--frames 2", "--frames 1-3 --resume"] {
        assert!(project.said(&format!("{both} {more}"), 0).contains("film.mp4 is left as it is"));
    }
    for line in ["render scene.toml -o film.mp4 --frames 2", "encode f -o film.mp4 --frames 1-3"] {
        assert!(project.said(line, 2).contains("would replace the whole video"));
    }
    assert_eq!((frame_count(&project, "film.mp4"), project.names("f").len()), (4, 4));
    for (frames, count) in [("1-3", 3), ("1-2", 2), ("1-4", 4)] {
        project.run(&format!("encode f -o preview.mp4 --frames {frames}"));
        assert_eq!(frame_count(&project, "preview.mp4"), count);
    }
}

#[test]
fn only_the_frames_of_one_whole_render_are_joined() {
    let project = sequence(4);
    let render = |more: &str| {
        project.run(&format!("render scene.toml --set camera.azimuth_deg=0 -o f/#.png --resume {more}"))
    };
    let refusal = || project.said("encode f -o v.mp4", 2);
    render("--chunk 2/2");
    assert!(refusal().contains("only 3 to 4 are here"));
    for other in ["--quality draft", "--set seed=1"] {
        render(&format!("--chunk 1/2 {other}"));
        assert!(refusal().contains("f/2.png and f/3.png are from different renders"), "{other}");
    }
    project.run("encode f -o mixed.mp4 --mixed");
    for shortening in ["", "--resume"] {
        render("");
        project.run(&format!(
            "render scene.toml --set camera.azimuth_deg=0 -o f/#.png --set sequence.frames=3 {shortening}"
        ));
        assert!(refusal().contains("f/4.png is left from a longer one"));
    }
    project.run("encode f -o v.mp4 --frames 1-3");
    render("--set sequence.frames=5");
    project.run("encode f -o v.mp4");
    assert_eq!(frame_count(&project, "v.mp4"), 5);
    fs::copy(project.path("f/1.png"), project.path("f/2.png")).unwrap();
    assert!(refusal().contains("f/2.png frame 1"));

    for seed in 1..=2 {
        project.run(&format!(
            "render scene.toml --set sequence.frames=1 --set seed={seed} -o stills/{seed}.png"
        ));
    }
    project.run("encode stills -o stills.mp4");
}

#[test]
fn a_table_that_has_grown_is_joined_and_one_that_has_shrunk_is_not() {
    let project = Project::with(&format!("{SCENE}[sequence]\ntable = 'rows.csv'\n[output]\nwidth = 8"));
    for (rows, status) in [("1\n2", 0), ("1\n2\n3", 0), ("1\n2", 2), ("1\n2\n3", 0), ("1\n7\n3\n4", 0)] {
        project.write("rows.csv", format!("seed\n{rows}"));
        project.run("render scene.toml -o f/#.png --resume");
        project.said("encode f -o sheet.png", status);
    }
}

#[test]
fn both_slurm_jobs_get_the_options() {
    let project = sequence(2);
    project.write("sbatch", "#!/bin/sh\necho \"$@\" >> calls\necho 7\n");
    fs::set_permissions(project.path("sbatch"), fs::Permissions::from_mode(0o755)).unwrap();
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_elements")).parent().unwrap();
    let path =
        format!("{}:{}:{}", project.path("").display(), programs.display(), std::env::var("PATH").unwrap());
    let mut submit = assert_cmd::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/farm/slurm/submit"));
    submit.args("scene.toml f 2 --account=a --array=1-2%1 -p gpu -a 1-2".split(' '));
    submit.current_dir(project.path("")).env("PATH", path).assert().success();
    let calls = String::from_utf8(project.read("calls")).unwrap();
    assert!(
        calls.lines().nth(1).unwrap().starts_with("--parsable --account=a -p gpu --dependency=afterok:7 "),
        "{calls}"
    );
}
