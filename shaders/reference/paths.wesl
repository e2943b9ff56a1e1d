// Each pixel's paths, kept between passes so that no pass runs for long.

import package::base::spectrum::Spectrum;

struct Journey {
    weight: Spectrum,
    origin_m: vec3f,
    height_m: f32,
    direction: vec3f,
    dice: u32,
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
var<storage, read_write> journeys: array<Journey>;

// The path tracer has found the light, and `expose/media` gives only the layers and what hides the stars.
override IS_PATH_TRACED: bool;
