//! The flashes of one exposure: where they strike, their light, and the pass that draws their channels.

use glam::{DVec2, DVec3, UVec4, Vec2, Vec4};

use super::Instant;
use super::layout::pack;
use super::shaders::expose::{ChannelsKernel, Spark};
use super::shaders::film::{MOST_TRAIL_STEPS, WIDEST_SPLAT_PX};
use super::shaders::media::{Flash as Lines, Lightning, SeatFlashesKernel, TRUNK_NODES};
use super::shaders::{base, clouds, film, media};
use crate::constants::MOST_FLASHES;
use crate::frame::{Channel, Flash, TimeSample, World};
use crate::gpu::{Buffer, GpuError, Recorder};
use crate::light::air::VISIBILITY_DEPTH;
use crate::light::spectrum::Spectrum;

/// Over sunlight's. Hot air is bluish, and the red line of the rain's hydrogen turns that to lilac.
const COLOUR: DVec3 = DVec3::new(1.08, 0.9, 1.3);
/// Of the light of a flash that leaves its cloud, the channel gives this share.
const CHANNEL_SHARE: f64 = 0.3;
/// A channel is drawn as if it came no closer than this.
const NEAREST_M: f64 = 30.0;
const MOST_SPARK_PARTS: f64 = 64.0;

/// The straight pieces of all the channels.
#[derive(Default)]
pub(super) struct Sparks(Vec<Spark>);

/// Where each flash is, east and north of the camera.
fn seats_m(
    recorder: &mut Recorder,
    sample: &TimeSample,
    base: &base::Bindings,
    clouds: &clouds::Bindings,
) -> Result<Vec<DVec2>, GpuError> {
    let flashes = &sample.flashes;
    let mut seats_m: Vec<DVec2> =
        flashes.iter().map(|flash| flash.center_m - sample.view.position_m.truncate()).collect();
    if clouds.has_cloud && flashes.iter().any(|flash| flash.seeks_cloud) {
        let flash_seeds = UVec4::from_array(std::array::from_fn(|index| {
            flashes.get(index).map_or(0, |flash| flash.seed as u32)
        }));
        let flash_seats_out = &Buffer::<Vec2>::zeroed(&recorder.gpu, MOST_FLASHES);
        recorder.run(
            [1, 1, flashes.len() as u32],
            SeatFlashesKernel { base, clouds, flash_seeds, flash_seats_out },
        );
        let drawn = recorder.read(flash_seats_out, MOST_FLASHES).wait()?;
        for ((seat_m, flash), drawn_m) in
            seats_m.iter_mut().zip(flashes).zip(bytemuck::cast_slice::<u8, Vec2>(&drawn))
        {
            if flash.seeks_cloud {
                *seat_m = drawn_m.as_dvec2();
            }
        }
    }
    Ok(seats_m)
}

