//! What docs/library.md shows.

use std::path::Path;

use elements_sky::batch::render_frames;
use elements_sky::frame::Timeline;
use elements_sky::gpu::Gpu;
use elements_sky::output::{FilePattern, Writer};
use elements_sky::render::Renderer;
use elements_sky::scene::{Script, Setting};
use serde_json::json;

use crate::project::{Project, SCENE};
use crate::still::Still;

#[test]
fn a_scene_of_values_gives_the_picture_that_its_file_does() {
    let project = Project::with(SCENE);
    project.run("render scene.toml --size 16x9 -o file.png");
    let values = json!({ "date": "2026-06-21 21:30", "location": { "latitude": 43.5, "longitude": -1.5 } });
    let timeline = Timeline::new(
        Script::from_values(values, Path::new(""), &[Setting::new("output.width", 16)]).unwrap(),
    );
    let writer =
        Writer::new(&timeline, &[FilePattern::new(project.0.path(), Path::new("values.png")).unwrap()]);
    let mut renderer = Renderer::new(Gpu::open(&Default::default()).unwrap());
    render_frames(&mut renderer, &timeline, &[1], &writer, Vec::new(), || ()).unwrap();
    let [file, values] =
        ["file.png", "values.png"].map(|name| Still::read(&project.path(name)).unwrap().pixels);
    assert_eq!(file, values);
}

#[test]
fn a_bad_value_is_named_by_its_key() {
    let values = json!({ "date": "2026-06-21 21:30", "location": { "latitude": 143.5, "longitude": -1.5 } });
    let error = Script::from_values(values, Path::new(""), &[]).err().unwrap();
    assert!(error.to_string().starts_with("location.latitude: 143.5 is out of range"), "{error}");
}
