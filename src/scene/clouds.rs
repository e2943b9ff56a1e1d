//! `[[clouds]]`, and the layer that `weather.cloud_cover` stands for.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Ground;
use super::values::{Checked, Problem, Section, choice};
use super::weather::{Weather, Wind};
use crate::table::{mix, smoothstep, solve_rising};

/// The most cloud layers that a scene can have.
pub const MAX_LAYERS: usize = 4;
const HIGHEST_M: f64 = 20_000.0;
const THINNEST_M: f64 = 50.0;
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
    pub(super) fn typical(kind: CloudKind) -> Self {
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
    pub(super) fn based_at(self, base_m: f64) -> Self {
        let base_m = base_m.min(HIGHEST_M - THINNEST_M);
        Self { base_m, top_m: (base_m + self.top_m - self.base_m).min(HIGHEST_M), ..self }
    }

    fn lifted(self, by_m: f64) -> Self {
        self.based_at(self.base_m + by_m)
    }

    pub(super) fn with_amount(self, cover: f64, optical_depth: f64) -> Self {
        Self { cover, optical_depth, ..self }
    }

    /// Cumulus that flattens and thins into a deck as it closes.
    pub(super) fn for_cover(cover: f64) -> Self {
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

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    /// Sets the shapes, and the other keys' defaults.
    kind: CloudKind,
    /// As `weather.cloud_cover`. For a veil with an optical depth under 1.4, the share of the sky where it
    /// has half that depth.
    cover: Option<f64>,
    /// The height of its base. The kind's own counts from the ground at the place. Given only the base or the top, the layer keeps the kind's thickness.
    base_m: Option<f64>,
    /// At least 50 m above the base, and at most 20,000.
    top_m: Option<f64>,
    /// The mean over the cloudy columns, from 0.01 to 500. Extinction stops at 1 per metre.
    optical_depth: Option<f64>,
    /// From 0 to 1; by default 1. At 0, full cover is an even slab.
    variation: Option<f64>,
    /// Up to 120; by default the weather's.
    wind_speed_m_s: Option<f64>,
    /// By default the weather's. Cirrus fibres lie near the wind's line.
    wind_from_deg: Option<f64>,
}

impl Written {
    fn resolve(&self, section: &Section, weather: &Weather, ground: &Ground) -> Checked<CloudLayer> {
        let (typical, floor_m) =
            (CloudLayer::typical(self.kind).lifted(ground.place_m), lowest_base_m(ground));
        let thickness_m = typical.top_m - typical.base_m;
        let top_m = section.optional("top_m", self.top_m, floor_m + THINNEST_M..=HIGHEST_M)?;
        let usual_base_m = match top_m {
            Some(top_m) if top_m < typical.base_m + thickness_m / 4.0 => {
                (top_m - thickness_m).max((floor_m + top_m - THINNEST_M) / 2.0)
            }
            _ => typical.base_m,
        };
        let base_m = section.number("base_m", self.base_m, usual_base_m, floor_m..=HIGHEST_M - THINNEST_M)?;
        let top_m = top_m.unwrap_or((base_m + thickness_m).min(HIGHEST_M));
        section.assume("top_m", top_m);
        if top_m < base_m + THINNEST_M {
            return Err(section.problem(
                "top_m",
                format!("it must be at least {THINNEST_M} m above the base, at {base_m} m"),
            ));
        }
        let own_cover = weather.observed_cover.unwrap_or(typical.cover);
        let usual_cover =
            weather.given_cover.map_or(own_cover, |(cover, onset)| mix(own_cover, cover, onset));
        Ok(CloudLayer {
            base_m,
            top_m,
            variation: section.number("variation", self.variation, 1.0, 0.0..=1.0)?,
            wind: weather.wind.overridden(section, self.wind_speed_m_s, self.wind_from_deg, 120.0)?,
            ..typical.with_amount(
                section.number("cover", self.cover, usual_cover, 0.0..=1.0)?,
                section.number("optical_depth", self.optical_depth, typical.optical_depth, 0.01..=500.0)?,
            )
        })
    }
}

/// Cloud may lie in a valley below the place.
fn lowest_base_m(ground: &Ground) -> f64 {
    if ground.terrain.is_some() { ground.floor_m.max(0.0).min(ground.place_m) } else { 0.0 }
}

/// Widens or narrows observed layers together, so that `onset` takes their joint cover to `cover`.
fn with_joint_cover(layers: Vec<CloudLayer>, cover: f64, onset: f64) -> Vec<CloudLayer> {
    // From nothing at -1, through its own cover at 0, to all the sky at 1.
    let changed = |layer: &CloudLayer, by: f64| mix(layer.cover, f64::from(by > 0.0), by.abs());
    let opaque = || layers.iter().filter(|layer| !layer.is_sun_veil);
    let joint = |by: f64| 1.0 - opaque().map(|layer| 1.0 - changed(layer, by)).product::<f64>();
    let by = match cover {
        0.0 => -1.0,
        _ if cover == joint(0.0) => 0.0,
        _ => solve_rising([-1.0, 1.0], cover, joint),
    };
    let reshaped = |layer: &CloudLayer| {
        let cover = changed(layer, onset * if layer.is_sun_veil { -1.0 } else { by });
        CloudLayer { at_sun: layer.at_sun * (1.0 - onset), ..layer.with_amount(cover, layer.optical_depth) }
    };
    layers.iter().map(reshaped).collect()
}

/// The layers of a scene with no `[[clouds]]`, with heights above the place.
fn unwritten_layers(observed: Vec<CloudLayer>, weather: &Weather) -> Vec<CloudLayer> {
    match (weather.given_cover, observed.is_empty()) {
        (Some((cover, onset)), true) => vec![CloudLayer::for_cover(cover * onset)],
        (Some((cover, onset)), false) => with_joint_cover(observed, cover, onset),
        (None, _) => observed,
    }
}

/// The layers that hold any cloud, from the lowest up.
pub(super) fn resolve(
    written: &[Written],
    observed: Vec<CloudLayer>,
    weather: &Weather,
    ground: &Ground,
) -> Checked<Vec<CloudLayer>> {
    if written.len() > MAX_LAYERS {
        return Err(Problem::new(
            format!("clouds.{}", MAX_LAYERS + 1),
            format!("a scene can have {MAX_LAYERS} layers at most"),
        ));
    }
    if weather.given_cover.is_some()
        && !written.is_empty()
        && written.iter().all(|layer| layer.cover.is_some())
    {
        return Err(Problem::new(
            "weather.cloud_cover",
            "every layer in [[clouds]] has its own `cover`, so this would do nothing",
        ));
    }
    let mut layers: Vec<CloudLayer> = if written.is_empty() {
        let placed = |layer: CloudLayer| CloudLayer { wind: weather.wind, ..layer.lifted(ground.place_m) };
        unwritten_layers(observed, weather).into_iter().map(placed).collect()
    } else {
        let resolve = |(place, layer): (usize, &Written)| {
            layer.resolve(&Section::new(format!("clouds.{place}")), weather, ground)
        };
        (1..).zip(written).map(resolve).collect::<Checked<_>>()?
    };
    (0..)
        .zip(&mut layers)
        .for_each(|(place, layer)| (layer.place, layer.billow_room_m) = (place, layer.top_m - layer.base_m));
    layers.retain(|layer| layer.cover > 0.0);
    layers.sort_by(|a, b| (a.base_m + a.top_m).total_cmp(&(b.base_m + b.top_m)));
    (0..).zip(&mut layers).for_each(|(pattern, layer)| layer.pattern = pattern);
    Ok(layers)
}
