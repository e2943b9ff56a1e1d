//! Each instant's clouds: their weather maps, their shadows and the mean light between them.

mod form;
mod layers;

use std::sync::Arc;

use glam::{UVec3, Vec2};

use super::mips::make_mips;
use super::shaders::clouds::{
    Bindings, CastShadowsKernel, Cloudscape, Gap, JoinLayersKernel, MakeNoiseKernel, MakeWeatherKernel,
    SURVEY_RUNGS, SettleKernel, SurveyKernel, WeighVeilKernel,
};
use super::shaders::{atmosphere, base};
use crate::constants::MOST_LAYERS;
use crate::frame::{TimeSample, World};
use crate::gpu::{Buffer, DiskCache, Gpu, GpuError, Kernel, Recorder, Shape, Texture, Unused};
use crate::scene::{CloudGrid, Quality};

const NOISE_TEXELS: u32 = 96;
const WEATHER_TEXELS: u32 = 512;
/// Along a side of a shadow map: in a draft, and otherwise.
const SHADOW_TEXELS: [u32; 2] = [128, 256];
const SHADOW_LEVELS: u32 = 7;
const MOST_CLOUD_RAYS: u32 = 16;

/// The memory that the clouds' passes keep from frame to frame.
#[derive(Default)]
pub(super) struct Clouds {
    noise: Option<Texture>,
    grid: Option<(Arc<CloudGrid>, Buffer<f32>)>,
    weather: Texture,
    survey: Buffer<Vec2>,
    shadow_maps: Texture,
    gaps: Buffer<[Gap; MOST_LAYERS as usize + 1]>,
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
        if world.clouds.is_empty() {
            return Ok(Bindings::unused());
        }
        let cloud_noise_field = self.noise(recorder, cache)?;
        let (gpu, cloudscape) = (&recorder.gpu, Cloudscape::new(world, sample));
        let (layers, count) = (&cloudscape.layers[..world.clouds.len()], world.clouds.len() as u32);
        let is_draft = world.film.quality == Quality::Draft;
        let side = SHADOW_TEXELS[usize::from(!is_draft)];
        let is_fine = layers.iter().any(|layer| layer.needs_several_rays(&sample.view));
        let has_weather_systems = layers.iter().any(|layer| layer.patchiness > 0.0);
        let clouds = &Bindings {
            cloudscape: Buffer::new(gpu, &[cloudscape]),
            cloud_noise_field,
            cloud_weather: self.weather.fit(
                gpu,
                Shape::flat(WEATHER_TEXELS, WEATHER_TEXELS)
                    .stacked(count + u32::from(has_weather_systems))
                    .half(),
            ),
            cloud_grid: world
                .cloud_grid
                .as_ref()
                .map_or_else(Buffer::unused, |placed| self.grid(gpu, &placed.grid)),
            cloud_shadow_maps: self
                .shadow_maps
                .fit(gpu, Shape::flat(side, side).stacked(count + 1).mipped(SHADOW_LEVELS)),
            cloud_grid_cells: world.cloud_grid.as_ref().map_or(UVec3::ONE, |placed| placed.grid.cells),
            cloud_gaps: self.gaps.fit(gpu, 1),
            cloud_layers: count,
            has_weather_systems,
            has_anvils: layers.iter().any(|layer| layer.anvil > 0.0),
            has_cloud_waves: layers.iter().any(|layer| layer.waves.x > 0.0),
            has_cloud_grid: world.cloud_grid.is_some(),
            step_footprints: if is_draft { 2 } else { 1 },
            most_cloud_rays: if is_fine && !is_draft { MOST_CLOUD_RAYS } else { 1 },
        };
        self.shape_layers(recorder, base, clouds, layers.iter().any(|layer| layer.at_sun != 0.0));
        let cloud_shadow_maps_out = &clouds.cloud_shadow_maps.level(0);
        recorder.run(cloud_shadow_maps_out.size(), CastShadowsKernel { base, clouds, cloud_shadow_maps_out });
        make_mips(recorder, &clouds.cloud_shadow_maps);
        recorder.run(
            UVec3::ONE,
            JoinLayersKernel { base, atmosphere, clouds, cloud_gaps_out: &clouds.cloud_gaps },
        );
        Ok(clouds.clone())
    }

    fn grid(&mut self, gpu: &Gpu, grid: &Arc<CloudGrid>) -> Buffer<f32> {
        let kept = self.grid.take().filter(|(kept, _)| Arc::ptr_eq(kept, grid));
        let upload = || (grid.clone(), Buffer::from_bytes(gpu, bytemuck::cast_slice(&grid.shares)));
        self.grid.insert(kept.unwrap_or_else(upload)).1.clone()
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

    /// The weather maps, and the threshold and extinction that give each layer its cover and depth.
    fn shape_layers(
        &mut self,
        recorder: &mut Recorder,
        base: &base::Bindings,
        clouds: &Bindings,
        is_steered: bool,
    ) {
        let Bindings { cloud_weather, cloudscape, cloud_layers: layers, .. } = clouds;
        let weather =
            |is_steered| MakeWeatherKernel { base, clouds, cloud_weather_out: cloud_weather, is_steered };
        recorder.run(cloud_weather.size(), weather(false));
        let cloud_survey = &self.survey.fit(&recorder.gpu, SURVEY_RUNGS * layers);
        recorder.run([1, SURVEY_RUNGS, *layers], SurveyKernel { clouds, cloud_survey });
        recorder.run([1, 1, *layers], SettleKernel { cloud_survey, cloudscape_out: cloudscape });
        if is_steered {
            recorder.run(cloud_weather.size(), weather(true));
            recorder.run([1, 1, *layers], WeighVeilKernel { base, clouds, cloudscape_out: cloudscape });
        }
    }
}
