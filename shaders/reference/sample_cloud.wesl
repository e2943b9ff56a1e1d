// Examples for fitting the light of clouds. Each is a piece of cloud that some ray meets under some light: its
// surroundings, and what paths that scatter there find, in a world with nothing but that layer.

import package::base::math::{TAU, safe_sqrt, square, unit_circle};
import package::base::random::hash_cell;
import package::base::ray::{NO_HIT_M, Ray, crossings_m, ray_from};
import package::base::sampler::{random, rng_state, sample_cone};
import package::base::sampling::pass_number;
import package::base::spectrum::luminance_of;
import package::base::world::world;
import package::clouds::layer::{UNDIFFRACTED, cloud_layer, layer_stretch_m};
import package::clouds::march::{CloudPiece, march_piece};
import package::clouds::piece_light::piece_surroundings;
import package::media::cloud::{cloud_phase, sample_cloud_phase};
import package::reference::paths::unfinished_out;
import package::reference::track::{NO_MEDIUM, collide, ray_onward};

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
    ray: Ray,
    light: vec3f,
    paths: u32,
    rng_state: u32,
}

var<storage, read_write> cloud_examples: array<CloudExample>;
var<storage, read_write> example_paths: array<ExamplePath>;

const CLOUD_EXAMPLES = 98304u;
const PATHS_PER_EXAMPLE = 16u;
const SCATTERINGS_PER_PASS = 16u;

fn sample_direction(least_sine: f32, power: f32) -> vec3f {
    let sine = mix(least_sine, 1.0, pow(random(), power));
    return vec3f(unit_circle(TAU * random()) * safe_sqrt(1.0 - sine * sine), sine);
}

// From beneath the layer, or less often from above. Low rays and low lights are favoured, as pictures have more of
// them.
fn start_example(index: u32) {
    const TRIES = 12u;
    const FROM_ABOVE = 0.3;
    const TOWARD_LIGHT = 0.15;
    let layer = cloud_layer(0u);
    let light = sample_direction(-0.07, 1.5);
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
        let hit = collide(ray, stretch_m.y, false);
        var piece = CloudPiece(0.0, stretch_m.x, 0.0, 0u);
        var depth = 0.0;
        for (var turn = 0u; turn < 12u && hit.medium != NO_MEDIUM && piece.end_m < hit.t_m; turn++) {
            depth += piece.depth;
            piece = march_piece(0u, ray, piece, vec2f(stretch_m.y), depth);
        }
        if piece.depth > 0.0 && piece.end_m >= hit.t_m {
            let around = piece_surroundings(0u, ray, piece, depth, light);
            let phase = luminance_of(cloud_phase(0u, distance(direction, light), false));
            example = CloudExample(around.measures, 0.0, 0.0, 1.0, phase * exp(-UNDIFFRACTED * around.to_light));
            let start = ray_onward(ray, hit.t_m, direction);
            example_paths[index] = ExamplePath(start, start, light, 0u, rng_state);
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
    rng_state = path.rng_state;
    for (
        var count = 0u; count < SCATTERINGS_PER_PASS && example.weight > 0.0 && path.paths < PATHS_PER_EXAMPLE; count++
    ) {
        let toward = ray_onward(path.ray, 0.0, path.light);
        let is_lit =
            collide(toward, layer_stretch_m(cloud_layer(0u), toward, 0.0, NO_HIT_M).y, false).medium == NO_MEDIUM;
        let phase = cloud_phase(0u, distance(path.ray.direction, path.light), false);
        example.scattered += f32(is_lit) * luminance_of(phase) / f32(PATHS_PER_EXAMPLE);
        let ray = ray_onward(path.ray, 0.0, sample_cone(path.ray.direction, sample_cloud_phase(0u)));
        let ground_m = crossings_m(ray, 0.0);
        let collision = collide(ray, select(NO_HIT_M, ground_m.x, ray.rise < 0.0 && ground_m.y > ground_m.x), false);
        if collision.medium == NO_MEDIUM {
            example.from_above += f32(ray.rise > 0.0) / f32(PATHS_PER_EXAMPLE);
            path.ray = path.piece;
            path.paths++;
        } else {
            path.ray = ray_onward(ray, collision.t_m, ray.direction);
        }
    }
    path.rng_state = rng_state;
    cloud_examples[id.x] = example;
    example_paths[id.x] = path;
    if example.weight > 0.0 && path.paths < PATHS_PER_EXAMPLE {
        textureStore(unfinished_out, vec2u(0u), vec4f(1.0));
    }
}
