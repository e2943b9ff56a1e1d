// Takes each pixel's paths a few bounces further. Pass 0 starts them afresh.

import package::base::random::{even_pair, hash_cell, scramble};
import package::base::ray::ray_from;
import package::base::sampler::{random, rng_state};
import package::base::sampling::pass_number;
import package::base::spectrum::grey;
import package::base::world::world;
import package::camera::rays::{differential_at, ray_along};
import package::film::tile::{film_index, is_in_tile, tile};
import package::reference::bounce::bounce;
import package::reference::paths::{PathState, PathVertex, path_states, tracing, unfinished_out};
import package::reference::reservoir::mean_of;
import package::reference::track::ray_onward;

// Few enough that the loops of one pass stay within what every driver allows.
const BOUNCES_PER_PASS = 8u;
const MOST_BOUNCES = 4000u;
// A path lighter than this plays Russian roulette.
const LIGHTEST_PATH = 0.1;

fn is_unfinished(state: PathState) -> bool {
    return state.bounces > 0u || state.paths < tracing.paths_per_pixel;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(id.x, id.y + tile.first_row);
    if !is_in_tile(pixel) {
        return;
    }
    var state = path_states[film_index(pixel)];
    if pass_number == 0u {
        state = PathState();
    }
    rng_state = state.rng_state;
    var vertex =
        PathVertex(ray_from(0.0, state.direction, world.radius_m, 0.0), state.throughput, false, state.radiance);
    vertex.ray.origin_m = state.origin_m;
    vertex.ray = ray_onward(vertex.ray, 0.0, state.direction);
    vertex.ray.height_m = state.height_m;

    for (var count = 0u; count < BOUNCES_PER_PASS && is_unfinished(state); count++) {
        if state.bounces == 0u {
            rng_state = scramble(hash_cell(vec3u(pixel, tile.sample_index), tracing.seed) ^ scramble(state.paths));
            let differential = differential_at(vec2f(pixel) + fract(even_pair(state.paths) + 0.5));
            var ray = ray_along(differential);
            ray.spread_rad *= 0.5;
            vertex = PathVertex(ray, grey(1.0), true, vertex.radiance);
            state.paths++;
        }
        bounce(&vertex);
        state.bounces++;
        let survival = min(mean_of(vertex.throughput) / LIGHTEST_PATH, 1.0);
        vertex.throughput *= 1.0 / max(survival, 1e-20);
        if !(random() < survival) || state.bounces == MOST_BOUNCES {
            state.bounces = 0u;
        }
    }

    let ray = vertex.ray;
    path_states[film_index(pixel)] = PathState(
        vertex.throughput,
        ray.origin_m,
        ray.height_m,
        ray.direction,
        rng_state,
        vertex.radiance,
        state.paths,
        state.bounces,
    );
    if is_unfinished(state) {
        textureStore(unfinished_out, vec2u(0u), vec4f(1.0));
    }
}
