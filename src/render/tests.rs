//! Laws and reference values, on the shipped shaders.

use glam::{DVec2, DVec3, Vec4};

use super::atmosphere::{beam_altitudes_rad, node_heights_m};
use super::shaders::atmosphere::{TRANSMITTANCE_ALTITUDES, TRANSMITTANCE_HEIGHTS};
use super::*;
use crate::frame::Timeline;
use crate::gpu::portability;
use crate::light::air::{AIR_TOP_M, Air, EARTH_RADIUS_M};
use crate::light::refraction::{AltitudeMap, refractivity};
use crate::light::spectrum::Spectrum;

const EVERYTHING: Wanted = Wanted { radiance: true, display: true, light: false };

fn renderer() -> Renderer {
    Renderer::new(Gpu::open(&Default::default()).unwrap_or_else(|error| panic!("{error}")))
}

fn prepared(extra: &str) -> (Recorder, Instant, Air) {
    let (mut renderer, frame) = (renderer(), Timeline::new(crate::scene::Script::example(extra)).frame(1));
    let instant = renderer.prepare(&frame.world, &frame.samples[0]).unwrap();
    (renderer.recorder, instant, frame.world.air)
}

fn evaluate(law: u32, inputs: impl IntoIterator<Item = Vec4>) -> Vec<Vec4> {
    let inputs: Vec<Vec4> = inputs.into_iter().collect();
    let (mut recorder, Instant { atmosphere, .. }, _) = prepared("");
    let (test_values, count) = (&Buffer::new(&recorder.gpu, &inputs), inputs.len() as u32);
    recorder.run(
        [count, 1, 1],
        shaders::test::LawsKernel { atmosphere: &atmosphere, test_values, pass_number: law },
    );
    recorder.read(test_values, count).wait().unwrap().texels().iter().map(|&texel| texel.into()).collect()
}

#[test]
fn every_kernel_suits_other_adapters_with_all_its_switches_on() {
    for program in shaders::programs() {
        portability::assert_fits_the_default_limits(program);
        portability::assert_translates_for_metal_and_direct3d(program, &vec![1; program.switches.len()]);
    }
}

#[test]
fn the_variants_that_scenes_run_suit_other_adapters() {
    let mut renderer = renderer();
    let settings = ["output.width = 256", "output.height = 144"].map(|setting| setting.parse().unwrap());
    for name in ["gale", "mountain-lake", "milky-way", "totality"] {
        let script = crate::scene::Script::load(format!("scenes/{name}.toml").as_ref(), &settings).unwrap();
        renderer.render(&Timeline::new(script).frame(1), EVERYTHING).unwrap().wait().unwrap();
    }
    let programs = shaders::programs();
    assert!(renderer.recorder.variants().count() > programs.len() / 2);
    for (name, values) in renderer.recorder.variants() {
        let program = programs.iter().find(|program| program.name == *name).unwrap();
        portability::assert_translates_for_metal_and_direct3d(program, values);
    }
}

/// The transmittance table's plain twin: small even steps of a ray in a plane, bent by the index's gradient.
fn plain_columns_m(air: &Air, height_m: f64, apparent_rad: f64) -> DVec3 {
    let mut position_m = DVec2::new(0.0, EARTH_RADIUS_M + height_m);
    let mut direction = DVec2::from_angle(apparent_rad);
    let mut columns_m = DVec3::ZERO;
    while position_m.length() < EARTH_RADIUS_M + AIR_TOP_M || direction.dot(position_m) < 0.0 {
        let step_m = (5.0 + 0.01 * (position_m.length() - EARTH_RADIUS_M))
            / (direction.dot(position_m.normalize()).abs() + 0.1);
        position_m += direction * step_m / 2.0;
        let (up, radius_m) = position_m.normalize_and_length();
        let here_m = (radius_m - EARTH_RADIUS_M).max(0.0);
        columns_m += DVec3::from(air.densities(here_m)) * step_m;
        direction = (direction
            - up.reject_from(direction) * refractivity(air, here_m).1 / (1.0 + refractivity(air, here_m).0)
                * step_m)
            .normalize();
        position_m += direction * step_m / 2.0;
    }
    columns_m
}

#[test]
fn the_transmittance_table_agrees_with_a_plain_integration_at_each_texel() {
    let (mut recorder, instant, air) = prepared("");
    let table = recorder.read_texture(&instant.atmosphere.transmittance_table).wait().unwrap();
    let width = TRANSMITTANCE_ALTITUDES;
    let extinctions = air.extinctions_per_m();
    let depth =
        |columns_m: DVec3| (0..3).fold(Spectrum::default(), |sum, i| sum + extinctions[i] * columns_m[i]).0;
    for (row, height_m) in table.texels().chunks(width as usize).zip(node_heights_m(TRANSMITTANCE_HEIGHTS)) {
        let map = AltitudeMap::new(&air, height_m, atmosphere::RAYS_PER_HEIGHT);
        for (texel, true_rad) in row.iter().zip(beam_altitudes_rad(&air, height_m, width)) {
            let found = depth(Vec4::from(*texel).truncate().as_dvec3().exp());
            let wanted = depth(plain_columns_m(&air, height_m, map.apparent_rad(true_rad)));
            for (found, wanted) in found.into_iter().zip(wanted) {
                assert!(
                    (found - wanted).exp_m1().abs() < 0.005,
                    "{height_m} m, {true_rad} rad: depth {found} for {wanted}"
                );
            }
        }
    }
}

