// Diffuse light in cloudless air, per unit of a light's illuminance above it.
//
// The table holds logarithms, by the light's true altitude, by height, and by a direction of view:
// the radiance that a metre of air there scatters toward the eye, over its scattering coefficient.
// After the rows of view altitudes come two more: the illuminance from above and from below.

import package::base::math::{HALF_PI, PI, arcsine, arcsinh, unit_circle};
import package::base::sampling::{clamped, node_coordinate, node_share};
import package::base::spectrum::{Spectrum, exponential};

const DIFFUSE_LIGHTS = 64u;
const DIFFUSE_HEIGHTS = 26u;
const DIFFUSE_AZIMUTHS = 8u;
const DIFFUSE_ALTITUDES = 18u;
const DIFFUSE_ROWS = 20u;
const FROM_ABOVE_ROW = 18.0;
const FROM_BELOW_ROW = 19.0;

const DIFFUSE_HEIGHT_SCALE_M = 1000.0;
const DIFFUSE_HEIGHT_RANGE = 4.6;
// Nodes crowd around a light 5 degrees down, and run from 28 degrees down to the zenith.
const TWILIGHT_RAD = -0.0872665;
const TWILIGHT_WIDTH_RAD = 0.1570796;
const LIGHT_RANGE = vec2f(-1.6676, 3.0520);
const LOWEST_LIGHT_RAD = -0.4886922;
// Below the table, twilight goes on falling by this many factors of e per radian.
const NIGHTFALL_PER_RAD = 60.0;

var diffuse_table: texture_3d<f32>;

fn diffuse_node_height_m(index: u32) -> f32 {
    return DIFFUSE_HEIGHT_SCALE_M * (exp(DIFFUSE_HEIGHT_RANGE * node_share(index, DIFFUSE_HEIGHTS)) - 1.0);
}

// Its cosine and sine.
fn diffuse_node_light(index: u32) -> vec2f {
    let spread = sinh(mix(LIGHT_RANGE.x, LIGHT_RANGE.y, node_share(index, DIFFUSE_LIGHTS)));
    return unit_circle(min(TWILIGHT_RAD + TWILIGHT_WIDTH_RAD * spread, HALF_PI));
}

fn diffuse_slice(half_index: u32, azimuth: u32) -> u32 {
    return (half_index * DIFFUSE_AZIMUTHS + azimuth) * DIFFUSE_ROWS;
}

struct DiffusePlace {
    coordinates: vec2f,
    // Added to the logarithm, for a light that is lower than the table goes.
    nightfall: f32,
}

fn diffuse_place(height_m: f32, true_sine: f32) -> DiffusePlace {
    let light_rad = arcsine(true_sine);
    let spread = arcsinh((light_rad - TWILIGHT_RAD) / TWILIGHT_WIDTH_RAD);
    let by_light = (spread - LIGHT_RANGE.x) / (LIGHT_RANGE.y - LIGHT_RANGE.x);
    let by_height = log(1.0 + max(height_m, 0.0) / DIFFUSE_HEIGHT_SCALE_M) / DIFFUSE_HEIGHT_RANGE;
    return DiffusePlace(
        vec2f(node_coordinate(by_light, DIFFUSE_LIGHTS), node_coordinate(by_height, DIFFUSE_HEIGHTS)),
        NIGHTFALL_PER_RAD * min(light_rad - LOWEST_LIGHT_RAD, 0.0),
    );
}

// Azimuths past either end are mirrored.
fn diffuse_logarithm(place: DiffusePlace, row: f32, azimuth: i32) -> Spectrum {
    let mirrored = u32(min(max(azimuth, -1 - azimuth), 2 * i32(DIFFUSE_AZIMUTHS) - 1 - azimuth));
    let depth = (f32(diffuse_slice(0u, mirrored)) + row + 0.5) / f32(diffuse_slice(2u, 0u));
    return Spectrum(
        textureSampleLevel(diffuse_table, clamped, vec3f(place.coordinates, depth), 0.0) + place.nightfall,
        textureSampleLevel(diffuse_table, clamped, vec3f(place.coordinates, depth + 0.5), 0.0) + place.nightfall,
    );
}

fn diffuse_illuminance(height_m: f32, true_sine: f32, row: f32) -> Spectrum {
    return exponential(diffuse_logarithm(diffuse_place(height_m, true_sine), row, 0));
}

// `is_cubic` costs twice as much, and leaves no crease between azimuths for an eye to find.
fn diffuse_source(height_m: f32, up: vec3f, view: vec3f, light: vec3f, is_cubic: bool) -> Spectrum {
    let view_sine = dot(up, view);
    let light_sine = dot(up, light);
    let azimuth_rad = atan2(abs(dot(up, cross(view, light))), dot(view, light) - view_sine * light_sine + 1e-12);
    let place = diffuse_place(height_m, light_sine);
    let row = saturate(0.5 + arcsine(view_sine) / PI) * f32(DIFFUSE_ALTITUDES - 1u);
    let azimuth = azimuth_rad / PI * f32(DIFFUSE_AZIMUTHS) - 0.5;
    let first = i32(floor(azimuth));
    let t = fract(azimuth);
    let b = diffuse_logarithm(place, row, first);
    let c = diffuse_logarithm(place, row, first + 1);
    var logarithm = b * (1.0 - t) + c * t;
    if is_cubic {
        // Catmull-Rom, as a correction to the straight line.
        let a = diffuse_logarithm(place, row, first - 1);
        let d = diffuse_logarithm(place, row, first + 2);
        logarithm += ((a + c - b * 2.0) * (1.0 - t) + (b + d - c * 2.0) * t) * (-0.5 * t * (1.0 - t));
    }
    return exponential(logarithm);
}
