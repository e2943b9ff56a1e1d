//! `[sun]` and `[sky]`.

use std::f64::consts::PI;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::astro;
use crate::astro::stars::Star;
use crate::light::spectrum::Spectrum;
use crate::light::{night, sources};
use crate::random::random_share;
use crate::scene::inputs::files::Files;
use crate::scene::inputs::star_catalog;
use crate::scene::values::spot::heading;
use crate::scene::values::{Checked, Section};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WrittenSun {
    /// True, without refraction.
    altitude_deg: f64,
    /// From north through east.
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

/// Stars beyond the built-in catalogue.
#[derive(Debug, Default)]
pub struct MoreStars {
    /// In no order.
    pub stars: Vec<Star>,
    /// Their light, spread over the whole sky.
    pub mean_cd_m2: f64,
}

impl MoreStars {
    fn new(stars: Vec<Star>) -> Self {
        Self {
            mean_cd_m2: stars.iter().map(|star| sources::starlight_lux(star.magnitude)).sum::<f64>()
                / (4.0 * PI),
            stars,
        }
    }
}

/// Which sources are in the sky.
#[derive(Clone, Debug)]
pub struct Sky {
    /// Whether the sun's disc is drawn. Its light stays either way.
    pub sun_disc: bool,
    /// Likewise the moon's.
    pub moon_disc: bool,
    /// The moon, its light and its eclipses.
    pub moon: bool,
    /// Mercury to Saturn.
    pub planets: bool,
    /// The catalogues' stars.
    pub stars: bool,
    /// Those that the built-in catalogue lacks: the user's, or invented ones.
    pub more_stars: Arc<MoreStars>,
    /// The light of all fainter stars.
    pub milky_way: bool,
    /// Sunlight on the dust between the planets.
    pub zodiacal_light: bool,
    /// What towns add to a clear zenith.
    pub town_cd_m2: f64,
    /// The unit vector toward their centre.
    pub town_heading: DVec2,
}

impl Sky {
    /// With none of them.
    pub fn unlit(&self) -> Self {
        let [sun_disc, moon_disc, moon, planets, stars, milky_way, zodiacal_light] = [false; _];
        let more_stars = self.more_stars.clone();
        Self {
            sun_disc,
            moon_disc,
            moon,
            planets,
            stars,
            more_stars,
            milky_way,
            zodiacal_light,
            town_cd_m2: 0.0,
            ..*self
        }
    }

    /// The mean light of the extra stars that are drawn. It is part of the Milky Way's map, and is taken out of that.
    pub fn resolved_cd_m2(&self) -> f64 {
        self.more_stars.mean_cd_m2 * f64::from(self.stars)
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// False hides the disc, and keeps its light and its glitter.
    sun_disc: Option<bool>,
    /// Likewise for the moon.
    moon_disc: Option<bool>,
    /// False takes it out, with its light and its eclipses.
    moon: Option<bool>,
    /// False takes them out, with their light.
    planets: Option<bool>,
    /// False takes them out, with their light.
    stars: Option<bool>,
    /// A file of more stars: Hipparcos's hip2.dat, or CSV.
    star_catalog: Option<PathBuf>,
    /// Or true for 190,000 made-up ones, down to magnitude 9.5, which make a `photo` look right. Leave it off
    /// where stars must be real.
    invented_stars: Option<bool>,
    /// False takes it out, with its light.
    milky_way: Option<bool>,
    /// False takes it out, with its light.
    zodiacal_light: Option<bool>,
    /// False takes it out, with its light.
    airglow: Option<bool>,
    /// Light pollution, from none at 1, the default, to a city centre at 9.
    bortle: Option<f64>,
    /// Or as a meter reads it at a clear, moonless zenith, from 14 to 22.2; by default 21.75.
    zenith_mag_arcsec2: Option<f64>,
    /// Where the town is brightest; by default that follows from the `seed`.
    town_azimuth_deg: Option<f64>,
    /// The northern or southern lights.
    pub aurora: Option<super::aurora::Written>,
}

impl Written {
    /// With the airglow.
    pub fn resolve(&self, section: &Section, files: &Files, seed: u64) -> Checked<(Sky, Spectrum)> {
        section.at_most_one(&[
            ("bortle", self.bortle.is_some()),
            ("zenith_mag_arcsec2", self.zenith_mag_arcsec2.is_some()),
        ])?;
        let usual_mag = night::bortle_zenith_mag(section.number("bortle", self.bortle, 1.0, 1.0..=9.0)?);
        let zenith_mag =
            section.number("zenith_mag_arcsec2", self.zenith_mag_arcsec2, usual_mag, 14.0..=22.2)?;
        // A sky darker than usual has less airglow.
        let added_cd_m2 =
            night::luminance_cd_m2(zenith_mag) - night::luminance_cd_m2(night::NATURAL_ZENITH_MAG);
        let is_invented = self.invented_stars == Some(true);
        section
            .at_most_one(&[("star_catalog", self.star_catalog.is_some()), ("invented_stars", is_invented)])?;
        let more_stars = match &self.star_catalog {
            Some(name) => files.load((section, "star_catalog"), name, "", |input| {
                star_catalog::read(input).map(MoreStars::new)
            })?,
            None if is_invented => files.remember("invented stars".into(), || {
                Checked::Ok(MoreStars::new(star_catalog::invented()))
            })?,
            None => Arc::default(),
        };
        let on = |switch: Option<bool>| switch.unwrap_or(true);
        let airglow_cd_m2 = (night::AIRGLOW_CD_M2 + added_cd_m2.min(0.0)) * f64::from(on(self.airglow));
        let sky = Sky {
            sun_disc: on(self.sun_disc),
            moon_disc: on(self.moon_disc),
            moon: on(self.moon),
            planets: on(self.planets),
            stars: on(self.stars),
            more_stars,
            milky_way: on(self.milky_way),
            zodiacal_light: on(self.zodiacal_light),
            town_cd_m2: added_cd_m2.max(0.0),
            town_heading: heading(section.angle_deg(
                "town_azimuth_deg",
                self.town_azimuth_deg,
                360.0 * random_share(seed, 0),
            )?),
        };
        Ok((sky, night::airglow() * airglow_cd_m2))
    }
}
