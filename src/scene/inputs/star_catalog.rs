//! Fainter stars: from Hipparcos's `hip2.dat`, from a CSV file, or invented.

use std::error::Error;
use std::f64::consts::TAU;

use glam::DVec2;
use rayon::prelude::*;

use super::files::Input;
use super::sheet::{self, Sheet};
use super::text;
use crate::astro::equatorial;
use crate::astro::stars::{STARS, Star, field};
use crate::random::random_share;

const MAX_STARS: usize = 1_000_000;
const MAX_BYTES: u64 = 400 << 20;
/// A star this near to one of the Bright Star Catalogue's, and not much fainter, is taken to be it.
const SAME_STAR_RAD: f64 = 3e-4;
const SAME_STAR_MAGNITUDES: f64 = 1.5;
const HIPPARCOS_YEAR: f64 = 1991.25;

/// Each column's names, and the range of its numbers. The first three must be there.
const COLUMNS: [(&[&str], [f64; 2]); 6] = [
    (&["ra_deg"], [-360.0, 360.0]),
    (&["dec_deg"], [-90.0, 90.0]),
    (&["magnitude", "mag", "vmag"], [-5.0, 30.0]),
    (&["b_v", "b-v", "bv"], [-1.0, 6.0]),
    (&["pm_ra_cosdec_mas_yr"], [-2e4, 2e4]),
    (&["pm_dec_mas_yr"], [-2e4, 2e4]),
];

/// The file's stars that the built-in catalogue lacks.
pub fn read(input: &mut Input) -> Result<Vec<Star>, Box<dyn Error>> {
    let text = text::read(input, MAX_BYTES)?;
    let is_column = |name: &str| COLUMNS.iter().any(|(names, _)| names.contains(&name));
    let stars = match input.has_extension("dat") {
        true => from_hipparcos(&text)?,
        false => from_sheet(&Sheet::parse(&text, is_column, MAX_STARS)?)?,
    };
    if stars.is_empty() {
        return Err("it has no stars".into());
    }

    let mut bright = STARS.clone();
    bright.sort_by(|a, b| a.j2000.z.total_cmp(&b.j2000.z));
    let is_new = |star: &Star| {
        let first = bright.partition_point(|known| known.j2000.z < star.j2000.z - SAME_STAR_RAD);
        let mut band =
            bright[first..].iter().take_while(|known| known.j2000.z < star.j2000.z + SAME_STAR_RAD);
        !band.any(|known| {
            known.j2000.distance(star.j2000) < SAME_STAR_RAD
                && star.magnitude < known.magnitude.max(5.0) + SAME_STAR_MAGNITUDES
        })
    };
    Ok(stars.into_par_iter().filter(is_new).collect())
}

/// Stars from the built-in catalogue's limit down to magnitude 9.5, in about the real sky's numbers and colours,
/// and crowding as it does toward the Milky Way. They are always the same.
pub fn invented() -> Vec<Star> {
    const COUNT: u32 = 190_000;
    /// The faintest, and how many times as many stars there are for each magnitude fainter.
    const LIMIT: [f64; 2] = [9.5, 2.85];
    const BRIGHTEST: f64 = 6.5;
    const DISC_SHARE: f64 = 0.55;
    const DISC_SINE: f64 = 0.2;
    let pole = equatorial(192.859, 27.128);
    let star = |index: u32| {
        let [around, across, in_disc, brightness, colour] =
            [0, 1, 2, 3, 4].map(|seed| random_share(seed, index));
        let even = 2.0 * across - 1.0;
        let sine = if in_disc < DISC_SHARE {
            (-DISC_SINE * (1.0 - 0.99 * even.abs()).ln()).copysign(even)
        } else {
            even
        };
        let place = pole * sine
            + pole.any_orthonormal_vector().rotate_axis(pole, TAU * around) * (1.0 - sine * sine).sqrt();
        let brighter_share = LIMIT[1].powf(BRIGHTEST - LIMIT[0]);
        let magnitude = LIMIT[0] + (brighter_share + (1.0 - brighter_share) * brightness).log(LIMIT[1]);
        Star::new(place, DVec2::ZERO, magnitude, Some(1.55 * colour - 0.05))
    };
    (0..COUNT).into_par_iter().map(star).collect()
}

fn from_hipparcos(text: &str) -> Result<Vec<Star>, String> {
    let star = |line: &str| {
        let number = |bytes| field(line, bytes).filter(|number| number.is_finite());
        let (place, index) =
            (equatorial(number(16..=28)?.to_degrees(), number(30..=42)?.to_degrees()), number(153..=158)?);
        // From Hipparcos's own band to V (Harmanec 1998, without its small term in U-B).
        let x = index.clamp(-0.4, 2.0);
        let magnitude = number(130..=136)? - x * (0.2964 + x * (-0.111 + x * (-0.0157 - x * 0.0072)));
        let then = Star::new(
            place,
            DVec2::new(number(52..=59)?, number(61..=68)?) / 1000.0,
            magnitude.max(-5.0),
            Some(index),
        );
        Some(Star {
            j2000: (place + then.motion_rad_per_year * (2000.0 - HIPPARCOS_YEAR)).normalize(),
            ..then
        })
    };
    let lines: Vec<(usize, &str)> =
        text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()).take(MAX_STARS + 1).collect();
    if lines.len() > MAX_STARS {
        return Err(format!("it has more than {MAX_STARS} stars"));
    }
    let stars: Vec<_> = lines.par_iter().map(|(index, line)| star(line).ok_or(index + 1)).collect();
    stars
        .into_iter()
        .collect::<Result<_, _>>()
        .map_err(|line| format!("line {line} is not laid out as in hip2.dat"))
}

fn from_sheet(sheet: &Sheet) -> Result<Vec<Star>, String> {
    let places =
        COLUMNS.map(|(names, _)| sheet.header.iter().position(|name| names.contains(&name.as_str())));
    if let Some(missing) = places[..3].iter().position(Option::is_none) {
        return Err(format!("it has no column `{}`", COLUMNS[missing].0[0]));
    }
    let star = |(line, row): &(u64, csv::StringRecord)| {
        if row.iter().skip(sheet.header.len()).any(|cell| !cell.is_empty()) {
            return Err(format!("line {line} has more cells than the header"));
        }
        let mut numbers = [None; COLUMNS.len()];
        for (column, (names, [least, most])) in COLUMNS.iter().enumerate() {
            let cell = places[column].and_then(|place| row.get(place)).unwrap_or_default();
            numbers[column] = sheet::number(cell).filter(|number| (least..=most).contains(&number));
            // In other columns, a thousand times as much is out of range.
            if *most >= 1000.0 {
                sheet.check_mark(*line, cell)?;
            }
            if numbers[column].is_none() && (column < 3 || !cell.is_empty()) {
                return Err(format!(
                    "line {line}: `{}` must be a number from {least} to {most}, not `{cell}`",
                    names[0]
                ));
            }
        }
        let [ra_deg, dec_deg, magnitude, _, east_mas, north_mas] = numbers.map(Option::unwrap_or_default);
        Ok(Star::new(
            equatorial(ra_deg, dec_deg),
            DVec2::new(east_mas, north_mas) / 1000.0,
            magnitude,
            numbers[3],
        ))
    };
    sheet.rows.iter().map(star).collect()
}
