//! A scene file as a whole: each of its frames' scenes, and what they were made from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use chrono::{DateTime, SecondsFormat, Utc};
use rayon::prelude::*;
use serde::Serialize;
use toml::Value;

use super::document::{self, Document, SceneError, Setting, is_within, overlap, value_at};
use super::fingerprint::{self, Fingerprint};
use super::keyframes::Tracks;
use super::rows::{FIXED_SECTIONS, Rows};
use super::steady::{Steady, Summary};
use crate::scene::inputs::files::{Files, Input};
use crate::scene::inputs::text;
use crate::scene::keys::Written;
use crate::scene::keys::camera::Camera;
use crate::scene::keys::scene::Scene;
use crate::scene::values::{Checked, Problem, Section};

const MAX_BYTES: u64 = 16 << 20;
/// Stands for the file of a scene that has none.
const UNNAMED: &str = "scene";
/// Frames that are checked side by side.
const BATCH_FRAMES: u32 = 4096;

/// A scene file, in which every frame has been checked.
pub struct Script {
    path: PathBuf,
    /// The file's values with the settings over them.
    root: Value,
    files: Files,
    first: Arc<Scene>,
    /// Whether any frame differs from the first in more than its time.
    varies: bool,
    tracks: Tracks,
    table: Option<Table>,
    steady: Steady,
    notes: Vec<String>,
    /// Of all that its frames have in common.
    series: u64,
}

/// The rows of `sequence.table`, with the settings that win over their cells.
struct Table {
    rows: Arc<Rows>,
    pinned: Vec<Setting>,
}

impl Table {
    fn load(root: &Value, files: &Files, settings: &[Setting]) -> Checked<Option<Self>> {
        let Some(name) = value_at(root, "sequence.table").and_then(Value::as_str) else { return Ok(None) };
        let rows = files.load((&Section::new("sequence"), "table"), Path::new(name), "", Rows::read)?;
        let keys = settings.iter().flat_map(Setting::leaf_keys);
        let pinned = keys
            .filter(|key| rows.keys().iter().any(|column| overlap(key, column)))
            .filter_map(|key| Some(Setting::new(&key, value_at(root, &key)?.clone())))
            .collect();
        Ok(Some(Self { rows, pinned }))
    }

    fn settings(&self, frame: u32) -> impl Iterator<Item = Setting> {
        self.rows.settings(frame).into_iter().chain(self.pinned.iter().cloned())
    }

    /// Names the row, unless the fault is with a key that no row can hold.
    fn blame(&self, problem: Problem, frame: u32) -> Problem {
        if FIXED_SECTIONS.iter().any(|fixed| is_within(&problem.key, fixed)) {
            return problem;
        }
        let (line, Problem { key, message }) = (self.rows.line(frame), problem);
        Problem::new("sequence.table", format!("line {line}, for frame {frame}: {key}: {message}"))
    }
}

fn with(root: &Value, settings: impl IntoIterator<Item = Setting>) -> Checked<Value> {
    let mut root = root.clone();
    settings.into_iter().try_for_each(|setting| setting.apply(&mut root))?;
    Ok(root)
}

impl Script {
    /// Reads a scene file and applies `settings` over it.
    pub fn load(path: &Path, settings: &[Setting]) -> Result<Self, SceneError> {
        let text = Input::open(path).and_then(|mut input| text::read(&mut input, MAX_BYTES));
        Self::parse(&text.map_err(|cause| SceneError::unreadable(path, &cause))?, path, settings)
    }

    /// Reads a scene from text. `path` names it in errors, and its folder anchors relative paths.
    pub fn parse(text: &str, path: &Path, settings: &[Setting]) -> Result<Self, SceneError> {
        let document = Document::parse(text, path, settings)?;
        Self::new(document.root.clone(), path, settings).map_err(|problem| document.explain(&problem))
    }

    /// Builds a scene from values that are shaped like its file, such as a map or a `serde_json::Value`. Relative
    /// paths in them count from `folder`.
    pub fn from_values(
        values: impl Serialize,
        folder: &Path,
        settings: &[Setting],
    ) -> Result<Self, SceneError> {
        let build = || {
            let root = Value::try_from(values).map_err(|cause| Problem::new("", cause.to_string()))?;
            Self::new(with(&root, settings.iter().cloned())?, &folder.join(UNNAMED), settings)
        };
        build().map_err(|problem| SceneError::of(&problem))
    }

