//! `[[placed_clouds]]`: a cloud from a grid of extinction.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::clouds::lowest_base_m;
use super::ground::Ground;
use crate::scene::inputs::cloud_grid::CloudGrid;
use crate::scene::inputs::files::Files;
use crate::scene::values::cloud_layer::{CloudKind, CloudLayer, HIGHEST_M, MAX_LAYERS};
use crate::scene::values::{Checked, Numbers, Problem, Section, Wind};

const SIDES_M: std::ops::RangeInclusive<f64> = 10.0..=100_000.0;
const FARTHEST_M: f64 = 1e6;
/// One cloud hides next to none of the planet's sky, so it leaves the exposure and the light elsewhere alone.
const GRID_COVER: f64 = 1e-4;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// A NumPy `.npy` file of extinction per metre, as float32 or float64 in the shape [up, north, east]. It may have
    /// 2,048 cells on a side, and 33 million in all.
    grid: PathBuf,
    /// East, north and up, each from 10 to 100,000.
    size_m: Numbers<3>,
    /// East and north, at the first frame; by default [0, 0]. It drifts with the wind.
    center_m: Option<Numbers<2>>,
    /// The height of the grid's underside; by default 1,000 above the ground at the place.
    base_m: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct PlacedGrid {
    pub grid: Arc<CloudGrid>,
    pub size_m: DVec3,
    pub center_m: DVec2,
}

/// Adds the layer that holds the grid to `layers`, which run from the lowest up.
pub fn resolve(
    root: &Section,
    written: &[Written],
    files: &Files,
    (ground, wind): (&Ground, Wind),
    layers: &mut Vec<CloudLayer>,
) -> Checked<Option<PlacedGrid>> {
    let placed = match written {
        [] => return Ok(None),
        [_] if layers.len() == MAX_LAYERS => {
            let why = format!("a grid counts as a layer of cloud, and the scene already has {MAX_LAYERS}");
            return Err(Problem::new("placed_clouds.1", why));
        }
        [placed] => placed,
        _ => return Err(Problem::new("placed_clouds.2", "a scene can have one grid at most")),
    };
    let section = &root.inner("placed_clouds.1");
    let size_m = DVec3::from(section.numbers("size_m", placed.size_m, SIDES_M)?);
    let center_m = section.numbers(
        "center_m",
        placed.center_m.unwrap_or(Numbers([0.0; 2])),
        -FARTHEST_M..=FARTHEST_M,
    )?;
    let cumulus = CloudLayer::typical(CloudKind::Cumulus).lifted(ground.place_m);
    let base_m =
        section.number("base_m", placed.base_m, cumulus.base_m, lowest_base_m(ground)..=HIGHEST_M)?;
    let top_m = base_m + size_m.z;
    if top_m > HIGHEST_M {
        return Err(section
            .problem("size_m", format!("its top is at {top_m} m, and no cloud is above {HIGHEST_M} m")));
    }
    let grid = files.load((section, "grid"), &placed.grid, "", |input| CloudGrid::read(input))?;
    let layer =
        CloudLayer { base_m, top_m, wind, cover: GRID_COVER, holds_grid: true, place: MAX_LAYERS, ..cumulus };
    layers.insert(layers.partition_point(|other| other.base_m + other.top_m <= base_m + top_m), layer);
    Ok(Some(PlacedGrid { grid, size_m, center_m: center_m.into() }))
}
