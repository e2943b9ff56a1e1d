//! `[sun]`, `[weather]` and `[sky]`.

use glam::{DVec2, DVec3};
use serde::Deserialize;

use super::values::{Checked, Section};
use crate::astro;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WrittenSun {
    altitude_deg: f64,
    azimuth_deg: f64,
}

impl WrittenSun {
    pub fn resolve(&self) -> Checked<DVec3> {
        let section = Section::new("sun");
        section.turn_deg("azimuth_deg", Some(self.azimuth_deg))?;
        Ok(astro::direction(
            section.within("altitude_deg", self.altitude_deg, -90.0..=90.0)?,
            self.azimuth_deg,
        ))
    }
}

/// A steady wind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wind {
    /// Its speed.
    pub speed_m_s: f64,
    /// The azimuth that it blows from.
    pub from_deg: f64,
}

impl Wind {
    /// The unit vector (east, north) that it blows toward.
    pub fn heading(&self) -> DVec2 {
        -astro::direction(0.0, self.from_deg).truncate()
    }

    /// This wind with a section's own `wind_speed_m_s` and `wind_from_deg`, where given.
    pub(super) fn overridden(
        self,
        section: &Section,
        speed: Option<f64>,
        from: Option<f64>,
        most_m_s: f64,
    ) -> Checked<Self> {
        Ok(Self {
            speed_m_s: section.number("wind_speed_m_s", speed, self.speed_m_s, 0.0..=most_m_s)?,
            from_deg: section.turn_deg("wind_from_deg", from)?.unwrap_or(self.from_deg),
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WrittenWeather {
    cloud_cover: Option<f64>,
    wind_speed_m_s: Option<f64>,
    wind_from_deg: Option<f64>,
    visibility_m: Option<f64>,
}

impl WrittenWeather {
    pub fn wind(&self) -> Checked<Wind> {
        let breeze = Wind { speed_m_s: 4.0, from_deg: 270.0 };
        breeze.overridden(&Section::new("weather"), self.wind_speed_m_s, self.wind_from_deg, 40.0)
    }

    pub fn cloud_cover(&self) -> Checked<Option<f64>> {
        Section::new("weather").optional("cloud_cover", self.cloud_cover, 0.0..=1.0)
    }

    pub fn visibility_m(&self) -> Checked<Option<f64>> {
        Section::new("weather").optional("visibility_m", self.visibility_m, 20.0..=200_000.0)
    }
}

/// Which sources are in the sky.
#[derive(Clone, Copy, Debug)]
pub struct Sky {
    /// Whether the sun's disc is drawn. Its light stays either way.
    pub sun_disc: bool,
    /// Likewise the moon's.
    pub moon_disc: bool,
    /// The moon and its light.
    pub moon: bool,
    /// The catalogue's stars.
    pub stars: bool,
    /// The glow of the upper air.
    pub airglow: bool,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    sun_disc: Option<bool>,
    moon_disc: Option<bool>,
    moon: Option<bool>,
    planets: Option<bool>,
    stars: Option<bool>,
    milky_way: Option<bool>,
    zodiacal_light: Option<bool>,
    airglow: Option<bool>,
}

impl Written {
    pub fn resolve(&self, notes: &mut Vec<String>) -> Sky {
        let undrawn = [
            ("planets", self.planets),
            ("milky_way", self.milky_way),
            ("zodiacal_light", self.zodiacal_light),
        ];
        let asked_for = undrawn.into_iter().filter(|(_, switch)| *switch == Some(true));
        notes.extend(
            asked_for
                .map(|(key, _)| format!("`sky.{key}` is on, but this version does not draw that source")),
        );
        let on = |switch: Option<bool>| switch.unwrap_or(true);
        Sky {
            sun_disc: on(self.sun_disc),
            moon_disc: on(self.moon_disc),
            moon: on(self.moon),
            stars: on(self.stars),
            airglow: on(self.airglow),
        }
    }
}
