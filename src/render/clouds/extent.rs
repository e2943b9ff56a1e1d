//! Where each layer is, as the shaders have it: its front, and the mask that its map and the clearings make.

use std::sync::Arc;

use glam::{DVec2, Vec4};

use crate::frame::{TimeSample, World};
use crate::gpu::{Buffer, Recorder, Shape, Texture, Unused};
use crate::render::layout::on_axis;
use crate::render::shaders::clouds::{Bindings, CloudLayer, MakeMaskKernel, MaskPlan};
use crate::scene::{CloudLayer as Layer, CloudMap, Cloudscape};

/// In sizes of a layer's clouds, and in pixels, the radius over which a map is blurred.
const BLUR_SIZES: f64 = 0.55;
const BLUR_PX: f64 = 0.9;
/// Rays skip less far where an edge adds its slope to that of the noise.
const BOUNDED_SKIP: f32 = 0.6;

/// The rectangle that a layer's mask covers at frame 1.
struct MaskArea {
    center_m: DVec2,
    size_m: DVec2,
    blur_m: f64,
}

impl MaskArea {
    fn of(clouds: &Cloudscape, layer: &Layer) -> Option<Self> {
        let map = clouds.map_of(layer);
        let pixel_m = map.map_or(0.0, |map| (map.size_m / map.map.size().as_dvec2()).max_element());
        let blur_m = (BLUR_SIZES * layer.size_m).hypot(BLUR_PX * pixel_m);
        let of_map = map.map(|map| (map.center_m, map.size_m / 2.0 + 2.0 * blur_m));
        let of_clearings = clouds
            .clearings
            .iter()
            .map(|hole| (hole.center_m, DVec2::splat(hole.radius_m + 1.2 * layer.size_m)));
        let corners =
            of_clearings.chain(of_map).map(|(center_m, half_m)| (center_m - half_m, center_m + half_m));
        let (low_m, high_m) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        // The outermost texels go on for ever, so they must be untouched.
        Some(Self { center_m: (low_m + high_m) / 2.0, size_m: 1.01 * (high_m - low_m), blur_m })
    }
}

/// The slice of the weather maps that holds a layer's mask. One of weather systems lies between.
pub(super) fn mask_slice(clouds: &Cloudscape, index: usize) -> u32 {
    (clouds.layers.len() + 1 + index) as u32
}

impl CloudLayer {
    pub(super) fn bounded(self, index: usize, world: &World, sample: &TimeSample) -> Self {
        let (clouds, camera_m) = (&world.clouds, sample.view.position_m.truncate());
        let (layer, map_m) = (&clouds.layers[index], f64::from(self.map_m));
        let front_m =
            layer.front.zip(layer.past_front_m(camera_m, sample.clock)).map(|(front, (inward, past_m))| {
                (on_axis(inward, self.axis.as_dvec2()) * map_m)
                    .extend(past_m)
                    .extend(front.width_m.max(1.0))
                    .as_vec4()
            });
        let mask = MaskArea::of(clouds, layer).map(|area| {
            let camera = 0.5 + (camera_m - layer.wind.carried_m(sample.clock) - area.center_m) / area.size_m;
            Vec4::from(((map_m / area.size_m).as_vec2(), camera.as_vec2()))
        });
        // A level beam crosses the layer about this far off.
        let horizon_m = (2.0 * world.radius_m * layer.top_m).sqrt();
        let toward_m =
            camera_m + sample.lighting.active[0].apparent.truncate().normalize_or_zero() * horizon_m;
        Self {
            front_m: front_m.unwrap_or_default(),
            mask: mask.unwrap_or_default(),
            mask_slice: mask_slice(clouds, index),
            skip_m: self
                .skip_m
                .with_x(self.skip_m.x * if clouds.is_bounded(layer) { BOUNDED_SKIP } else { 1.0 }),
            horizon_cover: (layer.cover * clouds.presence(layer, toward_m, 0.2 * horizon_m, sample.clock))
                as f32,
            ..self
        }
    }
}

/// The maps that are on the device.
#[derive(Default)]
pub(super) struct Masks(Vec<(Arc<CloudMap>, Texture)>);

impl Masks {
    /// Comes after the layers' thresholds are known.
    pub fn make(&mut self, recorder: &mut Recorder, scape: &Cloudscape, clouds: &Bindings) {
        self.0.retain(|(kept, _)| scape.maps.iter().any(|map| Arc::ptr_eq(kept, &map.map)));
        for (index, layer) in (0..).zip(&scape.layers) {
            let Some(area) = MaskArea::of(scape, layer) else { continue };
            let map = scape.map_of(layer);
            let cloud_map = &map.map_or_else(Texture::unused, |map| self.texture(recorder, &map.map));
            let holes = scape
                .clearings
                .iter()
                .map(|hole| (hole.center_m - area.center_m).extend(hole.radius_m).extend(0.0));
            let holes: Vec<Vec4> = holes.map(|hole| hole.as_vec4()).chain([Vec4::ZERO]).collect();
            let kernel = MakeMaskKernel {
                clouds,
                mask_plan: MaskPlan {
                    size_m: area.size_m.as_vec2(),
                    center_m: map.map_or(DVec2::ZERO, |map| map.center_m - area.center_m).as_vec2(),
                    map_size_m: map.map_or(DVec2::ONE, |map| map.size_m).as_vec2(),
                    beyond: map.map_or(1.0, |map| map.beyond as f32),
                    blur_m: area.blur_m as f32,
                    layer: index,
                    clearings: scape.clearings.len() as u32,
                },
                clearings_m: &Buffer::new(&recorder.gpu, &holes),
                cloud_map,
                cloud_mask_out: &clouds.cloud_weather,
                has_cloud_map: map.is_some(),
            };
            recorder.run(clouds.cloud_weather.size().with_z(1), kernel);
        }
    }

    fn texture(&mut self, recorder: &Recorder, map: &Arc<CloudMap>) -> Texture {
        if let Some((_, texture)) = self.0.iter().find(|(kept, _)| Arc::ptr_eq(kept, map)) {
            return texture.clone();
        }
        let texture =
            Texture::new(&recorder.gpu, Shape::flat(map.size().x, map.size().y).bytes(true), map.greys());
        self.0.push((map.clone(), texture.clone()));
        texture
    }
}
