//! The text of an EnergyPlus weather file: its station, and what each of its lines reports.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};
use csv::StringRecord;

use super::observed::{DRIZZLES_MM_H, RAINS_MM_H, SNOWS_MM_H};
use super::sheet;
use crate::astro::Site;
use crate::light::precipitation::Precipitation;
use crate::scene::values::ELEVATIONS_M;
use crate::table::smoothstep;

/// Days are placed in a leap year, as a typical year's months come from many years.
pub const LEAP_YEAR: i32 = 2000;
/// In `LOCATION`, counted from 0. The longitude, the zone and the elevation follow it.
const LATITUDE_FIELD: usize = 6;
/// No station's zone is farther than this from its longitude.
const FARTHEST_CLOCK_H: f64 = 4.0;
/// Fields of an hour's line, counted from 0. The global, beam and diffuse light are each three in a row.
const IRRADIANCE_FIELD: usize = 13;
const ILLUMINANCE_FIELD: usize = 16;
const WIND_FROM_FIELD: usize = 20;
const WIND_SPEED_FIELD: usize = 21;
const TOTAL_COVER_FIELD: usize = 22;
const OPAQUE_COVER_FIELD: usize = 23;
const VISIBILITY_FIELD: usize = 24;
const AIR_TEMPERATURE_FIELD: usize = 6;
/// It is 0 where the nine digits of the next field were observed.
const WEATHER_OBSERVED_FIELD: usize = 26;
const SNOW_DEPTH_FIELD: usize = 30;
/// The next field has the hours in which that fell.
const PRECIPITATION_FIELD: usize = 33;
const FIELDS: usize = 35;
/// Precipitation is snow at the first of these, and rain at the second.
const MELTING_C: [f64; 2] = [0.0, 2.0];

/// What one line reports. A missing value is written as a run of nines, which is out of range.
pub struct Reading {
    /// Global, beam and diffuse: the means over the hour before.
    pub irradiances_w_m2: [Option<f64>; 3],
    pub illuminances_lux: [Option<f64>; 3],
    pub speed_m_s: Option<f64>,
    pub from_deg: Option<f64>,
    pub total_cover: Option<f64>,
    pub opaque_cover: Option<f64>,
    /// As it is written.
    pub visibility: Option<f64>,
    /// The mean over the hour before.
    pub precipitation: Precipitation,
    pub has_thunder: bool,
    pub snow_depth_cm: Option<f64>,
}

pub struct EpwText {
    pub station: Site,
    /// Of its standard time.
    pub utc_offset_h: f64,
    /// By the hour of the year. Of several lines within an hour, the last counts.
    pub readings: BTreeMap<u32, Reading>,
}

pub fn hour_of_year(month: u32, day: u32, hour: f64) -> Option<f64> {
    Some(f64::from(NaiveDate::from_ymd_opt(LEAP_YEAR, month, day)?.ordinal0()) * 24.0 + hour)
}

/// Commas in a name push the numbers to later fields, and other fields may follow them.
fn station(fields: &StringRecord) -> Option<(Site, f64)> {
    let starts = LATITUDE_FIELD.min(fields.len().saturating_sub(4))..fields.len();
    let mut candidates = starts.filter_map(|start| {
        let number = |step: usize| sheet::number(fields.get(start + step)?);
        let (latitude_deg, longitude_deg, zone_h) = (number(0)?, number(1)?, number(2)?);
        let elevation_m = number(3).filter(|metres| ELEVATIONS_M.contains(metres)).unwrap_or(0.0);
        let is_in_range = latitude_deg.abs() <= 90.0 && longitude_deg.abs() <= 180.0 && zone_h.abs() <= 14.0;
        is_in_range.then_some((Site { latitude_deg, longitude_deg, elevation_m }, zone_h))
    });
    let suits_longitude = |(site, zone_h): &(Site, f64)| {
        let apart_h = ((zone_h - site.longitude_deg / 15.0 + 12.0).rem_euclid(24.0) - 12.0).abs();
        *zone_h == 0.0 || (apart_h <= FARTHEST_CLOCK_H && (4.0 * zone_h).fract() == 0.0)
    };
    candidates.clone().find(suits_longitude).or_else(|| candidates.next())
}

/// The digits of the present weather, if it was observed. A spreadsheet drops their leading zeros.
fn weather_codes(fields: &StringRecord) -> Option<[usize; 9]> {
    let codes = sheet::number(fields.get(WEATHER_OBSERVED_FIELD + 1)?.trim_matches('\''))? as usize;
    // Files made by hand leave both fields at 0, which would be every kind of weather at once.
    (sheet::number(fields.get(WEATHER_OBSERVED_FIELD)?)? == 0.0 && codes > 0)
        .then(|| std::array::from_fn(|place| codes / 10_usize.pow(8 - place as u32) % 10))
}

