//! Where the stars fall in a frame.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use super::TimeSample;
use crate::astro::stars::{STARS, Star};

use crate::light::sources;
use crate::light::spectrum::Spectrum;
use crate::scene::Scene;

/// A star's image reaches this far from its centre.
const REACH_PX: f64 = 1.5;
/// More than refraction ever lifts a star.
const MOST_BEND_RAD: f64 = 0.025;

/// A star above the horizon, before the air dims it.
#[derive(Clone, Copy, Debug)]
pub struct SeenStar {
    /// Where the camera sees it.
    pub apparent: DVec3,
    /// The sine of its true altitude.
    pub true_sine: f64,
    /// Its illuminance above the air.
    pub lux: Spectrum,
}

/// A star, and its centre in the image.
pub type StarImage = (SeenStar, DVec2);

/// The stars in a cone that are hidden by neither the planet nor the moon.
pub fn stars_within(scene: &Scene, sample: &TimeSample, axis: DVec3, angle_rad: f64) -> Vec<SeenStar> {
    let TimeSample { heavens, altitudes, .. } = sample;
    let in_cone = (angle_rad + MOST_BEND_RAD).min(PI).cos();
    let behind_moon = if scene.sky.moon { heavens.moon.angular_radius_rad().cos() } else { 2.0 };
    let seen = |star: &Star| {
        let direction = star.direction(heavens);
        if direction.dot(axis) < in_cone || direction.dot(heavens.moon.direction) > behind_moon {
            return None;
        }
        let apparent = altitudes.apparent(direction);
        (apparent.z > altitudes.horizon_rad.sin()).then(|| SeenStar {
            apparent,
            true_sine: direction.z,
            lux: Spectrum::black_body(sources::star_temperature_k(star.colour_index))
                * sources::starlight_lux(star.magnitude),
        })
    };
    STARS.iter().filter_map(seen).collect()
}

/// Those that touch the image.
pub fn star_images(scene: &Scene, sample: &TimeSample) -> Vec<StarImage> {
    let view = &sample.view;
    let half = view.size.as_dvec2() / 2.0;
    let corner_rad = if view.wraps() { PI } else { (half + REACH_PX).length().atan2(view.focal_length_px) };
    let image = |star: SeenStar| {
        let touches = |pixel: &DVec2| (pixel - half).abs().cmplt(half + REACH_PX).all();
        Some((star, view.project(star.apparent).filter(touches)?))
    };
    stars_within(scene, sample, view.axes.y_axis, corner_rad).into_iter().filter_map(image).collect()
}
