//! `golden`, and through it a small picture of every scene in `scenes/`.

use std::fs;
use std::path::Path;

use crate::project::{Project, SCENE, elements};
use crate::still::Still;

/// `make golden` rewrites them; look at each before committing it.
#[test]
#[ignore = "slow: `make test-slow` runs it"]
fn every_scene_looks_as_its_golden_does() {
    let mut command = elements(Path::new(env!("CARGO_MANIFEST_DIR")));
    command
        .args("golden check scenes golden --size 256x144 --report".split(' '))
        .arg(env!("CARGO_TARGET_TMPDIR"));
    command.assert().success();
}

#[test]
fn a_scene_of_each_kind_looks_as_its_golden_does() {
    let (root, project) = (Path::new(env!("CARGO_MANIFEST_DIR")), Project::with(""));
    for (folder, ending) in [("scenes", "toml"), ("golden", "png")] {
        fs::create_dir(project.path(folder)).unwrap();
        for scene in ["sunset", "starry-night", "distant-shower", "halo-display"] {
            let file = format!("{folder}/{scene}.{ending}");
            fs::copy(root.join(&file), project.path(&file)).unwrap();
        }
    }
    project.run("golden check scenes golden --size 256x144 --report r");
}

#[test]
fn goldens_are_made_checked_and_reported_with_names_as_text() {
    let project = Project::with(SCENE);
    fs::create_dir(project.path("deep")).unwrap();
    project.write("deep/<b>&\"v1.2.toml", SCENE);
    let line = "golden check . g --size 32x18 --report r";
    project.command(line).assert().code(1);
    project.run("golden update . g --size 32x18");
    project.run(line);
    assert!(project.path("g/deep/<b>&\"v1.2.png").exists());

    project.write("scene.toml", SCENE.replace("21:30", "12:00"));
    project.command(line).assert().code(1);
    let [page, junit] =
        ["r/index.html", "r/junit.xml"].map(|name| String::from_utf8(project.read(name)).unwrap());
    let name = "deep/&lt;b&gt;&amp;&quot;v1.2";
    assert!(page.find("<b>scene</b>").unwrap() < page.find(name).unwrap(), "the worst comes first");
    assert!(junit.contains(name) && junit.contains(r#"tests="2" failures="1""#));
}

#[test]
fn a_golden_guards_each_file_that_its_scene_writes() {
    let project =
        Project::with(&format!("{SCENE}[output]\nwidth = 32\nfiles = ['a.exr', 'a.json']\nlayers = ['sky']"));
    project.run("golden update . g");
    assert_eq!(project.names("g"), ["scene.exr", "scene.json", "scene.png"]);
    project.run("golden check . g --threshold 0");
    for setting in [
        "output.color_space=acescg",
        "output.layers=[]",
        "output.exr_scale=100",
        "output.exr_precision=half",
        "location.timezone=UTC",
    ] {
        project
            .command(&format!("golden check . g --set date=2026-06-21T19:30:00Z --set {setting}"))
            .assert()
            .code(1);
    }
    fs::remove_file(project.path("g/scene.exr")).unwrap();
    project.command("golden check . g").assert().code(1);

    // As version 0.1 kept it: a PNG file alone, whose stamp names no series.
    fs::remove_file(project.path("g/scene.json")).unwrap();
    let mut old = Still::read(&project.path("g/scene.png")).unwrap();
    let mut stamp: serde_json::Map<_, _> = serde_json::from_str(&old.texts[0].get_text().unwrap()).unwrap();
    stamp.remove("series").unwrap();
    old.texts[0] = png::text_metadata::ITXtChunk::new("elements", serde_json::to_string(&stamp).unwrap());
    old.write(&project.path("g/scene.png"));
    assert!(project.said("golden check . g", 0).contains("`golden update` adds it"));
}

#[test]
fn a_check_that_is_not_whole_is_never_green() {
    let project = Project::with(SCENE);
    project.write("odd\u{ffff}.toml", SCENE);
    let (line, junit) = ("golden check . g --size 8x8 --report r", || {
        String::from_utf8(project.read("r/junit.xml")).unwrap()
    });
    project.run("golden update . g --size 8x8");
    project.run(line);
    assert!(junit().contains(r#"failures="0""#) && junit().contains("odd\u{fffd}"));

    project.write("scene.toml", "date =");
    project.command(line).assert().code(2);
    assert!(junit().contains(r#"<failure type="error""#));
    fs::remove_file(project.path("scene.toml")).unwrap();
    project.command(line).assert().code(1);
    assert!(junit().contains(r#"name="scene.png"><failure type="orphan""#), "{}", junit());
}
