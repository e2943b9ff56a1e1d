//! `[camera]`.

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::ground::Ground;
use super::optics::{Field, LensModel, WrittenCalibration};
use super::water::{Patch, REACH_M};
use crate::astro::planets::{PLANETS, PlanetKind};
use crate::astro::stars::{NAMES, Star};
use crate::scene::values::{Checked, Numbers, Section, choice, suggestion};

const EYE_HEIGHT_M: f64 = 2.0;
/// Parallel rays start this far over the highest land, unless the scene says where.
const MAP_HEIGHT_M: f64 = 100.0;
/// Parallel rays start on a level plane, which they must cross.
const LEAST_MAP_TILT_DEG: f64 = 10.0;
pub const WIDEST_MAP_M: f64 = 100_000.0;
const ALL_SKY_DEG: f64 = 80.0;
const LOWEST_M: f64 = 0.01;
/// Above the geostationary orbit.
const HIGHEST_M: f64 = 40e6;

choice!(
    /// How directions map to pixels.
    pub Projection { Perspective = "perspective", Equirect = "equirect", Fisheye = "fisheye", Cubemap = "cubemap", Orthographic = "orthographic" }
);

impl Projection {
    /// The model of OpenCV's that describes it, if it is perspective or fisheye.
    pub(crate) fn lens_model(self) -> LensModel {
        if self == Self::Fisheye { LensModel::Fisheye } else { LensModel::Pinhole }
    }
}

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
    /// How much it takes in.
    pub field: Field,
    /// A fisheye that looks up has its azimuth at the top, where a camera tilted back would have it at the bottom.
    pub is_all_sky: bool,
    /// What it follows, in place of an azimuth and an altitude; and how far from that it aims in each.
    pub track: Option<(Target, DVec2)>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// By default perspective.
    projection: Option<Projection>,
    /// East, north and up, to 40,000 km high. By default 2 m over the ground or water; for orthographic, 100
    /// m over the highest land.
    position_m: Option<Numbers<3>>,
    /// From north through east. By default toward the sun of the middle frame, or at night the moon if it is
    /// up; 0 in other projections than perspective.
    azimuth_deg: Option<f64>,
    /// By default the horizon is a quarter of the way up; 0 for panoramas, 90 for fisheye and -90 for
    /// orthographic, which must look at least 10° down or up.
    altitude_deg: Option<f64>,
    /// Positive lowers the right side.
    roll_deg: Option<f64>,
    /// Horizontal, from 0.05 to 170; by default 60. For a fisheye up to 360; by default 180.
    fov_deg: Option<f64>,
    /// In place of the field of view.
    focal_length_mm: Option<f64>,
    /// With the focal length; by default 36.
    sensor_width_mm: Option<f64>,
    /// What an orthographic camera takes in, up to 100 km each way.
    width_m: Option<f64>,
    /// Intrinsics and distortion from a calibration, in place of the field of view.
    opencv: Option<WrittenCalibration>,
    /// In place of the azimuth and altitude: "sun", "moon", a planet or a named star. The horizon stays
    /// level.
    track: Option<String>,
    /// Aims this far from it in azimuth and altitude.
    track_offset_deg: Option<Numbers<2>>,
}

