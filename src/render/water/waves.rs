//! The wind's waves on the device, with their breakers and caustics.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2, Vec2Swizzles};
use rayon::prelude::*;

use super::patches::wrapped;
use crate::frame::{CASCADE_SIZES_M, CASCADES, SeaState, TimeSample, WAVE_PERIOD_S, WaveSpectrum};
use crate::gpu::{Shape, Workspace, shader_constant, shader_struct};
use crate::light::water::slope_variance;
use crate::random::random_share;
use crate::render::world::on_axis;
use crate::scene::Scene;
use crate::table::smoothstep;

/// Rays are marched to a cascade if its waves are this large a share of the camera's height.
const TALL_SHARE: f64 = 0.008;
/// Or if they have this share of the height of them all.
const SURELY_TALL_SHARE: f64 = 0.12;
const MOST_TALL_CASCADES: usize = 3;
/// A cascade with less slope variance than this is empty.
const FLATTEST: f64 = 1e-7;
const SPECTRUM_NODES: usize = 96;
/// Gusts cross the water at this share of the wind's speed.
const GUST_SPEED: f64 = 0.6;

shader_struct!(
    pub(super) struct Cascade {
        size_m: f32,
        height_deviation_m: f32,
        slope_variance: f32,
        blind_m: f32,
    }
);
shader_struct!(
    pub(super) struct Sea {
        cascades: [Cascade; CASCADES],
        downwind: Vec2,
        ripple_variance: Vec2,
        gust_origin_m: Vec2,
        gustiness: f32,
        streakiness: f32,
        clock: u32,
        along_share: f32,
        span_s: f32,
        gust_smear_m: f32,
    }
);

/// As in the shader. It is too long for `shader_struct!`, whose structs have defaults.
#[derive(encase::ShaderType)]
struct Spectra {
    bands_rad_m: [Vec2; CASCADES],
    curvatures: [Vec2; CASCADES * SPECTRUM_NODES],
    downwind: Vec2,
    seed: u32,
}

pub(super) fn set(workspace: &mut Workspace, scene: &Scene, sample: &TimeSample, state: &SeaState) {
    let (downwind, wind_m_s, camera_m) =
        (scene.wind.axis, scene.wind.speed_m_s, sample.view.position_m.truncate());
    let [along, across] = slope_variance(wind_m_s.max(1.0));
    let among_gusts_m = on_axis(camera_m - GUST_SPEED * scene.wind.drift_m(sample.clock), downwind);
    // The wind may have turned away from the tiles' axes.
    let turned = |along: f64, across: f64| {
        DVec2::new(along, across).dot(on_axis(scene.wind.heading(), downwind).powf(2.0))
    };
    let sea = Sea {
        cascades: std::array::from_fn(|cascade| Cascade {
            size_m: CASCADE_SIZES_M[cascade] as f32,
            height_deviation_m: state.variances[cascade].height_m2.sqrt() as f32,
            slope_variance: state.variances[cascade].slope as f32,
            blind_m: (TAU / WaveSpectrum::band_rad_m(cascade).0) as f32,
        }),
        downwind: downwind.as_vec2(),
        ripple_variance: [state.ripple_variance, state.ripple_variance.yx()]
            .map(|ripples| turned(ripples.x, ripples.y) as f32)
            .into(),
        gust_origin_m: wrapped(
            among_gusts_m,
            f64::from(shader_constant("GUST_M") * shader_constant("NOISE_CELLS")),
        ),
        // Light airs ruffle the water only in patches.
        gustiness: (0.12 + 0.9 * smoothstep(3.5, 0.5, wind_m_s)) as f32,
        streakiness: smoothstep(11.0, 20.0, wind_m_s) as f32,
        span_s: sample.span_s as f32,
        gust_smear_m: (GUST_SPEED * wind_m_s * sample.span_s) as f32,
        clock: sample.clock.phase(WAVE_PERIOD_S),
        along_share: (turned(along, across) / (along + across)) as f32,
    };
    workspace.set("sea", &sea);

    let first = state.variances.iter().position(|cascade| cascade.slope > FLATTEST).unwrap_or(CASCADES);
    let all_m2: f64 = state.variances.iter().map(|cascade| cascade.height_m2).sum();
    let least_m2 = (TALL_SHARE * sample.view.position_m.z).powi(2).min(SURELY_TALL_SHARE.powi(2) * all_m2);
    let last_tall = state.variances.iter().rposition(|cascade| cascade.height_m2 > least_m2);
    let tall = last_tall.map_or(0, |last| (last + 1).saturating_sub(first).min(MOST_TALL_CASCADES));
    workspace.switch("FIRST_TALL_CASCADE", first.min(CASCADES - 1) as u32);
    workspace.switch("TALL_CASCADES", tall as u32);
}

