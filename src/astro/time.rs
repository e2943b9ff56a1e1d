//! From civil time to the time scales of the ephemerides.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use chrono::{DateTime, Datelike, TimeDelta, Utc};

use crate::table;

/// The years that the ephemerides and the table of ΔT cover.
pub const YEARS: RangeInclusive<i32> = 1600..=2400;
/// The years with known leap seconds. In others, civil time is read as UT1.
const UTC_YEARS: RangeInclusive<i32> = 1972..=2026;

pub(super) const J2000_JD: f64 = 2_451_545.0;
pub(super) const DAY_S: f64 = 86_400.0;
const J2000_MJD: f64 = 51_544.5;
const J2000_UNIX_S: i64 = 946_728_000;
const TT_MINUS_TAI_S: f64 = 32.184;

static DELTA_T: LazyLock<Vec<(f64, f64)>> =
    LazyLock::new(|| table::rows(include_str!("../../catalog/time/delta-t.csv")));

/// One instant, in days from J2000 on the two scales that the sky needs.
#[derive(Clone, Copy, Debug)]
pub struct Epoch {
    /// Terrestrial Time, which drives the orbits.
    pub tt_days: f64,
    /// Universal Time, which follows the Earth's rotation.
    pub ut1_days: f64,
}

impl Epoch {
    /// The epoch of a civil time.
    pub fn of(utc: DateTime<Utc>) -> Self {
        let seconds = (utc.timestamp() - J2000_UNIX_S) as f64;
        let days = (seconds + f64::from(utc.timestamp_subsec_nanos()) * 1e-9) / DAY_S;
        let delta_t_days = table::interpolate(&DELTA_T, days + J2000_MJD, |&row| row) / DAY_S;
        let tt_days = match sofars::ts::dat(utc.year(), utc.month() as i32, 1, 0.0) {
            Ok(leap_s) if UTC_YEARS.contains(&utc.year()) => days + (leap_s + TT_MINUS_TAI_S) / DAY_S,
            _ => days + delta_t_days,
        };
        Self { tt_days, ut1_days: tt_days - delta_t_days }
    }
}

/// The time `seconds` after `start`, to the microsecond.
pub fn seconds_after(start: DateTime<Utc>, seconds: f64) -> DateTime<Utc> {
    start + TimeDelta::microseconds((seconds * 1e6).round() as i64)
}

/// The seconds from `start` to `end`.
pub fn seconds_between(start: DateTime<Utc>, end: DateTime<Utc>) -> f64 {
    (end - start).as_seconds_f64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_scales_match_the_iers() {
        let epoch = Epoch::of("1992-05-10T18:36:14Z".parse().unwrap());
        let utc_days = -2792.0 + (6.0 * 3600.0 + 36.0 * 60.0 + 14.0) / DAY_S;
        assert!(((epoch.tt_days - epoch.ut1_days) * DAY_S - 58.6452).abs() < 0.01);
        assert!(((epoch.ut1_days - utc_days) * DAY_S + 0.4612).abs() < 0.01);
    }
}
