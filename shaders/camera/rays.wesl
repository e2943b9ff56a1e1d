// From pixels to rays, and back as `src/frame/view.rs` has it.

import package::base::math::{HALF_PI, PI, TAU, edge_coverage, unit_circle};
import package::base::ray::{Ray, ray_from};
import package::base::world::world;
import package::sky::table::{Sight, ended_at, sight_along};

struct Camera {
    // Right, forward and up.
    axes: mat3x3f,
    size: vec2u,
    focal_length_px: f32,
    // Samples along each side of a pixel that is wider than the sun's aureole.
    aureole_samples: u32,
    // As in `src/frame/lens.rs`.
    focal_px: vec2f,
    centre_px: vec2f,
    numerator: vec4f,
    prism: vec4f,
    tilt: mat3x3f,
    untilt: mat3x3f,
    denominator: vec3f,
    reach: f32,
    tangential: vec2f,
    rim: f32,
}

var<uniform> camera: Camera;

const PINHOLE = 0u;
const EQUIRECT = 1u;
const FISHEYE = 2u;
const PARALLEL = 3u;
override PROJECTION: u32;
override IS_DISTORTED: bool;

const UNDISTORTING_STEPS = 12u;
// Parallel rays are taken to spread by this much, so that nothing divides by zero.
const LEAST_SPREAD_RAD = 1e-7;

// A direction, with its change from one pixel to the next.
struct Gaze {
    direction: vec3f,
    across: vec3f,
    down: vec3f,
    // East and north of the camera, where its ray crosses the camera's height.
    offset_m: vec2f,
}

// The radial scale at a radius squared, and its derivative by that.
fn radial_scale(squared: f32) -> vec2f {
    let powers = vec4f(1.0, squared, squared * squared, squared * squared * squared);
    let orders = vec4f(1.0, 2.0, 3.0, 4.0);
    let below = 1.0 + squared * dot(camera.denominator, powers.xyz);
    let over_below = select(1.0 / below, 1.0, abs(below) < 1e-12);
    let scale = (1.0 + squared * dot(camera.numerator, powers)) * over_below;
    let growth = dot(camera.numerator * orders, powers) - scale * dot(camera.denominator * orders.xyz, powers.xyz);
    return vec2f(scale, growth * over_below);
}

fn distorted(point: vec2f) -> vec2f {
    let squared = dot(point, point);
    let shift = camera.tangential + camera.prism.xz + camera.prism.yw * squared;
    return point * (radial_scale(squared).x + 2.0 * dot(camera.tangential, point)) + shift * squared;
}

// The inverse of the distortion's Jacobian.
fn undistorting(point: vec2f) -> mat2x2f {
    let squared = dot(point, point);
    let radial = radial_scale(squared);
    let even = radial.x + 2.0 * dot(camera.tangential, point);
    let by_squared = point * radial.y + camera.tangential + camera.prism.xz + 2.0 * camera.prism.yw * squared;
    let by_x = vec2f(even, 0.0) + 2.0 * (by_squared * point.x + point * camera.tangential.x);
    let by_y = vec2f(0.0, even) + 2.0 * (by_squared * point.y + point * camera.tangential.y);
    return mat2x2f(by_y.y, -by_x.y, -by_y.x, by_x.x) * (1.0 / max(by_x.x * by_y.y - by_x.y * by_y.x, 1e-3));
}

// A point on the lens's plane, with its change from one pixel to the next across and down.
struct LensPoint {
    point: vec2f,
    steps: mat2x2f,
}

// Where a pixel would be on a sensor with no tilt.
fn sensor_point(pixel: vec2f) -> LensPoint {
    let seen = (pixel - camera.centre_px) / camera.focal_px;
    let pitch = 1.0 / camera.focal_px;
    if !IS_DISTORTED {
        return LensPoint(seen, mat2x2f(pitch.x, 0.0, 0.0, pitch.y));
    }
    let level = camera.untilt * vec3f(seen, 1.0);
    let point = level.xy / level.z;
    let across = (camera.untilt[0].xy - point * camera.untilt[0].z) * (pitch.x / level.z);
    let down = (camera.untilt[1].xy - point * camera.untilt[1].z) * (pitch.y / level.z);
    return LensPoint(point, mat2x2f(across, down));
}

fn lens_point(pixel: vec2f) -> LensPoint {
    let seen = sensor_point(pixel);
    if !IS_DISTORTED {
        return seen;
    }
    // Newton's method.
    var point = seen.point;
    for (var step = 0u; step <= UNDISTORTING_STEPS; step++) {
        point *= min(camera.reach / max(length(point), 1e-9), 1.0);
        if step < UNDISTORTING_STEPS {
            point -= undistorting(point) * (distorted(point) - seen.point);
        }
    }
    return LensPoint(point, undistorting(point) * seen.steps);
}

// From right and down in the image to the world.
fn on_axes(sideways: vec2f, forward: f32) -> vec3f {
    return camera.axes * vec3f(sideways.x, forward, -sideways.y);
}

fn pinhole_gaze(seen: LensPoint) -> Gaze {
    let point = seen.point;
    let steps = seen.steps;
    let nearness = inverseSqrt(1.0 + dot(point, point));
    let direction = on_axes(point, 1.0) * nearness;
    let across = on_axes(steps[0], 0.0) * nearness;
    let down = on_axes(steps[1], 0.0) * nearness;
    return Gaze(direction, across - direction * dot(direction, across), down - direction * dot(direction, down), vec2f(0.0));
}

