// What the land is made of, and noise that is fixed to it.

import package::base::noise::{Fractal, fractal_at};
import package::base::spectrum::{Spectrum, at_least_zero};

struct Land {
    // Bare, and with its snow.
    albedo: Spectrum,
    mean_albedo: Spectrum,
    // The spectra of an albedo's red, green and blue.
    primaries: array<Spectrum, 3>,
    // From the origin to the camera.
    camera_m: vec2f,
    snow_line_m: f32,
    seed: u32,
    snow_cover: f32,
    // Less than 0 where it follows the rain.
    wetness: f32,
}

var<uniform> land: Land;

override IS_LAND_TEXTURED: bool;
override IS_LAND_NATURAL: bool;
override HAS_LYING_SNOW: bool;

// Noise at three ranges of scale.
struct Grain {
    regions: Fractal,
    clumps: Fractal,
    tufts: Fractal,
}

// The size of the largest cells, the number of octaves, and the strength of each over the last.
struct GrainScale {
    cell_m: f32,
    octaves: u32,
    falloff: f32,
}

const REGIONS = GrainScale(700.0, 5u, 0.72);
const CLUMPS = GrainScale(14.0, 4u, 0.8);
const TUFTS = GrainScale(0.45, 5u, 0.98);

fn land_noise(point_m: vec2f, footprint_m: f32, scale: GrainScale, salt: u32) -> Fractal {
    let place = (point_m + land.camera_m) / scale.cell_m;
    return fractal_at(place, footprint_m / scale.cell_m, scale.octaves, scale.falloff, land.seed + salt);
}

fn grain_at(point_m: vec2f, footprint_m: f32) -> Grain {
    return Grain(
        land_noise(point_m, footprint_m, REGIONS, 0u),
        land_noise(point_m, footprint_m, CLUMPS, 8u),
        land_noise(point_m, footprint_m, TUFTS, 16u),
    );
}

// The share of a footprint in which a field with some variance left out of it is positive.
fn where_positive(value: f32, lost_variance: f32, softness: f32) -> f32 {
    return smoothstep(-2.0, 2.0, value * inverseSqrt(lost_variance + softness * softness));
}

fn albedo_from(rgb: vec3f) -> Spectrum {
    return at_least_zero(land.primaries[0] * rgb.r + land.primaries[1] * rgb.g + land.primaries[2] * rgb.b);
}
