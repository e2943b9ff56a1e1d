// An aurora: upright sheets of the upper air that shine by themselves. Its shapes are set by eye.

import package::base::constants::{ARC_WIDTH_M, AURORA_GLOW_SHARE, AURORA_GLOW_WIDTH_M, CURTAIN_WIDTH_M};
import package::base::gaussian::normal_density;
import package::base::math::{PI, along_axis, softplus, square};
import package::base::medium::{MediumBound, MediumPoint, shell_span_m};
import package::base::noise::noise_at;
import package::base::ray::{Ray, height_at, point_at, up_at};
import package::base::spectrum::{Spectrum, grey};

struct Aurora {
    // Each line's radiance, straight up through the brightest part.
    green_cd_m2: Spectrum,
    red_cd_m2: Spectrum,
    violet_cd_m2: Spectrum,
    // How far four fields of noise have moved, in cells.
    drifts: vec4f,
    // The unit vector across it; and where the camera is, across it and along it.
    heading: vec2f,
    camera_m: vec2f,
    // 1 for a curtain, and 0 for an arc.
    activity: f32,
    is_diffuse: u32,
    seed: u32,
}

var<uniform> aurora: Aurora;
override HAS_AURORA: bool;

const AURORA_BASE_M = 90000.0;
const AURORA_TOP_M = 300000.0;
// Nothing shines farther than this to either side of its line.
const AURORA_REACH_M = 230000.0;
const CURTAIN_SPACING_M = 52000.0;

fn aurora_place_m(ray: Ray, t_m: f32) -> vec2f {
    return along_axis(point_at(ray, t_m).xy, aurora.heading) + aurora.camera_m;
}

// Steps of height are this share of the height above the second, as it changes faster lower down.
const AURORA_STEP_SHARE = 0.07;
const AURORA_STEP_FROM_M = 55000.0;

fn aurora_step_m(ray: Ray, t_m: f32) -> f32 {
    const LONGEST_M = 13000.0;
    let sine = abs(dot(ray.direction, up_at(ray, t_m)));
    let rise_m = AURORA_STEP_SHARE * (max(height_at(ray, t_m), AURORA_BASE_M) - AURORA_STEP_FROM_M);
    return 1.0 / (sine / rise_m + 1.0 / LONGEST_M);}

fn aurora_bound(ray: Ray, from_m: f32, to_m: f32) -> MediumBound {
    const STEPS = 6.0;
    var span_m = vec2f(from_m, to_m);
    if aurora.is_diffuse == 0u {
        let speed = dot(ray.direction.xy, aurora.heading);
        let edges_m = (vec2f(-AURORA_REACH_M, AURORA_REACH_M) - aurora_place_m(ray, 0.0).x)
            / select(speed, 1e-9, abs(speed) < 1e-9);
        span_m = vec2f(max(from_m, min(edges_m.x, edges_m.y)), min(to_m, max(edges_m.x, edges_m.y)));
    }
    span_m = shell_span_m(ray, AURORA_BASE_M, AURORA_TOP_M, span_m.x, span_m.y);
    let step_m = aurora_step_m(ray, span_m.x);
    return MediumBound(span_m.x, min(span_m.y, span_m.x + STEPS * step_m), 0.0, 1.001 * step_m);
}

// Per metre of height, adding up to 1. Electrons stop at a sharp lower edge, and the light dies away above it.
fn aurora_profile(height_m: f32, edge_m: f32, scale_m: f32) -> f32 {
    const SHARPNESS_M = 2600.0;
    let turn_rad = PI * SHARPNESS_M / scale_m;
    let above_m = height_m - edge_m;
    return exp(-above_m / scale_m - softplus(-above_m / SHARPNESS_M)) * sin(turn_rad) / (turn_rad * scale_m);
}

// The green and violet lines, for each unit of their columns. `tallness` stretches them upward.
fn quick_lines_cd_m3(height_m: f32, tallness: f32) -> Spectrum {
    // The edge and the scale of each.
    const GREEN_M = vec2f(108000.0, 23000.0);
    const VIOLET_M = vec2f(102000.0, 42000.0);
    let lines = aurora.green_cd_m2 * aurora_profile(height_m, GREEN_M.x, GREEN_M.y * tallness)
        + aurora.violet_cd_m2 * aurora_profile(height_m, VIOLET_M.x, VIOLET_M.y * tallness);
    return lines * (1.0 - smoothstep(0.8, 1.0, height_m / AURORA_TOP_M));
}

// Oxygen takes two minutes to give its red light, and lower down it is knocked out of that state first.
fn red_line_cd_m3(height_m: f32) -> Spectrum {
    const PEAK_M = 218000.0;
    const DEVIATION_M = 31000.0;
    return aurora.red_cd_m2 * (normal_density((height_m - PEAK_M) / DEVIATION_M) / DEVIATION_M);
}

