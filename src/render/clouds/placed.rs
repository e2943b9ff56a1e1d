//! Each instant's placed clouds, as the shaders have them.

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec4};

use super::form::Form;
use crate::frame::{TimeSample, World};
use crate::render::layout::on_axis;
use crate::render::shaders::clouds::{
    ANVIL_DOWNWIND, ANVIL_OUTLINES, CloudLayer, GRID, HEAP, HEAP_REACH, STORM_REACH, TRAIL,
};
use crate::scene::{PlacedCloud, PlacedShape, grids};

/// One cloud hides next to none of the planet's sky.
const LONE_COVER: f32 = 1e-4;
/// The share of its thickness that the middle of a cloud would fill at its full density.
const FILL: f32 = 0.6;
/// An outline's moisture changes by about this many times its `rise` in a radius.
const OUTLINE_SLOPE: f32 = 2.0;
/// An outline is steeper than a weather map, so a lone cloud needs less rise than its layer to be as ragged.
const LONE_RISE: f32 = 0.6;
/// An anvil frays out to this many times its radius.
const ANVIL_MARGIN: f64 = 1.4;

impl CloudLayer {
    pub(super) fn placed(cloud: &PlacedCloud, world: &World, sample: &TimeSample) -> Self {
        let PlacedCloud { layer, shape, .. } = cloud;
        let form =
            if matches!(shape, PlacedShape::Trail) { Form::named(["contrail"]) } else { Form::of(layer) };
        let open = crate::scene::CloudLayer { cover: 0.0, ..*layer };
        let sheet = Self::new(&open, &form, world.seed, sample);
        let (axis, map_m) = (cloud.heading.unwrap_or(layer.wind.axis), f64::from(sheet.map_m));
        let from_camera_m =
            cloud.center_m + layer.wind.carried_m(sample.clock) - sample.view.position_m.truncate();
        let center = DVec2::new(f64::from(sheet.seed as u16), f64::from(sheet.seed >> 16)) / 65_536.0;
        let smear_m = layer.wind.velocity_m_s() * sample.span_s;

        let outline_m = cloud.size_m / 2.0;
        let reach_m = match shape {
            PlacedShape::Heap if form.anvil > 0.0 => {
                let drawn = DVec2::new(1.0 - ANVIL_DOWNWIND, (1.0 - ANVIL_DOWNWIND.powi(2)).sqrt());
                outline_m
                    * (ANVIL_MARGIN * ANVIL_OUTLINES * f64::from(form.anvil) / drawn)
                        .max(DVec2::splat(STORM_REACH))
            }
            PlacedShape::Heap => outline_m * HEAP_REACH,
            PlacedShape::Trail => outline_m + outline_m.y * DVec2::new(0.2, 1.0),
            PlacedShape::Grid(_) => outline_m,
        };
        let rise = LONE_RISE * sheet.rise;
        let outline_skip_m = outline_m.min_element() as f32 / (OUTLINE_SLOPE * rise);
        let placed = Self {
            ball_m: ball_m(from_camera_m, reach_m.length() + smear_m.length(), layer, world.radius_m),
            axis: axis.as_vec2(),
            center: center.as_vec2(),
            offset: (center - on_axis(from_camera_m, axis) / map_m).as_vec2(),
            smear: (-on_axis(smear_m, axis) / map_m).as_vec2(),
            outline_maps: (outline_m / map_m).as_vec2(),
            reach_maps: (reach_m / map_m).as_vec2(),
            skip_m: (sheet.skip_m.recip() + outline_skip_m.recip()).recip(),
            rise,
            bend: 0.0,
            patchiness: 0.0,
            cover: LONE_COVER,
            extinction_per_m: sheet.optical_depth / (FILL * sheet.thickness_m),
            ..sheet
        };
        match shape {
            PlacedShape::Heap => Self { shape: HEAP, ..placed },
            PlacedShape::Trail => Self { shape: TRAIL, ..placed },
            PlacedShape::Grid(grid) => {
                let earlier =
                    grids(&world.clouds.placed).into_iter().take_while(|other| !Arc::ptr_eq(other, grid));
                let size_m = cloud.size_m.extend(layer.top_m - layer.base_m);
                let cell_m = (size_m / grid.cells.as_dvec3()).min_element();
                Self {
                    shape: GRID,
                    grid: grid.cells.extend(earlier.map(|other| other.shares.len() as u32).sum()),
                    softness: Vec2::ONE,
                    thinning: 0.0,
                    skip_m: Vec2::new(1000.0, 1.0),
                    step_m: (0.4 * cell_m).max(size_m.max_element() / 400.0) as f32,
                    extinction_per_m: grid.most_per_m.max(1e-12),
                    ..placed
                }
            }
        }
    }
}

/// Holds all of a layer that is within `reach_m` of a point on its stereographic map.
fn ball_m(from_camera_m: DVec2, reach_m: f64, layer: &crate::scene::CloudLayer, radius_m: f64) -> Vec4 {
    let turn = DVec2::from_angle(2.0 * (from_camera_m.length() / (2.0 * radius_m)).atan());
    let from_core_m = radius_m + (layer.base_m + layer.top_m) / 2.0;
    let middle_m =
        (from_camera_m.normalize_or_zero() * turn.y * from_core_m).extend(turn.x * from_core_m - radius_m);
    middle_m.extend(1.01 * reach_m.hypot((layer.top_m - layer.base_m) / 2.0)).as_vec4()
}
