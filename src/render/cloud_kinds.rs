//! What each genus of cloud looks like. `shaders/clouds/layer.wesl` says what the values do.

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
    pub anvil: f32,
    pub ice: f32,
}

const CUMULUS: Form = Form {
    tile_m: 18_000.0,
    spacing_m: 1700.0,
    octaves: [0.3, 0.46, 0.56, 0.45, 0.25, 0.09, 0.0, 0.0],
    cellularity: 0.25,
    stretch: 1.0,
    billow_width_m: 500.0,
    billow_height: 0.44,
    updraft_m_s: 1.0,
    softness_m: [130.0, 10.0],
    steepness: 0.42,
    relief: 0.25,
    base_relief: 0.04,
    thinning: 0.6,
    shear_m: 250.0,
    anvil: 0.0,
    ice: 0.0,
};

impl Form {
    pub fn of(kind: CloudKind) -> Self {
        match kind {
            CloudKind::Cumulus => CUMULUS,
            CloudKind::Stratocumulus => Self {
                spacing_m: 1300.0,
                octaves: [0.35, 0.3, 0.3, 0.3, 0.2, 0.1, 0.0, 0.0],
                cellularity: 0.75,
                billow_width_m: 330.0,
                billow_height: 0.3,
                updraft_m_s: 0.4,
                softness_m: [80.0, 30.0],
                steepness: 0.8,
                relief: 0.35,
                base_relief: 0.4,
                thinning: 0.4,
                shear_m: 0.0,
                ..CUMULUS
            },
            CloudKind::Stratus => Self {
                spacing_m: 2600.0,
                octaves: [0.5, 0.55, 0.5, 0.35, 0.22, 0.12, 0.06, 0.0],
                cellularity: 0.0,
                stretch: 1.6,
                billow_width_m: 450.0,
                billow_height: 0.12,
                updraft_m_s: 0.15,
                softness_m: [170.0, 60.0],
                steepness: 1.0,
                relief: 0.25,
                base_relief: 0.25,
                thinning: 0.3,
                shear_m: 0.0,
                ..CUMULUS
            },
            CloudKind::Altocumulus => Self {
                tile_m: 14_000.0,
                spacing_m: 420.0,
                octaves: [0.35, 0.25, 0.25, 0.25, 0.12, 0.0, 0.0, 0.0],
                cellularity: 0.8,
                stretch: 1.3,
                billow_width_m: 150.0,
                billow_height: 0.35,
                updraft_m_s: 0.2,
                softness_m: [50.0, 35.0],
                steepness: 0.8,
                relief: 0.3,
                base_relief: 0.45,
                thinning: 0.2,
                shear_m: 0.0,
                ..CUMULUS
            },
            CloudKind::Cirrus => Self {
                tile_m: 64_000.0,
                spacing_m: 9000.0,
                octaves: [0.45, 0.5, 0.45, 0.36, 0.3, 0.26, 0.22, 0.17],
                cellularity: 0.0,
                stretch: 9.0,
                billow_width_m: 1300.0,
                billow_height: 0.12,
                updraft_m_s: -0.4,
                softness_m: [900.0, 900.0],
                steepness: 0.7,
                relief: 0.0,
                base_relief: 0.2,
                thinning: 0.0,
                shear_m: 4500.0,
                ice: 1.0,
                ..CUMULUS
            },
            CloudKind::Cumulonimbus => Self {
                tile_m: 90_000.0,
                spacing_m: 17_000.0,
                octaves: [0.2, 0.4, 0.75, 0.36, 0.24, 0.14, 0.07, 0.0],
                cellularity: 0.1,
                billow_width_m: 2500.0,
                billow_height: 0.42,
                updraft_m_s: 5.0,
                softness_m: [200.0, 40.0],
                steepness: 0.9,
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
