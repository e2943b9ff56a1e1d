// From pixels to rays, and back as `src/frame/view.rs` has it.

import package::atmosphere::sky::{Sight, ended_at, sight_along};
import package::base::math::{HALF_PI, PI, TAU, edge_coverage, unit_circle};
import package::base::ray::{Ray, ray_from};
import package::base::world::world;

struct Camera {
    // Right, forward and up.
    axes: mat3x3f,
    size: vec2u,
    focal_length_px: f32,
    // Samples along each side of a pixel that is wider than the sun's aureole.
    aureole_samples: u32,
}

var<uniform> camera: Camera;

override IS_EQUIRECT: bool;

// A direction, with its change from one pixel to the next.
struct Gaze {
    direction: vec3f,
    across: vec3f,
    down: vec3f,
}

fn gaze_at(pixel: vec2f) -> Gaze {
    let from_middle = pixel - 0.5 * vec2f(camera.size);
    if IS_EQUIRECT {
        let pitch_rad = vec2f(TAU, PI) / vec2f(camera.size);
        let azimuth = unit_circle(from_middle.x * pitch_rad.x);
        let altitude = unit_circle(-from_middle.y * pitch_rad.y);
        return Gaze(
            camera.axes * vec3f(altitude.x * azimuth.yx, altitude.y),
            camera.axes * vec3f(azimuth.x, -azimuth.y, 0.0) * (abs(altitude.x) * pitch_rad.x),
            camera.axes * vec3f(altitude.y * azimuth.yx, -altitude.x) * pitch_rad.y,
        );
    }
    let to_pixel = camera.axes * vec3f(from_middle.x, camera.focal_length_px, -from_middle.y);
    let nearness = inverseSqrt(dot(to_pixel, to_pixel));
    let direction = to_pixel * nearness;
    return Gaze(
        direction,
        (camera.axes[0] - direction * dot(direction, camera.axes[0])) * nearness,
        (direction * dot(direction, camera.axes[2]) - camera.axes[2]) * nearness,
    );
}

// The inverse, for a direction on the camera's axes. The third number is positive if there is such a pixel.
fn pixel_toward(local: vec3f) -> vec3f {
    let middle = 0.5 * vec2f(camera.size);
    if IS_EQUIRECT {
        return vec3f(middle + middle * vec2f(atan2(local.x, local.y) / PI, -atan2(local.z, length(local.xy)) / HALF_PI), 1.0);
    }
    return vec3f(middle + vec2f(local.x, -local.z) * (camera.focal_length_px / max(local.y, 1e-3)), local.y - 1e-3);
}

fn solid_angle_sr(gaze: Gaze) -> f32 {
    return length(cross(gaze.across, gaze.down));
}

// Exact also where a panorama's pixel is too large for its centre to speak for it.
fn pixel_solid_angle_sr(pixel: vec2u) -> f32 {
    let at_centre = solid_angle_sr(gaze_at(vec2f(pixel) + 0.5));
    if IS_EQUIRECT {
        let half_rad = HALF_PI / f32(camera.size.y);
        return at_centre * (1.0 - half_rad * half_rad / 6.0 * (1.0 - half_rad * half_rad / 20.0));
    }
    return at_centre;
}

// How much of a pixel lies above the horizon.
fn sky_coverage(gaze: Gaze) -> f32 {
    return edge_coverage(gaze.direction.z - world.viewpoints[0].horizon_sine, abs(gaze.across.z) + abs(gaze.down.z));
}

fn is_below_horizon(gaze: Gaze) -> bool {
    return gaze.direction.z < world.viewpoints[0].horizon_sine;
}

fn ray_along(gaze: Gaze) -> Ray {
    return ray_from(world.viewpoints[0].height_m, gaze.direction, world.radius_m, length(gaze.down));
}

// The ray through the middle of a pixel's part above the horizon, or of its part below.
fn camera_ray(gaze: Gaze, meets_ground: bool) -> Ray {
    let sky = sky_coverage(gaze);
    let shift = 0.5 * (abs(gaze.across.z) + abs(gaze.down.z)) * select(1.0 - sky, -sky, meets_ground);
    return ray_along(Gaze(normalize(gaze.direction + vec3f(0.0, 0.0, shift)), gaze.across, gaze.down));
}

// From the camera to the part of a pixel that is surface.
fn surface_sight(gaze: Gaze, t_m: f32) -> Sight {
    let meets_floor = sky_coverage(gaze) < 1.0;
    return ended_at(sight_along(camera_ray(gaze, meets_floor), false, meets_floor), t_m);
}
