//! Heights from an SRTM tile: one degree square, in big-endian 16-bit metres, placed by its name.

use std::io::Read;

use glam::{DAffine2, DVec2, UVec2};

use super::{Failure, Grid, Input, Placement, check_size, geotiff};
use crate::astro::Site;

const VOID: i16 = i16::MIN;

/// East and north of the south-west node, from the first part of a name that is like `N46E010`.
fn corner_deg(name: &str) -> Option<DVec2> {
    let signed = |text: &str, [positive, negative]: [char; 2]| {
        let degrees = |digits: &str| digits.parse::<u8>().ok().map(f64::from);
        text.strip_prefix(positive)
            .and_then(degrees)
            .or_else(|| Some(-degrees(text.strip_prefix(negative)?)?))
    };
    let name = name.to_ascii_uppercase();
    (0..name.len()).find_map(|start| {
        let (north, east) = name.get(start..start + 7)?.split_at_checked(3)?;
        Some(DVec2::new(signed(east, ['E', 'W'])?, signed(north, ['N', 'S'])?))
    })
}

/// The heights above the sea, with NaN in gaps.
pub(super) fn read(input: &mut Input, site: &Site) -> Result<(Grid, Placement), Failure> {
    let corner_deg = corner_deg(&input.read_name())
        .ok_or("an .hgt tile is placed by its name, which must be like N46E010.hgt")?;
    let length_bytes = input.length_bytes()?;
    // Square, or far from the equator with every other column left out.
    let sizes = [1, 2].map(|thinning| {
        let columns = ((length_bytes / 2 / thinning) as f64).sqrt().round() as u32;
        [columns, columns + 1]
            .map(|columns| UVec2::new(columns, columns.saturating_sub(1).saturating_mul(thinning as u32) + 1))
    });
    let size =
        sizes.into_iter().flatten().find(|size| 2 * u64::from(size.x) * u64::from(size.y) == length_bytes);
    let size = size
        .ok_or(format!("its {length_bytes} bytes are not a whole tile; is it cut short, or still zipped?"))?;
    check_size(size.x, size.y)?;

    let cell_deg = DVec2::new(1.0, -1.0) / (size - 1).as_dvec2();
    let degrees_from_grid = DAffine2::from_scale_angle_translation(cell_deg, 0.0, corner_deg + DVec2::Y);
    let placement = geotiff::place_in_degrees(degrees_from_grid, size, site)?;
    let mut bytes = vec![0; length_bytes as usize];
    input.read_exact(&mut bytes)?;
    let height_m =
        |&pair| Some(i16::from_be_bytes(pair)).filter(|&metres| metres != VOID).map_or(f32::NAN, f32::from);
    Ok((Grid { size, values: bytes.as_chunks().0.iter().map(height_m).collect() }, placement))
}
