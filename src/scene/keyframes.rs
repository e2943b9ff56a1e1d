//! `[[keyframe]]`: numbers that change from frame to frame.

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Value;

use super::Scene;
use super::date::WrittenDate;
use super::document::{Setting, value_at};
use super::values::{Checked, Section, choice};
use crate::astro;
use crate::table::smoothstep;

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

choice!(Ease { Linear = "linear", Smooth = "smooth" });

#[derive(Deserialize, JsonSchema)]
pub(super) struct Written {
    /// Counted from 1.
    frame: Option<u64>,
    /// A date or an event, in place of the frame.
    at: Option<WrittenDate>,
    /// On the way here; by default linear.
    ease: Option<Ease>,
    #[serde(flatten)]
    #[schemars(with = "BTreeMap<String, serde_json::Value>")]
    values: toml::Table,
}

#[derive(Debug)]
struct Key {
    frame: f64,
    value: Value,
    /// On the way to it.
    ease: Ease,
}

/// Each dotted key that changes, with its values in order from frame 1.
#[derive(Debug, Default)]
pub(super) struct Tracks(BTreeMap<String, Vec<Key>>);

/// Between two numbers or lists of them. A number stands for a list of itself, as a grey does for a colour.
fn blend(from: &Value, to: &Value, share: f64) -> Option<Value> {
    let number = |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    let items =
        |value: &Value, count: usize| value.as_array().cloned().unwrap_or_else(|| vec![value.clone(); count]);
    match from.as_array().or(to.as_array()).map(Vec::len) {
        None => Some((number(from)? * (1.0 - share) + number(to)? * share).into()),
        Some(count) => {
            let (from, to) = (items(from, count), items(to, count));
            let blended: Option<Vec<Value>> =
                from.iter().zip(&to).map(|(from, to)| blend(from, to, share)).collect();
            blended.filter(|_| from.len() == to.len()).map(Value::Array)
        }
    }
}

fn flatten(prefix: &str, table: &toml::Table, leaves: &mut Vec<(String, Value)>) {
    for (name, value) in table {
        match value {
            Value::Table(inner) => flatten(&format!("{prefix}{name}."), inner, leaves),
            _ => leaves.push((format!("{prefix}{name}"), value.clone())),
        }
    }
}

impl Written {
    /// Its values, by dotted key.
    pub fn settings(&self) -> Vec<(String, Value)> {
        let mut leaves = Vec::new();
        flatten("", &self.values, &mut leaves);
        leaves
    }

    fn frame(&self, section: &Section, place: usize, scene: &Scene, interval_s: f64) -> Checked<f64> {
        match (self.frame, &self.at) {
            (Some(frame), None) => section.within("frame", frame as f64, 1.0..=1e9),
            (None, Some(at)) => {
                let time = at.resolve_after(
                    &format!("keyframe.{place}.at"),
                    scene.date,
                    &scene.site,
                    scene.timezone,
                )?;
                let frame = 1.0 + astro::seconds_between(scene.date, time) / interval_s;
                Some(frame)
                    .filter(|&frame| frame >= 1.0)
                    .ok_or_else(|| section.problem("at", "it is before `date`"))
            }
            _ => Err(section.problem("frame", "a keyframe needs either `frame` or `at`")),
        }
    }
}

impl Tracks {
    /// `root` is the scene's own values, and `defaults` those that it took for the rest.
    pub fn new(
        written: &[Written],
        scene: &Scene,
        root: &Value,
        defaults: &HashMap<String, Value>,
    ) -> Checked<Self> {
        let mut tracks: BTreeMap<String, Vec<(Section, Key)>> = BTreeMap::new();
        for (place, keyframe) in (1..).zip(written) {
            let section = || Section::new(format!("keyframe.{place}"));
            let interval_s = scene
                .sequence
                .as_ref()
                .map(|sequence| sequence.interval_s)
                .filter(|&interval_s| interval_s > 0.0);
            let interval_s = interval_s.ok_or_else(|| {
                section().problem("frame", "keyframes need a [sequence] that is not a table")
            })?;
            let frame = keyframe.frame(&section(), place, scene, interval_s)?;
            for (key, value) in keyframe.settings() {
                let is_under = |fixed: &str| key == fixed || key.starts_with(&format!("{fixed}."));
                if FIXED.into_iter().any(is_under) || (scene.ground.terrain.is_some() && is_under("location"))
                {
                    return Err(section().problem(&key, "it must be the same in every frame"));
                }
                let ease = keyframe.ease.unwrap_or(Ease::Linear);
                tracks.entry(key).or_default().push((section(), Key { frame, value, ease }));
            }
        }

        let track = |(name, mut keys): (String, Vec<(Section, Key)>)| {
            keys.sort_by(|a, b| a.1.frame.total_cmp(&b.1.frame));
            if keys[0].1.frame > 1.0 {
                let own =
                    value_at(root, &name).filter(|value| !value.is_str()).or(defaults.get(&name)).cloned();
                let value = own.ok_or_else(|| {
                    keys[0].0.problem(&name, "give it a number in the scene too, to start from")
                })?;
                keys.insert(0, (Section::new(""), Key { frame: 1.0, value, ease: Ease::Linear }));
            }
            for (index, (section, key)) in keys.iter().enumerate().skip(usize::from(keys.len() > 1)) {
                let before = &keys[index.saturating_sub(1)].1;
                if blend(&before.value, &key.value, 0.5).is_none() {
                    return Err(
                        section.problem(&name, "only numbers, and lists of them of one length, can be keyed")
                    );
                }
                if index > 0 && before.frame == key.frame {
                    return Err(section.problem(&name, "another keyframe sets it at the same frame"));
                }
            }
            Ok((name, keys.into_iter().map(|(_, key)| key).collect()))
        };
        tracks.into_iter().map(track).collect::<Checked<_>>().map(Self)
    }

    /// Whether any key under this one changes.
    pub fn touch(&self, prefix: &str) -> bool {
        self.0.keys().any(|key| key.starts_with(prefix))
    }

    /// At a frame from 1 on, or between two. The last key holds.
    pub fn settings_at(&self, frame: f64) -> impl Iterator<Item = Setting> {
        self.0.iter().map(move |(name, keys)| {
            let next = keys.partition_point(|key| key.frame <= frame);
            let from = &keys[next - 1];
            let blended = keys.get(next).filter(|to| to.value != from.value).and_then(|to| {
                let share = (frame - from.frame) / (to.frame - from.frame);
                blend(
                    &from.value,
                    &to.value,
                    if to.ease == Ease::Smooth { smoothstep(0.0, 1.0, share) } else { share },
                )
            });
            Setting::new(name, blended.unwrap_or_else(|| from.value.clone()))
        })
    }
}
