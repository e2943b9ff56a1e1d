//! Each instant's clouds: their weather maps, their shadows and the light within them.

use glam::{DVec2, DVec3, UVec3, Vec2, Vec3, Vec4};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::cloud_kinds::Form;
use super::world::on_axis;
use crate::frame::{TimeSample, View};
use crate::gpu::{DiskCache, GpuError, Shape, Workspace, shader_constant, shader_struct};
use crate::light::air::EARTH_RADIUS_M;
use crate::scene::{self, MAX_LAYERS, Quality, Scene};
use crate::table::smoothstep;

const BILLOW_TEXELS: u32 = 96;
/// Bumps along one side of the billow texture.
const BILLOWS_PER_SIDE: f64 = 6.0;
/// Each scale of billows over the largest.
const BILLOW_SCALES: DVec3 = DVec3::new(1.0, 4.7, 21.0);
/// The weather's noise repeats after this long, by when the wind has moved it elsewhere.
const WEATHER_PERIOD_S: f64 = 1_048_576.0;
/// A tile's axes are turned from the wind by this, so that drift never retraces its path.
const TILE_TURN_RAD: f64 = 0.3;
/// A grazing beam is followed for this many doublings of a cell.
const MOST_DOUBLINGS: u32 = 9;
/// As many as halve the light grid exactly.
const UNDERSIDE_LEVELS: u32 = 6;

shader_struct!(
    struct CloudLayer {
        octaves: [Vec4; 2],
        billow_repeats: Vec3,
        billow_m: f32,
        billow_rise: Vec3,
        tile_m: f32,
        billow_repeats_along: Vec3,
        billow_squash: f32,
        axis: Vec2,
        camera_tiles: Vec2,
        offset: Vec2,
        smear: Vec2,
        softness_m: Vec2,
        base_m: f32,
        thickness_m: f32,
        cells: f32,
        map_slope_per_m: f32,
        longest_skip_m: f32,
        cellularity: f32,
        stretch: f32,
        steepness: f32,
        relief: f32,
        base_relief: f32,
        thinning: f32,
        shear: f32,
        tearing: f32,
        patchiness: f32,
        anvil: f32,
        ice: f32,
        variation: f32,
        cover: f32,
        optical_depth: f32,
        at_sun: f32,
        is_sun_veil: u32,
        seed: u32,
        clock: u32,
        threshold: f32,
        extinction_per_m: f32,
    }
);
shader_struct!(
    struct Cloudscape {
        layers: [CloudLayer; MAX_LAYERS],
        place_m: Vec3,
        to_sun: Vec3,
        top_m: f32,
        lit_height_m: f32,
    }
);

/// Whether the billow texture is on the device.
#[derive(Default)]
pub(super) struct Billows(bool);

impl Billows {
    pub fn load(&mut self, workspace: &mut Workspace, cache: &DiskCache) -> Result<(), GpuError> {
        const KERNEL: &str = "clouds/make_billows";
        if !self.0 {
            let shape = Shape::flat(BILLOW_TEXELS, BILLOW_TEXELS).deep(BILLOW_TEXELS).half();
            cache.textures(workspace, &[("cloud_billows", shape)], (KERNEL, &[]), |workspace| {
                workspace.run(KERNEL, shape.size)
            })?;
            self.0 = true;
        }
        Ok(())
    }
}

