//! Where on the map something is: at a point, or on a bearing from the camera.

use glam::DVec2;

use super::{Checked, Numbers, Section};
use crate::astro;

/// From the origin or the camera, in any direction.
pub const FARTHEST_M: f64 = 1e6;

/// The keys `center_m`, `azimuth_deg` and `distance_m` of some table.
pub struct Spot {
    pub center_m: Option<Numbers<2>>,
    pub azimuth_deg: Option<f64>,
    pub distance_m: Option<f64>,
}

/// The unit vector, east and north, toward an azimuth.
pub fn heading(azimuth_deg: f64) -> DVec2 {
    astro::direction(0.0, azimuth_deg).truncate()
}

impl Spot {
    /// East and north of the origin, which is also the default. `camera_m` is the camera's place at frame 1.
    pub fn resolve(self, section: &Section, camera_m: DVec2) -> Checked<DVec2> {
        for (key, value) in [("azimuth_deg", self.azimuth_deg), ("distance_m", self.distance_m)] {
            section.at_most_one(&[("center_m", self.center_m.is_some()), (key, value.is_some())])?;
        }
        let distance_m = section.optional("distance_m", self.distance_m, 0.0..=FARTHEST_M)?;
        match (section.turn_deg("azimuth_deg", self.azimuth_deg)?, distance_m) {
            (Some(azimuth_deg), Some(distance_m)) => Ok(camera_m + heading(azimuth_deg) * distance_m),
            (Some(_), None) => Err(section.problem("azimuth_deg", "it needs `distance_m` too")),
            (None, Some(_)) => Err(section.problem("distance_m", "it needs `azimuth_deg` too")),
            (None, None) => section.point_m("center_m", self.center_m),
        }
    }
}

impl Section {
    /// East and north; by default 0.
    pub fn point_m(&self, key: &str, value: Option<Numbers<2>>) -> Checked<DVec2> {
        self.assume(key, vec![0.0; 2]);
        self.numbers(key, value.unwrap_or(Numbers([0.0; 2])), -FARTHEST_M..=FARTHEST_M).map(DVec2::from)
    }
}
