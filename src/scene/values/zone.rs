//! Time zones, by the IANA rules that are built in, so that every host has the same.

use std::fmt;
use std::sync::LazyLock;

use chrono::{DateTime, FixedOffset, NaiveDateTime, TimeDelta, Utc};
use jiff::Timestamp;
use jiff::tz::{TimeZone, TimeZoneDatabase};

use super::suggestion;
use crate::astro::Site;

static RULES: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);

/// An IANA time zone.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone(TimeZone);

impl Zone {
    /// The name may be in any case.
    pub fn named(name: &str) -> Result<Self, String> {
        RULES.get(name.trim()).ok().filter(|zone| !zone.is_unknown()).map(Self).ok_or_else(|| {
            let names: Vec<_> = RULES.available().collect();
            let advice = suggestion(name, names.iter().map(|name| name.as_str()));
            format!("`{name}` is not an IANA time zone; {advice}")
        })
    }

    pub fn name_at(site: &Site) -> String {
        static FINDER: LazyLock<tzf_rs::EmbeddedFinder> = LazyLock::new(tzf_rs::EmbeddedFinder::new);
        // The map's polygons end at the poles and the date line, so a point exactly there is in none.
        let longitude_deg = site.longitude_deg.clamp(-179.999, 179.999);
        let latitude_deg = site.latitude_deg.clamp(-89.999, 89.999);
        match FINDER.get_tz_name(longitude_deg, latitude_deg) {
            // In a gap of the map, nautical time. These zones' names have the sign reversed.
            "" => format!("Etc/GMT{:+}", -(longitude_deg / 15.0).round() as i32),
            name => name.to_owned(),
        }
    }

    /// As in `Europe/Paris`.
    pub fn name(&self) -> &str {
        self.0.iana_name().unwrap_or("UTC")
    }

    /// An instant as its clocks show it.
    pub fn local(&self, utc: DateTime<Utc>) -> DateTime<FixedOffset> {
        let instant = Timestamp::from_second(utc.timestamp()).expect("a scene's years are within its range");
        let offset = FixedOffset::east_opt(self.0.to_offset(instant).seconds());
        utc.with_timezone(&offset.expect("zones lie within a day of UTC"))
    }

    /// Its offsets a day before a local time, and a day after.
    pub fn offsets_around(&self, local: NaiveDateTime) -> [FixedOffset; 2] {
        [-1, 1].map(|days| *self.local(local.and_utc() + TimeDelta::days(days)).offset())
    }

    /// When its clocks show a time: never if they skip it, and twice if they repeat it.
    pub fn instants(&self, local: NaiveDateTime) -> Vec<DateTime<FixedOffset>> {
        let candidates = self.offsets_around(local).map(|offset| self.local((local - offset).and_utc()));
        let mut instants: Vec<_> =
            candidates.into_iter().filter(|date| date.naive_local() == local).collect();
        instants.dedup();
        instants
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rules_are_current_and_do_not_run_out() {
        for (name, utc, offset) in [
            ("America/Vancouver", "2026-01-10T12:00:00Z", "-08:00"),
            ("america/vancouver", "2027-01-10T12:00:00Z", "-07:00"),
            ("Europe/Paris", "2150-07-01T12:00:00Z", "+02:00"),
            ("Europe/Paris", "2400-01-01T12:00:00Z", "+01:00"),
            ("Australia/Sydney", "2300-01-01T12:00:00Z", "+11:00"),
        ] {
            let local = Zone::named(name).unwrap().local(utc.parse().unwrap());
            assert_eq!(local.offset().to_string(), offset, "{name} at {utc}");
        }
    }

    #[test]
    fn every_zone_of_the_map_has_rules() {
        for name in tzf_rs::EmbeddedFinder::new().timezonenames() {
            Zone::named(name).unwrap();
        }
    }
}
