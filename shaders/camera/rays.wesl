// From pixels to rays, and back as `src/frame/view.rs` has it.

import package::base::math::{HALF_PI, PI, TAU, edge_coverage, square, unit_circle};
import package::base::ray::{Ray, ray_from};
import package::base::world::{camera_viewpoint, world};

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
struct RayDifferential {
    direction: vec3f,
    across: vec3f,
    down: vec3f,
    // East and north of the camera, where its ray crosses the camera's height.
    offset_m: vec2f,
}

struct RadialScale {
    value: f32,
    // By the radius squared.
    derivative: f32,
}

fn radial_scale(squared: f32) -> RadialScale {
    let powers = vec4f(1.0, squared, squared * squared, squared * squared * squared);
    let orders = vec4f(1.0, 2.0, 3.0, 4.0);
    let below = 1.0 + squared * dot(camera.denominator, powers.xyz);
    let over_below = select(1.0 / below, 1.0, abs(below) < 1e-12);
    let scale = (1.0 + squared * dot(camera.numerator, powers)) * over_below;
    let growth = dot(camera.numerator * orders, powers) - scale * dot(camera.denominator * orders.xyz, powers.xyz);
    return RadialScale(scale, growth * over_below);
}

fn distorted(point: vec2f) -> vec2f {
    let squared = dot(point, point);
    let shift = camera.tangential + camera.prism.xz + camera.prism.yw * squared;
    return point * (radial_scale(squared).value + 2.0 * dot(camera.tangential, point)) + shift * squared;
}

