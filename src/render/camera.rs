//! The camera, as the shaders have it.

use super::shaders::camera::{Bindings, Camera, EQUIRECT, FISHEYE, PARALLEL, PINHOLE};
use crate::frame::View;
use crate::scene::Projection;

/// The aureole is sampled at least this finely.
const AUREOLE_STEP_RAD: f64 = 0.007;
const MOST_AUREOLE_SAMPLES: f64 = 16.0;

pub(super) fn prepare(view: &View) -> Bindings {
    let widest_rad = if view.wraps() { std::f64::consts::PI / f64::from(view.size.y) } else { 0.0 }
        .max(1.0 / view.focal_length_px);
    let aureole_samples = (widest_rad / AUREOLE_STEP_RAD).ceil().min(MOST_AUREOLE_SAMPLES) as u32;
    let aureole_samples = if view.projection == Projection::Orthographic { 1 } else { aureole_samples };
    let camera = Camera {
        axes: view.axes.as_mat3(),
        size: view.size,
        focal_length_px: view.focal_length_px as f32,
        aureole_samples,
        focal_px: view.lens.focal_px.as_vec2(),
        centre_px: view.lens.centre_px.as_vec2(),
        numerator: view.lens.numerator.as_vec4(),
        prism: view.lens.prism.as_vec4(),
        tilt: view.lens.tilt.as_mat3(),
        untilt: view.lens.tilt.inverse().as_mat3(),
        denominator: view.lens.denominator.as_vec3(),
        reach: view.lens.reach as f32,
        tangential: view.lens.tangential.as_vec2(),
        rim: view.lens.rim as f32,
    };
    let projection = match view.projection {
        Projection::Perspective | Projection::Cubemap => PINHOLE,
        Projection::Equirect => EQUIRECT,
        Projection::Fisheye => FISHEYE,
        Projection::Orthographic => PARALLEL,
    };
    Bindings { camera, projection, is_distorted: view.lens.distorts() }
}
