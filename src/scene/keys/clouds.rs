//! `[[clouds]]`, and the layer that `weather.cloud_cover` stands for.

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::cloud_extent::{LayerMap, WrittenFront, WrittenMap};
use super::ground::Ground;
use super::weather::{SunCover, Weather};
use crate::scene::inputs::files::Files;
use crate::scene::values::cloud_layer::{CloudKind, CloudLayer, HIGHEST_M, MAX_LAYERS, Species, THINNEST_M};
use crate::scene::values::{Checked, Numbers, Problem, Section};
use crate::table::{mix, solve_rising};

/// A layer's size may be this many times more or less than is typical.
const MOST_ZOOM: f64 = 10.0;
pub(super) const FASTEST_M_S: f64 = 120.0;
pub(super) const OPTICAL_DEPTHS: std::ops::RangeInclusive<f64> = 0.01..=500.0;

/// What the keys of clouds take from the rest of the scene.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub weather: &'a Weather,
    pub ground: &'a Ground,
    pub files: &'a Files,
    /// At frame 1.
    pub camera_m: DVec2,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// Sets the shapes, and the other keys' defaults.
    kind: CloudKind,
    /// Cumulus may be humilis, mediocris, congestus or fractus; cumulonimbus calvus or capillatus; cirrus fibratus or
    /// uncinus. Most sheets may be undulatus, and those made of cloudlets lenticularis. It changes the defaults too.
    species: Option<Species>,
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
    /// The width of its larger clouds or cells, from a tenth to ten times the kind's own. Cumulus has 950.
    size_m: Option<f64>,
    /// Picks this layer's shapes, in place of the scene's `seed`.
    seed: Option<u64>,
    /// Slides its clouds east and north; by default [0, 0]. A `front` or a `map` stays where it is.
    offset_m: Option<Numbers<2>>,
    /// From 0 to 1, as its clouds line up in rows along the wind; by default 0.
    streets: Option<f64>,
    /// An edge beyond which the layer lies. It drifts with the layer's wind.
    front: Option<WrittenFront>,
    /// A grey picture that says where the layer is. It drifts with the layer's wind.
    map: Option<WrittenMap>,
    /// For cirrus, cirrostratus and cirrocumulus: the shares of the crystals that make haloes. The rest are rough.
    crystals: Option<WrittenCrystals>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WrittenCrystals {
    /// Those that tumble, and make the rings at 22° and 46°; by default 0.15 in cirrostratus, and otherwise 0.
    random: Option<f64>,
    /// Level plates, which make parhelia, the parhelic circle, the circumzenithal arc, pillars and the subsun; by default 0.
    plates: Option<f64>,
    /// Level columns, which make the tangent arcs; by default 0.
    columns: Option<f64>,
}

impl WrittenCrystals {
    fn resolve(self, section: &Section, usual: &CloudLayer) -> Checked<DVec3> {
        let inner = section.inner("crystals");
        let shares = DVec3::new(
            inner.number("random", self.random, usual.crystals.x, 0.0..=1.0)?,
            inner.number("plates", self.plates, 0.0, 0.0..=1.0)?,
            inner.number("columns", self.columns, 0.0, 0.0..=1.0)?,
        );
        let is_ice =
            matches!(usual.kind, CloudKind::Cirrus | CloudKind::Cirrostratus | CloudKind::Cirrocumulus);
        match shares.element_sum() {
            sum if sum > 0.0 && !is_ice => Err(section
                .problem("crystals", format!("{} is of droplets, and makes no haloes", usual.kind.word()))),
            sum if sum > 1.0 + 1e-9 => Err(section.problem(
                "crystals",
                format!("the shares add up to {sum:.2} with `random` at {}, and can be 1 at most", shares.x),
            )),
            _ => Ok(shares),
        }
    }
}

/// What is typical of a genus, or of one of the species that are `allowed`.
pub(super) fn typical(
    section: &Section,
    (kind, name): (CloudKind, &str),
    species: Option<Species>,
    allowed: &[Species],
) -> Checked<CloudLayer> {
    match species {
        None => Ok(CloudLayer::typical(kind)),
        Some(species) if allowed.contains(&species) => Ok(CloudLayer::typical(kind).of_species(species)),
        Some(species) => {
            let words: Vec<&str> = allowed.iter().map(|species| species.word()).collect();
            let others = if words.is_empty() {
                "it has no species".into()
            } else {
                format!("it may be {}", words.join(" or "))
            };
            Err(section.problem("species", format!("{name} is never {}; {others}", species.word())))
        }
    }
}

