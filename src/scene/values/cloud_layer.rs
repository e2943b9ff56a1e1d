//! A layer of cloud, and what is typical of each genus.

use super::{Wind, choice};
use crate::table::smoothstep;

/// The most cloud layers that a scene can have.
pub const MAX_LAYERS: usize = crate::constants::MOST_LAYERS as usize;
pub const HIGHEST_M: f64 = 20_000.0;
pub const THINNEST_M: f64 = 50.0;
/// Of a closed deck that passes a quarter of the light.
const OVERCAST_OPTICAL_DEPTH: f64 = 33.0;

choice!(
    /// A genus of cloud.
    pub CloudKind {
        Cumulus = "cumulus",
        Stratocumulus = "stratocumulus",
        Stratus = "stratus",
        Altocumulus = "altocumulus",
        Cirrus = "cirrus",
        Cumulonimbus = "cumulonimbus",
    }
);

/// One layer of cloud around the whole planet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CloudLayer {
    /// Its shapes.
    pub kind: CloudKind,
    /// The share of the sky above 20 degrees that it hides.
    pub cover: f64,
    /// Its lower limit.
    pub base_m: f64,
    /// Its upper limit.
    pub top_m: f64,
    /// The mean over its cloudy columns.
    pub optical_depth: f64,
    /// From 0, a uniform slab where there is cloud, to 1.
    pub variation: f64,
    /// What carries it.
    pub wind: Wind,
    /// On the line from the place to the sun: -1 keeps it clear, 1 keeps it cloudy, and 0 leaves that to chance.
    pub at_sun: f64,
    /// Whether it is there to dim the sun, so that `optical_depth` is what it has on that line.
    pub is_sun_veil: bool,
    /// With the scene's seed, it picks the layer's shapes.
    pub pattern: usize,
    /// The thickness that its billows are made to fit. It stays put when the layer grows.
    pub billow_room_m: f64,
    /// Its place in the file.
    pub place: usize,
}

impl CloudLayer {
    pub fn typical(kind: CloudKind) -> Self {
        let (cover, base_m, top_m, optical_depth) = match kind {
            CloudKind::Cumulus => (0.4, 1000.0, 2900.0, 50.0),
            CloudKind::Stratocumulus => (0.8, 1200.0, 1750.0, 14.0),
            CloudKind::Stratus => (1.0, 400.0, 900.0, 20.0),
            CloudKind::Altocumulus => (0.55, 4000.0, 4250.0, 3.0),
            CloudKind::Cirrus => (0.4, 8500.0, 10_000.0, 0.5),
            CloudKind::Cumulonimbus => (0.3, 1000.0, 11_000.0, 150.0),
        };
        Self {
            kind,
            cover,
            base_m,
            top_m,
            optical_depth,
            variation: 1.0,
            wind: Wind::default(),
            at_sun: 0.0,
            is_sun_veil: false,
            pattern: 0,
            billow_room_m: 0.0,
            place: 0,
        }
    }

    /// With its base at a height, as far as there is room.
    pub fn based_at(self, base_m: f64) -> Self {
        let base_m = base_m.min(HIGHEST_M - THINNEST_M);
        Self { base_m, top_m: (base_m + self.top_m - self.base_m).min(HIGHEST_M), ..self }
    }

    pub fn lifted(self, by_m: f64) -> Self {
        self.based_at(self.base_m + by_m)
    }

    pub fn with_amount(self, cover: f64, optical_depth: f64) -> Self {
        Self { cover, optical_depth, ..self }
    }

    /// Cumulus that flattens and thins into a deck as it closes.
    pub fn for_cover(cover: f64) -> Self {
        let cumulus = Self::typical(CloudKind::Cumulus);
        let closed = smoothstep(0.55, 1.0, cover);
        // Scattered clouds are also small ones.
        let depth = cumulus.optical_depth * (0.4 + 0.6 * smoothstep(0.0, 0.5, cover));
        Self {
            cover,
            top_m: cumulus.top_m - 700.0 * closed,
            optical_depth: depth + (OVERCAST_OPTICAL_DEPTH - depth) * closed,
            ..cumulus
        }
    }
}
