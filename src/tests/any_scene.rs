//! No valid scene gives a bad frame. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` try more of them, or others.

use std::path::Path;

use crate::frame::Timeline;
use crate::output::{Almanacs, describe};
use crate::render::Wanted;
use crate::scene::{Projection, Script};
use proptest::prelude::*;
use proptest::sample::select;

use super::support::{light, render, seeded, sun};

/// Often one of the two ends, where faults gather.
fn between(least: f64, most: f64) -> impl Strategy<Value = f64> {
    prop_oneof![1 => Just(least), 1 => Just(most), 3 => least..most]
}

fn over_decades(least: f64, most: f64) -> impl Strategy<Value = f64> {
    between(least.ln(), most.ln()).prop_map(move |log| log.exp().clamp(least, most))
}

fn sometimes(text: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    proptest::option::weighted(0.4, text).prop_map(Option::unwrap_or_default)
}

prop_compose! {
    fn place()(year in between(1600.0, 2400.0), month in 1..13, day in 1..29, hour in 0..24, latitude in between(-90.0, 90.0), longitude in between(-180.0, 180.0), elevation_m in between(-500.0, 9000.0)) -> String {
        format!("date = {year:.0}-{month:02}-{day:02}T{hour:02}:00:00Z\nlocation = {{ latitude = {latitude}, longitude = {longitude}, elevation_m = {elevation_m} }}")
    }
}

prop_compose! {
    fn air()(depth in between(0.0, 3.0), albedo in between(0.0, 1.0), scale_m in between(200.0, 1e4), ozone in between(0.0, 1000.0), bends: bool) -> String {
        format!("atmosphere = {{ aerosol_optical_depth = {depth}, aerosol_albedo = {albedo}, aerosol_scale_height_m = {scale_m}, ozone_du = {ozone}, refraction = {bends} }}")
    }
}

prop_compose! {
    fn layer()(kind in select(&["cumulus", "stratocumulus", "stratus", "altocumulus", "cirrus", "cumulonimbus"]), cover in between(0.001, 1.0), base_m in between(0.0, 10_000.0), thickness_m in over_decades(51.0, 10_000.0), depth in over_decades(0.01, 500.0), variation in between(0.0, 1.0)) -> String {
        format!("{{ kind = '{kind}', cover = {cover}, base_m = {base_m}, top_m = {}, optical_depth = {depth}, variation = {variation} }}", base_m + thickness_m)
    }
}

prop_compose! {
    fn placed_cloud()(kind in select(&["cumulus", "cumulonimbus", "lenticular", "contrail", "clearing"]), width_m in over_decades(50.0, 1e5), distance_m in over_decades(1.0, 1e6), azimuth in between(0.0, 360.0)) -> String {
        format!("{{ kind = '{kind}', width_m = {width_m}, distance_m = {distance_m}, azimuth_deg = {azimuth} }}")
    }
}

prop_compose! {
    fn water()(outline in select(&["", "radius_m = 40,", "size_m = [0.01, 1e5],", "path_m = [[-50, 0], [0, 9], [50, 0]], width_m = 12,", "swell = { height_m = 30, period_s = 14 },"]), depth_m in over_decades(0.01, 11_000.0), clarity in select(&["I", "9C"])) -> String {
        format!("water = [{{ {outline} depth_m = {depth_m}, clarity = '{clarity}' }}]")
    }
}

prop_compose! {
    fn camera()(
        lens in prop_oneof![
            over_decades(0.05, 170.0).prop_map(|fov| format!("fov_deg = {fov}")),
            between(1.0, 360.0).prop_map(|fov| format!("projection = 'fisheye', fov_deg = {fov}")),
            over_decades(0.1, 1e4).prop_map(|width_m| format!("projection = 'orthographic', width_m = {width_m}")),
            select(&["projection = 'equirect'", "projection = 'cubemap'"]).prop_map(String::from),
        ],
        height_m in over_decades(0.01, 4e7), azimuth in between(0.0, 360.0), altitude in between(-90.0, 90.0),
    ) -> String {
        let altitude = if lens.contains("orthographic") { altitude.abs().max(10.0).copysign(altitude) } else { altitude };
        let size = if lens.contains("cubemap") { "width = 4" } else { "width = 24, height = 14" };
        format!("camera = {{ {lens}, position_m = [0, 0, {height_m}], azimuth_deg = {azimuth}, altitude_deg = {altitude} }}\noutput = {{ {size}, layers = ['cloud', 'Z'] }}")
    }
}

