//! `[location]`: coordinates as people write them, and the time zone.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::astro::Site;
use crate::scene::values::{Checked, ELEVATIONS_M, Problem, Section, Zone};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// Degrees north, or text such as "43°28'N".
    latitude: Option<Coordinate>,
    /// Degrees east, or text such as "1.5 W".
    longitude: Option<Coordinate>,
    /// Of the ground above sea level, from -500 to 9000. By default 0, or the weather file's if that gives the
    /// place. It is never looked up.
    elevation_m: Option<f64>,
    /// An IANA name; by default from the coordinates.
    timezone: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected degrees, as in 43.48 or \"43°28'48\\\"N\"")]
enum Coordinate {
    Degrees(f64),
    Text(String),
}

/// Reads degrees, minutes and seconds, with a sign or one of the two hemisphere letters.
fn parse_degrees(text: &str, [positive, negative]: [char; 2]) -> Option<f64> {
    let text = text.trim().to_uppercase().replace('−', "-");
    let without = |letter: char| text.strip_suffix(letter).or_else(|| text.strip_prefix(letter));
    let (sign, digits) = match (without(positive), without(negative), text.strip_prefix('-')) {
        (Some(digits), ..) => (1.0, digits),
        (_, Some(digits), _) | (.., Some(digits)) => (-1.0, digits),
        _ => (1.0, text.as_str()),
    };
    let parts =
        digits.split(|c: char| c.is_whitespace() || "°º'\"′″’”:".contains(c)).filter(|part| !part.is_empty());
    let parts: Vec<f64> = parts.map(|part| part.replace(',', ".").parse().ok()).collect::<Option<_>>()?;
    let (_, leading) = parts.split_last()?;
    let is_sexagesimal = parts.len() <= 3
        && parts[0].is_sign_positive()
        && leading.iter().all(|part| part.fract() == 0.0)
        && parts[1..].iter().all(|part| (0.0..60.0).contains(part));
    is_sexagesimal.then(|| sign * parts.iter().rev().fold(0.0, |smaller, part| part + smaller / 60.0))
}

impl Coordinate {
    fn degrees(&self, section: &Section, key: &str, letters: [char; 2], limit: f64) -> Checked<f64> {
        let value = match self {
            Self::Degrees(value) => *value,
            Self::Text(text) => parse_degrees(text, letters).ok_or_else(|| {
                let [a, b] = letters;
                section.problem(
                    key,
                    format!("cannot read `{text}`: write it like -12.5, \"12.5 {b}\" or \"12°30'{a}\""),
                )
            })?,
        };
        section.within(key, value, -limit..=limit)
    }
}

impl Written {
    /// `station` is the place of the weather file, if there is one.
    pub fn resolve(&self, section: &Section, station: Option<Site>) -> Checked<(Site, Zone)> {
        let usual = match (&self.latitude, &self.longitude, station) {
            (Some(latitude), Some(longitude), _) => Site {
                latitude_deg: latitude.degrees(section, "latitude", ['N', 'S'], 90.0)?,
                longitude_deg: longitude.degrees(section, "longitude", ['E', 'W'], 180.0)?,
                elevation_m: 0.0,
            },
            (None, None, Some(station)) => station,
            (None, None, None) => {
                return Err(Problem::new(
                    "location",
                    "give its `latitude` and `longitude`, or a `weather.epw`",
                ));
            }
            (None, ..) => return Err(Problem::new("location", "the key `latitude` is missing")),
            (_, None, _) => return Err(Problem::new("location", "the key `longitude` is missing")),
        };
        section.assume("latitude", usual.latitude_deg);
        section.assume("longitude", usual.longitude_deg);
        let elevation_m = section.number("elevation_m", self.elevation_m, usual.elevation_m, ELEVATIONS_M)?;
        let site = Site { elevation_m, ..usual };
        let name = self.timezone.clone().unwrap_or_else(|| Zone::name_at(&site));
        Ok((site, Zone::named(&name).map_err(|message| section.problem("timezone", message))?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coordinates_are_read_as_people_write_them() {
        for text in ["-43.5", "43.5 S", "s43.5", "43°30'S", "43° 30′ 0″ S", "−43:30", "43,5°S"] {
            assert_eq!(parse_degrees(text, ['N', 'S']), Some(-43.5), "{text}");
        }
    }

    #[test]
    fn doubtful_coordinates_are_refused() {
        for text in ["", "43.5 W", "-43.5 S", "43°70'N", "43.5°30'", "43.5, 1.2", "north"] {
            assert_eq!(parse_degrees(text, ['N', 'S']), None, "{text}");
        }
    }
}
