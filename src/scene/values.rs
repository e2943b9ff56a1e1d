//! Kinds of value that many keys share, and their checks.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::light::spectrum::Spectrum;

pub(super) const FOOT_M: f64 = 0.3048;

/// What is wrong with a scene, and at which key. Lists in the key count from 1.
#[derive(Debug)]
pub(super) struct Problem {
    pub key: String,
    pub message: String,
}

pub(super) type Checked<T> = Result<T, Problem>;

impl Problem {
    pub fn new(key: impl Into<String>, message: impl Into<String>) -> Self {
        Self { key: key.into(), message: message.into() }
    }
}

/// Advice for a word that is none of the `known` ones.
pub(super) fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 20;
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |other: &str| strsim::jaro_winkler(&word.to_lowercase(), &other.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.85 || known.len() > MOST_LISTED => {
            format!("did you mean `{nearest}`?")
        }
        _ => format!("the choices are {}", known.join(", ")),
    }
}

/// An enum that is written as one of some words, in any case.
macro_rules! choice {
    ($(#[$doc:meta])* $visibility:vis $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
        #[serde(try_from = "String")]
        $visibility enum $name {
            $(#[doc = concat!("`", $word, "`")] $variant),+
        }

        impl $name {
            /// The word that names it in a scene.
            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $crate::scene::schema::one_of(&[$($word),+])
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;
            fn try_from(text: String) -> Result<Self, String> {
                let found = [$(Self::$variant),+].into_iter().find(|one| one.word().eq_ignore_ascii_case(text.trim()));
                found.ok_or_else(|| {
                    format!("`{text}` is not known; {}", $crate::scene::values::suggestion(&text, [$($word),+]))
                })
            }
        }
    };
}
pub(super) use choice;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number or [r, g, b]")]
pub(super) enum Colour {
    Grey(f64),
    Rgb(Numbers<3>),
}

impl Colour {
    /// An albedo given as one number is a test card, and stays even.
    pub fn wants_texture(albedo: Option<Self>) -> bool {
        !matches!(albedo, Some(Self::Grey(_)))
    }
}

/// A list of exactly `N` numbers.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub(super) struct Numbers<const N: usize>(pub [f64; N]);

impl<const N: usize> JsonSchema for Numbers<N> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("Numbers{N}").into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "array", "items": { "type": "number" }, "minItems": N, "maxItems": N })
    }
}

impl<const N: usize> TryFrom<Vec<f64>> for Numbers<N> {
    type Error = String;
    fn try_from(list: Vec<f64>) -> Result<Self, String> {
        let count = list.len();
        list.try_into().map(Self).map_err(|_| format!("expected {N} numbers, found {count}"))
    }
}

thread_local! {
    static DEFAULTS: RefCell<Option<HashMap<String, toml::Value>>> = const { RefCell::new(None) };
}

/// What `resolve` returns, and the default of each key that it has read.
pub(super) fn noting_defaults<Made>(resolve: impl FnOnce() -> Made) -> (Made, HashMap<String, toml::Value>) {
    DEFAULTS.set(Some(HashMap::new()));
    (resolve(), DEFAULTS.take().unwrap_or_default())
}

/// A table of the scene, which names its keys in problems.
pub(super) struct Section(String);

impl Section {
    pub fn new(path: impl Into<String>) -> Self {
        Self(path.into())
    }

    pub fn problem(&self, key: &str, message: impl Into<String>) -> Problem {
        Problem::new(format!("{}.{key}", self.0), message)
    }

    pub fn within(&self, key: &str, value: f64, range: RangeInclusive<f64>) -> Checked<f64> {
        if range.contains(&value) {
            return Ok(value);
        }
        Err(self.problem(
            key,
            format!("{value} is out of range: it must be from {} to {}", range.start(), range.end()),
        ))
    }

    pub fn optional(
        &self,
        key: &str,
        value: Option<f64>,
        range: RangeInclusive<f64>,
    ) -> Checked<Option<f64>> {
        value.map(|value| self.within(key, value, range)).transpose()
    }

    pub fn number(
        &self,
        key: &str,
        value: Option<f64>,
        default: f64,
        range: RangeInclusive<f64>,
    ) -> Checked<f64> {
        self.assume(key, default);
        Ok(self.optional(key, value, range)?.unwrap_or(default))
    }

    /// Notes the value that a key has if the scene does not give it, which a keyframe may start from.
    pub fn assume(&self, key: &str, default: impl Into<toml::Value>) {
        DEFAULTS.with_borrow_mut(|noted| {
            noted.as_mut().map(|noted| noted.insert(format!("{}.{key}", self.0), default.into()))
        });
    }

    /// An angle with a default.
    pub fn angle_deg(&self, key: &str, value: Option<f64>, default: f64) -> Checked<f64> {
        self.assume(key, default);
        Ok(self.turn_deg(key, value)?.unwrap_or(default))
    }

    /// An angle, which may run past a full turn.
    pub fn turn_deg(&self, key: &str, value: Option<f64>) -> Checked<Option<f64>> {
        self.optional(key, value, -36_000.0..=36_000.0)
    }

    pub fn numbers<const N: usize>(
        &self,
        key: &str,
        values: Numbers<N>,
        range: RangeInclusive<f64>,
    ) -> Checked<[f64; N]> {
        for value in values.0 {
            self.within(key, value, range.clone())?;
        }
        Ok(values.0)
    }

    pub fn colour(&self, key: &str, colour: Colour, range: RangeInclusive<f64>) -> Checked<DVec3> {
        let rgb = match colour {
            Colour::Grey(grey) => Numbers([grey; 3]),
            Colour::Rgb(rgb) => rgb,
        };
        self.numbers(key, rgb, range).map(DVec3::from)
    }

    pub fn albedo(&self, key: &str, colour: Colour) -> Checked<Spectrum> {
        self.colour(key, colour, 0.0..=1.0).map(Spectrum::from_albedo)
    }

    /// Refuses more than one of some keys, each listed with whether it is given.
    pub fn at_most_one(&self, keys: &[(&str, bool)]) -> Checked<()> {
        let mut given = keys.iter().filter(|(_, given)| *given).map(|(key, _)| key);
        match (given.next(), given.next()) {
            (Some(first), Some(second)) => {
                Err(self.problem(second, format!("give either `{first}` or `{second}`, not both")))
            }
            _ => Ok(()),
        }
    }
}
