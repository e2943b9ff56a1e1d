//! `[[placed_clouds]]`: single clouds, and clearings in the layers.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::clouds::{FASTEST_M_S, OPTICAL_DEPTHS, Surroundings, lowest_base_m, typical, with_heights};
use crate::constants::MOST_PLACED_CLOUDS;
use crate::scene::inputs::cloud_grid::{CloudGrid, MOST_CELLS};
use crate::scene::values::cloud_layer::{CloudKind, CloudLayer, HIGHEST_M, Species, THINNEST_M};
use crate::scene::values::spot::{Spot, heading};
use crate::scene::values::{Checked, Numbers, Problem, Section, choice};

const GRID_SIDES_M: RangeInclusive<f64> = 10.0..=100_000.0;
const MOST_GRIDS: usize = 4;
const WIDTHS_M: RangeInclusive<f64> = 50.0..=100_000.0;
const LENGTHS_M: RangeInclusive<f64> = 50.0..=300_000.0;
const CLEARING_WIDTH_M: f64 = 5000.0;
const CONTRAIL_LENGTH_M: f64 = 40_000.0;

choice!(
    /// What is placed.
    pub PlacedKind {
        Cumulus = "cumulus",
        Cumulonimbus = "cumulonimbus",
        Lenticular = "lenticular",
        Contrail = "contrail",
        Clearing = "clearing",
    }
);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// A clearing takes the layers' cloud away, and drifts with each of them. It has only a place and a width.
    kind: Option<PlacedKind>,
    /// As for a layer. A cumulus is mediocris by default.
    species: Option<Species>,
    /// East and north, at frame 1; by default [0, 0].
    center_m: Option<Numbers<2>>,
    /// With `distance_m`, in place of `center_m`: from the camera at frame 1.
    azimuth_deg: Option<f64>,
    /// Along the ground.
    distance_m: Option<f64>,
    /// From 50 to 100,000. By default 2,000 for a cumulus, 9,000 for a storm's tower, 4,000 for a lenticular, 500 for
    /// a contrail's old end and 5,000 for a clearing.
    width_m: Option<f64>,
    /// Along its heading, up to 300,000; by default its width, or 40,000 for a contrail.
    length_m: Option<f64>,
    /// The azimuth toward which it leans, its anvil streams or its aircraft flew; by default downwind.
    heading_deg: Option<f64>,
    /// By default 1,000 above the ground at the place; 4,000 for a lenticular, and 10,000 for a contrail.
    base_m: Option<f64>,
    /// By default it is as tall as suits its width.
    top_m: Option<f64>,
    /// Roughly that through its middle, from 0.01 to 500; by default it grows with its height.
    optical_depth: Option<f64>,
    /// Picks its shape. By default that follows from the scene's `seed`, and its place among those of its kind.
    seed: Option<u64>,
    /// Up to 120; by default the weather's. At 0 it stands still, as a lenticular does over a ridge.
    wind_speed_m_s: Option<f64>,
    /// By default the weather's.
    wind_from_deg: Option<f64>,
    /// In place of a kind: a NumPy `.npy` file of extinction per metre, as float32 or float64 in the shape [up, north,
    /// east]. A scene may have four such files, with 2,048 cells on a side and 33 million in all.
    grid: Option<PathBuf>,
    /// Of a grid: east, north and up, each from 10 to 100,000.
    size_m: Option<Numbers<3>>,
}

#[derive(Clone, Debug)]
pub enum PlacedShape {
    /// Thickest in its middle.
    Heap,
    /// A thread that widens behind its head.
    Trail,
    Grid(Arc<CloudGrid>),
}

#[derive(Clone, Debug)]
pub struct PlacedCloud {
    /// Its form, its heights and its wind.
    pub layer: CloudLayer,
    pub shape: PlacedShape,
    /// At frame 1.
    pub center_m: DVec2,
    /// Along its heading, and across.
    pub size_m: DVec2,
    /// A unit vector. If it is not given, it is downwind.
    pub heading: Option<DVec2>,
}

#[derive(Clone, Copy, Debug)]
pub struct Clearing {
    /// At frame 1.
    pub center_m: DVec2,
    pub radius_m: f64,
}

/// What is usual for a kind of placed cloud.
struct Habit {
    width_m: f64,
    /// These two are per metre of width: its thickness, and the width of its turrets.
    thickness: f64,
    turrets: f64,
    extinction_per_m: f64,
}

