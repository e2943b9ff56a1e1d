//! Water against Fresnel, Beer-Lambert, Cox-Munk and the Earth's curve.

use std::f64::consts::PI;

use crate::support::*;

const CALM: &str = "weather.wind_speed_m_s = 0";
const BLACK: &str = "water = [{ absorption_per_m = 5, scattering_per_m = 0 }]";

#[test]
fn calm_water_mirrors_the_sky() {
    let settings = format!("{}; {CALM}; {BLACK}", sun(40.0));
    for (altitude_deg, reflectance) in [(10.0, 0.348), (30.0, 0.0603)] {
        let [water, sky] = [-altitude_deg, altitude_deg]
            .map(|altitude_deg| luminance(looking(&settings, altitude_deg, 150.0)));
        assert_near(water / sky, reflectance, 0.02);
    }
}

#[test]
fn the_bed_fades_along_the_bent_paths_of_sun_and_eye() {
    let seen = |depth_m: f64, albedo: f64| {
        let water = format!(
            "water = [{{ depth_m = {depth_m}, bed_albedo = {albedo}, absorption_per_m = 0.3, scattering_per_m = 0 }}]"
        );
        luminance(looking(&format!("{}; {CALM}; {water}", sun(90.0)), -30.0, 0.0))
    };
    // A bed 2 m down, seen 60 degrees from the vertical, lies behind 2.635 m of water.
    let surface = seen(1.0, 0.0);
    assert_near(
        (seen(3.0, 0.1) - surface) / (seen(1.0, 0.1) - surface),
        (-0.3_f64 * (2.0 + 2.635)).exp(),
        0.05,
    );
}

#[test]
fn clear_water_turns_a_white_bed_turquoise() {
    let rgb =
        looking(&format!("{}; {CALM}; water = [{{ kind = 'pool', depth_m = 3 }}]", sun(50.0)), -80.0, 180.0);
    assert!(rgb.z > 2.0 * rgb.x && rgb.y > 2.0 * rgb.x);
}

#[test]
fn glitter_has_cox_and_munks_peak() {
    let settings =
        format!("{}; {BLACK}; weather.wind_speed_m_s = 7; atmosphere.aerosol_optical_depth = 0", sun(60.0));
    let camera = "camera = { position_m = [0, 0, 600], altitude_deg = -60, azimuth_deg = 0, fov_deg = 4 }";
    let density = 1.0 / (2.0 * PI * (0.00316 * 7.0 * (0.003 + 0.00192 * 7.0_f64)).sqrt());
    let wanted = light(&settings).direct_normal_lux() * 0.0217 * density / (4.0 * 60_f64.to_radians().sin());
    assert_near(luminance(image(&format!("{settings}; {camera}"), 48, 48).mean()), wanted, 0.1);
}

fn water_share(settings: &str) -> f64 {
    let layers = image(&format!("{}; output.layers = ['water']; {settings}", sun(40.0)), 128, 128).layers;
    layers.iter().map(|layer| f64::from(layer[2])).sum::<f64>() / layers.len() as f64
}

#[test]
fn the_horizon_dips_less_for_refraction() {
    for (refraction, dip_deg) in [(false, 2.08), (true, 1.924)] {
        let camera = "camera = { position_m = [0, 0, 4200], altitude_deg = -2, fov_deg = 1 }";
        let share = water_share(&format!("water = [{{}}]; atmosphere.refraction = {refraction}; {camera}"));
        assert_near(2.5 - share, dip_deg, 0.005);
    }
}

#[test]
fn outlines_cover_their_areas() {
    let above = "camera = { position_m = [0, 0, 50], altitude_deg = -90, fov_deg = 90 }";
    for (outline, area_m2) in [
        ("center_m = [10, 5], radius_m = 20", PI * 400.0),
        ("center_m = [-10, 5], size_m = [30, 50]", 1500.0),
        ("polygon_m = [[0, 0], [0, 40], [20, 40], [20, 20], [40, 20], [40, 0]]", 1200.0),
    ] {
        assert_near(water_share(&format!("{above}; water = [{{ {outline} }}]")) * 1e4, area_m2, 0.01);
    }
}

#[test]
fn the_order_of_patches_changes_nothing() {
    let (pool, lake) = (
        "{ kind = 'pool', center_m = [0, 9], radius_m = 4 }",
        "{ kind = 'lake', center_m = [2, 12], size_m = [9, 9] }",
    );
    let picture = |first: &str, second: &str| {
        image(&format!("{}; camera.altitude_deg = -10; water = [{first}, {second}]", sun(40.0)), 64, 36).rgb
    };
    assert!(picture(pool, lake) == picture(lake, pool));
}
