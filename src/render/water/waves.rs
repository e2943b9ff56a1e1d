//! The wind's waves on the device, with their breakers and caustics.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2Swizzles, Vec4};
use rayon::prelude::*;

use super::patches::wrapped;
use crate::constants::MOST_WAVES;
use crate::frame::{CASCADE_SIZES_M, CASCADES, SeaState, TimeSample, WAVE_PERIOD_S, WaveSpectrum, World};
use crate::gpu::{Buffer, Gpu, Recorder, Shape, Texture};
use crate::light::water::slope_variance;
use crate::random::random_share;
use crate::render::layout::on_axis;
use crate::render::mips::make_mips;
use crate::render::shaders::base::{self, NOISE_CELLS};
use crate::render::shaders::water::{
    BREAKER_LAYERS, Bindings, CAUSTIC_TEXELS, Cascade, DrawWavesKernel, FOCUS_DEPTHS, FOCUSING_CASCADES,
    FocusLightKernel, GUST_M, KeepFoamKernel, RADIX, SPECTRUM_NODES, Sea, Spectra, TransformWavesKernel,
    WAVE_TEXELS, Wave,
};
use crate::table::{mix, smoothstep};

/// Rays are marched to a cascade if its waves are this large a share of the camera's height.
const TALL_SHARE: f64 = 0.008;
/// Or if they have this share of the height of them all.
const SURELY_TALL_SHARE: f64 = 0.12;
const MOST_TALL_CASCADES: usize = 3;
/// A cascade with less slope variance than this is empty.
const FLATTEST: f64 = 1e-7;
/// Gusts cross the water at this share of the wind's speed.
const GUST_SPEED: f64 = 0.6;
/// Light airs ruffle the water only in patches: as the wind falls between these, its gustiness rises between those.
const PATCHY_M_S: [f64; 2] = [3.5, 0.5];
const GUSTINESS: [f64; 2] = [0.12, 1.02];
/// Foam is drawn out into streaks as the wind rises between these.
const STREAKING_M_S: [f64; 2] = [11.0, 20.0];

pub(super) fn sea(world: &World, sample: &TimeSample, state: &SeaState) -> Sea {
    let (downwind, wind_m_s, camera_m) =
        (world.wind.axis, world.wind.speed_m_s, sample.view.position_m.truncate());
    let [along, across] = slope_variance(wind_m_s.max(1.0));
    let among_gusts_m = on_axis(camera_m - GUST_SPEED * world.wind.drift_m(sample.clock), downwind);
    // The wind may have turned away from the tiles' axes.
    let turned = |along: f64, across: f64| {
        DVec2::new(along, across).dot(on_axis(world.wind.heading(), downwind).powf(2.0))
    };
    Sea {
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
        gust_origin_m: wrapped(among_gusts_m, f64::from(GUST_M * NOISE_CELLS)),
        gustiness: mix(GUSTINESS[0], GUSTINESS[1], smoothstep(PATCHY_M_S[0], PATCHY_M_S[1], wind_m_s)) as f32,
        streakiness: smoothstep(STREAKING_M_S[0], STREAKING_M_S[1], wind_m_s) as f32,
        span_s: sample.span_s as f32,
        gust_smear_m: (GUST_SPEED * wind_m_s * sample.span_s) as f32,
        clock: sample.clock.phase(WAVE_PERIOD_S),
        along_share: (turned(along, across) / (along + across)) as f32,
    }
}

/// The first of the cascades that rays are marched to, and how many those are.
pub(super) fn tall_cascades(sample: &TimeSample, state: &SeaState) -> [u32; 2] {
    let first = state.variances.iter().position(|cascade| cascade.slope > FLATTEST).unwrap_or(CASCADES);
    let all_m2: f64 = state.variances.iter().map(|cascade| cascade.height_m2).sum();
    let least_m2 = (TALL_SHARE * sample.view.position_m.z).powi(2).min(SURELY_TALL_SHARE.powi(2) * all_m2);
    let last_tall = state.variances.iter().rposition(|cascade| cascade.height_m2 > least_m2);
    let tall = last_tall.map_or(0, |last| (last + 1).saturating_sub(first).min(MOST_TALL_CASCADES));
    [first.min(CASCADES - 1) as u32, tall as u32]
}

