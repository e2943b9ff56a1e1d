// Rain and snow as media: in showers, and under the clouds that shed them. Each is a kind.

import package::base::constants::{
    MOST_SHOWERS, RAIN_EXPONENT, RAIN_EXTINCTION_PER_M, SNOW_EXPONENT, SNOW_EXTINCTION_PER_M,
};
import package::base::math::{PI, along_axis, arcsine, heading_of, safe_sqrt, square};
import package::base::medium::{MediumBound, MediumPoint, STEPS_PER_STRETCH};
import package::base::ray::{NO_HIT_M, Ray, crossings_m, height_at, point_at};
import package::base::sampler::random;
import package::base::sampling::clamped;
import package::base::spectrum::{Spectrum, grey};
import package::clouds::shadow_map::{cloud_map_count, shadow_map_at};
import package::clouds::textures::noise_of_scale;
import package::media::shade_map::{SHEDDING_MAP, thin_media};

override HAS_RAIN: bool;
override HAS_SNOW: bool;
// Whether the clouds shed either.
override IS_SHED: bool;

const RAIN_KIND = 0u;
const SNOW_KIND = 1u;

struct Shower {
    // Where it meets the ground; its radius, and its top.
    column_m: vec4f,
    // Of each kind.
    extinctions_per_m: vec4f,
}

struct Rainfall {
    showers: array<Shower, MOST_SHOWERS>,
    // For each kind, east and north: how far downwind its cloud has got by the time that it lands.
    trails_m: vec4f,
    // Where the camera is among the streaks, in repeats.
    streak_origin: vec3f,
    shower_count: u32,
    // The ground at the scene's origin: east and north of the camera, and its height.
    place_m: vec3f,
    // As the scene has these three.
    at_place: f32,
    thickest_depth: f32,
    top_m: f32,
    // The time within the period of what single drops and flakes do, as a share of 2³².
    clock: u32,
    // Of each kind, under the clouds.
    extinctions_per_m: vec2f,
}

var<uniform> rainfall: Rainfall;
// By angle: two rows of rain's phase function, and one of the cosine that a random number draws from it.
var rain_phases: texture_2d<f32>;

// The period of `rainfall.clock`.
const DROPS_PERIOD_S = 128.0;
// Streaks repeat after this far on the level, and are this many times as tall as they are wide.
const STREAK_REPEAT_M = 4200.0;
const STREAK_ASPECT = 7.0;
// No streak has more than this many times the usual extinction.
const DENSEST_STREAK = 2.0;
// In radii, a shower ends this far out. In shares of its height, it fades out over this much on each side of its top.
const SHOWER_REACH = 1.2;
const TOP_FADING = 0.2;

// Of variance 1. Those that are too fine to be seen from the camera are left out.
fn streaks_at(source_m: vec2f, height_m: f32) -> f32 {
    const FINER = vec4f(6.0, 6.0, 3.0, 0.0);
    const WEIGHTS = vec3f(0.62, 0.5, 0.6);
    const SWAY = 0.04;
    const FINE_FADING_M = vec2f(15000.0, 60000.0);
    let place = vec3f(source_m, height_m / STREAK_ASPECT) / STREAK_REPEAT_M + rainfall.streak_origin;
    let coarse = noise_of_scale(vec4f(1.0, 1.0, 1.0, 0.0), place, vec2f(0.0));
    let fine = noise_of_scale(FINER, place, SWAY * coarse.zw).y;
    let shown = 1.0 - smoothstep(FINE_FADING_M.x, FINE_FADING_M.y, length(source_m));
    return dot(WEIGHTS, vec3f(coarse.yz, shown * fine));
}

// The wind slackens toward the ground, so what falls trails ever farther behind its cloud.
fn trail_m(kind: u32, height_m: f32) -> vec2f {
    return select(rainfall.trails_m.xy, rainfall.trails_m.zw, kind == SNOW_KIND)
        * square(saturate(1.0 - height_m / thin_media.top_m));
}

