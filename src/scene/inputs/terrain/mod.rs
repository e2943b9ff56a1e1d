//! A grid of heights, and its place on the local axes.

mod geotiff;
mod grid;
mod hgt;
mod placement;
mod png;

use glam::{DVec2, DVec3, UVec2};

pub use grid::Grid;
pub use placement::Placement;

use super::files::Input;
use crate::astro::Site;

const MAX_SIDE: u32 = 16_384;
/// The longest side that every adapter's textures can hold. A larger grid is resampled to it.
const TEXTURE_SIDE: u32 = 8192;
/// From the deepest trench to above the highest peak, over the sea.
const HEIGHTS_ON_EARTH_M: std::ops::RangeInclusive<f32> = -11_500.0..=12_000.0;

/// Why a heightmap cannot be used.
pub type Failure = Box<dyn std::error::Error>;

/// What a PNG cannot say for itself.
#[derive(Debug)]
pub struct Stated {
    pub centre_m: DVec2,
    pub size_m: DVec2,
    /// The heights of black and of white.
    pub range_m: [f64; 2],
}

/// The shape of the land.
#[derive(Debug)]
pub struct Terrain {
    /// Above `location.elevation_m`, with no gaps.
    pub heights_m: Grid,
    /// From the local axes to the grid.
    pub placement: Placement,
    /// The least and the greatest height.
    pub range_m: [f64; 2],
}

fn check_size(width: u32, height: u32) -> Result<(), Failure> {
    if width.min(height) < 2 || width.max(height) > MAX_SIDE {
        return Err(format!("it is {width} by {height}, and each side must be from 2 to {MAX_SIDE}").into());
    }
    Ok(())
}

impl Terrain {
    /// `stated` is given for a PNG. Gaps that reach the grid's edge take `sea_bed_m`, if there is a sea.
    pub fn read(
        input: &mut Input,
        stated: Option<&Stated>,
        site: &Site,
        sea_bed_m: Option<f64>,
    ) -> Result<Self, Failure> {
        let (mut grid, placement) = match stated {
            Some(stated) => png::read(input, stated)?,
            None => {
                let read = if input.has_extension("hgt") { hgt::read } else { geotiff::read };
                let (mut grid, placement) = read(input, site)?;
                if let Some(odd_m) =
                    grid.values.iter().find(|m| !m.is_nan() && !HEIGHTS_ON_EARTH_M.contains(m))
                {
                    let advice = format!("if it marks gaps, tag it so: `gdal_edit -a_nodata {odd_m}`");
                    return Err(format!("it holds {odd_m}, which is no height in metres; {advice}").into());
                }
                grid.values.iter_mut().for_each(|height_m| *height_m -= site.elevation_m as f32);
                (grid, placement)
            }
        };
        if grid.values.iter().all(|height_m| height_m.is_nan()) {
            return Err("every cell of it is marked as having no data".into());
        }
        if let Some(sea_bed_m) = sea_bed_m {
            grid.fill_outer_gaps(sea_bed_m as f32);
        }
        grid.bridge_gaps();
        Ok(Self::new(grid, placement))
    }

    fn new(mut heights_m: Grid, mut placement: Placement) -> Self {
        let size = heights_m.size.min(UVec2::splat(TEXTURE_SIDE));
        if size != heights_m.size {
            let scale = (size - 1).as_dvec2() / (heights_m.size - 1).as_dvec2();
            heights_m = Grid::from_fn(size, |node| heights_m.between(node.as_dvec2() / scale) as f32);
            placement = placement.scaled(scale);
        }
        /// Small grids are refined up to this side, so that their ridges are curves and not polygons.
        const REFINED_SIDE: u32 = 2048;
        for _ in 0..2 {
            if 2 * heights_m.size.max_element() <= REFINED_SIDE {
                heights_m = heights_m.refined();
                placement = placement.scaled(DVec2::splat(2.0));
            }
        }
        let range_m = [f32::min, f32::max]
            .map(|pick| heights_m.values.iter().copied().reduce(pick).unwrap_or_default().into());
        Self { heights_m, placement, range_m }
    }

    /// The altitude of the skyline from a point, toward a heading. It is 0 over an open horizon.
    pub fn skyline_rad(&self, eye_m: DVec3, heading: DVec2) -> f64 {
        let reaches_m = (0..400).map(|step| self.placement.cell_m() * 1.025_f64.powi(step));
        let gradient =
            |reach_m: f64| Some((self.height_m(eye_m.truncate() + heading * reach_m)? - eye_m.z) / reach_m);
        reaches_m.filter_map(gradient).fold(0.0, f64::max).atan()
    }

    /// The height at a point, if the grid covers it.
    pub fn height_m(&self, point_m: DVec2) -> Option<f64> {
        let (place, size) = (self.placement.place(point_m), self.heights_m.size.as_dvec2());
        ((place + 0.5 - size / 2.0).abs().cmple(size / 2.0).all()).then(|| self.heights_m.between(place))
    }
}
