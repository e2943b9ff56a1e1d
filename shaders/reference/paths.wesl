// The paths that are under way. Each has a slot, which takes the next path as soon as it is free, so that all threads
// stay busy. `trace` and `take_walks` take turns on them. A path's numbers depend only on its cell and its number.

import package::base::sampling::pass_number;
import package::base::spectrum::Spectrum;
import package::reference::sums::{WAITING_WALKS, path_sums};
import package::reference::walk::Walk;

// A slot's walks: its flight, and the shadows of its two connections.
const WALKS_PER_SLOT = 3u;

struct PathSlot {
    throughput: Spectrum,
    // What the last bounce found, and what it finds too if each shadow is clear. It is for the sums at `found_for`.
    found: vec3f,
    found_for: u32,
    if_air_is_lit: vec3f,
    // Twice the number of the path's cell, and 1 more for every other path.
    half_cell: u32,
    if_end_is_lit: vec3f,
    // 0 if the slot has no path.
    bounces: u32,
    // Of the light that its walk gathers, the number and one over the chance.
    light: u32,
    light_weight: f32,
    // The luminance of its first bounce's connections. Later ones are judged against it.
    first_cd_m2: f32,
    number: u32,
    rng_state: u32,
}

// A run of paths over a grid of cells, each of which is a square of pixels.
struct Tracing {
    cells: vec2u,
    first_row_px: u32,
    cell_px: u32,
    // Of each cell's paths, the first that is in this run. The count is of all cells together.
    first_path: u32,
    path_count: u32,
    slots: u32,
    seed: u32,
    // No surface is higher.
    surface_top_m: f32,
}

@argument var<uniform> tracing: Tracing;
// One buffer holds all three, as a kernel can have few.
struct PathRecord {
    slot: PathSlot,
    walks: array<Walk, WALKS_PER_SLOT>,
    // Its part of the queue of the walks that are waiting.
    queue: array<u32, WALKS_PER_SLOT>,
}

@argument var<storage, read_write> path_records: array<PathRecord>;

fn queue_walk(index: u32) {
    let place = atomicAdd(&path_sums[WAITING_WALKS + pass_number % 2u], 1u);
    path_records[place / WALKS_PER_SLOT].queue[place % WALKS_PER_SLOT] = index;
}