impl Habit {
    fn of(layer: &CloudLayer) -> Self {
        let (width_m, thickness, turrets, extinction_per_m) = match (layer.kind, layer.species) {
            (CloudKind::Cumulonimbus, _) => (9000.0, 1.1, 0.33, 0.035),
            (CloudKind::Cirrus, _) => (500.0, 0.7, 0.7, 0.003),
            (_, Some(Species::Lenticularis)) => (4000.0, 0.16, 0.9, 0.03),
            (_, Some(Species::Humilis)) => (2000.0, 0.3, 0.4, 0.05),
            (_, Some(Species::Congestus)) => (2000.0, 1.15, 0.45, 0.09),
            (_, Some(Species::Fractus)) => (2000.0, 0.25, 0.35, 0.012),
            _ => (2000.0, 0.65, 0.42, 0.08),
        };
        Self { width_m, thickness, turrets, extinction_per_m }
    }
}

impl Written {
    /// Refuses any key that is given and is neither a place nor among those `allowed`.
    fn has_only(&self, section: &Section, what: &str, allowed: impl Fn(&str) -> bool) -> Checked<()> {
        let keys = [
            ("species", self.species.is_some()),
            ("width_m", self.width_m.is_some()),
            ("length_m", self.length_m.is_some()),
            ("heading_deg", self.heading_deg.is_some()),
            ("base_m", self.base_m.is_some()),
            ("top_m", self.top_m.is_some()),
            ("optical_depth", self.optical_depth.is_some()),
            ("seed", self.seed.is_some()),
            ("wind_speed_m_s", self.wind_speed_m_s.is_some()),
            ("wind_from_deg", self.wind_from_deg.is_some()),
            ("size_m", self.size_m.is_some()),
        ];
        match keys.into_iter().find(|&(key, is_given)| is_given && !allowed(key)) {
            Some((key, _)) => Err(section.problem(key, format!("a {what} has no `{key}`"))),
            None => Ok(()),
        }
    }

    fn grid(&self, section: &Section, name: &Path, around: Surroundings) -> Checked<PlacedCloud> {
        self.has_only(section, "grid", |key| ["base_m", "size_m"].contains(&key) || key.starts_with("wind"))?;
        let size_m = self.size_m.ok_or_else(|| section.problem("grid", "it needs `size_m` too"))?;
        let size_m = DVec3::from(section.numbers("size_m", size_m, GRID_SIDES_M)?);
        let cumulus = CloudLayer::typical(CloudKind::Cumulus).lifted(around.ground.place_m);
        let base_m = section.number(
            "base_m",
            self.base_m,
            cumulus.base_m,
            lowest_base_m(around.ground)..=HIGHEST_M,
        )?;
        let top_m = base_m + size_m.z;
        if top_m > HIGHEST_M {
            let why = format!("its top is at {top_m} m, and no cloud is above {HIGHEST_M} m");
            return Err(section.problem("size_m", why));
        }
        let grid = around.files.load((section, "grid"), name, "", |input| CloudGrid::read(input))?;
        // Its light is gathered over the same share of its height as that of cumulus is.
        let turrets_m = cumulus.size_m * size_m.z / (cumulus.top_m - cumulus.base_m);
        Ok(PlacedCloud {
            layer: CloudLayer { base_m, top_m, size_m: turrets_m, ..cumulus },
            shape: PlacedShape::Grid(grid),
            center_m: DVec2::ZERO,
            size_m: size_m.truncate(),
            heading: Some(DVec2::X),
        })
    }

