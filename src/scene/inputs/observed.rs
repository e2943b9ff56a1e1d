//! What reports and weather files have in common.

use super::daylight::Daylight;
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
}
