//! Each instant's clouds: their weather maps, their shadows and the light within them.

mod kinds;
mod layers;

use glam::{UVec2, UVec3, Vec2, Vec4};

use super::mips::make_mips;
use super::shaders::clouds::{
    Bindings, CastShadowsKernel, Cloudscape, FillCellsKernel, FinishFieldKernel, GRID_LEVELS, Gap,
    JoinLayersKernel, LAST_RELAXATIONS, MakeBillowsKernel, MakeWeatherKernel, RelaxFieldKernel, SURVEY_RUNGS,
    SeedFieldKernel, SettleKernel, SurveyKernel, WeighVeilKernel,
};
use super::shaders::{atmosphere, base};
use crate::constants::MOST_LAYERS;
use crate::frame::{TimeSample, World};
use crate::gpu::{Buffer, DiskCache, GpuError, Kernel, Recorder, Shape, Texture, Unused};
use crate::scene::Quality;

const BILLOW_TEXELS: u32 = 96;
const WEATHER_TEXELS: u32 = 512;
/// Cells along a side of the light grid: in a draft, and otherwise.
const GRID_SIDES: [u32; 2] = [96, 192];
/// A grazing beam is followed for this many doublings of a cell.
const MOST_DOUBLINGS: u32 = 9;
/// As many as halve the light grid exactly.
const UNDERSIDE_LEVELS: u32 = 6;

/// The memory that the clouds' passes keep from frame to frame.
#[derive(Default)]
pub(super) struct Clouds {
    billows: Option<Texture>,
    weather: Texture,
    survey: Buffer<Vec2>,
    cells: Texture,
    shades: [Texture; 2],
    field: Buffer<Vec4>,
    spans: Buffer<UVec2>,
    columns: Buffer<[Vec4; 2]>,
    gaps: Buffer<[Gap; MOST_LAYERS as usize + 1]>,
    light: Texture,
    underside: Texture,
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
        let cloud_billows = self.billows(recorder, cache)?;
        let (gpu, cloudscape) = (&recorder.gpu, Cloudscape::new(world, sample));
        let (layers, count) = (&cloudscape.layers[..world.clouds.len()], world.clouds.len() as u32);
        let is_draft = world.film.quality == Quality::Draft;
        let grid = UVec2::splat(GRID_SIDES[usize::from(!is_draft)]).extend(GRID_LEVELS);
        let level = Shape::flat(grid.x, grid.y);
        let is_fine = layers.iter().any(|layer| layer.needs_several_rays(&sample.view));
        let mut clouds = Bindings {
            cloudscape: Buffer::new(gpu, &[cloudscape]),
            cloud_billows,
            cloud_weather: self
                .weather
                .fit(gpu, Shape::flat(WEATHER_TEXELS, WEATHER_TEXELS).stacked(count).half()),
            cloud_cells: self.cells.fit(gpu, level.deep(grid.z * count).scalar()),
            cloud_shade: self.shades[0].fit(gpu, face_shape(grid, count)),
            cloud_light: self.light.fit(gpu, level.deep(grid.z * count).half()),
            cloud_underside: self.underside.fit(gpu, level.stacked(1).mipped(UNDERSIDE_LEVELS)),
            cloud_gaps: self.gaps.fit(gpu, 1),
            cloud_layers: count,
            has_weather_systems: layers.iter().any(|layer| layer.patchiness > 0.0),
            has_anvils: layers.iter().any(|layer| layer.anvil > 0.0),
            step_footprints: if is_draft { 2 } else { 1 },
            most_cloud_rays: if is_fine && !is_draft { 4 } else { 1 },
        };
        self.shape_layers(recorder, base, &clouds, layers.iter().any(|layer| layer.at_sun != 0.0));
        let beam = sample.lighting.active[0].apparent.as_vec3();
        let cells_crossed = layers.iter().map(|layer| layer.cells_crossed(beam, grid)).fold(0.0, f32::max);
        let doublings = (cells_crossed.log2().ceil() as u32).min(MOST_DOUBLINGS);
        self.cast_shadows(recorder, base, &mut clouds, grid, doublings);
        self.diffuse_light(recorder, base, atmosphere, &clouds, grid);
        Ok(clouds)
    }

    fn billows(&mut self, recorder: &mut Recorder, cache: &DiskCache) -> Result<Texture, GpuError> {
        if let Some(billows) = &self.billows {
            return Ok(billows.clone());
        }
        let shape = Shape::flat(BILLOW_TEXELS, BILLOW_TEXELS).deep(BILLOW_TEXELS).half();
        let [billows] = cache.textures(
            recorder,
            [shape],
            (&[MakeBillowsKernel::program()], &[]),
            |recorder, [made]| {
                recorder.run(shape.size, MakeBillowsKernel { cloud_billows_out: made });
            },
        )?;
        Ok(self.billows.insert(billows).clone())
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

    fn cast_shadows(
        &mut self,
        recorder: &mut Recorder,
        base: &base::Bindings,
        clouds: &mut Bindings,
        grid: UVec3,
        doublings: u32,
    ) {
        recorder
            .run(clouds.cloud_cells.size(), FillCellsKernel { clouds, cloud_cells_out: &clouds.cloud_cells });
        let mut next = self.shades[1].fit(&recorder.gpu, face_shape(grid, clouds.cloud_layers));
        for pass_number in 0..=doublings {
            let is_first_step = pass_number == 0;
            recorder.run(
                next.size(),
                CastShadowsKernel { base, clouds, cloud_next_shade_out: &next, is_first_step, pass_number },
            );
            std::mem::swap(&mut clouds.cloud_shade, &mut next);
        }
    }

    fn diffuse_light(
        &mut self,
        recorder: &mut Recorder,
        base: &base::Bindings,
        atmosphere: &atmosphere::Bindings,
        clouds: &Bindings,
        grid: UVec3,
    ) {
        let columns = grid.with_z(clouds.cloud_layers);
        let cloud_field = &self.field.fit(&recorder.gpu, columns.element_product() * grid.z);
        let cloud_spans = &self.spans.fit(&recorder.gpu, columns.element_product());
        let cloud_columns = &self.columns.fit(&recorder.gpu, columns.element_product());
        recorder.run(columns, SeedFieldKernel { clouds, cloud_field, cloud_spans });
        for pass_number in 0..LAST_RELAXATIONS + 2 {
            recorder.run(
                columns.with_x(grid.x / 2),
                RelaxFieldKernel { base, clouds, cloud_field, cloud_spans, pass_number },
            );
        }
        let finish = FinishFieldKernel {
            base,
            clouds,
            cloud_field,
            cloud_spans,
            cloud_columns,
            cloud_light_out: &clouds.cloud_light,
            cloud_underside_top_out: &clouds.cloud_underside.level(0),
        };
        recorder.run(columns, finish);
        make_mips(recorder, &clouds.cloud_underside);
        let join =
            JoinLayersKernel { base, atmosphere, clouds, cloud_columns, cloud_gaps_out: &clouds.cloud_gaps };
        recorder.run(UVec3::ONE, join);
    }
}

/// The lower and upper faces of each layer's cells.
fn face_shape(grid: UVec3, layers: u32) -> Shape {
    Shape::flat(grid.x, grid.y).deep((grid.z + 1) * layers).scalar()
}
