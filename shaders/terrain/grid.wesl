// The heightmap. Beyond its edges the land is its mirror image, sinking to the floor or under the sea.

import package::base::sampling::clamped;

struct Terrain {
    // A quadratic from metres to places on the grid, which count from the camera's node.
    per_east_m: vec2f,
    per_north_m: vec2f,
    per_east2_m2: vec2f,
    per_both_m2: vec2f,
    per_north2_m2: vec2f,
    camera_place: vec2f,
    camera_node: vec2i,
    // A circle that holds all of it.
    centre_m: vec2f,
    radius_m: f32,
    top_m: f32,
    cell_m: f32,
    outer_m: f32,
    skirt_cells: f32,
    // Of the pyramid's first level. Both are powers of two, and its last level has a side of 1.
    peak_blocks: vec2u,
}

var<uniform> terrain: Terrain;
// Above the floor.
var terrain_heights: texture_2d<f32>;
// The map of the sky's openness, and after it the levels of the pyramid of peaks.
var<storage> terrain_maps: array<f32>;
const OPENNESS_SIDE = 384u;

override HAS_TERRAIN: bool;

struct GridPlace {
    cell: vec2i,
    within: vec2f,
    // How far it is off the grid, in cells.
    beyond: f32,
}

fn grid_place(point_m: vec2f) -> GridPlace {
    let bend = mat3x2f(terrain.per_east2_m2, terrain.per_both_m2, terrain.per_north2_m2) * (point_m.xxy * point_m.xyy);
    let place = terrain.camera_place + mat2x2f(terrain.per_east_m, terrain.per_north_m) * point_m + bend;
    let last = vec2i(textureDimensions(terrain_heights)) - 1;
    let cell = terrain.camera_node + vec2i(floor(place));
    let mirrored = clamp(min(max(cell, -1 - cell), 2 * last - 1 - cell), vec2i(0), last - 1);
    let from_middle = abs(vec2f(terrain.camera_node) + place - 0.5 * vec2f(last));
    let beyond = length(max(from_middle - 0.5 * vec2f(last + 1), vec2f(0.0)));
    return GridPlace(mirrored, select(1.0 - fract(place), fract(place), mirrored == cell), beyond);
}

// Samplers blend in steps of 1/256, which would make terraces, so this blends by hand.
fn grid_height_m(place: GridPlace) -> f32 {
    let nodes =
        textureGather(0, terrain_heights, clamped, vec2f(place.cell + 1) / vec2f(textureDimensions(terrain_heights)));
    let rows = mix(nodes.wx, nodes.zy, place.within.x);
    let height_m = mix(rows.x, rows.y, place.within.y);
    return min(height_m, mix(height_m, terrain.outer_m, smoothstep(0.0, terrain.skirt_cells, place.beyond)));
}

fn terrain_height_m(point_m: vec2f) -> f32 {
    return grid_height_m(grid_place(point_m));
}

// For the block of 2 << level cells that holds a cell: the greatest height within one block's width of it.
fn terrain_peak_m(cell: vec2i, level: u32) -> f32 {
    let size = terrain.peak_blocks >> vec2u(level);
    // Each level has a quarter of the blocks of the one before.
    let first = (terrain.peak_blocks.x * terrain.peak_blocks.y - size.x * size.y) / 3u * 4u;
    let block = vec2u(cell) >> vec2u(level + 1u);
    return terrain_maps[OPENNESS_SIDE * OPENNESS_SIDE + first + block.y * size.x + block.x];
}

// The rise per metre east and north, over at least a cell.
fn terrain_slope(point_m: vec2f, footprint_m: f32) -> vec2f {
    let step_m = vec2f(0.5 * max(terrain.cell_m, footprint_m), 0.0);
    let ahead = vec2f(terrain_height_m(point_m + step_m), terrain_height_m(point_m + step_m.yx));
    let behind = vec2f(terrain_height_m(point_m - step_m), terrain_height_m(point_m - step_m.yx));
    return (ahead - behind) / (2.0 * step_m.x);
}
