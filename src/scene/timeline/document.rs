//! The text of a scene with its `--set` settings, and errors that point into it.

use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use crate::scene::inputs::files::is_input_key;
use crate::scene::values::{Checked, Problem, suggestion};

/// Why a scene was refused, ready to show.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SceneError(String);

impl SceneError {
    pub(crate) fn of(problem: &Problem) -> Self {
        let Problem { key, message } = problem;
        Self(if key.is_empty() { message.clone() } else { format!("{key}: {message}") })
    }

    pub(crate) fn unreadable(path: &Path, cause: &std::io::Error) -> Self {
        Self(format!("cannot read the scene {}: {cause}", path.display()))
    }
}

/// `KEY=VALUE`: a value that replaces the scene's own.
#[derive(Clone, Debug)]
pub struct Setting {
    key: String,
    value: Value,
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE, as in weather.cloud_cover=0.5")?;
        Ok(Self::new(key.trim(), Self::value_of(value.trim())))
    }
}

impl Setting {
    /// Sets a dotted key. Lists count from 1, as in `water.1.level_m`.
    pub fn new(key: &str, value: impl Into<Value>) -> Self {
        Self { key: key.to_owned(), value: value.into() }
    }

    /// The same, with any relative path in it counted from `folder` and not from the scene's.
    pub(crate) fn with_paths_from(mut self, folder: &Path) -> Self {
        fn anchor(key: &str, value: &mut Value, folder: &Path) {
            let is_path = is_input_key(key) || key == "sequence.table" || is_within(key, "output.files");
            match value {
                Value::Table(table) => {
                    table
                        .iter_mut()
                        .for_each(|(name, inner)| anchor(&format!("{key}.{name}"), inner, folder));
                }
                Value::Array(list) => {
                    (1..).zip(list).for_each(|(place, item)| anchor(&format!("{key}.{place}"), item, folder))
                }
                Value::String(name) if is_path => {
                    *name = folder.join(&name).to_string_lossy().into_owned();
                }
                _ => {}
            }
        }
        anchor(&self.key, &mut self.value, folder);
        self
    }

    pub(crate) fn key(&self) -> &str {
        &self.key
    }

    /// The key of each value that it gives, however deep in tables.
    pub(crate) fn leaf_keys(&self) -> Vec<String> {
        leaves(&self.key, &self.value)
            .into_iter()
            .filter(|(_, value)| !value.is_table())
            .map(|(key, _)| key)
            .collect()
    }

    /// TOML, or else a bare word.
    pub(crate) fn value_of(text: &str) -> Value {
        text.parse().unwrap_or_else(|_| Value::from(text))
    }

    pub(crate) fn apply(&self, root: &mut Value) -> Checked<()> {
        self.put(root).map_err(|message| Problem::new(&self.key, message))
    }

    fn put(&self, root: &mut Value) -> Result<(), String> {
        let mut place = root;
        for part in self.key.split('.') {
            let position = part.parse::<usize>().ok();
            if position.is_some() && place.as_table().is_some_and(Table::is_empty) {
                *place = Value::Array(Vec::new());
            }
            place = match (place, position) {
                (Value::Table(table), _) => table.entry(part).or_insert(Table::new().into()),
                (Value::Array(list), _) => {
                    let count = list.len();
                    let position = position.filter(|position| (1..=count + 1).contains(position));
                    let position = position
                        .ok_or(format!("`{part}` must be a place in a list of {count}, counted from 1"))?;
                    list.resize(count.max(position), Table::new().into());
                    &mut list[position - 1]
                }
                _ => return Err(format!("`{part}` follows a key that holds a plain value")),
            };
        }
        *place = self.value.clone();
        Ok(())
    }
}

