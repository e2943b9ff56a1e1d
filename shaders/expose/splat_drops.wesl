// Sums how much of each pixel the drops and flakes of one class cover. A thread does one cell, and `pass_number` is
// the class.

import package::base::gaussian::{normal_density, normal_share};
import package::base::math::{PI, TAU, along_axis, heading_of, square};
import package::base::random::{hash_cell, scramble, unit_float, unit_triple};
import package::base::sampling::pass_number;
import package::base::world::camera_viewpoint;
import package::camera::rays::{
    PARALLEL, PROJECTION, area_per_sr_m2, camera, differential_at, is_near_frame, pixel_of_point, solid_angle_sr,
    travel_between,
};
import package::film::drops::{
    COVER_UNITS, DropClass, FADING_FROM, class_extinction_per_m, drops, extinction_at_camera_per_m, ground_under_m,
};
import package::film::splat::{add_splat, wrapped_pixel};
import package::film::tile::is_in_tile;
import package::media::precipitation::{DROPS_PERIOD_S, HAS_SNOW, SNOW_KIND, rainfall};

// The lens blurs what is close by as a hole this wide would, when it is focused far off.
const APERTURE_M = 0.004;
// What is closer than this fades out, and so does a streak that is wider or longer than this.
const NEAREST_M = 0.35;
const LARGEST_PX = vec2f(10.0, 420.0);
const MOST_IN_A_CELL = 24.0;

// Flakes sway from side to side as they fall.
fn sway_m(bits: u32, after_s: f32) -> vec3f {
    const REACH_M = 0.09;
    // In the clock's period.
    const LEAST_SWAYS = 40u;
    let sways = LEAST_SWAYS + (vec2u(bits, bits >> 8u) & vec2u(63u));
    let turns =
        vec2f(unit_float(bits + sways.x * rainfall.clock), unit_float(scramble(bits) + sways.y * rainfall.clock));
    return vec3f(REACH_M * sin(TAU * (turns + vec2f(sways) * (after_s / DROPS_PERIOD_S))), 0.0);
}

struct Streak {
    start_px: vec2f,
    travel_px: vec2f,
    // Of its blur.
    deviation_px: f32,
    // Its area in pixels, as rain, as snow, and times how much brighter than usual it is.
    areas_px: vec3f,
}

// It is walked along its longer axis, a short row of pixels at a time.
fn splat_streak(streak: Streak, bits: u32) {
    const REACH = 2.3;
    let is_steep = abs(streak.travel_px.y) > abs(streak.travel_px.x);
    let start = select(streak.start_px, streak.start_px.yx, is_steep);
    let travel = select(streak.travel_px, streak.travel_px.yx, is_steep);
    let axis = heading_of(travel);
    let length_px = max(length(travel), 0.3 * streak.deviation_px);
    let margin_px = REACH * streak.deviation_px;
    let width = u32(ceil(2.0 * margin_px / abs(axis.x)));
    let first = floor(min(start.x, start.x + travel.x) - margin_px + 0.5);
    let count = width * u32(ceil(abs(travel.x) + 2.0 * margin_px));
    for (var index = 0u; index < count; index++) {
        let major = first + f32(index / width);
        let middle = start.y + (major + 0.5 - start.x) * axis.y / axis.x;
        let place = vec2f(major, floor(middle - 0.5 * f32(width) + 0.5) + f32(index % width));
        let offset = along_axis(place + 0.5 - start, axis) / streak.deviation_px;
        let share = (normal_share(offset.x) - normal_share(offset.x - length_px / streak.deviation_px)) / length_px
            * normal_density(offset.y) / streak.deviation_px;
        let pixel = wrapped_pixel(vec2i(select(place, place.yx, is_steep)));
        if is_in_tile(pixel) {
            add_splat(pixel, streak.areas_px * (max(share, 0.0) * COVER_UNITS), unit_float(scramble(bits + index)));
        }
    }
}

