//! The directions in which the meter looks: a grid over the frame, as a camera's matrix meter has.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::View;
use crate::scene::Projection;

const COLUMNS: u32 = 7;
const ROWS: u32 = 6;
/// The frame's corners count for this much of its middle.
const CORNER_WEIGHT: f64 = 0.5;

/// One part of the frame.
pub(super) struct Zone {
    pub direction: DVec3,
    /// From its middle to its edge.
    pub radius_rad: f64,
    pub weight: f64,
}

/// Distortion is left out.
pub(super) fn zones(view: &View) -> impl Iterator<Item = Zone> {
    let size = view.size.as_dvec2();
    (0..COLUMNS * ROWS).map(move |index| {
        let grid = DVec2::new(COLUMNS.into(), ROWS.into());
        let share = (DVec2::new((index % COLUMNS).into(), (index / COLUMNS).into()) + 0.5) / grid;
        let seen = (share * size - view.lens.centre_px) / view.lens.focal_px;
        let radius_rad = ((size / grid / view.lens.focal_px).element_sum() / 4.0).min(PI / f64::from(ROWS));
        let local = match view.projection {
            Projection::Perspective => DVec3::new(seen.x, 1.0, -seen.y).normalize(),
            Projection::Orthographic => DVec3::Y,
            Projection::Fisheye => {
                let (sine, cosine) = seen.length().min(view.lens.rim).sin_cos();
                let outward = seen.normalize_or_zero() * sine;
                DVec3::new(outward.x, cosine, -outward.y)
            }
            Projection::Equirect | Projection::Cubemap => {
                let local = crate::astro::direction(90.0 - 180.0 * share.y, (TAU * share.x).to_degrees());
                return Zone {
                    direction: view.axes * local,
                    radius_rad: PI / 8.0,
                    weight: local.truncate().length(),
                };
            }
        };
        Zone {
            direction: view.axes * local,
            radius_rad,
            weight: CORNER_WEIGHT.powf(2.0 * (share - 0.5).length_squared()),
        }
    })
}
