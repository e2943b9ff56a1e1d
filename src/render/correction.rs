//! `final` quality: the picture at `standard`, corrected by paths that are traced through cells of it.

use std::ops::Range;

use glam::UVec2;

use super::film::bands;
use super::reference::Cells;
use super::shaders::correction::{Bindings, CellGrid, CompareKernel, GatherKernel, SmoothKernel};
use super::shaders::{camera, film, reference};
use super::{Instant, Renderer};
use crate::frame::Frame;
use crate::gpu::{Buffer, Gpu, GpuError, Recorder, Shape, Texture, Unused};

/// The most pixels that a picture may have for each side of a cell. Tiles start on multiples of all of them.
const CELL_SIDES_PX: [(u32, u32); 4] = [(1 << 16, 2), (1 << 21, 4), (1 << 26, 8), (u32::MAX, 16)];
/// Each cell gets this many paths. Their noise says how many it takes to bring its root mean square down to what is wanted.
const FIRST_PATHS: u32 = 32;
/// That is the first of these for so many cells or fewer, and the second for so many or more. A large picture has more
/// cells to smooth over.
const WANTED_NOISES: [f64; 2] = [0.028, 0.125];
const CELL_COUNTS: [f64; 2] = [8192.0, 131_072.0];
/// No cell has more paths than would give that with this much noise in one path.
const MOST_PATH_NOISE: f64 = 1.8;
/// A few wild cells count for no more than this.
const WORST_NOISE: f32 = 2.0;
/// A software adapter traces a thousandth as fast as a GPU, so there a cell has no more than this.
const MOST_SOFTWARE_PATHS: u32 = 56;
/// A pixel blends the four by four cells around it.
const TAPS: u32 = 16;

/// The cells of one picture, with their light at `standard`.
struct Survey {
    cells: Cells,
    /// The fewest paths in a cell, and the most.
    paths: [u32; 2],
    /// They change nothing yet, and so need the same kernel as those that do.
    neutral: Bindings,
    /// Each time sample has an even number of paths, so their count is a multiple of this.
    path_step: u32,
    wanted_noise: f64,
    standard_cells: Texture,
    residuals: Texture,
    noises: Buffer<f32>,
}

fn cell_texture(gpu: &Gpu, cells: Cells) -> Texture {
    Texture::zeroed(gpu, Shape::flat(cells.count.x, cells.count.y).stacked(2))
}

impl Survey {
    /// `is_apart` says that the frame is not the one to be corrected, but a level panorama from the same place.
    fn new(gpu: &Gpu, frame: &Frame, is_apart: bool) -> Self {
        let (view, path_step) = (&frame.samples[0].view, 2 * frame.samples.len() as u32);
        let (_, side_px) =
            CELL_SIDES_PX[CELL_SIDES_PX.partition_point(|&(most, _)| most < view.size.element_product())];
        let count: UVec2 = (view.size + side_px - 1) / side_px;
        let cells = Cells { count, side_px, first_row_px: 0, is_probe: false };
        let largeness =
            (f64::from(count.element_product()) / CELL_COUNTS[0]).log(CELL_COUNTS[1] / CELL_COUNTS[0]);
        let wanted_noise =
            WANTED_NOISES[0] * (WANTED_NOISES[1] / WANTED_NOISES[0]).powf(largeness.clamp(0.0, 1.0));
        let most = if gpu.is_software() {
            MOST_SOFTWARE_PATHS
        } else {
            (MOST_PATH_NOISE / wanted_noise).powi(2) as u32
        };
        let paths = frame
            .world
            .film
            .paths_per_pixel
            .map_or([FIRST_PATHS, most], |paths| [paths * side_px * side_px; 2]);
        let cell_grid = CellGrid {
            cells: count,
            extent: view.size.as_vec2() / side_px as f32,
            cell_px: side_px,
            wraps: view.wraps().into(),
            is_apart: is_apart.into(),
            taps: 0,
        };
        Self {
            cells,
            paths: paths.map(|paths| paths.next_multiple_of(path_step)),
            neutral: Bindings { cell_grid, is_corrected: true, corrections: Texture::unused() },
            path_step,
            wanted_noise,
            standard_cells: cell_texture(gpu, cells),
            residuals: cell_texture(gpu, cells),
            noises: Buffer::zeroed(gpu, count.element_product()),
        }
    }