// `presence` goes from 0 to 1 as the rate comes to call for it.
fn splat_drop(drop_class: DropClass, corner_m: vec3f, bits: u32, presence: f32) {
    // A pixel's own blur.
    const LEAST_DEVIATION_PX = 0.45;
    // Each falls a little aslant of the rest, by up to this share of its way.
    const SCATTER = 0.05;
    let is_snow = drop_class.kind == SNOW_KIND;
    let draws = unit_triple(scramble(bits + 1u));
    var start_m = corner_m + unit_triple(bits) * drop_class.cell_m;
    var end_m = start_m + drop_class.travel_m + vec3f(SCATTER * drop_class.travel_m.z * (2.0 * draws.yz - 1.0), 0.0);
    if HAS_SNOW && is_snow {
        start_m += sway_m(bits, 0.0);
        end_m += sway_m(bits, drops.streak_s);
    }
    let distance_m = select(length(start_m), dot(start_m, camera.axes[1]), PROJECTION == PARALLEL);
    let start = pixel_of_point(start_m);
    let end = pixel_of_point(end_m);
    let travel_px = travel_between(start.pixel, end.pixel);
    let is_aloft = camera_viewpoint().height_m + end_m.z > ground_under_m(end_m.xy);
    if distance_m > drop_class.range_m || distance_m < 0.5 * NEAREST_M || !is_aloft || !start.is_seen || !end.is_seen
        || !is_near_frame(start.pixel, travel_px, 3.0 * LARGEST_PX.x) {
        return;
    }
    let pixel_m = sqrt(solid_angle_sr(differential_at(start.pixel)) * area_per_sr_m2(distance_m));
    let diameter_m = 1e-3 * sqrt(mix(square(drop_class.diameters_mm.x), square(drop_class.diameters_mm.y), draws.x));
    let blur_m = length(vec2f(diameter_m, APERTURE_M * f32(PROJECTION != PARALLEL)));
    let deviation_px = length(vec2f(0.25 * blur_m / pixel_m, LEAST_DEVIATION_PX));
    let size = max(deviation_px / LARGEST_PX.x, length(travel_px) / LARGEST_PX.y);
    let shown = presence * smoothstep(0.5 * NEAREST_M, NEAREST_M, distance_m) * (1.0 - smoothstep(0.6, 1.0, size))
        * (1.0 - smoothstep(FADING_FROM, 1.0, distance_m / drop_class.range_m));
    if shown > 0.0 {
        let area_px = shown * 0.25 * PI * square(diameter_m / pixel_m);
        // As it wobbles or tumbles, each catches more or less of the light.
        let gain = 1.0 + select(0.6, 0.35, is_snow) * (draws.y + draws.z - 1.0);
        splat_streak(
            Streak(start.pixel, travel_px, deviation_px, area_px * vec3f(f32(!is_snow), f32(is_snow), gain)), bits,
        );
    }
}

@compute @workgroup_size(4, 4, 2)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let drop_class = drops.classes[pass_number];
    let mean_area_m2 = 0.125e-6 * PI * dot(drop_class.diameters_mm, drop_class.diameters_mm);
    let per_m3 = class_extinction_per_m(drop_class, extinction_at_camera_per_m(drop_class.kind)) / mean_area_m2;
    let expected = min(per_m3 * pow(drop_class.cell_m, 3.0), MOST_IN_A_CELL) * f32(all(id < drop_class.cells));
    let corner_m = drop_class.corner_m + vec3f(id) * drop_class.cell_m;
    let seed = hash_cell(drop_class.first_cell + id, drop_class.seed);
    // Each has a number of its own, and is there if so many are expected.
    var number = unit_float(seed);
    while number < expected {
        splat_drop(
            drop_class, corner_m, scramble(seed + 2u * u32(number) + 2u), saturate(20.0 * (1.0 - number / expected)),
        );
        number += 1.0;
    }
}
