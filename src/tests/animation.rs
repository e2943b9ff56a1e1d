//! Keyframes, tables and observed weather.

use crate::frame::Timeline;
use crate::render::Wanted;
use crate::scene::Script;

use super::support::{Folder, SCENE, assert_near, correlation, image, mean, render, scene, sun};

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
fn what_the_eye_judges_by_ratio_is_keyed_by_ratio() {
    let script = scene(
        "sequence.frames = 3; weather.visibility_m = 10000; clouds = [{ kind = 'stratus', optical_depth = 1 }]; \
         keyframe = [{ frame = 3, weather.visibility_m = 100, clouds.1.optical_depth = 100 }]",
    );
    assert_near(script.scene(2).clouds.layers[0].optical_depth, 10.0, 1e-9);
    assert_near(
        script.scene(2).fog.unwrap().optical_depth(),
        scene("weather.visibility_m = 1000").first().fog.unwrap().optical_depth(),
        1e-9,
    );
}

#[test]
fn an_event_at_the_start_is_frame_1_and_a_shift_counts_from_it() {
    let speeds = |length: &str| {
        let script = scene(&format!(
            "date = '2026-06-21 sunset'; sequence = {{ interval = '10m', until = '{length}' }}; keyframe = [\
             {{ at = 'sunset', weather.wind_speed_m_s = 0 }}, {{ at = 'sunset +20m', weather.wind_speed_m_s = 8 }}]"
        ));
        [1, 2, 3, script.first().frame_count()].map(|frame| script.scene(frame).wind.speed_m_s.round())
    };
    assert_eq!(speeds("sunset +40m"), [0.0, 4.0, 8.0, 8.0]);
    assert_eq!(speeds("sunset"), [4.0, 6.0, 8.0, 0.0], "a whole day ends at its key");
}

#[test]
fn a_later_key_leaves_frame_1_as_it_was() {
    for (start, key) in [
        ("clouds = [{ kind = 'stratus' }, { kind = 'cirrus' }]", "weather.cloud_cover = 0.2"),
        ("weather.metar = '9999 SCT020 OVC100'", "weather.cloud_cover = 0.2"),
        ("", "ground.albedo = 0.8"),
        ("water = [{ kind = 'lake', radius_m = 20 }]", "water.1.bed_albedo = 0.6"),
        ("", "atmosphere.aerosol_optical_depth = 0.1"),
        ("", "weather.visibility_m = 500"),
    ] {
        let still = format!("{}; {start}; camera.azimuth_deg = 0", sun(40.0));
        let keyed = format!("{still}; sequence.frames = 1; keyframe = [{{ frame = 9, {key} }}]");
        for (keyed, still) in image(&keyed, 16, 9).rgb.iter().zip(image(&still, 16, 9).rgb) {
            assert!(keyed.abs_diff_eq(still, 0.01 * still.max_element()), "{key}: {keyed} for {still}");
        }
    }
    let script = scene(
        "weather.metar = '9999 SCT020 BKN100'; sequence.frames = 9; keyframe = [{ frame = 9, weather.cloud_cover = 0.2 }]",
    );
    assert_near(script.scene(9).clouds.layers.iter().map(|layer| 1.0 - layer.cover).product(), 0.8, 1e-6);
}

#[test]
fn clouds_and_waves_follow_the_weathers_own_clock() {
    let pixels = |settings: &str| {
        let sky = "weather.cloud_cover = 0.4; water = [{ swell = {} }]; camera.azimuth_deg = 120";
        image(&format!("{}; {sky}; {settings}", sun(40.0)), 48, 27).luminances()
    };
    let usual = pixels("");
    for slight in [
        "weather.wind_speed_m_s = 4.01",
        "weather.wind_from_deg = 270.01",
        "water.1.swell.period_s = 11.001",
        "water.1.flow_m_s = [0.1, 0]",
        "date = 2026-01-18T05:00:00Z; weather.date = 2026-01-18T00:00:00Z",
    ] {
        assert!(correlation(&usual, &pixels(slight)) > 0.995, "{slight}");
    }
    assert!(correlation(&usual, &pixels("weather.date = 2026-01-18T05:00:00Z")) < 0.9);
}

#[test]
fn a_keyed_sea_moves_no_faster_than_a_steady_one() {
    for key in [
        "water.1.swell.period_s = 12",
        "water.1.depth_m = 9",
        "weather.wind_from_deg = 300",
        "water.1.flow_m_s = [0, 1]",
    ] {
        // Late in a sequence, far from the origin, and in a current: each would multiply a change of the waves.
        let timeline = Timeline::new(scene(&format!(
            "water = [{{ flow_m_s = [1, 0], swell.period_s = 10 }}]; camera.position_m = [9000, 0, 9]; \
             sequence.frames = 9000; keyframe = [{{ frame = 9000, {key} }}]"
        )));
        let [before, after] = [8000, 8001].map(|number| {
            let frame = timeline.frame(number);
            let (sea, sample) = (&frame.scene.water[0], &frame.samples[0]);
            let camera_m = sample.view.position_m.truncate();
            let phases_rad =
                sea.swell.unwrap().phases_rad(&sea.swell_waves().unwrap(), camera_m, sample.clock, 0);
            (
                phases_rad,
                sea.drift_m(sample.clock),
                frame.scene.wind.drift_m(sample.clock),
                sea.swell.unwrap().surf_turns(sample.clock),
            )
        });
        for (before, after) in before.0.into_iter().zip(after.0) {
            assert!(
                (0.35..0.85).contains(&(30.0 * (before - after).rem_euclid(std::f64::consts::TAU))),
                "{key}"
            );
        }
        assert_near(30.0 * before.1.distance(after.1), 1.0, 0.11);
        assert_near(30.0 * before.2.distance(after.2), 4.0, 0.01);
        assert_near(30.0 * (after.3 - before.3), 0.1, 0.16);
    }
}

#[test]
fn a_frame_is_stamped_with_the_input_that_was_read() {
    let folder = Folder::with(&format!("{SCENE}[sequence]\ntable = 'rows.csv'\n"));
    let write_all = |magnitude: u8| {
        (1..=20).for_each(|row| {
            folder.write(&format!("{row}.csv"), format!("ra_deg,dec_deg,mag\n{row},0,{magnitude}"))
        });
    };
    folder.write(
        "rows.csv",
        (1..=20).fold("sky.star_catalog".to_owned(), |text, row| format!("{text}\n{row}.csv")),
    );
    let load = || Script::load(&folder.path("scene.toml"), &[]).unwrap();
    write_all(7);
    let (script, before) = (load(), load().fingerprint(1));
    write_all(8);
    assert!(script.fingerprint(1) == before && load().fingerprint(1) != before);
    // It cannot hold all twenty, and must not take the new ones for the old.
    let refused = (1..=20).find_map(|frame| script.try_scene(frame).err()).unwrap();
    assert!(refused.to_string().contains("has changed"), "{refused}");
}
