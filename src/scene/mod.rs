//! From text to a [`Script`], which holds a validated [`Scene`] for each frame.

mod atmosphere;
mod camera;
mod clock;
mod clouds;
mod date;
mod daylight;
mod document;
mod epw;
mod epw_text;
mod exposure;
mod files;
mod fingerprint;
mod ground;
mod keyframes;
mod location;
mod metar;
mod metar_layers;
mod optics;
mod outline;
mod output;
mod rows;
mod schema;
mod script;
mod sequence;
mod sheet;
mod sheet_dates;
mod sky;
mod star_catalog;
mod steady;
mod swell;
mod terrain;
mod text;
mod values;
mod water;
mod weather;
mod zone;

use chrono::{DateTime, Utc};
use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;

pub use camera::{Camera, Projection, Target};
pub use clock::Clock;
pub use clouds::{CloudKind, CloudLayer, MAX_LAYERS};
pub use date::local_day;
pub use document::{SceneError, Setting};
pub use exposure::{Exposure, Metering, SUNLIGHT_K, Sensor};
pub use fingerprint::Fingerprint;
pub use ground::{Finish, Ground};
pub use optics::{Calibration, Distortion, Field, LensModel};
pub use outline::Outline;
pub use output::{ColorSpace, ExrPrecision, ExrScale, Layer, Output, Overlay, Quality};
pub use schema::{key_reference, schema};
pub use script::Script;
pub use sequence::{DEFAULT_FPS, FPS_RANGE, MAX_FRAMES, Sequence};
pub use sky::{MoreStars, Sky};
pub use steady::AirChanges;
pub use swell::Swell;
pub use terrain::{Grid, Terrain};
pub use water::Patch;
pub use weather::Wind;
pub use zone::Zone;

use crate::astro::{self, Site};
use crate::light::air::{Air, Fog};
use crate::light::spectrum::Spectrum;
use files::Files;
use values::{Checked, Problem};

/// What a sea reflects of daylight, averaged over all directions.
const SEA_ALBEDO: f64 = 0.06;

const CALM_M_S: f64 = 2.5;

/// Everything that a frame depends on, checked and with defaults filled in.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The time of frame 1, or of its own frame in a table.
    pub date: DateTime<Utc>,
    /// The clock of clouds and waves then.
    pub weather_date: DateTime<Utc>,
    /// Of the place.
    pub timezone: Zone,
    /// Picks the clouds and waves.
    pub seed: u64,
    /// The place.
    pub site: Site,
    /// The sun's direction, if it is placed by hand.
    pub sun_direction: Option<DVec3>,
    /// The cloudless atmosphere.
    pub air: Air,
    /// How that differs in other frames.
    pub air_changes: AirChanges,
    /// Ground haze or fog.
    pub fog: Option<Fog>,
    /// At 10 m.
    pub wind: Wind,
    /// Whether water may be smooth enough within a pixel to mirror sharply, in any frame.
    pub is_calm: bool,
    /// From the lowest up.
    pub clouds: Vec<CloudLayer>,
    /// Which sources shine.
    pub sky: Sky,
    /// The land.
    pub ground: Ground,
    /// Later patches lie over earlier ones. A sea, if there is one, comes first.
    pub water: Vec<Patch>,
    /// Where the picture is taken from.
    pub camera: Camera,
    /// How the displayed picture is exposed.
    pub exposure: Exposure,
    /// Absent for a still.
    pub sequence: Option<Sequence>,
    /// What is written.
    pub output: Output,
    notes: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Written {
    /// From 1600 to 2400, as in 2026-06-21T21:30:00; with no offset, local time at the place. Or an event, as
    /// in "2026-06-21 sunset -20m".
    date: date::WrittenDate,
    /// Picks the clouds and the waves; by default 0.
    #[serde(default)]
    seed: u64,
    /// The place. It may be left out only where `weather.epw` gives one.
    #[serde(default)]
    location: location::Written,
    /// Puts the sun here by hand, at 1 AU. Stars, moon and events still follow the date.
    sun: Option<sky::WrittenSun>,
    /// The cloudless air.
    #[serde(default)]
    atmosphere: atmosphere::Written,
    /// Cloud cover, wind and visibility.
    #[serde(default)]
    weather: weather::Written,
    /// Up to four layers, which may overlap.
    #[serde(default)]
    clouds: Vec<clouds::Written>,
    /// What shines.
    #[serde(default)]
    sky: sky::Written,
    /// The land.
    #[serde(default)]
    ground: ground::Written,
    /// Patches of water. One may have no outline, and reaches the horizon.
    #[serde(default)]
    water: Vec<water::Written>,
    /// Where the picture is taken from.
    #[serde(default)]
    camera: camera::Written,
    /// How the displayed picture is exposed.
    #[serde(default)]
    exposure: exposure::Written,
    /// Makes many frames. Give two of `frames`, `interval` and `until`; `frames` alone runs in real time.
    sequence: Option<sequence::Written>,
    /// What is written.
    #[serde(default)]
    output: output::Written,
    /// Numbers of the scene as they are at a later frame, under their own keys.
    #[serde(default)]
    keyframe: Vec<keyframes::Written>,
}

