// The Milky Way and the zodiacal light.

import package::base::math::{HALF_PI, PI, TAU};
import package::base::ray::Ray;
import package::base::sampling::{bilinear_cell, cell_share, wrapped};
import package::base::spectrum::{Spectrum, times, to_rgb};
import package::base::world::IS_SMEARED;
import package::celestial::beyond::true_direction_of;
import package::celestial::tables::{ZODIACAL_LATITUDES, ZODIACAL_LONGITUDES, celestial_tables};

struct DeepSky {
    // Where its map is white.
    milky_way_cd_m2: Spectrum,
    zodiacal: Spectrum,
    // At the start of the sample's span, and at its end as the camera then turns.
    icrs_from_local: array<mat3x3f, 2>,
    // Onto axes toward the sun, along the ecliptic and toward its pole.
    ecliptic_from_local: mat3x3f,
    // Of the map's light, this share and this even part are drawn as stars.
    resolved_share: f32,
    resolved_even: f32,
}

var<uniform> deep_sky: DeepSky;
// The root of its light, by right ascension from 12 h downward and by declination from the north.
var deep_milky_way: texture_2d<f32>;

override HAS_DEEP_SKY: bool;

fn longitude_and_latitude_rad(direction: vec3f) -> vec2f {
    return vec2f(atan2(direction.y, direction.x), atan2(direction.z, length(direction.xy)));
}

// Over its luminance where the map is white.
fn milky_way_toward(direction: vec3f) -> vec3f {
    const TRAIL_TAPS = 6u;
    // However many stars are drawn, this much of the map is left.
    const LEAST_UNRESOLVED = 0.1;
    let taps = select(1u, TRAIL_TAPS, IS_SMEARED);
    var light = vec3f(0.0);
    for (var tap = 0u; tap < taps; tap++) {
        let icrs = mix(
            deep_sky.icrs_from_local[0] * direction, deep_sky.icrs_from_local[1] * direction, cell_share(tap, taps),
        );
        let place = 0.5 - longitude_and_latitude_rad(icrs) / vec2f(TAU, PI);
        let root = textureSampleLevel(deep_milky_way, wrapped, place, 0.0).rgb;
        light += root * root / f32(taps);
    }
    return max(light * (1.0 - deep_sky.resolved_share) - deep_sky.resolved_even, LEAST_UNRESOLVED * light);
}

fn zodiacal_cd_m2(direction: vec3f) -> f32 {
    const NODES = vec2u(ZODIACAL_LONGITUDES, ZODIACAL_LATITUDES);
    let shares = sqrt(abs(longitude_and_latitude_rad(deep_sky.ecliptic_from_local * direction)) / vec2f(PI, HALF_PI));
    let cell = bilinear_cell(shares * vec2f(NODES - 1u), NODES);
    let table = &celestial_tables.zodiacal;
    let at = cell.indices;
    return exp(dot(cell.weights, vec4f((*table)[at.x], (*table)[at.y], (*table)[at.z], (*table)[at.w])));
}

// At the origin of a ray that goes out to space, given what the air lets through.
fn deep_sky_along(ray: Ray, transmittance: Spectrum) -> vec3f {
    let direction = true_direction_of(ray.direction);
    return to_rgb(times(deep_sky.milky_way_cd_m2, transmittance)) * milky_way_toward(direction)
        + to_rgb(times(deep_sky.zodiacal, transmittance)) * zodiacal_cd_m2(direction);
}