prop_compose! {
    fn storm()(rain in between(0.0, 300.0), snow in between(0.0, 30.0), radius_m in over_decades(10.0, 5e4), distance_m in over_decades(1.0, 1e6),
        kind in select(&["weather.rain_mm_h = RAIN", "weather.snow_mm_h = SNOW", "showers = [{ PLACE, radius_m = RADIUS, rain_mm_h = RAIN, snow_mm_h = SNOW }]", "lightning = [{ PLACE }]"])) -> String {
        kind.replace("RAIN", &rain.to_string()).replace("SNOW", &snow.to_string()).replace("RADIUS", &radius_m.to_string())
            .replace("PLACE", &format!("azimuth_deg = 0, distance_m = {distance_m}"))
    }
}

fn scene() -> impl Strategy<Value = String> {
    let mountains = concat!(
        "ground = { heightmap = '",
        env!("CARGO_MANIFEST_DIR"),
        "/scenes/mountains.png', size_m = [9e3, 9e3], height_range_m = [-2000, 0] }"
    );
    let parts = vec![
        place().boxed(),
        camera().boxed(),
        between(0.0, 40.0).prop_map(|wind_m_s| format!("weather.wind_speed_m_s = {wind_m_s}")).boxed(),
        sometimes(over_decades(20.0, 2e5).prop_map(|seen_m| format!("weather.visibility_m = {seen_m}")))
            .boxed(),
        sometimes(air()).boxed(),
        sometimes(
            prop::collection::vec(layer(), 1..3)
                .prop_map(|layers| format!("clouds = [{}]", layers.join(", "))),
        )
        .boxed(),
        sometimes(
            prop::collection::vec(placed_cloud(), 1..4)
                .prop_map(|clouds| format!("placed_clouds = [{}]", clouds.join(", "))),
        )
        .boxed(),
        sometimes(storm()).boxed(),
        sometimes(water()).boxed(),
        sometimes(
            select(vec!["ground.albedo = 1", "ground.albedo = [0.3, 0.0, 0.9]", mountains])
                .prop_map(String::from),
        )
        .boxed(),
        sometimes(
            select(&[
                "sky.bortle = 9",
                "exposure.mode = 'photo'",
                "exposure.shutter_s = 0.02",
                "sky.aurora = {}",
            ])
            .prop_map(String::from),
        )
        .boxed(),
    ];
    parts.prop_map(|parts| parts.join("\n"))
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    #[ignore = "slow: `make test-slow` runs it"]
    fn no_frame_is_black_or_holds_a_bad_number(text in scene()) {
        let script = Script::parse(&text, Path::new("any.toml"), &[]).unwrap_or_else(|error| panic!("{error}"));
        let timeline = Timeline::new(script);
        let (frame, picture) = (timeline.frame(1), render(&timeline, 1, Wanted { radiance: true, display: true, light: true }));
        let (pixels, layers, light) = (picture.radiance_rows().concat(), picture.layer_rows().concat(), picture.light.unwrap());
        prop_assert!(pixels.iter().all(|pixel| pixel[..3].iter().all(|value| value.is_finite() && *value >= 0.0)), "a bad pixel");
        prop_assert!(layers.iter().all(|layer| layer[..3].iter().all(|share| (0.0..1.001).contains(share)) && layer[3].is_finite()), "a bad layer");
        prop_assert!([light.diffuse_horizontal_lux, light.direct_normal_lux()].iter().all(|lux| lux.is_finite() && *lux >= 0.0), "bad light");
        prop_assert!(frame.exposure.ev100.is_finite() && describe(&frame, &Almanacs::default())["exposure"]["illuminance_lux"].is_number());
        // Some light comes from everywhere within the lens's circle, even by starlight.
        let black = pixels.iter().zip(&layers).filter(|(pixel, layer)| layer[3] >= 0.0 && pixel[..3] == [0.0; 3]).count();
        prop_assert_eq!(black, 0, "black pixels");
        // A view of the whole sphere has something to show, unless less than starlight gets through.
        let is_panorama = matches!(frame.scene.camera.projection, Projection::Equirect | Projection::Cubemap);
        let is_shown = picture.display_rows().flatten().any(|&code| code > 3);
        prop_assert!(is_shown || !is_panorama || light.diffuse_horizontal_lux < 5e-4, "a black picture");
    }
}

#[test]
fn the_exposure_allows_for_smoke() {
    let smoke = format!("{}; atmosphere = {{ aerosol_optical_depth = 3, aerosol_albedo = 0.2 }}", sun(20.0));
    let (seen, metered) = (light(&smoke), Timeline::new(super::support::scene(&smoke)).frame(1).exposure);
    let lux = seen.diffuse_horizontal_lux + seen.direct_normal_lux() * 20_f64.to_radians().sin();
    assert!((metered.illuminance_lux / lux).log2().abs() < 1.0, "{lux} is metered as {metered:?}");
}