impl CloudLayer {
    fn new(layer: &scene::CloudLayer, scene: &Scene, sample: &TimeSample) -> Self {
        let form = Form::of(layer.kind);
        let bits = xxh3_64_with_seed(&[layer.pattern as u8], scene.seed);
        let thickness_m = layer.top_m - layer.base_m;
        let variation = layer.variation as f32;
        // Billows must fit within the layer, however thin it is made.
        let billow_width_m = form.billow_width_m.min(0.3 * layer.billow_room_m / form.billow_height);
        let repeats = (BILLOW_SCALES * form.tile_m / (BILLOWS_PER_SIDE * billow_width_m)).round();
        let axis = DVec2::from_angle(TILE_TURN_RAD).rotate(layer.wind.axis);
        let in_tiles = |point_m: DVec2| on_axis(point_m, axis) / form.tile_m;
        let drift_m = layer.wind.drift_m(sample.clock);
        let stretch = f64::from(form.stretch);
        let start = DVec2::new(f64::from((bits >> 32) as u16), f64::from((bits >> 48) as u16)) / 65_536.0;
        Self {
            octaves: bytemuck::cast(form.octaves),
            billow_repeats: repeats.as_vec3(),
            billow_m: (form.billow_height * billow_width_m) as f32 * variation,
            billow_rise: (repeats * form.updraft_m_s * sample.clock.seconds() / form.tile_m + start.x)
                .fract_gl()
                .as_vec3(),
            tile_m: form.tile_m as f32,
            axis: axis.as_vec2(),
            billow_repeats_along: (repeats / stretch).ceil().as_vec3(),
            billow_squash: stretch.powf(-0.6) as f32,
            camera_tiles: in_tiles(sample.view.position_m.truncate()).as_vec2(),
            offset: (start - in_tiles(drift_m)).fract_gl().as_vec2(),
            smear: -in_tiles(layer.wind.velocity_m_s() * sample.span_s).as_vec2(),
            softness_m: DVec2::from(form.softness_m).min(DVec2::splat(0.6 * thickness_m)).as_vec2(),
            base_m: scene.above_floor_m(layer.base_m) as f32,
            thickness_m: thickness_m as f32,
            cells: (form.tile_m / form.spacing_m) as f32,
            map_slope_per_m: form.map_slope_per_m() as f32,
            longest_skip_m: (1.1 / form.map_slope_per_m()) as f32,
            cellularity: form.cellularity,
            stretch: form.stretch,
            steepness: form.steepness,
            relief: form.relief * variation,
            base_relief: form.base_relief * variation,
            thinning: form.thinning * variation,
            shear: (form.shear_m / form.tile_m) as f32 * variation,
            tearing: form.tearing,
            patchiness: smoothstep(1.5, 4.0, sample.view.position_m.z / layer.top_m) as f32 * 0.8 * variation,
            anvil: form.anvil,
            ice: form.ice,
            variation,
            cover: layer.cover as f32,
            optical_depth: layer.optical_depth as f32,
            at_sun: layer.at_sun as f32,
            is_sun_veil: layer.is_sun_veil.into(),
            seed: bits as u32,
            clock: sample.clock.phase(WEATHER_PERIOD_S),
            threshold: 0.0,
            extinction_per_m: 0.0,
        }
    }

    /// Whether a pixel would take more than two rays where the layer meets the horizon. If not, few take two.
    fn needs_several_rays(&self, view: &View) -> bool {
        let to_horizon_m = |height_m: f64| (height_m * (2.0 * EARTH_RADIUS_M + height_m)).sqrt();
        let pixel_m =
            (to_horizon_m(view.position_m.z) + to_horizon_m(self.base_m.into())) / view.focal_length_px;
        pixel_m as f32 * self.variation * shader_constant("RAYS_PER_BILLOW") as f32 > 2.0 * self.billow_m
    }

    /// How many of the grid's cells a beam crosses on its way through.
    fn cells_crossed(&self, beam: Vec3, grid: UVec3) -> f32 {
        let sideways_m = self.thickness_m * beam.truncate().length() / beam.z.abs().max(1e-6);
        (sideways_m / self.tile_m * grid.x as f32).max(grid.z as f32)
    }
}

