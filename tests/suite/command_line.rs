//! The binary, as a user meets it.

use std::fs;

use exr::prelude::{FlatSamples, read_first_flat_layer_from_file};
use serde_json::Value;

use crate::near::assert_near;
use crate::project::{Project, SCENE};
use crate::still::Still;

#[test]
fn info_needs_no_adapter_and_render_says_how_to_get_one() {
    let project = Project::with(SCENE);
    let without_driver = |line: &str| {
        let mut command = project.command(line);
        command.env("VK_DRIVER_FILES", "none.json").env("VK_ICD_FILENAMES", "none.json");
        command
    };
    let printed = without_driver("info scene.toml").assert().success().get_output().stdout.clone();
    assert!(String::from_utf8(printed).unwrap().contains("Europe/Paris"));
    if cfg!(target_os = "linux") {
        project.assert_fails(
            &mut without_driver("render scene.toml"),
            3,
            "apt-get install mesa-vulkan-drivers",
        );
    }
}

#[test]
fn a_scene_as_people_save_it_reads_as_a_clean_one() {
    let facts = |text: &str| Project::with(text).run("info scene.toml --json");
    for text in [
        format!("\u{feff}{}", SCENE.replace('\n', "\r\n")),
        SCENE.replace("2026-06-21T21:30:00", "'2026-06-21 21:30'"),
        SCENE.replace("21:30:00", "19:30:00Z"),
        SCENE.replace("43.5", "\"43°30'N\"").replace("-1.5", "'1.5 W'"),
        format!("{SCENE}timezone = 'europe/paris'\n[camera]\nprojection = 'Perspective'"),
    ] {
        assert_eq!(facts(&text), facts(SCENE), "{text}");
    }
    // As Windows PowerShell's `>` saves it, and an old editor.
    let project = Project::with("");
    project.write(
        "scene.toml",
        format!("\u{feff}{SCENE}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(project.run("info scene.toml --json"), facts(SCENE));
    project.write("scene.toml", [SCENE.as_bytes(), b"# 43\xb0 north"].concat());
    project.assert_fails(&mut project.command("info scene.toml"), 2, "line 5 is not UTF-8");
}

#[test]
fn a_flipped_sign_is_pointed_out_in_a_scene_and_in_a_table() {
    let project = Project::with(&SCENE.replace("21:30:00", "21:30:00-07:00").replace("-1.5", "122.4"));
    project.assert_fails(&mut project.command("info scene.toml"), 0, "is a sign flipped?");
    project.write("rows.csv", "location.longitude\n-122.4\n122.4\n");
    let said = project.command("info scene.toml --set sequence.table=rows.csv").assert().success();
    assert!(String::from_utf8_lossy(&said.get_output().stderr).contains("in line 3 of the table"));
}

#[test]
fn a_mistake_is_named_with_its_line_and_nothing_is_written() {
    for (extra, words) in [
        ("[weather]\ncloud_covr = 0.3", "did you mean `cloud_cover`?"),
        ("[weather]\ncloud_cover = 40", "6 | cloud_cover = 40"),
        ("[weather]\ncloud_cover = nan", "weather.cloud_cover: NaN is out of range"),
        ("[weather]\ncloud_cover = 'some'", "expected a number"),
        ("[weather\n", "scene.toml:5"),
        ("[water]\nkind = 'lake'", "[[double brackets]]"),
        ("[[water]]\n[[water]]\nradius_m = 5\ndepth_m = -1", "water.2.depth_m"),
        ("[[water]]\nkind = 'laek'", "did you mean `lake`?"),
        ("[[water]]\nlevel_m = 9\n[camera]\nposition_m = [0, 0, 2]", "under the ground or water"),
        ("[camera]\nposition_m = [0, 0, 2, 1]", "expected 3 numbers"),
        ("[camera]\nfov_deg = 50\nfocal_length_mm = 35", "not both"),
        ("[output]\nwidth = 4000000", "output.width"),
        ("[output]\nfiles = ['sky.jpg']", "must end in .png"),
        ("[sequence]\nframes = 3\n[output]\nfiles = ['sky.png']", "put #### in the name"),
        ("[sequence]\nframes = 3\ninterval = 30", "with its unit"),
        ("timezone = 'Europe/Pariss'", "did you mean `Europe/Paris`?"),
    ] {
        let project = Project::with(&format!("{SCENE}{extra}"));
        project.assert_fails(&mut project.command("render scene.toml"), 2, words);
    }
}

#[test]
fn a_bad_argument_is_named() {
    let project = Project::with(SCENE);
    for (line, status, words) in [
        ("render scene.toml --set weather.cloud_cover=2", 2, "as set on the command line"),
        ("render scene.toml --set wether.cloud_cover=1", 2, "did you mean `weather`?"),
        ("render scene.toml --set water.0.depth_m=1", 2, "counted from 1"),
        ("render scene.toml --frames 2", 2, "ends at frame 1"),
        ("render absent.toml", 2, "absent.toml"),
        ("render scene.toml --adapter abacus", 3, "no adapter matches `abacus`"),
        ("render scene.toml -o scene.toml/sky.png", 3, "cannot write"),
    ] {
        project.assert_fails(&mut project.command(line), status, words);
    }
}

#[test]
fn time_steps_evenly_across_a_clock_change() {
    let project = Project::with(&format!("{SCENE}[sequence]\nframes = 3\ninterval = '1h'"));
    let lines = project.run("info scene.toml --json --set date=2026-10-25T01:30:00");
    let times: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["local"].take()).collect();
    assert_eq!(
        times,
        ["2026-10-25T01:30:00+02:00", "2026-10-25T02:30:00+02:00", "2026-10-25T02:30:00+01:00"]
    );
}

#[test]
fn files_are_named_after_the_scene_by_default() {
    let project = Project::with(SCENE);
    project.run("render scene.toml --size 1x1");
    project.run("render scene.toml --size 33x7 --set sequence.frames=2");
    assert_eq!(Still::read(&project.path("scene.png")).unwrap().pixels.len(), 1);
    assert_eq!(Still::read(&project.path("scene/0002.png")).unwrap().pixels.len(), 33 * 7);
}

#[test]
fn a_frame_alone_has_the_bytes_that_it_has_in_a_run() {
    let project = Project::with(&format!(
        "{SCENE}[weather]\ncloud_cover = 0.4\n[[water]]\n[sequence]\nframes = 4\ninterval = '20m'"
    ));
    let render = "render scene.toml --size 96x54 --quality draft";
    project.run(&format!("{render} -o run/##.png -o run/%02d.exr -o run/##.json"));
    project.run(&format!("{render} --frames 4 -o alone.png -o alone.exr -o alone.json"));
    for extension in ["png", "exr", "json"] {
        assert!(
            project.read(&format!("run/04.{extension}")) == project.read(&format!("alone.{extension}")),
            "{extension}"
        );
        assert!(
            project.read(&format!("run/04.{extension}")) != project.read(&format!("run/03.{extension}")),
            "{extension}"
        );
    }
}

#[test]
fn every_exr_scale_gives_the_same_light() {
    let project = Project::with(&format!(
        "{SCENE}[camera]\nprojection = 'equirect'\n[sequence]\nframes = 2\ninterval = '13h'"
    ));
    let light = |frame: u32, settings: &str| {
        let noon = "--set date=2026-06-21T14:00:00 --set sky.stars=false --set sky.planets=false";
        project
            .run(&format!("render scene.toml --size 512x256 {noon} --frames {frame} -o sky.exr {settings}"));
        let layer = read_first_flat_layer_from_file(project.0.path().join("sky.exr")).unwrap().layer_data;
        let green = &layer.channel_data.list.iter().find(|channel| channel.name == *"G").unwrap().sample_data;
        assert_eq!(matches!(green, FlatSamples::F16(_)), settings.contains("half"));
        green.values_as_f32().map(f64::from).sum::<f64>()
            * f64::from(layer.attributes.white_luminance.unwrap())
    };
    // The sun is too bright for a half at these scales, and the night too dim at the sun's.
    for frame in [1, 2] {
        let whole = light(frame, "");
        for (precision, scale) in
            [("half", "absolute"), ("half", "exposed"), ("half", "1"), ("float", "exposed"), ("float", "100")]
        {
            let settings = format!("--set output.exr_precision={precision} --set output.exr_scale={scale}");
            assert_near(light(frame, &settings), whole, 1e-3);
        }
    }
}

#[test]
fn layers_have_dotted_names() {
    let project =
        Project::with(&format!("{SCENE}[output]\nlayers = ['Z', 'cloud', 'sky', 'water', 'ground']"));
    project.run("render scene.toml --size 4x4 -o a.exr");
    let channels =
        read_first_flat_layer_from_file(project.path("a.exr")).unwrap().layer_data.channel_data.list;
    let names: Vec<_> = channels.iter().map(|channel| channel.name.to_string()).collect();
    assert_eq!(names.join(" "), "B G R cloud.Y depth.Z ground.Y sky.Y water.Y");
}

#[test]
fn a_setting_wins_over_a_table_and_a_first_keyframe_and_its_paths_count_from_here() {
    let project = Project::with("");
    fs::create_dir(project.path("scenes")).unwrap();
    project.write("scenes/keyed.toml", format!("{SCENE}[sequence]\nframes = 3\n[[keyframe]]\nframe = 1\nlocation.latitude = 10\n[[keyframe]]\nframe = 3\nlocation.latitude = 40"));
    project.write("scenes/plain.toml", SCENE);
    project.write("rows.csv", "location.latitude\n10\n");
    let sun = |line: &str| {
        serde_json::from_str::<Value>(&project.run(&format!("info --json scenes/{line}"))).unwrap()["bodies"]
            ["sun"]["altitude_deg"]
            .as_f64()
            .unwrap()
    };
    let plain = |latitude: u8| {
        sun(&format!("plain.toml --set location.timezone=UTC --set location.latitude={latitude}"))
    };
    let set = "--set location.timezone=UTC --set location.latitude=20";
    assert_eq!(sun(&format!("plain.toml --set sequence.table=rows.csv {set}")), plain(20));
    assert_eq!(sun(&format!("keyed.toml --frames 1 {set}")), plain(20));
    assert_near(sun(&format!("keyed.toml --frames 2 {set}")), plain(30), 1e-4);
    project.run("render scenes/plain.toml --size 4x4 --set output={files=['here.png'],width=4}");
    assert!(project.path("here.png").exists());
}

#[test]
fn an_adapter_is_chosen_by_its_number_and_the_data_is_credited() {
    let project = Project::with(SCENE);
    let listed = project.run("devices");
    project.run(&format!("render scene.toml --size 1x1 -o a.json --adapter {}", listed.lines().count() - 1));
    let facts: Value = serde_json::from_slice(&project.read("a.json")).unwrap();
    assert!(listed.lines().last().unwrap().contains(facts["adapter"].as_str().unwrap()));
    let credits = project.run("licenses");
    for words in [
        "Hoffleit",
        "Mellinger",
        "OpenStreetMap",
        "Open Government Licence",
        "UBUNTU FONT LICENCE",
        "GNU General",
    ] {
        assert!(credits.contains(words), "{words}");
    }
}

#[test]
fn no_state_of_the_cache_changes_a_picture() {
    let project = Project::with(SCENE);
    let picture = |cache: &str, name: &str| {
        let mut command = project.command(&format!("render scene.toml --size 32x18 -o {name}"));
        command.env("ELEMENTS_CACHE_DIR", cache).assert().success();
        project.read(name)
    };
    let (cold, racing) = std::thread::scope(|scope| {
        let other = scope.spawn(|| picture("cache", "b.exr"));
        (picture("cache", "a.exr"), other.join().unwrap())
    });
    assert!(racing == cold && picture("cache", "a.exr") == cold);

    let entries: Vec<_> =
        fs::read_dir(project.0.path().join("cache")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(entries.len(), 1);
    let permissions = |path: &std::path::Path| fs::metadata(path).unwrap().permissions();
    assert_eq!(permissions(&entries[0]), permissions(&project.path("scene.toml")), "others can read it");
    let mut bytes = fs::read(&entries[0]).unwrap();
    bytes[1000..200_000].fill(0);
    fs::write(&entries[0], bytes).unwrap();
    assert!(picture("cache", "a.exr") == cold);
    assert!(picture("scene.toml/cannot-be-a-folder", "a.exr") == cold);
}

#[test]
fn every_preset_is_a_scene_and_every_key_of_the_schema_is_explained() {
    fn check(schema: &Value) {
        for (key, value) in schema["properties"].as_object().into_iter().flatten() {
            assert!(value["description"].is_string(), "{key}");
            check(value);
        }
        schema["anyOf"].as_array().into_iter().flatten().chain(schema.get("items")).for_each(check);
    }
    let project = Project::with("");
    for preset in ["", "hdri", "timelapse", "night", "all-sky", "calibrated"] {
        project.write("scene.toml", project.run(&format!("init {preset}")));
        project.run("info scene.toml --frames 1");
    }
    let schema: Value = serde_json::from_str(&project.run("schema")).unwrap();
    assert_eq!(schema["required"], serde_json::json!(["date"]));
    check(&schema);
    assert!(project.run("completions bash").contains("--resume"));
}
