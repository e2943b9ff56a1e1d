//! Each instant's layers of cloud, as the shaders have them.

use glam::{DVec2, DVec3, DVec4, Vec2, Vec4};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::form::Form;
use crate::frame::{TimeSample, View, World};
use crate::light::air::EARTH_RADIUS_M;
use crate::render::layout::on_axis;
use crate::render::shaders::camera::RAYS_PER_BILLOW;
use crate::render::shaders::clouds::{CloudLayer, Cloudscape, MAP_M, NOISE_FIELD_CELLS};
use crate::scene::{CloudLayer as Layer, PlacedGrid};
use crate::table::{mix, smoothstep};

/// Each scale of noise is this many times finer than the last.
const SCALE_RATIO: f64 = 7.3;
/// The weather's noise repeats after this long, by when the wind has moved it elsewhere.
const WEATHER_PERIOD_S: f64 = 1_048_576.0;
/// A map's axes are turned from the wind by this, so that drift never retraces its path.
const MAP_TURN_RAD: f64 = 0.3;
/// As its gaps close, even cumulus gets a base that hangs by this share of its thickness, with scud this deep.
const CLOSED_HANG: f64 = 0.35;
const SCUD_M: f64 = 160.0;
/// A softer edge hides finer shapes, so a pixel needs fewer rays.
const BLUR_PER_SOFTNESS: f32 = 2.0;
/// The shadow maps are finest within this distance of a camera on the ground.
const NEAR_M: f64 = 2000.0;

