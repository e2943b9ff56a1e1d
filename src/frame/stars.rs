//! Where the stars fall in a frame.

use glam::DVec2;

use super::TimeSample;
use crate::astro::stars::{STARS, Star};

use crate::light::sources;
use crate::light::spectrum::Spectrum;
use crate::scene::Scene;

/// A star's image reaches this far from its centre.
const REACH_PX: f64 = 1.5;
/// More than refraction ever lifts a star.
const MOST_BEND_RAD: f64 = 0.025;

/// A star in the image, before the air dims it.
#[derive(Clone, Copy, Debug)]
pub struct StarImage {
    /// Its centre.
    pub pixel: DVec2,
    /// The sine of its true altitude.
    pub true_sine: f64,
    /// The sine of its apparent altitude.
    pub apparent_sine: f64,
    /// Its illuminance above the air.
    pub lux: Spectrum,
}

/// The stars that touch the image and are hidden by neither the planet nor the moon.
pub fn star_images(scene: &Scene, sample: &TimeSample) -> Vec<StarImage> {
    let TimeSample { view, heavens, altitudes, .. } = sample;
    let size = view.size.as_dvec2();
    let corner_rad = (size / 2.0 + REACH_PX).length().atan2(view.focal_length_px);
    let in_cone = if view.wraps() { -1.0 } else { (corner_rad + MOST_BEND_RAD).cos() };
    let behind_moon = if scene.sky.moon { heavens.moon.angular_radius_rad().cos() } else { 2.0 };
    let image = |star: &Star| {
        let direction = star.direction(heavens);
        if direction.dot(view.axes.y_axis) < in_cone || direction.dot(heavens.moon.direction) > behind_moon {
            return None;
        }
        let apparent = altitudes.apparent(direction);
        let pixel = view.project(apparent).filter(|_| apparent.z > altitudes.horizon_rad.sin())?;
        ((pixel - size / 2.0).abs().cmplt(size / 2.0 + REACH_PX).all()).then(|| StarImage {
            pixel,
            true_sine: direction.z,
            apparent_sine: apparent.z,
            lux: Spectrum::black_body(sources::star_temperature_k(star.colour_index))
                * sources::starlight_lux(star.magnitude),
        })
    };
    STARS.iter().filter_map(image).collect()
}
