//! The formats that pipelines ask for.

use exr::meta::attribute::EnvironmentMap;
use exr::prelude::{MetaData, read_first_flat_layer_from_file};

use crate::near::assert_near;
use crate::project::{Project, SCENE};
use crate::still::Still;

#[test]
fn an_exr_says_where_when_and_in_what_colours() {
    let project = Project::with(SCENE);
    let line =
        "render scene.toml --size 16x8 --set camera.projection=equirect --set location.elevation_m=100";
    let luminance = |space: &str, weights: [f32; 3]| {
        project.run(&format!("{line} --set output.color_space={space} -o a.exr"));
        let layer = read_first_flat_layer_from_file(project.path("a.exr")).unwrap().layer_data;
        let samples = layer
            .channel_data
            .list
            .iter()
            .rev()
            .map(|channel| channel.sample_data.value_by_flat_index(20).to_f32());
        f64::from(samples.zip(weights).map(|(value, weight)| value * weight).sum::<f32>())
    };
    let wanted = luminance("rec709", [0.2126, 0.7152, 0.0722]);
    assert_near(luminance("rec2020", [0.2627, 0.678, 0.0593]), wanted, 1e-3);
    assert_near(luminance("acescg", [0.2722, 0.6741, 0.0537]), wanted, 0.015);
    let own = MetaData::read_from_file(project.path("a.exr"), true).unwrap().headers.remove(0).own_attributes;
    assert_eq!(own.capture_date.unwrap().to_string(), "2026:06:21 21:30:00");
    assert_eq!(
        [own.utc_offset, own.latitude, own.longitude, own.altitude],
        [-7200.0, 43.5, -1.5, 102.0].map(Some)
    );
    assert_eq!(own.environment_map, Some(EnvironmentMap::LatitudeLongitude));
}

#[test]
fn a_16_bit_png_is_the_same_picture() {
    let project = Project::with(SCENE);
    project.run("render scene.toml --size 33x7 -o 8.png");
    project.run("render scene.toml --size 33x7 --set output.png_bits=16 -o 16.png");
    let [narrow, wide] = ["8.png", "16.png"].map(|name| Still::read(&project.path(name)).unwrap());
    assert!(
        narrow.pixels.as_flattened().iter().zip(wide.pixels.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 2)
    );
    assert_eq!(project.read("16.png")[24], 16);
    assert!(wide.texts[0].get_text().unwrap().contains("scene.toml"));
}