/// Whether a dotted key is another, or lies under it.
pub fn is_within(key: &str, outer: &str) -> bool {
    key.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub fn overlap(key: &str, other: &str) -> bool {
    is_within(key, other) || is_within(other, key)
}

/// The values in tables and in lists of tables, by dotted key. An empty table is a value, as in `swell = {}`.
pub fn leaves(key: &str, value: &Value) -> Vec<(String, Value)> {
    let under = |name: &dyn std::fmt::Display, inner| leaves(&format!("{key}.{name}"), inner);
    match value {
        Value::Table(table) if !table.is_empty() => {
            table.iter().flat_map(|(name, inner)| under(name, inner)).collect()
        }
        Value::Array(list) if list.first().is_some_and(Value::is_table) => {
            (1..).zip(list).flat_map(|(place, inner)| under(&place, inner)).collect()
        }
        _ => vec![(key.to_owned(), value.clone())],
    }
}

pub struct Document<'a> {
    text: &'a str,
    path: &'a Path,
    settings: &'a [Setting],
    pub root: Value,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str, path: &'a Path, settings: &'a [Setting]) -> Result<Self, SceneError> {
        let mut document = Self { text, path, settings, root: Table::new().into() };
        document.root = match text.parse::<Table>() {
            Ok(table) => table.into(),
            Err(error) => return Err(document.error(error.message(), error.span())),
        };
        for setting in settings {
            setting.apply(&mut document.root).map_err(|problem| document.explain(&problem))?;
        }
        Ok(document)
    }

    pub fn explain(&self, problem: &Problem) -> SceneError {
        let Problem { key, message } = problem;
        let (span, is_exact) = self.locate(key);
        if self
            .settings
            .iter()
            .any(|setting| setting.key == *key || (!is_exact && overlap(&setting.key, key)))
            && !key.is_empty()
        {
            return SceneError(format!("{key}, as set on the command line: {message}"));
        }
        self.error(&SceneError::of(problem).0, span)
    }

    /// Where a key, or else its nearest parent, is written, and whether it is the key itself.
    fn locate(&self, key: &str) -> (Option<Range<usize>>, bool) {
        let Ok(table) = DeTable::parse(self.text) else { return (None, false) };
        let root = DeValue::Table(table.into_inner());
        let (mut value, mut span) = (&root, None);
        for part in key.split('.') {
            let found = match value {
                DeValue::Table(table) => table.get_key_value(part).map(|(key, value)| (key.span(), value)),
                _ => part
                    .parse::<usize>()
                    .ok()
                    .and_then(|place| value.get(place.checked_sub(1)?))
                    .map(|item| (item.span(), item)),
            };
            let Some((place, inner)) = found else { return (span, false) };
            (value, span) = (inner.get_ref(), Some(place));
        }
        (span, true)
    }

    fn error(&self, title: &str, span: Option<Range<usize>>) -> SceneError {
        let path = self.path.display().to_string();
        let Some(span) = span else { return SceneError(format!("{path}: {title}")) };
        let snippet = Snippet::source(self.text).path(&path).annotation(AnnotationKind::Primary.span(span));
        let report = [Group::with_title(Level::ERROR.no_name().primary_title(title)).element(snippet)];
        SceneError(Renderer::plain().render(&report))
    }
}

pub fn read<Written: DeserializeOwned>(root: Value) -> Checked<Written> {
    serde_path_to_error::deserialize(root).map_err(|error| {
        let parts = error.path().iter().map(|segment| match segment {
            Segment::Seq { index } => (index + 1).to_string(),
            other => other.to_string(),
        });
        Problem::new(parts.collect::<Vec<_>>().join("."), plain_words(error.inner().message()))
    })
}

/// The value at a dotted key. Lists count from 1.
pub fn value_at<'a>(root: &'a Value, key: &str) -> Option<&'a Value> {
    key.split('.').try_fold(root, |value, part| {
        value.get(part).or_else(|| value.get(part.parse::<usize>().ok()?.checked_sub(1)?))
    })
}

/// Serde's messages in a scene writer's terms.
fn plain_words(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(key) if message.starts_with("unknown field") => {
            format!("unknown key; {}", suggestion(key, quoted))
        }
        Some(key) if message.starts_with("missing field") => format!("the key `{key}` is missing"),
        _ => match message.split_once(", expected ") {
            Some((found, wanted)) if message.starts_with("invalid") => {
                let wanted = match wanted {
                    "f64" => "a number",
                    "u64" => "a whole number, 0 or more",
                    "a sequence" => "a list (a list of tables takes [[double brackets]])",
                    other if other.starts_with("struct") => "a table",
                    other => other,
                };
                format!("expected {wanted}, found {}", found.split_once(": ").map_or(found, |(_, what)| what))
            }
            _ => message.to_owned(),
        },
    }
}
