// Each pixel's paths, kept between passes so that no pass runs for long.

import package::base::ray::Ray;
import package::base::spectrum::Spectrum;

struct PathVertex {
    // The one that leaves it.
    ray: Ray,
    // What the path so far leaves of any light that joins it.
    throughput: Spectrum,
    // Until its first bounce, a path sees the forward peaks of the phase functions.
    is_from_camera: bool,
    radiance: vec3f,
}

struct PathState {
    throughput: Spectrum,
    origin_m: vec3f,
    height_m: f32,
    direction: vec3f,
    rng_state: u32,
    radiance: vec3f,
    // Paths begun, and the bounces of the present one: 0 between paths.
    paths: u32,
    bounces: u32,
}

struct Tracing {
    paths_per_pixel: u32,
    seed: u32,
}

var<uniform> tracing: Tracing;
var<storage, read_write> path_states: array<PathState>;

// The path tracer has found the light, and `expose/media` gives only the layers and what hides the stars.
override IS_PATH_TRACED: bool;

// Any thread that has paths left sets its first texel to 1.
@argument var unfinished_out: texture_storage_2d<r32float, write>;
