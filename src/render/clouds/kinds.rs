//! What each genus of cloud looks like. `shaders/clouds/layer.wesl` says what the values do.

use crate::render::shaders::clouds::OCTAVE_RATIO;
use crate::scene::CloudKind;

pub(super) struct Form {
    pub tile_m: f64,
    /// The spacing of typical clouds.
    pub spacing_m: f64,
    /// From four times the spacing down, each about half the last.
    pub octaves: [f32; 8],
    pub cellularity: f32,
    pub stretch: f32,
    /// The width of the largest billows, and their height over that.
    pub billow_width_m: f64,
    pub billow_height: f64,
    /// How fast billows roll upward.
    pub updraft_m_s: f64,
    pub softness_m: [f64; 2],
    pub steepness: f32,
    pub relief: f32,
    pub base_relief: f32,
    pub thinning: f32,
    pub shear_m: f64,
    pub tearing: f32,
    pub anvil: f32,
    pub ice: f32,
}

const CUMULUS: Form = Form {
    tile_m: 18_000.0,
    spacing_m: 1700.0,
    octaves: [0.3, 0.48, 0.6, 0.48, 0.24, 0.06, 0.0, 0.0],
    cellularity: 0.0,
    stretch: 1.0,
    billow_width_m: 500.0,
    billow_height: 0.53,
    updraft_m_s: 1.0,
    softness_m: [150.0, 8.0],
    steepness: 0.42,
    relief: 0.25,
    base_relief: 0.04,
    thinning: 0.6,
    shear_m: 250.0,
    tearing: 0.0,
    anvil: 0.0,
    ice: 0.0,
};

/// The rms slope of noise with unit variance, per cell of its lattice.
const NOISE_SLOPE: f64 = 2.4;

impl Form {
    /// The rms slope of its weather map.
    pub fn map_slope_per_m(&self) -> f64 {
        let octaves = (-2..)
            .zip(self.octaves)
            .map(|(octave, strength)| f64::from(strength) * OCTAVE_RATIO.powi(octave));
        let slopes = octaves.chain([1.5 * f64::from(self.cellularity)]);
        NOISE_SLOPE * slopes.map(|slope| slope * slope).sum::<f64>().sqrt() / self.spacing_m
    }

    pub fn of(kind: CloudKind) -> Self {
        match kind {
            CloudKind::Cumulus => CUMULUS,
            CloudKind::Stratocumulus => Self {
                spacing_m: 1200.0,
                octaves: [0.35, 0.3, 0.3, 0.3, 0.22, 0.1, 0.0, 0.0],
                cellularity: 0.7,
                billow_width_m: 300.0,
                billow_height: 0.5,
                updraft_m_s: 0.4,
                softness_m: [130.0, 30.0],
                steepness: 0.55,
                relief: 0.35,
                base_relief: 0.22,
                thinning: 0.4,
                shear_m: 100.0,
                tearing: 0.3,
                ..CUMULUS
            },
            CloudKind::Stratus => Self {
                spacing_m: 2200.0,
                octaves: [0.45, 0.5, 0.5, 0.4, 0.25, 0.12, 0.05, 0.0],
                cellularity: 0.0,
                stretch: 1.6,
                billow_width_m: 400.0,
                billow_height: 0.3,
                updraft_m_s: 0.15,
                softness_m: [200.0, 70.0],
                steepness: 1.1,
                relief: 0.3,
                base_relief: 0.16,
                thinning: 0.3,
                shear_m: 0.0,
                tearing: 0.4,
                ..CUMULUS
            },
            CloudKind::Altocumulus => Self {
                tile_m: 14_000.0,
                spacing_m: 400.0,
                octaves: [0.5, 0.3, 0.3, 0.32, 0.28, 0.0, 0.0, 0.0],
                cellularity: 0.6,
                stretch: 1.7,
                billow_width_m: 120.0,
                billow_height: 0.55,
                updraft_m_s: 0.2,
                softness_m: [110.0, 60.0],
                steepness: 0.45,
                relief: 0.3,
                base_relief: 0.25,
                thinning: 0.2,
                shear_m: 0.0,
                tearing: 0.45,
                ..CUMULUS
            },
            CloudKind::Cirrus => Self {
                tile_m: 56_000.0,
                spacing_m: 7500.0,
                octaves: [0.4, 0.45, 0.45, 0.4, 0.32, 0.24, 0.15, 0.0],
                cellularity: 0.0,
                stretch: 9.0,
                billow_width_m: 800.0,
                billow_height: 0.55,
                updraft_m_s: -0.4,
                softness_m: [800.0, 800.0],
                steepness: 0.5,
                relief: 0.0,
                base_relief: 0.2,
                thinning: 0.0,
                shear_m: 4500.0,
                tearing: 0.6,
                ice: 1.0,
                ..CUMULUS
            },
            CloudKind::Cumulonimbus => Self {
                tile_m: 90_000.0,
                spacing_m: 19_000.0,
                octaves: [0.15, 0.35, 0.8, 0.36, 0.2, 0.05, 0.0, 0.0],
                cellularity: 0.0,
                billow_width_m: 3200.0,
                billow_height: 0.55,
                updraft_m_s: 5.0,
                softness_m: [260.0, 30.0],
                steepness: 1.4,
                relief: 0.0,
                base_relief: 0.02,
                thinning: 0.3,
                shear_m: 1200.0,
                anvil: 1.0,
                ..CUMULUS
            },
        }
    }
}