#[test]
fn water_reflects_and_bends_as_fresnel_and_snell_say() {
    let found = evaluate(0, [0.0_f32, 60.0, 80.0].map(|degrees| Vec4::splat(degrees.to_radians().cos())));
    for (found, reflectance) in found.iter().zip([0.02, 0.059, 0.347]) {
        assert!((found.x - reflectance).abs() < 0.003, "{found}");
    }
    assert!((2.0 / found[1].y - 2.635).abs() < 0.01);
}

#[test]
fn the_phase_functions_on_the_device_keep_all_the_light() {
    let cosine = |step: f64| crate::light::phase::cosine_at(step / 200.0);
    let values = evaluate(1, (0..200).map(|step| Vec4::splat(cosine(f64::from(step) + 0.5) as f32)));
    let rings =
        (0..).map(f64::from).map(|step| (std::f64::consts::TAU * (cosine(step) - cosine(step + 1.0))) as f32);
    let totals: Vec4 = values.iter().zip(rings).map(|(value, ring_sr)| *value * ring_sr).sum();
    assert!(totals.abs_diff_eq(Vec4::ONE, 0.01), "{totals}");
}

#[test]
fn the_tone_curve_rises_to_white_and_keeps_an_orange_orange() {
    let shown = evaluate(2, (-10..16).map(|stops| Vec4::new(1.0, 0.45, 0.12, 0.0) * 2_f32.powi(stops)));
    assert!(shown.is_sorted_by(|a, b| a.cmple(*b + 1e-5).all()), "{shown:?}");
    assert!(shown.iter().all(|colour| colour.x + 1e-5 >= colour.y && colour.y + 1e-5 >= colour.z));
    assert!(shown[shown.len() - 1].truncate().min_element() > 0.9999);
}

#[test]
fn mid_grey_is_shown_as_mid_grey_and_greys_stay_grey() {
    let shown = evaluate(2, (-6..4).map(|stops| Vec4::new(1.0, 1.0, 1.0, 0.0) * 2_f32.powi(stops)));
    assert!((shown[6].y - 0.18).abs() < 0.002, "{}", shown[6]);
    assert!(shown.iter().all(|grey| (grey.x / grey.z - 1.0).abs() < 2e-3), "{shown:?}");
}

#[test]
fn oklab_is_ottossons() {
    let found = evaluate(4, [Vec4::ONE, Vec4::X, Vec4::Z]);
    let wanted = [[1.0, 0.0, 0.0], [0.62796, 0.22486, 0.12585], [0.45201, -0.03246, -0.31153]];
    for (found, wanted) in found.into_iter().zip(wanted) {
        assert!(found.truncate().abs_diff_eq(wanted.into(), 1e-3), "{found}");
    }
}

#[test]
fn a_paling_blue_does_not_turn_purple() {
    let shown = evaluate(2, (-4..3).map(|stops| Vec4::new(0.45, 0.9, 2.2, 0.0) * 2_f32.powi(stops)));
    let hues_deg: Vec<f32> =
        evaluate(4, shown).iter().map(|oklab| oklab.z.atan2(oklab.y).to_degrees()).collect();
    assert!(hues_deg.iter().all(|hue_deg| (-20.0..0.5).contains(&(hue_deg - hues_deg[0]))), "{hues_deg:?}");
}

#[test]
fn brown_moonlight_is_shown_blue() {
    let shown = evaluate(2, [Vec4::new(0.02, 0.014, 0.008, 0.92)])[0];
    assert!(shown.z > shown.y && shown.y > shown.x, "{shown}");
}

#[test]
fn the_waves_on_the_device_have_their_spectrums_height_and_slope() {
    let (mut recorder, instant, _) = prepared("weather.wind_speed_m_s = 10\nwater = [{}]");
    let waves = recorder.read_texture(&instant.water.water_waves).wait().unwrap();
    let variances = crate::frame::WaveSpectrum::new(10.0, f64::INFINITY).variances();
    for (texels, wanted) in waves.texels().chunks(256 * 256).zip(variances) {
        let mean = |value: fn(&[f32; 4]) -> f32| {
            texels.iter().map(|texel| f64::from(value(texel))).sum::<f64>() / 65_536.0
        };
        assert!((mean(|texel| texel[2] * texel[2]) / wanted.height_m2 - 1.0).abs() < 0.2, "{wanted:?}");
        assert!((mean(|texel| texel[3]) / wanted.slope - 1.0).abs() < 0.1, "{wanted:?}");
    }
}

