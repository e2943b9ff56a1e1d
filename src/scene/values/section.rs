//! Checks on a table's values, and the problems that they find.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::rc::Rc;

use glam::DVec3;

use super::{Colour, Numbers};
use crate::light::spectrum::Spectrum;

/// What is wrong with a scene, and at which key. Lists in the key count from 1.
#[derive(Debug)]
pub struct Problem {
    pub key: String,
    pub message: String,
}

pub type Checked<T> = Result<T, Problem>;

impl Problem {
    pub fn new(key: impl Into<String>, message: impl Into<String>) -> Self {
        Self { key: key.into(), message: message.into() }
    }
}

/// By dotted key, the value that each would have if the scene did not give it. Keyframes start from these.
pub type Defaults = HashMap<String, toml::Value>;

/// A table of the scene, which names its keys in problems. By default it is the whole scene.
#[derive(Default)]
pub struct Section {
    /// Its dotted name, with a dot after it.
    prefix: String,
    /// Shared by all of a scene's sections, if they are wanted.
    defaults: Option<Rc<RefCell<Defaults>>>,
}

impl Section {
    pub fn new(path: impl Display) -> Self {
        Self::default().inner(path)
    }

    /// What `resolve` makes of a whole scene, and the default of each key that it has read.
    pub fn noting_defaults<Made>(resolve: impl FnOnce(&Self) -> Made) -> (Made, Defaults) {
        let defaults = Rc::<RefCell<Defaults>>::default();
        (resolve(&Self { prefix: String::new(), defaults: Some(defaults.clone()) }), defaults.take())
    }

    pub fn inner(&self, name: impl Display) -> Self {
        Self { prefix: format!("{}{name}.", self.prefix), defaults: self.defaults.clone() }
    }

    pub fn problem(&self, key: &str, message: impl Into<String>) -> Problem {
        Problem::new(format!("{}{key}", self.prefix), message)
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
        if let Some(defaults) = &self.defaults {
            defaults.borrow_mut().insert(format!("{}{key}", self.prefix), default.into());
        }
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
