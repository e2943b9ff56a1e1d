//! A year of hourly weather, in EnergyPlus's format.

use std::error::Error;
use std::path::Path;

use chrono::{DateTime, Datelike, NaiveDate, TimeDelta, Timelike, Utc};
use glam::DVec2;

use super::sheet;
use super::weather::Observed;
use crate::{astro, table};

const MAX_BYTES: u64 = 64 << 20;
/// Days are placed in a leap year, as a typical year's months come from many years.
const LEAP_YEAR: i32 = 2000;
const YEAR_H: f64 = 366.0 * 24.0;
/// Fields of an hour's line, counted from 0.
const WIND_FROM_FIELD: usize = 20;
const WIND_SPEED_FIELD: usize = 21;
const COVER_FIELD: usize = 22;
const VISIBILITY_FIELD: usize = 24;
/// Stands for the format's "unlimited", 777.7.
const CLEAREST_KM: f64 = 100.0;

/// The hour of the year and a value, for each hour that has one.
type Series = Vec<(f64, f64)>;

pub(super) struct Epw {
    /// Of its standard time.
    utc_offset_h: f64,
    /// The hours of its first line and its last.
    span_h: [f64; 2],
    wind_m_s: Series,
    /// East and north of the wind's line, weighted by its speed.
    upwind: [Series; 2],
    cover: Series,
    /// It is extinction that changes evenly, and not the distance.
    per_visibility_km: Series,
}

fn hour_of_year(month: u32, day: u32, hour: f64) -> Option<f64> {
    Some(f64::from(NaiveDate::from_ymd_opt(LEAP_YEAR, month, day)?.ordinal0()) * 24.0 + hour)
}

impl Epw {
    pub fn read(path: &Path) -> Result<Self, Box<dyn Error>> {
        sheet::check_size(path, MAX_BYTES)?;
        // Stations' names come in any encoding, and are not needed.
        Ok(Self::parse(&String::from_utf8_lossy(&std::fs::read(path)?))?)
    }

    fn parse(text: &str) -> Result<Self, String> {
        let mut lines = (1..).zip(
            text.lines()
                .map(|line| line.split(',').map(|field| field.trim().trim_matches('"')).collect::<Vec<_>>()),
        );
        let location = lines
            .next()
            .map(|(_, fields)| fields)
            .filter(|fields| fields[0].to_uppercase().ends_with("LOCATION"));
        // The zone is last but one, as a name may hold commas.
        let zone = location.and_then(|fields| {
            fields.into_iter().rev().filter(|field| !field.is_empty()).nth(1)?.parse::<f64>().ok()
        });
        let utc_offset_h = zone
            .filter(|hours| hours.abs() <= 14.0)
            .ok_or("its first line must be LOCATION, with commas and a time zone")?;
        let mut epw = Self {
            utc_offset_h,
            span_h: [f64::NAN; 2],
            wind_m_s: vec![],
            upwind: Default::default(),
            cover: vec![],
            per_visibility_km: vec![],
        };

        let hours =
            lines.skip_while(|(_, fields)| !fields[0].starts_with(|first: char| first.is_ascii_digit()));
        for (line, fields) in hours.filter(|(_, fields)| fields.iter().any(|field| !field.is_empty())) {
            let number =
                |field: usize| fields.get(field)?.parse::<f64>().ok().filter(|number| *number >= 0.0);
            // Hour 1 runs from midnight to 1:00, and what it reports was seen at its end.
            let hour = || {
                hour_of_year(number(1)? as u32, number(2)? as u32, number(3).filter(|&hour| hour <= 24.0)?)
            };
            let hour = hour()
                .filter(|_| fields.len() > VISIBILITY_FIELD)
                .ok_or(format!("line {line} is not an hour of weather"))?;
            if hour <= epw.span_h[1] {
                return Err(format!(
                    "line {line} is not later than the one before: it must hold one year at most, by the hour"
                ));
            }
            epw.span_h = [epw.span_h[0].min(hour), hour];
            // Missing values are runs of nines.
            let known = |field: usize, most: f64| number(field).filter(|&value| value <= most);
            let speed_m_s = known(WIND_SPEED_FIELD, 100.0);
            epw.wind_m_s.extend(speed_m_s.map(|speed_m_s| (hour, speed_m_s)));
            epw.cover.extend(known(COVER_FIELD, 10.0).map(|tenths| (hour, tenths / 10.0)));
            epw.per_visibility_km
                .extend(known(VISIBILITY_FIELD, 800.0).map(|km| (hour, 1.0 / km.clamp(0.02, CLEAREST_KM))));
            if let (Some(from_deg), Some(speed_m_s @ 0.01..)) = (known(WIND_FROM_FIELD, 360.0), speed_m_s) {
                let upwind = astro::direction(0.0, from_deg) * speed_m_s;
                (0..2).for_each(|axis| epw.upwind[axis].push((hour, upwind[axis])));
            }
        }
        if epw.span_h[0].is_nan() {
            return Err("it holds no hours of weather".into());
        }
        // The year's last hour comes before its first.
        let [east, north] = &mut epw.upwind;
        for series in [&mut epw.wind_m_s, east, north, &mut epw.cover, &mut epw.per_visibility_km] {
            if let Some(&(hour, value)) = series.last() {
                series.insert(0, (hour - YEAR_H, value));
            }
        }
        Ok(epw)
    }

