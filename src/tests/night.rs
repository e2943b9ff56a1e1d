//! The moon, the planets, the stars, the night's diffuse light, and how they are exposed.

use crate::astro::planets::PLANETS;
use crate::frame::Timeline;
use crate::light::night::{S10_CD_M2, luminance_cd_m2};
use crate::light::sources::starlight_lux;
use crate::render::Wanted;
use tempfile::TempDir;

use super::support::*;

/// Above the air, with no light but what a test turns on.
const SPACE: &str = "camera.position_m = [0, 0, 130000]; sky = { moon = false, planets = false, stars = false, \
    milky_way = false, zodiacal_light = false, airglow = false }";

/// Altitude, azimuth and magnitude from the north pole on 1992-05-10 at 18:36:14 UTC, by DE440.
const JPL: [[f64; 3]; 5] = [
    [8.88787, 299.68155, -0.30],
    [14.17244, 288.72813, -3.89],
    [0.25338, 323.90542, 1.05],
    [10.92928, 170.76266, -2.14],
    [-16.13598, 6.93863, 0.68],
];

/// The illuminance of all that is in a narrow view.
fn lux(settings: &str, fov_deg: f64, side: usize) -> f64 {
    luminance(image(&format!("{settings}; camera.fov_deg = {fov_deg}"), side, side).mean())
        * fov_deg.to_radians().powi(2)
}

#[test]
fn a_photographer_opens_up_no_faster_than_twilight_fades() {
    let ev100 = |altitude_deg: f64| {
        Timeline::new(scene(&format!("{}; exposure.mode = 'photo'", super::support::sun(altitude_deg))))
            .frame(1)
            .exposure
            .ev100
    };
    for altitude_deg in (-18..-6).map(f64::from) {
        assert!(ev100(altitude_deg + 1.0) - ev100(altitude_deg) < 1.7, "{altitude_deg}");
    }
}

#[test]
fn planets_and_the_moons_libration_are_jpls() {
    let sky = Timeline::new(scene("date = 1992-05-10T18:36:14Z; location.latitude = 90")).frame(1).samples[0]
        .heavens;
    let [longitude_deg, latitude_deg] = sky.libration_deg();
    assert!((longitude_deg - 1.9151).abs() < 0.02 && (latitude_deg - 6.8945).abs() < 0.02);
    for (kind, [altitude_deg, azimuth_deg, magnitude]) in PLANETS.iter().zip(JPL) {
        let planet = sky.planet(kind);
        let miss_rad =
            planet.body.direction.angle_between(crate::astro::direction(altitude_deg, azimuth_deg));
        assert!(
            miss_rad.to_degrees() * 3600.0 < 1.0 && (planet.magnitude - magnitude).abs() < 0.02,
            "{planet:?}"
        );
    }
}

#[test]
fn a_planet_has_its_light_as_a_point_and_as_a_disc() {
    let settings =
        format!("{SPACE}; sky.planets = true; date = 2017-06-15T00:00:00Z; camera.track = 'saturn'");
    let magnitude = Timeline::new(scene(&settings)).frame(1).samples[0].planets[4].magnitude;
    for fov_deg in [2.0, 0.2, 0.05] {
        assert_near(lux(&settings, fov_deg, 96), starlight_lux(magnitude), 0.02);
    }
}

#[test]
fn the_moon_has_its_light_at_any_size_and_phase_and_shows_its_seas() {
    for date in ["2026-01-03T00:00:00Z", "2026-01-25T18:00:00Z"] {
        let settings = format!("{SPACE}; sky.moon = true; date = {date}; camera.track = 'moon'");
        let wanted = Timeline::new(scene(&settings)).frame(1).samples[0].lighting.moon.lux.luminance();
        for (fov_deg, side) in [(8.0, 8), (0.7, 200)] {
            assert_near(lux(&settings, fov_deg, side), wanted, 0.02);
        }
    }
    let full = format!(
        "{SPACE}; sky.moon = true; date = 2026-01-03T00:00:00Z; camera.track = 'moon'; camera.fov_deg = 0.35"
    );
    assert!((0.2..0.5).contains(&image(&full, 64, 64).contrast()));
}

#[test]
fn earthshine_is_some_ten_magnitudes_below_the_full_moon() {
    let young = format!("{SPACE}; sky.moon = true; date = 2026-01-21T17:00:00Z; camera.track = 'moon'");
    let middle_cd_m2 = luminance(image(&format!("{young}; camera.fov_deg = 0.1"), 8, 8).mean());
    assert!((luminance_cd_m2(14.5)..luminance_cd_m2(13.0)).contains(&middle_cd_m2), "{middle_cd_m2}");
}

