// Takes each pixel's paths a few bounces further. Pass 0 starts them afresh.

import package::base::random::{even_pair, hash_cell, scramble};
import package::base::ray::ray_from;
import package::base::sampling::pass_number;
import package::base::spectrum::grey;
import package::base::world::world;
import package::camera::rays::{gaze_at, ray_along};
import package::film::tile::{film_index, is_in_tile, tile};
import package::reference::bounce::{Walker, bounce, mean_of};
import package::reference::collide::ray_onward;
import package::reference::paths::{Journey, journeys, tracing};
import package::reference::sampler::{dice, roll};

// Set to 1 by any pixel that has paths left.
var<storage, read_write> unfinished: atomic<u32>;

// Few enough that the loops of one pass stay within what every driver allows.
const BOUNCES_PER_PASS = 8u;
const MOST_BOUNCES = 4000u;
// A path lighter than this plays Russian roulette.
const LIGHTEST_PATH = 0.1;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(id.x, id.y + tile.first_row);
    if !is_in_tile(pixel) {
        return;
    }
    var journey = journeys[film_index(pixel)];
    if pass_number == 0u {
        journey = Journey();
    }
    dice = journey.dice;
    var walker = Walker(ray_from(0.0, journey.direction, world.radius_m, 0.0), journey.weight, false, journey.radiance);
    walker.ray.origin_m = journey.origin_m;
    walker.ray = ray_onward(walker.ray, 0.0, journey.direction);
    walker.ray.height_m = journey.height_m;

    for (var count = 0u; count < BOUNCES_PER_PASS && (journey.bounces > 0u || journey.paths < tracing.paths_per_pixel); count++) {
        if journey.bounces == 0u {
            dice = scramble(hash_cell(vec3u(pixel, tile.sample_index), tracing.seed) ^ scramble(journey.paths));
            let gaze = gaze_at(vec2f(pixel) + fract(even_pair(journey.paths) + 0.5));
            var ray = ray_along(gaze);
            ray.spread_rad *= 0.5;
            walker = Walker(ray, grey(1.0), true, walker.radiance);
            journey.paths++;
        }
        bounce(&walker);
        journey.bounces++;
        let survival = min(mean_of(walker.weight) / LIGHTEST_PATH, 1.0);
        walker.weight *= 1.0 / max(survival, 1e-20);
        if !(roll() < survival) || journey.bounces == MOST_BOUNCES {
            journey.bounces = 0u;
        }
    }

    let ray = walker.ray;
    journeys[film_index(pixel)] = Journey(walker.weight, ray.origin_m, ray.height_m, ray.direction, dice, walker.radiance, journey.paths, journey.bounces);
    if journey.bounces > 0u || journey.paths < tracing.paths_per_pixel {
        atomicStore(&unfinished, 1u);
    }
}