/// Each wave's turns in a period, which no wind changes. They are found here, so that every adapter has the same.
fn frequencies(gpu: &Gpu) -> Buffer<Wave> {
    let side = WAVE_TEXELS;
    let wave = |index: u32| {
        let signed = |cell: u32| f64::from((cell + side / 2) % side) - f64::from(side / 2);
        let wavenumber_rad_m = signed(index % side).hypot(signed(index / side % side)) * TAU
            / CASCADE_SIZES_M[(index / (side * side)) as usize];
        let turns = (WaveSpectrum::frequency_rad_s(wavenumber_rad_m) * WAVE_PERIOD_S / TAU).round() as u32;
        Wave { turns, ..Default::default() }
    };
    Buffer::new(gpu, &(0..side * side * CASCADES as u32).into_par_iter().map(wave).collect::<Vec<_>>())
}

fn spectra(world: &World, spectrum: &WaveSpectrum) -> Spectra {
    let nodes = SPECTRUM_NODES as usize;
    let bands_rad_m: [(f64, f64); CASCADES] = std::array::from_fn(WaveSpectrum::band_rad_m);
    let curvature = |index: usize| {
        let (from, to) = bands_rad_m[index / nodes];
        DVec2::from(spectrum.curvature(from * (to / from).powf((index % nodes) as f64 / (nodes - 1) as f64)))
            .as_vec2()
    };
    Spectra {
        bands_rad_m: bands_rad_m.map(|band| DVec2::from(band).as_vec2()),
        curvatures: std::array::from_fn(curvature),
        downwind: on_axis(world.wind.heading(), world.wind.axis).as_vec2(),
        seed: (random_share(world.seed, 0) * f64::from(u32::MAX)) as u32,
    }
}

/// The memory that the waves' passes keep from frame to frame.
#[derive(Default)]
pub(super) struct Waves {
    spectrum: Option<Buffer<Wave>>,
    rows: Buffer<Vec4>,
    heights: Texture,
    landings: Buffer<u32>,
    caustics: Texture,
}

impl Waves {
    /// Draws each wave's height and phase.
    pub fn draw(&mut self, recorder: &mut Recorder, world: &World, state: &SeaState, water: &Bindings) {
        let water_spectrum_out = self.spectrum.get_or_insert_with(|| frequencies(&recorder.gpu));
        let water_spectra = &Buffer::new(&recorder.gpu, &[spectra(world, &state.drawn)]);
        recorder.run(
            [WAVE_TEXELS, WAVE_TEXELS, CASCADES as u32],
            DrawWavesKernel { water, water_spectra, water_spectrum_out },
        );
    }

    /// The surface that the drawn waves make at an instant, with a layer for foam if there are whitecaps.
    pub fn transform(&mut self, recorder: &mut Recorder, base: &base::Bindings, water: &Bindings) -> Texture {
        let (side, foam_layers) = (WAVE_TEXELS, u32::from(water.has_whitecaps));
        let shape = Shape::flat(side, side).stacked(CASCADES as u32 + foam_layers).mipped(u32::MAX);
        let layers = CASCADES as u32 + BREAKER_LAYERS * foam_layers;
        let (heights, water_rows) =
            (self.heights.fit(&recorder.gpu, shape), &self.rows.fit(&recorder.gpu, side * side * layers));
        let (water_spectrum, water_level_out) =
            (self.spectrum.as_ref().expect("it has been drawn"), &heights.level(0));
        for (is_along_wind, lines) in [(false, 2 * MOST_WAVES), (true, side)] {
            recorder.run(
                [RADIX, lines, layers],
                TransformWavesKernel {
                    base,
                    water,
                    water_spectrum,
                    water_rows,
                    water_level_out,
                    is_along_wind,
                },
            );
        }
        if water.has_whitecaps {
            recorder.run([side, side, 1], KeepFoamKernel { base, water, water_rows, water_level_out });
        }
        make_mips(recorder, &heights);
        heights
    }

    /// The caustics that that surface casts.
    pub fn focus_light(&mut self, recorder: &mut Recorder, water: &Bindings) -> Texture {
        let shape = Shape::flat(CAUSTIC_TEXELS, CAUSTIC_TEXELS).stacked(FOCUSING_CASCADES).mipped(u32::MAX);
        let caustics = self.caustics.fit(&recorder.gpu, shape);
        let water_landings = &self.landings.fit(&recorder.gpu, FOCUS_DEPTHS * shape.size.element_product());
        for pass_number in 0..2 {
            let water_nets_out = &caustics.level(0);
            recorder.run(shape.size, FocusLightKernel { water, water_landings, water_nets_out, pass_number });
        }
        make_mips(recorder, &caustics);
        caustics
    }
}
