//! Numbers that keyframes change from frame to frame.

use std::collections::BTreeMap;

use toml::Value;

use super::document::{Setting, is_within, leaves, overlap, value_at};
use crate::astro;
use crate::scene::keys::keyframe::{Ease, Written};
use crate::scene::keys::scene::Scene;
use crate::scene::values::date::EVENT_PRECISION;
use crate::scene::values::{Checked, Defaults, Section};
use crate::table::{mix, smoothstep};

/// Keys that must be the same in every frame.
const FIXED: [&str; 7] = [
    "seed",
    "camera.opencv.size_px",
    "sequence",
    "output",
    "ground.size_m",
    "ground.center_m",
    "ground.height_range_m",
];

/// Keys that the eye judges by ratio, so that equal ratios make an even change.
const BY_RATIO: [&str; 6] =
    [".white_balance_k", ".visibility_m", ".optical_depth", ".iso", ".f_number", ".shutter_s"];
const COVER_KEY: &str = "weather.cloud_cover";

#[derive(Debug)]
struct Key {
    frame: f64,
    value: Value,
    /// On the way to it.
    ease: Ease,
}

/// One key's values, in order from frame 1.
#[derive(Debug)]
struct Track {
    keys: Vec<Key>,
    start: Start,
}

/// Where a track's first value comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Start {
    Keyframe,
    Scene,
    Default,
}

/// Each dotted key that changes.
#[derive(Debug, Default)]
pub struct Tracks(BTreeMap<String, Track>);

/// Between two numbers, or lists of them of one length.
fn blend(from: &Value, to: &Value, between: &impl Fn(f64, f64) -> f64) -> Option<Value> {
    let number = |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    match (from, to) {
        (Value::Array(from), Value::Array(to)) if from.len() == to.len() => from
            .iter()
            .zip(to)
            .map(|(from, to)| blend(from, to, between))
            .collect::<Option<_>>()
            .map(Value::Array),
        _ => Some(between(number(from)?, number(to)?).into()),
    }
}

impl Written {
    /// Its values, by dotted key.
    pub fn settings(&self) -> Vec<(String, Value)> {
        self.values
            .iter()
            .flat_map(|(name, value)| leaves(name, value))
            .filter(|(_, value)| !value.is_table())
            .collect()
    }

    fn frame(&self, section: &Section, place: usize, scene: &Scene, interval_s: f64) -> Checked<f64> {
        match (self.frame, &self.at) {
            (Some(frame), None) => section.within("frame", frame as f64, 1.0..=1e9),
            (None, Some(at)) => {
                let frame_after = |start| {
                    let time = at.resolve_after(
                        &format!("keyframe.{place}.at"),
                        start,
                        &scene.site,
                        &scene.timezone,
                    )?;
                    Ok(1.0 + astro::seconds_between(scene.date, time) / interval_s)
                };
                // The event at which a sequence starts is frame 1, unless it runs on to the next such event.
                let next = frame_after(scene.date);
                let runs_to_next =
                    next.as_ref().is_ok_and(|&frame| frame <= f64::from(scene.frame_count()) + 1.0);
                let is_at_start =
                    |frame: f64| (frame - 1.0).abs() * interval_s <= EVENT_PRECISION.as_seconds_f64();
                if !runs_to_next && frame_after(scene.date - EVENT_PRECISION * 3).is_ok_and(is_at_start) {
                    return Ok(1.0);
                }
                Some(next?)
                    .filter(|&frame| frame >= 1.0)
                    .ok_or_else(|| section.problem("at", "it is before `date`"))
            }
            _ => Err(section.problem("frame", "a keyframe needs either `frame` or `at`")),
        }
    }
}

impl Track {
    /// Each key comes with its keyframe's section. `own` is the scene's value.
    fn new(
        name: &str,
        mut keys: Vec<(Section, Key)>,
        own: Option<&Value>,
        default: Option<&Value>,
    ) -> Checked<Self> {
        keys.sort_by(|a, b| a.1.frame.total_cmp(&b.1.frame));
        let (start, value) = match (own, default) {
            _ if keys[0].1.frame == 1.0 => (Start::Keyframe, None),
            (Some(own), _) if !own.is_str() => (Start::Scene, Some(own)),
            (_, Some(default)) => (Start::Default, Some(default)),
            _ => return Err(keys[0].0.problem(name, "give it a number in the scene too, to start from")),
        };
        if let Some(value) = value.cloned() {
            keys.insert(0, (Section::default(), Key { frame: 1.0, value, ease: Ease::Linear }));
        }
        // A number stands for a list of itself, as a grey does for a colour.
        if let Some(count) = keys.iter().find_map(|(_, key)| key.value.as_array().map(Vec::len)) {
            for (_, key) in keys.iter_mut().filter(|(_, key)| !key.value.is_array()) {
                key.value = vec![key.value.clone(); count].into();
            }
        }
        for (index, (section, key)) in keys.iter().enumerate().skip(usize::from(keys.len() > 1)) {
            let before = &keys[index.saturating_sub(1)].1;
            if blend(&before.value, &key.value, &f64::max).is_none() {
                return Err(
                    section.problem(name, "only numbers, and lists of them of one length, can be keyed")
                );
            }
            if index > 0 && before.frame == key.frame {
                return Err(section.problem(name, "another keyframe sets it at the same frame"));
            }
        }
        Ok(Self { keys: keys.into_iter().map(|(_, key)| key).collect(), start })
    }

