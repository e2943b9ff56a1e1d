//! Still water: what it mirrors, and the light that comes up through it.

use glam::DVec3;

use super::support::*;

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
fn each_colour_fades_by_its_own_absorption() {
    let seen = |depth_m: f64, albedo: f64, absorption: &str| {
        let water = format!(
            "water = [{{ depth_m = {depth_m}, bed_albedo = {albedo}, absorption_per_m = {absorption}, scattering_per_m = 0 }}]"
        );
        looking(&format!("{}; {CALM}; {water}; atmosphere.aerosol_optical_depth = 0", sun(90.0)), -87.0, 0.0)
    };
    let surface = seen(1.0, 0.0, "0");
    for (path_m, wanted) in [(1.0, [0.638, 0.942, 0.970]), (5.0, [0.105, 0.741, 0.861])] {
        let [tinted, clear] =
            ["[0.45, 0.06, 0.03]", "0"].map(|absorption| seen(path_m / 2.0, 0.02, absorption) - surface);
        assert!((tinted / clear).abs_diff_eq(DVec3::from(wanted), 0.012), "{}", tinted / clear);
    }
}

#[test]
fn the_deep_sea_is_blue_and_a_turbid_lake_is_green_brown() {
    let upwelling = |water: &str| {
        let seen = |water: &str| looking(&format!("{}; {CALM}; {water}", sun(50.0)), -80.0, 180.0);
        seen(&format!("water = [{{ {water} }}]")) - seen(BLACK)
    };
    let (sea, lake) =
        (upwelling("clarity = 'I', depth_m = 4000"), upwelling("kind = 'lake', clarity = '9C'"));
    assert!(sea.z > 2.0 * sea.y && sea.y > sea.x, "{sea}");
    assert!(lake.y > 1.5 * lake.z && lake.x > 1.5 * lake.z, "{lake}");
}

#[test]
fn caustics_move_the_light_on_the_bed_and_add_none() {
    let bed = |wind_m_s: f64| {
        let water = "water = [{ depth_m = 1.5, bed_albedo = 0.5, clarity = 'I' }]";
        let camera = "camera = { position_m = [0, 0, 30], altitude_deg = -90, fov_deg = 20 }";
        image(&format!("{}; {water}; {camera}; weather.wind_speed_m_s = {wind_m_s}", sun(35.0)), 256, 256)
    };
    let (still, ruffled) = (bed(0.0), bed(3.0));
    assert_near(luminance(ruffled.mean()), luminance(still.mean()), 0.03);
    assert!(ruffled.contrast() > 0.1 && still.contrast() < 0.02, "{}", ruffled.contrast());
}

#[test]
fn calm_water_mirrors_a_star_and_rough_water_draws_it_out() {
    // Sirius, seen from the equator.
    let reflection = |altitude_deg: f64, wind_m_s: f64| {
        let camera = format!(
            "camera = {{ position_m = [0, 0, 300], altitude_deg = {altitude_deg}, azimuth_deg = 252.3, fov_deg = 5 }}"
        );
        let night = "date = 2026-01-18T03:34:00Z; atmosphere.aerosol_optical_depth = 0; sky.airglow = false; sky.milky_way = false; sky.zodiacal_light = false";
        image(&format!("{night}; {BLACK}; {camera}; weather.wind_speed_m_s = {wind_m_s}"), 96, 96)
    };
    let (star, mirrored, smeared) = (reflection(19.8, 0.0), reflection(-19.8, 0.0), reflection(-19.8, 0.2));
    assert_near(luminance(mirrored.mean()) / luminance(star.mean()), 0.137, 0.04);
    assert_near(luminance(smeared.mean()), luminance(mirrored.mean()), 0.15);
    assert!(smeared.contrast() < 0.5 * mirrored.contrast());
}

#[test]
fn calm_water_shows_the_suns_disc() {
    let disc = |altitude_deg: f64| {
        let camera = format!("camera = {{ altitude_deg = {altitude_deg}, azimuth_deg = 0, fov_deg = 0.8 }}");
        image(&format!("{}; {CALM}; {BLACK}; {camera}", sun(30.0)), 48, 48)
    };
    let (direct, mirrored) = (disc(30.0), disc(-30.0));
    assert_near(luminance(mirrored.mean()) / luminance(direct.mean()), 0.0603, 0.03);
    assert_near(mirrored.contrast(), direct.contrast(), 0.05);
}
