// Single drops and flakes near the camera. Each class of size is a lattice that falls as one through the world, with
// a few of them in each cell.

import package::base::constants::{DROPS_EXPONENT, DROPS_SLOPE_PER_MM};
import package::base::world::camera_viewpoint;
import package::media::precipitation::{SNOW_KIND, precipitation_per_m, rate_mm_h};
import package::terrain::grid::{HAS_TERRAIN, terrain_height_m};

// Of each kind.
const DROP_SIZES = 4u;

struct DropClass {
    // The first cell that may be seen: its number, and its corner from the camera.
    first_cell: vec3u,
    cell_m: f32,
    corner_m: vec3f,
    // They fade out by this distance. It is 0 if the class is not drawn.
    range_m: f32,
    cells: vec3u,
    kind: u32,
    // Over the time that they are streaked for.
    travel_m: vec3f,
    seed: u32,
    // The least and the greatest.
    diameters_mm: vec2f,
}

struct Drops {
    classes: array<DropClass, 2u * DROP_SIZES>,
    streak_s: f32,
    // A longer exposure evens them out, and leaves this share of their contrast.
    contrast: f32,
}

@argument var<uniform> drops: Drops;

// A pixel that is wholly covered has this sum.
const COVER_UNITS = 65536.0;
// They start to fade at this share of their range.
const FADING_FROM = 0.5;

// The area that a class has in each cubic metre at the camera. Sizes are spread exponentially (Marshall and Palmer
// 1948;
// Gunn and Marshall 1958).
fn class_extinction_per_m(drop_class: DropClass, whole_per_m: f32) -> f32 {
    const FLAKES_SLOPE_PER_MM = 1.0;
    const FLAKES_EXPONENT = 0.25;
    let is_snow = drop_class.kind == SNOW_KIND;
    let slope_per_mm = select(DROPS_SLOPE_PER_MM, FLAKES_SLOPE_PER_MM, is_snow)
        * pow(rate_mm_h(drop_class.kind, whole_per_m), -select(DROPS_EXPONENT, FLAKES_EXPONENT, is_snow));
    let x = drop_class.diameters_mm * slope_per_mm;
    let larger = exp(-x) * (1.0 + x + 0.5 * x * x);
    return whole_per_m * (larger.x - larger.y);
}

fn extinction_at_camera_per_m(kind: u32) -> f32 {
    return precipitation_per_m(kind, vec2f(0.0), camera_viewpoint().height_m);
}

fn ground_under_m(point_m: vec2f) -> f32 {
    if HAS_TERRAIN {
        return max(terrain_height_m(point_m), 0.0);
    }
    return 0.0;
}
