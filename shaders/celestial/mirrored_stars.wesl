// The stars as water reflects them, found through a grid on the stereographic plane of the sky.

import package::base::math::{TAU, along_axis, heading_of, square};
import package::base::spectrum::{Spectrum, grey, times, to_rgb};
import package::celestial::beyond::through_air;

struct MirroredStar {
    direction: vec3f,
    true_sine: f32,
    lux: Spectrum,
    // It is listed in the cells within this angle. Spread any wider, it would not be seen.
    reach_rad: f32,
}

const STAR_GRID = 128u;

// Where each cell's list starts, and after those the lists.
var<storage> water_star_lists: array<u32>;
var<storage> water_stars: array<MirroredStar>;

override HAS_MIRRORED_STARS: bool;

// Per unit of reflectance, for slopes with these deviations toward the eye and sideways.
fn mirrored_stars(direction: vec3f, deviations: vec2f, pixel_rad: f32) -> vec3f {
    let place = vec2u(min((0.5 + 0.5 * direction.xy / (1.0 + abs(direction.z))) * f32(STAR_GRID), vec2f(f32(STAR_GRID - 1u))));
    let cell = place.y * STAR_GRID + place.x;
    let heading = heading_of(direction.xy);
    let up = vec3f(-heading * direction.z, length(direction.xy));
    // A Gaussian half a pixel wide keeps a point's light wherever it falls.
    let spreads_rad = 2.0 * deviations * vec2f(1.0, direction.z);
    let variance = spreads_rad * spreads_rad + square(0.45 * pixel_rad);
    var lux = grey(0.0);
    for (var index = water_star_lists[cell]; index < water_star_lists[cell + 1u]; index++) {
        let star = water_stars[water_star_lists[index]];
        let offset = star.direction - direction;
        let miss = vec2f(dot(offset, up), along_axis(offset.xy, heading).y);
        let weight = exp(-0.5 * dot(miss * miss, 1.0 / variance)) * (1.0 - smoothstep(0.6, 1.0, length(offset) / star.reach_rad));
        if weight > 1e-4 {
            lux += times(star.lux, through_air(star.direction.z, star.true_sine)) * weight;
        }
    }
    return to_rgb(lux) / (TAU * sqrt(variance.x * variance.y));
}