// The inverse of the distortion's Jacobian.
fn undistorting(point: vec2f) -> mat2x2f {
    let squared = dot(point, point);
    let radial = radial_scale(squared);
    let even = radial.value + 2.0 * dot(camera.tangential, point);
    let by_squared = point * radial.derivative + camera.tangential + camera.prism.xz + 2.0 * camera.prism.yw * squared;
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

fn pinhole_differential(seen: LensPoint) -> RayDifferential {
    let point = seen.point;
    let steps = seen.steps;
    let nearness = inverseSqrt(1.0 + dot(point, point));
    let direction = on_axes(point, 1.0) * nearness;
    let across = on_axes(steps[0], 0.0) * nearness;
    let down = on_axes(steps[1], 0.0) * nearness;
    return RayDifferential(
        direction, across - direction * dot(direction, across), down - direction * dot(direction, down), vec2f(0.0),
    );
}

fn fisheye_differential(seen: LensPoint) -> RayDifferential {
    let radius = length(seen.point);
    let off_axis_rad = clamp(radius, 1e-6, PI - 1e-3);
    let outward = select(vec2f(1.0, 0.0), seen.point / radius, radius > 1e-6);
    let turn = unit_circle(off_axis_rad);
    let radial = on_axes(outward * turn.x, -turn.y);
    let around = on_axes(vec2f(-outward.y, outward.x), 0.0) * select(1.0, turn.y / off_axis_rad, off_axis_rad > 0.01);
    let turning = mat2x3f(radial * outward.x - around * outward.y, radial * outward.y + around * outward.x);
    return RayDifferential(
        on_axes(outward * turn.y, turn.x), turning * seen.steps[0], turning * seen.steps[1], vec2f(0.0),
    );
}

fn differential_at(pixel: vec2f) -> RayDifferential {
    let from_middle = pixel - camera.centre_px;
    if PROJECTION == EQUIRECT {
        let pitch_rad = vec2f(TAU, PI) / vec2f(camera.size);
        let azimuth = unit_circle(from_middle.x * pitch_rad.x);
        let altitude = unit_circle(-from_middle.y * pitch_rad.y);
        return RayDifferential(
            camera.axes * vec3f(altitude.x * azimuth.yx, altitude.y),
            camera.axes * vec3f(azimuth.x, -azimuth.y, 0.0) * (abs(altitude.x) * pitch_rad.x),
            camera.axes * vec3f(altitude.y * azimuth.yx, -altitude.x) * pitch_rad.y,
            vec2f(0.0),
        );
    }
    if PROJECTION == PARALLEL {
        let forward = camera.axes[1];
        let aside_m = on_axes(from_middle / camera.focal_px, 0.0);
        return RayDifferential(
            forward,
            camera.axes[0] * LEAST_SPREAD_RAD,
            camera.axes[2] * -LEAST_SPREAD_RAD,
            aside_m.xy - forward.xy * (aside_m.z / forward.z),
        );
    }
    if PROJECTION == FISHEYE {
        return fisheye_differential(lens_point(pixel));
    }
    return pinhole_differential(lens_point(pixel));
}

struct Projected {
    pixel: vec2f,
    // Whether the lens sees that way at all.
    is_seen: bool,
}

// From a panorama's middle, in its widths and heights.
fn panorama_offset(local: vec3f) -> vec2f {
    return vec2f(atan2(local.x, local.y) / TAU, -atan2(local.z, length(local.xy)) / PI);
}

// The inverse, for a direction on the camera's axes.
fn pixel_toward(local: vec3f) -> Projected {
    // A fisheye is blind within this angle of straight back.
    const BLIND_RAD = 0.02;
    let sideways = vec2f(local.x, -local.z);
    if PROJECTION == EQUIRECT {
        return Projected(camera.centre_px * (1.0 + 2.0 * panorama_offset(local)), true);
    }
    var point = sideways / max(local.y, 1e-3);
    var margin = select(0.0, local.y - 1e-3, PROJECTION == PINHOLE);
    if PROJECTION == FISHEYE {
        let off_axis_rad = atan2(length(sideways), local.y);
        point = sideways * (off_axis_rad / max(length(sideways), 1e-9));
        margin = PI - BLIND_RAD - off_axis_rad;
    }
    if IS_DISTORTED {
        margin = min(margin, camera.reach - length(point));
        let tilted = camera.tilt * vec3f(distorted(point), 1.0);
        point = tilted.xy / tilted.z;
    }
    return Projected(camera.centre_px + camera.focal_px * point, margin > 0.0);
}

// How much of a pixel lies within the lens's image circle.
fn image_coverage(pixel: vec2u) -> f32 {
    if PROJECTION != FISHEYE && !IS_DISTORTED {
        return 1.0;
    }
    return edge_coverage(camera.rim - length(sensor_point(vec2f(pixel) + 0.5).point), 1.0 / camera.focal_px.x);
}

fn solid_angle_sr(differential: RayDifferential) -> f32 {
    return length(cross(differential.across, differential.down));
}

// Exact also where a panorama's pixel is too large for its centre to speak for it.
fn pixel_solid_angle_sr(pixel: vec2u) -> f32 {
    let at_centre = solid_angle_sr(differential_at(vec2f(pixel) + 0.5));
    if PROJECTION == EQUIRECT {
        let half_rad = HALF_PI / f32(camera.size.y);
        return at_centre * (1.0 - half_rad * half_rad / 6.0 * (1.0 - half_rad * half_rad / 20.0));
    }
    return at_centre;
}

fn vertical_spread(differential: RayDifferential) -> f32 {
    return abs(differential.across.z) + abs(differential.down.z);
}

// How much of a pixel lies above the horizon.
fn sky_coverage(differential: RayDifferential) -> f32 {
    return edge_coverage(differential.direction.z - camera_viewpoint().horizon_sine, vertical_spread(differential));
}

fn is_below_horizon(differential: RayDifferential) -> bool {
    return differential.direction.z < camera_viewpoint().horizon_sine;
}

fn ray_along(differential: RayDifferential) -> Ray {
    var ray = ray_from(camera_viewpoint().height_m, differential.direction, world.radius_m, length(differential.down));
    if PROJECTION == PARALLEL {
        let lean = differential.offset_m / (world.radius_m + ray.height_m);
        ray.origin_m += vec3f(differential.offset_m, -0.5 * dot(lean, differential.offset_m));
        ray.rise = dot(differential.direction, vec3f(lean, 1.0 - 0.5 * dot(lean, lean)));
        ray.width_m = 1.0 / camera.focal_px.x;
    }
    return ray;
}

fn turned(differential: RayDifferential, aside: vec3f) -> RayDifferential {
    return RayDifferential(
        normalize(differential.direction + aside), differential.across, differential.down, differential.offset_m,
    );
}

// Upward, from the middle of a pixel to that of its part above the horizon, or of its part below.
fn horizon_shift(differential: RayDifferential, meets_ground: bool) -> f32 {
    let sky = sky_coverage(differential);
    return 0.5 * vertical_spread(differential) * select(1.0 - sky, -sky, meets_ground);
}

// From the camera to the part of a pixel that is surface.
fn surface_ray(differential: RayDifferential) -> Ray {
    let shift = horizon_shift(differential, sky_coverage(differential) < 1.0);
    return ray_along(turned(differential, vec3f(0.0, 0.0, shift)));
}

// Likewise for a point, from the camera. Only parallel rays see more of it than its direction.
fn pixel_of_point(offset_m: vec3f) -> Projected {
    let local_m = offset_m * camera.axes;
    if PROJECTION == PARALLEL {
        return Projected(camera.centre_px + camera.focal_px * vec2f(local_m.x, -local_m.z), true);
    }
    return pixel_toward(normalize(local_m));
}

// The area that a steradian has at a distance.
fn area_per_sr_m2(distance_m: f32) -> f32 {
    if PROJECTION == PARALLEL {
        return square(1.0 / (camera.focal_px.x * LEAST_SPREAD_RAD));
    }
    return square(distance_m);
}

// From one pixel to another, by the shorter way round a panorama.
fn travel_between(start_px: vec2f, end_px: vec2f) -> vec2f {
    let travel_px = end_px - start_px;
    let turns = f32(PROJECTION == EQUIRECT) * round(travel_px.x / f32(camera.size.x));
    return travel_px - vec2f(turns * f32(camera.size.x), 0.0);
}

// Whether that way comes within a margin of the picture.
fn is_near_frame(start_px: vec2f, travel_px: vec2f, margin_px: f32) -> bool {
    let half_px = 0.5 * vec2f(camera.size);
    return all(abs(start_px + 0.5 * travel_px - half_px) < half_px + 0.5 * abs(travel_px) + margin_px);
}
