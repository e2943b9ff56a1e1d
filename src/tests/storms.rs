//! Rain, snow, their bows, and lightning.

use super::support::*;
use crate::frame::Timeline;
use crate::render::Wanted;

/// A draft has smaller maps of shadows, and is otherwise the same under a cloudless sky.
const DRAFT: &str = "output.quality = draft";

#[test]
fn a_shower_dims_the_beam_by_its_rate_and_wets_the_ground() {
    let overhead = format!("{}; {DRAFT}; ground.albedo = 0.2", sun(90.0));
    let wet = format!("{overhead}; showers = [{{ radius_m = 3000, top_m = 1000, rain_mm_h = 20 }}]");
    let [dry_light, wet_light] = [&overhead, &wet].map(|settings| light(settings));
    // Marshall and Palmer's 0.365 R^0.63 for each km, less the half that is only diffracted.
    assert_near((dry_light.direct_normal_lux() / wet_light.direct_normal_lux()).ln(), 1.205, 0.02);
    let albedo = |settings: &str| {
        let lux = wet_light.direct_normal_lux() + wet_light.diffuse_horizontal_lux;
        std::f64::consts::PI * luminance(looking(settings, -80.0, 0.0)) / lux
    };
    let kept_dry = albedo(&format!("{wet}; ground.wetness = 0"));
    assert_near(kept_dry, 0.2, 0.15);
    assert_near(albedo(&wet) / kept_dry, 0.6, 0.02);
}

#[test]
fn a_bow_stands_opposite_the_sun_only_where_that_shines_on_rain() {
    let column = |sun_deg: f64| {
        let shower = "showers = [{ center_m = [0, -1200], radius_m = 900, top_m = 2500 }]";
        let camera =
            format!("camera = {{ altitude_deg = {}, azimuth_deg = 180, fov_deg = 0.5 }}", 46.0 - sun_deg);
        // Each row is a quarter of a degree, and the middle one is 46° from the sun's opposite.
        image(&format!("{}; {shower}; {camera}; {DRAFT}", sun(sun_deg)), 2, 65)
            .rgb
            .into_iter()
            .step_by(2)
            .collect::<Vec<_>>()
    };
    let peak_deg = |rows: &[glam::DVec3], channel: usize| {
        54.0 - (40..60).max_by(|&a, &b| rows[a][channel].total_cmp(&rows[b][channel])).unwrap() as f64 / 4.0
    };
    let (day, sunset, dusk) = (column(15.0), column(1.0), column(-4.0));
    assert!((peak_deg(&day, 0) - 42.0).abs() < 0.5 && (peak_deg(&day, 2) - 40.8).abs() < 0.5);
    let over_band = |rows: &[glam::DVec3], row: usize| rows[row] / rows[32];
    assert!(luminance(over_band(&day, 50)) > 1.7 && luminance(over_band(&day, 10)) > 1.1);
    assert!(over_band(&sunset, 50).x > 1.5 && over_band(&sunset, 53).z < 1.15);
    assert!(luminance(over_band(&dusk, 50)) < 1.15);
}

#[test]
fn standard_quality_agrees_with_the_path_tracer_on_showers() {
    for azimuth_deg in [30, 150] {
        let shower = format!(
            "showers = [{{ azimuth_deg = {azimuth_deg}, distance_m = 2200, radius_m = 1200, rain_mm_h = 20 }}]"
        );
        let view = format!(
            "{}; {shower}; camera = {{ altitude_deg = 18, azimuth_deg = {azimuth_deg}, fov_deg = 50 }}",
            sun(25.0)
        );
        let [standard, reference] = [DRAFT, "output = { quality = 'reference', samples = 64 }"]
            .map(|quality| luminance(image(&format!("{view}; {quality}"), 16, 8).mean()));
        assert_near(standard, reference, 0.12);
    }
}

