//! `[[lightning]]`, and the flashes that `weather.lightning_per_min` stands for.

use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::clouds::Surroundings;
use crate::scene::values::spot::Spot;
use crate::scene::values::{Checked, Numbers, Problem, Section};

/// In a scene's list, and on average within one opening of the shutter.
const MOST_STRIKES: usize = 1000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// East and north, where it meets the ground; by default [0, 0].
    center_m: Option<Numbers<2>>,
    /// With `distance_m`, in place of `center_m`: from the camera at frame 1.
    azimuth_deg: Option<f64>,
    /// Along the ground.
    distance_m: Option<f64>,
    /// The one that holds all its light; by default 1.
    frame: Option<u32>,
    /// Picks its shape. By default that follows from the scene's `seed`, and its place in the list.
    seed: Option<u64>,
}

/// A flash to the ground, placed by hand.
#[derive(Clone, Copy, Debug)]
pub struct Strike {
    pub center_m: DVec2,
    pub frame: u32,
    pub seed: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub struct Lightning {
    /// Of the flashes that are left to chance.
    pub per_min: f64,
    /// From 0 to 1, as keyframes bring those in.
    pub onset: f64,
    pub strikes: Vec<Strike>,
}

impl Lightning {
    pub fn resolve(root: &Section, written: &[Written], around: Surroundings) -> Checked<Self> {
        if written.len() > MOST_STRIKES {
            let why = format!("a scene can have {MOST_STRIKES} flashes at most");
            return Err(Problem::new(format!("lightning.{}", MOST_STRIKES + 1), why));
        }
        let strike =
            |(place, &Written { center_m, azimuth_deg, distance_m, frame, seed }): (usize, &Written)| {
                let (section, frame) = (&root.inner(format!("lightning.{place}")), frame.unwrap_or(1));
                section.within("frame", frame.into(), 1.0..=1e9)?;
                let center_m =
                    Spot { center_m, azimuth_deg, distance_m }.resolve(section, around.camera_m)?;
                Ok(Strike { center_m, frame, seed })
            };
        Ok(Self {
            per_min: around.weather.storm.lightning_per_min,
            onset: around.weather.thunder_onset,
            strikes: (1..).zip(written).map(strike).collect::<Checked<_>>()?,
        })
    }

    /// Refuses a shutter that would gather too many.
    pub fn check_shutter(&self, shutter_s: f64) -> Checked<()> {
        let count = self.per_min * shutter_s / 60.0;
        if count > MOST_STRIKES as f64 {
            let why = format!(
                "a shutter of {shutter_s} s would gather {count:.0} flashes, and a frame can have {MOST_STRIKES}"
            );
            return Err(Problem::new("weather.lightning_per_min", why));
        }
        Ok(())
    }
}
