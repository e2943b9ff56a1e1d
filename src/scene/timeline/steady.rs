//! What must be chosen once for a whole sequence, or added up along it, so that nothing in it jumps.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::light::air::Air;
use crate::scene::keys::atmosphere::AirChanges;
use crate::scene::keys::scene::Scene;
use crate::scene::values::Wind;

/// By its place in the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cloud {
    Layer(usize),
    Placed(usize),
}

fn cloud_winds(scene: &mut Scene) -> impl Iterator<Item = (Cloud, &mut Wind)> {
    let layers = scene.clouds.layers.iter_mut().map(|layer| (Cloud::Layer(layer.place), &mut layer.wind));
    let placed =
        scene.clouds.placed.iter_mut().map(|cloud| (Cloud::Placed(cloud.layer.place), &mut cloud.layer.wind));
    layers.chain(placed)
}

/// A distance or a phase that grows with time. Patches are named by their places in the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Motion {
    Wind { axis: usize },
    Cloud { cloud: Cloud, axis: usize },
    Current { place: usize, axis: usize },
    SwellWave { place: usize, wave: usize },
    Surf { place: usize },
}

/// How a motion grows with time, and with the camera's place.
#[derive(Clone, Copy, Default, PartialEq)]
struct Rate {
    per_s: f64,
    per_m: DVec2,
}

/// Calls `visit` with each motion, its rate, and its lead: what is added to make up for other rates in earlier frames.
fn for_each_motion(scene: &mut Scene, mut visit: impl FnMut(Motion, Rate, &mut f64)) {
    let over_time = |per_s| Rate { per_s, per_m: DVec2::ZERO };
    for axis in 0..2 {
        visit(
            Motion::Wind { axis },
            over_time(scene.wind.velocity_m_s()[axis]),
            &mut scene.wind.lead_m[axis],
        );
        for (cloud, wind) in cloud_winds(scene) {
            visit(
                Motion::Cloud { cloud, axis },
                over_time(wind.velocity_m_s()[axis]),
                &mut wind.lead_m[axis],
            );
        }
        for patch in &mut scene.water {
            visit(
                Motion::Current { place: patch.place, axis },
                over_time(patch.flow_m_s[axis]),
                &mut patch.lead_m[axis],
            );
        }
    }
    for patch in &mut scene.water {
        let (place, waves) = (patch.place, patch.swell_waves());
        let Some((swell, waves)) = patch.swell.as_mut().zip(waves) else { continue };
        visit(Motion::Surf { place }, over_time(1.0 / swell.period_s), &mut swell.surf_lead_turns);
        for (wave, (own, lead_rad)) in waves.iter().zip(&mut swell.leads_rad).enumerate() {
            let rate = Rate { per_s: -own.frequency_rad_s, per_m: own.wavenumber_rad_m };
            visit(Motion::SwellWave { place, wave }, rate, lead_rad);
        }
    }
}

/// What is kept of each frame.
pub struct Summary {
    air: Air,
    is_calm: bool,
    camera_m: DVec2,
    rates: Vec<(Motion, Rate)>,
    cloud_axes: Vec<(Cloud, DVec2)>,
}

impl Summary {
    pub fn of(mut scene: Scene) -> Self {
        let mut rates = Vec::new();
        for_each_motion(&mut scene, |motion, rate, _| rates.push((motion, rate)));
        let camera_m = scene.camera.position_m.truncate();
        let cloud_axes = cloud_winds(&mut scene).map(|(cloud, wind)| (cloud, wind.axis)).collect();
        Self { air: scene.air, is_calm: scene.is_calm, camera_m, rates, cloud_axes }
    }
}

/// A motion's last rate, and its lead from each frame at which the rate changed.
#[derive(Default)]
struct History {
    rate: Rate,
    leads: Vec<(u32, f64)>,
}

impl History {
    fn lead_at(&self, frame: u32) -> f64 {
        self.leads[..self.leads.partition_point(|&(from, _)| from <= frame)].last().map_or(0.0, |last| last.1)
    }
}

#[derive(Default)]
pub struct Steady {
    first_air: Option<Air>,
    air_changes: AirChanges,
    /// What each is laid out along when it first appears.
    cloud_axes: BTreeMap<Cloud, DVec2>,
    histories: BTreeMap<Motion, History>,
    is_ever_calm: bool,
}

impl Steady {
    /// For a table's row, whose frames have only the air's tables in common.
    pub fn see_air(&mut self, summary: &Summary) {
        let first = *self.first_air.get_or_insert(summary.air);
        self.air_changes.haze |= summary.air.aerosol.optical_depth != first.aerosol.optical_depth;
        self.air_changes.elevation |= summary.air.elevation_m != first.elevation_m;
    }

    /// For each frame of a time-lapse in turn.
    pub fn see_frame(&mut self, summary: &Summary, frame: u32, interval_s: f64) {
        self.see_air(summary);
        self.is_ever_calm |= summary.is_calm;
        for &(cloud, axis) in &summary.cloud_axes {
            self.cloud_axes.entry(cloud).or_insert(axis);
        }
        // The old rate and the new give the same value at the camera, halfway from the frame before.
        let halfway_s = (f64::from(frame) - 1.5) * interval_s;
        for &(motion, rate) in &summary.rates {
            let history = self.histories.entry(motion).or_default();
            let old = std::mem::replace(&mut history.rate, rate);
            if frame > 1 && old != rate {
                let gained =
                    (old.per_s - rate.per_s) * halfway_s + (old.per_m - rate.per_m).dot(summary.camera_m);
                history.leads.push((frame, history.lead_at(frame) + gained));
            }
        }
    }

    /// What later frames can change in earlier ones.
    pub fn choices(&self) -> (AirChanges, bool) {
        (self.air_changes, self.is_ever_calm)
    }

    pub fn apply(&self, scene: &mut Scene, frame: u32) {
        scene.air_changes.haze |= self.air_changes.haze;
        scene.air_changes.elevation |= self.air_changes.elevation;
        scene.is_calm |= self.is_ever_calm;
        for (cloud, wind) in cloud_winds(scene) {
            wind.axis = self.cloud_axes.get(&cloud).copied().unwrap_or(wind.axis);
        }
        for_each_motion(scene, |motion, _, lead| {
            *lead = self.histories.get(&motion).map_or(0.0, |history| history.lead_at(frame));
        });
    }
}
