// The stars as water reflects them. They are found through two grids, on the stereographic planes of the
// catalogue's two hemispheres, which stay the same as the sky turns.

import package::base::gaussian::normal_share;
import package::base::math::{TAU, along_axis, heading_of, square};
import package::base::spectrum::{Spectrum, grey, times, to_rgb};
import package::base::world::IS_SMEARED;
import package::celestial::beyond::{transmittance_to_space, true_direction_of};
import package::celestial::disc::face_axes;
import package::celestial::starfield::{Star, star_direction, starfield};

const PLANETS = 5u;
// A Gaussian of this deviation in pixels keeps a point's light wherever it falls.
const LEAST_SPREAD_PX = 0.45;
// A star that moves by fewer deviations than this leaves no trail.
const LEAST_TRAVEL = 0.3;
// A star starts to fade at this share of its reach.
const FADING_REACH = 0.6;
const STAR_GRID = 128u;
// Where each cell's list starts, and after those the lists.
var<storage> water_star_lists: array<u32>;
var<storage> water_stars: array<Star>;
var<uniform> water_planets: array<Star, PLANETS>;

override HAS_MIRRORED_STARS: bool;

// What a pixel of water sees of the sky, on the catalogue's axes.
struct StarLobe {
    middle: vec3f,
    // To standard deviations.
    whitening: mat2x3f,
    // The sky's way in the sample's span.
    travel: vec3f,
}

fn star_in_lobe(star: Star, lobe: StarLobe) -> Spectrum {
    let offset = star_direction(star) - lobe.middle;
    let miss = offset * lobe.whitening;
    var weight = exp(-0.5 * dot(miss, miss));
    let travel = lobe.travel * lobe.whitening;
    if IS_SMEARED && length(travel) > LEAST_TRAVEL {
        let placed = along_axis(miss, heading_of(travel));
        let passed = normal_share(placed.x + 0.5 * length(travel)) - normal_share(placed.x - 0.5 * length(travel));
        weight = exp(-0.5 * placed.y * placed.y) * passed * sqrt(TAU) / length(travel);
    }
    let reach_rad = max(star.reach_rad, starfield.least_reach_rad) + length(lobe.travel);
    return star.lux * (weight * (1.0 - smoothstep(FADING_REACH, 1.0, length(offset) / reach_rad)));
}

// Per unit of reflectance, for slopes with these deviations toward the eye and sideways.
fn mirrored_stars(apparent: vec3f, deviations: vec2f, pixel_rad: f32) -> vec3f {
    let direction = true_direction_of(apparent);
    let start = direction * starfield.local_from_icrs[0];
    let travel = select(vec3f(0.0), direction * starfield.local_from_icrs[1] - start, IS_SMEARED);
    let spreads_rad = 2.0 * deviations.yx * vec2f(apparent.z, 1.0);
    let variance = spreads_rad * spreads_rad + square(LEAST_SPREAD_PX * pixel_rad);
    let axes = transpose(starfield.local_from_icrs[0]) * face_axes(direction);
    let whitening = mat2x3f(axes[0] * inverseSqrt(variance.x), axes[1] * inverseSqrt(variance.y));
    let lobe = StarLobe(start + 0.5 * travel, whitening, travel);

    var lux = grey(0.0);
    for (var planet = 0u; planet < PLANETS; planet++) {
        lux += star_in_lobe(water_planets[planet], lobe);
    }
    let on_plane = lobe.middle.xy / (1.0 + abs(lobe.middle.z));
    let place = min(vec2u((0.5 + 0.5 * on_plane) * f32(STAR_GRID)), vec2u(STAR_GRID - 1u));
    let cell = (u32(lobe.middle.z < 0.0) * STAR_GRID + place.y) * STAR_GRID + place.x;
    var index = water_star_lists[cell];
    let end = water_star_lists[cell + 1u];
    while index < end {
        lux += star_in_lobe(water_stars[water_star_lists[index]], lobe);
        index++;
    }
    let is_clear_of_moon = distance(direction, starfield.moon_direction) >= starfield.moon_radius_rad;
    return to_rgb(times(lux, transmittance_to_space(apparent.z, direction.z)))
        * (f32(is_clear_of_moon) / (TAU * sqrt(variance.x * variance.y)));
}
