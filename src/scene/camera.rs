//! `[camera]`.

use glam::{DVec2, DVec3};
use serde::Deserialize;

use super::ground::Ground;
use super::values::{Checked, Numbers, Section, choice, suggestion};
use super::water::{Patch, REACH_M};
use crate::astro::planets::{PLANETS, PlanetKind};
use crate::astro::stars::{NAMES, Star};

const EYE_HEIGHT_M: f64 = 2.0;
const LOWEST_M: f64 = 0.01;
/// Above the geostationary orbit.
const HIGHEST_M: f64 = 40e6;

choice!(
    /// How directions map to pixels.
    pub Projection { Perspective = "perspective", Equirect = "equirect" }
);

/// Something in the sky that a camera can follow.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// The sun.
    Sun,
    /// The moon.
    Moon,
    /// A planet.
    Planet(&'static PlanetKind),
    /// A star with a name.
    Star(Star),
}

impl Target {
    fn named(name: &str) -> Result<Self, String> {
        let planets = PLANETS.iter().map(|kind| (kind.name, Self::Planet(kind)));
        let bodies = [("sun", Self::Sun), ("moon", Self::Moon)].into_iter().chain(planets);
        let body = bodies.clone().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, body)| body);
        body.or_else(|| Star::named(name).map(Self::Star)).ok_or_else(|| {
            let names = bodies.map(|(name, _)| name).chain(NAMES.iter().map(|(name, _)| name.as_str()));
            format!(
                "`{name}` is not the sun, the moon, a planet to Saturn or a named star; {}",
                suggestion(name, names)
            )
        })
    }
}

/// Where the camera stands and looks.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// How directions map to pixels.
    pub projection: Projection,
    /// East, north and up.
    pub position_m: DVec3,
    /// Absent when it is to be chosen from the sky.
    pub azimuth_deg: Option<f64>,
    /// Absent when it is to be chosen from the frame's shape.
    pub altitude_deg: Option<f64>,
    /// Positive lowers the right side.
    pub roll_deg: f64,
    /// Horizontal.
    pub fov_deg: f64,
    /// What it follows, in place of an azimuth and an altitude; and how far from that it aims in each.
    pub track: Option<(Target, DVec2)>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    projection: Option<Projection>,
    position_m: Option<Numbers<3>>,
    azimuth_deg: Option<f64>,
    altitude_deg: Option<f64>,
    roll_deg: Option<f64>,
    fov_deg: Option<f64>,
    focal_length_mm: Option<f64>,
    sensor_width_mm: Option<f64>,
    track: Option<String>,
    track_offset_deg: Option<Numbers<2>>,
}

impl Written {
    pub fn resolve(&self, ground: &Ground, water: &[Patch]) -> Checked<Camera> {
        let section = Section::new("camera");
        let projection = self.projection.unwrap_or(Projection::Perspective);
        Ok(Camera {
            projection,
            position_m: self.position_m(&section, ground, water)?,
            azimuth_deg: section.turn_deg("azimuth_deg", self.azimuth_deg)?,
            altitude_deg: section.optional("altitude_deg", self.altitude_deg, -90.0..=90.0)?,
            roll_deg: section.angle_deg("roll_deg", self.roll_deg, 0.0)?,
            fov_deg: self.fov_deg(&section, projection)?,
            track: self.track(&section)?,
        })
    }

    fn track(&self, section: &Section) -> Checked<Option<(Target, DVec2)>> {
        for aim in
            [("azimuth_deg", self.azimuth_deg.is_some()), ("altitude_deg", self.altitude_deg.is_some())]
        {
            section.at_most_one(&[aim, ("track", self.track.is_some())])?;
        }
        let Some(name) = &self.track else {
            return self.track_offset_deg.map_or(Ok(None), |_| {
                Err(section.problem("track_offset_deg", "it needs `track` beside it"))
            });
        };
        section.assume("track_offset_deg", vec![0.0; 2]);
        let offset_deg = section.numbers(
            "track_offset_deg",
            self.track_offset_deg.unwrap_or(Numbers([0.0; 2])),
            -360.0..=360.0,
        )?;
        Ok(Some((
            Target::named(name.trim()).map_err(|message| section.problem("track", message))?,
            offset_deg.into(),
        )))
    }

    fn position_m(&self, section: &Section, ground: &Ground, water: &[Patch]) -> Checked<DVec3> {
        let given_m = self.position_m.map(|position| DVec3::from(position.0));
        let place_m = given_m.unwrap_or_default().truncate();
        section.numbers("position_m", Numbers(place_m.into()), -REACH_M..=REACH_M)?;
        let beneath = water.iter().filter(|patch| patch.outline.contains(place_m));
        let surface_m = beneath.map(|patch| patch.level_m).fold(ground.height_m(place_m), f64::max);
        let height_m = given_m.map_or(surface_m + EYE_HEIGHT_M, |position_m| position_m.z);
        section.assume("position_m", place_m.extend(height_m).to_array().to_vec());
        if height_m < surface_m {
            return Err(section.problem(
                "position_m",
                format!("the camera is under the ground or water, which is at {surface_m:.2} m here"),
            ));
        }
        section.within("position_m", height_m, surface_m..=HIGHEST_M)?;
        Ok(place_m.extend(height_m.max(surface_m + LOWEST_M)))
    }

    fn fov_deg(&self, section: &Section, projection: Projection) -> Checked<f64> {
        let lens = [("fov_deg", self.fov_deg.is_some()), ("focal_length_mm", self.focal_length_mm.is_some())];
        section.at_most_one(&lens)?;
        if self.sensor_width_mm.is_some() && self.focal_length_mm.is_none() {
            return Err(section.problem("sensor_width_mm", "it needs `focal_length_mm` beside it"));
        }
        if projection == Projection::Equirect {
            return match lens.into_iter().find(|(_, given)| *given) {
                Some((key, _)) => {
                    Err(section.problem(key, "an equirect camera always sees the whole sphere"))
                }
                None => Ok(360.0),
            };
        }
        let Some(focal_length_mm) = self.focal_length_mm else {
            return section.number("fov_deg", self.fov_deg, 60.0, 0.05..=170.0);
        };
        let sensor_mm = section.number("sensor_width_mm", self.sensor_width_mm, 36.0, 1.0..=500.0)?;
        section.within("focal_length_mm", focal_length_mm, sensor_mm / 20.0..=sensor_mm * 1000.0)?;
        Ok(2.0 * (sensor_mm / 2.0 / focal_length_mm).atan().to_degrees())
    }
}
