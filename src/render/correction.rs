//! `final` quality: the picture at `standard`, corrected by paths that are traced through cells of it.

use glam::UVec2;

use super::reference::Cells;
use super::shaders::correction::{Bindings, CellGrid, CompareKernel, GatherKernel, SmoothKernel};
use super::shaders::{camera, film, reference};
use crate::frame::View;
use crate::gpu::{Gpu, Recorder, Shape, Texture, Unused};

/// A cell is the smallest square of pixels that has about so many paths.
const PATHS_PER_CELL: f64 = 200.0;
/// Tiles start on multiples of the largest.
const CELL_SIDES_PX: std::ops::RangeInclusive<u32> = 2..=32;
/// A pixel blends the four by four cells around it.
const TAPS: u32 = 16;

/// The cells of one picture, while its light at `standard` is gathered.
pub(super) struct Survey {
    pub cells: Cells,
    pub paths_per_cell: u32,
    /// They change nothing yet, and so need the same kernel as those that do.
    pub neutral: Bindings,
    standard_cells: Texture,
}

/// The cells of a picture, and the paths in each. Each time sample has an even number of them.
pub(super) fn plan(size: UVec2, paths_per_pixel: f64, samples: usize) -> (Cells, u32) {
    let side_px = ((PATHS_PER_CELL / paths_per_pixel).sqrt().ceil() as u32).next_power_of_two();
    let side_px = side_px.clamp(*CELL_SIDES_PX.start(), *CELL_SIDES_PX.end());
    let cells = Cells { count: (size + side_px - 1) / side_px, side_px, first_row_px: 0, is_probe: false };
    (cells, ((paths_per_pixel * f64::from(side_px * side_px)) as u32).next_multiple_of(2 * samples as u32))
}

impl Survey {
    /// `is_apart` says that the view is not the one to be corrected, but a level panorama from the same place.
    pub fn new(gpu: &Gpu, view: &View, (cells, paths_per_cell): (Cells, u32), is_apart: bool) -> Self {
        let cell_grid = CellGrid {
            cells: cells.count,
            extent: view.size.as_vec2() / cells.side_px as f32,
            cell_px: cells.side_px,
            wraps: view.wraps().into(),
            is_apart: is_apart.into(),
            taps: 0,
        };
        let neutral = Bindings { cell_grid, is_corrected: true, corrections: Texture::unused() };
        Self { cells, paths_per_cell, neutral, standard_cells: Self::texture(gpu, cells) }
    }

    fn texture(gpu: &Gpu, cells: Cells) -> Texture {
        Texture::zeroed(gpu, Shape::flat(cells.count.x, cells.count.y).stacked(2))
    }

    pub fn gather(&self, recorder: &mut Recorder, camera: &camera::Bindings, film: &film::Bindings) {
        recorder.run(
            [self.cells.count.x, film.tile.rows.div_ceil(self.cells.side_px), 1],
            GatherKernel { camera, film, correction: &self.neutral, standard_cells_out: &self.standard_cells },
        );
    }

    pub fn finish(self, recorder: &mut Recorder, sums: &reference::Bindings) -> Bindings {
        let (threads, correction) = (self.cells.count.extend(1), &self.neutral);
        let [residuals, corrections] = [(); 2].map(|()| Self::texture(&recorder.gpu, self.cells));
        recorder.run(
            threads,
            CompareKernel { correction, reference: sums, standard_cells: &self.standard_cells, residuals_out: &residuals },
        );
        recorder.run(threads, SmoothKernel { correction, residuals: &residuals, corrections_out: &corrections });
        Bindings { cell_grid: CellGrid { taps: TAPS, ..correction.cell_grid }, corrections, is_corrected: true }
    }
}
