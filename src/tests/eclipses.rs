//! Eclipses of the sun and of the moon.

use crate::frame::Timeline;

use super::support::*;

const DALLAS: &str = "location = { latitude = 32.7767, longitude = -96.797, elevation_m = 131 }";
const TOTALITY: &str = "date = 2024-04-08T18:42:39Z";

#[test]
fn the_beam_the_disc_and_the_ground_dim_together() {
    let partial = format!("{DALLAS}; date = 2024-04-08T18:20:00Z; ground.albedo = 0.1");
    let [eclipsed, whole] = [true, false].map(|has_moon| format!("{partial}; sky.moon = {has_moon}"));
    let share = light(&eclipsed).direct_normal_lux() / light(&whole).direct_normal_lux();
    let uncovered =
        1.0 - Timeline::new(scene(&eclipsed)).frame(1).samples[0].lighting.eclipse.unwrap().obscuration();
    assert!((0.75..0.98).contains(&(share / uncovered)), "{share} of {uncovered}");
    assert_near(
        luminance(looking(&eclipsed, -90.0, 0.0)) / luminance(looking(&whole, -90.0, 0.0)),
        share,
        0.02,
    );
}

#[test]
fn nothing_steps_as_the_moons_shadow_comes_into_reach() {
    let sky = |minute: u32| {
        luminance(looking(
            &format!("{DALLAS}; date = 2024-04-08T{}:{:02}:00Z", 16 + minute / 60, minute % 60),
            20.0,
            250.0,
        ))
    };
    let unshaded = |minute: u32| {
        luminance(looking(
            &format!(
                "{DALLAS}; sky.moon = false; date = 2024-04-08T{}:{:02}:00Z",
                16 + minute / 60,
                minute % 60
            ),
            20.0,
            250.0,
        ))
    };
    for minute in [45, 65, 75, 83] {
        assert_near(sky(minute), unshaded(minute), 0.002);
    }
}

#[test]
fn totality_is_twilight_with_a_sunset_all_round_and_a_corona() {
    let settings = format!("{DALLAS}; {TOTALITY}");
    assert!((1.0..20.0).contains(&panorama(&settings, 32).horizontal_lux()));
    let zenith = looking(&settings, 90.0, 0.0);
    for azimuth_deg in [0.0, 90.0, 180.0, 270.0] {
        let horizon = looking(&settings, 3.0, azimuth_deg);
        assert!(
            luminance(horizon) > 5.0 * luminance(zenith) && horizon.x / horizon.z > 3.0 * zenith.x / zenith.z
        );
    }
    // The corona gives about as much light as half a full moon.
    let view = image(&format!("{settings}; camera = {{ track = 'sun', fov_deg = 3 }}"), 96, 96);
    let corona_lux = luminance(view.mean()) * 3_f64.to_radians().powi(2);
    assert!((0.05..0.3).contains(&corona_lux) && luminance(view.rgb[48 * 96 + 48]) < 5.0, "{corona_lux}");
}

#[test]
fn the_eclipsed_moon_is_copper_and_dim() {
    let quito =
        "location = { latitude = -0.1807, longitude = -78.4678 }; camera = { track = 'moon', fov_deg = 0.6 }";
    let [total, penumbral, full] =
        ["06:58:46", "04:50:00", "03:00:00"].map(|time| format!("{quito}; date = 2025-03-14T{time}Z"));
    let magnitude = Timeline::new(scene(&total)).frame(1).samples[0].heavens.earth_shadow.umbral_magnitude();
    assert!((magnitude - 1.1795).abs() < 0.005);
    let [dark, dusky, bright] = [&total, &penumbral, &full].map(|settings| image(settings, 32, 32).mean());
    assert!((2e-5..1e-3).contains(&(luminance(dark) / luminance(bright))) && dark.x > 2.0 * dark.y, "{dark}");
    assert!((0.5..1.0).contains(&(luminance(dusky) / luminance(bright))));
    // The lamp is of an even disc, while the shadow falls on seas and highlands.
    assert_near(
        luminance(light(&total).moon.illuminance_rgb_lux),
        luminance(dark) * 0.6_f64.to_radians().powi(2),
        0.08,
    );
}
