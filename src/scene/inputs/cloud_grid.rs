//! A cloud's extinction on a grid, from a NumPy file.

use std::error::Error;
use std::fmt;
use std::io::{self, BufReader, Read};

use glam::UVec3;
use npyz::{DType, NpyFile, TypeChar};

/// Along any side, and in all.
const MOST_SIDE_CELLS: u64 = 2048;
pub const MOST_CELLS: u64 = 1 << 25;
/// No cloud is denser. A grid that seems to be is most likely in other units.
const MOST_EXTINCTION_PER_M: f32 = 10.0;

pub struct CloudGrid {
    /// East, north and up.
    pub cells: UVec3,
    pub most_per_m: f32,
    /// Of that most, with east changing fastest and up slowest.
    pub shares: Vec<f32>,
}

impl fmt::Debug for CloudGrid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a grid of {} cells", self.cells)
    }
}

impl CloudGrid {
    pub fn read(input: impl Read) -> Result<Self, Box<dyn Error>> {
        let file =
            NpyFile::new(BufReader::new(input)).map_err(|cause| format!("it is not a .npy file: {cause}"))?;
        let &[up, north, east] = file.shape() else {
            return Err(format!("its shape is {:?}, and must be [up, north, east]", file.shape()).into());
        };
        if [up, north, east].iter().any(|side| !(1..=MOST_SIDE_CELLS).contains(side))
            || up * north * east > MOST_CELLS
        {
            let limits = format!("from 1 to {MOST_SIDE_CELLS} cells on a side, and {MOST_CELLS} in all");
            return Err(format!("its shape is {:?}; a grid can have {limits}", file.shape()).into());
        }
        let strides = file.strides().to_vec();
        let stored: io::Result<Vec<f32>> = match file.dtype() {
            DType::Plain(kind) if kind.type_char() == TypeChar::Float && kind.size_field() == 4 => {
                file.into_vec()
            }
            DType::Plain(kind) if kind.type_char() == TypeChar::Float && kind.size_field() == 8 => {
                file.into_vec::<f64>().map(|values| values.into_iter().map(|value| value as f32).collect())
            }
            other => {
                return Err(format!("it holds {}, and must hold float32 or float64", other.descr()).into());
            }
        };
        let stored = stored.map_err(|cause| format!("it ends before its last cell: {cause}"))?;
        if let Some(bad) = stored.iter().find(|value| !(0.0..=MOST_EXTINCTION_PER_M).contains(*value)) {
            return Err(
                format!("it holds {bad}; extinction is from 0 to {MOST_EXTINCTION_PER_M} per metre").into()
            );
        }
        let most_per_m = stored.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let share = |cell: u64| {
            let index = cell / (north * east) * strides[0]
                + cell / east % north * strides[1]
                + cell % east * strides[2];
            stored[index as usize] / most_per_m
        };
        let cells = UVec3::new(east as u32, north as u32, up as u32);
        Ok(Self { cells, most_per_m, shares: (0..up * north * east).map(share).collect() })
    }
}
