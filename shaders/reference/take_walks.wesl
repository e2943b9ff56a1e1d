// Takes the waiting walks further. A thread that has finished one takes the next.

import package::atmosphere::air::{profile_at, scaled_depth};
import package::base::sampler::rng_state;
import package::base::sampling::pass_number;
import package::clouds::layer::{cloud_count, cloudscape};
import package::reference::air::fog_scattering;
import package::reference::paths::{WALKS_PER_SLOT, path_records, tracing};
import package::reference::sums::{TAKEN_WALKS, WAITING_WALKS, path_sums};
import package::reference::walk::{WALK_DONE, Walk, Walkway, step_walk};

// Between two looks for another walk.
const STEPS_PER_STINT = 6u;
// A walk that takes longer waits for the next pass. So does one that no thread has time for: all the loops of a pass
// must stay within what every driver allows, and each placed cloud adds to them.
const STINTS_PER_WALK = 40u;
const STINTS_PER_THREAD = 600u;
const CLOUDS_PER_HALVING = 6u;

// Longer hops are left to whole bounces, which find the air's light with less noise.
const DEEPEST_HOP = 0.25;
const LONGEST_HOP_M = 3000.0;

fn air_extinction_per_m(height_m: f32) -> f32 {
    let of_air = scaled_depth(profile_at(height_m).densities) + fog_scattering(height_m);
    let most = max(of_air[0], of_air[1]);
    return max(max(most.x, most.y), max(most.z, most.w));
}

fn scene_walkway() -> Walkway {
    // Ozone and the stratosphere's aerosol thicken with height, but never by this much.
    const MARGIN = 1.1;
    let lowest_m = max(tracing.surface_top_m, cloudscape.base_m);
    let extinction_per_m = MARGIN * max(air_extinction_per_m(lowest_m), air_extinction_per_m(cloudscape.top_m));
    return Walkway(lowest_m, extinction_per_m, min(DEEPEST_HOP / extinction_per_m, LONGEST_HOP_M));
}

@compute @workgroup_size(64)
fn main() {
    let walkway = scene_walkway();
    let parity = pass_number % 2u;
    let waiting = atomicLoad(&path_sums[WAITING_WALKS + parity]);
    let crowding = 1u + cloud_count() / CLOUDS_PER_HALVING;
    var walk: Walk;
    var index = 0u;
    var stints = 0u;
    var stints_left = 0u;
    var is_busy = atomicLoad(&path_sums[TAKEN_WALKS + parity]) < waiting;
    while is_busy {
        if stints_left == 0u {
            let place = atomicAdd(&path_sums[TAKEN_WALKS + parity], 1u);
            is_busy = place < waiting;
            if is_busy {
                index = path_records[place / WALKS_PER_SLOT].queue[place % WALKS_PER_SLOT];
                walk = path_records[index / WALKS_PER_SLOT].walks[index % WALKS_PER_SLOT];
                rng_state = walk.rng_state;
                stints_left = 1u + STINTS_PER_WALK / crowding;
            }
        }
        var steps = select(STEPS_PER_STINT, 0u, is_busy);
        while steps < STEPS_PER_STINT && walk.stage != WALK_DONE {
            step_walk(&walk, walkway);
            steps++;
        }
        stints++;
        stints_left = select(stints_left - 1u, 0u, walk.stage == WALK_DONE);
        if is_busy && stints_left == 0u {
            walk.rng_state = rng_state;
            path_records[index / WALKS_PER_SLOT].walks[index % WALKS_PER_SLOT] = walk;
            is_busy = stints < STINTS_PER_THREAD / crowding;
        }
    }
}
