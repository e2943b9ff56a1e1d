//! `compare`.

use exr::prelude::{
    AnyChannel, AnyChannels, Encoding, FlatSamples, Image, Layer, LayerAttributes, Vec2, WritableImage,
};
use serde_json::Value;

use crate::project::{Project, SCENE};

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

const SIDE: usize = 48;

/// Each channel is even, but for its middle pixel.
fn write_exr(project: &Project, name: &str, left: i32, channels: &[(&str, [f32; 2])]) {
    let channel = |&(name, [even, middle]): &(&str, [f32; 2])| {
        let mut values = vec![even; SIDE * SIDE];
        values[SIDE * SIDE / 2 + SIDE / 2] = middle;
        AnyChannel::new(name, FlatSamples::F32(values))
    };
    let attributes = LayerAttributes::default().with_position(Vec2(left, 0));
    let layer = Layer::new(
        (SIDE, SIDE),
        attributes,
        Encoding::UNCOMPRESSED,
        AnyChannels::sort(channels.iter().map(channel).collect()),
    );
    Image::from_layer(layer).write().to_file(project.path(name)).unwrap();
}

#[test]
fn an_exr_is_held_by_its_light_and_layers_as_well_as_its_look() {
    let project = Project::with("");
    let status = |a: &[(&str, [f32; 2])], b: &[(&str, [f32; 2])], left| {
        write_exr(&project, "a.exr", 0, a);
        write_exr(&project, "b.exr", left, b);
        ["compare a.exr b.exr", "compare b.exr a.exr"]
            .map(|line| project.command(line).output().unwrap().status.code().unwrap())
    };
    let map = |sun: f32| ["R", "G", "B"].map(|name| (name, [5e3, sun])).to_vec();
    let with = |name, value: f32| [map(1e9), vec![(name, [value; 2])]].concat();
    let blender = ["ViewLayer.Combined.R", "ViewLayer.Combined.G", "ViewLayer.Combined.B"]
        .map(|name| (name, [5e3, 1e9]));
    for (same, as_it) in [
        (blender.to_vec(), map(1e9)),
        (vec![("Y", [5e3, 1e9])], map(1e9)),
        (with("A", 1.0), map(1e9)),
        (with("cloud", 0.5), with("cloud.Y", 0.5)),
        (with("Z", 90.0), with("depth.Z", 90.01)),
        (map(f32::NAN), map(f32::NAN)),
    ] {
        assert_eq!(status(&same, &as_it, 0), [0; 2], "{same:?}");
    }
    for (other, than) in [
        (map(5e3), map(1e9)),
        (map(2e9), map(1e9)),
        (map(f32::NAN), map(5e3)),
        (with("A", 0.5), map(1e9)),
        (with("sky.Y", 1.0), map(1e9)),
        (with("cloud.Y", 0.4), with("cloud.Y", 0.5)),
        (vec![("depth.Z", [90.0; 2])], vec![("depth.Z", [95.0; 2])]),
    ] {
        assert_eq!(status(&other, &than, 0), [1; 2], "{other:?}");
    }
    assert_eq!(status(&map(1e9), &map(1e9), 7), [1; 2]);
}

#[test]
fn a_png_is_held_by_its_opacity_too() {
    let project = Project::with("");
    for (name, pixel) in
        [("rgb.png", &[9, 9, 9][..]), ("opaque.png", &[9, 9, 9, 255]), ("clear.png", &[9, 9, 9, 99])]
    {
        let mut encoder = png::Encoder::new(std::fs::File::create(project.path(name)).unwrap(), 4, 4);
        encoder.set_color(if pixel.len() == 3 { png::ColorType::Rgb } else { png::ColorType::Rgba });
        encoder.write_header().unwrap().write_image_data(&pixel.repeat(16)).unwrap();
    }
    project.run("compare rgb.png opaque.png --threshold 0");
    project.command("compare rgb.png clear.png").assert().code(1);
}
