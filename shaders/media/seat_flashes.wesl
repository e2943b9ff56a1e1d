// Draws one of many places for each flash, with a chance that grows steeply with the cloud there.

import package::base::constants::FLASH_REACH_M;
import package::base::math::{TAU, unit_circle};
import package::base::random::{hash_cell, scramble, unit_float, unit_triple};
import package::base::ray::NO_HIT_M;
import package::base::world::world;
import package::clouds::depth::{depth_overhead, ray_upward};
import package::clouds::layer::{CLOUD_LAYERS, HAS_PLACED_CLOUDS, cloudscape, next_cloud};

var<uniform> flash_seeds: vec4u;
// East and north of the camera.
var<storage, read_write> flash_seats_out: array<vec2f>;
var<workgroup> best_bid: atomic<u32>;

const SEATS = 256u;

// Its last bits are the thread's number, so no two are alike.
fn bid_for(point_m: vec2f, seed: u32, thread: u32) -> u32 {
    const STEEPNESS = 6.0;
    let upward = ray_upward(vec3f(point_m, -0.5 * dot(point_m, point_m) / world.radius_m));
    let whole_m = vec2f(0.0, NO_HIT_M);
    var depth = 1.0;
    var index = next_cloud(0u, upward, whole_m);
    while index < cloudscape.count {
        depth += depth_overhead(index, upward);
        index = next_cloud(index + 1u, upward, whole_m);
    }
    // The greatest of such sums is a draw by weight (Gumbel 1954).
    let bid = STEEPNESS * log(depth) - log(-log(1e-7 + 0.999999 * unit_float(scramble(seed))));
    return u32(max(bid + 4.0, 0.0) * 1000.0) * SEATS + thread;
}

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let seed = hash_cell(vec3u(thread, 0u, 0u), flash_seeds[group.z]);
    let draws = unit_triple(seed);
    let in_disc = unit_circle(TAU * draws.x) * sqrt(draws.y);
    var point_m = cloudscape.place_m.xy + FLASH_REACH_M * in_disc;
    // A placed storm has its own, however far off it is.
    if HAS_PLACED_CLOUDS && thread % 4u == 0u {
        let ball_m = cloudscape.balls_m[CLOUD_LAYERS + scramble(seed) % (cloudscape.count - CLOUD_LAYERS)];
        point_m = ball_m.xy + 0.5 * ball_m.w * in_disc;
    }
    let bid = bid_for(point_m, seed, thread);
    if thread == 0u {
        atomicStore(&best_bid, 0u);
    }
    workgroupBarrier();
    atomicMax(&best_bid, bid);
    workgroupBarrier();
    if bid == atomicLoad(&best_bid) {
        flash_seats_out[group.z] = point_m;
    }
}
