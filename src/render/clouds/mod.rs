//! Each instant's clouds: their weather maps, their shadows and the mean light between them.

mod extent;
mod form;
mod haloes;
mod layers;
mod placed;

use std::sync::Arc;

use glam::Vec2;

use super::mips::make_mips;
use super::shaders::clouds::{
    ApplySlideKernel, Bindings, CLEAR_SUN, CastShadowsKernel, Cloudscape, EDGE_SUN, Gap, HIDDEN_SUN,
    JoinLayersKernel, MakeNoiseKernel, MakeWeatherKernel, PLACED_UNDERSIDE_MAP, SURVEY_RUNGS, SettleKernel,
    SlideSearch, SurveyKernel, TRAIL, TRIED_NUDGES, TRIED_SLIDES, TrySlidesKernel, UNDERSIDE_MAP,
    WeighVeilKernel,
};
use super::shaders::media::THIN_SKY_MAP;
use super::shaders::{atmosphere, base};
use crate::constants::MOST_LAYERS;
use crate::frame::{TimeSample, World};
use crate::gpu::{Buffer, DiskCache, Gpu, GpuError, Kernel, Recorder, Shape, Texture, Unused};
use crate::scene::{CloudGrid, Quality, SunCover, grids};

const NOISE_TEXELS: u32 = 96;
const WEATHER_TEXELS: u32 = 512;
/// Along a side of a shadow map: in a draft, and otherwise.
const SHADOW_TEXELS: [u32; 2] = [128, 256];
const SHADOW_LEVELS: u32 = 7;
const MOST_CLOUD_RAYS: u32 = 16;
const FINAL_SHADOW_FINENESS: u32 = 4;
/// In sizes of the thickest layer's clouds, how far from an edge a sun that is clear or hidden is put.
const SLIDE_MARGIN_SIZES: f64 = 0.2;

/// How many of the shadow maps are the clouds' own.
pub(super) fn map_count(world: &World) -> u32 {
    world.clouds.layers.len() as u32
        + 1
        + if world.clouds.placed.is_empty() { UNDERSIDE_MAP } else { PLACED_UNDERSIDE_MAP }
}

/// The slide that suits the sun of a sequence's first frame.
#[derive(Clone)]
struct Slide {
    opening: Arc<(World, TimeSample)>,
    search: SlideSearch,
    picks: Buffer<u32>,
}

/// The memory that the clouds' passes keep from frame to frame.
#[derive(Default)]
pub(super) struct Clouds {
    noise: Option<Texture>,
    grids: (Vec<Arc<CloudGrid>>, Buffer<f32>),
    masks: extent::Masks,
    haloes: haloes::Haloes,
    slide: Option<Slide>,
    weather: Texture,
    survey: Buffer<Vec2>,
    shadow_maps: Texture,
    gaps: Buffer<[Gap; 2 * (MOST_LAYERS as usize + 1)]>,
}

impl Clouds {
    pub fn prepare(
        &mut self,
        recorder: &mut Recorder,
        cache: &DiskCache,
        (world, sample): (&World, &TimeSample),
        base: &base::Bindings,
        atmosphere: &atmosphere::Bindings,
    ) -> Result<Bindings, GpuError> {
        if world.clouds.is_empty() && world.media.rainfall.is_dry() {
            return Ok(Bindings::unused());
        }
        let noise = self.noise(recorder, cache)?;
        if world.clouds.is_empty() {
            // Showers take their streaks from the noise, and have maps of their own among those of the clouds.
            let cloud_shadow_maps = self.shadow_maps(&recorder.gpu, world);
            return Ok(Bindings { cloud_noise_field: noise, cloud_shadow_maps, ..Bindings::unused() });
        }
        let slide = world.opening.as_ref().and_then(|opening| self.slide(recorder, opening, &noise));
        let clouds = &self.shape(recorder, (world, sample), base, &noise);
        if let Some(Slide { search, picks, .. }) = &slide {
            recorder.run(
                [1, 1, clouds.cloud_layers],
                ApplySlideKernel {
                    slide_search: *search,
                    slide_picks: picks,
                    cloudscape_out: &clouds.cloudscape,
                },
            );
        }
        recorder.run(
            [1, 1, 1 + u32::from(clouds.has_bounded_layers)],
            JoinLayersKernel { base, atmosphere, clouds, cloud_gaps_out: &clouds.cloud_gaps },
        );
        self.haloes.make(recorder, (world, sample), base, &clouds.cloud_weather);
        let own_maps = clouds.cloud_shadow_maps.layers(0..map_count(world));
        let cloud_shadow_maps_out = &own_maps.level(0);
        recorder.run(cloud_shadow_maps_out.size(), CastShadowsKernel { base, clouds, cloud_shadow_maps_out });
        make_mips(recorder, &own_maps);
        Ok(clouds.clone())
    }

