//! Heights from a 16-bit PNG.

use std::io::BufReader;

use glam::UVec2;

use super::{Failure, Grid, Input, Placement, Stated, check_size};

/// A transparent pixel is a gap.
pub(super) fn read(input: &mut Input, stated: &Stated) -> Result<(Grid, Placement), Failure> {
    let [black_m, white_m] = stated.range_m;
    let mut decoder = png::Decoder::new(BufReader::new(input));
    // A transparent grey becomes an alpha channel.
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    check_size(width, height)?;
    let (colours, depth) = reader.output_color_type();
    if depth != png::BitDepth::Sixteen {
        return Err("it must have 16 bits to a channel: with fewer, slopes become terraces".into());
    }
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    reader.next_frame(&mut bytes)?;
    let height_m = |pixel: &[u8]| {
        if colours.samples() % 2 == 0 && pixel.ends_with(&[0, 0]) {
            return Ok(f32::NAN);
        }
        if pixel.len() >= 6 && (pixel[..2] != pixel[2..4] || pixel[..2] != pixel[4..6]) {
            return Err("it has colour, and a heightmap must be grey");
        }
        let share = f64::from(u16::from_be_bytes([pixel[0], pixel[1]])) / f64::from(u16::MAX);
        Ok((black_m + (white_m - black_m) * share) as f32)
    };
    let values = bytes.chunks(2 * colours.samples()).map(height_m).collect::<Result<_, _>>()?;
    let size = UVec2::new(width, height);
    Ok((Grid { size, values }, Placement::level(stated.centre_m, stated.size_m, size)))
}