pub(super) fn solve(workspace: &mut Workspace, scene: &Scene, sample: &TimeSample) {
    let layers: Vec<_> = scene.clouds.iter().map(|layer| CloudLayer::new(layer, scene, sample)).collect();
    let catching = |layer: &CloudLayer| layer.cover * layer.optical_depth.min(10.0);
    let lit_height_m =
        layers.iter().map(|layer| catching(layer) * (layer.base_m + 0.5 * layer.thickness_m)).sum::<f32>()
            / layers.iter().map(catching).sum::<f32>();
    let cloudscape = Cloudscape {
        layers: std::array::from_fn(|index| layers[index.min(layers.len() - 1)]),
        place_m: (-sample.view.position_m).with_z(scene.above_floor_m(scene.ground.place_m)).as_vec3(),
        to_sun: sample.lighting.sun.apparent.as_vec3(),
        top_m: layers.iter().map(|layer| layer.base_m + layer.thickness_m).fold(0.0, f32::max),
        lit_height_m,
    };
    let is_draft = scene.output.quality == Quality::Draft;
    workspace.set("cloudscape", &cloudscape);
    workspace.switch("HAS_WEATHER_SYSTEMS", layers.iter().any(|layer| layer.patchiness > 0.0));
    workspace.switch("HAS_ANVILS", layers.iter().any(|layer| layer.anvil > 0.0));
    workspace.switch("STEP_FOOTPRINTS", if is_draft { 2_u32 } else { 1 });

    let is_fine = layers.iter().any(|layer| layer.needs_several_rays(&sample.view));
    workspace.switch("MOST_CLOUD_RAYS", if is_fine && !is_draft { 4_u32 } else { 1 });
    shape_layers(workspace, layers.len() as u32, layers.iter().any(|layer| layer.at_sun != 0.0));
    let side = if is_draft { 96 } else { 192 };
    let grid = UVec3::new(side, side, shader_constant("GRID_LEVELS"));
    let beam = sample.lighting.active[0].apparent.as_vec3();
    let cells_crossed = layers.iter().map(|layer| layer.cells_crossed(beam, grid)).fold(0.0, f32::max);
    cast_shadows(
        workspace,
        grid,
        layers.len() as u32,
        (cells_crossed.log2().ceil() as u32).min(MOST_DOUBLINGS),
    );
    diffuse_light(workspace, grid, layers.len() as u32);
}

/// The weather maps, and the threshold and extinction that give each layer its cover and depth.
fn shape_layers(workspace: &mut Workspace, layers: u32, is_steered: bool) {
    let weather = Shape::flat(512, 512).stacked(layers).half();
    workspace.texture("cloud_weather", weather);
    workspace.switch("IS_STEERED", false);
    workspace.run("clouds/make_weather", weather.size);
    let rungs = shader_constant("SURVEY_RUNGS");
    workspace.buffer("cloud_survey", 8 * u64::from(rungs * layers));
    workspace.run("clouds/survey", [256, rungs, layers]);
    workspace.run("clouds/settle", [1, 1, layers]);
    if is_steered {
        workspace.switch("IS_STEERED", true);
        workspace.run("clouds/make_weather", weather.size);
        workspace.run("clouds/weigh_veil", [1, 1, layers]);
    }
}

fn cast_shadows(workspace: &mut Workspace, grid: UVec3, layers: u32, doublings: u32) {
    let cells = Shape::flat(grid.x, grid.y).deep(grid.z * layers).scalar();
    let faces = cells.deep((grid.z + 1) * layers);
    workspace.texture("cloud_cells", cells);
    workspace.texture("cloud_shade", faces);
    workspace.texture("cloud_next_shade", faces);
    workspace.run("clouds/fill_cells", cells.size);
    for doubling in 0..=doublings {
        workspace.switch("IS_FIRST_STEP", doubling == 0);
        workspace.run_pass("clouds/cast_shadows", faces.size, doubling);
        workspace.swap("cloud_shade", "cloud_next_shade");
    }
}

fn diffuse_light(workspace: &mut Workspace, grid: UVec3, layers: u32) {
    let columns = grid.with_z(layers);
    let column_count = u64::from(columns.element_product());
    workspace.buffer("cloud_field", 16 * column_count * u64::from(grid.z));
    workspace.buffer("cloud_spans", 8 * column_count);
    workspace.buffer("cloud_columns", 32 * column_count);
    workspace.buffer("cloud_gaps", 64 * (MAX_LAYERS as u64 + 1));
    workspace.texture("cloud_light", Shape::flat(grid.x, grid.y).deep(grid.z * layers).half());
    workspace.run("clouds/seed_field", columns);
    for sweep in 0..shader_constant("LAST_RELAXATIONS") + 2 {
        workspace.run_pass("clouds/relax_field", columns.with_x(grid.x / 2), sweep);
    }
    let underside = Shape::flat(grid.x, grid.y).stacked(1).mipped(UNDERSIDE_LEVELS);
    workspace.texture("cloud_underside", underside);
    workspace.name_level("cloud_underside_top", "cloud_underside", 0);
    workspace.run("clouds/finish_field", columns);
    workspace.make_mips("cloud_underside");
    workspace.run("clouds/join_layers", [256, 1, 1]);
}