    /// All that says where there is cloud.
    fn shape(
        &mut self,
        recorder: &mut Recorder,
        (world, sample): (&World, &TimeSample),
        base: &base::Bindings,
        noise: &Texture,
    ) -> Bindings {
        let (gpu, cloudscape) = (&recorder.gpu, Cloudscape::new(world, sample));
        let (all, count) = (cloudscape.clouds(), world.clouds.layers.len());
        let layers = &all[..count];
        let is_draft = world.film.quality == Quality::Draft;
        let is_fine = layers.iter().any(|layer| layer.needs_several_rays(&sample.view));
        let has_weather_systems = layers.iter().any(|layer| layer.patchiness > 0.0);
        let has_cloud_masks = layers.iter().any(|layer| layer.mask.x > 0.0);
        let has_placed_clouds = all.len() > count;
        let slices = count as u32 + u32::from(has_weather_systems);
        let last_halo = layers.iter().map(|layer| layer.halo_slice).max().filter(|&slice| slice > 0);
        let with_masks =
            if has_cloud_masks { extent::mask_slice(&world.clouds, count) } else { slices.max(1) };
        let all_slices = last_halo.map_or(with_masks, |slice| slice + 2);
        let grids = grids(&world.clouds.placed);
        let clouds = Bindings {
            cloudscape: Buffer::new(gpu, &[cloudscape]),
            cloud_noise_field: noise.clone(),
            cloud_weather: self
                .weather
                .fit(gpu, Shape::flat(WEATHER_TEXELS, WEATHER_TEXELS).stacked(all_slices).half()),
            cloud_grid: self.grids(gpu, &grids),
            cloud_shadow_maps: self.shadow_maps(gpu, world),
            cloud_gaps: self.gaps.fit(gpu, 1),
            has_cloud: true,
            cloud_layers: count as u32,
            has_placed_clouds,
            has_bounded_layers: world.clouds.layers.iter().any(|layer| world.clouds.is_bounded(layer)),
            has_cloud_masks,
            has_weather_systems,
            has_haloes: last_halo.is_some(),
            has_anvils: all.iter().any(|layer| layer.anvil > 0.0),
            has_cloud_waves: all.iter().any(|layer| layer.waves.x > 0.0),
            has_contrails: all.iter().any(|layer| layer.shape == TRAIL),
            has_cloud_grid: !grids.is_empty(),
            is_trying_slides: false,
            step_footprints: if is_draft { 2 } else { 1 },
            shadow_fineness: if world.film.quality == Quality::Final { FINAL_SHADOW_FINENESS } else { 1 },
            most_cloud_rays: if is_fine && !is_draft { MOST_CLOUD_RAYS } else { 1 },
        };
        if count == 0 {
            return clouds;
        }

        // The weather maps, and the threshold and extinction that give each layer its cover and depth.
        let Bindings { cloud_weather, cloudscape: cloudscape_out, cloud_layers, .. } = &clouds;
        let has_cloud_streets = layers.iter().any(|layer| layer.streets.x > 0.0);
        let make_weather = |recorder: &mut Recorder, is_steered| {
            let kernel = MakeWeatherKernel {
                base,
                clouds: &clouds,
                cloud_weather_out: cloud_weather,
                is_steered,
                has_cloud_streets,
            };
            recorder.run(cloud_weather.size().with_z(slices), kernel);
        };
        make_weather(recorder, false);
        let cloud_survey = &self.survey.fit(&recorder.gpu, SURVEY_RUNGS * cloud_layers);
        let unbounded = &Bindings { has_bounded_layers: false, has_cloud_masks: false, ..clouds.clone() };
        recorder.run([1, SURVEY_RUNGS, *cloud_layers], SurveyKernel { clouds: unbounded, cloud_survey });
        recorder.run([1, 1, *cloud_layers], SettleKernel { cloud_survey, cloudscape_out });
        self.masks.make(recorder, &world.clouds, &clouds);
        if layers.iter().any(|layer| layer.at_sun != 0.0) {
            make_weather(recorder, true);
            recorder.run([1, 1, *cloud_layers], WeighVeilKernel { base, clouds: &clouds, cloudscape_out });
        }
        clouds
    }

