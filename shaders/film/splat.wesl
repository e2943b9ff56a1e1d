// Points and lines of light that are finer than a pixel. They are summed in whole numbers, which add up the same in any
// order.

import package::base::random::{hash_cell, unit_float};
import package::base::sampling::pass_number;
import package::camera::rays::{EQUIRECT, PROJECTION, camera, image_coverage, pixel_solid_angle_sr};
import package::film::tile::{add_to_film, film, film_index, is_in_tile};

// Four for each pixel. Whatever takes them to the film clears them.
@argument var<storage, read_write> splat_sums: array<atomic<u32>>;

// With its skirt. Without, it is 3 pixels wide.
const WIDEST_SPLAT_PX = 8u;
const TRAIL_STEPS_PER_PX = 1.5;
const MOST_TRAIL_STEPS = 96.0;

// B-splines: quadratic for the core, and cubic at twice the scale for the skirt. The values of each at any
// whole steps add up to 1 and keep their centroid.
fn splat_kernel(offset_px: vec2f, skirt_share: f32) -> f32 {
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

// `dither` keeps the rounding from losing faint ones.
fn add_splat(pixel: vec2u, units: vec3f, dither: f32) {
    let first = 4u * film_index(pixel);
    for (var part = 0u; part < 3u; part++) {
        atomicAdd(&splat_sums[first + part], u32(units[part] + dither));
    }
    atomicStore(&splat_sums[first + 3u], 1u);
}

// Only the first thread to ask gets them.
fn take_splats(pixel: vec2u) -> vec3f {
    let first = 4u * film_index(pixel);
    var sums = vec3u(0u);
    if atomicExchange(&splat_sums[first + 3u], 0u) == 1u {
        for (var part = 0u; part < 3u; part++) {
            sums[part] = atomicExchange(&splat_sums[first + part], 0u);
        }
    }
    return vec3f(sums);
}

struct Trail {
    start_px: vec2f,
    travel_px: vec2f,
    skirt_share: f32,
    // Its whole light, in units of `unit_lux`.
    units: vec3f,
    unit_lux: f32,
    // Whether the media in front of each pixel are still to dim it.
    is_beyond: bool,
}

fn splat_side_px(skirt_share: f32) -> u32 {
    return select(3u, WIDEST_SPLAT_PX, skirt_share > 0.0);
}

// One row of pixels along a trail, which `id.z` picks. Pass 0 adds to their sums. Pass 1 goes the same way, and moves
// each sum to the film.
fn splat_trail(trail: Trail, id: vec3u) {
    let side = splat_side_px(trail.skirt_share);
    let steps = clamp(ceil(TRAIL_STEPS_PER_PX * length(trail.travel_px)), 1.0, MOST_TRAIL_STEPS);
    for (var step = 0.0; step < steps; step += 1.0) {
        let centre_px = trail.start_px + trail.travel_px * ((step + 0.5) / steps);
        let corner = vec2i(floor(centre_px + 0.5 - 0.5 * f32(side)));
        for (var index = 0u; index < side; index++) {
            let unwrapped = corner + vec2i(vec2u(index, id.z));
            let pixel = wrapped_pixel(unwrapped);
            if is_in_tile(pixel) && pass_number == 0u {
                let share = splat_kernel(vec2f(unwrapped) + 0.5 - centre_px, trail.skirt_share) / steps;
                add_splat(pixel, trail.units * share, unit_float(hash_cell(id, u32(step) * side + index)));
            } else if is_in_tile(pixel) {
                expose_splats(pixel, trail);
            }
        }
    }
}

fn expose_splats(pixel: vec2u, trail: Trail) {
    let sums = take_splats(pixel);
    if any(sums > vec3f(0.0)) {
        let passed = select(image_coverage(pixel), film[film_index(pixel)].a, trail.is_beyond);
        add_to_film(pixel, sums * (passed * trail.unit_lux / pixel_solid_angle_sr(pixel)));
    }
}