/// A typical cloud, whose heights count from the ground at the place, with a table's own `base_m` and `top_m`.
pub(super) fn with_heights(
    section: &Section,
    typical: CloudLayer,
    [base_m, top_m]: [Option<f64>; 2],
    ground: &Ground,
) -> Checked<CloudLayer> {
    let (typical, floor_m) = (typical.lifted(ground.place_m), lowest_base_m(ground));
    let thickness_m = typical.top_m - typical.base_m;
    let top_m = section.optional("top_m", top_m, floor_m + THINNEST_M..=HIGHEST_M)?;
    let usual_base_m = match top_m {
        Some(top_m) if top_m < typical.base_m + thickness_m / 4.0 => {
            (top_m - thickness_m).max((floor_m + top_m - THINNEST_M) / 2.0)
        }
        _ => typical.base_m,
    };
    let base_m = section.number("base_m", base_m, usual_base_m, floor_m..=HIGHEST_M - THINNEST_M)?;
    let top_m = top_m.unwrap_or((base_m + thickness_m).min(HIGHEST_M));
    section.assume("top_m", top_m);
    if top_m < base_m + THINNEST_M {
        let why = format!("it must be at least {THINNEST_M} m above the base, at {base_m} m");
        return Err(section.problem("top_m", why));
    }
    Ok(CloudLayer { base_m, top_m, ..typical })
}

impl Written {
    fn resolve(&self, section: &Section, around: Surroundings) -> Checked<CloudLayer> {
        let Surroundings { weather, ground, camera_m, .. } = around;
        let typical = typical(section, (self.kind, self.kind.word()), self.species, self.kind.species())?;
        let typical = with_heights(section, typical, [self.base_m, self.top_m], ground)?;
        let own_cover = weather.observed_cover.unwrap_or(typical.cover);
        let usual_cover =
            weather.given_cover.map_or(own_cover, |(cover, onset)| mix(own_cover, cover, onset));
        let sizes_m = typical.size_m / MOST_ZOOM..=typical.size_m * MOST_ZOOM;
        let layer = CloudLayer {
            variation: section.number("variation", self.variation, 1.0, 0.0..=1.0)?,
            wind: weather.wind.overridden(section, self.wind_speed_m_s, self.wind_from_deg, FASTEST_M_S)?,
            size_m: section.number("size_m", self.size_m, typical.size_m, sizes_m)?,
            seed: self.seed,
            crystals: self.crystals.unwrap_or_default().resolve(section, &typical)?,
            offset_m: section.point_m("offset_m", self.offset_m)?,
            streets: section.number("streets", self.streets, 0.0, 0.0..=1.0)?,
            ..typical.with_amount(
                section.number("cover", self.cover, usual_cover, 0.0..=1.0)?,
                section.number("optical_depth", self.optical_depth, typical.optical_depth, OPTICAL_DEPTHS)?,
            )
        };
        let front = self.front.as_ref().map(|front| front.resolve(&section.inner("front"), &layer, camera_m));
        Ok(CloudLayer { front: front.transpose()?, ..layer })
    }
}

/// The maps of those layers that have one.
pub fn maps(root: &Section, written: &[Written], around: Surroundings) -> Checked<Vec<LayerMap>> {
    let resolve = |(place, layer): (usize, &Written)| {
        let section = root.inner(format!("clouds.{}.map", place + 1));
        Some(layer.map.as_ref()?.resolve(&section, around.files, place, around.camera_m))
    };
    written.iter().enumerate().filter_map(resolve).collect()
}

/// Cloud may lie in a valley below the place.
pub(super) fn lowest_base_m(ground: &Ground) -> f64 {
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
pub fn resolve(
    root: &Section,
    written: &[Written],
    observed: Vec<CloudLayer>,
    around: Surroundings,
) -> Checked<Vec<CloudLayer>> {
    let Surroundings { weather, ground, .. } = around;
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
        let resolve =
            |(place, layer): (usize, &Written)| layer.resolve(&root.inner(format!("clouds.{place}")), around);
        (1..).zip(written).map(resolve).collect::<Checked<_>>()?
    };
    for place in 0..layers.len() {
        let ordinal = layers[..place].iter().filter(|other| other.kind == layers[place].kind).count() as u8;
        // A sun that the scene asks for wins over one that a weather file reports.
        let at_sun = layers[place].at_sun * f64::from(weather.sun == SunCover::Any);
        layers[place] = CloudLayer { place, ordinal, at_sun, ..layers[place] };
    }
    layers.retain(|layer| layer.cover > 0.0);
    layers.sort_by(|a, b| (a.base_m + a.top_m).total_cmp(&(b.base_m + b.top_m)));
    Ok(layers)
}
