//! The land, the patches of water, their waves, and the probe of the sky that they reflect.

use std::f64::consts::TAU;

use glam::{DVec2, DVec4, Vec2, Vec4};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::world::{Packed, pack};
use crate::frame::{CASCADE_SIZES_M, TimeSample, WAVE_PERIOD_S, WaveSpectrum};
use crate::gpu::{Shape, Workspace, shader_constant, shader_struct};
use crate::light::water::slope_variance;
use crate::scene::{self, Outline, Scene};

const PROBE_SIZE: [u32; 2] = [256, 128];
const PROBE_LEVELS: u32 = 6;
/// Below this wind, some water is smooth enough within a pixel to mirror sharply.
const CALM_M_S: f64 = 2.5;

shader_struct!(
    struct Patch {
        absorption_per_m: Packed,
        backscatter_per_m: Packed,
        bed_albedo: Packed,
        wave_gains: Vec4,
        ripple_variance: Vec2,
        centre_m: Vec2,
        radius_m: f32,
        first_corner: u32,
        corner_count: u32,
        level_m: f32,
        depth_m: f32,
    }
);
shader_struct!(
    struct Land {
        albedo: Packed,
        patch_count: u32,
    }
);
shader_struct!(
    struct Sea {
        sizes_m: Vec4,
        offsets_along: Vec4,
        offsets_across: Vec4,
        height_variances_m2: Vec4,
        downwind: Vec2,
        clock: u32,
        along_share: f32,
    }
);
shader_struct!(
    struct Wave {
        height_m: Vec2,
        turns: u32,
    }
);

/// The waves that are on the device: their seed, wind speed and fetch.
#[derive(Default)]
pub(super) struct Water(Option<(u64, f64, f64)>);

/// Each cascade's variance of height, and of slope.
fn variances(spectrum: &WaveSpectrum) -> (DVec4, DVec4) {
    let each = [0, 1, 2, 3].map(|cascade| spectrum.variances(cascade));
    (each.map(|(height, _)| height).into(), each.map(|(_, slope)| slope).into())
}

impl Water {
    pub fn prepare(&mut self, workspace: &mut Workspace, scene: &Scene, sample: &TimeSample) {
        let outlined = scene.water.iter().filter(|patch| patch.outline != Outline::Unbounded).count();
        let has_waves = scene.wind.speed_m_s > 0.0;
        workspace
            .set("land", &Land { albedo: pack(scene.ground_albedo), patch_count: scene.water.len() as u32 });
        workspace.switch("HAS_LAND", outlined == scene.water.len());
        workspace.switch("HAS_WATER", !scene.water.is_empty());
        workspace.switch("HAS_OUTLINES", outlined > 0);
        workspace.switch("HAS_WAVES", has_waves);
        workspace.switch("HAS_CALM_WATER", scene.wind.speed_m_s < CALM_M_S);
        // The waves are those of the longest fetch. Other patches take less of each cascade.
        let Some(fetch_m) = scene.water.iter().map(|patch| patch.fetch_m).reduce(f64::max) else { return };
        let spectrum = WaveSpectrum::new(scene.wind.speed_m_s, fetch_m);
        set_patches(workspace, scene, sample, &spectrum);
        set_sea(workspace, scene, sample, &spectrum);
        if has_waves {
            let waves = Some((scene.seed, scene.wind.speed_m_s, fetch_m));
            if std::mem::replace(&mut self.0, waves) != waves {
                workspace.set("water_spectrum", &draw_waves(&spectrum, scene.seed));
            }
            transform_waves(workspace);
        }
        let probe = Shape::flat(PROBE_SIZE[0], PROBE_SIZE[1]).stacked(1).mipped(PROBE_LEVELS);
        workspace.texture("water_probe", probe);
        workspace.name_level("probe", "water_probe", 0);
        workspace.switch("IS_FOR_ROUGH_WATER", true);
        workspace.run_pass("camera/probe", probe.size, 1);
        workspace.switch("IS_FOR_ROUGH_WATER", false);
        workspace.make_mips("water_probe");
    }
}

