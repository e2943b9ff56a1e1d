//! The waves on each patch of water.

use glam::DVec2;

use super::waves::{CASCADES, Variances, WaveSpectrum};
use crate::light::water::{slope_variance, whitecap_cover};
use crate::scene::{Outline, Patch};
use crate::table::smoothstep;

/// By cascade, the slope variance that a river's eddies raise at 1 m/s. It grows as the square of the speed.
const EDDY_SLOPES: [f64; CASCADES] = [0.0, 0.000_06, 0.001_2, 0.000_7, 0.000_08];
const FASTEST_EDDIES_M_S: f64 = 3.5;
/// With a river in the scene, waves are drawn for at least this wind, so that those cascades have some.
const EDDY_WIND_M_S: f64 = 5.0;
/// The cascades whose waves keep the height that their spectrum gives them.
const LONG_CASCADES: usize = crate::constants::LONG_CASCADES as usize;
/// The cascades hold at most this share of the slope variance. The rest is in finer ripples.
const MOST_RESOLVED: f64 = 0.93;

/// One set of waves is drawn, for the strongest wind and the longest fetch. Each patch takes some of each cascade.
pub struct SeaState {
    /// The waves that are drawn.
    pub drawn: WaveSpectrum,
    /// Theirs, by cascade.
    pub variances: [Variances; CASCADES],
    /// Along and across the wind: the slope variance of ripples too fine for any cascade.
    pub ripple_variance: DVec2,
    /// In the order of the patches.
    pub patches: Vec<PatchWaves>,
}

/// The wind's waves on one patch.
pub struct PatchWaves {
    /// The height of each cascade's waves, over that of the drawn ones.
    pub gains: [f64; CASCADES],
    /// The share of it that is white.
    pub whitecap_cover: f64,
}

impl SeaState {
    /// For at least one patch.
    pub fn new(patches: &[Patch], wind_m_s: f64) -> Self {
        let eddies_m_s = |patch: &Patch| match patch.outline {
            Outline::River(..) => patch.flow_m_s.length().min(FASTEST_EDDIES_M_S),
            _ => 0.0,
        };
        let drawn = if patches.iter().any(|patch| eddies_m_s(patch) > 0.0) {
            WaveSpectrum::new(wind_m_s.max(EDDY_WIND_M_S), f64::INFINITY)
        } else {
            WaveSpectrum::new(wind_m_s, patches.iter().map(|patch| patch.fetch_m).fold(0.0, f64::max))
        };
        let variances = drawn.variances();
        let open = WaveSpectrum::new(wind_m_s, f64::INFINITY).variances().map(|cascade| cascade.slope);
        let (budgeted, ripple_variance) = budget(open, wind_m_s);
        let waves = |patch: &Patch| {
            let own = WaveSpectrum::new(wind_m_s, patch.fetch_m).variances();
            let grown = |cascade: usize| own[cascade].slope / open[cascade].max(1e-12);
            let gain = |cascade: usize| {
                // A young sea's longest waves are steeper than a grown one's.
                let most = if cascade < LONG_CASCADES { f64::INFINITY } else { 1.0 };
                let slope = budgeted[cascade] * grown(cascade).min(most)
                    + EDDY_SLOPES[cascade] * eddies_m_s(patch).powi(2);
                (slope / variances[cascade].slope.max(1e-12)).sqrt()
            };
            // Whitecaps need waves of some metres to break.
            let whitecap_cover = whitecap_cover(wind_m_s) * smoothstep(0.01, 0.8, grown(1));
            PatchWaves { gains: std::array::from_fn(gain), whitecap_cover }
        };
        Self { drawn, variances, ripple_variance, patches: patches.iter().map(waves).collect() }
    }

    /// Whether any water is ruffled at all.
    pub fn has_waves(&self) -> bool {
        self.patches.iter().any(|patch| patch.gains != [0.0; CASCADES])
    }
}

/// The open sea's slope variance in each cascade, and in the ripples. Together they are Cox and Munk's.
/// The long waves keep their height, and the short ones make up the difference.
fn budget(mut slopes: [f64; CASCADES], wind_m_s: f64) -> ([f64; CASCADES], DVec2) {
    let total = DVec2::from(slope_variance(wind_m_s));
    // In a strong wind, waves of some metres are saturated at a curvature near 0.008, not the spectrum's 0.005.
    slopes[1..3].iter_mut().for_each(|slope| *slope *= 1.0 + 0.7 * smoothstep(5.0, 14.0, wind_m_s));
    let mut left = MOST_RESOLVED * total.element_sum();
    let (long, short) = slopes.split_at_mut(LONG_CASCADES);
    for (group, most) in [(long, 1.0), (short, 1.5)] {
        let kept = (left / group.iter().sum::<f64>().max(1e-12)).clamp(0.0, most);
        group.iter_mut().for_each(|slope| *slope *= kept);
        left -= group.iter().sum::<f64>();
    }
    (slopes, total * (1.0 - slopes.iter().sum::<f64>() / total.element_sum().max(1e-12)))
}
