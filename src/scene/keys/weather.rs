//! `[weather]`: given by hand, or observed.

use std::path::PathBuf;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::astro::{self, Site};
use crate::light::air::EARTH_RADIUS_M;
use crate::scene::inputs::daylight::Daylight;
use crate::scene::inputs::epw::Epw;
use crate::scene::inputs::files::Files;
use crate::scene::inputs::metar;
use crate::scene::inputs::observed::{Observed, VISIBILITIES_M, Visibility};
use crate::scene::values::Wind;
use crate::scene::values::cloud_layer::CloudLayer;
use crate::scene::values::date::WrittenDate;
use crate::scene::values::{Checked, Section, Zone, choice};

const STRONGEST_M_S: f64 = 40.0;
/// A station farther away than this has other weather, and its sun another height.
const FARTHEST_STATION_M: f64 = 500e3;

choice!(
    /// How the layers stand before the sun.
    pub SunCover { Any = "any", Clear = "clear", Hidden = "hidden", Edge = "edge" }
);

pub struct Weather {
    pub sun: SunCover,
    pub wind: Wind,
    pub visibility: Option<Visibility>,
    /// The scene's own `cloud_cover`, and from 0 to 1 how far keyframes have brought it in.
    pub given_cover: Option<(f64, f64)>,
    pub observed_cover: Option<f64>,
    /// These two are observed, and are left out where the scene has a `cloud_cover` from frame 1.
    pub layers: Vec<CloudLayer>,
    pub daylight: Option<Daylight>,
}

/// Says so if a weather file is from far away.
pub fn doubt(station: &Site, site: &Site) -> Option<String> {
    let [there, here] =
        [station, site].map(|place| astro::direction(place.latitude_deg, place.longitude_deg));
    let apart_m = there.angle_between(here) * EARTH_RADIUS_M;
    (apart_m > FARTHEST_STATION_M).then(|| {
        format!(
            "the weather file is from latitude {}, longitude {}, which is {:.0} km from `location`; leave `location` out to use the file's",
            station.latitude_deg,
            station.longitude_deg,
            apart_m / 1000.0
        )
    })
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// The clock of clouds and waves at frame 1; by default the scene's date. Give it to keep them as they are
    /// while the sun moves.
    date: Option<WrittenDate>,
    /// The share of the sky above 20° with cloud opacity over 0.5, on average over seeds; by default 0. Alone
    /// it gives cumulus, which closes at 1 to an overcast that passes a quarter of the light. With
    /// `[[clouds]]` it is the default `cover`.
    cloud_cover: Option<f64>,
    /// From 0 to 1, as a cover that only keyframes give takes over from the sky of frame 1.
    #[serde(skip)]
    pub cover_onset: Option<f64>,
    /// Slides the layers' clouds, as little as it can, so that the camera's sun is so at frame 1; by default `any`.
    sun: Option<SunCover>,
    /// At 10 m, from 0 to 40; by default 4. At 0, water is a mirror.
    wind_speed_m_s: Option<f64>,
    /// From north through east; by default 270.
    wind_from_deg: Option<f64>,
    /// The distance at which 5% of a contrast is left, from 20 to 200,000. Adds haze or fog.
    visibility_m: Option<f64>,
    /// An airport's report, as in "LFBZ 211930Z 29008KT 9999 FEW030". Gives the layers, the visibility and
    /// the wind.
    metar: Option<String>,
    /// Or an EnergyPlus weather file. Gives the cloud, the light, the visibility and the wind at each frame's time,
    /// and the default `location`.
    pub epw: Option<PathBuf>,
}

impl Written {
    fn epw(&self, files: &Files) -> Checked<Option<Arc<Epw>>> {
        let load = |name: &PathBuf| files.load((&Section::new("weather"), "epw"), name, "", Epw::read);
        self.epw.as_ref().map(load).transpose()
    }

    /// The place of the weather file.
    pub fn station(&self, files: &Files) -> Checked<Option<Site>> {
        Ok(self.epw(files)?.map(|epw| epw.station))
    }

    pub fn date(&self, site: &Site, zone: &Zone) -> Checked<Option<DateTime<Utc>>> {
        self.date.as_ref().map(|date| Ok(date.resolve("weather.date", site, zone)?.to_utc())).transpose()
    }

    pub fn gives_visibility(&self) -> bool {
        self.visibility_m.is_some()
    }

    pub fn resolve(&self, section: &Section, files: &Files, utc: DateTime<Utc>) -> Checked<Weather> {
        section.at_most_one(&[("metar", self.metar.is_some()), ("epw", self.epw.is_some())])?;
        let observed = match (&self.metar, self.epw(files)?) {
            (Some(report), _) => metar::parse(report).map_err(|message| section.problem("metar", message))?,
            (_, Some(epw)) => epw.at(utc).map_err(|message| section.problem("epw", message))?,
            _ => Observed::default(),
        };
        let usual = Wind::steady(
            observed.wind_speed_m_s.unwrap_or(Wind::default().speed_m_s).min(STRONGEST_M_S),
            observed.wind_from_deg.unwrap_or(Wind::default().from_deg),
        );
        let [least_m, most_m] = VISIBILITIES_M;
        let visibility_m = section.optional("visibility_m", self.visibility_m, least_m..=most_m)?;
        section.assume("cloud_cover", observed.cloud_cover.unwrap_or(0.0));
        let cover = section.optional("cloud_cover", self.cloud_cover, 0.0..=1.0)?;
        let is_sky_observed = cover.is_none() || self.cover_onset.is_some();
        Ok(Weather {
            sun: self.sun.unwrap_or(SunCover::Any),
            wind: usual.overridden(section, self.wind_speed_m_s, self.wind_from_deg, STRONGEST_M_S)?,
            visibility: visibility_m.map(Visibility::of).or(observed.visibility),
            given_cover: cover.map(|cover| (cover, self.cover_onset.unwrap_or(1.0))),
            observed_cover: observed.cloud_cover,
            layers: if is_sky_observed { observed.layers } else { Vec::new() },
            daylight: observed.daylight.filter(|_| is_sky_observed),
        })
    }
}