/// Each wave's turns in a period, which no wind changes. They are found here, so that every adapter has the same.
fn set_frequencies(workspace: &mut Workspace) {
    let side = shader_constant("WAVE_TEXELS");
    let wave = |index: u32| {
        let signed = |cell: u32| f64::from((cell + side / 2) % side) - f64::from(side / 2);
        let wavenumber_rad_m = signed(index % side).hypot(signed(index / side % side)) * TAU
            / CASCADE_SIZES_M[(index / (side * side)) as usize];
        [0, 0, (WaveSpectrum::frequency_rad_s(wavenumber_rad_m) * WAVE_PERIOD_S / TAU).round() as u32, 0]
    };
    let waves: Vec<[u32; 4]> = (0..side * side * CASCADES as u32).into_par_iter().map(wave).collect();
    workspace.set_bytes("water_spectrum", bytemuck::cast_slice(&waves));
}

pub(super) fn draw(workspace: &mut Workspace, scene: &Scene, spectrum: &WaveSpectrum) {
    if !workspace.has("water_spectra") {
        set_frequencies(workspace);
    }
    let bands_rad_m: [(f64, f64); CASCADES] = std::array::from_fn(WaveSpectrum::band_rad_m);
    let curvature = |index: usize| {
        let (from, to) = bands_rad_m[index / SPECTRUM_NODES];
        DVec2::from(spectrum.curvature(
            from * (to / from).powf((index % SPECTRUM_NODES) as f64 / (SPECTRUM_NODES - 1) as f64),
        ))
        .as_vec2()
    };
    let spectra = Spectra {
        bands_rad_m: bands_rad_m.map(|band| DVec2::from(band).as_vec2()),
        curvatures: std::array::from_fn(curvature),
        downwind: on_axis(scene.wind.heading(), scene.wind.axis).as_vec2(),
        seed: (random_share(scene.seed, 0) * f64::from(u32::MAX)) as u32,
    };
    workspace.set("water_spectra", &spectra);
    let side = shader_constant("WAVE_TEXELS");
    workspace.run("water/draw_waves", [side, side, CASCADES as u32]);
}

pub(super) fn transform(workspace: &mut Workspace, has_whitecaps: bool) {
    let (side, cascades) = (shader_constant("WAVE_TEXELS"), CASCADES as u32);
    let shape = Shape::flat(side, side).stacked(cascades + u32::from(has_whitecaps)).mipped(u32::MAX);
    let layers = cascades + shader_constant("BREAKER_LAYERS") * u32::from(has_whitecaps);
    workspace.texture("water_waves", shape);
    workspace.buffer("water_rows", 16 * u64::from(side * side * layers));
    workspace.name_level("water_level", "water_waves", 0);
    for (is_along_wind, lines) in [(false, 2 * shader_constant("MOST_WAVES")), (true, side)] {
        workspace.switch("IS_ALONG_WIND", is_along_wind);
        workspace.run("water/transform_waves", [shader_constant("RADIX"), lines, layers]);
    }
    if has_whitecaps {
        workspace.run("water/keep_foam", [side, side, 1]);
    }
    workspace.make_mips("water_waves");
}

pub(super) fn focus_light(workspace: &mut Workspace) {
    const DEPTHS: u64 = 3;
    let side = shader_constant("CAUSTIC_TEXELS");
    let shape = Shape::flat(side, side).stacked(shader_constant("FOCUSING_CASCADES")).mipped(u32::MAX);
    workspace.texture("water_caustics", shape);
    workspace.name_level("water_nets", "water_caustics", 0);
    workspace.buffer("water_landings", 4 * DEPTHS * u64::from(shape.size.element_product()));
    for pass in 0..2 {
        workspace.run_pass("water/focus_light", shape.size, pass);
    }
    workspace.make_mips("water_caustics");
}
