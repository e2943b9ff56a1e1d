//! Dates: with an offset, in local time, or at one of the day's events.

use std::ops::Range;

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Checked, Problem, Zone, suggestion};
use crate::astro::events::{Almanac, EVENTS, Event};
use crate::astro::{Site, YEARS};

/// A TOML date-time or a string.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a date and time, as in 2026-06-21T21:30:00")]
pub enum WrittenDate {
    Text(String),
}

/// With the offset that it was written in. An event has none.
type Parsed = Result<DateTime<FixedOffset>, String>;

/// No clock is set farther than this from the sun, outside the polar regions.
const FARTHEST_CLOCK_H: f64 = 4.0;
const POLAR_DEG: f64 = 72.0;
/// Events are rounded to this.
pub const EVENT_PRECISION: TimeDelta = TimeDelta::seconds(1);
/// An event of this long ago is still nearer than the next.
const JUST_PASSED: TimeDelta = TimeDelta::hours(12);
/// From one moonrise to the next.
const LONGEST_EVENT_GAP: TimeDelta = TimeDelta::hours(26);
/// Those that leave no doubt of which number is the month.
const DAY_FORMATS: [&str; 7] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y"];

impl WrittenDate {
    pub fn resolve(&self, key: &str, site: &Site, zone: &Zone) -> Checked<DateTime<FixedOffset>> {
        let Self::Text(text) = self;
        parse(text.trim(), site, zone).map_err(|message| Problem::new(key, message))
    }

    /// As [`Self::resolve`], but a bare event is the next one after `start`. One that has just passed counts
    /// if its shift brings it after `start`, as `sunset +40m` does ten minutes after sunset.
    pub fn resolve_after(
        &self,
        key: &str,
        start: DateTime<Utc>,
        site: &Site,
        zone: &Zone,
    ) -> Checked<DateTime<Utc>> {
        let Self::Text(text) = self;
        if leading_day(text.trim()).is_some() || !text.trim().starts_with(char::is_alphabetic) {
            return self.resolve(key, site, zone).map(|date| date.to_utc());
        }
        let found = parse_event(text.trim()).and_then(|(event, shift)| {
            let look_back = shift.clamp(TimeDelta::zero(), JUST_PASSED);
            let span = start + EVENT_PRECISION - look_back..start + LONGEST_EVENT_GAP;
            Ok(first_time(event, span, site, "within a day of `date`")? + shift)
        });
        found.map(|date| date.to_utc()).map_err(|message| Problem::new(key, message))
    }
}

/// Says so if a date's offset, or its zone's, is far from the longitude's. UTC is at home anywhere.
pub fn doubt(date: DateTime<FixedOffset>, site: &Site) -> Option<String> {
    let (offset_h, solar_h) =
        (f64::from(date.offset().local_minus_utc()) / 3600.0, site.longitude_deg / 15.0);
    let apart_h = ((offset_h - solar_h + 12.0).rem_euclid(24.0) - 12.0).abs();
    let is_doubtful = offset_h != 0.0 && apart_h > FARTHEST_CLOCK_H && site.latitude_deg.abs() < POLAR_DEG;
    is_doubtful.then(|| {
        format!(
            "the date's offset, {}, is {apart_h:.0} hours from the sun's time at longitude {}: is a sign flipped? West is negative in both",
            date.offset(),
            site.longitude_deg
        )
    })
}

/// The instants of a calendar day, which clock changes can lengthen or shorten.
pub fn local_day(day: NaiveDate, zone: &Zone) -> Range<DateTime<Utc>> {
    let start = |day: NaiveDate| {
        // Where clocks skip midnight, the day starts when they land.
        let times = (0..).map(|quarters| day.and_time(NaiveTime::MIN) + TimeDelta::minutes(15 * quarters));
        times.flat_map(|time| zone.instants(time)).next().expect("clocks skip a day at most").to_utc()
    };
    start(day)..start(day + TimeDelta::days(1))
}