impl Scene {
    /// The number of frames: 1 for a still.
    pub fn frame_count(&self) -> u32 {
        self.sequence.as_ref().map_or(1, |sequence| sequence.frames)
    }

    /// The number of the frame that stands for them all.
    pub fn middle_frame(&self) -> u32 {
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
    pub fn clock_at(&self, utc: DateTime<Utc>) -> Clock {
        Clock {
            start_s: astro::seconds_between(DateTime::UNIX_EPOCH, self.weather_date),
            elapsed_s: astro::seconds_between(self.date, utc),
        }
    }

    /// The water that reaches the horizon.
    pub fn sea(&self) -> Option<&Patch> {
        water::sea(&self.water)
    }

    /// A height of the scene, as measured from the surface that reaches the horizon.
    pub fn above_floor_m(&self, height_m: f64) -> f64 {
        height_m - self.ground.floor_m
    }

    /// Some things depend on whether a key is given, or lie past a threshold. No keyframe switches those.
    fn keep_choices_of(&mut self, first: &Self) {
        self.camera.is_all_sky = first.camera.is_all_sky;
        self.wind.axis = first.wind.axis;
        self.ground.finish = first.ground.finish;
        self.air.aerosol.stratospheric_depth = first.air.aerosol.stratospheric_depth;
    }

    fn set_sequence(&mut self, sequence: Sequence) -> Checked<()> {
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
        Ok(())
    }
}

impl Written {
    /// The weather is that of `elapsed_s` after the date.
    fn resolve(&self, files: &Files, row_count: Option<u32>, elapsed_s: f64) -> Checked<Scene> {
        let station = self.weather.station(files)?;
        let (site, timezone) = self.location.resolve(station)?;
        let date = self.date.resolve("date", &site, &timezone)?;
        let doubts = [date::doubt(date, &site), station.and_then(|station| weather::doubt(&station, &site))];
        let (date, mut notes) = (date.to_utc(), Vec::from_iter(doubts.into_iter().flatten()));
        let weather = self.weather.resolve(files, astro::seconds_after(date, elapsed_s))?;
        let water = water::resolve(&self.water, weather.wind, self.ground.heightmap.is_some())?;
        let ground = self.ground.resolve(files, &site, &water)?;
        let far_albedo = water::sea(&water).map_or(ground.albedo, |_| Spectrum::flat(SEA_ALBEDO));
        let (mut air, mut fog) =
            self.atmosphere.resolve(&site, &ground, far_albedo, weather.visibility, &mut notes)?;
        let daylight = weather.daylight.filter(|_| self.clouds.is_empty());
        if let Some(daylight) = daylight.filter(|_| !self.weather.gives_visibility()) {
            daylight.fit_haze(&mut air, &mut fog, self.atmosphere.gives_aerosol());
        }
        let reported = daylight.map_or_else(|| weather.layers.clone(), |daylight| daylight.layers(&air, fog));
        let camera = self.camera.resolve(&ground, &water, &mut notes)?;
        let mut scene = Scene {
            date,
            weather_date: self.weather.date(&site, &timezone)?.unwrap_or(date),
            timezone: timezone.clone(),
            seed: self.seed,
            site,
            sun_direction: self.sun.as_ref().map(|sun| sun.resolve()).transpose()?,
            air,
            // A weather file has another haze at each hour.
            air_changes: AirChanges {
                haze: daylight.is_some() && !self.atmosphere.gives_aerosol(),
                elevation: false,
            },
            fog,
            wind: weather.wind,
            is_calm: weather.wind.speed_m_s < CALM_M_S,
            clouds: clouds::resolve(&self.clouds, reported, &weather, &ground)?,
            sky: self.sky.resolve(files)?,
            ground,
            water,
            exposure: self.exposure.resolve()?,
            sequence: None,
            output: self.output.resolve(&camera, &files.folder)?,
            camera,
            notes,
        };
        if let Some(sequence) = &self.sequence {
            scene.set_sequence(sequence.resolve(date, &site, &timezone, row_count)?)?;
        }
        Ok(scene)
    }
}

#[cfg(test)]
impl Scene {
    /// The first of [`Script::example`].
    pub(crate) fn example(extra: &str) -> Self {
        Script::example(extra).first().clone()
    }
}