    fn cloud(&self, section: &Section, kind: PlacedKind, around: Surroundings) -> Checked<PlacedCloud> {
        self.has_only(section, kind.word(), |key| key != "size_m")?;
        let (genus, usual_species, allowed) = match kind {
            PlacedKind::Cumulus => {
                (CloudKind::Cumulus, Some(Species::Mediocris), CloudKind::Cumulus.species())
            }
            PlacedKind::Cumulonimbus => (CloudKind::Cumulonimbus, None, CloudKind::Cumulonimbus.species()),
            PlacedKind::Lenticular => (CloudKind::Altocumulus, Some(Species::Lenticularis), &[][..]),
            _ => (CloudKind::Cirrus, None, &[][..]),
        };
        let layer = typical(section, (genus, kind.word()), self.species, allowed)?;
        let layer =
            usual_species.filter(|_| self.species.is_none()).map_or(layer, |usual| layer.of_species(usual));
        let (habit, is_trail) = (Habit::of(&layer), kind == PlacedKind::Contrail);
        let width_m = section.number("width_m", self.width_m, habit.width_m, WIDTHS_M)?;
        let usual_length_m = if is_trail { CONTRAIL_LENGTH_M } else { width_m };
        let length_m = section.number("length_m", self.length_m, usual_length_m, LENGTHS_M)?;

        let thickest_m = if genus == CloudKind::Cumulonimbus { 13_000.0 } else { 7000.0 };
        let thickness_m = (habit.thickness * width_m).clamp(THINNEST_M, thickest_m);
        let base_m = if is_trail { 10_000.0 } else { layer.base_m };
        let layer = CloudLayer { base_m, top_m: base_m + thickness_m, ..layer };
        let layer = with_heights(section, layer, [self.base_m, self.top_m], around.ground)?;
        let usual_depth = (habit.extinction_per_m * (layer.top_m - layer.base_m)).min(*OPTICAL_DEPTHS.end());
        section.assume("heading_deg", around.weather.wind.from_deg + 180.0);
        Ok(PlacedCloud {
            layer: CloudLayer {
                optical_depth: section.number(
                    "optical_depth",
                    self.optical_depth,
                    usual_depth,
                    OPTICAL_DEPTHS,
                )?,
                size_m: habit.turrets * width_m.min(length_m).min(thickest_m / habit.thickness),
                seed: self.seed,
                ..layer
            },
            shape: if is_trail { PlacedShape::Trail } else { PlacedShape::Heap },
            center_m: DVec2::ZERO,
            size_m: DVec2::new(length_m, width_m),
            heading: section.turn_deg("heading_deg", self.heading_deg)?.map(heading),
        })
    }
}

/// Each grid once, however often it is placed.
pub fn grids(clouds: &[PlacedCloud]) -> Vec<&Arc<CloudGrid>> {
    let mut grids: Vec<&Arc<CloudGrid>> = Vec::new();
    for cloud in clouds {
        if let PlacedShape::Grid(grid) = &cloud.shape
            && !grids.iter().any(|known| Arc::ptr_eq(known, grid))
        {
            grids.push(grid);
        }
    }
    grids
}

pub fn resolve(
    root: &Section,
    written: &[Written],
    around: Surroundings,
) -> Checked<(Vec<PlacedCloud>, Vec<Clearing>)> {
    if written.len() > MOST_PLACED_CLOUDS as usize {
        let key = format!("placed_clouds.{}", MOST_PLACED_CLOUDS + 1);
        return Err(Problem::new(
            key,
            format!("a scene can have {MOST_PLACED_CLOUDS} placed clouds at most"),
        ));
    }
    let (mut clouds, mut clearings) = (Vec::<PlacedCloud>::new(), Vec::new());
    for (place, placed) in written.iter().enumerate() {
        let section = &root.inner(format!("placed_clouds.{}", place + 1));
        let Written { center_m, azimuth_deg, distance_m, wind_speed_m_s, wind_from_deg, .. } = *placed;
        let center_m = Spot { center_m, azimuth_deg, distance_m }.resolve(section, around.camera_m)?;
        section.at_most_one(&[("kind", placed.kind.is_some()), ("grid", placed.grid.is_some())])?;
        let mut cloud = match (placed.kind, &placed.grid) {
            (Some(PlacedKind::Clearing), _) => {
                placed.has_only(section, "clearing", |key| key == "width_m")?;
                let width_m = section.number("width_m", placed.width_m, CLEARING_WIDTH_M, WIDTHS_M)?;
                clearings.push(Clearing { center_m, radius_m: width_m / 2.0 });
                continue;
            }
            (Some(kind), _) => placed.cloud(section, kind, around)?,
            (_, Some(name)) => placed.grid(section, name, around)?,
            _ => return Err(section.problem("kind", "give either `kind` or `grid`")),
        };
        cloud.layer = CloudLayer {
            wind: around.weather.wind.overridden(section, wind_speed_m_s, wind_from_deg, FASTEST_M_S)?,
            ordinal: clouds.iter().filter(|other| other.layer.kind == cloud.layer.kind).count() as u8,
            place,
            ..cloud.layer
        };
        clouds.push(PlacedCloud { center_m, ..cloud });
        let grids = grids(&clouds);
        if grids.len() > MOST_GRIDS
            || grids.iter().map(|grid| grid.shares.len() as u64).sum::<u64>() > MOST_CELLS
        {
            let why = format!("a scene can have {MOST_GRIDS} grid files, with {MOST_CELLS} cells in all");
            return Err(section.problem("grid", why));
        }
    }
    Ok((clouds, clearings))
}
