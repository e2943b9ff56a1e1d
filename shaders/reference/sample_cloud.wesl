// Examples for fitting the light of clouds. Each is a piece of cloud that some ray meets under some light: its
// surroundings, and what paths that scatter there find, in a world with nothing but that layer.

import package::base::math::{TAU, safe_sqrt, square, unit_circle};
import package::base::random::hash_cell;
import package::base::ray::{NO_HIT_M, Ray, ray_from};
import package::base::sampler::{random, rng_state, sample_cone};
import package::base::sampling::pass_number;
import package::base::spectrum::luminance_of;
import package::base::world::world;
import package::clouds::layer::{UNDIFFRACTED, cloud_layer, layer_stretch_m};
import package::clouds::march::{CloudPiece, march_piece};
import package::clouds::piece_light::piece_surroundings;
import package::clouds::surroundings::LOWEST_FITTED_SINE;
import package::media::cloud::cloud_phase;
import package::media::list::THIN_MEDIA;
import package::reference::search::{NO_MEDIUM, Search, search_along};
import package::reference::vertex::ray_onward;
import package::reference::walk::{
    ONLY_SHADING, SHADING, WALK_DONE, Walk, Walkway, aim_walk, scatter_walk, step_walk, walk_of,
};

struct CloudExample {
    measures: array<vec4f, 5>,
    // Radiance per lux, outside the diffraction peak; and the share of the paths that leave upward.
    scattered: f32,
    from_above: f32,
    // 0 if no ray met a cloud.
    weight: f32,
    // The part of that radiance which is worked out exactly, and so is not to be fitted.
    once: f32,
}

struct ExamplePath {
    piece: Ray,
    walk: Walk,
    paths: u32,
}

var<storage, read_write> cloud_examples: array<CloudExample>;
var<storage, read_write> example_paths: array<ExamplePath>;
// Any thread that has paths left sets its first texel to 1.
var unfinished_out: texture_storage_2d<r32float, write>;

const CLOUD_EXAMPLES = 98304u;
const PATHS_PER_EXAMPLE = 16u;
const STEPS_PER_PASS = 2048u;
// There is no air, and no surface but the ground.
const EMPTY_WORLD = Walkway(0.0, 0.0, NO_HIT_M);

fn sample_direction(least_sine: f32, power: f32) -> vec3f {
    let sine = mix(least_sine, 1.0, pow(random(), power));
    return vec3f(unit_circle(TAU * random()) * safe_sqrt(1.0 - sine * sine), sine);
}

fn first_collision(ray: Ray, end_m: f32) -> Search {
    var walk = walk_of(search_along(ray, end_m, NO_MEDIUM), ONLY_SHADING, ray.direction);
    while walk.stage != WALK_DONE {
        step_walk(&walk, EMPTY_WORLD);
    }
    return walk.search;
}

// From beneath the layer, or less often from above. Low rays and low lights are favoured, as pictures have more of
// them.
fn start_example(index: u32) {
    const TRIES = 12u;
    const FROM_ABOVE = 0.3;
    const TOWARD_LIGHT = 0.15;
    let layer = cloud_layer(0u);
    let light = sample_direction(LOWEST_FITTED_SINE, 1.5);
    var example = CloudExample();
    for (var count = 0u; count < TRIES && example.weight == 0.0; count++) {
        var direction = sample_direction(0.03, 1.6);
        var height_m = 0.5 * layer.base_m;
        if random() < TOWARD_LIGHT {
            direction = sample_cone(light, 1.0 - 0.15 * square(random()));
        } else if random() < FROM_ABOVE {
            direction.z = -direction.z;
            height_m = layer.base_m + layer.thickness_m;
        }
        var ray = ray_from(height_m, direction, world.radius_m, 1e-3);
        ray.origin_m += vec3f(0.3 * layer.map_m * (vec2f(random(), random()) - 0.5), 0.0);
        ray = ray_onward(ray, 0.0, direction);
        ray.spread_rad = 1e-3;
        let stretch_m = layer_stretch_m(layer, ray, 0.0, NO_HIT_M);
        let hit = first_collision(ray, stretch_m.y);
        var piece = CloudPiece(0.0, stretch_m.x, 0.0, 0u);
        var depth = 0.0;
        for (var turn = 0u; turn < 12u && hit.nearest != NO_MEDIUM && piece.end_m < hit.nearest_m; turn++) {
            depth += piece.depth;
            piece = march_piece(0u, ray, piece, vec2f(stretch_m.y), depth);
        }
        if piece.depth > 0.0 && piece.end_m >= hit.nearest_m {
            let around = piece_surroundings(0u, ray, piece, depth, light);
            let phase = luminance_of(cloud_phase(0u, distance(direction, light)));
            example = CloudExample(around.measures, 0.0, 0.0, 1.0, phase * exp(-UNDIFFRACTED * around.to_light));
            let start = ray_onward(ray, hit.nearest_m, direction);
            example_paths[index] = ExamplePath(start, walk_of(hit, WALK_DONE, light), 0u);
        }
    }
    cloud_examples[index] = example;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if pass_number == 0u {
        rng_state = hash_cell(id, cloud_layer(0u).seed);
        start_example(id.x);
        return;
    }
    var example = cloud_examples[id.x];
    var path = example_paths[id.x];
    var walk = path.walk;
    rng_state = walk.rng_state;
    var count = 0u;
    while count < STEPS_PER_PASS && example.weight > 0.0 && path.paths < PATHS_PER_EXAMPLE {
        if walk.stage == WALK_DONE {
            walk = walk_of(walk.search, WALK_DONE, walk.to_light);
            scatter_walk(&walk, THIN_MEDIA, path.piece.direction);
            aim_walk(&walk, path.piece, 0.0, THIN_MEDIA);
        }
        step_walk(&walk, EMPTY_WORLD);
        // What the layer does to a low light far beyond the horizon is not for the fit to learn.
        if walk.stage == SHADING {
            let within_m = layer_stretch_m(cloud_layer(0u), walk.search.ray, 0.0, NO_HIT_M).y;
            walk.search.nearest_m = min(walk.search.nearest_m, within_m);
        }
        if walk.stage == WALK_DONE {
            example.scattered += walk.per_lux / f32(PATHS_PER_EXAMPLE);
            example.from_above += f32(walk.search.ray.rise > 0.0) / f32(PATHS_PER_EXAMPLE);
            path.paths++;
        }
        count++;
    }
    walk.rng_state = rng_state;
    cloud_examples[id.x] = example;
    example_paths[id.x] = ExamplePath(path.piece, walk, path.paths);
    if example.weight > 0.0 && path.paths < PATHS_PER_EXAMPLE {
        textureStore(unfinished_out, vec2u(0u), vec4f(1.0));
    }
}