#[test]
fn water_turns_white_as_it_speeds_up_and_as_it_thins() {
    // Speed, depth, and the foam that they give.
    let cases = [
        [1.35, 1.0, 0.0],
        [1.5, 1.0, 0.5],
        [1.65, 1.0, 1.0],
        [0.5, 0.08, 0.0],
        [0.5, 0.05, 0.5],
        [0.5, 0.02, 1.0],
        [0.0, 0.02, 0.0],
    ];
    let found = evaluate(3, cases.map(|[speed_m_s, depth_m, _]| Vec4::new(speed_m_s, depth_m, 0.0, 0.5)));
    for (found, case) in found.iter().zip(cases) {
        assert!((found.x - case[2]).abs() < 1e-4, "{case:?}: {found}");
    }
}

#[test]
fn the_normal_distribution_and_its_inverse_match_the_tables() {
    let table = [(-2.326, 0.01), (0.0, 0.5), (1.0, 0.8413), (3.09, 0.999)];
    for (found, (x, share)) in
        evaluate(3, table.map(|(x, share)| Vec4::new(0.0, 1.0, x, share))).iter().zip(table)
    {
        assert!((found.y - share).abs() < 1e-4 && (found.z - x).abs() < 0.004, "{found}");
    }
}

#[test]
fn tiles_do_not_change_a_byte() {
    let timeline = Timeline::new(crate::scene::Script::example(
        "sun = { altitude_deg = 4, azimuth_deg = 180 }\nweather.cloud_cover = 0.3\nwater = [{}]\n\
         ground = { heightmap = 'scenes/mountains.png', size_m = [900, 900], center_m = [0, 300], height_range_m = [-9, 300] }\n\
         camera.projection = 'equirect'\n\
         output = { width = 201, height = 101, layers = ['cloud'], quality = 'draft' }",
    ));
    let mut renderer = renderer();
    let [whole, tiled] = [TILE_PIXELS, 1].map(|tile_pixels| {
        renderer.tile_pixels = tile_pixels;
        renderer.render(&timeline.frame(1), EVERYTHING).unwrap().wait().unwrap()
    });
    assert_eq!(whole.radiance_rows().len(), 101);
    assert!(whole.radiance_rows() == tiled.radiance_rows() && whole.layer_rows() == tiled.layer_rows());
    assert!(whole.display_rows().eq(tiled.display_rows()));
}

#[test]
fn traced_frames_have_the_same_bytes_in_any_tiles_and_after_any_other() {
    let mut renderer = renderer();
    for quality in ["final", "reference"] {
        let output = format!("output = {{ width = 21, height = 70, quality = '{quality}', samples = 3 }}");
        let timeline = Timeline::new(crate::scene::Script::example(&output));
        let [whole, tiled] = [TILE_PIXELS, 1].map(|tile_pixels| {
            renderer.tile_pixels = tile_pixels;
            renderer
                .render(&timeline.frame(1), Wanted { radiance: true, ..Default::default() })
                .unwrap()
                .wait()
                .unwrap()
        });
        assert!(whole.radiance_rows() == tiled.radiance_rows(), "{quality}");
    }
}

#[test]
fn a_frame_is_the_mean_of_its_time_samples() {
    let timeline = Timeline::new(crate::scene::Script::example(
        "sequence = { frames = 2, interval = '6h' }\noutput = { width = 8, height = 4 }",
    ));
    let (first, second) = (timeline.frame(1), timeline.frame(2));
    let both = Frame { samples: [first.samples.clone(), second.samples.clone()].concat(), ..first.clone() };
    let mut renderer = renderer();
    let [first, second, both] = [first, second, both]
        .map(|frame| renderer.render(&frame, EVERYTHING).unwrap().wait().unwrap().radiance_rows()[0][0][1]);
    assert!((both / (first + second) - 0.5).abs() < 1e-6 && (first / second - 1.0).abs() > 0.1);
}

#[test]
fn a_lost_device_is_an_error() {
    let gpu = Gpu::open(&Default::default()).unwrap();
    let mut renderer = Renderer::new(gpu.clone());
    let frame =
        Timeline::new(crate::scene::Script::example("water = [{}]\noutput = { width = 8, height = 8 }"))
            .frame(1);
    let wanted = Wanted { display: true, radiance: true, light: true };
    renderer.render(&frame, wanted).unwrap().wait().unwrap();
    gpu.lose();
    for _ in 0..2 {
        let outcome = renderer.render(&frame, wanted).and_then(PendingPicture::wait);
        assert!(outcome.err().unwrap().to_string().contains("the graphics device failed"));
    }
}