    fn gather(&self, recorder: &mut Recorder, camera: &camera::Bindings, film: &film::Bindings) {
        recorder.run(
            [self.cells.count.x, film.tile.rows.div_ceil(self.cells.side_px), 1],
            GatherKernel {
                camera,
                film,
                correction: &self.neutral,
                standard_cells_out: &self.standard_cells,
            },
        );
    }

    fn compare(&self, recorder: &mut Recorder, sums: &reference::Bindings) {
        let kernel = CompareKernel {
            correction: &self.neutral,
            reference: sums,
            standard_cells: &self.standard_cells,
            residuals_out: &self.residuals,
            cell_noises: &self.noises,
        };
        recorder.run(self.cells.count.extend(1), kernel);
    }

    /// In each cell, going by those that it has so far.
    fn paths_needed(&self, recorder: &mut Recorder, sums: &reference::Bindings) -> Result<u32, GpuError> {
        if self.paths[0] == self.paths[1] {
            return Ok(self.paths[0]);
        }
        self.compare(recorder, sums);
        let count = self.cells.count.element_product();
        let noises = recorder.read(&self.noises, count).wait()?;
        let total: f64 = bytemuck::cast_slice::<u8, f32>(&noises)
            .iter()
            .map(|&noise| f64::from(noise.min(WORST_NOISE)).powi(2))
            .sum();
        let needed = f64::from(sums.paths_per_cell) * total / f64::from(count) / self.wanted_noise.powi(2);
        Ok((needed as u32).clamp(self.paths[0], self.paths[1]).next_multiple_of(self.path_step))
    }

    fn finish(self, recorder: &mut Recorder, sums: &reference::Bindings) -> Bindings {
        self.compare(recorder, sums);
        let (correction, corrections) = (&self.neutral, cell_texture(&recorder.gpu, self.cells));
        recorder.run(
            self.cells.count.extend(1),
            SmoothKernel { correction, residuals: &self.residuals, corrections_out: &corrections },
        );
        Bindings {
            cell_grid: CellGrid { taps: TAPS, ..correction.cell_grid },
            corrections,
            is_corrected: true,
        }
    }
}

impl Renderer {
    /// What `final` quality is to do to a frame's light.
    pub(super) fn find_correction(&mut self, frame: &Frame, is_apart: bool) -> Result<Bindings, GpuError> {
        let (world, survey) = (&*frame.world, Survey::new(&self.recorder.gpu, frame, is_apart));
        let mut instant = self.prepare(world, &frame.samples[0])?;
        for rows in bands(frame.samples[0].view.size, self.tile_pixels) {
            let film = self.expose(frame, &mut instant, &rows, (&survey.neutral, false))?;
            survey.gather(&mut self.recorder, &instant.camera, &film);
            self.recorder.submit();
        }
        let (cell_count, [fewest, most]) = (i64::from(survey.cells.count.element_product()), survey.paths);
        let mut sums = survey.cells.empty_sums(&self.recorder.gpu, fewest);
        self.passes.path_tracer.plan_more(cell_count * i64::from(most));
        self.trace_samples(frame, &mut instant, survey.cells, 0..fewest, &sums)?;
        sums.paths_per_cell = survey.paths_needed(&mut self.recorder, &sums)?;
        self.passes.path_tracer.plan_more(-cell_count * i64::from(most - sums.paths_per_cell));
        self.trace_samples(frame, &mut instant, survey.cells, fewest..sums.paths_per_cell, &sums)?;
        Ok(survey.finish(&mut self.recorder, &sums))
    }

    /// Shares the paths with these numbers out among a frame's time samples.
    fn trace_samples(
        &mut self,
        frame: &Frame,
        instant: &mut Instant,
        cells: Cells,
        numbers: Range<u32>,
        sums: &reference::Bindings,
    ) -> Result<(), GpuError> {
        let each = numbers.len() / frame.samples.len();
        for (first, sample) in numbers.step_by(each.max(1)).zip(&frame.samples) {
            if frame.samples.len() > 1 {
                *instant = self.prepare(&frame.world, sample)?;
            }
            let numbers = first..first + each as u32;
            self.passes.path_tracer.trace(
                &mut self.recorder,
                (&frame.world, instant),
                cells,
                numbers,
                sums,
            )?;
        }
        Ok(())
    }
}
