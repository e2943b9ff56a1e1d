// The moon's picture: its markings, and its relief with the shadows that it casts.

import package::base::constants::SUN_RADIUS_RAD;
import package::base::math::{PI, TAU, edge_coverage, safe_sqrt, square};
import package::base::sampling::wrapped;
import package::celestial::deep_sky::longitude_and_latitude_rad;
import package::celestial::globe::{face_out, face_point, face_texel_radii, globe, globe_to_eye, lunar_lambert};

// By longitude from 180 degrees west, and latitude from the north.
var moon_albedo: texture_2d<f32>;
var moon_heights: texture_2d<f32>;

// The heights' whole range, 20.7 km, in the moon's radii.
const RELIEF = 0.0119;
// The map's cells are 11 km wide, and smooth away about half of the slope of a crater's wall.
const STEEPENING = 1.8;
// The albedo map's codes are its root to this power.
const ALBEDO_GAMMA = 1.7;
// Slopes are taken over at least this many radii.
const LEAST_SLOPE_STEP = 0.002;
// Close to full, each slope hides its own shadow. The relief comes to show between these phase angles.
const RELIEF_PHASES_DEG = vec2f(3.0, 25.0);

fn map_place(point: vec3f) -> vec2f {
    return 0.5 + longitude_and_latitude_rad(point) / vec2f(TAU, -PI);
}

// A cubic B-spline, from four blended taps.
fn moon_height(point: vec3f) -> f32 {
    let size = vec2f(textureDimensions(moon_heights));
    let place = map_place(point) * size - 0.5;
    let f = fract(place);
    let first = (1.0 - f) * (1.0 - f) * (1.0 - f) / 6.0;
    let last = f * f * f / 6.0;
    let before = first + (4.0 + f * f * (3.0 * f - 6.0)) / 6.0;
    let low = (floor(place) + 0.5 - first / before) / size;
    let high = (floor(place) + 1.5 + last / (1.0 - before)) / size;
    let taps = vec4f(
        textureSampleLevel(moon_heights, wrapped, low, 0.0).x,
        textureSampleLevel(moon_heights, wrapped, vec2f(low.x, high.y), 0.0).x,
        textureSampleLevel(moon_heights, wrapped, vec2f(high.x, low.y), 0.0).x,
        textureSampleLevel(moon_heights, wrapped, high, 0.0).x,
    );
    let rows = mix(taps.zw, taps.xy, before.x);
    return RELIEF * mix(rows.y, rows.x, before.y);
}

// The share of the sun that a point sees over the land toward it.
fn sun_over_relief(point: vec3f, height: f32) -> f32 {
    const STEPS = 14u;
    // In radii: by the step's number, and by its square.
    const STEP_LENGTHS = vec2f(0.003, 0.0005);
    // Sines of the sun's altitude: nothing casts a shadow above the first, and no peak is lit below the second.
    const SHADOWLESS_SINE = 0.3;
    const NIGHT_SINE = -0.1;
    const PENUMBRA_RAD = 1.5 * SUN_RADIUS_RAD;
    var clear_rad = 1.0;
    for (var step = 1u; step <= STEPS && abs(dot(point, globe.to_sun)) < SHADOWLESS_SINE; step++) {
        let reach = dot(STEP_LENGTHS, vec2f(f32(step), f32(step * step)));
        let onward = point + globe.to_sun * reach;
        clear_rad = min(clear_rad, (length(onward) - 1.0 + height - moon_height(onward)) / reach);
    }
    return smoothstep(-PENUMBRA_RAD, PENUMBRA_RAD, clear_rad) * f32(dot(point, globe.to_sun) > NIGHT_SINE);
}

// McEwen's (1996) fit, held up where it would fall away.
fn dustiness_at(phase_deg: f32) -> f32 {
    const LEAST_DUSTINESS = 0.45;
    return max(1.0 + phase_deg * (-0.019 + phase_deg * (2.42e-4 - 1.46e-6 * phase_deg)), LEAST_DUSTINESS);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let across = face_point(vec2f(id.xy) + 0.5);
    let cover = edge_coverage(1.0 - length(across), face_texel_radii());
    let to_eye = globe_to_eye();
    let seen = sqrt(max(1.0 - dot(across, across), 0.5 * face_texel_radii()));
    let point = normalize(across + to_eye * seen);
    let code = textureSampleLevel(moon_albedo, wrapped, map_place(point), 0.0).x;
    let albedo = pow(code, ALBEDO_GAMMA);

    // Only the slope toward the sun matters.
    let sine = dot(point, globe.to_sun);
    let step = normalize(globe.to_sun - point * sine + 1e-9) * max(LEAST_SLOPE_STEP, face_texel_radii());
    let rise = (moon_height(point + step) - moon_height(point - step)) / (2.0 * length(step));
    let lit = (sine - STEEPENING * rise * safe_sqrt(1.0 - sine * sine)) * inverseSqrt(1.0 + square(STEEPENING * rise));
    let phase_deg = degrees(acos(clamp(dot(to_eye, globe.to_sun), -1.0, 1.0)));
    let relief_shows = smoothstep(RELIEF_PHASES_DEG.x, RELIEF_PHASES_DEG.y, phase_deg);
    let unshaded = mix(1.0, sun_over_relief(point, moon_height(point)), relief_shows);
    let sunlit = lunar_lambert(mix(sine, lit, relief_shows), seen, dustiness_at(phase_deg)) * unshaded;
    textureStore(face_out, id.xy, 0, vec4f(albedo * sunlit, albedo, 1.0, 0.0) * cover);
}
