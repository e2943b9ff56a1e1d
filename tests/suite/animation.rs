//! Keyframes, tables and observed weather.

use elements_sky::frame::Timeline;
use elements_sky::render::Wanted;
use elements_sky::scene::Script;

use crate::project::{Project, SCENE};
use crate::support::{assert_near, mean, render, scene, sun};

fn load(project: &Project) -> Result<Script, String> {
    Script::load(&project.path("scene.toml"), &[]).map_err(|error| error.to_string())
}

#[test]
fn keys_start_from_the_scene_ease_and_hold() {
    let script = scene(
        "sequence = { frames = 20, interval = '1m' }; keyframe = [{ frame = 5, weather.wind_speed_m_s = 8 }, \
         { at = 2026-01-18T00:08:00Z, ease = 'smooth', weather.wind_speed_m_s = 0 }]",
    );
    let speeds = [1, 2, 5, 6, 7, 9, 20].map(|frame| script.scene(frame).wind.speed_m_s);
    assert_eq!(speeds, [4.0, 5.0, 8.0, 6.75, 4.0, 0.0, 0.0]);
}

#[test]
fn time_steps_evenly_across_a_clock_change() {
    let script = scene(
        "location.timezone = 'Europe/Paris'; date = 2026-03-29T01:00:00; sequence = { frames = 5, until = 2026-03-29T04:00:00 }",
    );
    let first = script.first();
    assert!((1..5).all(|frame| (first.time_of(frame + 1) - first.time_of(frame)).num_seconds() == 1800));
}

#[test]
fn keyed_weather_never_makes_the_picture_jump() {
    for (start, key) in [
        ("weather.cloud_cover = 0.4", "weather.wind_speed_m_s = 9"),
        ("weather.cloud_cover = 0.4", "weather.wind_from_deg = 300"),
        ("weather.cloud_cover = 0", "weather.cloud_cover = 0.3"),
        ("atmosphere.aerosol_optical_depth = 0.1", "atmosphere.aerosol_optical_depth = 0.13"),
    ] {
        // Time all but stands still, so that only the key changes the picture.
        let timeline = Timeline::new(scene(&format!(
            "{}; {start}; water = [{{}}]; camera.azimuth_deg = 120; output = {{ width = 64, height = 36 }}; \
             sequence = {{ frames = 201, interval = '1ms' }}; keyframe = [{{ frame = 201, {key} }}]",
            sun(40.0)
        )));
        let codes = |frame| {
            render(&timeline, frame, Wanted { display: true, ..Default::default() })
                .display_rows()
                .flatten()
                .copied()
                .collect::<Vec<u8>>()
        };
        let change = |from, to| {
            mean(
                &codes(from)
                    .iter()
                    .zip(codes(to))
                    .map(|(old, new)| f64::from(old.abs_diff(new)))
                    .collect::<Vec<_>>(),
            )
        };
        let whole = change(1, 201);
        for frame in [1, 100, 200] {
            assert!(
                change(frame, frame + 1) < 0.15 * whole,
                "{key}: {} of {whole} at {frame}",
                change(frame, frame + 1)
            );
        }
    }
}

#[test]
fn a_table_from_a_spreadsheet_reads_as_a_clean_one_and_a_bad_row_is_named() {
    let project = Project::with(&format!("{SCENE}[sequence]\ntable = 'rows.csv'\n"));
    let facts = |rows: &str| {
        project.write("rows.csv", rows);
        project.run("info scene.toml --json")
    };
    let clean = facts("date,location.latitude,seed\n2026-01-01 12:00,-33.5,4\n2030-07-01 sunset,,5\n");
    assert_eq!(clean.lines().count(), 2);
    assert_eq!(
        clean,
        facts(
            "\u{feff}Date;location.latitude;Seed\r\n2026-01-01 12:00;-33,5;4\r\n;;\r\n2030-07-01 sunset;;5\r\n\r\n"
        )
    );
    project.write("rows.csv", "seed,weather.cloud_cover\n1,0.5\n\n2,50\n");
    let message = load(&project).err().unwrap();
    assert!(message.contains("line 4") && message.contains("weather.cloud_cover"), "{message}");
}

#[test]
fn a_row_renders_as_the_same_values_do_in_a_still() {
    let project = Project::with(&format!("{SCENE}[output]\nwidth = 48\nheight = 27\n"));
    project
        .write("rows.csv", "date,seed,weather.cloud_cover\n2026-01-01 03:00,1,0\n2026-08-01 10:00,7,0.4\n");
    project.run("render scene.toml --set sequence.table=rows.csv -o #.png");
    project.run("render scene.toml --set date=2026-08-01T10:00:00 --set seed=7 --set weather.cloud_cover=0.4 -o still.png");
    let pixels = |name| elements_sky::output::Still::read(&project.path(name)).unwrap().pixels;
    assert!(pixels("2.png") == pixels("still.png"));
}

#[test]
fn a_weather_file_counts_hours_at_their_end_in_standard_time() {
    let header = format!(
        "LOCATION,Here,,,,0,43.5,-1.5,1.0,0\n{}DATA PERIODS,1,1,Data,Sunday,6/21,6/21\n",
        "COMMENTS\n".repeat(6)
    );
    let hour = |hour| format!("1999,6,21,{hour},0,?,{}90,{hour},0,0,50,77777\n", "0,".repeat(14));
    let project = Project::with(&format!("{}[weather]\nepw = 'site.epw'\n", SCENE.replace("21:30", "14:30")));
    project.write("site.epw", header + &(1..=24).map(hour).collect::<String>());
    // 14:30 summer time is 13:30 standard time: halfway from the readings of hour 13 to those of hour 14.
    assert_near(load(&project).unwrap().first().wind.speed_m_s, 13.5, 1e-6);
}