    fn shadow_maps(&mut self, gpu: &Gpu, world: &World) -> Texture {
        let side = SHADOW_TEXELS[usize::from(world.film.quality != Quality::Draft)];
        let count = map_count(world) + (THIN_SKY_MAP + 1) * u32::from(!world.media.rainfall.is_dry());
        self.shadow_maps.fit(gpu, Shape::flat(side, side).stacked(count).mipped(SHADOW_LEVELS))
    }

    /// None if there is nothing to slide, or the sun is down.
    fn slide(
        &mut self,
        recorder: &mut Recorder,
        opening: &Arc<(World, TimeSample)>,
        noise: &Texture,
    ) -> Option<Slide> {
        if self.slide.as_ref().is_some_and(|slide| Arc::ptr_eq(&slide.opening, opening)) {
            return self.slide.clone();
        }
        let (world, sample) = &**opening;
        let thickest = world.clouds.layers.iter().max_by(|a, b| a.optical_depth.total_cmp(&b.optical_depth));
        let thickest =
            thickest.filter(|_| sample.lighting.sun.apparent.z > sample.altitudes.horizon_rad.sin())?;
        let slide_search = SlideSearch {
            wanted: match world.clouds.sun {
                SunCover::Hidden => HIDDEN_SUN,
                SunCover::Edge => EDGE_SUN,
                SunCover::Clear | SunCover::Any => CLEAR_SUN,
            },
            margin_m: (SLIDE_MARGIN_SIZES * thickest.size_m) as f32,
        };
        let base = &super::base::prepare(world, sample);
        let shaped = self.shape(recorder, (world, sample), base, noise);
        // The same slide must be found at any quality.
        let clouds = &Bindings { is_trying_slides: true, step_footprints: 1, ..shaped };
        let slide_picks = &Buffer::zeroed(&recorder.gpu, 2);
        let passes = 1 + usize::from(slide_search.wanted == EDGE_SUN);
        for (pass_number, tries) in (0..).zip([TRIED_SLIDES, TRIED_NUDGES]).take(passes) {
            let kernel = TrySlidesKernel {
                base,
                clouds,
                slide_search,
                slide_picks,
                pass_number,
                is_for_rough_water: false,
            };
            recorder.run([tries, 1, 1], kernel);
        }
        self.slide =
            Some(Slide { opening: opening.clone(), search: slide_search, picks: slide_picks.clone() });
        self.slide.clone()
    }

    /// Their values, one grid after another.
    fn grids(&mut self, gpu: &Gpu, grids: &[&Arc<CloudGrid>]) -> Buffer<f32> {
        if !self.grids.0.iter().map(Arc::as_ptr).eq(grids.iter().map(|grid| Arc::as_ptr(grid))) {
            let shares: Vec<f32> = grids.iter().flat_map(|grid| &grid.shares).copied().collect();
            let buffer = if shares.is_empty() {
                Buffer::unused()
            } else {
                Buffer::from_bytes(gpu, bytemuck::cast_slice(&shares))
            };
            self.grids = (grids.iter().copied().cloned().collect(), buffer);
        }
        self.grids.1.clone()
    }

    fn noise(&mut self, recorder: &mut Recorder, cache: &DiskCache) -> Result<Texture, GpuError> {
        if let Some(noise) = &self.noise {
            return Ok(noise.clone());
        }
        let shape = Shape::flat(NOISE_TEXELS, NOISE_TEXELS).deep(NOISE_TEXELS).half();
        let [noise] =
            cache.textures(recorder, [shape], (&[MakeNoiseKernel::program()], &[]), |recorder, [made]| {
                recorder.run(shape.size, MakeNoiseKernel { cloud_noise_out: made });
            })?;
        Ok(self.noise.insert(noise).clone())
    }
}
