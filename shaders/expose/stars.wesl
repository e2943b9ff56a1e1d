// Adds the stars. A thread does one row of pixels along one piece of one star's trail. Pass 0 splats its light on the
// pixels in whole numbers, which add up the same in any order. Pass 1 goes the same way, and moves each sum to the
// film.

import package::base::random::{hash_cell, unit_float};
import package::base::sampling::pass_number;
import package::base::spectrum::{into_rec709, times, to_rgb};
import package::base::world::{IS_SMEARED, camera_viewpoint};
import package::camera::rays::{EQUIRECT, PROJECTION, Projected, camera, pixel_solid_angle_sr, pixel_toward};
import package::celestial::beyond::{apparent_direction_of, transmittance_to_space};
import package::celestial::starfield::{Star, star_direction, starfield};
import package::film::tile::{expose_beyond, film_index, is_in_tile};

var<storage> stars: array<Star>;
// By pixel: red, green and blue, and 1 if it holds any.
var<storage, read_write> star_sums: array<atomic<u32>>;

// Venus at its brightest just fits.
const SUM_UNIT_LUX = 1e-13;
// Stars brighter than this have a skirt, out to 4 pixels, which holds this share of their light.
const SKIRTED_MAGNITUDE = 4.5;
const SKIRT_SHARE = 0.16;
const WIDEST_STAR_PX = 8u;
const TRAIL_STEPS_PER_PX = 1.5;
const MOST_TRAIL_STEPS = 96.0;

// B-splines: quadratic for the core, and cubic at twice the scale for the skirt. The values of each at any
// whole steps add up to 1 and keep their centroid.
fn star_kernel(offset_px: vec2f, skirt_share: f32) -> f32 {
    let far = max(1.5 - abs(offset_px), vec2f(0.0));
    let core = select(0.5 * far * far, 0.75 - offset_px * offset_px, abs(offset_px) < vec2f(0.5));
    let outer = max(2.0 - 0.5 * abs(offset_px), vec2f(0.0));
    let inner = max(outer - 1.0, vec2f(0.0));
    let skirt = (outer * outer * outer - 4.0 * inner * inner * inner) / 12.0;
    return mix(core.x * core.y, skirt.x * skirt.y, skirt_share);
}

// What spills over a panorama's seam comes in at the other side, and over a pole folds back.
fn wrapped_pixel(pixel: vec2i) -> vec2u {
    let size = vec2i(camera.size);
    if PROJECTION != EQUIRECT {
        return bitcast<vec2u>(pixel);
    }
    return vec2u(vec2i((pixel.x + 8 * size.x) % size.x, min(max(pixel.y, -1 - pixel.y), 2 * size.y - 1 - pixel.y)));
}

// `dither` keeps the rounding from losing faint trails.
fn splat(pixel: vec2u, units: vec3f, dither: f32) {
    let first = 4u * film_index(pixel);
    if pass_number == 0u {
        for (var colour = 0u; colour < 3u; colour++) {
            atomicAdd(&star_sums[first + colour], u32(units[colour] + dither));
        }
        atomicStore(&star_sums[first + 3u], 1u);
    } else if atomicExchange(&star_sums[first + 3u], 0u) == 1u {
        let sum = vec3u(
            atomicExchange(&star_sums[first], 0u),
            atomicExchange(&star_sums[first + 1u], 0u),
            atomicExchange(&star_sums[first + 2u], 0u),
        );
        expose_beyond(pixel, vec3f(sum) * (SUM_UNIT_LUX / pixel_solid_angle_sr(pixel)));
    }
}

struct StarPlace {
    true_sine: f32,
    apparent_sine: f32,
    image: Projected,
}

// Between its places at the two ends of the span, so that a star which the camera follows stays still.
fn star_place(icrs: vec3f, share: f32) -> StarPlace {
    let direction = starfield.local_from_icrs[0] * icrs;
    let apparent = apparent_direction_of(direction);
    if !IS_SMEARED {
        return StarPlace(direction.z, apparent.z, pixel_toward(apparent * camera.axes));
    }
    let later = starfield.local_from_icrs[1] * icrs;
    let seen_later = apparent_direction_of(later);
    let between = mix(apparent * camera.axes, seen_later * starfield.end_axes, share);
    return StarPlace(mix(direction.z, later.z, share), mix(apparent.z, seen_later.z, share), pixel_toward(between));
}

@compute @workgroup_size(32, 1, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let star = stars[min(id.x, arrayLength(&stars) - 1u)];
    let skirt_share = SKIRT_SHARE * saturate(SKIRTED_MAGNITUDE - star.magnitude);
    let side = select(3u, WIDEST_STAR_PX, skirt_share > 0.0);
    if id.x >= arrayLength(&stars) || id.z >= side {
        return;
    }
    let icrs = star_direction(star);
    let start = star_place(icrs, f32(id.y) / f32(starfield.pieces));
    var end = start;
    if IS_SMEARED {
        end = star_place(icrs, f32(id.y + 1u) / f32(starfield.pieces));
    }
    var travel_px = end.image.pixel - start.image.pixel;
    travel_px.x -= f32(PROJECTION == EQUIRECT) * f32(camera.size.x) * round(travel_px.x / f32(camera.size.x));
    let half_px = 0.5 * vec2f(camera.size);
    let middle_px = start.image.pixel + 0.5 * travel_px;
    let is_in_frame = all(abs(middle_px - half_px) < half_px + 0.5 * (abs(travel_px) + f32(WIDEST_STAR_PX)));
    let is_near = is_in_frame && start.image.is_seen && end.image.is_seen;
    let from_moon_rad = distance(starfield.local_from_icrs[0] * icrs, starfield.moon_direction);
    let is_hidden = start.apparent_sine < camera_viewpoint().horizon_sine || from_moon_rad < starfield.moon_radius_rad;
    if !is_near || is_hidden {
        return;
    }

    let steps = clamp(ceil(TRAIL_STEPS_PER_PX * length(travel_px)), 1.0, MOST_TRAIL_STEPS);
    let lux = into_rec709(to_rgb(times(star.lux, transmittance_to_space(start.apparent_sine, start.true_sine))));
    let units = lux / (SUM_UNIT_LUX * steps * f32(starfield.pieces));
    for (var step = 0.0; step < steps; step += 1.0) {
        let centre_px = start.image.pixel + travel_px * ((step + 0.5) / steps);
        let corner = vec2i(floor(centre_px + 0.5 - 0.5 * f32(side)));
        for (var index = 0u; index < side; index++) {
            let pixel = corner + vec2i(vec2u(index, id.z));
            if is_in_tile(wrapped_pixel(pixel)) {
                let dither = unit_float(hash_cell(id, u32(step) * side + index));
                splat(wrapped_pixel(pixel), units * star_kernel(vec2f(pixel) + 0.5 - centre_px, skirt_share), dither);
            }
        }
    }
}