fn fisheye_gaze(seen: LensPoint) -> Gaze {
    let radius = length(seen.point);
    let off_axis_rad = clamp(radius, 1e-6, PI - 1e-3);
    let outward = select(vec2f(1.0, 0.0), seen.point / radius, radius > 1e-6);
    let turn = unit_circle(off_axis_rad);
    let radial = on_axes(outward * turn.x, -turn.y);
    let around = on_axes(vec2f(-outward.y, outward.x), 0.0) * select(1.0, turn.y / off_axis_rad, off_axis_rad > 0.01);
    let turning = mat2x3f(radial * outward.x - around * outward.y, radial * outward.y + around * outward.x);
    return Gaze(on_axes(outward * turn.y, turn.x), turning * seen.steps[0], turning * seen.steps[1], vec2f(0.0));
}

fn gaze_at(pixel: vec2f) -> Gaze {
    let from_middle = pixel - camera.centre_px;
    if PROJECTION == EQUIRECT {
        let pitch_rad = vec2f(TAU, PI) / vec2f(camera.size);
        let azimuth = unit_circle(from_middle.x * pitch_rad.x);
        let altitude = unit_circle(-from_middle.y * pitch_rad.y);
        return Gaze(
            camera.axes * vec3f(altitude.x * azimuth.yx, altitude.y),
            camera.axes * vec3f(azimuth.x, -azimuth.y, 0.0) * (abs(altitude.x) * pitch_rad.x),
            camera.axes * vec3f(altitude.y * azimuth.yx, -altitude.x) * pitch_rad.y,
            vec2f(0.0),
        );
    }
    if PROJECTION == PARALLEL {
        let forward = camera.axes[1];
        let aside_m = on_axes(from_middle / camera.focal_px, 0.0);
        return Gaze(forward, camera.axes[0] * LEAST_SPREAD_RAD, camera.axes[2] * -LEAST_SPREAD_RAD, aside_m.xy - forward.xy * (aside_m.z / forward.z));
    }
    if PROJECTION == FISHEYE {
        return fisheye_gaze(lens_point(pixel));
    }
    return pinhole_gaze(lens_point(pixel));
}

// The inverse, for a direction on the camera's axes. The third number is positive if there is such a pixel.
fn pixel_toward(local: vec3f) -> vec3f {
    let sideways = vec2f(local.x, -local.z);
    if PROJECTION == EQUIRECT {
        return vec3f(camera.centre_px * (1.0 + vec2f(atan2(local.x, local.y) / PI, -atan2(local.z, length(local.xy)) / HALF_PI)), 1.0);
    }
    var point = sideways / max(local.y, 1e-3);
    var margin = select(0.0, local.y - 1e-3, PROJECTION == PINHOLE);
    if PROJECTION == FISHEYE {
        let off_axis_rad = atan2(length(sideways), local.y);
        point = sideways * (off_axis_rad / max(length(sideways), 1e-9));
        margin = PI - 0.02 - off_axis_rad;
    }
    if IS_DISTORTED {
        margin = min(margin, camera.reach - length(point));
        let tilted = camera.tilt * vec3f(distorted(point), 1.0);
        point = tilted.xy / tilted.z;
    }
    return vec3f(camera.centre_px + camera.focal_px * point, margin);
}

// How much of a pixel lies within the lens's image circle.
fn image_coverage(pixel: vec2u) -> f32 {
    if PROJECTION != FISHEYE && !IS_DISTORTED {
        return 1.0;
    }
    return edge_coverage(camera.rim - length(sensor_point(vec2f(pixel) + 0.5).point), 1.0 / camera.focal_px.x);
}

fn solid_angle_sr(gaze: Gaze) -> f32 {
    return length(cross(gaze.across, gaze.down));
}

// Exact also where a panorama's pixel is too large for its centre to speak for it.
fn pixel_solid_angle_sr(pixel: vec2u) -> f32 {
    let at_centre = solid_angle_sr(gaze_at(vec2f(pixel) + 0.5));
    if PROJECTION == EQUIRECT {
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
    var ray = ray_from(world.viewpoints[0].height_m, gaze.direction, world.radius_m, length(gaze.down));
    if PROJECTION == PARALLEL {
        let lean = gaze.offset_m / (world.radius_m + ray.height_m);
        ray.origin_m += vec3f(gaze.offset_m, -0.5 * dot(lean, gaze.offset_m));
        ray.rise = dot(gaze.direction, vec3f(lean, 1.0 - 0.5 * dot(lean, lean)));
        ray.width_m = 1.0 / camera.focal_px.x;
    }
    return ray;
}

fn turned(gaze: Gaze, aside: vec3f) -> Gaze {
    return Gaze(normalize(gaze.direction + aside), gaze.across, gaze.down, gaze.offset_m);
}

// Upward, from the middle of a pixel to that of its part above the horizon, or of its part below.
fn horizon_shift(gaze: Gaze, meets_ground: bool) -> f32 {
    let sky = sky_coverage(gaze);
    return 0.5 * (abs(gaze.across.z) + abs(gaze.down.z)) * select(1.0 - sky, -sky, meets_ground);
}

fn camera_ray(gaze: Gaze, meets_ground: bool) -> Ray {
    return ray_along(turned(gaze, vec3f(0.0, 0.0, horizon_shift(gaze, meets_ground))));
}

// From the camera to the part of a pixel that is surface.
fn surface_sight(gaze: Gaze, t_m: f32) -> Sight {
    let meets_floor = sky_coverage(gaze) < 1.0;
    return ended_at(sight_along(camera_ray(gaze, meets_floor), false, meets_floor), t_m);
}