/// In the second to fifth digits, each three values are light, moderate and heavy, and 9 is none.
fn coded_precipitation([_, rain, squalls, snow, snow_showers, ..]: [usize; 9]) -> Precipitation {
    let rate = |code: usize, rates_mm_h: [f64; 3]| if code < 9 { rates_mm_h[code % 3] } else { 0.0 };
    Precipitation {
        rain_mm_h: rate(rain, RAINS_MM_H)
            .max(rate(squalls, if squalls < 3 { RAINS_MM_H } else { DRIZZLES_MM_H })),
        snow_mm_h: rate(snow, SNOWS_MM_H).max(rate(snow_showers, SNOWS_MM_H)),
    }
}

fn measured_precipitation(fields: &StringRecord) -> Option<Precipitation> {
    let number = |field: usize| sheet::number(fields.get(field)?);
    let depth_mm = number(PRECIPITATION_FIELD).filter(|&depth_mm| depth_mm > 0.0 && depth_mm < 900.0)?;
    let hours = number(PRECIPITATION_FIELD + 1).filter(|hours| (1.0..=24.0).contains(hours)).unwrap_or(1.0);
    let melted =
        number(AIR_TEMPERATURE_FIELD).map_or(1.0, |air_c| smoothstep(MELTING_C[0], MELTING_C[1], air_c));
    Some(Precipitation { rain_mm_h: melted, snow_mm_h: 1.0 - melted }.scaled(depth_mm / hours))
}

/// With its hour of the year.
fn reading(line: u64, fields: &StringRecord) -> Result<(u32, Reading), String> {
    if fields.iter().skip(FIELDS).any(|field| !field.is_empty()) {
        let advice = "if its numbers have decimal commas, save it with points";
        return Err(format!(
            "line {line} has {} fields, and the format has {FIELDS}; {advice}",
            fields.len()
        ));
    }
    let mut used = fields.iter().take(VISIBILITY_FIELD + 1).skip(IRRADIANCE_FIELD);
    if let Some(field) = used.find(|field| {
        field.contains(|letter: char| letter.is_ascii_digit()) && sheet::number(field).is_none()
    }) {
        return Err(format!("line {line}: `{field}` is not a number"));
    }
    let number = |field: usize, most: f64| {
        sheet::number(fields.get(field)?).filter(|number| (0.0..=most).contains(number))
    };
    // Hour 1 runs from midnight to 1:00.
    let hour = || hour_of_year(number(1, 12.0)? as u32, number(2, 31.0)? as u32, number(3, 24.0)?);
    let hour = hour()
        .filter(|_| fields.len() > VISIBILITY_FIELD)
        .ok_or(format!("line {line} is not an hour of weather"))?;
    let tenths = |field| Some(number(field, 10.0)? / 10.0);
    let codes = weather_codes(fields);
    let reading = Reading {
        irradiances_w_m2: [0, 1, 2].map(|step| number(IRRADIANCE_FIELD + step, 1600.0)),
        illuminances_lux: [0, 1, 2].map(|step| number(ILLUMINANCE_FIELD + step, 200_000.0)),
        speed_m_s: number(WIND_SPEED_FIELD, 100.0),
        from_deg: number(WIND_FROM_FIELD, 360.0),
        total_cover: tenths(TOTAL_COVER_FIELD),
        opaque_cover: tenths(OPAQUE_COVER_FIELD),
        visibility: number(VISIBILITY_FIELD, f64::MAX),
        precipitation: measured_precipitation(fields).or(codes.map(coded_precipitation)).unwrap_or_default(),
        has_thunder: codes.is_some_and(|codes| codes[0] < 2),
        snow_depth_cm: number(SNOW_DEPTH_FIELD, 900.0),
    };
    Ok((hour as u32, reading))
}

impl EpwText {
    pub fn parse(text: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let (delimiter, titles) = sheet::find_header(text, |name| name == "location");
        let first = sheet::rows(text, delimiter).nth(titles).transpose()?.map(|(_, fields)| fields);
        let (station, utc_offset_h) = first
            .filter(|fields| fields[0].eq_ignore_ascii_case("LOCATION"))
            .and_then(|fields| station(&fields))
            .ok_or("its first line must be LOCATION, with a latitude, a longitude and a time zone")?;
        // The other headers are passed over as plain lines, as a comment may hold a lone quote.
        let is_header = |line: &&str| {
            !line.trim_start_matches(['"', ' ']).starts_with(|first: char| first.is_ascii_digit())
        };
        let headers: Vec<&str> = text.split_inclusive(['\r', '\n']).take_while(is_header).collect();
        let header_lines = headers.iter().filter(|line| line.ends_with('\n')).count() as u64;
        let (mut readings, mut last_hour) = (BTreeMap::new(), None);
        for row in sheet::rows(&text[headers.iter().map(|line| line.len()).sum()..], delimiter) {
            let (line, fields) = row?;
            let line = line + header_lines;
            let (hour, reading) = reading(line, &fields)?;
            let is_next_hour = last_hour.replace(hour) != Some(hour);
            if readings.insert(hour, reading).is_some() && is_next_hour {
                return Err(format!(
                    "line {line} repeats an earlier day and hour: it must hold one year at most"
                )
                .into());
            }
        }
        match readings.is_empty() {
            true => Err("it holds no hours of weather".into()),
            false => Ok(Self { station, utc_offset_h, readings }),
        }
    }
}
