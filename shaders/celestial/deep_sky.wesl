// The Milky Way and the zodiacal light.

import package::base::math::{HALF_PI, PI, TAU};
import package::base::ray::Ray;
import package::base::sampling::{cell_share, clamped, node_coordinate, wrapped};
import package::base::spectrum::{Spectrum, times, to_rgb};
import package::base::world::IS_SMEARED;
import package::celestial::beyond::true_direction_of;

struct DeepSky {
    // Where its map is white.
    milky_way_cd_m2: Spectrum,
    zodiacal: Spectrum,
    // At the start of the sample's span, and at its end as the camera then turns.
    icrs_from_local: array<mat3x3f, 2>,
    // Onto axes toward the sun, along the ecliptic and toward its pole.
    ecliptic_from_local: mat3x3f,
    // The map's light that is drawn as stars: a share of it, and an even part.
    resolved: vec2f,
}

var<uniform> deep_sky: DeepSky;
// The root of its light, by right ascension from 12 h downward and by declination from the north.
var deep_milky_way: texture_2d<f32>;
// The logarithm of its luminance, by the roots of longitude from the sun and of latitude.
var deep_zodiacal: texture_2d<f32>;

override HAS_DEEP_SKY: bool;

fn longitude_and_latitude_rad(direction: vec3f) -> vec2f {
    return vec2f(atan2(direction.y, direction.x), atan2(direction.z, length(direction.xy)));
}

// At the origin of a ray that goes out to space, given what the air lets through.
fn deep_sky_along(ray: Ray, through: Spectrum) -> vec3f {
    let direction = true_direction_of(ray.direction);
    let taps = select(1u, 6u, IS_SMEARED);
    var milky_way = vec3f(0.0);
    for (var tap = 0u; tap < taps; tap++) {
        let icrs = mix(deep_sky.icrs_from_local[0] * direction, deep_sky.icrs_from_local[1] * direction, cell_share(tap, taps));
        let root = textureSampleLevel(deep_milky_way, wrapped, 0.5 - longitude_and_latitude_rad(icrs) / vec2f(TAU, PI), 0.0).rgb;
        milky_way += root * root / f32(taps);
    }
    milky_way = max(milky_way * (1.0 - deep_sky.resolved.x) - deep_sky.resolved.y, 0.1 * milky_way);
    let shares = sqrt(abs(longitude_and_latitude_rad(deep_sky.ecliptic_from_local * direction)) / vec2f(PI, HALF_PI));
    let nodes = textureDimensions(deep_zodiacal);
    let zodiacal = exp(textureSampleLevel(deep_zodiacal, clamped, vec2f(node_coordinate(shares.x, nodes.x), node_coordinate(shares.y, nodes.y)), 0.0).x);
    return to_rgb(times(deep_sky.milky_way_cd_m2, through)) * milky_way + to_rgb(times(deep_sky.zodiacal, through)) * zodiacal;
}
