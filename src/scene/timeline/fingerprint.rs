//! What a frame depends on, in a few bytes. Names, comments, layout and other frames do not count.

use std::path::Path;

use toml::Value;
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use super::document::leaves;
use crate::scene::inputs::files::{Files, is_input_key};
use crate::scene::keys::camera::Projection;
use crate::scene::keys::exposure::Metering;
use crate::scene::keys::output::{ExrPrecision, ExrScale};
use crate::scene::keys::scene::Scene;

/// Keys that no frame depends on, or only by way of its time.
const PASSED_OVER: [&str; 5] =
    ["output.files", "sequence.table", "sequence.frames", "sequence.interval", "sequence.until"];

/// Tells one frame from any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    /// The same for all frames that belong together.
    pub series: u64,
    /// Of this frame alone.
    pub frame: u64,
}

impl Fingerprint {
    pub fn new(series: u64, frame: u32, row: Option<u64>) -> Self {
        Self { series, frame: xxh3_64_with_seed(format!("{frame} {row:?}").as_bytes(), series) }
    }
}

/// A number is the same with a point or without.
fn spelling(value: &Value) -> String {
    match value {
        Value::Float(number) => number.to_string(),
        Value::Array(list) => format!("{:?}", list.iter().map(spelling).collect::<Vec<_>>()),
        other => other.to_string(),
    }
}

/// Of a scene's values, with what each input file holds in place of its name; and of `more`.
pub fn digest(root: &Value, files: &Files, more: &str) -> u64 {
    let mut hasher = Xxh3::new();
    let mut values: Vec<_> =
        root.as_table().into_iter().flatten().flat_map(|(name, value)| leaves(name, value)).collect();
    values.sort_by(|a, b| a.0.cmp(&b.0));
    for (key, value) in values {
        let text = match value.as_str() {
            _ if PASSED_OVER.contains(&key.as_str()) => continue,
            Some(name) if is_input_key(&key) => {
                format!("{:?}", files.digest(Path::new(name)))
            }
            _ => spelling(&value),
        };
        hasher.update(format!("{key}={text}\n").as_bytes());
    }
    hasher.update(more.as_bytes());
    hasher.digest()
}

/// Whether a sequence's frames change when it is made longer.
pub fn depends_on_length(first: &Scene) -> bool {
    let (camera, output) = (&first.camera, &first.output);
    let is_aimed_by_middle_frame = camera.projection == Projection::Perspective
        && camera.azimuth_deg.is_none()
        && camera.track.is_none();
    let meters_ahead = first.exposure.metering != Metering::Eye;
    let shares_a_scale = (output.exr_precision, output.exr_scale) == (ExrPrecision::Half, ExrScale::Absolute);
    first.sequence.as_ref().is_some_and(|sequence| !sequence.is_table())
        && (is_aimed_by_middle_frame || meters_ahead || shares_a_scale)
}
