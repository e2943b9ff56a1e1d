//! Heights from a 16-bit PNG.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use glam::UVec2;

use super::{Failure, Grid, check_size};

/// `black_m` and `white_m` are the heights of 0 and 65,535.
pub(super) fn read(path: &Path, [black_m, white_m]: [f64; 2]) -> Result<Grid, Failure> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
    let (width, height) = reader.info().size();
    check_size(width, height)?;
    let (colours, depth) = reader.output_color_type();
    if depth != png::BitDepth::Sixteen {
        return Err("it must have 16 bits to a channel: with fewer, slopes become terraces".into());
    }
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    reader.next_frame(&mut bytes)?;
    let height_m = |pixel: &[u8]| {
        if pixel.len() >= 6 && (pixel[..2] != pixel[2..4] || pixel[..2] != pixel[4..6]) {
            return Err("it has colour, and a heightmap must be grey");
        }
        let share = f64::from(u16::from_be_bytes([pixel[0], pixel[1]])) / f64::from(u16::MAX);
        Ok((black_m + (white_m - black_m) * share) as f32)
    };
    let values = bytes.chunks(2 * colours.samples()).map(height_m).collect::<Result<_, _>>()?;
    Ok(Grid { size: UVec2::new(width, height), values })
}
