//! The path tracer against other codes, and standard quality against the path tracer.

use super::support::*;

fn traced(samples: u32) -> String {
    format!("output.quality = reference; output.samples = {samples}")
}

#[test]
fn a_clear_zenith_has_the_luminance_that_disort_finds() {
    let sky = format!(
        "{}; atmosphere.aerosol_asymmetry = 0.7; camera = {{ altitude_deg = 90, fov_deg = 1 }}",
        sun(30.0)
    );
    assert_near(luminance(image(&format!("{sky}; {}", traced(64)), 16, 16).mean()), 1664.7, 0.02);
}

#[test]
fn a_slab_has_the_luminance_that_disort_finds() {
    let slab =
        "clouds = [{ kind = 'stratus', variation = 0, base_m = 1000, top_m = 2000, optical_depth = 10 }]";
    let sky = format!(
        "{}; atmosphere.aerosol_asymmetry = 0.7; {slab}; camera = {{ altitude_deg = 90, fov_deg = 1 }}",
        sun(30.0)
    );
    assert_near(luminance(image(&format!("{sky}; {}", traced(128)), 16, 16).mean()), 9661.3, 0.06);
}

#[test]
fn standard_quality_agrees_with_it_on_sea_and_fog() {
    for (extra, share) in [("water = [{}]", 0.05), ("weather.visibility_m = 300", 0.15)] {
        let view = format!(
            "{}; {extra}; camera = {{ position_m = [0, 0, 20], altitude_deg = -5, azimuth_deg = 100 }}",
            sun(35.0)
        );
        let [standard, reference] = [String::new(), traced(32)]
            .map(|quality| luminance(image(&format!("{view}; {quality}"), 32, 16).mean()));
        assert_near(standard, reference, share);
    }
}

#[test]
fn standard_quality_agrees_with_it_on_broken_cumulus() {
    let view = format!(
        "{}; weather.cloud_cover = 0.4; camera = {{ altitude_deg = 25, azimuth_deg = 130 }}",
        sun(35.0)
    );
    let [standard, reference] =
        [String::new(), traced(16)].map(|quality| image(&format!("{view}; {quality}"), 64, 32).rgb);
    let block = |pixels: &[glam::DVec3], block: usize| {
        (0..256)
            .map(|i| luminance(pixels[(block / 4 * 16 + i / 16) * 64 + block % 4 * 16 + i % 16]))
            .sum::<f64>()
    };
    let error =
        (0..8).map(|index| (block(&standard, index) / block(&reference, index) - 1.0).abs()).sum::<f64>()
            / 8.0;
    assert!(error < 0.15, "{error}");
}
