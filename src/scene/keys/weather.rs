//! `[weather]`: given by hand, or observed.

use std::path::PathBuf;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::Deserialize;

use super::rainfall;
use crate::astro::{self, Site};
use crate::light::air::EARTH_RADIUS_M;
use crate::scene::inputs::daylight::Daylight;
use crate::scene::inputs::epw::Epw;
use crate::scene::inputs::files::Files;
use crate::scene::inputs::metar;
use crate::scene::inputs::observed::{Observed, Storm, VISIBILITIES_M, Visibility};
use crate::scene::values::Wind;
use crate::scene::values::cloud_layer::CloudKind;
use crate::scene::values::cloud_layer::CloudLayer;
use crate::scene::values::date::WrittenDate;
use crate::scene::values::{Checked, Section, Zone, choice};
use crate::table::smoothstep;

const STRONGEST_M_S: f64 = 40.0;
const MOST_FLASHES_PER_MIN: f64 = 120.0;
/// The cover of the cumulonimbus that lightning brings.
const THUNDER_COVER: f64 = 0.7;
/// What a weather file reports brings all its cloud once it has this rate, in mm/h or flashes a minute.
const OBSERVED_ONSET: f64 = 0.1;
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
    pub storm: Storm,
    pub drop_size_mm: Option<f64>,
    /// From 0 to 1, as each sets in.
    pub rain_onset: f64,
    pub snow_onset: f64,
    pub thunder_onset: f64,
    pub observed_snow_cover: f64,
}

impl Weather {
    /// The layers that its storm brings to a sky that has no cloud of its own.
    pub fn brought_layers(&self) -> Vec<CloudLayer> {
        let covers = [
            (CloudKind::Nimbostratus, self.rain_onset.max(self.snow_onset)),
            (CloudKind::Cumulonimbus, THUNDER_COVER * self.thunder_onset),
        ];
        let brought = covers.into_iter().filter(|&(_, cover)| cover > 0.0);
        brought.map(|(kind, cover)| CloudLayer { cover, ..CloudLayer::typical(kind) }).collect()
    }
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
    /// The distance at which 5% of a contrast is left, from 20 to 200,000. Adds haze or fog to what rain and snow take.
    visibility_m: Option<f64>,
    /// The mean under the clouds that are thick enough to give it, up to 300; by default 0. In a scene with no cloud it
    /// brings nimbostratus.
    rain_mm_h: Option<f64>,
    /// Likewise, as water, up to 30.
    snow_mm_h: Option<f64>,
    /// From 0.1 to 5: the bows are those of drops of this one diameter, and so have supernumerary fringes. By default
    /// they are of all sizes.
    drop_size_mm: Option<f64>,
    /// Flashes within 15 km of the origin, up to 120; by default 0. In a scene with no cloud it brings cumulonimbus.
    lightning_per_min: Option<f64>,
    /// Of rain, snow and lightning: from 0 to 1, where keyframes take them from or to nothing.
    #[serde(skip)]
    pub storm_onsets: [Option<f64>; 3],
    /// An airport's report, as in "LFBZ 211930Z 29008KT 9999 FEW030". Gives the layers, the visibility, the
    /// wind, and any rain, snow or lightning.
    metar: Option<String>,
    /// Or an EnergyPlus weather file. Gives the cloud, the light, the visibility, the wind and what falls at each frame's time,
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

    fn storm(&self, section: &Section, observed: Storm) -> Checked<Storm> {
        let (given, usual_per_min) = (self.lightning_per_min, observed.lightning_per_min);
        Ok(Storm {
            precipitation: rainfall::rates(
                section,
                [self.rain_mm_h, self.snow_mm_h],
                observed.precipitation,
            )?,
            at_place: observed.at_place,
            lightning_per_min: section.number(
                "lightning_per_min",
                given,
                usual_per_min,
                0.0..=MOST_FLASHES_PER_MIN,
            )?,
        })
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
        let storm = self.storm(section, observed.storm)?;
        let rates = [
            (self.rain_mm_h, storm.precipitation.rain_mm_h),
            (self.snow_mm_h, storm.precipitation.snow_mm_h),
            (self.lightning_per_min, storm.lightning_per_min),
        ];
        let [rain_onset, snow_onset, thunder_onset] = std::array::from_fn(|kind| match rates[kind] {
            (Some(rate), _) => self.storm_onsets[kind].unwrap_or(1.0) * f64::from(rate > 0.0),
            (None, rate) => smoothstep(0.0, OBSERVED_ONSET, rate),
        });
        Ok(Weather {
            storm,
            drop_size_mm: section.optional("drop_size_mm", self.drop_size_mm, 0.1..=5.0)?,
            rain_onset,
            snow_onset,
            thunder_onset,
            observed_snow_cover: observed.snow_cover,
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
