//! The land: its cover, its heightmap, and the shadows that it casts.

use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2, UVec2};

use super::layout::pack;
use super::shaders::base;
use super::shaders::terrain::{Bindings, CastShadeKernel, Land, OPENNESS_SIDE, SurveySkyKernel, Terrain};
use crate::frame::{TimeSample, World};
use crate::gpu::{Buffer, Gpu, Recorder, Shape, Texture, Unused};
use crate::light::spectrum::Spectrum;
use crate::scene::{Finish, Grid, Quality, Terrain as Heightmap};

/// Along a side of the map of shadows: with no beam, in a draft, and otherwise.
const SHADE_TEXELS: [u32; 3] = [128, 512, 1536];
/// From lower than this no beam reaches any peak, and a coarse map of shadows will do.
const UNLIT_DEG: f64 = -5.0;
/// Beyond a grid, the land sinks to the floor over this many times its relief.
const SKIRT_PER_RELIEF: f64 = 6.0;

/// A heightmap on the device.
struct Heights {
    source: Arc<Heightmap>,
    floor_m: f64,
    nodes: Texture,
    maps: Buffer<f32>,
    /// The camera's place and the height beyond the grid, for which the openness was surveyed.
    surveyed: Option<(DVec2, f32)>,
}

/// What the land's passes keep from frame to frame.
#[derive(Default)]
pub(super) struct Landscape {
    heights: Option<Heights>,
    shade: Texture,
}

impl Terrain {
    fn new(world: &World, terrain: &Heightmap, camera_m: DVec2) -> Self {
        let (placement, size) = (terrain.placement.about(camera_m), terrain.heights_m.size.as_dvec2());
        let (top_m, cell_m) = ((terrain.range_m[1] - world.floor_m).max(0.0), terrain.placement.cell_m());
        let skirt_cells = match world.sea() {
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
            outer_m: world.sea().map_or(0.0, |sea| -sea.depth_m) as f32,
            skirt_cells: skirt_cells as f32,
            peak_blocks: peak_blocks(terrain.heights_m.size),
        }
    }
}

impl Landscape {
    pub fn prepare(
        &mut self,
        recorder: &mut Recorder,
        world: &World,
        sample: &TimeSample,
        base: &base::Bindings,
    ) -> Bindings {
        let (ground, camera_m) = (&world.land, sample.view.position_m.truncate());
        let land = Land {
            albedo: pack(ground.albedo),
            mean_albedo: pack(ground.mean_albedo),
            snow_cover: ground.snow_cover as f32,
            wetness: ground.wetness.unwrap_or(-1.0) as f32,
            primaries: DVec3::AXES.map(|primary| pack(Spectrum::from_reflectance(primary))),
            camera_m: camera_m.as_vec2(),
            snow_line_m: ground.snow_line_m as f32,
            seed: (world.seed as u32).wrapping_mul(64),
        };
        let flat = Bindings {
            land,
            is_land_textured: ground.finish != Finish::Even,
            is_land_natural: ground.finish == Finish::Natural,
            has_lying_snow: ground.snow_cover > 0.0 && ground.finish != Finish::Even,
            ..Bindings::unused()
        };
        let Some(source) = &ground.terrain else { return flat };

        let gpu = &recorder.gpu;
        self.heights.take_if(|held| !Arc::ptr_eq(&held.source, source) || held.floor_m != world.floor_m);
        let heights = self.heights.get_or_insert_with(|| Heights::new(gpu, source, world.floor_m));
        let is_unlit = sample.lighting.active.iter().all(|light| light.body.altitude_deg() < UNLIT_DEG);
        let side =
            SHADE_TEXELS[if is_unlit { 0 } else { 1 + usize::from(world.film.quality != Quality::Draft) }];
        let lights = sample.lighting.active.len() as u32;
        let terrain = Bindings {
            has_terrain: true,
            terrain: Terrain::new(world, source, camera_m),
            terrain_heights: heights.nodes.clone(),
            terrain_maps: heights.maps.clone(),
            terrain_shade: self.shade.fit(gpu, Shape::flat(side, side).stacked(lights).pair()),
            ..flat
        };
        if heights.surveyed.replace((camera_m, terrain.terrain.outer_m)) != heights.surveyed {
            let survey = SurveySkyKernel { terrain: &terrain, terrain_maps_out: &terrain.terrain_maps };
            recorder.run([OPENNESS_SIDE, OPENNESS_SIDE, 1], survey);
        }
        recorder.run(
            [side, 1, lights],
            CastShadeKernel { base, terrain: &terrain, terrain_shade_out: &terrain.terrain_shade },
        );
        terrain
    }
}

impl Heights {
    fn new(gpu: &Gpu, source: &Arc<Heightmap>, floor_m: f64) -> Self {
        let size = source.heights_m.size;
        let above_floor_m = Grid::from_fn(size, |node| source.heights_m.at(node) - floor_m as f32);
        let nodes = Texture::new(gpu, Shape::flat(size.x, size.y).scalar(), &above_floor_m.values);
        let mut maps = vec![0.0; OPENNESS_SIDE.pow(2) as usize];
        add_peak_pyramid(&mut maps, &above_floor_m);
        Self {
            source: source.clone(),
            floor_m,
            nodes,
            maps: Buffer::from_bytes(gpu, bytemuck::cast_slice(&maps)),
            surveyed: None,
        }
    }
}

/// The size of the pyramid's first level. A thin grid's is padded, so that it has enough levels to leap by.
fn peak_blocks(nodes: UVec2) -> UVec2 {
    const LONGEST_ASPECT: u32 = 16;
    let blocks = (nodes / 2).map(u32::next_power_of_two);
    blocks.max(UVec2::splat(blocks.max_element() / LONGEST_ASPECT))
}

fn add_peak_pyramid(maps: &mut Vec<f32>, heights_m: &Grid) {
    let highest = |values: &[f32]| values.iter().copied().fold(f32::MIN, f32::max);
    let halved = |grid: &Grid, size: UVec2| Grid::from_fn(size, |node| highest(&grid.block(node)));
    // A cell's height also depends on the nodes of its far sides.
    let cells_m = |node: IVec2| {
        highest(&[IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| heights_m.at(node + step)))
    };
    let size = peak_blocks(heights_m.size);
    let mut blocks_m = halved(&Grid::from_fn(heights_m.size, cells_m), size);
    for level in 0..=size.min_element().ilog2() {
        let widened = |grid: &Grid, axis: IVec2| {
            Grid::from_fn(grid.size, |node| {
                highest(&[node - axis, node, node + axis].map(|near| grid.at(near)))
            })
        };
        maps.extend(widened(&widened(&blocks_m, IVec2::X), IVec2::Y).values);
        blocks_m = halved(&blocks_m, (size >> (level + 1)).max(UVec2::ONE));
    }
}
