//! From text to a validated [`Scene`].

mod atmosphere;
mod camera;
mod clouds;
mod date;
mod document;
mod exposure;
mod ground;
mod location;
mod outline;
mod output;
mod sequence;
mod sheet;
mod sky;
mod star_catalog;
mod terrain;
mod values;
mod water;

use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use glam::DVec3;
use serde::Deserialize;

pub use camera::{Camera, Projection, Target};
pub use clouds::{CloudKind, CloudLayer, MAX_LAYERS};
pub use date::local_day;
pub use document::{SceneError, Setting};
pub use exposure::{Exposure, Metering};
pub use ground::{Finish, Ground};
pub use outline::Outline;
pub use output::{ExrPrecision, ExrScale, Layer, Output, Overlay, Quality};
pub use sequence::Sequence;
pub use sky::{Sky, Wind};
pub use terrain::{Grid, Terrain};
pub use water::{Patch, Swell};

use crate::astro::{self, Site};
use crate::light::air::{Air, Fog};
use crate::light::spectrum::Spectrum;
use document::Document;
use values::Checked;

/// What a sea reflects of daylight, averaged over all directions.
const SEA_ALBEDO: f64 = 0.06;

/// Everything that a picture or a time-lapse depends on, checked and with defaults filled in.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The time of frame 1.
    pub date: DateTime<Utc>,
    /// Of the place.
    pub timezone: Tz,
    /// Picks the clouds and waves.
    pub seed: u64,
    /// The place.
    pub site: Site,
    /// The sun's direction, if it is placed by hand.
    pub sun_direction: Option<DVec3>,
    /// The cloudless atmosphere.
    pub air: Air,
    /// Ground haze or fog.
    pub fog: Option<Fog>,
    /// At 10 m.
    pub wind: Wind,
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
    /// Things that the user should know, none of which stops a render.
    pub notes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    date: date::WrittenDate,
    #[serde(default)]
    seed: u64,
    location: location::Written,
    sun: Option<sky::WrittenSun>,
    #[serde(default)]
    atmosphere: atmosphere::Written,
    #[serde(default)]
    weather: sky::WrittenWeather,
    #[serde(default)]
    clouds: Vec<clouds::Written>,
    #[serde(default)]
    sky: sky::Written,
    #[serde(default)]
    ground: ground::Written,
    #[serde(default)]
    water: Vec<water::Written>,
    #[serde(default)]
    camera: camera::Written,
    #[serde(default)]
    exposure: exposure::Written,
    sequence: Option<sequence::Written>,
    #[serde(default)]
    output: output::Written,
}

impl Scene {
    /// Reads a scene file and applies `settings` over it.
    pub fn load(path: &Path, settings: &[Setting]) -> Result<Self, SceneError> {
        let text = std::fs::read_to_string(path).map_err(|cause| SceneError::unreadable(path, &cause))?;
        Self::parse(&text, path, settings)
    }

    /// Reads a scene from text. `path` names it in errors, and its folder anchors relative paths.
    pub fn parse(text: &str, path: &Path, settings: &[Setting]) -> Result<Self, SceneError> {
        let document = Document::parse(text, path, settings)?;
        let folder = path.parent().map(PathBuf::from).unwrap_or_default();
        let resolved = document.read().and_then(|written: Written| written.resolve(&folder));
        resolved.map_err(|problem| document.explain(&problem))
    }

    /// The number of frames: 1 for a still.
    pub fn frame_count(&self) -> u32 {
        self.sequence.as_ref().map_or(1, |sequence| sequence.frames)
    }

    /// The time of a frame, counted from 1.
    pub fn time_of(&self, frame: u32) -> DateTime<Utc> {
        let interval_s = self.sequence.as_ref().map_or(0.0, |sequence| sequence.interval_s);
        astro::seconds_after(self.date, f64::from(frame - 1) * interval_s)
    }

    /// Whether any water would be smooth enough within a pixel to mirror sharply.
    pub fn is_calm(&self) -> bool {
        self.wind.speed_m_s < 2.5
    }

    /// The water that reaches the horizon.
    pub fn sea(&self) -> Option<&Patch> {
        water::sea(&self.water)
    }

    /// A height of the scene, as measured from the surface that reaches the horizon.
    pub fn above_floor_m(&self, height_m: f64) -> f64 {
        height_m - self.ground.floor_m
    }
}

impl Written {
    fn resolve(self, folder: &Path) -> Checked<Scene> {
        let mut notes = Vec::new();
        let (site, timezone) = self.location.resolve()?;
        let date = self.date.resolve("date", &site, timezone)?;
        let wind = self.weather.wind()?;
        let water = water::resolve(&self.water, wind, self.ground.heightmap.is_some())?;
        let ground = self.ground.resolve(folder, &site, &water)?;
        let far_albedo = water::sea(&water).map_or(ground.albedo, |_| Spectrum::flat(SEA_ALBEDO));
        let (air, fog) = self.atmosphere.resolve(
            site.elevation_m + ground.floor_m,
            far_albedo,
            self.weather.visibility_m()?,
            &mut notes,
        )?;
        let camera = self.camera.resolve(&ground, &water)?;
        Ok(Scene {
            date,
            timezone,
            seed: self.seed,
            site,
            sun_direction: self.sun.map(|sun| sun.resolve()).transpose()?,
            air,
            fog,
            wind,
            clouds: clouds::resolve(&self.clouds, self.weather.cloud_cover()?, wind, &ground)?,
            sky: self.sky.resolve(folder)?,
            ground,
            water,
            exposure: self.exposure.resolve()?,
            sequence: self.sequence.map(|written| written.resolve(date, &site, timezone)).transpose()?,
            output: self.output.resolve(camera.projection, folder)?,
            camera,
            notes,
        })
    }
}

#[cfg(test)]
impl Scene {
    /// A summer noon at Biarritz, with `extra` top-level TOML.
    pub(crate) fn example(extra: &str) -> Self {
        let text = format!(
            "date = 2026-06-21T14:00:00+02:00\nlocation = {{ latitude = 43.48, longitude = -1.56 }}\n{extra}"
        );
        Self::parse(&text, Path::new("example.toml"), &[]).unwrap_or_else(|error| panic!("{error}"))
    }
}
