//! The path tracer against other codes, and the other qualities against the path tracer.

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

/// The mean error of the eight blocks of a 64 by 32 picture.
fn block_error(seen: &Image, truth: &Image) -> f64 {
    let block = |image: &Image, block: usize| {
        (0..256)
            .map(|i| luminance(image.rgb[(block / 4 * 16 + i / 16) * 64 + block % 4 * 16 + i % 16]))
            .sum::<f64>()
    };
    mean(&(0..8).map(|index| (block(seen, index) / block(truth, index) - 1.0).abs()).collect::<Vec<_>>())
}

/// Of the smoothest quarter of a picture: the step from one pixel to the next.
fn grain(image: &Image) -> f64 {
    let mut steps: Vec<f64> =
        image.luminances().windows(3).map(|three| ((three[0] + three[2]) / three[1] - 2.0).abs()).collect();
    steps.sort_by(f64::total_cmp);
    steps[steps.len() / 4]
}

#[test]
fn standard_and_final_agree_with_it_on_broken_cumulus_and_final_has_no_grain() {
    let view = format!(
        "{}; weather.cloud_cover = 0.4; camera = {{ altitude_deg = 25, azimuth_deg = 130 }}",
        sun(35.0)
    );
    let [standard, best, reference] =
        [String::new(), "output.quality = final; output.samples = 32".into(), traced(48)]
            .map(|quality| image(&format!("{view}; {quality}"), 64, 32));
    let errors = [&standard, &best].map(|image| block_error(image, &reference));
    // So few paths leave about 3% of noise between the last two.
    assert!(errors[0] < 0.15 && errors[1] < 0.5 * errors[0], "{errors:?}");
    assert!(grain(&best) < 1.2 * grain(&standard) && grain(&reference) > 5.0 * grain(&standard));
}

#[test]
fn a_final_panorama_has_no_seam_and_the_light_that_its_meter_reads() {
    let view = format!("{}; sky.sun_disc = false", sun(20.0));
    let settings = format!("{view}; output.quality = final; output.samples = 4");
    let [standard, best] = [&view, &settings].map(|settings| panorama(settings, 32));
    assert_near(best.horizontal_lux(), light(&settings).diffuse_horizontal_lux, 0.015);
    let gains: Vec<f64> =
        best.luminances().iter().zip(standard.luminances()).map(|(best, standard)| best / standard).collect();
    let step_after = |column: usize| {
        mean(&gains.chunks(64).map(|row| (row[column] - row[(column + 1) % 64]).abs()).collect::<Vec<_>>())
    };
    let within = mean(&(1..62).step_by(2).map(step_after).collect::<Vec<_>>());
    assert!(step_after(63) < 1.6 * within, "{} {within}", step_after(63));
}
