//! The wind's waves on the device, with their breakers and caustics.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};
use rayon::prelude::*;

use super::patches::wrapped;
use crate::frame::{CASCADE_SIZES_M, CASCADES, SeaState, TimeSample, WAVE_PERIOD_S, WaveSpectrum};
use crate::gpu::{Shape, Workspace, shader_constant, shader_struct};
use crate::light::water::slope_variance;
use crate::random::random_share;
use crate::scene::Scene;
use crate::table::smoothstep;

/// Rays are marched to a cascade if its waves are this large a share of the camera's height.
const TALL_SHARE: f64 = 0.008;
/// Or if they have this share of the height of them all.
const SURELY_TALL_SHARE: f64 = 0.12;
const MOST_TALL_CASCADES: usize = 3;
/// A cascade with less slope variance than this is empty.
const FLATTEST: f64 = 1e-7;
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
shader_struct!(
    struct Wave {
        height_m: Vec2,
        turns: u32,
    }
);

pub(super) fn set(workspace: &mut Workspace, scene: &Scene, sample: &TimeSample, state: &SeaState) {
    let (downwind, wind_m_s, camera_m) =
        (scene.wind.heading(), scene.wind.speed_m_s, sample.view.position_m.truncate());
    let [along, across] = slope_variance(wind_m_s.max(1.0));
    let among_gusts_m = DVec2::new(
        downwind.dot(camera_m) - GUST_SPEED * wind_m_s * sample.seconds(),
        downwind.perp_dot(camera_m),
    );
    let sea = Sea {
        cascades: std::array::from_fn(|cascade| Cascade {
            size_m: CASCADE_SIZES_M[cascade] as f32,
            height_deviation_m: state.variances[cascade].height_m2.sqrt() as f32,
            slope_variance: state.variances[cascade].slope as f32,
            blind_m: (TAU / WaveSpectrum::band_rad_m(cascade).0) as f32,
        }),
        downwind: downwind.as_vec2(),
        ripple_variance: state.ripple_variance.as_vec2(),
        gust_origin_m: wrapped(
            among_gusts_m,
            f64::from(shader_constant("GUST_M") * shader_constant("NOISE_CELLS")),
        ),
        // Light airs ruffle the water only in patches.
        gustiness: (0.12 + 0.9 * smoothstep(3.5, 0.5, wind_m_s)) as f32,
        streakiness: smoothstep(11.0, 20.0, wind_m_s) as f32,
        span_s: sample.span_s as f32,
        gust_smear_m: (GUST_SPEED * wind_m_s * sample.span_s) as f32,
        clock: sample.clock(WAVE_PERIOD_S),
        along_share: (along / (along + across)) as f32,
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

/// Gives each wave of each cascade its expected height and a random phase.
pub(super) fn draw(workspace: &mut Workspace, spectrum: &WaveSpectrum, seed: u64) {
    let side = shader_constant("WAVE_TEXELS");
    let wave = |index: u32| {
        let cascade = (index / (side * side)) as usize;
        let signed = |cell: u32| f64::from((cell + side / 2) % side) - f64::from(side / 2);
        let spacing_rad_m = TAU / CASCADE_SIZES_M[cascade];
        let wavenumber = DVec2::new(signed(index % side), signed(index / side % side)) * spacing_rad_m;
        let (from, to) = WaveSpectrum::band_rad_m(cascade);
        if !(from..to).contains(&wavenumber.length()) {
            return Wave::default();
        }
        let height_m = (spectrum.density_m4(wavenumber) / 2.0).sqrt() * spacing_rad_m;
        Wave {
            height_m: (DVec2::from_angle(TAU * random_share(seed, index)) * height_m).as_vec2(),
            turns: (WaveSpectrum::frequency_rad_s(wavenumber.length()) * WAVE_PERIOD_S / TAU).round() as u32,
        }
    };
    let waves: Vec<Wave> = (0..side * side * CASCADES as u32).into_par_iter().map(wave).collect();
    workspace.set("water_spectrum", &waves);
}

pub(super) fn transform(workspace: &mut Workspace, has_whitecaps: bool) {
    let (side, cascades) = (shader_constant("WAVE_TEXELS"), CASCADES as u32);
    let shape = Shape::flat(side, side).stacked(cascades + u32::from(has_whitecaps)).mipped(u32::MAX);
    let layers = cascades + shader_constant("BREAKER_LAYERS") * u32::from(has_whitecaps);
    workspace.texture("water_waves", shape);
    workspace.buffer("water_rows", 16 * u64::from(side * side * layers));
    workspace.name_level("water_level", "water_waves", 0);
    for is_along_wind in [false, true] {
        workspace.switch("IS_ALONG_WIND", is_along_wind);
        workspace.run("water/transform_waves", [side / 2, side, layers]);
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
