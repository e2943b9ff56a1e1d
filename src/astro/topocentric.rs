//! The sky from a place on the Earth, without refraction.

use glam::{DMat3, DVec3};

use super::eclipse::EarthShadow;
use super::geocentric::Geocentric;
use super::time::{Epoch, J2000_JD};
use super::{AU_M, LIGHT_SPEED_M_S, altitude_rad, moon};

pub(super) const SUN_RADIUS_M: f64 = 695_700e3;
pub(super) const MOON_RADIUS_M: f64 = 1_737_400.0;
const EARTH_SPIN_RAD_S: f64 = 7.292_115e-5;
const ECLIPTIC_POLE: DVec3 = DVec3::new(0.0, -0.397_777, 0.917_482);
const WGS84: i32 = 1;

/// A place on the WGS84 ellipsoid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    /// Degrees north.
    pub(crate) latitude_deg: f64,
    /// Degrees east.
    pub(crate) longitude_deg: f64,
    /// Height above sea level.
    pub(crate) elevation_m: f64,
}

/// A body as seen from a site.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// Unit vector: east, north, up.
    pub direction: DVec3,
    /// From the site to its centre.
    pub distance_m: f64,
    pub(super) radius_m: f64,
}

impl Body {
    /// A sun placed by hand, at 1 AU.
    pub(crate) fn sun_toward(direction: DVec3) -> Self {
        Self { direction, distance_m: AU_M, radius_m: SUN_RADIUS_M }
    }

    /// The true altitude of its centre.
    pub fn altitude_deg(&self) -> f64 {
        altitude_rad(self.direction).to_degrees()
    }

    /// Half its angular diameter.
    pub fn angular_radius_rad(&self) -> f64 {
        (self.radius_m / self.distance_m).asin()
    }
}

/// The sun, the moon and the frame of the stars, from one site at one instant.
#[derive(Clone, Copy, Debug)]
pub struct Heavens {
    /// The sun.
    pub sun: Body,
    /// The moon.
    pub moon: Body,
    /// From the moon toward the sun.
    pub(crate) moon_to_sun: DVec3,
    /// Whether the moon is between new and full.
    pub(crate) moon_waxing: bool,
    /// Where the moon is in the Earth's shadow.
    pub(crate) earth_shadow: EarthShadow,
    /// From the axes of star catalogues to east, north and up.
    pub(crate) local_from_icrs: DMat3,
    /// The site's velocity over that of light, on ICRS axes.
    pub(crate) aberration: DVec3,
    pub(super) from_sun_m: DVec3,
    pub(super) tt_days: f64,
}

impl Heavens {
    /// The sky from `site` at `epoch`.
    pub(crate) fn at(epoch: Epoch, site: &Site) -> Self {
        Self::from_geocentric(&Geocentric::at(epoch.tt_days), epoch, site)
    }

    pub(super) fn from_geocentric(sky: &Geocentric, epoch: Epoch, site: &Site) -> Self {
        let latitude_rad = site.latitude_deg.to_radians();
        let meridian_rad = site.longitude_deg.to_radians() + sofars::erst::era00(J2000_JD, epoch.ut1_days);
        let site_m = sofars::coords::gd2gc(WGS84, meridian_rad, latitude_rad, site.elevation_m)
            .map(DVec3::from)
            .expect("WGS84 is a known ellipsoid");
        let up = DVec3::from(sofars::vm::s2c(meridian_rad, latitude_rad));
        let east = DVec3::new(-meridian_rad.sin(), meridian_rad.cos(), 0.0);
        let local_from_cirs = DMat3::from_cols(east, up.cross(east), up).transpose();
        let daily_aberration = DVec3::Z.cross(site_m) * (EARTH_SPIN_RAD_S / LIGHT_SPEED_M_S);
        let body = |geocentric_m: DVec3, radius_m| {
            let (direction, distance_m) = (geocentric_m - site_m).normalize_and_length();
            let direction = local_from_cirs * (direction + daily_aberration).normalize();
            Body { direction, distance_m, radius_m }
        };
        let ecliptic_pole = sky.cirs_from_icrs * ECLIPTIC_POLE;
        Self {
            sun: body(sky.sun_m, SUN_RADIUS_M),
            moon: body(sky.moon_m, MOON_RADIUS_M),
            moon_to_sun: local_from_cirs * (sky.sun_m - sky.moon_m).normalize(),
            moon_waxing: sky.sun_m.cross(sky.moon_m).dot(ecliptic_pole) > 0.0,
            local_from_icrs: local_from_cirs * sky.cirs_from_icrs,
            aberration: sky.aberration + sky.cirs_from_icrs.transpose() * daily_aberration,
            earth_shadow: EarthShadow::new(local_from_cirs * sky.sun_m, local_from_cirs * sky.moon_m),
            from_sun_m: sky.earth_m + sky.cirs_from_icrs.transpose() * site_m,
            tt_days: epoch.tt_days,
        }
    }

    /// The time over which stars have moved.
    pub(crate) fn years_from_j2000(&self) -> f64 {
        self.tt_days / 365.25
    }

    /// Where something in a catalogue's direction is seen, without refraction.
    pub(crate) fn seen(&self, icrs: DVec3) -> DVec3 {
        self.local_from_icrs * (icrs + self.aberration).normalize()
    }

    /// The ecliptic's north pole.
    pub(crate) fn ecliptic_pole(&self) -> DVec3 {
        self.local_from_icrs * ECLIPTIC_POLE
    }

    /// Its columns are the moon's prime meridian, 90 degrees east and north pole.
    pub(crate) fn moon_axes(&self) -> DMat3 {
        self.local_from_icrs * moon::axes(self.tt_days)
    }

    /// The longitude and the latitude of the point in the middle of the moon's disc.
    pub(crate) fn libration_deg(&self) -> [f64; 2] {
        let middle = self.moon_axes().transpose() * -self.moon.direction;
        [middle.y.atan2(middle.x), altitude_rad(middle)].map(f64::to_degrees)
    }

    /// The angle at the moon between the sun and the site: 0 when full.
    pub(crate) fn moon_phase_angle_rad(&self) -> f64 {
        self.moon_to_sun.angle_between(-self.moon.direction)
    }

    /// The lit share of the moon's disc.
    pub fn moon_illuminated_fraction(&self) -> f64 {
        (1.0 + self.moon_phase_angle_rad().cos()) / 2.0
    }

    /// The common name of the moon's phase. The four principal ones last about a day each way.
    pub fn moon_phase_name(&self) -> &'static str {
        match (self.moon_phase_angle_rad().to_degrees(), self.moon_waxing) {
            (..12.0, _) => "full",
            (..78.0, true) => "waxing gibbous",
            (..78.0, false) => "waning gibbous",
            (..102.0, true) => "first quarter",
            (..102.0, false) => "last quarter",
            (..168.0, true) => "waxing crescent",
            (..168.0, false) => "waning crescent",
            _ => "new",
        }
    }
}
