//! A file for each table of a scene, which checks what is written there and fills in its defaults.

pub mod atmosphere;
pub mod aurora;
pub mod camera;
pub mod cloud_extent;
pub mod clouds;
pub mod cloudscape;
pub mod exposure;
pub mod ground;
pub mod keyframe;
pub mod lightning;
pub mod location;
pub mod optics;
pub mod output;
pub mod placed_clouds;
pub mod rainfall;
pub mod scene;
pub mod schema;
pub mod sequence;
pub mod sky;
pub mod swell;
pub mod water;
pub mod weather;

use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

use self::atmosphere::AirChanges;
use self::clouds::Surroundings;
use self::cloudscape::Cloudscape;
use self::lightning::Lightning;
use self::rainfall::Rainfall;
use self::scene::{Media, Scene};
use self::water::Patch;
use crate::astro;
use crate::light::spectrum::Spectrum;
use crate::scene::inputs::files::Files;
use crate::scene::values::cloud_layer::CloudLayer;
use crate::scene::values::{Checked, Section, date};

/// What a sea reflects of daylight, averaged over all directions.
const SEA_ALBEDO: f64 = 0.06;

const CALM_M_S: f64 = 2.5;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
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
    pub weather: weather::Written,
    /// Up to four layers, which may overlap.
    #[serde(default)]
    clouds: Vec<clouds::Written>,
    /// Up to 100 single clouds and clearings. They drift with the wind from where they are at frame 1.
    #[serde(default)]
    placed_clouds: Vec<placed_clouds::Written>,
    /// Up to 16 columns of rain or snow, under any sky. They drift with the wind from where they are at frame 1.
    #[serde(default)]
    showers: Vec<rainfall::Written>,
    /// Up to 1000 flashes to the ground, each in one frame.
    #[serde(default)]
    lightning: Vec<lightning::Written>,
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
    pub sequence: Option<sequence::Written>,
    /// What is written.
    #[serde(default)]
    output: output::Written,
    /// Numbers of the scene as they are at a later frame, under their own keys.
    #[serde(default)]
    pub keyframe: Vec<keyframe::Written>,
    /// Where the camera was at frame 1, if this is a later frame of a time-lapse.
    #[serde(skip)]
    pub first_camera_m: Option<DVec2>,
}

impl Written {
    /// The weather is that of `elapsed_s` after the date.
    pub fn resolve(
        &self,
        root: &Section,
        files: &Files,
        row_count: Option<u32>,
        elapsed_s: f64,
    ) -> Checked<Scene> {
        let station = self.weather.station(files)?;
        let (site, timezone) = self.location.resolve(&root.inner("location"), station)?;
        let date = self.date.resolve("date", &site, &timezone)?;
        let doubts = [date::doubt(date, &site), station.and_then(|station| weather::doubt(&station, &site))];
        let (date, mut notes) = (date.to_utc(), Vec::from_iter(doubts.into_iter().flatten()));
        let weather =
            self.weather.resolve(&root.inner("weather"), files, astro::seconds_after(date, elapsed_s))?;
        let water = water::resolve(root, &self.water, weather.wind, self.ground.heightmap.is_some())?;
        let mut ground = self.ground.resolve(&root.inner("ground"), files, &site, &water)?;
        let camera = self.camera.resolve(&root.inner("camera"), &ground, &water, &mut notes)?;
        let (sky, airglow_cd_m2) = self.sky.resolve(&root.inner("sky"), files, self.seed)?;
        let aurora = self
            .sky
            .aurora
            .as_ref()
            .map(|aurora| aurora.resolve(&root.inner("sky.aurora"), &site))
            .transpose()?;
        let camera_m = self.first_camera_m.unwrap_or(camera.position_m.truncate());
        let around = Surroundings { weather: &weather, ground: &ground, files, camera_m };
        let (mut clouds, mut rainfall) = self.overhead(root, weather.layers.clone(), around)?;
        ground.snow_cover = self.ground.snow_cover(&root.inner("ground"), &weather, &rainfall, camera_m)?;
        let far_albedo =
            Patch::sea_among(&water).map_or(ground.mean_albedo(), |_| Spectrum::flat(SEA_ALBEDO));
        let seen = (weather.visibility, rainfall.at_origin());
        let (mut air, mut fog) =
            self.atmosphere.resolve(root, &site, &ground, far_albedo, seen, &mut notes)?;
        let around = Surroundings { weather: &weather, ground: &ground, files, camera_m };
        // The cloud that gives a weather file's light depends on the air.
        let daylight = weather.daylight.filter(|_| self.clouds.is_empty());
        if let Some(daylight) = daylight {
            if !self.weather.gives_visibility() {
                daylight.fit_haze(&mut air, &mut fog, self.atmosphere.gives_aerosol());
            }
            (clouds, rainfall) = self.overhead(root, daylight.layers(&air, fog), around)?;
        } else if !weather.storm.precipitation.is_dry() && rainfall.on_ground().is_dry() {
            notes.push("no cloud is thick enough for the rain or snow to reach the ground".into());
        }
        if elapsed_s == 0.0 {
            clouds.check_sun(camera.position_m.z)?;
        }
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
            clouds,
            media: Media { airglow_cd_m2, aurora, rainfall },
            lightning: Lightning::resolve(root, &self.lightning, around)?,
            sky,
            ground,
            water,
            exposure: self.exposure.resolve(&root.inner("exposure"))?,
            sequence: None,
            output: self.output.resolve(&root.inner("output"), &camera, &files.folder)?,
            camera,
            notes,
        };
        if let Some(sequence) = &self.sequence {
            scene.set_sequence(sequence.resolve(
                &root.inner("sequence"),
                date,
                &site,
                &timezone,
                row_count,
            )?)?;
        }
        scene.lightning.check_shutter(scene.exposure.shutter_s)?;
        Ok(scene)
    }

    /// The clouds, and what falls from them. `reported` are the layers that the weather gives.
    fn overhead(
        &self,
        root: &Section,
        reported: Vec<CloudLayer>,
        around: Surroundings,
    ) -> Checked<(Cloudscape, Rainfall)> {
        let weather = around.weather;
        let is_cover_given = weather.given_cover.is_some() && self.weather.cover_onset.is_none();
        let has_cloud = is_cover_given || !reported.is_empty() || !self.placed_clouds.is_empty();
        let layers = if has_cloud { reported } else { weather.brought_layers() };
        let clouds = Cloudscape::resolve(root, (&self.clouds, &self.placed_clouds), layers, around)?;
        let rainfall = Rainfall::resolve(root, &self.showers, &clouds, around)?;
        Ok((clouds, rainfall))
    }
}