/// The day that a text begins with, and the rest. The year must have all four digits.
fn leading_day(text: &str) -> Option<(NaiveDate, &str)> {
    let mut days = DAY_FORMATS.iter().filter_map(|format| NaiveDate::parse_and_remainder(text, format).ok());
    days.find(|(day, _)| day.year() >= 1000)
}

fn parse(text: &str, site: &Site, zone: &Zone) -> Parsed {
    let unreadable =
        || format!("cannot read `{text}`: write year, month, day and time, as in 2026-06-21T21:30:00");
    let (day, rest) = leading_day(text).ok_or_else(unreadable)?;
    if !YEARS.contains(&day.year()) {
        return Err(format!("the year must be from {} to {}", YEARS.start(), YEARS.end()));
    }
    let rest = rest.strip_prefix(['T', 't', ',']).unwrap_or(rest).trim();
    if rest.is_empty() {
        return Err(format!("`{text}` needs a time or an event, as in {day}T12:00:00 or \"{day} sunset\""));
    }
    if rest.starts_with(char::is_alphabetic) {
        let (event, shift) = parse_event(rest)?;
        return Ok(event_on(day, event, site, zone)? + shift);
    }
    let (time, offset) = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"]
        .iter()
        .find_map(|format| NaiveTime::parse_and_remainder(rest, format).ok())
        .ok_or_else(unreadable)?;
    let local = day.and_time(time);
    match offset.trim().to_uppercase().as_str() {
        "" => in_zone(local, zone),
        "UTC" => Ok(local.and_utc().into()),
        offset => {
            DateTime::parse_from_str(&format!("{local} {offset}"), "%F %T%.f %#z").map_err(|_| unreadable())
        }
    }
}

fn in_zone(local: NaiveDateTime, zone: &Zone) -> Parsed {
    let verb = match zone.instants(local)[..] {
        [date] => return Ok(date),
        [] => "skip",
        _ => "repeat",
    };
    let [before, after] = zone.offsets_around(local);
    let time = local.format("%FT%T");
    Err(format!("clocks in {zone} {verb} {time}: write {time}{before} or {time}{after}"))
}