#[test]
fn a_tracked_star_stays_in_the_middle_and_a_trail_keeps_its_light() {
    let sirius = format!(
        "{SPACE}; sky.stars = true; camera.track = 'SIRIUS'; exposure.shutter_s = 600; camera.fov_deg = 0.2"
    );
    let still = image(&sirius, 33, 33).luminances();
    assert!(still[16 * 33 + 16] > 0.4 * still.iter().sum::<f64>());

    // At the equator it sets straight down, and here crosses 120 pixels.
    let aim = "camera.altitude_deg = 19.8; camera.azimuth_deg = 252.3; camera.fov_deg = 3; date = 2026-01-18T03:30:00Z";
    let [point, trail] = [0, 480].map(|shutter_s| {
        image(&format!("{SPACE}; sky.stars = true; {aim}; exposure.shutter_s = {shutter_s}"), 200, 200)
    });
    assert_near(luminance(trail.mean()), luminance(point.mean()), 0.01);
    let rows: Vec<f64> = trail.luminances().chunks(200).map(|row| row.iter().sum()).collect();
    let along = &rows[55..145];
    assert!(deviation(along) < 0.02 * mean(along), "{along:?}");
}

#[test]
fn a_catalogue_adds_the_stars_that_are_not_built_in() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("stars.csv");
    std::fs::write(&path, "RA_deg;Dec_deg;Vmag\r\n101,2872;-16,7161;-1,44\r\n101,3;-16,7;0\r\n").unwrap();
    let sirius = format!("{SPACE}; sky.stars = true; camera.track = 'sirius'");
    let added = lux(&format!("{sirius}; sky.star_catalog = {path:?}"), 0.2, 32) - lux(&sirius, 0.2, 32);
    assert_near(added, starlight_lux(0.0), 0.01);
}

#[test]
fn the_milky_way_has_its_measured_brightness() {
    let s10 = |star: &str| {
        let settings = format!(
            "{SPACE}; sky.milky_way = true; date = 2026-04-10T00:00:00Z; camera.track = '{star}'; camera.fov_deg = 10"
        );
        luminance(image(&settings, 16, 16).mean()) / S10_CD_M2
    };
    assert!(
        (27.0..42.0).contains(&s10("Arcturus")) && (200.0..350.0).contains(&s10("Acrux")),
        "{}",
        s10("Acrux")
    );
}

#[test]
fn each_part_of_the_night_lights_the_ground_as_it_does_the_sky() {
    let dark = SPACE.replace("130000", "2");
    for part in ["airglow = true", "milky_way = true", "zodiacal_light = true", "bortle = 7"] {
        let settings = format!("{dark}; sky.{part}; ground.albedo = 0.2");
        let on_ground = luminance(looking(&settings, -90.0, 0.0)) * std::f64::consts::PI / 0.2;
        assert_near(on_ground, panorama(&settings, 32).horizontal_lux(), 0.3);
    }
}

#[test]
fn a_town_gives_the_zenith_its_reading_and_lights_cloud_from_below() {
    let zenith = |more: &str| {
        luminance(looking(&format!("sky = {{ zenith_mag_arcsec2 = 18, stars = false }}; {more}"), 90.0, 0.0))
    };
    for air in ["continental", "urban"] {
        assert_near(zenith(&format!("atmosphere.aerosol = '{air}'")), luminance_cd_m2(18.0), 0.04);
    }
    // An overcast has thick and thin parts.
    let under_cloud =
        |seed| zenith(&format!("seed = {seed}; weather.cloud_cover = 1; output.quality = 'draft'"));
    let gain = mean(&[0, 1, 2, 3].map(under_cloud)) / zenith("");
    // The path tracer finds 20.2, 30.5, 29.5 and 28.3 for these seeds, with 4000 paths each.
    assert_near(gain, 27.1, 0.15);
}

#[test]
fn a_camera_is_exposed_by_its_settings_or_for_its_subject() {
    let ev100 = |settings: &str| Timeline::new(scene(settings)).frame(1).exposure.ev100;
    assert!(
        (ev100("exposure = { mode = 'manual', iso = 400, shutter_s = 0.01, f_number = 8 }") - 10.644).abs()
            < 1e-3
    );
    assert!((-8.5..-6.5).contains(&ev100("exposure.mode = 'photo'")));
    assert!((ev100(&format!("{}; exposure.mode = 'photo'", sun(60.0))) - ev100(&sun(60.0))).abs() < 0.05);

    let moon = "date = 2026-01-03T00:00:00Z; camera = { track = 'moon', fov_deg = 0.6 }; output = { width = 32, height = 32 }";
    let shown = render(
        &Timeline::new(scene(&format!("{moon}; exposure.mode = 'photo'"))),
        1,
        Wanted { display: true, ..Default::default() },
    );
    let brightest = shown.display_rows().flatten().copied().max().unwrap();
    assert!((150..245).contains(&brightest), "{brightest}");
}

#[test]
fn a_long_shutter_smooths_the_sea_and_keeps_its_light() {
    let sea = |shutter_s: u32| {
        let camera =
            "camera = { altitude_deg = -20, azimuth_deg = 180, fov_deg = 12, position_m = [0, 0, 30] }";
        image(&format!("{}; {camera}; water = [{{}}]; exposure.shutter_s = {shutter_s}", sun(40.0)), 64, 64)
    };
    let (sharp, silky) = (sea(0), sea(20));
    assert_near(luminance(silky.mean()), luminance(sharp.mean()), 0.08);
    let along_row = |image: &Image| deviation(&image.luminances()[32 * 64..][..64]);
    assert!(along_row(&silky) < 0.2 * along_row(&sharp));
}
