//! Rise, set, transit and twilight times, by the US Naval Observatory's conventions.

use std::ops::Range;

use chrono::{DateTime, Utc};

use super::geocentric::Geocentric;
use super::{Epoch, Heavens, Site, seconds_after, seconds_between};
use crate::table::lagrange_weights;

/// Short enough that a body which only grazes a threshold is still caught.
const SCAN_STEP_S: f64 = 120.0;
const BISECTIONS: usize = 12;

/// Something that the sun or moon does on most days.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    /// Its name in scenes and JSON.
    pub name: &'static str,
    /// Whether it belongs to the evening that follows a day's noon.
    pub is_evening: bool,
    /// Passes upward through zero at the event.
    measure: fn(&Heavens) -> f64,
}

const fn event(name: &'static str, is_evening: bool, measure: fn(&Heavens) -> f64) -> Event {
    Event { name, is_evening, measure }
}

fn sun_limb_deg(sky: &Heavens) -> f64 {
    sky.sun.altitude_deg() + 50.0 / 60.0
}

fn moon_limb_deg(sky: &Heavens) -> f64 {
    sky.moon.altitude_deg() + sky.moon.angular_radius_rad().to_degrees() + 34.0 / 60.0
}

/// Every event, the sun's in the order of a day.
pub const EVENTS: [Event; 11] = [
    event("astronomical_dawn", false, |sky| sky.sun.altitude_deg() + 18.0),
    event("nautical_dawn", false, |sky| sky.sun.altitude_deg() + 12.0),
    event("civil_dawn", false, |sky| sky.sun.altitude_deg() + 6.0),
    event("sunrise", false, sun_limb_deg),
    event("solar_noon", false, |sky| -sky.sun.direction.x),
    event("sunset", true, |sky| -sun_limb_deg(sky)),
    event("civil_dusk", true, |sky| -sky.sun.altitude_deg() - 6.0),
    event("nautical_dusk", true, |sky| -sky.sun.altitude_deg() - 12.0),
    event("astronomical_dusk", true, |sky| -sky.sun.altitude_deg() - 18.0),
    event("moonrise", false, moon_limb_deg),
    event("moonset", false, |sky| -moon_limb_deg(sky)),
];

/// The sky over a span of a day or two, cheap enough to search.
pub struct Almanac {
    start: DateTime<Utc>,
    length_s: f64,
    site: Site,
    nodes: [Geocentric; 5],
    scan: Vec<(f64, Heavens)>,
}

impl Almanac {
    const NODES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

    /// Prepares to find events within `span`, as seen from sea level at `site`.
    pub fn new(span: Range<DateTime<Utc>>, site: &Site) -> Self {
        let length_s = seconds_between(span.start, span.end);
        let node = |share| Geocentric::at(Epoch::of(seconds_after(span.start, share * length_s)).tt_days);
        let mut almanac = Self {
            start: span.start,
            length_s,
            site: Site { elevation_m: 0.0, ..*site },
            nodes: Self::NODES.map(node),
            scan: Vec::new(),
        };
        let steps = (length_s / SCAN_STEP_S).ceil() as usize;
        almanac.scan = (0..=steps)
            .map(|step| length_s * step as f64 / steps as f64)
            .map(|seconds| (seconds, almanac.sky(seconds)))
            .collect();
        almanac
    }

    fn sky(&self, seconds: f64) -> Heavens {
        let weights = lagrange_weights(Self::NODES, seconds / self.length_s);
        let weighted = || self.nodes.iter().zip(weights);
        let between = Geocentric {
            sun_m: weighted().map(|(node, weight)| node.sun_m * weight).sum(),
            moon_m: weighted().map(|(node, weight)| node.moon_m * weight).sum(),
            ..self.nodes[2]
        };
        Heavens::from_geocentric(&between, Epoch::of(seconds_after(self.start, seconds)), &self.site)
    }

    /// Each time at which `event` happens, to the second.
    pub fn times(&self, event: &Event) -> Vec<DateTime<Utc>> {
        let passed = |sky: &Heavens| (event.measure)(sky) >= 0.0;
        let crossings = self.scan.windows(2).filter(|pair| !passed(&pair[0].1) && passed(&pair[1].1));
        crossings
            .map(|pair| {
                let (mut before, mut after) = (pair[0].0, pair[1].0);
                for _ in 0..BISECTIONS {
                    let middle = (before + after) / 2.0;
                    *(if passed(&self.sky(middle)) { &mut after } else { &mut before }) = middle;
                }
                chrono::SubsecRound::round_subsecs(seconds_after(self.start, after), 0)
            })
            .collect()
    }
}
