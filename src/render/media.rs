//! The thin media, as the shaders have them, and their shadows.

use glam::{DVec2, DVec3, DVec4, Vec4};

use super::layout::{on_axis, pack};
use super::mips::make_mips;
use super::shaders::base::NOISE_CELLS;
use super::shaders::media::{
    Aurora, Bindings, CastThinShadeKernel, DROPS_PERIOD_S, FindSheddingKernel, Rainfall, SHEDDING_MAP,
    STREAK_ASPECT, STREAK_REPEAT_M, Shower, THIN_BEAM_MAP, THIN_SKY_MAP, TOP_FADING, ThinMedia,
};
use super::shaders::{base, clouds};
use crate::constants::{RAIN_ASYMMETRY, SNOW_ASYMMETRY};
use crate::frame::{TimeSample, World};
use crate::gpu::{Gpu, Recorder, Shape, Texture, Unused};
use crate::light::aurora::{self, AuroraForm};
use crate::light::rainbow::{self, Drops};
use crate::random::random_share;

/// Of rain and of snow, as a whole.
const FALL_SPEEDS_M_S: [f64; 2] = [6.0, 1.1];
/// Near the ground, the wind falls short of the cloud's by this share.
const SLACKENING: f64 = 0.6;
/// No shaft leans farther over than this gradient.
const STEEPEST_SLANT: f64 = 1.1;

#[derive(Default)]
pub(super) struct Media {
    rain_phases: Option<(Drops, Texture)>,
}

impl Aurora {
    fn new(aurora: &aurora::Aurora, seed: u64, sample: &TimeSample) -> Self {
        /// The time in which each scale of fold moves by its own length, and then the rays.
        const TURNOVERS_S: DVec4 = DVec4::new(1500.0, 260.0, 45.0, 14.0);
        let [green_cd_m2, red_cd_m2, violet_cd_m2] = aurora.lines_cd_m2().map(pack);
        let camera_m =
            on_axis(sample.view.position_m.truncate(), aurora.heading) - DVec2::X * aurora.distance_m;
        Self {
            green_cd_m2,
            red_cd_m2,
            violet_cd_m2,
            drifts: (sample.clock.seconds() / TURNOVERS_S)
                .rem_euclid(DVec4::splat(NOISE_CELLS.into()))
                .as_vec4(),
            heading: aurora.heading.as_vec2(),
            camera_m: camera_m.as_vec2(),
            activity: f32::from(aurora.form == AuroraForm::Curtain),
            is_diffuse: (aurora.form == AuroraForm::Diffuse).into(),
            seed: (seed as u32).wrapping_mul(64),
        }
    }
}

impl Rainfall {
    fn new(world: &World, sample: &TimeSample, top_m: f64) -> Self {
        let (rainfall, wind, camera_m) =
            (&world.media.rainfall, world.wind, sample.view.position_m.truncate());
        let [rain_trail_m, snow_trail_m] = FALL_SPEEDS_M_S.map(|fall_m_s| {
            let slant = STEEPEST_SLANT * (SLACKENING * wind.speed_m_s / (fall_m_s * STEEPEST_SLANT)).tanh();
            (wind.heading() * slant * top_m / 2.0).as_vec2()
        });
        let shower = |index: usize| {
            let shower = rainfall.showers.get(index)?;
            let center_m = shower.center_m + wind.carried_m(sample.clock) - camera_m;
            Some(Shower {
                column_m: center_m.extend(shower.radius_m).extend(shower.top_m).as_vec4(),
                extinctions_per_m: shower.rates.extinctions_per_m().extend(0.0).extend(0.0).as_vec4(),
            })
        };
        let sunk_m = FALL_SPEEDS_M_S[0] * sample.clock.seconds() / STREAK_ASPECT;
        let start = DVec3::from_array([0, 1, 2].map(|axis| random_share(world.seed, axis)));
        Self {
            showers: std::array::from_fn(|index| shower(index).unwrap_or_default()),
            trails_m: Vec4::from((rain_trail_m, snow_trail_m)),
            streak_origin: ((camera_m - wind.drift_m(sample.clock)).extend(sunk_m) / STREAK_REPEAT_M + start)
                .fract_gl()
                .as_vec3(),
            shower_count: rainfall.showers.len() as u32,
            place_m: (-camera_m).extend(world.land.place_m).as_vec3(),
            at_place: rainfall.at_place as f32,
            thickest_depth: rainfall.thickest_depth as f32,
            top_m: rainfall.top_m as f32,
            clock: sample.clock.phase(DROPS_PERIOD_S),
            extinctions_per_m: rainfall.rates.extinctions_per_m().as_vec2(),
        }
    }
}