    /// On that day of any year, between the hours on either side.
    pub fn at(&self, utc: DateTime<Utc>) -> Result<Observed, String> {
        let standard = utc + TimeDelta::seconds((self.utc_offset_h * 3600.0) as i64);
        let hour = hour_of_year(
            standard.month(),
            standard.day(),
            f64::from(standard.num_seconds_from_midnight()) / 3600.0,
        )
        .expect("a leap year has every day");
        if hour < self.span_h[0] - 1.0 || hour > self.span_h[1] {
            return Err(format!("it has no weather for {}", standard.format("%-d %B at %H:%M")));
        }
        let value =
            |series: &Series| (!series.is_empty()).then(|| table::interpolate(series, hour, |&row| row));
        let upwind = value(&self.upwind[0]).zip(value(&self.upwind[1])).map(DVec2::from);
        Ok(Observed {
            wind_speed_m_s: value(&self.wind_m_s),
            wind_from_deg: upwind.map(|upwind| astro::azimuth_deg(upwind.extend(0.0))),
            visibility_m: value(&self.per_visibility_km).map(|per_km| 1000.0 / per_km),
            cloud_cover: value(&self.cover),
            layers: Vec::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(day: &str, hour: u32, [from_deg, speed_m_s, tenths, km]: [f64; 4]) -> String {
        format!("1986,{day},{hour},0,?9{},{from_deg},{speed_m_s},{tenths},0,{km},77777\r\n", ",0".repeat(14))
    }

    #[test]
    fn an_hour_is_reported_at_its_end_in_standard_time() {
        let hours =
            [(12, [350.0, 2.0, 2.0, 10.0]), (13, [10.0, 2.0, 99.0, 9999.0]), (14, [90.0, 6.0, 8.0, 2.5])];
        let text = format!(
            "LOCATION,Here,IL,USA,TMY3,1,41.9,-87.9,-6.0,201.0\r\nDATA PERIODS,1\r\n{}",
            hours.map(|(hour, values)| line("7,4", hour, values)).concat()
        );
        let epw = Epw::parse(&text).unwrap();
        let at = |time: &str| epw.at(format!("2026-07-04T{time}Z").parse().unwrap());
        let (noon, half_past, one) =
            (at("18:00:00").unwrap(), at("18:30:00").unwrap(), at("19:00:00").unwrap());
        assert_eq!(
            (noon.cloud_cover.map(|cover| cover as f32), one.cloud_cover, one.visibility_m),
            (Some(0.2), Some(0.5), Some(4000.0))
        );
        assert!(half_past.wind_from_deg.unwrap().to_radians().cos() > 0.9999);
        assert!(at("21:00:00").is_err());
    }
}