    /// `root` has the `settings` in it already.
    fn new(mut root: Value, path: &Path, settings: &[Setting]) -> Checked<Self> {
        let files = Files::beside(path);
        let table = Table::load(&root, &files, settings)?;
        let blamed = |problem| match &table {
            Some(table) => table.blame(problem, 1),
            None => problem,
        };
        let first_row = table.iter().flat_map(|table| table.settings(1));
        let written: Written = with(&root, first_row).and_then(document::read).map_err(blamed)?;
        let row_count = table.as_ref().map(|table| table.rows.count());
        let (first, defaults) =
            Section::noting_defaults(|root| written.resolve(root, &files, row_count, 0.0));
        let mut first = first.map_err(blamed)?;

        // The values are copied for each keyframe and each frame, which must not copy the keyframes too.
        root.as_table_mut().map(|table| table.remove("keyframe"));
        for (place, keyframe) in (1..).zip(&written.keyframe) {
            let settings = keyframe.settings().into_iter().map(|(key, value)| Setting::new(&key, value));
            let in_keyframe =
                |problem: Problem| Problem::new(format!("keyframe.{place}.{}", problem.key), problem.message);
            with(&root, settings).and_then(document::read::<Written>).map_err(in_keyframe)?;
        }
        let after_keyframes =
            settings.iter().rev().take_while(|setting| !is_within(setting.key(), "keyframe"));
        let overridden: Vec<String> = after_keyframes.flat_map(Setting::leaf_keys).collect();
        let tracks = Tracks::new(&written.keyframe, &first, &root, &defaults, &overridden)?;
        if table.is_none() {
            root = with(&root, settled_dates(&first))?;
        }
        if tracks.opening_settings().next().is_some() {
            let opening: Written = document::read(with(&root, tracks.opening_settings())?)?;
            first = opening.resolve(&Section::default(), &files, None, 0.0)?;
        }

        let pinned = table.iter().flat_map(|table| &table.pinned).map(|setting| {
            format!(
                "`{}` is set on the command line, so the table's values for it are not used",
                setting.key()
            )
        });
        let mut script = Self {
            path: path.into(),
            root,
            files,
            notes: first.notes.iter().cloned().chain(pinned).collect(),
            varies: table.is_some()
                || tracks.touch("")
                || (written.weather.epw.is_some() && first.sequence.is_some()),
            first: Arc::new(first),
            tracks,
            table,
            steady: Steady::default(),
            series: 0,
        };
        if script.varies {
            script.check_frames()?;
        }
        script.series = script.series_digest();
        Ok(script)
    }

    fn check_frames(&mut self) -> Checked<()> {
        let (mut steady, count) = (Steady::default(), self.first.frame_count());
        let interval_s = self.first.sequence.as_ref().map_or(0.0, |sequence| sequence.interval_s);
        let mut is_noted = !self.first.notes.is_empty();
        for start in (1..=count).step_by(BATCH_FRAMES as usize) {
            let batch = start..=count.min(start + BATCH_FRAMES - 1);
            let summarise = |frame: u32| {
                self.resolve(frame.into())
                    .map(|mut scene| (std::mem::take(&mut scene.notes), Summary::of(scene)))
            };
            for (frame, summary) in
                batch.clone().zip(batch.into_par_iter().map(summarise).collect::<Vec<_>>())
            {
                let (notes, summary) = summary.map_err(|problem| self.blame(problem, frame))?;
                let Some(table) = &self.table else {
                    steady.see_frame(&summary, frame, interval_s);
                    continue;
                };
                steady.see_air(&summary);
                if !notes.is_empty() && !std::mem::replace(&mut is_noted, true) {
                    let line = table.rows.line(frame);
                    self.notes
                        .extend(notes.iter().map(|note| format!("in line {line} of the table, {note}")));
                }
            }
        }
        self.steady = steady;
        self.first = self.checked_scene(1)?;
        Ok(())
    }

    fn blame(&self, problem: Problem, frame: u32) -> Problem {
        match &self.table {
            Some(table) => table.blame(problem, frame),
            None => Problem::new(problem.key, format!("at frame {frame}, {}", problem.message)),
        }
    }

    /// The values at a frame, or between two.
    fn values_at(&self, frame: f64) -> Checked<Value> {
        let row = self.table.iter().flat_map(|table| table.settings(frame as u32));
        with(&self.root, row.chain(self.tracks.settings_at(frame)))
    }

