// A path's random walk through cloud. Cloud is white and its hops are short, so the walk needs no spectra, no surfaces
// and no air, and is many times quicker than a whole bounce.
//
// It stays unbiased. A hop of optical depth d in the densest air is taken here with the chance exp(-d). Otherwise it is
// handed back, and `bounce` counts all that the hop does beyond that share.

import package::base::random::scramble;
import package::base::ray::{NO_HIT_M, Ray, height_at};
import package::base::sampler::{random, rng_state, sample_cone};
import package::media::list::{is_cloud, medium_phase, sample_medium_phase};
import package::reference::reservoir::mean_of;
import package::reference::search::{
    NO_MEDIUM, Search, floor_distance_m, is_in_bound, search_along, take_next_bound, take_next_medium, take_step,
};
import package::reference::vertex::ray_onward;

// What its search is for.
const WALK_DONE = 0u;
// The path's next collision.
const FLYING = 1u;
// The shadow on the walk's own last vertex.
const SHADING = 2u;
// One shadow and no more.
const ONLY_SHADING = 3u;

// A vertex whose phase function toward the light is less than this only sometimes looks for its shadow.
const SURE_PHASE = 0.1;
const MOST_SCATTERINGS = 20000u;
// Only rounding could keep a walk going for so long.
const MOST_WALK_STEPS = 200000u;

struct Walk {
    search: Search,
    to_light: vec3f,
    stage: u32,
    // While it is shading: the direction of the next hop, and what the vertex adds if it is lit.
    onward: vec3f,
    unshaded: f32,
    // The radiance per lux of all its lit vertices. One of them, picked by its share, says what the beam's lux is.
    lit_m: vec3f,
    lit_height_m: f32,
    per_lux: f32,
    // The chance that its last hop had of not being handed back.
    walked_share: f32,
    // Of the whole path.
    scatterings: u32,
    steps: u32,
    rng_state: u32,
}

// Where hops may be taken.
struct Walkway {
    // No surface is higher.
    lowest_m: f32,
    // Of the air and its fog, from there to the clouds' tops, at any wavelength.
    extinction_per_m: f32,
    longest_hop_m: f32,
}

fn walk_of(search: Search, stage: u32, to_light: vec3f) -> Walk {
    var walk: Walk;
    walk.search = search;
    walk.stage = stage;
    walk.to_light = to_light;
    walk.rng_state = scramble(rng_state ^ 0x5bd1e995u);
    _ = random();
    return walk;
}

// Scatters in a cloud, at the origin of a ray that is still headed as it arrived.
fn scatter_walk(walk: ptr<function, Walk>, medium: u32, direction: vec3f) {
    let phase = mean_of(medium_phase(medium, distance(direction, (*walk).to_light)));
    (*walk).onward = sample_cone(direction, sample_medium_phase(medium));
    (*walk).unshaded = max(phase, SURE_PHASE);
    (*walk).stage = select(FLYING, SHADING, random() * SURE_PHASE < phase);
    (*walk).scatterings++;
}

// The search that its stage calls for, from a point of a ray.
fn aim_walk(walk: ptr<function, Walk>, ray: Ray, t_m: f32, medium: u32) {
    let is_shading = (*walk).stage == SHADING;
    let onward = ray_onward(ray, t_m, select((*walk).onward, (*walk).to_light, is_shading));
    (*walk).search = search_along(onward, select(floor_distance_m(onward), NO_HIT_M, is_shading), medium);
}

fn end_search(walk: ptr<function, Walk>, walkway: Walkway) {
    let search = (*walk).search;
    let stage = (*walk).stage;
    let chance = random();
    (*walk).stage = WALK_DONE;
    if stage == SHADING {
        let added = select(0.0, (*walk).unshaded, search.nearest == NO_MEDIUM);
        (*walk).per_lux += added;
        if chance * (*walk).per_lux < added {
            (*walk).lit_m = search.ray.origin_m;
            (*walk).lit_height_m = search.ray.height_m;
        }
        (*walk).stage = FLYING;
    } else if stage == FLYING {
        let may_walk = is_cloud(search.nearest) && search.peak_m == 0.0 && search.nearest_m < walkway.longest_hop_m
            && min(search.ray.height_m, height_at(search.ray, search.nearest_m)) > walkway.lowest_m
            && (*walk).scatterings < MOST_SCATTERINGS;
        (*walk).walked_share = select(0.0, exp(-walkway.extinction_per_m * search.nearest_m), may_walk);
        if chance < (*walk).walked_share {
            scatter_walk(walk, search.nearest, search.ray.direction);
        }
    }
    if (*walk).stage != WALK_DONE {
        let is_flown = stage == FLYING;
        aim_walk(
            walk, search.ray, select(0.0, search.nearest_m, is_flown), select(search.first, search.nearest, is_flown),
        );
    }
}

// Looks at one more point of one medium.
fn step_walk(walk: ptr<function, Walk>, walkway: Walkway) {
    while !is_in_bound((*walk).search) && (*walk).stage != WALK_DONE {
        var search = (*walk).search;
        if search.medium == NO_MEDIUM {
            // Any collision at all settles a shadow.
            let is_settled = (*walk).stage != FLYING && search.nearest != NO_MEDIUM;
            if is_settled || !take_next_medium(&search) {
                end_search(walk, walkway);
                search = (*walk).search;
            }
        }
        if (*walk).stage != WALK_DONE {
            take_next_bound(&search);
        }
        (*walk).search = search;
    }
    if (*walk).stage != WALK_DONE {
        var search = (*walk).search;
        take_step(&search);
        (*walk).search = search;
        (*walk).steps++;
        (*walk).stage = select((*walk).stage, WALK_DONE, (*walk).steps == MOST_WALK_STEPS);
    }
}