/// Reads `sunset` or `civil_dusk -20m`.
fn parse_event(text: &str) -> Result<(&'static Event, TimeDelta), String> {
    let (name, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let name = name.trim().to_lowercase().replace(' ', "_");
    let event = EVENTS.iter().find(|event| event.name == name).ok_or_else(|| {
        format!("`{name}` is not an event; {}", suggestion(&name, EVENTS.map(|event| event.name)))
    })?;
    let Some((sign, length)) = shift.split_at_checked(1) else { return Ok((event, TimeDelta::zero())) };
    let length =
        humantime::parse_duration(length.trim()).ok().and_then(|length| TimeDelta::from_std(length).ok());
    match length.filter(|length| length.num_days() < 366) {
        Some(length) => Ok((event, if sign == "-" { -length } else { length })),
        None => Err(format!("cannot read `{shift}`: write a shift of under a year, as in -20m or +1h30m")),
    }
}

/// Dawns come before the day's noon and dusks after it, even when they cross midnight.
fn event_on(day: NaiveDate, event: &Event, site: &Site, zone: &Zone) -> Parsed {
    let when = format!("on {day}");
    let calendar_day = local_day(day, zone);
    if event.name.starts_with("moon") || event.name == "solar_noon" {
        return first_time(event, calendar_day, site, &when);
    }
    let (noon, _) = parse_event("solar_noon")?;
    let noon = first_time(noon, calendar_day, site, &when)?.to_utc();
    let half_day = TimeDelta::hours(12);
    first_time(
        event,
        if event.is_evening { noon..noon + half_day } else { noon - half_day..noon },
        site,
        &when,
    )
}

fn first_time(event: &Event, span: Range<DateTime<Utc>>, site: &Site, when: &str) -> Parsed {
    let times = if span.is_empty() { Vec::new() } else { Almanac::new(span, site).times(event) };
    times
        .first()
        .map(DateTime::fixed_offset)
        .ok_or_else(|| format!("there is no {} at this place {when}", event.name))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BIARRITZ: Site = Site { latitude_deg: 43.48, longitude_deg: -1.56, elevation_m: 0.0 };

    fn read(text: &str) -> Parsed {
        parse(text, &BIARRITZ, &paris())
    }

    fn paris() -> Zone {
        Zone::named("Europe/Paris").unwrap()
    }

    #[test]
    fn a_bare_event_is_the_next_unless_its_shift_brings_the_last_one_ahead() {
        let minutes = |start: &str, until: &str| {
            let start = read(&format!("2026-06-21 {start}")).unwrap().to_utc();
            let end = WrittenDate::Text(until.into()).resolve_after("", start, &BIARRITZ, &paris()).unwrap();
            ((end - start).as_seconds_f64() / 60.0).round()
        };
        for (start, until, wanted) in [
            ("sunset", "sunset +40m", 40.0),
            ("sunset +10m", "sunset +40m", 30.0),
            ("sunset -10m", "sunset +40m", 50.0),
            ("sunset", "sunset +25h", 1500.0),
            ("sunset", "sunset", 1440.0),
            ("sunset +50m", "sunset +40m", 1430.0),
            ("sunset -8h", "sunset +20h", 1680.0),
        ] {
            assert_eq!(minutes(start, until), wanted, "from {start} until {until}");
        }
    }

    #[test]
    fn one_instant_can_be_written_many_ways() {
        let instant = "2026-06-21T19:30:00Z".parse().unwrap();
        for text in [
            "2026-06-21T21:30:00",
            "2026-06-21 21:30",
            "2026/06/21 9:30 pm",
            "21 Jun 2026 21:30",
            "June 21, 2026, 9:30 PM",
            "2026-06-21T19:30Z",
            "2026-06-21 19:30 UTC",
            "2026-06-21 15:30:00.0 -04:00",
        ] {
            assert_eq!(read(text), Ok(instant), "{text}");
        }
    }

    #[test]
    fn doubtful_dates_are_refused_with_the_reason() {
        for (text, words) in [
            ("03/04/2026 12:00", "03/04/2026"),
            ("03-04-26 12:00", "03-04-26"),
            ("2026-06-21", "needs a time"),
            ("2026-03-29 02:30", "skip 2026-03-29T02:30:00"),
            ("2026-10-25 02:30", "02:30:00+02:00 or 2026-10-25T02:30:00+01:00"),
            ("2026-06-21 sunsett", "did you mean `sunset`"),
            ("1066-10-14 09:00", "1600"),
        ] {
            assert!(read(text).unwrap_err().contains(words), "{text}");
        }
    }

    #[test]
    fn an_offset_far_from_the_longitude_is_doubted() {
        let is_doubted = |offset: &str, longitude_deg| {
            let site = Site { longitude_deg, ..BIARRITZ };
            doubt(read(&format!("2026-06-21 12:00{offset}")).unwrap(), &site).is_some()
        };
        assert!(is_doubted("-07:00", 122.0) && is_doubted("+05:00", -74.0));
        // UTC, western China and the Line Islands.
        assert!(!is_doubted("Z", 122.0) && !is_doubted("+08:00", 75.0) && !is_doubted("+14:00", -157.0));
    }

    #[test]
    fn a_dusk_after_midnight_belongs_to_the_day_before() {
        let dusk = read("2026-06-21 astronomical_dusk").unwrap();
        assert_eq!(paris().local(dusk.to_utc()).day(), 22);
        assert_eq!(read("2026-06-21 Astronomical dusk -1h 30m").unwrap(), dusk - TimeDelta::minutes(90));
    }
}