impl Media {
    pub fn prepare(
        &mut self,
        recorder: &mut Recorder,
        (world, sample): (&World, &TimeSample),
        base: &base::Bindings,
        clouds: &clouds::Bindings,
    ) -> Bindings {
        let has_airglow = world.media.airglow_cd_m2.luminance() > 0.0 && sample.shows_night_sky();
        let aurora = world
            .media
            .aurora
            .filter(|_| sample.shows_night_sky())
            .map(|aurora| Aurora::new(&aurora, world.seed, sample));
        let dry = Bindings {
            airglow_cd_m2: pack(world.media.airglow_cd_m2),
            has_airglow,
            aurora: aurora.unwrap_or_default(),
            has_aurora: aurora.is_some(),
            has_glowing_media: has_airglow || aurora.is_some(),
            ..Bindings::unused()
        };
        let rainfall = &world.media.rainfall;
        if rainfall.is_dry() {
            return dry;
        }
        let is_shed = !rainfall.rates.is_dry();
        let tops_m = rainfall.showers.iter().map(|shower| shower.top_m);
        let top_m =
            (1.0 + TOP_FADING) * tops_m.fold(if is_shed { rainfall.ceiling_m } else { 0.0 }, f64::max) + 1.0;
        let all: DVec2 = rainfall.all_rates().map(|rates| rates.extinctions_per_m()).sum();
        let asymmetry = all.dot(DVec2::new(RAIN_ASYMMETRY, SNOW_ASYMMETRY)) / all.element_sum();
        let media = Bindings {
            thin_media: ThinMedia { top_m: top_m as f32, asymmetry: asymmetry as f32 },
            rainfall: Rainfall::new(world, sample, top_m),
            rain_phases: if all.x > 0.0 {
                self.rain_phases(&recorder.gpu, rainfall.drops())
            } else {
                Texture::unused()
            },
            has_scattering_media: true,
            has_rain: all.x > 0.0,
            has_snow: all.y > 0.0,
            is_shed,
            ..dry
        };
        cast_shade(recorder, super::clouds::map_count(world), base, clouds, &media);
        media
    }

    fn rain_phases(&mut self, gpu: &Gpu, drops: Drops) -> Texture {
        self.rain_phases.take_if(|(held, _)| *held != drops);
        let (_, table) = self.rain_phases.get_or_insert_with(|| {
            let phases = rainbow::phase_function(drops);
            let halves =
                [0, 1].into_iter().flat_map(|half| phases.iter().map(move |&phase| pack(phase)[half]));
            let cosines =
                rainbow::drawn_cosines(&phases).into_iter().map(|cosine| Vec4::splat(cosine as f32));
            (
                drops,
                Texture::new(
                    gpu,
                    Shape::flat(phases.len() as u32, 3),
                    &Vec::from_iter(halves.chain(cosines)),
                ),
            )
        });
        table.clone()
    }
}

/// Fills the media's maps, which follow the first so many of the clouds'.
fn cast_shade(
    recorder: &mut Recorder,
    first: u32,
    base: &base::Bindings,
    clouds: &clouds::Bindings,
    media: &Bindings,
) {
    let maps = &clouds.cloud_shadow_maps;
    if media.is_shed {
        let shedding = &maps.layers(first + SHEDDING_MAP..first + THIN_BEAM_MAP);
        let shedding_out = &shedding.level(0);
        recorder.run(shedding_out.size(), FindSheddingKernel { base, clouds, media, shedding_out });
        make_mips(recorder, shedding);
    }
    // These are smooth, and are read with no blur.
    let thin_shade_out = &maps.layers(first + THIN_BEAM_MAP..first + THIN_SKY_MAP + 1).level(0);
    let clouds =
        &clouds::Bindings { cloud_shadow_maps: maps.layers(0..first + THIN_BEAM_MAP), ..clouds.clone() };
    recorder
        .run(thin_shade_out.size().with_z(1), CastThinShadeKernel { base, clouds, media, thin_shade_out });
}
