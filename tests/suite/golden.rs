//! `compare` and `golden`, and through them a small picture of every scene in `scenes/`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::project::{Project, SCENE, elements};

/// `make golden` rewrites them; look at each before committing it.
#[test]
fn every_scene_looks_as_its_golden_does() {
    let mut command = elements(Path::new(env!("CARGO_MANIFEST_DIR")));
    command
        .args("golden check scenes golden --size 256x144 --report".split(' '))
        .arg(env!("CARGO_TARGET_TMPDIR"));
    command.assert().success();
}

#[test]
fn small_faults_fail_the_default_test_and_the_same_picture_passes() {
    let project = Project::with(&format!("{SCENE}[camera]\nazimuth_deg = 300\n[output]\nwidth = 256\n"));
    let sun = |azimuth_deg| format!("--set sun.altitude_deg=8 --set sun.azimuth_deg={azimuth_deg}");
    let night = "--set date=2026-01-18T01:00:00";
    for (right, wrong, format) in [
        (sun(300.0), sun(300.5), "png"),
        (sun(300.0), sun(300.5), "exr"),
        (sun(300.0), sun(300.0) + " --set exposure.compensation_ev=0.333", "png"),
        (night.into(), format!("{night} --set sky.stars=false"), "png"),
    ] {
        project.run(&format!("render scene.toml {right} -o a.{format}"));
        project.run(&format!("render scene.toml {wrong} -o b.{format}"));
        project.run(&format!("compare a.{format} a.{format} --threshold 0"));
        let verdict = project
            .command(&format!("compare a.{format} b.{format} --json --diff heat.png"))
            .assert()
            .code(1);
        let facts: Value = serde_json::from_slice(&verdict.get_output().stdout).unwrap();
        assert!(facts["worst_spot"].as_f64() > facts["mean"].as_f64() && project.path("heat.png").exists());
        project.run(&format!("compare a.{format} b.{format} --threshold 0.5"));
    }
    for line in ["compare a.png a.exr", "compare a.png none.png", "compare a.png b.png --diff a.png"] {
        project.command(line).assert().code(2);
    }
}

#[test]
fn exr_files_are_compared_in_absolute_units() {
    let project = Project::with(SCENE);
    project.run("render scene.toml --size 32x18 -o a.exr");
    project.run("render scene.toml --size 32x18 --set output.exr_scale=exposed -o b.exr");
    project.run("compare a.exr b.exr --threshold 0.001");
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
