//! A layer of cloud, and what is typical of each genus.

use glam::{DVec2, DVec3};

use super::{Clock, Wind, choice};
use crate::table::{mix, smoothstep};

/// The most cloud layers that a scene can have.
pub const MAX_LAYERS: usize = crate::constants::MOST_LAYERS as usize;
pub const HIGHEST_M: f64 = 20_000.0;
pub const THINNEST_M: f64 = 50.0;
/// Of a closed deck that passes a quarter of the light.
const OVERCAST_OPTICAL_DEPTH: f64 = 33.0;
/// Of the crystals of cirrostratus, those that are smooth.
const USUAL_HALO_SHARE: f64 = 0.15;

choice!(
    /// A genus of cloud.
    pub CloudKind {
        Cumulus = "cumulus",
        Stratocumulus = "stratocumulus",
        Stratus = "stratus",
        Altocumulus = "altocumulus",
        Cirrus = "cirrus",
        Cumulonimbus = "cumulonimbus",
        Nimbostratus = "nimbostratus",
        Altostratus = "altostratus",
        Cirrostratus = "cirrostratus",
        Cirrocumulus = "cirrocumulus",
    }
);

choice!(
    /// A species or a variety, within a genus.
    pub Species {
        Humilis = "humilis",
        Mediocris = "mediocris",
        Congestus = "congestus",
        Fractus = "fractus",
        Calvus = "calvus",
        Capillatus = "capillatus",
        Fibratus = "fibratus",
        Uncinus = "uncinus",
        Undulatus = "undulatus",
        Lenticularis = "lenticularis",
    }
);

impl CloudKind {
    /// Those that the International Cloud Atlas gives it.
    pub fn species(self) -> &'static [Species] {
        use Species::*;
        match self {
            Self::Cumulus => &[Humilis, Mediocris, Congestus, Fractus],
            Self::Cumulonimbus => &[Calvus, Capillatus],
            Self::Stratocumulus | Self::Altocumulus | Self::Cirrocumulus => &[Undulatus, Lenticularis],
            Self::Stratus => &[Fractus, Undulatus],
            Self::Altostratus => &[Undulatus],
            Self::Cirrus => &[Fibratus, Uncinus],
            Self::Cirrostratus => &[Fibratus, Undulatus],
            Self::Nimbostratus => &[],
        }
    }
}

/// An edge beyond which a layer lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Front {
    /// The unit vector that points into the layer. If it is not given, the front faces the wind.
    pub inward: Option<DVec2>,
    /// The camera at frame 1, and how far from there the edge then is.
    pub camera_m: DVec2,
    pub distance_m: f64,
    /// Over which the layer thins out.
    pub width_m: f64,
}

/// One layer of cloud around the whole planet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CloudLayer {
    /// Its shapes.
    pub kind: CloudKind,
    pub species: Option<Species>,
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
    /// The width of its larger clouds or cells.
    pub size_m: f64,
    /// In place of the scene's.
    pub seed: Option<u64>,
    /// How many of its kind come before it in the file. It keeps those that share the scene's seed apart.
    pub ordinal: u8,
    /// How far it has been slid, east and north.
    pub offset_m: DVec2,
    /// From 0 to 1, as its clouds line up along the wind.
    pub streets: f64,
    pub front: Option<Front>,
    /// The shares of its ice that make haloes: tumbling, lying as plates and lying as columns. The rest is rough.
    pub crystals: DVec3,
    /// Its place in the file.
    pub place: usize,
}