#[test]
fn flakes_fall_at_their_speed_and_add_no_light() {
    const SIDE_PX: usize = 160;
    // Parallel rays show every flake at one scale, of 5 mm to a pixel. They are seen against black ground.
    let view = format!(
        "{}; {CALM}; {DRAFT}; showers = [{{ snow_mm_h = 1, top_m = 100 }}]; ground = {{ albedo = 0, snow_cover = 0 }};
        camera = {{ projection = 'orthographic', width_m = 0.8, altitude_deg = -10, position_m = [0, 0, 20] }}",
        sun(40.0)
    );
    let [first, second] = ["", "sequence = { frames = 2, interval = '30ms' }"]
        .map(|later| image(&format!("{view}; {later}"), SIDE_PX, SIDE_PX).luminances());
    let likeness = |rows: &usize| {
        correlation(&first[..SIDE_PX * (SIDE_PX - 12)], &second[rows * SIDE_PX..][..SIDE_PX * (SIDE_PX - 12)])
    };
    let fallen_px = (0..12).max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap();
    assert!(
        (5..=7).contains(&fallen_px) && likeness(&fallen_px) > 4.0 * likeness(&0).abs(),
        "{fallen_px} {}",
        likeness(&fallen_px)
    );
    let evened = image(&format!("{view}; exposure.shutter_s = 100"), SIDE_PX, SIDE_PX).luminances();
    assert!(deviation(&first) > 5.0 * deviation(&evened));
    assert_near(mean(&first), mean(&evened), 0.02);
}

#[test]
fn keyed_rain_brings_its_cloud_and_its_snow_with_no_jump() {
    let script = scene("sequence.frames = 100; keyframe = [{ frame = 100, weather = { snow_mm_h = 5 } }]");
    let states = (1..=100).map(|frame| {
        let scene = script.scene(frame);
        [scene.clouds.layers.iter().map(|layer| layer.cover).sum(), scene.ground.snow_cover]
    });
    let states: Vec<[f64; 2]> = states.collect();
    assert_eq!((states[0], states[99]), ([0.0; 2], [1.0; 2]));
    assert!(
        states
            .array_windows()
            .all(|[before, after]| (0..2).all(|part| (after[part] - before[part]).abs() < 0.02))
    );
}

#[test]
fn thin_cloud_gives_no_rain_and_says_so() {
    let script = scene("weather.rain_mm_h = 5; clouds = [{ kind = 'cirrus' }]");
    assert!(script.first().media.rainfall.is_dry() && script.notes()[0].contains("thick enough"));
}

#[test]
fn a_flash_lights_the_night_where_it_strikes_with_the_same_energy_for_any_shutter() {
    const SIZE: [usize; 2] = [48, 32];
    let night = format!("camera = {{ altitude_deg = 10, azimuth_deg = 0 }}; ground.albedo = 0.2; {DRAFT}");
    let strike = "{ center_m = [1500, 5000], seed = 1 }";
    let seen = |more: &str| image(&format!("{night}; {more}"), SIZE[0], SIZE[1]).luminances();
    let struck = seen(&format!("lightning = [{strike}]"));
    let foot = &struck[SIZE[0] * 22..SIZE[0] * 23];
    let brightest = (0..SIZE[0]).max_by(|&a, &b| foot[a].total_cmp(&foot[b])).unwrap();
    assert!((35..=37).contains(&brightest), "{brightest}");
    assert!(struck.iter().zip(seen("")).all(|(struck, calm)| *struck > 3.0 * calm));
    // More than one exposure of the film holds.
    let five = format!("lightning = [{}]", [strike; 5].join(", "));
    assert_near(mean(&seen(&five)), 5.0 * mean(&struck), 0.01);
    let intensity_cd = |shutter_s: f64| {
        let script = scene(&format!("lightning = [{strike}]; exposure.shutter_s = {shutter_s}"));
        Timeline::new(script).frame(1).flashlit[0].flashes[0].intensity_cd
    };
    assert_near(intensity_cd(2.0) * 2.0, intensity_cd(30.0) * 30.0, 1e-9);
    let timeline = Timeline::new(scene(&format!("{night}; {five}; output.width = 8")));
    assert!(
        render(&timeline, 1, Wanted { display: true, ..Default::default() })
            .display_rows()
            .flatten()
            .any(|&code| code < 200)
    );
}
