// Takes each slot whose walks are done one bounce further, and gives it its next walks.
// Pass 0 only clears the counters.

import package::atmosphere::air::{air, particle_phases};
import package::base::random::{even_pair, hash_cell, scramble};
import package::base::ray::{NO_HIT_M, Ray};
import package::base::sampler::{EVEN_DRAWS, even_draws, even_path, even_seed, random, rng_state};
import package::base::sampling::pass_number;
import package::base::spectrum::{LUMINANCE, grey, luminance_of, times, to_rgb};
import package::base::world::{LIGHT_COUNT, camera_viewpoint, world};
import package::camera::probe_rays::probe_ray;
import package::camera::rays::{camera, differential_at, image_coverage, ray_along};
import package::clouds::layer::cloudscape;
import package::reference::bounce::bounce;
import package::reference::paths::{PathSlot, WALKS_PER_SLOT, path_records, queue_walk, tracing};
import package::reference::reservoir::mean_of;
import package::reference::search::{HAS_COLLISIONS, NO_MEDIUM, floor_distance_m, search_along};
import package::reference::sums::{
    LAST_BUSY_PASS, NEXT_PATH, PATH_COUNTERS, TAKEN_WALKS, WAITING_WALKS, add_to_sums, path_sums,
};
import package::reference::vertex::{Connection, PathVertex, past_terrain, ray_onward, unclouded_lux};
import package::reference::walk::{FLYING, ONLY_SHADING, WALK_DONE, Walk, walk_of};

// Whether the cells are the texels of the light meter's probe, rather than the camera's.
override IS_FOR_PROBE: bool;

const MOST_BOUNCES = 4000u;
// A path lighter than this plays Russian roulette, and so does a connection with less than this share of the first
// bounce's.
const LIGHTEST_PATH = 0.1;
const LIGHTEST_CONNECTION = 0.25;

// The light that its last bounce found, now that the shadows are known.
fn settle_slot(slot: PathSlot, record: u32) {
    var lit = vec2f(1.0);
    if HAS_COLLISIONS {
        lit = vec2f(
            vec2u(
                path_records[record].walks[1].search.nearest, path_records[record].walks[2].search.nearest,
            ) == vec2u(NO_MEDIUM),
        );
    }
    let radiance = slot.found + slot.if_air_is_lit * lit.x + slot.if_end_is_lit * lit.y;
    if any(radiance != vec3f(0.0)) {
        add_to_sums(slot.found_for, radiance);
    }
}

// Returns what it adds if its shadow is clear.
fn connect(index: u32, connection: Connection, flown: Ray, medium: u32, first_cd_m2: f32) -> vec3f {
    let toward = ray_onward(flown, connection.t_m, world.lights[connection.light].direction);
    var radiance = connection.radiance * past_terrain(connection.light, toward.origin_m, toward.height_m);
    if HAS_COLLISIONS {
        let survival = min(dot(abs(radiance), LUMINANCE) / max(LIGHTEST_CONNECTION * first_cd_m2, 1e-37), 1.0);
        let survives = random() < survival;
        radiance = select(vec3f(0.0), radiance / survival, survives);
        if survives {
            path_records[index / WALKS_PER_SLOT].walks[index % WALKS_PER_SLOT] =
                walk_of(search_along(toward, NO_HIT_M, medium), ONLY_SHADING, toward.direction);
            queue_walk(index);
        }
    }
    return radiance;
}

// The forward peak of droplets ends a few degrees from a light, so most rays need not look for it.
fn may_see_peak(ray: Ray) -> bool {
    var may_see = cloudscape.has_ice == 1u;
    for (var light = 0u; light < LIGHT_COUNT; light++) {
        may_see = may_see
            || particle_phases(distance(ray.direction, world.lights[light].direction)).y > air.droplet_peak_floor;
    }
    return may_see;
}

// A walk gathers one light, picked mostly by how brightly each shines on the clouds' tops.
fn launch(slot: ptr<function, PathSlot>, index: u32, ray: Ray, medium: u32, scatterings: u32) {
    const LEAST_CHANCE = 0.1;
    (*slot).light = 0u;
    (*slot).light_weight = 1.0;
    if HAS_COLLISIONS && LIGHT_COUNT > 1u {
        let luxes = vec2f(
            luminance_of(unclouded_lux(world.lights[0], ray.origin_m, cloudscape.top_m)),
            luminance_of(unclouded_lux(world.lights[1], ray.origin_m, cloudscape.top_m)),
        );
        let second = clamp(luxes.y / max(luxes.x + luxes.y, 1e-37), LEAST_CHANCE, 1.0 - LEAST_CHANCE);
        (*slot).light = u32(random() < second);
        (*slot).light_weight = 1.0 / select(1.0 - second, second, (*slot).light == 1u);
    }
    if HAS_COLLISIONS {
        var search = search_along(ray, floor_distance_m(ray), medium);
        search.peak_m = select(0.0, NO_HIT_M, scatterings == 0u && may_see_peak(ray));
        var walk = walk_of(search, FLYING, world.lights[(*slot).light].direction);
        walk.scatterings = scatterings;
        path_records[index / WALKS_PER_SLOT].walks[index % WALKS_PER_SLOT] = walk;
        queue_walk(index);
    } else {
        path_records[index / WALKS_PER_SLOT].walks[index % WALKS_PER_SLOT].search.ray = ray;
    }
}

fn cell_seed(cell: u32) -> u32 {
    let place = vec2u(cell % tracing.cells.x, cell / tracing.cells.x + tracing.first_row_px / tracing.cell_px);
    return hash_cell(vec3u(place, u32(IS_FOR_PROBE)), tracing.seed);
}

