//! GDAL's mask band, which marks a grid's gaps with 0. The library does not decode TIFF's transparency masks.

use std::io::Read;

use glam::UVec2;
use tiff::tags::{CompressionMethod, Tag};

use super::{Failure, Grid, Tiff, chunk_tags, chunks};

/// The `NewSubfileType` of a mask at full size.
const MASK_SUBFILE: u32 = 4;
/// Overviews and their masks come to fewer images than this.
const MOST_IMAGES: usize = 64;
const ADVICE: &str = "turn it into a value for gaps with `gdalwarp -dstnodata -9999`";

/// Applies the mask that is among a file's later images, if one is.
pub(super) fn apply_internal(tiff: &mut Tiff, grid: &mut Grid) -> Result<(), Failure> {
    for _ in 0..MOST_IMAGES {
        // An image that cannot be read is a thumbnail or the like, and is not needed.
        if !tiff.more_images() || tiff.next_image().is_err() {
            break;
        }
        if tiff.find_tag_unsigned(Tag::NewSubfileType)? == Some(MASK_SUBFILE) {
            return apply(tiff, grid);
        }
    }
    Ok(())
}

/// Takes the current image as the mask.
pub(super) fn apply(tiff: &mut Tiff, grid: &mut Grid) -> Result<(), Failure> {
    let bits = tiff.find_tag_unsigned::<usize>(Tag::BitsPerSample)?.unwrap_or(1);
    let is_deflated =
        match tiff.find_tag_unsigned(Tag::Compression)?.map(CompressionMethod::from_u16_exhaustive) {
            None | Some(CompressionMethod::None) => Some(false),
            Some(CompressionMethod::Deflate | CompressionMethod::OldDeflate) => Some(true),
            _ => None,
        };
    let (chunk, corners) = chunks(tiff, grid.size);
    let fits = UVec2::from(tiff.dimensions()?) == grid.size
        && [1, 8].contains(&bits)
        && chunk.max_element() <= super::MAX_SIDE;
    let is_deflated =
        is_deflated.filter(|_| fits).ok_or(format!("its mask is of an unusual kind; {ADVICE}"))?;
    let row_bytes = (chunk.x as usize * bits).div_ceil(8);
    let [offsets, counts] = chunk_tags(tiff).map(|tag| tiff.get_tag_u64_vec(tag));
    for ((corner, offset), count) in corners.zip(offsets?).zip(counts?) {
        let mut bytes = Vec::new();
        tiff.goto_offset_u64(offset)?;
        tiff.inner().take(count).read_to_end(&mut bytes)?;
        // GDAL leaves out the chunks that hold only zeros.
        if is_deflated && count > 0 {
            bytes =
                miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&bytes, row_bytes * chunk.y as usize)
                    .map_err(|_| "its mask is damaged")?;
        }
        let [width, height] = chunk.min(grid.size - corner).to_array().map(|side| side as usize);
        for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
            let byte = bytes.get(y * row_bytes + x * bits / 8).copied().unwrap_or_default();
            if byte & if bits == 1 { 0x80 >> (x % 8) } else { 0xff } == 0 {
                grid.values[(corner.y as usize + y) * grid.size.x as usize + corner.x as usize + x] =
                    f32::NAN;
            }
        }
    }
    Ok(())
}
