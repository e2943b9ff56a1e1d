//! The air: against radiative transfer, and against what anyone can see.

use std::collections::BTreeMap;

use crate::frame::Timeline;
use glam::{DMat3, DVec2, DVec3};
use proptest::prelude::*;

use super::support::*;

const SUN_ONLY: &str = "sky = { moon = false, stars = false, planets = false, milky_way = false, zodiacal_light = false, airglow = false }";
const XYZ_FROM_RGB: DMat3 = DMat3::from_cols_array(&[
    0.412391, 0.212639, 0.019331, 0.357584, 0.715169, 0.119195, 0.180481, 0.072192, 0.950532,
]);

fn chromaticity(xyz: DVec3) -> DVec2 {
    DVec2::new(4.0 * xyz.x, 9.0 * xyz.y) / xyz.dot(DVec3::new(1.0, 15.0, 3.0))
}

#[test]
fn the_clear_sky_matches_a_monte_carlo_simulation() {
    // The lowest sun altitude of each band, and its limits on the mean errors of luminance and u'v'.
    let bands = [
        (10.0, 0.02, 0.002),
        (0.0, 0.03, 0.004),
        (-6.0, 0.05, 0.006),
        (-12.0, 0.03, 0.004),
        (-18.0, 0.03, 0.005),
    ];
    let mut errors: BTreeMap<usize, Vec<DVec2>> = BTreeMap::new();
    for row in
        csv::Reader::from_reader(include_bytes!("../../tests/data/clear-sky.csv").as_slice()).deserialize()
    {
        let [km, depth, angstrom, albedo, g, ground, sun_deg, altitude_deg, azimuth_deg, x, y, z]: [f64; 12] =
            row.unwrap();
        let air = format!(
            "atmosphere = {{ aerosol_optical_depth = {depth}, angstrom_exponent = {angstrom}, aerosol_albedo = {albedo}, \
             aerosol_asymmetry = {g}, refraction = false }}; ground.albedo = {ground}; camera.position_m = [0, 0, {}]",
            (1000.0 * km).max(2.0)
        );
        let found = XYZ_FROM_RGB
            * looking(&format!("{}; {SUN_ONLY}; {air}", sun(sun_deg)), altitude_deg, azimuth_deg);
        let error = DVec2::new(
            (found.y / y - 1.0).abs(),
            chromaticity(found).distance(chromaticity(DVec3::new(x, y, z))),
        );
        errors.entry(bands.iter().position(|band| sun_deg >= band.0).unwrap()).or_default().push(error);
    }
    assert_eq!(errors.len(), bands.len());
    for (band, errors) in errors {
        let (sun_deg, luminance_limit, colour_limit) = bands[band];
        let mean = errors.iter().sum::<DVec2>() / errors.len() as f64;
        assert!(mean.x < luminance_limit && mean.y < colour_limit, "sun from {sun_deg}: {mean}");
        assert!(errors.iter().all(|error| error.x < 4.0 * luminance_limit), "sun from {sun_deg}");
    }
}

#[test]
fn the_zenith_is_blue_and_darkens_with_height() {
    let zenith = |place: &str| looking(&format!("{}; {place}", sun(45.0)), 90.0, 0.0);
    let heights =
        [2, 3000, 12_000, 40_000].map(|height_m| zenith(&format!("camera.position_m = [0, 0, {height_m}]")));
    assert!(heights.iter().all(|rgb| rgb.z > 1.5 * rgb.x));
    assert!(heights.is_sorted_by(|low, high| low.y > high.y));
    assert!(zenith("location.elevation_m = 4000").y < 0.9 * heights[0].y);
}

#[test]
fn sunlight_fades_and_reddens_toward_the_horizon() {
    let beams = [60.0, 20.0, 5.0, 1.0].map(|altitude_deg| light(&sun(altitude_deg)).sun.illuminance_rgb_lux);
    assert!(beams.is_sorted_by(|high, low| high.y > low.y && high.y / high.x > low.y / low.x));
}

#[test]
fn the_sun_keeps_its_light_at_any_size_and_place() {
    for (altitude_deg, azimuth_deg) in [(33.0, 100.0), (33.0, 180.0), (89.9, 0.0)] {
        let sun = format!("sun = {{ altitude_deg = {altitude_deg}, azimuth_deg = {azimuth_deg} }}");
        for height in [8, 300] {
            let total =
                |disc: bool| panorama(&format!("{sun}; sky.sun_disc = {disc}"), height).integral(|_| 1.0);
            assert_near(total(true) - total(false), light(&sun).direct_normal_lux(), 0.01);
        }
    }
}

#[test]
fn the_sun_sets_when_the_almanac_says() {
    let beam = |shift: &str| {
        light(&format!("date = 2026-01-18 sunset {shift}; camera.position_m = [0, 0, 0.01]"))
            .direct_normal_lux()
    };
    assert!(beam("-10s") > 0.0);
    assert_eq!(beam("+10s"), 0.0);
}

