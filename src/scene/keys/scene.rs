//! All of a scene's tables, once they have been checked.

use chrono::{DateTime, Utc};
use glam::DVec3;

use super::atmosphere::AirChanges;
use super::camera::Camera;
use super::cloudscape::Cloudscape;
use super::exposure::{self, Exposure};
use super::ground::Ground;
use super::lightning::Lightning;
use super::output::Output;
use super::rainfall::Rainfall;
use super::sequence::{DEFAULT_FPS, Sequence};
use super::sky::Sky;
use super::water::Patch;
use crate::astro::{self, Site};
use crate::light::air::VISIBILITY_DEPTH;
use crate::light::air::{Air, Fog};
use crate::light::aurora::Aurora;
use crate::light::spectrum::Spectrum;
use crate::scene::values::{Checked, Clock, Problem, Wind, Zone};

/// What lies in the air besides fog and cloud.
#[derive(Clone, Debug)]
pub struct Media {
    /// The glow of the upper air, seen straight through.
    pub airglow_cd_m2: Spectrum,
    pub aurora: Option<Aurora>,
    pub rainfall: Rainfall,
}

/// Everything that a frame depends on, checked and with defaults filled in.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The time of frame 1, or of its own frame in a table.
    pub(crate) date: DateTime<Utc>,
    /// The clock of clouds and waves then.
    pub(crate) weather_date: DateTime<Utc>,
    /// Of the place.
    pub(crate) timezone: Zone,
    /// Picks the clouds and waves.
    pub(crate) seed: u64,
    /// The place.
    pub(crate) site: Site,
    /// The sun's direction, if it is placed by hand.
    pub(crate) sun_direction: Option<DVec3>,
    /// The cloudless atmosphere.
    pub(crate) air: Air,
    /// How that differs in other frames.
    pub(crate) air_changes: AirChanges,
    /// Ground haze or fog.
    pub(crate) fog: Option<Fog>,
    /// At 10 m.
    pub(crate) wind: Wind,
    /// Whether water may be smooth enough within a pixel to mirror sharply, in any frame.
    pub(crate) is_calm: bool,
    pub(crate) clouds: Cloudscape,
    pub(crate) media: Media,
    pub(crate) lightning: Lightning,
    /// Which sources shine.
    pub(crate) sky: Sky,
    /// The land.
    pub(crate) ground: Ground,
    /// Later patches lie over earlier ones. A sea, if there is one, comes first.
    pub(crate) water: Vec<Patch>,
    /// Where the picture is taken from.
    pub(crate) camera: Camera,
    /// How the displayed picture is exposed.
    pub(crate) exposure: Exposure,
    /// Absent for a still.
    pub(crate) sequence: Option<Sequence>,
    /// What is written.
    pub(crate) output: Output,
    pub(crate) notes: Vec<String>,
}

impl Scene {
    /// The number of frames: 1 for a still.
    pub fn frame_count(&self) -> u32 {
        self.sequence.as_ref().map_or(1, |sequence| sequence.frames)
    }

    /// The number of the frame that stands for them all.
    pub(crate) fn middle_frame(&self) -> u32 {
        self.frame_count().div_ceil(2)
    }

    /// The rate at which its frames are shown.
    pub fn fps(&self) -> f64 {
        self.sequence.as_ref().map_or(DEFAULT_FPS, |sequence| sequence.fps)
    }

    /// The time of a frame, counted from 1.
    pub fn time_of(&self, frame: u32) -> DateTime<Utc> {
        let interval_s = self.sequence.as_ref().map_or(0.0, |sequence| sequence.interval_s);
        astro::seconds_after(self.date, f64::from(frame - 1) * interval_s)
    }

    /// The clock of clouds and waves at a time.
    pub(crate) fn clock_at(&self, utc: DateTime<Utc>) -> Clock {
        Clock {
            start_s: astro::seconds_between(DateTime::UNIX_EPOCH, self.weather_date),
            elapsed_s: astro::seconds_between(self.date, utc),
        }
    }

    /// The water that reaches the horizon.
    pub(crate) fn sea(&self) -> Option<&Patch> {
        Patch::sea_among(&self.water)
    }

    /// At the place, through any fog and what falls from the clouds.
    pub(crate) fn visibility_m(&self) -> f64 {
        let air_m = self.air.visibility_m(self.ground.rise_to_place_m());
        let dry_m =
            air_m / (1.0 + air_m * self.fog.map_or(0.0, |fog| fog.extinction_per_m) / VISIBILITY_DEPTH);
        self.media.rainfall.at_origin().visibility_m(dry_m)
    }

    /// A height of the scene, as measured from the surface that reaches the horizon.
    pub(crate) fn above_floor_m(&self, height_m: f64) -> f64 {
        height_m - self.ground.floor_m
    }

    /// Some things depend on whether a key is given, or lie past a threshold. No keyframe switches those.
    pub(crate) fn keep_choices_of(&mut self, first: &Self) {
        self.camera.is_all_sky = first.camera.is_all_sky;
        self.wind.axis = first.wind.axis;
        self.ground.finish = first.ground.finish;
        self.air.aerosol.stratospheric_depth = first.air.aerosol.stratospheric_depth;
    }

    pub(crate) fn set_sequence(&mut self, sequence: Sequence) -> Checked<()> {
        if let Some(fraction) = sequence.shutter_fraction.filter(|&fraction| fraction > 0.0) {
            if self.exposure.shutter_s > 0.0 || fraction * sequence.interval_s > exposure::LONGEST_SHUTTER_S {
                return Err(Problem::new(
                    "sequence.shutter_fraction",
                    "it takes the place of `exposure.shutter_s`, and can be a day at most",
                ));
            }
            self.exposure.shutter_s = fraction * sequence.interval_s;
        }
        self.sequence = Some(sequence);
        self.lightning.check_shutter(self.exposure.shutter_s)
    }
}