fn under_top(height_m: f32, top_m: f32) -> f32 {
    return 1.0 - smoothstep(1.0 - TOP_FADING, 1.0 + TOP_FADING, height_m / top_m);
}

// As a share of the usual extinction.
fn shed_share(source_m: vec2f, height_m: f32, streaks: f32) -> f32 {
    // How streaked it is at a shaft's edge, and in steady rain.
    const STREAKINESS = vec2f(0.7, 0.25);
    // So much of a shaft's edge dries up on the way down.
    const EDGE_DRYING = 0.22;
    // Drops of different sizes part company by this much.
    const SPREAD_M = 220.0;
    let shed = shadow_map_at(cloud_map_count() + SHEDDING_MAP, source_m, SPREAD_M);
    let top_m = shed.y / max(shed.x, 1e-6) + 1.0;
    let fallen = saturate((top_m - height_m) / max(top_m - rainfall.place_m.z, 1.0));
    let dried = fallen * (EDGE_DRYING * saturate(1.0 - shed.x) + shed.z);
    let streakiness = mix(STREAKINESS.x, STREAKINESS.y, smoothstep(0.4, 1.0, shed.x - shed.z));
    return clamp(shed.x * (1.0 + streakiness * streaks) - dried, 0.0, DENSEST_STREAK) * under_top(height_m, top_m);
}

fn precipitation_per_m(kind: u32, point_m: vec2f, height_m: f32) -> f32 {
    // Streaks move a shower's edge in and out by this share of its width.
    const RAGGEDNESS = 0.3;
    let source_m = point_m + trail_m(kind, height_m);
    let streaks = streaks_at(source_m, height_m);
    var extinction_per_m = 0.0;
    if IS_SHED {
        extinction_per_m = rainfall.extinctions_per_m[kind] * shed_share(source_m, height_m, streaks);
    }
    let foot_m = source_m - trail_m(kind, rainfall.place_m.z);
    for (var index = 0u; index < rainfall.shower_count; index++) {
        let shower = rainfall.showers[index];
        let inside = saturate(
            (SHOWER_REACH - distance(foot_m, shower.column_m.xy) / shower.column_m.z) / (2.0 * SHOWER_REACH - 2.0),
        );
        let frayed = smoothstep(0.0, 1.0, inside + RAGGEDNESS * streaks * 4.0 * inside * (1.0 - inside));
        let top_m = shower.column_m.w * (1.0 - 0.3 * TOP_FADING * abs(streaks) * (1.0 - inside));
        extinction_per_m += shower.extinctions_per_m[kind] * frayed * under_top(height_m, top_m);
    }
    return extinction_per_m;
}

fn precipitation_at(kind: u32, ray: Ray, t_m: f32) -> MediumPoint {
    let extinction_per_m = precipitation_per_m(kind, point_at(ray, t_m).xy, height_at(ray, t_m));
    return MediumPoint(extinction_per_m, grey(1.0), grey(0.0), 0.0);
}

// Where a ray is in the upright cylinder that holds a shower. It is empty if it misses.
fn shower_span_m(kind: u32, shower: Shower, ray: Ray, span_m: vec2f) -> vec2f {
    let whole_m = trail_m(kind, 0.0);
    let middle_m = shower.column_m.xy + trail_m(kind, rainfall.place_m.z) - 0.5 * whole_m;
    let offset_m = along_axis(middle_m - ray.origin_m.xy, heading_of(ray.direction.xy));
    let half_m = safe_sqrt(square(SHOWER_REACH * shower.column_m.z + 0.5 * length(whole_m)) - square(offset_m.y));
    let within_m = (offset_m.x + vec2f(-half_m, half_m)) / max(length(ray.direction.xy), 1e-6);
    let ends_m = vec2f(max(within_m.x, span_m.x), min(within_m.y, span_m.y));
    return select(vec2f(NO_HIT_M), ends_m, ends_m.y > ends_m.x && shower.extinctions_per_m[kind] > 0.0);
}