#[test]
fn a_setting_sun_is_flattened() {
    let picture = image(
        &format!("{}; camera = {{ azimuth_deg = 0, altitude_deg = 0.5, fov_deg = 0.8 }}", sun(0.0)),
        200,
        200,
    );
    let disc: Vec<usize> =
        (0..picture.rgb.len()).filter(|&i| picture.rgb[i].x > 10.0 * picture.rgb[0].x).collect();
    let extent = |coordinate: fn(&usize) -> usize| {
        (disc.iter().map(coordinate).max().unwrap() - disc.iter().map(coordinate).min().unwrap()) as f64
    };
    assert_near(extent(|i| i / 200) / extent(|i| i % 200), 0.86, 0.03);
}

#[test]
fn the_earths_shadow_lies_blue_under_a_pink_belt() {
    let [shadow, belt] = [1.5, 8.0].map(|altitude_deg| looking(&sun(-2.0), altitude_deg, 180.0));
    assert!(shadow.z > shadow.x && belt.x / belt.z > 1.3 * shadow.x / shadow.z && belt.y > shadow.y);
}

#[test]
fn ozone_makes_the_blue_hour() {
    let blueness = |ozone_du: u32| {
        let zenith = looking(&format!("{}; atmosphere.ozone_du = {ozone_du}", sun(-4.0)), 90.0, 0.0);
        zenith.z / zenith.x
    };
    assert!(blueness(300) > 1.8 * blueness(0));
}

#[test]
fn twilight_falls_smoothly_to_the_night_floor() {
    let zenith = |step: i32| {
        luminance(looking(
            &format!(
                "{}; sky = {{ stars = false, zodiacal_light = false }}",
                sun(2.0 - 0.5 * f64::from(step))
            ),
            90.0,
            0.0,
        ))
        .log10()
    };
    let curve: Vec<f64> = (0..56).map(zenith).collect();
    assert!(curve.is_sorted_by(|before, after| before + 1e-6 >= *after));
    assert!(curve.windows(3).all(|three| (three[0] - 2.0 * three[1] + three[2]).abs() < 0.03));
    assert_near(10_f64.powf(curve[55]), 1.9e-4, 0.2);
}

#[test]
fn a_black_surface_keeps_a_twentieth_of_its_contrast_at_the_visibility() {
    for visibility_m in [60.0_f64, 2000.0] {
        let view = |albedo: f64| {
            let pond = format!(
                "water = [{{ radius_m = 1e5, depth_m = 0.05, bed_albedo = {albedo}, absorption_per_m = 0, scattering_per_m = 0 }}]"
            );
            let place = format!(
                "{}; weather.wind_speed_m_s = 0; {pond}; camera.position_m = [0, 0, {}]",
                sun(50.0),
                visibility_m / 20.0
            );
            let fog = format!("{place}; weather.visibility_m = {visibility_m}");
            // The same slant from half the height leaves half the path.
            [fog.clone(), format!("{fog}; camera.position_m = [0, 0, {}]", visibility_m / 40.0)]
                .map(|settings| luminance(looking(&settings, -(0.1_f64.asin().to_degrees()), 180.0)))
        };
        let ([white_far, white_near], [black_far, black_near]) = (view(0.5), view(0.0));
        assert_near(((white_far - black_far) / (white_near - black_near)).powi(4), 0.05, 0.1);
    }
}

#[test]
fn fog_has_no_seam_at_the_horizon_and_a_top_to_rise_above() {
    let fog = format!("{}; weather.visibility_m = 200", sun(30.0));
    assert_near(luminance(looking(&fog, -0.2, 90.0)), luminance(looking(&fog, 0.2, 90.0)), 0.02);
    let above =
        |settings: &str| light(&format!("{settings}; camera.position_m = [0, 0, 800]")).direct_normal_lux();
    assert_near(above(&fog), above(&sun(30.0)), 0.01);
    assert!(light(&fog).direct_normal_lux() < 0.01 * above(&fog));
}

#[test]
fn from_orbit_the_limb_glows_between_the_planet_and_black_space() {
    let orbit = format!("{}; {SUN_ONLY}; camera.position_m = [0, 0, 400e3]", sun(50.0));
    let [space, limb, planet] =
        [-15.0, -19.3, -60.0].map(|altitude_deg| looking(&orbit, altitude_deg, 180.0));
    assert!(space.y < 1e-3 && limb.y > 1000.0 && limb.z > limb.x && planet.y > 1000.0);
}

proptest! {
    #![proptest_config(super::support::seeded(40))]

    #[test]
    fn no_view_has_a_bad_pixel_or_one_that_a_half_would_clip(
        sun_deg in prop_oneof![Just(0.0), Just(90.0), Just(-90.0), -30.0..30.0],
        log_height_m in -2.0..7.6_f64,
        altitude_deg in -90.0..90.0_f64,
        day in 10..29_u32,
        extra in prop::sample::select(vec!["", "water = [{}]", "water = [{}]; weather.wind_speed_m_s = 40", "weather.visibility_m = 20", "camera.projection = equirect"]),
    ) {
        let height_m = 10_f64.powf(log_height_m);
        let settings = format!("{}; date = 2026-03-{day}T21:00:00Z; camera = {{ altitude_deg = {altitude_deg}, position_m = [0, 0, {height_m}] }}; {extra}", sun(sun_deg));
        let peak_cd_m2 = Timeline::new(scene(&settings)).peak_cd_m2();
        prop_assert!(image(&settings, 33, 17).rgb.iter().all(|rgb| rgb.max_element() < peak_cd_m2));
    }
}
