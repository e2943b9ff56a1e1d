//! The path tracer: ground truth over the same air, clouds and surfaces.

use glam::UVec2;

use super::Instant;
use super::shaders::film::Tile;
use super::shaders::reference::{
    Bindings, CLOUD_EXAMPLES, LAST_BUSY_PASS, NEXT_PATH, PATH_COUNTERS, PathRecord, SUMS_PER_CELL,
    SampleCloudKernel, TakeWalksKernel, TraceKernel, Tracing,
};
use crate::frame::{FilmStock, World};
use crate::gpu::{Buffer, Gpu, GpuError, Mapped, Recorder, Shape, Texture, Unused};
use crate::scene::Quality;

/// How many paths are under way at once, on a GPU and on a CPU. It changes no result.
const SLOTS: [u32; 2] = [3 << 16, 1 << 12];
const SLOTS_PER_WALKER: u32 = 2;
/// Between two looks at whether all paths are done.
const PASSES_PER_ROUND: u32 = 8;
/// Paths are numbered in 32 bits.
const MOST_PATHS_IN_A_RUN: u32 = 1 << 31;
/// No wave stands this high above its patch's level.
const HIGHEST_CREST_M: f64 = 40.0;
/// In a pixel at `reference` quality, unless the scene says.
const REFERENCE_PATHS: u32 = 256;
/// A row that is read back is a multiple of 256 bytes.
const SHORTEST_READ_TEXELS: u32 = 64;

/// What paths are traced through.
#[derive(Clone, Copy)]
pub(super) struct Cells {
    pub count: UVec2,
    /// The side of each, and the picture's row at which the first starts.
    pub side_px: u32,
    pub first_row_px: u32,
    /// Whether they are the texels of the light meter's probe instead.
    pub is_probe: bool,
}

impl Cells {
    /// Where the light of so many paths in each is added up.
    pub fn empty_sums(&self, gpu: &Gpu, paths_per_cell: u32) -> Bindings {
        let path_sums = Buffer::zeroed(gpu, PATH_COUNTERS + 2 * SUMS_PER_CELL * self.count.element_product());
        Bindings { path_sums, paths_per_cell, ..Bindings::unused() }
    }
}

/// In each pixel and time sample. It is 0 at any quality but `reference`.
pub(super) fn paths_per_pixel(stock: &FilmStock) -> u32 {
    stock.paths_per_pixel.unwrap_or(REFERENCE_PATHS) * u32::from(stock.quality == Quality::Reference)
}

/// Is told from time to time what share of a frame's paths has been traced.
pub(super) type Watcher = Box<dyn Fn(f64) + Send + Sync>;

#[derive(Default)]
pub(super) struct PathTracer {
    /// Between runs, none has a path or a walk that is not done.
    records: Buffer<PathRecord>,
    pub watcher: Option<Watcher>,
    /// Of the present frame.
    traced_paths: u64,
    planned_paths: u64,
}

impl PathTracer {
    pub fn plan(&mut self, paths: u64) {
        (self.traced_paths, self.planned_paths) = (0, paths);
    }

    pub fn plan_more(&mut self, paths: i64) {
        self.planned_paths = self.planned_paths.saturating_add_signed(paths);
    }

    /// The light of a tile's pixels in one time sample, if they are to be traced.
    pub fn trace_tile(
        &mut self,
        recorder: &mut Recorder,
        (world, instant): (&World, &Instant),
        tile: &Tile,
    ) -> Result<Bindings, GpuError> {
        let paths = paths_per_pixel(&world.film);
        if paths == 0 {
            return Ok(Bindings::unused());
        }
        let count = instant.camera.camera.size.with_y(tile.rows);
        let cells = Cells { count, side_px: 1, first_row_px: tile.first_row, is_probe: false };
        let (sums, first) = (cells.empty_sums(&recorder.gpu, paths), tile.sample_index * paths);
        self.trace(recorder, (world, instant), cells, first..first + paths, &sums)?;
        Ok(Bindings { is_path_traced: true, ..sums })
    }