    fn resolve(&self, frame: f64) -> Checked<Scene> {
        let mut written: Written = document::read(self.values_at(frame)?)?;
        written.sequence = None;
        written.weather.cover_onset = self.tracks.cover_onset(frame);
        written.weather.storm_onsets =
            ["weather.rain_mm_h", "weather.snow_mm_h", "weather.lightning_per_min"]
                .map(|key| self.tracks.onset(key, frame));
        written.first_camera_m = self.table.is_none().then(|| self.first.camera.position_m.truncate());
        let sequence = self.first.sequence.as_ref().expect("only a sequence varies");
        let mut scene =
            written.resolve(&Section::default(), &self.files, None, (frame - 1.0) * sequence.interval_s)?;
        scene.set_sequence(sequence.clone())?;
        if self.table.is_none() {
            scene.keep_choices_of(&self.first);
        } else if scene.output.size != self.first.output.size {
            return Err(Problem::new(
                "camera",
                "it would change the image's size: set output.width and output.height",
            ));
        }
        Ok(scene)
    }

    fn checked_scene(&self, frame: u32) -> Checked<Arc<Scene>> {
        if !self.varies {
            return Ok(self.first.clone());
        }
        let mut scene = self.resolve(frame.into()).map_err(|problem| self.blame(problem, frame))?;
        self.steady.apply(&mut scene, frame);
        Ok(Arc::new(scene))
    }

    /// The scene of frame 1. Its `sequence` and `output` hold for all.
    pub fn first(&self) -> &Scene {
        &self.first
    }

    /// What looks like a slip but may be meant. Of a table's rows, only the first with any is named.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The scene of a frame, counted from 1.
    ///
    /// # Panics
    /// Where [`Self::try_scene`] gives an error.
    pub(crate) fn scene(&self, frame: u32) -> Arc<Scene> {
        self.try_scene(frame).unwrap_or_else(|error| panic!("{error}"))
    }

    /// As [`Self::scene`]. A table that names many files reads them again, and it is an error if one has changed.
    pub(crate) fn try_scene(&self, frame: u32) -> Result<Arc<Scene>, SceneError> {
        self.checked_scene(frame).map_err(|problem| SceneError::of(&problem))
    }

    /// Where a keyed camera is some time after a frame. None if it stands still, or cannot be there.
    pub(crate) fn camera_after(&self, frame: u32, seconds: f64) -> Option<Camera> {
        let interval_s =
            self.first.sequence.as_ref().filter(|_| seconds > 0.0 && self.tracks.touch("camera"))?.interval_s;
        self.resolve(f64::from(frame) + seconds / interval_s).ok().map(|scene| scene.camera)
    }

    /// The scene file's name, without its folder.
    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The scene file, and all that it names.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        self.files.paths().into_iter().chain([self.path.clone()]).collect()
    }

    /// It changes with any value or file that a frame depends on, and with nothing else.
    pub(crate) fn fingerprint(&self, frame: u32) -> Fingerprint {
        let row = self.table.as_ref().and_then(|_| self.values_at(frame.into()).ok());
        let row = row.map(|values| fingerprint::digest(&values, &self.files, ""));
        Fingerprint::new(self.series, frame, row)
    }

    fn series_digest(&self) -> u64 {
        let timing = self.first.sequence.as_ref().map(|sequence| {
            let count = fingerprint::depends_on_length(&self.first).then_some(sequence.frames);
            let choices = (!sequence.is_table()).then(|| self.steady.choices());
            (sequence.interval_s, count, choices)
        });
        fingerprint::digest(&self.root, &self.files, &format!("{timing:?} {:?}", self.tracks))
    }
}

/// So that neither an event nor a time zone is looked for again.
fn settled_dates(first: &Scene) -> [Setting; 3] {
    let text = |date: DateTime<Utc>| date.to_rfc3339_opts(SecondsFormat::Nanos, true);
    [
        Setting::new("date", text(first.date)),
        Setting::new("weather.date", text(first.weather_date)),
        Setting::new("location.timezone", first.timezone.name()),
    ]
}

#[cfg(test)]
impl Script {
    /// A summer noon at Biarritz, with `extra` top-level TOML.
    pub(crate) fn example(extra: &str) -> Self {
        let text = format!(
            "date = 2026-06-21T14:00:00+02:00\nlocation = {{ latitude = 43.48, longitude = -1.56 }}\n{extra}"
        );
        Self::parse(&text, Path::new("example.toml"), &[]).unwrap_or_else(|error| panic!("{error}"))
    }
}