impl Sparks {
    /// Adds a flash's channel, and returns it as a light.
    fn add(&mut self, world: &World, flash: &Flash, seat_m: DVec2, camera_m: DVec2) -> Lines {
        let terrain_m = world.land.terrain.as_ref().and_then(|terrain| terrain.height_m(seat_m + camera_m));
        let ground_m = terrain_m.map_or(0.0, |height_m| (height_m - world.floor_m).max(0.0));
        let channel = Channel::new(flash, [ground_m, world.media.rainfall.top_m]);
        let placed = |point_m: DVec3, intensity_cd: f64| {
            let level_m = seat_m + point_m.truncate();
            level_m
                .extend(point_m.z - level_m.length_squared() / (2.0 * world.radius_m))
                .extend(intensity_cd)
                .as_vec4()
        };
        let trunk_m = &channel.trunk_m;
        let channel_cd = flash.intensity_cd * CHANNEL_SHARE * f64::from(!trunk_m.is_empty());
        let weights =
            channel.sparks.iter().map(|spark| spark.brightness * spark.ends_m[0].distance(spark.ends_m[1]));
        let total: f64 = weights.clone().sum();
        self.0.extend(channel.sparks.iter().zip(weights).map(|(spark, weight)| Spark {
            start_m: placed(spark.ends_m[0], 0.0).truncate(),
            end_m: placed(spark.ends_m[1], 0.0).truncate(),
            intensity_cd: (channel_cd * weight / total) as f32,
        }));
        let pieces = TRUNK_NODES as usize - 1;
        let node_m =
            |node: usize| trunk_m.get(node * (trunk_m.len() / pieces)).copied().unwrap_or(channel.glow_m[0]);
        let trunk: [Vec4; _] = std::array::from_fn(|node| {
            placed(node_m(node), channel_cd * f64::from(node < pieces) / pieces as f64)
        });
        let [glow_start, glow_end] =
            channel.glow_m.map(|end_m| placed(end_m, flash.intensity_cd - channel_cd));
        Lines { lines: [glow_start, glow_end, trunk[0].with_w(channel_cd as f32), trunk[pieces]], trunk }
    }

    /// Gives `media` the flashes of an instant, if it has any.
    pub fn strike(
        recorder: &mut Recorder,
        (world, sample): (&World, &TimeSample),
        base: &base::Bindings,
        clouds: &clouds::Bindings,
        media: &mut media::Bindings,
    ) -> Result<Self, GpuError> {
        let mut sparks = Self::default();
        if sample.flashes.is_empty() {
            return Ok(sparks);
        }
        let mut flashes = [Lines::default(); _];
        for ((lines, flash), seat_m) in
            flashes.iter_mut().zip(&sample.flashes).zip(seats_m(recorder, sample, base, clouds)?)
        {
            *lines = sparks.add(world, flash, seat_m, sample.view.position_m.truncate());
        }
        let extinction_per_m = (VISIBILITY_DEPTH / world.visibility_m) as f32;
        media.lightning = Lightning { flashes, count: sample.flashes.len() as u32, extinction_per_m };
        (media.flash_colour, media.is_flashlit) =
            (pack(Spectrum::from_reflectance(COLOUR).at_luminance(1.0)), true);
        Ok(sparks)
    }

    /// Adds them to a tile.
    pub fn draw(
        &self,
        recorder: &mut Recorder,
        sample: &TimeSample,
        instant: &Instant,
        film: &film::Bindings,
        splat_sums: &Buffer<u32>,
    ) {
        let eye_m = DVec3::Z * sample.view.position_m.z;
        let distance_m = |spark: &Spark| spark.start_m.as_dvec3().distance(eye_m).max(NEAREST_M);
        let Some(nearest_m) = self.0.iter().map(distance_m).reduce(f64::min) else { return };
        let length_rad = |spark: &Spark| f64::from(spark.start_m.distance(spark.end_m)) / distance_m(spark);
        let longest_px = self.0.iter().map(length_rad).fold(0.0, f64::max) * sample.view.focal_length_px;
        let spark_parts = (2.0 * longest_px / MOST_TRAIL_STEPS).ceil().clamp(1.0, MOST_SPARK_PARTS) as u32;
        let Instant { base, atmosphere, terrain, sky, clouds, media, camera, .. } = instant;
        let sparks = &Buffer::new(&recorder.gpu, &self.0);
        for pass_number in 0..2 {
            let kernel = ChannelsKernel {
                base,
                atmosphere,
                terrain,
                sky,
                clouds,
                media,
                camera,
                film,
                sparks,
                splat_sums,
                spark_parts,
                pass_number,
                sparks_cd: self.0.iter().map(|spark| spark.intensity_cd).sum(),
                nearest_spark_m: nearest_m as f32,
                is_for_rough_water: false,
            };
            recorder.run([self.0.len() as u32, spark_parts, WIDEST_SPLAT_PX], kernel);
        }
    }
}