    /// Adds to `sums` those of each cell's paths that have these numbers.
    pub fn trace(
        &mut self,
        recorder: &mut Recorder,
        (world, instant): (&World, &Instant),
        cells: Cells,
        numbers: std::ops::Range<u32>,
        sums: &Bindings,
    ) -> Result<(), GpuError> {
        let water_top_m = world.water.iter().map(|patch| patch.level_m + HIGHEST_CREST_M).fold(0.0, f64::max);
        let (cell_count, slots) =
            (cells.count.element_product(), SLOTS[usize::from(recorder.gpu.is_software())]);
        let reference = &Bindings {
            has_collisions: instant.clouds.has_cloud || instant.media.has_scattering_media,
            ..sums.clone()
        };
        let per_run = MOST_PATHS_IN_A_RUN / cell_count;
        for first_path in numbers.clone().step_by(per_run as usize) {
            let path_count = per_run.min(numbers.end - first_path) * cell_count;
            let tracing = Tracing {
                cells: cells.count,
                first_row_px: cells.first_row_px,
                cell_px: cells.side_px,
                first_path,
                path_count,
                slots: slots.min(path_count),
                seed: world.seed as u32,
                surface_top_m: instant.terrain.terrain.top_m.max(water_top_m as f32),
            };
            self.run(recorder, instant, (tracing, cells.is_probe), reference)?;
            self.traced_paths += u64::from(path_count);
        }
        Ok(())
    }

    fn run(
        &mut self,
        recorder: &mut Recorder,
        instant: &Instant,
        (tracing, is_for_probe): (Tracing, bool),
        reference: &Bindings,
    ) -> Result<(), GpuError> {
        let Instant { base, atmosphere, terrain, celestial, clouds, media, water, camera, .. } = instant;
        let path_records = &self.records.fit(&recorder.gpu, tracing.slots);
        for pass_number in 0.. {
            let kernel = TraceKernel {
                base,
                atmosphere,
                terrain,
                celestial,
                clouds,
                media,
                water,
                camera,
                reference,
                tracing,
                path_records,
                pass_number,
                is_for_probe,
            };
            recorder.run([tracing.slots, 1, 1], kernel);
            if reference.has_collisions {
                recorder.run(
                    [tracing.slots.div_ceil(SLOTS_PER_WALKER), 1, 1],
                    TakeWalksKernel {
                        base,
                        atmosphere,
                        clouds,
                        media,
                        reference,
                        tracing,
                        path_records,
                        pass_number,
                    },
                );
            }
            recorder.submit();
            if (pass_number + 1) % PASSES_PER_ROUND == 0 {
                let counters = recorder.read(&reference.path_sums, PATH_COUNTERS).wait()?;
                let counter = |index: u32| bytemuck::cast_slice::<u8, u32>(&counters)[index as usize];
                if counter(LAST_BUSY_PASS) < pass_number {
                    break;
                }
                let started = self.traced_paths + u64::from(counter(NEXT_PATH).min(tracing.path_count));
                self.watcher.iter().for_each(|watch| watch(started as f64 / self.planned_paths as f64));
            }
        }
        Ok(())
    }
}

/// Examples of the light in an instant's one layer of cloud, as `shaders/reference/sample_cloud.wesl` lays them out.
pub(super) fn sample_cloud(recorder: &mut Recorder, instant: &Instant) -> Result<Mapped, GpuError> {
    let Instant { base, atmosphere, clouds, media, .. } = instant;
    let cloud_examples = &Buffer::zeroed(&recorder.gpu, CLOUD_EXAMPLES);
    let example_paths = &Buffer::zeroed(&recorder.gpu, CLOUD_EXAMPLES);
    for pass_number in 0.. {
        let unfinished_out = &Texture::zeroed(&recorder.gpu, Shape::flat(SHORTEST_READ_TEXELS, 1).scalar());
        let kernel = SampleCloudKernel {
            base,
            atmosphere,
            clouds,
            media,
            cloud_examples,
            example_paths,
            unfinished_out,
            pass_number,
            is_for_rough_water: false,
        };
        recorder.run([CLOUD_EXAMPLES, 1, 1], kernel);
        if recorder.read_texture(unfinished_out).wait()?.texels()[0][0] == 0.0 && pass_number > 0 {
            break;
        }
    }
    recorder.read(cloud_examples, CLOUD_EXAMPLES).wait()
}