impl CloudLayer {
    pub fn typical(kind: CloudKind) -> Self {
        let (cover, base_m, top_m, optical_depth, size_m) = match kind {
            CloudKind::Cumulus => (0.4, 1000.0, 2200.0, 26.0, 950.0),
            CloudKind::Stratocumulus => (0.8, 1200.0, 1750.0, 14.0, 900.0),
            CloudKind::Stratus => (1.0, 400.0, 900.0, 20.0, 950.0),
            CloudKind::Altocumulus => (0.55, 4000.0, 4250.0, 3.0, 260.0),
            CloudKind::Cirrus => (0.4, 8500.0, 10_000.0, 0.35, 2200.0),
            CloudKind::Cumulonimbus => (0.3, 1000.0, 11_000.0, 150.0, 3000.0),
            CloudKind::Nimbostratus => (1.0, 600.0, 4000.0, 80.0, 2200.0),
            CloudKind::Altostratus => (1.0, 3500.0, 5000.0, 12.0, 2500.0),
            CloudKind::Cirrostratus => (1.0, 8000.0, 9500.0, 0.5, 3500.0),
            CloudKind::Cirrocumulus => (0.4, 7500.0, 7650.0, 0.7, 130.0),
        };
        Self {
            kind,
            species: None,
            cover,
            base_m,
            top_m,
            optical_depth,
            variation: 1.0,
            wind: Wind::default(),
            at_sun: 0.0,
            is_sun_veil: false,
            size_m,
            seed: None,
            ordinal: 0,
            offset_m: DVec2::ZERO,
            streets: 0.0,
            front: None,
            crystals: DVec3::X * USUAL_HALO_SHARE * f64::from(kind == CloudKind::Cirrostratus),
            place: 0,
        }
    }

    /// What is typical of a species, where that differs from its genus.
    pub fn of_species(self, species: Species) -> Self {
        let (cover, thickness_m, optical_depth) = match species {
            Species::Humilis => (0.25, 650.0, 14.0),
            Species::Mediocris => (self.cover, 1900.0, 45.0),
            Species::Congestus => (0.3, 4500.0, 90.0),
            Species::Fractus => (0.3, 500.0, 2.5),
            Species::Uncinus => (0.25, 2000.0, self.optical_depth),
            Species::Lenticularis => (0.25, 2.0 * (self.top_m - self.base_m), self.optical_depth),
            _ => (self.cover, self.top_m - self.base_m, self.optical_depth),
        };
        let size_m = match species {
            Species::Humilis => 850.0,
            Species::Mediocris => 1400.0,
            Species::Congestus => 2300.0,
            Species::Fractus => 600.0,
            Species::Uncinus => 1500.0,
            Species::Lenticularis => 2500.0,
            _ => self.size_m,
        };
        Self {
            species: Some(species),
            top_m: self.base_m + thickness_m,
            cover,
            optical_depth,
            size_m,
            ..self
        }
    }

    /// The size that is typical of its species.
    pub fn usual_size_m(&self) -> f64 {
        let genus = Self::typical(self.kind);
        self.species.map_or(genus, |species| genus.of_species(species)).size_m
    }

    /// The unit vector into its front, and how far past that a point is.
    pub fn past_front_m(&self, point_m: DVec2, clock: Clock) -> Option<(DVec2, f64)> {
        self.front.map(|front| {
            let inward = front.inward.unwrap_or(-self.wind.axis);
            (inward, inward.dot(point_m - self.wind.carried_m(clock) - front.camera_m) - front.distance_m)
        })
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

    /// Fair-weather cumulus that deepens as it spreads, and closes into an overcast.
    pub fn for_cover(cover: f64) -> Self {
        const THICKNESSES_M: [f64; 2] = [750.0, 1300.0];
        const BROKEN_OPTICAL_DEPTHS: [f64; 2] = [18.0, 32.0];
        let cumulus = Self::typical(CloudKind::Cumulus);
        let grown = smoothstep(0.0, 0.7, cover);
        let broken_depth = mix(BROKEN_OPTICAL_DEPTHS[0], BROKEN_OPTICAL_DEPTHS[1], grown);
        Self {
            cover,
            top_m: cumulus.base_m + mix(THICKNESSES_M[0], THICKNESSES_M[1], grown),
            optical_depth: mix(broken_depth, OVERCAST_OPTICAL_DEPTH, smoothstep(0.6, 1.0, cover)),
            ..cumulus
        }
    }
}
