//! What reports and weather files have in common.

use super::daylight::Daylight;
use crate::light::precipitation::Precipitation;
use crate::scene::values::cloud_layer::CloudLayer;

pub const VISIBILITIES_M: [f64; 2] = [20.0, 200_000.0];

/// How far one can see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visibility {
    pub distance_m: f64,
    /// From 1 down to 0, as a station comes to report only that it is unlimited.
    pub weight: f64,
}

impl Visibility {
    pub fn of(distance_m: f64) -> Self {
        Self { distance_m: distance_m.clamp(VISIBILITIES_M[0], VISIBILITIES_M[1]), weight: 1.0 }
    }
}

/// What the thick clouds do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Storm {
    pub precipitation: Precipitation,
    /// At the origin: 1 makes it fall there, -1 keeps it off, and 0 leaves that to the clouds.
    pub at_place: f64,
    pub lightning_per_min: f64,
}

/// Of a thunderstorm that is reported.
pub const THUNDER_PER_MIN: f64 = 3.0;
/// Rates of what is reported as light, moderate and heavy. The WMO's limits for rain are 2.5 and 10.
pub const RAINS_MM_H: [f64; 3] = [1.0, 5.0, 20.0];
pub const DRIZZLES_MM_H: [f64; 3] = [0.1, 0.3, 0.7];
pub const SNOWS_MM_H: [f64; 3] = [0.4, 1.2, 3.0];

/// What a report or a weather file says.
#[derive(Default)]
pub struct Observed {
    pub wind_speed_m_s: Option<f64>,
    pub wind_from_deg: Option<f64>,
    pub visibility: Option<Visibility>,
    pub cloud_cover: Option<f64>,
    /// With heights above the station.
    pub layers: Vec<CloudLayer>,
    pub daylight: Option<Daylight>,
    pub storm: Storm,
    /// From 0 to 1, as snow lies on the ground.
    pub snow_cover: f64,
}
