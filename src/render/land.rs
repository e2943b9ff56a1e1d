//! The land: its cover, its heightmap, and the shadows that it casts.

use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2, UVec2, Vec2};

use super::world::{Packed, pack};
use crate::frame::TimeSample;
use crate::gpu::{Shape, Workspace, shader_struct};
use crate::light::spectrum::Spectrum;
use crate::scene::{self, Finish, Grid, Quality, Scene};

const OPENNESS_TEXELS: u32 = 384;
/// From lower than this no beam reaches any peak, and a coarse map of shadows will do.
const UNLIT_DEG: f64 = -5.0;
/// Beyond a grid, the land sinks to the floor over this many times its relief.
const SKIRT_PER_RELIEF: f64 = 6.0;

shader_struct!(
    struct Land {
        albedo: Packed,
        primaries: [Packed; 3],
        camera_m: Vec2,
        snow_line_m: f32,
        seed: u32,
    }
);
shader_struct!(
    struct Terrain {
        per_east_m: Vec2,
        per_north_m: Vec2,
        per_east2_m2: Vec2,
        per_both_m2: Vec2,
        per_north2_m2: Vec2,
        camera_place: Vec2,
        camera_node: IVec2,
        centre_m: Vec2,
        radius_m: f32,
        top_m: f32,
        cell_m: f32,
        outer_m: f32,
        skirt_cells: f32,
    }
);

/// Gives the uniforms that only switched-off code names a value of the right size.
pub(super) fn set_unused(workspace: &mut Workspace) {
    workspace.set("terrain", &Terrain::default());
}

/// The heightmap that is on the device, with its floor; and what its openness was surveyed for.
#[derive(Default)]
pub(super) struct Landscape {
    heights: Option<(Arc<scene::Terrain>, f64)>,
    surveyed: Option<(DVec2, f32)>,
}

impl Terrain {
    fn new(scene: &Scene, terrain: &scene::Terrain, camera_m: DVec2) -> Self {
        let (placement, size) = (terrain.placement.about(camera_m), terrain.heights_m.size.as_dvec2());
        let (top_m, cell_m) = (scene.above_floor_m(terrain.range_m[1]).max(0.0), terrain.placement.cell_m());
        let skirt_cells = match scene.sea() {
            Some(_) => 1.0,
            None => (SKIRT_PER_RELIEF * top_m / cell_m).min(size.min_element() / 2.0).max(1.0),
        };
        let point_m = |share: DVec2| {
            terrain.placement.point_m((size + 2.0 * skirt_cells) * share - skirt_cells - 0.5) - camera_m
        };
        let centre_m = point_m(DVec2::splat(0.5));
        let corners_m = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(point_m);
        let [per_east2_m2, per_both_m2, per_north2_m2] = placement.per_m2.map(|term| term.as_vec2());
        Self {
            per_east_m: placement.per_m.x_axis.as_vec2(),
            per_north_m: placement.per_m.y_axis.as_vec2(),
            per_east2_m2,
            per_both_m2,
            per_north2_m2,
            camera_place: placement.origin.fract_gl().as_vec2(),
            camera_node: placement.origin.floor().as_ivec2(),
            centre_m: centre_m.as_vec2(),
            radius_m: corners_m.iter().map(|corner_m| corner_m.distance(centre_m)).fold(0.0, f64::max) as f32,
            top_m: (top_m + 0.01) as f32,
            cell_m: cell_m as f32,
            outer_m: scene.sea().map_or(0.0, |sea| -sea.depth_m) as f32,
            skirt_cells: skirt_cells as f32,
        }
    }
}

impl Landscape {
    /// Returns the greatest altitude at which any terrain may be seen.
    pub fn prepare(&mut self, workspace: &mut Workspace, scene: &Scene, sample: &TimeSample) -> Option<f64> {
        let (ground, camera_m) = (&scene.ground, sample.view.position_m.truncate());
        let land = Land {
            albedo: pack(ground.albedo),
            primaries: DVec3::AXES.map(|primary| pack(Spectrum::from_reflectance(primary))),
            camera_m: camera_m.as_vec2(),
            snow_line_m: scene.above_floor_m(ground.snow_line_m) as f32,
            seed: (scene.seed as u32).wrapping_mul(64),
        };
        workspace.set("land", &land);
        workspace.switch("IS_LAND_TEXTURED", ground.finish != Finish::Even);
        workspace.switch("IS_LAND_NATURAL", ground.finish == Finish::Natural);
        workspace.switch("HAS_TERRAIN", ground.terrain.is_some());

        let terrain = ground.terrain.as_ref()?;
        let placed = Terrain::new(scene, terrain, camera_m);
        workspace.set("terrain", &placed);
        if !self
            .heights
            .as_ref()
            .is_some_and(|(held, floor_m)| Arc::ptr_eq(held, terrain) && *floor_m == ground.floor_m)
        {
            set_heights(workspace, &terrain.heights_m, ground.floor_m as f32);
            *self = Self { heights: Some((terrain.clone(), ground.floor_m)), surveyed: None };
        }
        if self.surveyed.replace((camera_m, placed.outer_m)) != self.surveyed {
            let shape = Shape::flat(OPENNESS_TEXELS, OPENNESS_TEXELS).scalar();
            workspace.texture("terrain_openness", shape);
            workspace.run("terrain/survey_sky", shape.size);
        }
        let is_unlit = sample.lighting.active.iter().all(|light| light.body.altitude_deg() < UNLIT_DEG);
        let side = match scene.output.quality {
            _ if is_unlit => 128,
            Quality::Draft => 512,
            _ => 1536,
        };
        let lights = sample.lighting.active.len() as u32;
        workspace.texture("terrain_shade", Shape::flat(side, side).stacked(lights).pair());
        workspace.run("terrain/cast_shade", [side, 1, lights]);
        Some(if f64::from(placed.top_m) > sample.view.position_m.z {
            std::f64::consts::FRAC_PI_2
        } else {
            0.0
        })
    }
}

fn set_heights(workspace: &mut Workspace, heights_m: &Grid, floor_m: f32) {
    let above_floor_m = Grid::from_fn(heights_m.size, |node| heights_m.at(node) - floor_m);
    let shape = Shape::flat(heights_m.size.x, heights_m.size.y).scalar();
    workspace.set_texture("terrain_heights", shape, bytemuck::cast_slice(&above_floor_m.values));

    let highest = |values: &[f32]| values.iter().copied().fold(f32::MIN, f32::max);
    let halved = |grid: &Grid, size: UVec2| Grid::from_fn(size, |node| highest(&grid.block(node)));
    // A cell's height also depends on the nodes of its far sides.
    let cells_m = |node: IVec2| {
        highest(&[IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| above_floor_m.at(node + step)))
    };
    let size = (heights_m.size / 2).map(u32::next_power_of_two);
    let shape = Shape::flat(size.x, size.y).scalar().mipped(u32::MAX);
    workspace.release("terrain_peaks");
    workspace.texture("terrain_peaks", shape);
    let mut blocks_m = halved(&Grid::from_fn(heights_m.size, cells_m), size);
    for level in 0..shape.levels {
        let widened = |grid: &Grid, axis: IVec2| {
            Grid::from_fn(grid.size, |node| {
                highest(&[node - axis, node, node + axis].map(|near| grid.at(near)))
            })
        };
        workspace.write_level(
            "terrain_peaks",
            level,
            bytemuck::cast_slice(&widened(&widened(&blocks_m, IVec2::X), IVec2::Y).values),
        );
        blocks_m = halved(&blocks_m, shape.level_size(level + 1).truncate());
    }
}
