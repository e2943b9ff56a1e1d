//! The open sea: its waves, swell, glitter and whitecaps.

use std::f64::consts::PI;

use super::support::*;

#[test]
fn glitter_has_cox_and_munks_peak_at_any_distance() {
    let settings =
        format!("{}; {BLACK}; weather.wind_speed_m_s = 7; atmosphere.aerosol_optical_depth = 0", sun(60.0));
    // Their Gaussian, times their series for its peakedness.
    let peakedness = 1.0 + 0.40 / 8.0 + 0.12 / 4.0 + 0.23 / 8.0;
    let density = peakedness / (2.0 * PI * (0.00316 * 7.0 * (0.003 + 0.00192 * 7.0_f64)).sqrt());
    let wanted = light(&settings).direct_normal_lux() * 0.0217 * density / (4.0 * 60_f64.to_radians().sin());
    for height_m in [60, 600, 6000] {
        let camera = format!(
            "camera = {{ position_m = [0, 0, {height_m}], altitude_deg = -60, azimuth_deg = 0, fov_deg = 4 }}"
        );
        let seen =
            |seed: u32| luminance(image(&format!("{settings}; {camera}; seed = {seed}"), 48, 48).mean());
        assert_near(mean(&(0..2400 / height_m.min(600)).map(seen).collect::<Vec<_>>()), wanted, 0.1);
    }
}

#[test]
fn the_horizon_dips_less_for_refraction() {
    for (refraction, dip_deg) in [(false, 2.08), (true, 1.924)] {
        let camera = "camera = { position_m = [0, 0, 4200], altitude_deg = -2, fov_deg = 1 }";
        let share = image(
            &format!(
                "output.layers = ['water']; water = [{{}}]; atmosphere.refraction = {refraction}; {camera}"
            ),
            128,
            128,
        )
        .water_share();
        assert_near(2.5 - share, dip_deg, 0.005);
    }
}

fn heights_m(settings: &str, side_m: f64) -> Vec<f64> {
    points_m(&map(settings, side_m, 200), side_m).iter().map(|point_m| point_m.z).collect()
}

#[test]
fn waves_are_as_high_as_the_wind_and_the_fetch_allow() {
    let height_m = |water: &str, side_m: f64| {
        4.0 * deviation(&heights_m(&format!("weather.wind_speed_m_s = 10; water = [{{ {water} }}]"), side_m))
    };
    // Pierson and Moskowitz's grown sea, and JONSWAP's 0.0016 U sqrt(F / g).
    assert_near(height_m("depth_m = 300", 400.0), 2.46, 0.12);
    assert_near(height_m("fetch_m = 20000", 100.0), 0.72, 0.2);
}

#[test]
fn swell_has_its_height_and_moves_at_its_speed() {
    let at = |seconds: u64| {
        let swell = "water = [{ depth_m = 500, swell = { height_m = 2, period_s = 8, from_deg = 270 } }]";
        heights_m(&format!("{CALM}; {swell}; {}", after(seconds)), 1000.0)
    };
    assert_near(4.0 * deviation(&at(0)), 2.0, 0.1);
    // In deep water it runs at g T / 2 pi, or 12.5 m/s. A pixel is 5 m.
    assert_eq!(shift(&at(0), &at(2), 9), 5);
}

#[test]
fn the_waves_do_not_repeat_from_tile_to_tile() {
    let side_m = 4.0 * 127.0;
    let heights_m = heights_m("weather.wind_speed_m_s = 4; water = [{}]", side_m);
    for step in [50, 100, 50 * 200] {
        assert!(correlation(&heights_m, &heights_m[step..]).abs() < 0.2, "{step}");
    }
}

#[test]
fn crests_stand_above_the_horizon_of_a_low_camera() {
    let camera = "camera = { position_m = [0, 0, 0.3], altitude_deg = 0, fov_deg = 40 }";
    let view = image(
        &format!(
            "weather.wind_speed_m_s = 14; water = [{{ depth_m = 300 }}]; output.layers = ['water']; {camera}"
        ),
        64,
        64,
    );
    assert!((0.52..0.65).contains(&view.water_share()), "{}", view.water_share());
}

/// Black water under a sun too low to glitter, in which only foam is bright.
fn whitecaps(wind_m_s: f64, more: &str, side_m: f64) -> Image {
    let water =
        "water = [{ absorption_per_m = 50, scattering_per_m = 0 }]; atmosphere.aerosol_optical_depth = 0";
    map(&format!("{}; {water}; weather.wind_speed_m_s = {wind_m_s}; {more}", sun(14.0)), side_m, 256)
}

#[test]
fn whitecaps_reflect_what_monahans_cover_should() {
    for (wind_m_s, cover) in [(15.0, 0.039), (20.0, 0.105)] {
        let seen = |wind_m_s: f64, more: &str| luminance(whitecaps(wind_m_s, more, 1000.0).mean());
        let per_albedo = (seen(0.0, "water = []; ground.albedo = 0.07")
            - seen(0.0, "water = []; ground.albedo = 0.06"))
            / 0.01;
        assert_near((seen(wind_m_s, "") - seen(4.0, "")) / per_albedo, 0.22 * cover, 0.2);
    }
}

#[test]
fn foam_lingers_where_a_wave_broke() {
    let at =
        |second: u32| whitecaps(11.0, &format!("date = 2026-01-18T00:00:{second:02}Z"), 120.0).luminances();
    let (before, after) = (at(0), at(3));
    let brightest = before.iter().copied().fold(0.0, f64::max);
    let where_it_broke: Vec<f64> =
        before.iter().zip(&after).filter(|(old, _)| **old > 0.4 * brightest).map(|(_, new)| *new).collect();
    assert!(mean(&where_it_broke) > 2.0 * mean(&after), "{}", mean(&where_it_broke) / mean(&after));
}
