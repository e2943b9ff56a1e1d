//! Each instant's layers of cloud, as the shaders have them.

use glam::{DVec2, DVec3, UVec3, Vec3};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::kinds::Form;
use crate::frame::{TimeSample, View, World};
use crate::light::air::EARTH_RADIUS_M;
use crate::render::layout::on_axis;
use crate::render::shaders::camera::RAYS_PER_BILLOW;
use crate::render::shaders::clouds::{CloudLayer, Cloudscape};
use crate::scene::CloudLayer as Layer;
use crate::table::smoothstep;

/// Bumps along one side of the billow texture.
const BILLOWS_PER_SIDE: f64 = 6.0;
/// Each scale of billows over the largest.
const BILLOW_SCALES: DVec3 = DVec3::new(1.0, 4.7, 21.0);
/// The weather's noise repeats after this long, by when the wind has moved it elsewhere.
const WEATHER_PERIOD_S: f64 = 1_048_576.0;
/// A tile's axes are turned from the wind by this, so that drift never retraces its path.
const TILE_TURN_RAD: f64 = 0.3;

impl CloudLayer {
    fn new(layer: &Layer, world: &World, sample: &TimeSample) -> Self {
        let form = Form::of(layer.kind);
        let bits = xxh3_64_with_seed(&[layer.pattern as u8], world.seed);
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
            base_m: layer.base_m as f32,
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
    pub(super) fn needs_several_rays(&self, view: &View) -> bool {
        let to_horizon_m = |height_m: f64| (height_m * (2.0 * EARTH_RADIUS_M + height_m)).sqrt();
        let pixel_m =
            (to_horizon_m(view.position_m.z) + to_horizon_m(self.base_m.into())) / view.focal_length_px;
        pixel_m as f32 * self.variation * RAYS_PER_BILLOW as f32 > 2.0 * self.billow_m
    }

    /// How many of the grid's cells a beam crosses on its way through.
    pub(super) fn cells_crossed(&self, beam: Vec3, grid: UVec3) -> f32 {
        let sideways_m = self.thickness_m * beam.truncate().length() / beam.z.abs().max(1e-6);
        (sideways_m / self.tile_m * grid.x as f32).max(grid.z as f32)
    }
}

impl Cloudscape {
    /// The places beyond the scene's layers repeat its last.
    pub(super) fn new(world: &World, sample: &TimeSample) -> Self {
        let layers: Vec<_> = world.clouds.iter().map(|layer| CloudLayer::new(layer, world, sample)).collect();
        let catching = |layer: &CloudLayer| layer.cover * layer.optical_depth.min(10.0);
        let lit_height_m = layers
            .iter()
            .map(|layer| catching(layer) * (layer.base_m + 0.5 * layer.thickness_m))
            .sum::<f32>()
            / layers.iter().map(catching).sum::<f32>();
        Self {
            layers: std::array::from_fn(|index| layers[index.min(layers.len() - 1)]),
            place_m: (-sample.view.position_m).with_z(world.land.place_m).as_vec3(),
            to_sun: sample.lighting.sun.apparent.as_vec3(),
            top_m: layers.iter().map(|layer| layer.base_m + layer.thickness_m).fold(0.0, f32::max),
            lit_height_m,
        }
    }
}
