// Where a ray meets the heightmap.

import package::base::math::{along_axis, heading_of, safe_sqrt, square};
import package::base::ray::{NO_HIT_M, Ray, crossings_m, footprint_at, height_at, point_at};
import package::terrain::grid::{grid_height_m, grid_place, terrain, terrain_height_m, terrain_peak_m};

const MOST_TERRAIN_STEPS = 600u;
const FIRST_LEVEL = 2;
// Among the peaks, a step is this many cells or this many footprints.
const CREEP_CELLS = 0.7;
const CREEP_FOOTPRINTS = 1.5;
// Steps lengthen as they run out, by this share of the distance for the square of their count.
const CREEP_GROWTH = 1e-7;
// A fan that rises goes no lower than this share of the way to the horizon.
const FAN_FLOOR = 0.9;
const REFINEMENTS = 4u;

// The part of a ray that passes over the terrain's circle.
fn over_terrain_m(ray: Ray) -> vec2f {
    let speed = max(length(ray.direction.xy), 1e-6);
    let centre_m = along_axis(terrain.centre_m - ray.origin_m.xy, heading_of(ray.direction.xy));
    let half_chord_m = safe_sqrt(square(terrain.radius_m) - square(centre_m.y));
    return (centre_m.x + vec2f(-half_chord_m, half_chord_m)) / speed;
}

struct Skyline {
    // Where the ray meets the land or, if it passes over, the land that is nearest in angle.
    t_m: f32,
    // How far the skyline stands above the ray, as an angle.
    lift: f32,
}

// Follows a fan of rays, from `give` below this one to `give` above it, as far as `to_m`. The lowest
// that is still clear is the one that is marched. `t_m` is for the one that is `aim` above this one.
fn find_skyline(ray: Ray, from_m: f32, to_m: f32, give: f32, aim: f32) -> Skyline {
    let speed = max(length(ray.direction.xy), 1e-6);
    let range_m = over_terrain_m(ray);
    let end_m = min(range_m.y, to_m);
    let top_level = i32(firstTrailingBit(terrain.peak_blocks.x | terrain.peak_blocks.y));
    let highest_m = crossings_m(ray, terrain.top_m);
    var t_m = max(max(from_m, range_m.x), highest_m.x);
    var lift = -min(give, FAN_FLOOR * max(ray.rise, 0.0));
    var level = min(FIRST_LEVEL, top_level);
    // Distance and height over the land: of the last point, and of two between which the ray went in.
    var last = vec2f(t_m, 0.0);
    var above = last;
    var below = vec2f(NO_HIT_M, -1.0);
    var count = 0u;
    var is_done = t_m >= end_m;
    while !is_done {
        let place = grid_place(point_at(ray, t_m).xy);
        let height_m = height_at(ray, t_m) + lift * t_m;
        let clear_m = height_m - grid_height_m(place);
        let descent = -(ray.rise + lift + t_m / ray.planet_radius_m);
        if clear_m < 0.0 {
            if lift <= aim {
                above = last;
                below = vec2f(t_m, clear_m);
            }
            lift -= clear_m / max(t_m, 1e-3) - 1e-9;
        }
        last = vec2f(t_m, max(clear_m, 0.0));

        let over_peaks_m = height_m - terrain_peak_m(place.cell, u32(level));
        let across_block_m = f32(2 << u32(level)) * terrain.cell_m / speed;
        let leap_m = min(across_block_m, over_peaks_m / max(descent, 1e-9));
        level = clamp(level + select(-1, 1, leap_m == across_block_m), 0, top_level);
        let least_m = max(CREEP_FOOTPRINTS * footprint_at(ray, t_m), t_m * square(f32(count)) * CREEP_GROWTH);
        let creep_m = max(CREEP_CELLS * terrain.cell_m / speed, least_m);
        count++;
        is_done =
            lift > give || t_m >= end_m || count == MOST_TERRAIN_STEPS || (height_m > terrain.top_m && descent < 0.0);
        t_m = min(t_m + max(leap_m, creep_m), end_m);
    }

    // False position.
    let offset = min(lift, aim);
    for (var turn = 0u; turn < REFINEMENTS && below.x < NO_HIT_M; turn++) {
        let middle_m = mix(above.x, below.x, clamp(above.y / (above.y - below.y), 0.02, 0.98));
        let ground_m = terrain_height_m(point_at(ray, middle_m).xy);
        let middle = vec2f(middle_m, height_at(ray, middle_m) + offset * middle_m - ground_m);
        above = select(above, middle, middle.y >= 0.0);
        below = select(below, middle, middle.y < 0.0);
    }
    let hit_m = mix(above.x, below.x, above.y / (above.y - below.y));
    return Skyline(select(hit_m, NO_HIT_M, below.x == NO_HIT_M), lift);
}

// NO_HIT_M if the ray meets no terrain between `from_m` and `to_m`.
fn march_terrain_m(ray: Ray, from_m: f32, to_m: f32) -> f32 {
    return find_skyline(ray, from_m, to_m, 0.0, 0.0).t_m;
}
