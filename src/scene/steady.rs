//! What must be chosen once for a whole sequence, or added up along it, so that nothing in it jumps.

use std::collections::BTreeMap;

use glam::DVec2;

use super::{CloudLayer, Scene};
use crate::light::air::Air;

/// Which parts of the air differ from frame to frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AirChanges {
    /// The aerosol's optical depth.
    pub haze: bool,
    /// The ground's height.
    pub elevation: bool,
}

/// Something that is carried along.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mover {
    Wind,
    /// By its place in the file.
    Layer(usize),
    Current(usize),
}

/// What is kept of each frame.
pub(super) struct Glimpse {
    air: Air,
    velocities_m_s: BTreeMap<Mover, DVec2>,
    layers: Vec<CloudLayer>,
}

impl Glimpse {
    pub fn of(scene: &Scene, has_keyed_water: bool) -> Self {
        let layers = scene.clouds.iter().map(|layer| (Mover::Layer(layer.place), layer.wind.velocity_m_s()));
        let currents = scene
            .water
            .iter()
            .filter(|_| has_keyed_water)
            .map(|patch| (Mover::Current(patch.place), patch.flow_m_s));
        let velocities_m_s =
            layers.chain(currents).chain([(Mover::Wind, scene.wind.velocity_m_s())]).collect();
        Self { air: scene.air, velocities_m_s, layers: scene.clouds.clone() }
    }
}

/// Where a mover has got to, with its velocity then; and by frame from its first, how far that is ahead of
/// where that velocity alone would have put it.
struct Journey {
    place_m: DVec2,
    velocity_m_s: DVec2,
    seconds: f64,
    first_frame: u32,
    leads_m: Vec<DVec2>,
}

#[derive(Default)]
pub(super) struct Steady {
    first_air: Option<Air>,
    air_changes: AirChanges,
    /// Each layer as it first appears, from the lowest up.
    layers: Vec<CloudLayer>,
    journeys: BTreeMap<Mover, Journey>,
    wind_axis: Option<DVec2>,
    is_ever_calm: bool,
}

impl Steady {
    /// For a table's row, whose frames have only the air's tables in common.
    pub fn see_air(&mut self, glimpse: &Glimpse) {
        let first = *self.first_air.get_or_insert(glimpse.air);
        self.air_changes.haze |= glimpse.air.aerosol.optical_depth != first.aerosol.optical_depth;
        self.air_changes.elevation |= glimpse.air.elevation_m != first.elevation_m;
    }

    /// For each frame of a time-lapse in turn, at some seconds from 1970.
    pub fn see_frame(&mut self, glimpse: &Glimpse, frame: u32, seconds: f64) {
        self.see_air(glimpse);
        let wind_m_s = glimpse.velocities_m_s[&Mover::Wind];
        self.is_ever_calm |= wind_m_s.length() < super::CALM_M_S;
        self.wind_axis = self.wind_axis.or(wind_m_s.try_normalize());
        for layer in &glimpse.layers {
            if !self.layers.iter().any(|known| known.place == layer.place) {
                self.layers.push(CloudLayer { pattern: self.layers.len(), ..*layer });
            }
        }
        for (&mover, &velocity_m_s) in &glimpse.velocities_m_s {
            let start = Journey {
                place_m: velocity_m_s * seconds,
                velocity_m_s,
                seconds,
                first_frame: frame,
                leads_m: Vec::new(),
            };
            let journey = self.journeys.entry(mover).or_insert(start);
            journey.place_m += (journey.velocity_m_s + velocity_m_s) / 2.0 * (seconds - journey.seconds);
            (journey.velocity_m_s, journey.seconds) = (velocity_m_s, seconds);
            journey
                .leads_m
                .resize((frame - journey.first_frame + 1) as usize, journey.place_m - velocity_m_s * seconds);
        }
    }

    pub fn apply(&self, scene: &mut Scene, frame: u32) {
        let lead_m = |mover| {
            self.journeys
                .get(&mover)
                .map_or(DVec2::ZERO, |journey| journey.leads_m[(frame - journey.first_frame) as usize])
        };
        scene.air_changes = self.air_changes;
        scene.is_calm |= self.is_ever_calm;
        scene.wind.axis = self.wind_axis.unwrap_or(scene.wind.axis);
        scene.wind.lead_m = lead_m(Mover::Wind);
        scene.water.iter_mut().for_each(|patch| patch.lead_m = lead_m(Mover::Current(patch.place)));
        for layer in &mut scene.clouds {
            if let Some(first) = self.layers.iter().find(|first| first.place == layer.place) {
                (layer.pattern, layer.billow_room_m, layer.wind.axis) =
                    (first.pattern, first.billow_room_m, first.wind.axis);
                layer.wind.lead_m = lead_m(Mover::Layer(layer.place));
            }
        }
    }
}