    /// The last key at or before a frame; and the next one, if any, with how far it is on the way there.
    fn span_at(&self, frame: f64) -> (&Key, Option<(&Key, f64)>) {
        let next = self.keys.partition_point(|key| key.frame <= frame);
        let from = &self.keys[next - 1];
        let share = |to: &Key| {
            let share = (frame - from.frame) / (to.frame - from.frame);
            if to.ease == Ease::Smooth { smoothstep(0.0, 1.0, share) } else { share }
        };
        (from, self.keys.get(next).map(|to| (to, share(to))))
    }

    fn value_at(&self, frame: f64, is_by_ratio: bool) -> Value {
        let (from, next) = self.span_at(frame);
        let blended = next.filter(|(to, _)| to.value != from.value).and_then(|(to, share)| {
            blend(&from.value, &to.value, &|from, to| match is_by_ratio && from.min(to) > 0.0 {
                true => (from * (to / from).powf(share)).clamp(from.min(to), from.max(to)),
                false => mix(from, to, share),
            })
        });
        blended.unwrap_or_else(|| from.value.clone())
    }
}

impl Tracks {
    /// `root` is the scene's own values, and `defaults` those that it took for the rest. The values at
    /// `overridden` were set from outside the file, so they win over its keys at frame 1.
    pub fn new(
        written: &[Written],
        scene: &Scene,
        root: &Value,
        defaults: &Defaults,
        overridden: &[String],
    ) -> Checked<Self> {
        let mut tracks: BTreeMap<String, Vec<(Section, Key)>> = BTreeMap::new();
        for (place, keyframe) in (1..).zip(written) {
            let section = || Section::new(format!("keyframe.{place}"));
            let sequence = scene.sequence.as_ref().filter(|sequence| !sequence.is_table());
            let sequence = sequence.ok_or_else(|| {
                section().problem("frame", "keyframes need a [sequence] that is not a table")
            })?;
            let frame = keyframe.frame(&section(), place, scene, sequence.interval_s)?;
            for (key, value) in keyframe.settings() {
                let is_under = |fixed: &str| is_within(&key, fixed);
                if FIXED.into_iter().any(is_under)
                    || key.ends_with(".seed")
                    || is_under("lightning")
                    || (scene.ground.terrain.is_some() && is_under("location"))
                {
                    return Err(section().problem(&key, "it must be the same in every frame"));
                }
                if frame > 1.0 || !overridden.iter().any(|other| overlap(&key, other)) {
                    let ease = keyframe.ease.unwrap_or(Ease::Linear);
                    tracks.entry(key).or_default().push((section(), Key { frame, value, ease }));
                }
            }
        }
        let track = |(name, keys): (String, _)| {
            Track::new(&name, keys, value_at(root, &name), defaults.get(&name)).map(|track| (name, track))
        };
        tracks.into_iter().map(track).collect::<Checked<_>>().map(Self)
    }

    /// Whether any key under this one changes.
    pub fn touch(&self, prefix: &str) -> bool {
        self.0.keys().any(|key| key.starts_with(prefix))
    }

    /// What keyframes at frame 1 set.
    pub fn opening_settings(&self) -> impl Iterator<Item = Setting> {
        let opening = self.0.iter().filter(|(_, track)| track.start == Start::Keyframe);
        opening.map(|(name, track)| Setting::new(name, track.keys[0].value.clone()))
    }

    /// At a frame from 1 on, or between two. The last key holds.
    pub fn settings_at(&self, frame: f64) -> impl Iterator<Item = Setting> {
        self.0.iter().map(move |(name, track)| {
            // See `cover_onset`.
            let frame = if name == COVER_KEY && track.start == Start::Default {
                frame.max(track.keys[1].frame)
            } else {
                frame
            };
            Setting::new(name, track.value_at(frame, BY_RATIO.iter().any(|ending| name.ends_with(ending))))
        })
    }

    /// How far a key has come from 0 toward its next value, or has still to go to 0. None if it is doing neither.
    pub fn onset(&self, key: &str, frame: f64) -> Option<f64> {
        let is_zero = |key: &Key| key.value.as_float() == Some(0.0) || key.value.as_integer() == Some(0);
        match self.0.get(key)?.span_at(frame) {
            (from, Some((_, share))) if is_zero(from) => Some(share),
            (_, Some((to, share))) if is_zero(to) => Some(1.0 - share),
            _ => None,
        }
    }

    /// No one cover stands for a sky of layers or of a report. So where only keyframes give the cover, it holds
    /// its first key, and this goes from 0 to 1 as that takes over from the scene's own sky.
    pub fn cover_onset(&self, frame: f64) -> Option<f64> {
        let track = self.0.get(COVER_KEY).filter(|track| track.start == Start::Default)?;
        Some(match track.span_at(frame) {
            (from, Some((_, share))) if from.frame == 1.0 => share,
            _ => 1.0,
        })
    }
}
