//! The sun, moon and stars against JPL's DE440, and their images.

use crate::astro::{self, Epoch, Heavens, Site};
use crate::frame::Timeline;
use crate::output::describe;
use glam::DVec2;
use serde_json::json;

use super::support::*;

#[test]
fn the_sun_and_moon_are_where_jpl_has_them() {
    for (utc, [latitude_deg, longitude_deg, elevation_m], sun, moon) in [
        ("1926-02-16T00:31:33Z", [30.742, -90.1587, 1.0], [-9.951224, 261.1130843], [33.351234, 246.621881]),
        (
            "1983-07-21T21:01:08Z",
            [18.6416, -26.5322, 1479.0],
            [-8.6471746, 295.1126281],
            [34.5089184, 138.5288595],
        ),
        (
            "2024-03-30T03:28:54Z",
            [57.6053, -143.9999, 784.0],
            [4.8545619, 269.6817437],
            [-49.4110285, 52.3632282],
        ),
        (
            "2045-12-07T08:57:53Z",
            [-4.6342, -75.6786, 0.0],
            [-24.5820197, 117.5268677],
            [-11.1224771, 116.7824257],
        ),
    ] {
        let sky =
            Heavens::at(Epoch::of(utc.parse().unwrap()), &Site { latitude_deg, longitude_deg, elevation_m });
        for (body, [altitude_deg, azimuth_deg], limit_arcsec) in [(sky.sun, sun, 1.0), (sky.moon, moon, 2.0)]
        {
            let arcsec =
                body.direction.distance(astro::direction(altitude_deg, azimuth_deg)).to_degrees() * 3600.0;
            assert!(arcsec < limit_arcsec, "{utc}: {arcsec}");
        }
    }
}

#[test]
fn the_day_that_the_midnight_sun_begins_has_a_sunrise_and_no_sunset() {
    let timeline = Timeline::new(scene(
        "date = 2025-05-16T12:00:00; location = { latitude = 69.6492, longitude = 18.9553 }",
    ));
    let events = describe(&timeline.frame(1), &Default::default())["events"].take();
    assert_eq!(events["solar_noon"], json!(["2025-05-16T12:40:32+02:00"]));
    assert!(events["sunrise"][0].as_str().unwrap().starts_with("2025-05-16T01:28:4"));
    assert_eq!([&events["sunset"], &events["civil_dusk"], &events["moonrise"]], [&json!([]); 3]);
}

#[test]
fn the_poles_the_date_line_and_the_open_sea_have_time_zones() {
    for (latitude, longitude, hours) in [(90, 0, 0), (0, 180, 12), (-30, -120, -8)] {
        let scene = scene(&format!("location = {{ latitude = {latitude}, longitude = {longitude} }}"));
        assert_eq!(scene.first().timezone.local(scene.first().date).offset().local_minus_utc(), hours * 3600);
    }
}

#[test]
fn sirius_keeps_its_light_and_its_place_in_any_pixel() {
    let night = format!("date = 2005-04-23T03:48:38Z; location.longitude = 180; {}", sun(-60.0));
    let air = "atmosphere = { aerosol_optical_depth = 0, refraction = false }; sky = { moon = false, airglow = false }";
    for (fov_deg, shift_px) in [(0.1, 0.0), (0.1, 0.3), (0.4, 0.5)] {
        let pixel_deg: f64 = fov_deg / 8.0;
        let altitude_deg = 68.995798 + shift_px * pixel_deg;
        let camera = format!(
            "camera = {{ altitude_deg = {altitude_deg}, azimuth_deg = 143.4024641, fov_deg = {fov_deg} }}"
        );
        let picture = image(&format!("{night}; {air}; {camera}"), 8, 8);
        let total: f64 = picture.rgb.iter().map(|&rgb| luminance(rgb)).sum();
        // Clean air has an optical depth of 0.124, and the star is 21 degrees from the zenith.
        assert_near(total * pixel_deg.to_radians().powi(2), 9.7275e-6 * (-0.124_f64 / 0.9336).exp(), 0.02);
        let moment: DVec2 = (0..)
            .zip(&picture.rgb)
            .map(|(i, &rgb)| DVec2::new(f64::from(i % 8), f64::from(i / 8)) * luminance(rgb))
            .sum();
        assert!((moment / total).distance(DVec2::new(3.5, 3.5 + shift_px)) * pixel_deg * 3600.0 < 2.0);
    }
}

#[test]
fn a_young_moon_is_lit_on_the_suns_side() {
    let evening = "date = 2024-04-13T08:45:00Z; location = { latitude = -33.87, longitude = 151.21 }";
    let moon = light(evening).moon.direction;
    let aim = format!(
        "altitude_deg = {}, azimuth_deg = {}",
        astro::altitude_rad(moon).to_degrees(),
        astro::azimuth_deg(moon)
    );
    let picture = image(&format!("{evening}; camera = {{ {aim}, fov_deg = 1 }}"), 64, 64);
    let lit: DVec2 = (0..)
        .zip(&picture.rgb)
        .map(|(i, rgb)| DVec2::new(f64::from(i % 64) - 31.5, 31.5 - f64::from(i / 64)) * rgb.y)
        .sum();
    // Its markings pull the light a little to one side.
    assert_near(lit.x.atan2(lit.y).to_degrees().rem_euclid(360.0), 241.0, 0.02);
}

#[test]
fn the_full_moon_lights_the_sky_and_the_ground() {
    let full = "date = 2024-01-25T23:59:00Z; location.latitude = 51.5; sky.stars = false";
    assert!((0.14..0.35).contains(&panorama(full, 64).horizontal_lux()));
    assert!((0.004..0.014).contains(&luminance(looking(full, 90.0, 0.0))));
    assert!(panorama(&format!("{full}; sky.moon = false"), 64).horizontal_lux() < 0.001);
}