fn precipitation_bound(kind: u32, ray: Ray, from_m: f32, to_m: f32) -> MediumBound {
    // Under the clouds, steps are this long, and longer by this share of the distance from the camera.
    const SHED_STEP_M = 110.0;
    const STEP_GROWTH = 0.04;
    const STEPS_PER_RADIUS = 7.0;
    const STEPS_PER_HEIGHT = 10.0;
    // What the clouds shed is followed for so far.
    const FARTHEST_M = 90000.0;
    let under_m = crossings_m(ray, thin_media.top_m);
    let span_m = vec2f(max(under_m.x, from_m), min(under_m.y, to_m));
    let shed_end_m = min(span_m.y, max(under_m.x, 0.0) + FARTHEST_M);
    var bound = MediumBound(NO_HIT_M, span_m.y, 0.0, thin_media.top_m / (STEPS_PER_HEIGHT * abs(ray.rise) + 0.1));
    if IS_SHED && rainfall.extinctions_per_m[kind] > 0.0 && shed_end_m > span_m.x {
        let step_m = min(bound.step_m, SHED_STEP_M + STEP_GROWTH * length(point_at(ray, span_m.x).xy));
        bound = MediumBound(span_m.x, shed_end_m, DENSEST_STREAK * rainfall.extinctions_per_m[kind], step_m);
    }
    for (var index = 0u; index < rainfall.shower_count; index++) {
        bound.start_m = min(bound.start_m, shower_span_m(kind, rainfall.showers[index], ray, span_m).x);
    }
    // It ends where a shower starts or ends, so that each shower has steps to suit it.
    for (var index = 0u; index < rainfall.shower_count; index++) {
        let shower = rainfall.showers[index];
        let own_m = shower_span_m(kind, shower, ray, span_m);
        let is_in = own_m.x <= bound.start_m;
        let step_m = max(shower.column_m.z, 0.1 * length(trail_m(kind, 0.0))) / STEPS_PER_RADIUS;
        bound.end_m = min(bound.end_m, select(own_m.x, own_m.y, is_in));
        bound.majorant_per_m += select(0.0, shower.extinctions_per_m[kind], is_in);
        bound.step_m = min(bound.step_m, select(NO_HIT_M, step_m, is_in));
    }
    // From far off, a short step would be lost in rounding.
    bound.step_m = max(bound.step_m, 1e-6 * span_m.x);
    bound.end_m = min(bound.end_m, bound.start_m + STEPS_PER_STRETCH * bound.step_m);
    return bound;
}

fn rain_phase_row(share: f32, row: f32) -> vec4f {
    return textureSampleLevel(rain_phases, clamped, vec2f(share, (row + 0.5) / 3.0), 0.0);
}

fn rain_phase(chord: f32) -> Spectrum {
    let share = 2.0 * arcsine(0.5 * chord) / PI;
    return Spectrum(rain_phase_row(share, 0.0), rain_phase_row(share, 1.0));
}

fn sample_rain_phase() -> f32 {
    return rain_phase_row(random(), 2.0).x;
}

// The rate that gives an extinction.
fn rate_mm_h(kind: u32, extinction_per_m: f32) -> f32 {
    let unit_per_m = select(RAIN_EXTINCTION_PER_M, SNOW_EXTINCTION_PER_M, kind == SNOW_KIND);
    return pow(max(extinction_per_m / unit_per_m, 1e-9), 1.0 / select(RAIN_EXPONENT, SNOW_EXPONENT, kind == SNOW_KIND));
}

fn rain_mm_h_at(point_m: vec2f, height_m: f32) -> f32 {
    return rate_mm_h(RAIN_KIND, precipitation_per_m(RAIN_KIND, point_m, height_m));
}