impl Written {
    pub fn resolve(
        &self,
        section: &Section,
        ground: &Ground,
        water: &[Patch],
        notes: &mut Vec<String>,
    ) -> Checked<Camera> {
        let projection = match self.projection.unwrap_or(Projection::Perspective) {
            Projection::Perspective if self.opencv.as_ref().is_some_and(WrittenCalibration::is_fisheye) => {
                Projection::Fisheye
            }
            projection => projection,
        };
        notes.extend(self.opencv.as_ref().and_then(|calibration| calibration.doubt(projection.lens_model())));
        let altitude_deg = section.optional("altitude_deg", self.altitude_deg, -90.0..=90.0)?;
        if projection == Projection::Orthographic {
            if altitude_deg.is_some_and(|degrees| degrees.abs() < LEAST_MAP_TILT_DEG) {
                return Err(section.problem(
                    "altitude_deg",
                    format!("an orthographic camera must look at least {LEAST_MAP_TILT_DEG}° down or up"),
                ));
            }
            if self.track.is_some() {
                return Err(section.problem("track", "an orthographic camera sees only one point of the sky"));
            }
        }
        Ok(Camera {
            projection,
            position_m: self.position_m(section, ground, water)?,
            azimuth_deg: section.turn_deg("azimuth_deg", self.azimuth_deg)?,
            altitude_deg,
            is_all_sky: projection == Projection::Fisheye
                && self.track.is_none()
                && altitude_deg.is_none_or(|degrees| degrees >= ALL_SKY_DEG),
            roll_deg: section.angle_deg("roll_deg", self.roll_deg, 0.0)?,
            field: self.field(section, projection)?,
            track: self.track(section)?,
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
        let surface_m = ground.surface_m(place_m, water);
        let usual_m = match self.projection {
            Some(Projection::Orthographic) => {
                ground.terrain.iter().map(|terrain| terrain.range_m[1]).fold(surface_m, f64::max)
                    + MAP_HEIGHT_M
            }
            _ => surface_m + EYE_HEIGHT_M,
        };
        let height_m = given_m.map_or(usual_m, |position_m| position_m.z);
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

    fn field(&self, section: &Section, projection: Projection) -> Checked<Field> {
        let keys = [
            ("fov_deg", self.fov_deg.is_some()),
            ("focal_length_mm", self.focal_length_mm.is_some()),
            ("opencv", self.opencv.is_some()),
            ("width_m", self.width_m.is_some()),
        ];
        section.at_most_one(&keys)?;
        if self.sensor_width_mm.is_some() && self.focal_length_mm.is_none() {
            return Err(section.problem("sensor_width_mm", "it needs `focal_length_mm` beside it"));
        }
        let own_keys: &[&str] = match projection {
            Projection::Perspective | Projection::Fisheye => &["fov_deg", "focal_length_mm", "opencv"],
            Projection::Orthographic => &["width_m"],
            Projection::Equirect | Projection::Cubemap => &[],
        };
        if let Some((key, _)) = keys.into_iter().find(|(key, is_given)| *is_given && !own_keys.contains(key))
        {
            let instead = own_keys
                .first()
                .map_or("always sees the whole sphere".into(), |key| format!("takes `{key}`"));
            return Err(section.problem(key, format!("the {} projection {instead}", projection.word())));
        }
        if let Some(calibration) = &self.opencv {
            return calibration.resolve(projection.lens_model()).map(Field::Calibrated);
        }
        let sensor_mm = section.number("sensor_width_mm", self.sensor_width_mm, 36.0, 1.0..=500.0)?;
        let sensor_over_focal = |focal_mm, most| {
            section
                .within("focal_length_mm", focal_mm, sensor_mm / most..=sensor_mm * 1000.0)
                .map(|focal_mm| sensor_mm / focal_mm)
        };
        Ok(Field::AngleDeg(match (projection, self.focal_length_mm) {
            (Projection::Equirect | Projection::Cubemap, _) => 360.0,
            (Projection::Perspective, None) => section.number("fov_deg", self.fov_deg, 60.0, 0.05..=170.0)?,
            (Projection::Perspective, Some(focal_mm)) => {
                2.0 * (sensor_over_focal(focal_mm, 20.0)? / 2.0).atan().to_degrees()
            }
            (Projection::Fisheye, None) => section.number("fov_deg", self.fov_deg, 180.0, 1.0..=360.0)?,
            (Projection::Fisheye, Some(focal_mm)) => {
                sensor_over_focal(focal_mm, std::f64::consts::TAU)?.to_degrees()
            }
            (Projection::Orthographic, _) => {
                let width_m = self
                    .width_m
                    .ok_or_else(|| section.problem("projection", "it needs `width_m` beside it"))?;
                return section.within("width_m", width_m, 0.1..=WIDEST_MAP_M).map(Field::WidthM);
            }
        }))
    }
}
