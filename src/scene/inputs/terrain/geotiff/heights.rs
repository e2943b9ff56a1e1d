//! A GeoTIFF's samples as metres above the sea.

use glam::UVec2;
use rayon::prelude::*;
use tiff::TiffError;
use tiff::decoder::DecodingResult;
use tiff::tags::{PhotometricInterpretation, Tag};

use super::{Failure, Keys, Tiff, chunk_tags, chunks, unit_m};
use crate::scene::values::FOOT_M;

const VERTICAL_CRS_KEY: u16 = 4096;
const VERTICAL_UNIT_KEY: u16 = 4099;
const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// EPSG's vertical systems that are in feet. The survey foot is longer by two millionths.
const IN_FEET: [u16; 14] =
    [5614, 5702, 5754, 6130, 6131, 6132, 6358, 6359, 6360, 8050, 8051, 8052, 8053, 8228];
/// The commonest of those that count downward.
const DEPTHS: [u16; 7] = [5614, 5715, 6357, 6358, 6359, 8051, 8053];
/// Stored numbers that mark gaps in files which do not say so.
const USUAL_GAPS: [f64; 11] = [
    -999.0,
    -9999.0,
    9999.0,
    -32_767.0,
    -32_768.0,
    32_767.0,
    65_535.0,
    -99_999.0,
    -999_999.0,
    f32::MIN as f64,
    f32::MAX as f64,
];
/// Such a number is a height if the grid has others within this of it.
const NEAR_GAP_M: f32 = 100.0;

/// From a stored number to a height.
struct Scale {
    gap: Option<f64>,
    m_per_unit: f64,
    zero_m: f64,
}

impl Scale {
    fn of(tiff: &mut Tiff, keys: &Keys) -> Self {
        let number = |text: &str| text.trim().parse::<f64>().ok();
        let metadata = tiff.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default().to_lowercase();
        let item = |role: &str| Some(metadata.split_once(&format!("role=\"{role}\">"))?.1.split_once('<')?.0);
        let system = keys.get(&VERTICAL_CRS_KEY);
        let tags = [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag]
            .map(|tag| tiff.get_tag_f64_vec(tag).unwrap_or_default());
        // With a vertical system, GDAL keeps the scale and the offset in the model's third axis.
        let (scale, offset) = match tags.each_ref().map(Vec::as_slice) {
            [&[_, _, scale], &[_, _, stored, _, _, height]] if system.is_some() && scale != 0.0 => {
                (scale, height - stored * scale)
            }
            _ => (1.0, 0.0),
        };
        let is_in_feet = item("unittype")
            .is_some_and(|unit| ["ft", "foot", "feet"].iter().any(|word| unit.contains(word)))
            || system.is_some_and(|code| IN_FEET.contains(code));
        let stated_m = keys.get(&VERTICAL_UNIT_KEY).copied().and_then(unit_m).unwrap_or(1.0);
        let sense = if system.is_some_and(|code| DEPTHS.contains(code)) { -1.0 } else { 1.0 };
        let upward_m = sense * if is_in_feet { FOOT_M } else { stated_m };
        Self {
            gap: tiff.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| number(&text)),
            m_per_unit: item("scale").and_then(number).unwrap_or(scale) * upward_m,
            zero_m: item("offset").and_then(number).unwrap_or(offset) * upward_m,
        }
    }

    fn height_m(&self, value: f64) -> f32 {
        match self.gap {
            // The tag is text, which may round a float's last digits.
            Some(gap) if value == gap || (value - gap).abs() < 1e-6 * gap.abs() => f32::NAN,
            _ => (value * self.m_per_unit + self.zero_m) as f32,
        }
    }

    fn heights_m(&self, stored: &DecodingResult) -> Result<Vec<f32>, Failure> {
        macro_rules! converted {
            ($($kind:ident),+) => {
                match stored {
                    $(DecodingResult::$kind(values) => Ok(values.iter().map(|&value| self.height_m(value.into())).collect()),)+
                    _ => Err("it holds 64-bit integers; save it as Float32".into()),
                }
            };
        }
        converted!(U8, I8, U16, I16, U32, I32, F16, F32, F64)
    }
}

fn advised(cause: TiffError) -> String {
    format!("{cause}; if other programs read it, convert it with `gdal_translate -co COMPRESS=DEFLATE`")
}

/// Row after row, with NaN in gaps.
pub(super) fn read_m(tiff: &mut Tiff, keys: &Keys, size: UVec2) -> Result<Vec<f32>, Failure> {
    let bits = tiff.find_tag_unsigned::<usize>(Tag::BitsPerSample)?.unwrap_or(1);
    // The library would turn such a file's numbers over.
    let is_inverted = tiff.find_tag_unsigned(Tag::PhotometricInterpretation)?
        == Some(PhotometricInterpretation::WhiteIsZero.to_u16());
    if is_inverted || bits % 8 != 0 {
        return Err("it is stored as a picture; convert it with `gdal_translate -ot Float32 -co PHOTOMETRIC=MINISBLACK`".into());
    }
    let scale = Scale::of(tiff, keys);
    let (chunk, corners) = chunks(tiff, size);
    // GDAL leaves out the chunks that hold only the gap's value, or only zeros.
    let mut heights_m = vec![scale.height_m(scale.gap.unwrap_or(0.0)); size.element_product() as usize];
    let mut stored = DecodingResult::U8(Vec::new());
    let counts = (0..).zip(corners).zip(tiff.get_tag_u64_vec(chunk_tags(tiff)[1])?);
    for ((index, corner), _) in counts.filter(|&(_, bytes)| bytes > 0) {
        // Given room for a chunk's whole rows, the library decodes it in one piece. Row by row, it fails on some LZW.
        tiff.read_chunk_to_buffer(&mut stored, index, chunk.x as usize * bits / 8).map_err(advised)?;
        let (width, height) = tiff.chunk_data_dimensions(index);
        for (y, row) in (corner.y..corner.y + height).zip(scale.heights_m(&stored)?.chunks(chunk.x as usize))
        {
            heights_m[(y * size.x + corner.x) as usize..][..width as usize]
                .copy_from_slice(&row[..width as usize]);
        }
    }
    for gap_m in USUAL_GAPS.map(|gap| scale.height_m(gap)) {
        let is_near = |&height_m: &f32| height_m != gap_m && (height_m - gap_m).abs() < NEAR_GAP_M;
        if heights_m.par_iter().any(|&height_m| height_m == gap_m) && !heights_m.par_iter().any(is_near) {
            heights_m
                .iter_mut()
                .filter(|height_m| **height_m == gap_m)
                .for_each(|height_m| *height_m = f32::NAN);
        }
    }
    Ok(heights_m)
}
