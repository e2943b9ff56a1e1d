// Lightning as a light: the channel under the cloud, and the part that glows within it. Each is a line that shines
// evenly. An exposure that has them has no other light.

import package::base::constants::MOST_FLASHES;
import package::base::math::square;
import package::base::phase::{ISOTROPIC_PHASE, henyey_greenstein};
import package::base::spectrum::Spectrum;
import package::base::world::true_up;

override IS_FLASHLIT: bool;

// Of a trunk, as water reflects it.
const TRUNK_NODES = 33u;

// Each point has an intensity in candelas too.
struct Flash {
    // The ends of the glow, and then of the trunk.
    lines: array<vec4f, 4>,
    // Each has the intensity of the piece that starts there.
    trunk: array<vec4f, TRUNK_NODES>,
    }

struct Lightning {
    flashes: array<Flash, MOST_FLASHES>,
    count: u32,
    // Of the air near the ground, with its fog and rain.
    extinction_per_m: f32,
}

var<uniform> lightning: Lightning;
var<uniform> flash_colour: Spectrum;

// The cloud spreads the glow's light over this far.
const GLOW_BLUR_M = 550.0;

struct LineLight {
    // Across the light, through clear air.
    lux: f32,
    // Of the line's nearest point.
    direction: vec3f,
    distance_m: f32,
}

// Even numbers are glows, and odd ones trunks. The point stands for all those within `blur_m`.
fn line_light(number: u32, point_m: vec3f, blur_m: f32) -> LineLight {
    let flash = number / 2u;
    let first = lightning.flashes[flash].lines[2u * (number % 2u)];
    let start_m = first.xyz - point_m;
    let end_m = lightning.flashes[flash].lines[2u * (number % 2u) + 1u].xyz - point_m;
    let spread_m2 = square(blur_m + 1.0) + select(0.0, square(GLOW_BLUR_M), number % 2u == 0u);
    let product_m2 = sqrt(dot(start_m, start_m) + spread_m2) * sqrt(dot(end_m, end_m) + spread_m2);
    let run_m = end_m - start_m;
    let nearest_m = start_m + run_m * saturate(-dot(start_m, run_m) / max(dot(run_m, run_m), 1.0));
    // It is the inverse square from far off, and within a third of the exact sum close by.
    let lux =
        first.w * inverseSqrt(product_m2) * inverseSqrt(max(0.5 * (product_m2 + dot(start_m, end_m) + spread_m2), 1.0));
    let distance_m = length(nearest_m) + 1e-3;
    return LineLight(lux, nearest_m / distance_m, distance_m);
}

// The shares of that light which arrive straight, and which arrive from all around.
fn line_shares(light: LineLight) -> vec2f {
    // What is scattered mostly goes on forward, and half of the rest stays under the cloud.
    const TRANSPORT_SHARE = 0.25;
    let depth = lightning.extinction_per_m * light.distance_m;
    return vec2f(exp(-depth), (1.0 - exp(-depth)) / square(1.0 + 0.5 * TRANSPORT_SHARE * depth));
}

// The illuminance on the level, after how much it grows as a surface leans east and north.
fn flashes_on_level(point_m: vec3f) -> vec3f {
    // Of a trunk's light, the cloud sends this share down again.
    const RETURNED = 0.12;
    var sum = vec3f(0.0);
    for (var number = 0u; number < 2u * lightning.count; number++) {
        let light = line_light(number, point_m, 0.0);
        let shares = line_shares(light);
        let sine = max(dot(light.direction, true_up(point_m)), 0.0);
        sum += light.lux * (vec3f(light.direction.xy, sine + RETURNED) * shares.x + vec3f(0.0, 0.0, 0.35 * shares.y));
    }
    return sum;
}

// The radiance that is scattered back along a direction for each unit of scattering: by molecules, and by particles.
fn flashes_scattered(point_m: vec3f, direction: vec3f, blur_m: f32) -> vec2f {
    // Of the particles, for light that comes from a trunk, from a glow, and from all around.
    const ASYMMETRIES = vec3f(0.62, 0.5, 0.35);
    var sum = vec2f(0.0);
    for (var number = 0u; number < 2u * lightning.count; number++) {
        let light = line_light(number, point_m, blur_m);
        let shares = line_shares(light);
        let cosine = dot(direction, light.direction) * light.distance_m / length(vec2f(light.distance_m, blur_m));
        let phases = vec2f(
            henyey_greenstein(cosine, select(ASYMMETRIES.x, ASYMMETRIES.y, number % 2u == 0u)),
            henyey_greenstein(cosine, ASYMMETRIES.z),
        );
        sum += light.lux * vec2f(ISOTROPIC_PHASE * (shares.x + shares.y), dot(phases, shares));
    }
    return sum;
}
