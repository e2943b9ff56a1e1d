//! `[sequence]`: the frames of a time-lapse.

use chrono::{DateTime, Datelike, Utc};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::astro::{self, Site, YEARS};
use crate::scene::values::date::WrittenDate;
use crate::scene::values::{Checked, Section, Zone};

/// The longest sequence.
pub const MAX_FRAMES: u32 = 1_000_000;
/// The rate at which frames are shown, unless the scene says otherwise.
pub const DEFAULT_FPS: f64 = 30.0;
/// The rates that a video may have.
pub const FPS_RANGE: std::ops::RangeInclusive<f64> = 1.0..=240.0;
const YEAR_S: f64 = 365.25 * 86_400.0;

/// Frames at even steps of elapsed time, or from the rows of a table.
#[derive(Clone, Debug)]
pub struct Sequence {
    /// How many.
    pub frames: u32,
    /// From one frame to the next. It is 0 for a table, whose frames each have their own date.
    pub interval_s: f64,
    /// The playback rate.
    pub fps: f64,
    /// The shutter, as a share of the interval.
    pub shutter_fraction: Option<f64>,
}

impl Sequence {
    /// Whether its frames have nothing to do with each other.
    pub fn is_table(&self) -> bool {
        self.interval_s == 0.0
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// How many, up to 1,000,000. Frame n is at `date + (n - 1) * interval`, in elapsed time.
    frames: Option<u64>,
    /// Between frames, as in "30s" or "1m 30s".
    interval: Option<Interval>,
    /// The last frame's date, or a bare event: the next one after `date`.
    until: Option<WrittenDate>,
    /// The playback rate, from 1 to 240; by default 30. In eye mode the exposure trails the light by 1.5 s of
    /// playback, so a fast dusk runs dark, and a fast dawn up to a stop light.
    fps: Option<f64>,
    /// In place of `exposure.shutter_s`: the share of the interval for which the shutter is open.
    shutter_fraction: Option<f64>,
    /// In place of the first three: a CSV file with one independent frame in each row, and keys as its
    /// columns.
    table: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a length of time with its unit, as in \"30s\"")]
enum Interval {
    Text(String),
}

impl Written {
    pub fn resolve(
        &self,
        section: &Section,
        start: DateTime<Utc>,
        site: &Site,
        zone: &Zone,
        row_count: Option<u32>,
    ) -> Checked<Sequence> {
        let fps = section.number("fps", self.fps, DEFAULT_FPS, FPS_RANGE)?;
        let shutter_fraction = section.optional("shutter_fraction", self.shutter_fraction, 0.0..=1.0)?;
        let timing = [
            ("frames", self.frames.is_some()),
            ("interval", self.interval.is_some()),
            ("until", self.until.is_some()),
            ("shutter_fraction", shutter_fraction.is_some()),
        ];
        timing
            .into_iter()
            .try_for_each(|key| section.at_most_one(&[("table", self.table.is_some()), key]))?;
        if let Some(frames) = row_count {
            return Ok(Sequence { frames, interval_s: 0.0, fps, shutter_fraction });
        }
        let frames =
            section.optional("frames", self.frames.map(|frames| frames as f64), 1.0..=MAX_FRAMES.into())?;
        let interval_s = self.interval.as_ref().map(|Interval::Text(text)| {
            let seconds = humantime::parse_duration(text.trim()).map(|length| length.as_secs_f64());
            seconds.ok().filter(|&seconds| seconds > 0.0).ok_or_else(|| {
                section.problem(
                    "interval",
                    format!("cannot use `{text}`: write a length of time, as in \"30s\" or \"1m 30s\""),
                )
            })
        });
        let until = self.until.as_ref().map(|until| until.resolve_after("sequence.until", start, site, zone));
        let length_s = until.transpose()?.map(|end| astro::seconds_between(start, end));
        let (frames, interval_s) = match (frames, interval_s.transpose()?, length_s) {
            (.., Some(length_s)) if length_s <= 0.0 => {
                return Err(section.problem("until", "it must be after `date`"));
            }
            (Some(frames), Some(interval_s), None) => (frames, interval_s),
            (Some(frames), None, None) => (frames, 1.0 / fps),
            (Some(frames), None, Some(length_s)) => (frames, length_s / (frames - 1.0).max(1.0)),
            (None, Some(interval_s), Some(length_s)) => {
                ((length_s / interval_s + 1e-9).floor() + 1.0, interval_s)
            }
            _ => return Err(section.problem("frames", "give two of `frames`, `interval` and `until`")),
        };
        section.within("frames", frames, 1.0..=MAX_FRAMES.into())?;
        let end = astro::seconds_after(start, ((frames - 1.0) * interval_s).min(1000.0 * YEAR_S));
        if end.year() > *YEARS.end() {
            return Err(
                section.problem("interval", format!("the sequence runs past the year {}", YEARS.end()))
            );
        }
        Ok(Sequence { frames: frames as u32, interval_s, fps, shutter_fraction })
    }
}