impl CloudLayer {
    fn new(layer: &Layer, world: &World, sample: &TimeSample) -> Self {
        let form = Form::of(layer);
        let bits = xxh3_64_with_seed(&[layer.pattern as u8], world.seed);
        let start = DVec2::new(f64::from((bits >> 32) as u16), f64::from((bits >> 48) as u16)) / 65_536.0;
        let (thickness_m, variation) = (layer.top_m - layer.base_m, layer.variation as f32);
        let widths_m = DVec4::from_array([0, 1, 2, 3].map(|scale| form.width_m / SCALE_RATIO.powi(scale)));
        let scale = |scale: usize| {
            let drawn_out = DVec3::new(form.along[scale], 1.0, form.tall[scale]);
            let repeats = MAP_M / (f64::from(NOISE_FIELD_CELLS) * widths_m[scale] * drawn_out);
            let risen = repeats.z * form.updraft_m_s * sample.clock.seconds() / MAP_M + start.x;
            repeats.round().with_z(repeats.z).extend(risen.rem_euclid(1.0)).as_vec4()
        };
        let axis = DVec2::from_angle(MAP_TURN_RAD).rotate(layer.wind.axis);
        let in_maps = |point_m: DVec2| on_axis(point_m, axis) / MAP_M;
        let camera_maps = in_maps(sample.view.position_m.truncate());
        let closed = smoothstep(0.6, 1.0, layer.cover);
        let within_layer = |depth_m: f64| (depth_m.min(0.3 * thickness_m) * layer.variation).max(0.01) as f32;
        let base_depth_m = mix(form.base_depth_m, form.base_depth_m.max(SCUD_M), closed);
        let skip_m = |scale: usize, strength: f32| form.skip_widths * widths_m[scale] / f64::from(strength);
        let (large_m, small_m) = (skip_m(0, form.billows[0]), skip_m(1, form.wisps[0]));
        // The base and the top are steeper than any noise, but only a steep ray closes on them fast.
        let longest_skip_m = (0.25 * thickness_m).min(1.7 * base_depth_m);
        Self {
            octaves: bytemuck::cast(form.octaves),
            scales: std::array::from_fn(scale),
            billows: Vec4::from(form.billows),
            wisps: Vec4::new(0.0, form.wisps[0], form.wisps[1], form.wisps[2]),
            widths_m: widths_m.as_vec4(),
            axis: axis.as_vec2(),
            camera_maps: camera_maps.as_vec2(),
            offset: (start + camera_maps - in_maps(layer.wind.drift_m(sample.clock))).fract_gl().as_vec2(),
            smear: -in_maps(layer.wind.velocity_m_s() * sample.span_s).as_vec2(),
            softness: Vec2::from(form.softness) * variation.max(0.01),
            skip_m: DVec2::new(large_m, 1.0 / (1.0 / large_m + 1.0 / small_m))
                .min(DVec2::splat(longest_skip_m))
                .as_vec2(),
            waves: Vec2::new(form.waves, (MAP_M / form.wavelength_m).round() as f32),
            grid_maps: Vec2::ZERO,
            base_m: layer.base_m as f32,
            thickness_m: thickness_m as f32,
            billow_m: widths_m.y as f32 * (1.0 + BLUR_PER_SOFTNESS * form.softness[0]),
            step_m: (form.step_widths * widths_m.y).min(0.07 * thickness_m) as f32,
            plateau: form.plateau,
            cellularity: form.cellularity,
            stretch: form.map_stretch,
            bend: (form.bend * form.width_m / MAP_M) as f32,
            rise: form.rise,
            steepness: form.steepness,
            hang: mix(form.hang, form.hang.max(CLOSED_HANG), closed) as f32 * variation,
            base_depth_m: within_layer(base_depth_m),
            lid_depth_m: within_layer(form.lid_depth_m),
            thinning: form.thinning * variation,
            shear: (form.shear_m / MAP_M) as f32 * variation,
            tearing: form.tearing,
            crisp_excess: form.crisp_excess,
            patchiness: smoothstep(1.5, 4.0, sample.view.position_m.z / layer.top_m) as f32
                * variation
                * (1.0 - smoothstep(0.85, 1.0, layer.cover)) as f32,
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

    /// The same layer, holding nothing but a grid.
    fn holding(self, placed: &PlacedGrid, layer: &Layer, sample: &TimeSample) -> Self {
        let drift_m = layer.wind.velocity_m_s() * sample.clock.elapsed_s + layer.wind.lead_m;
        let from_centre_m = sample.view.position_m.truncate() - placed.center_m - drift_m;
        let cell_m = (placed.size_m / placed.grid.cells.as_dvec3()).min_element();
        // Its light is gathered over the same share of its height as that of cumulus is.
        let widths_m = self.widths_m * (placed.size_m.z / 1300.0) as f32;
        Self {
            widths_m,
            billow_m: widths_m.y,
            axis: Vec2::X,
            offset: (from_centre_m / MAP_M).as_vec2(),
            smear: (-layer.wind.velocity_m_s() * sample.span_s / MAP_M).as_vec2(),
            softness: Vec2::ONE,
            skip_m: Vec2::new(1000.0, 1.0),
            grid_maps: (placed.size_m.truncate() / MAP_M).as_vec2(),
            step_m: (0.4 * cell_m).max(placed.size_m.max_element() / 400.0) as f32,
            patchiness: 0.0,
            extinction_per_m: placed.grid.most_per_m.max(1e-12),
            ..self
        }
    }

    /// Whether a pixel would take more than two rays where the layer meets the horizon. If not, few take two.
    pub(super) fn needs_several_rays(&self, view: &View) -> bool {
        let to_horizon_m = |height_m: f64| (height_m * (2.0 * EARTH_RADIUS_M + height_m)).sqrt();
        let pixel_m =
            (to_horizon_m(view.position_m.z) + to_horizon_m(self.base_m.into())) / view.focal_length_px;
        (pixel_m * RAYS_PER_BILLOW) as f32 * self.variation > 2.0 * self.billow_m
    }
}

impl Cloudscape {
    /// The places beyond the scene's layers repeat its last.
    pub(super) fn new(world: &World, sample: &TimeSample) -> Self {
        let on_device = |layer: &Layer| {
            let laid_out = CloudLayer::new(layer, world, sample);
            let placed = world.cloud_grid.as_ref().filter(|_| layer.holds_grid);
            placed.map_or(laid_out, |placed| laid_out.holding(placed, layer, sample))
        };
        let layers: Vec<_> = world.clouds.iter().map(on_device).collect();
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
            near_m: NEAR_M.hypot(0.5 * sample.view.position_m.z) as f32,
        }
    }
}
