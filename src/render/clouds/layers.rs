//! Each instant's layers of cloud, as the shaders have them.

use glam::{DVec2, DVec3, DVec4, Vec2, Vec4};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::form::Form;
use super::haloes;
use crate::frame::{TimeSample, View, World};
use crate::light::air::EARTH_RADIUS_M;
use crate::render::layout::on_axis;
use crate::render::shaders::camera::RAYS_PER_BILLOW;
use crate::render::shaders::clouds::{CloudLayer, Cloudscape, MAP_M, NOISE_FIELD_CELLS};
use crate::scene::CloudLayer as Layer;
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
/// Streets are this many sizes apart, if the weather map can hold them.
const STREET_WIDTHS: f64 = 3.2;
const NARROWEST_STREET_M: f64 = 1100.0;
impl CloudLayer {
    /// Lengths on its map are those of clouds of the usual size. Another size only changes the side of the map, about
    /// the origin, so that a small change of size is a small change of the picture.
    pub(super) fn new(layer: &Layer, form: &Form, scene_seed: u64, sample: &TimeSample) -> Self {
        let ordinal = if layer.seed.is_some() { 0 } else { layer.ordinal };
        let pattern = [layer.kind as u8, ordinal];
        let bits =
            xxh3_64_with_seed(&pattern[..1 + usize::from(ordinal > 0)], layer.seed.unwrap_or(scene_seed));
        let usual_size_m = layer.usual_size_m();
        let map_m = MAP_M * layer.size_m / usual_size_m;
        let start = DVec2::new(f64::from((bits >> 32) as u16), f64::from((bits >> 48) as u16)) / 65_536.0;
        let (thickness_m, variation) = (layer.top_m - layer.base_m, layer.variation as f32);
        let widths_m = DVec4::from_array([0, 1, 2, 3].map(|scale| layer.size_m / SCALE_RATIO.powi(scale)));
        let scale = |scale: usize| {
            let drawn_out = DVec3::new(form.along[scale], 1.0, form.tall[scale]);
            let width_m = usual_size_m / SCALE_RATIO.powi(scale as i32);
            let repeats = MAP_M / (f64::from(NOISE_FIELD_CELLS) * width_m * drawn_out);
            let risen = repeats.z * form.updraft_m_s * sample.clock.seconds() / MAP_M + start.x;
            repeats.round().with_z(repeats.z).extend(risen.rem_euclid(1.0)).as_vec4()
        };
        let axis = DVec2::from_angle(MAP_TURN_RAD).rotate(layer.wind.axis);
        let in_maps = |point_m: DVec2| on_axis(point_m, axis) / map_m;
        let camera_maps = in_maps(sample.view.position_m.truncate());
        let drift = on_axis(layer.wind.earlier_drift_m(sample.clock), axis) / MAP_M
            + in_maps(layer.wind.carried_m(sample.clock) + layer.offset_m);
        let street_m = (STREET_WIDTHS * usual_size_m).max(NARROWEST_STREET_M);
        let streets = (on_axis(layer.wind.axis.perp(), axis) * MAP_M / street_m).round();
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
            offset: (start + camera_maps - drift).fract_gl().as_vec2(),
            smear: -in_maps(layer.wind.velocity_m_s() * sample.span_s).as_vec2(),
            softness: Vec2::from(form.softness) * variation.max(0.01),
            skip_m: DVec2::new(large_m, 1.0 / (1.0 / large_m + 1.0 / small_m))
                .min(DVec2::splat(longest_skip_m))
                .as_vec2(),
            waves: Vec2::new(form.waves, (MAP_M / form.wavelength_m).round() as f32),
            streets: DVec3::new(layer.streets, streets.x, streets.y).as_vec3(),
            map_m: map_m as f32,
            base_m: layer.base_m as f32,
            thickness_m: thickness_m as f32,
            billow_m: widths_m.y as f32 * (1.0 + BLUR_PER_SOFTNESS * form.softness[0]),
            step_m: (form.step_widths * widths_m.y).min(0.07 * thickness_m) as f32,
            plateau: form.plateau,
            cellularity: form.cellularity,
            stretch: form.map_stretch,
            bend: (form.bend * usual_size_m / MAP_M) as f32,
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
            evenness: form.evenness,
            variation,
            cover: layer.cover as f32,
            optical_depth: layer.optical_depth as f32,
            at_sun: layer.at_sun as f32,
            is_sun_veil: layer.is_sun_veil.into(),
            seed: bits as u32,
            clock: sample.clock.phase(WEATHER_PERIOD_S),
            ..Self::default()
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
    pub(super) fn new(world: &World, sample: &TimeSample) -> Self {
        let sheets = world.clouds.layers.iter().enumerate().map(|(index, layer)| CloudLayer {
            crystals: layer.crystals.as_vec3(),
            halo_slice: haloes::slice(&world.clouds, index).unwrap_or(0),
            ..CloudLayer::new(layer, &Form::of(layer), world.seed, sample).bounded(index, world, sample)
        });
        let mut placed: Vec<_> =
            world.clouds.placed.iter().map(|cloud| CloudLayer::placed(cloud, world, sample)).collect();
        placed.sort_by(|a, b| a.widths_m.x.total_cmp(&b.widths_m.x));
        let layers: Vec<_> = sheets.chain(placed.iter().copied()).collect();
        let catching = |layer: &CloudLayer| layer.cover * layer.optical_depth.min(10.0);
        let lit_height_m = layers
            .iter()
            .map(|layer| catching(layer) * (layer.base_m + 0.5 * layer.thickness_m))
            .sum::<f32>()
            / layers.iter().map(catching).sum::<f32>();
        Self {
            layers: std::array::from_fn(|index| layers[index.min(layers.len() - 1)]),
            balls_m: std::array::from_fn(|index| layers[index.min(layers.len() - 1)].ball_m),
            count: layers.len() as u32,
            has_ice: layers.iter().any(|layer| layer.ice > 0.0).into(),
            place_m: (-sample.view.position_m).with_z(world.land.place_m).as_vec3(),
            to_sun: sample.lighting.sun.apparent.as_vec3(),
            top_m: layers.iter().map(|layer| layer.base_m + layer.thickness_m).fold(0.0, f32::max),
            base_m: layers.iter().map(|layer| layer.base_m).fold(f32::MAX, f32::min),
            placed_base_m: placed.iter().map(|layer| layer.base_m).reduce(f32::min).unwrap_or_default(),
            lit_height_m,
        }
    }

    /// The layers, and then the placed clouds.
    pub(super) fn clouds(&self) -> &[CloudLayer] {
        &self.layers[..self.count as usize]
    }
}