// How far a place is across the folded sheet, and the gradient of that.
fn across_sheet(place_m: vec2f) -> vec3f {
    // Of three scales of fold: their lengths, and their depths in an arc and in a curtain.
    const LENGTHS_M = vec3f(620000.0, 150000.0, 38000.0);
    const ARC_DEPTHS_M = vec3f(22000.0, 2500.0, 0.0);
    const CURTAIN_DEPTHS_M = vec3f(45000.0, 27000.0, 5000.0);
    let depths_m = mix(ARC_DEPTHS_M, CURTAIN_DEPTHS_M, aurora.activity);
    var across = vec3f(place_m.x, 1.0, 0.0);
    for (var scale = 0u; scale < 3u; scale++) {
        let fold = noise_at(place_m / LENGTHS_M[scale] + aurora.drifts[scale], aurora.seed + scale);
        across += depths_m[scale] * vec3f(fold.value, fold.slope / LENGTHS_M[scale]);
    }
    return across;
}

// A sheet's strength and tallness along its length, with rays as fine as a footprint shows.
fn sheet_pattern(along_m: f32, sheet: f32, footprint_m: f32) -> vec2f {
    const PATCH_M = 240000.0;
    const RAYS_M = vec2f(19000.0, 4200.0);
    const RAY_CONTRASTS = vec2f(0.42, 0.3);
    const SIDE_STRENGTH = 0.55;
    let salt = aurora.seed + u32(sheet + 9.0) * 3u;
    let patches = noise_at(vec2f(along_m / PATCH_M, aurora.drifts.y), salt);
    let coarse = noise_at(vec2f(along_m / RAYS_M.x + aurora.drifts.w, aurora.drifts.w), salt + 1u);
    let fine = noise_at(vec2f(along_m / RAYS_M.y - aurora.drifts.w, 2.0 * aurora.drifts.w), salt + 2u);
    let shown = aurora.activity * (1.0 - smoothstep(vec2f(0.2), vec2f(0.8), footprint_m / RAYS_M));
    let rays = dot(RAY_CONTRASTS * shown, vec2f(coarse.value, fine.value)) * (1.0 + 0.4 * patches.other);
    let own = smoothstep(-2.2, 1.0, patches.value) * mix(1.0, 0.6, aurora.activity) * exp(rays);
    let side = SIDE_STRENGTH * aurora.activity * smoothstep(-0.8, 1.0, patches.value);
    let strength = min(own, 1.0) * select(side, 1.0, sheet == 0.0);
    return vec2f(strength, exp(0.6 * rays + 0.15 * shown.x * coarse.other));
}

// A sheet is thinner than a step, so it is spread along the ray by that much, and read where the ray crosses it.
fn aurora_at(ray: Ray, t_m: f32) -> MediumPoint {
    const STEP_BLUR = 0.62;
    const RED_WIDTH_M = 14000.0;
    let height_m = height_at(ray, t_m);
    if aurora.is_diffuse == 1u {
        return MediumPoint(0.0, grey(0.0), quick_lines_cd_m3(height_m, 1.0) + red_line_cd_m3(height_m), 0.0);
    }
    let place_m = aurora_place_m(ray, t_m);
    let across = across_sheet(place_m);
    let sheet = clamp(round(across.x / CURTAIN_SPACING_M), -1.0, 1.0) * aurora.activity;
    let apart_m = across.x - sheet * CURTAIN_SPACING_M;
    let blur_m = STEP_BLUR * aurora_step_m(ray, t_m);
    let crossed_m = dot(across.yz, along_axis(ray.direction.xy, aurora.heading)) * blur_m;
    let width_m = mix(ARC_WIDTH_M, CURTAIN_WIDTH_M, aurora.activity) * max(length(across.yz), 0.5);
    let spread_m = length(vec2f(width_m, crossed_m));
    let crossing_m = t_m - blur_m * apart_m * crossed_m / square(spread_m);
    let pattern = sheet_pattern(aurora_place_m(ray, crossing_m).y, sheet, min(ray.spread_rad, 0.01) * t_m);
    // Halfway to the next sheet, nothing may be left of this one.
    let alone = 1.0 - aurora.activity * smoothstep(0.3, 0.5, abs(apart_m) / CURTAIN_SPACING_M);
    let sharp = pattern.x * alone * exp(-0.5 * square(apart_m / spread_m)) * width_m / spread_m;
    let glow = AURORA_GLOW_SHARE * exp(-0.5 * square(across.x / AURORA_GLOW_WIDTH_M));
    let red = 0.25 * pattern.x * alone * exp(-0.5 * square(apart_m / RED_WIDTH_M)) + 2.0 * glow;
    let within = 1.0 - smoothstep(0.75, 1.0, abs(place_m.x) / AURORA_REACH_M);
    let emission = quick_lines_cd_m3(height_at(ray, crossing_m), pattern.y) * sharp
        + quick_lines_cd_m3(height_m, 1.0) * glow + red_line_cd_m3(height_m) * red;
    return MediumPoint(0.0, grey(0.0), emission * within, 0.0);
}