fn set_patches(workspace: &mut Workspace, scene: &Scene, sample: &TimeSample, drawn: &WaveSpectrum) {
    let camera_m = sample.view.position_m.truncate();
    let wind_m_s = scene.wind.speed_m_s;
    let total = DVec2::from(slope_variance(wind_m_s));
    let (_, drawn_slopes) = variances(drawn);
    let (_, open_slopes) = variances(&WaveSpectrum::new(wind_m_s, f64::INFINITY));
    // One budget: on the open sea, the cascades and the ripples add up to Cox and Munk's variance.
    let budget = (0.9 * total.element_sum() / open_slopes.element_sum().max(1e-12)).min(1.0);
    let ripple_variance = total * (1.0 - budget * open_slopes.element_sum() / total.element_sum().max(1e-12));

    let mut corners = vec![Vec2::ZERO];
    let mut convert = |patch: &scene::Patch| {
        let first_corner = corners.len() as u32;
        let (centre_m, radius_m) = match &patch.outline {
            Outline::Unbounded => (camera_m, 0.0),
            Outline::Circle(centre_m, radius_m) => (*centre_m, *radius_m),
            Outline::Polygon(points) => {
                corners.extend(points.iter().map(|&point| (point - camera_m).as_vec2()));
                let centre_m = points.iter().sum::<DVec2>() / points.len() as f64;
                (centre_m, points.iter().map(|point| point.distance(centre_m)).fold(0.0, f64::max))
            }
        };
        let slopes = variances(&WaveSpectrum::new(wind_m_s, patch.fetch_m)).1.min(open_slopes) * budget;
        Patch {
            absorption_per_m: pack(patch.clarity.absorption_per_m),
            backscatter_per_m: pack(patch.clarity.backscatter_per_m()),
            bed_albedo: pack(patch.bed_albedo),
            wave_gains: (slopes / drawn_slopes.max(DVec4::splat(1e-12))).map(f64::sqrt).as_vec4(),
            ripple_variance: ripple_variance.as_vec2(),
            centre_m: (centre_m - camera_m).as_vec2(),
            radius_m: radius_m as f32,
            first_corner,
            corner_count: corners.len() as u32 - first_corner,
            level_m: (patch.level_m - scene.floor_m()) as f32,
            depth_m: patch.depth_m as f32,
        }
    };
    workspace.set("water_patches", &scene.water.iter().map(&mut convert).collect::<Vec<_>>());
    workspace.set("water_corners", &corners);
}

fn set_sea(workspace: &mut Workspace, scene: &Scene, sample: &TimeSample, spectrum: &WaveSpectrum) {
    let (downwind, sizes_m) = (scene.wind.heading(), DVec4::from(CASCADE_SIZES_M));
    let offsets = |axis: DVec2| (axis.dot(sample.view.position_m.truncate()) / sizes_m).fract_gl().as_vec4();
    let [along, across] = slope_variance(scene.wind.speed_m_s.max(1.0));
    let sea = Sea {
        sizes_m: sizes_m.as_vec4(),
        offsets_along: offsets(downwind),
        offsets_across: offsets(downwind.perp()),
        height_variances_m2: variances(spectrum).0.as_vec4(),
        downwind: downwind.as_vec2(),
        clock: sample.clock(WAVE_PERIOD_S),
        along_share: (along / (along + across)) as f32,
    };
    workspace.set("sea", &sea);
}

/// Gives each wave of each cascade its expected height and a random phase.
fn draw_waves(spectrum: &WaveSpectrum, seed: u64) -> Vec<Wave> {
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
        let phase_rad = TAU * xxh3_64_with_seed(&index.to_le_bytes(), seed) as f64 / u64::MAX as f64;
        let height_m = (spectrum.density_m4(wavenumber) / 2.0).sqrt() * spacing_rad_m;
        Wave {
            height_m: (DVec2::from_angle(phase_rad) * height_m).as_vec2(),
            turns: (WaveSpectrum::frequency_rad_s(wavenumber.length()) * WAVE_PERIOD_S / TAU).round() as u32,
        }
    };
    (0..side * side * CASCADE_SIZES_M.len() as u32).into_par_iter().map(wave).collect()
}

fn transform_waves(workspace: &mut Workspace) {
    let side = shader_constant("WAVE_TEXELS");
    let shape = Shape::flat(side, side).stacked(CASCADE_SIZES_M.len() as u32).mipped(u32::MAX);
    workspace.texture("water_waves", shape);
    workspace.buffer("water_rows", 16 * u64::from(shape.size.element_product()));
    workspace.name_level("water_level", "water_waves", 0);
    for direction in 0..2 {
        workspace.run_pass("water/transform_waves", shape.size.with_x(side / 2), direction);
    }
    workspace.make_mips("water_waves");
}