// Takes the run's next path, if it has any left. Returns its ray.
fn start_path(slot: ptr<function, PathSlot>) -> Ray {
    var taken = tracing.path_count;
    if atomicLoad(&path_sums[NEXT_PATH]) < tracing.path_count {
        taken = atomicAdd(&path_sums[NEXT_PATH], 1u);
    }
    let cell = taken % (tracing.cells.x * tracing.cells.y);
    let number = tracing.first_path + taken / (tracing.cells.x * tracing.cells.y);
    (*slot).half_cell = 2u * cell + number % 2u;
    (*slot).number = number;
    (*slot).throughput = grey(1.0);
    (*slot).bounces = u32(taken < tracing.path_count);
    rng_state = scramble(cell_seed(cell) ^ scramble(number));

    let place = vec2u(cell % tracing.cells.x, cell / tracing.cells.x);
    let within = fract(even_pair(number) + 0.5);
    if IS_FOR_PROBE {
        return probe_ray((vec2f(place) + within) / vec2f(tracing.cells), camera_viewpoint().height_m, tracing.cells.x);
    }
    let corner = place * tracing.cell_px + vec2u(0u, tracing.first_row_px);
    let pixel = vec2f(corner) + within * vec2f(min(camera.size - corner, vec2u(tracing.cell_px)));
    (*slot).bounces *= u32(image_coverage(vec2u(pixel)) > 0.0);
    var ray = ray_along(differential_at(pixel));
    ray.spread_rad *= 0.5;
    return ray;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if pass_number == 0u {
        if id.x < PATH_COUNTERS {
            atomicStore(&path_sums[id.x], 0u);
        }
        return;
    }
    if id.x == 0u {
        atomicStore(&path_sums[WAITING_WALKS + 1u - pass_number % 2u], 0u);
        atomicStore(&path_sums[TAKEN_WALKS + 1u - pass_number % 2u], 0u);
    }
    let first_walk = WALKS_PER_SLOT * id.x;
    var is_waiting = id.x >= tracing.slots;
    for (var index = first_walk; index < first_walk + WALKS_PER_SLOT && HAS_COLLISIONS; index++) {
        if id.x < tracing.slots
            && path_records[index / WALKS_PER_SLOT].walks[index % WALKS_PER_SLOT].stage != WALK_DONE {
            is_waiting = true;
            queue_walk(index);
            atomicStore(&path_sums[LAST_BUSY_PASS], pass_number);
        }
    }
    if is_waiting {
        return;
    }

    var slot = path_records[id.x].slot;
    settle_slot(slot, id.x);
    slot.found = vec3f(0.0);
    slot.if_air_is_lit = vec3f(0.0);
    slot.if_end_is_lit = vec3f(0.0);
    slot.found_for = slot.half_cell;
    var is_busy = slot.bounces > 0u || atomicLoad(&path_sums[NEXT_PATH]) < tracing.path_count;
    var ray: Ray;
    var medium = NO_MEDIUM;
    var scatterings = 0u;
    if slot.bounces > 0u {
        var walk: Walk;
        if HAS_COLLISIONS {
            walk = path_records[id.x].walks[0];
        } else {
            walk.search.ray = path_records[id.x].walks[0].search.ray;
        }
        var vertex = PathVertex(walk.search.ray, slot.throughput, slot.bounces + walk.scatterings == 1u, vec3f(0.0));
        if HAS_COLLISIONS && walk.per_lux > 0.0 {
            let lux = unclouded_lux(world.lights[slot.light], walk.lit_m, walk.lit_height_m);
            vertex.radiance = to_rgb(times(slot.throughput, lux))
                * (walk.per_lux * slot.light_weight * past_terrain(slot.light, walk.lit_m, walk.lit_height_m));
        }
        rng_state = slot.rng_state;
        even_path = slot.number;
        even_seed = cell_seed(slot.half_cell / 2u);
        even_draws = select(0u, EVEN_DRAWS, vertex.is_from_camera);
        let made = bounce(&vertex, walk.search, walk.walked_share);
        even_draws = 0u;
        if slot.bounces == 1u {
            slot.first_cd_m2 = dot(abs(made.in_air.radiance) + abs(made.at_end.radiance), LUMINANCE);
        }
        slot.found = vertex.radiance;
        slot.if_air_is_lit = connect(first_walk + 1u, made.in_air, walk.search.ray, NO_MEDIUM, slot.first_cd_m2);
        slot.if_end_is_lit = connect(first_walk + 2u, made.at_end, walk.search.ray, made.medium, slot.first_cd_m2);

        let survival = min(mean_of(vertex.throughput) / LIGHTEST_PATH, 1.0);
        slot.throughput = vertex.throughput * (1.0 / max(survival, 1e-20));
        slot.bounces = select(0u, slot.bounces + 1u, random() < survival && slot.bounces < MOST_BOUNCES);
        ray = vertex.ray;
        medium = made.medium;
        scatterings = walk.scatterings + 1u;
    }
    if slot.bounces == 0u {
        ray = start_path(&slot);
        medium = NO_MEDIUM;
        scatterings = 0u;
    }
    if slot.bounces > 0u {
        launch(&slot, first_walk, ray, medium, scatterings);
        is_busy = true;
    }
    slot.rng_state = rng_state;
    path_records[id.x].slot = slot;
    if is_busy {
        atomicStore(&path_sums[LAST_BUSY_PASS], pass_number);
    }
}
