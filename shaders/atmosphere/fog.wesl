// Ground fog: a level layer of droplets with a soft top, lit by Eddington's two-stream solution.

import package::atmosphere::air::air;
import package::base::constants::DROPLET_ASYMMETRY;
import package::base::math::{PI, softplus, square};
import package::base::phase::henyey_greenstein;
import package::base::spectrum::luminance_of;
import package::base::world::{HAS_FOG, world};

// The top is this share of its depth thick.
const FOG_SOFTNESS = 0.1;
// A level beam crosses an even layer as one whose sine squared is half its depth over the radius. A soft top adds some.
const FOG_CURVING = 0.6;

fn fog_extinction_at(height_m: f32) -> f32 {
    if !HAS_FOG {
        return 0.0;
    }
    let above_top = (height_m - world.fog_top_m) / (world.fog_depth_m * FOG_SOFTNESS);
    // The limit keeps the exponential finite.
    return world.fog_extinction_per_m / (1.0 + exp(min(above_top, 60.0)));
}

fn fog_depth_above(height_m: f32) -> f32 {
    if !HAS_FOG {
        return 0.0;
    }
    let edge_m = world.fog_depth_m * FOG_SOFTNESS;
    return world.fog_extinction_per_m * edge_m * softplus((world.fog_top_m - height_m) / edge_m);
}

// The sine of a beam's altitude, raised by the planet's curve that ends even a level one.
fn fog_sine(sine: f32) -> f32 {
    return sqrt(square(max(sine, 0.0)) + FOG_CURVING * max(world.fog_depth_m, 1.0) / world.radius_m);
}

// What is left of a beam.
struct FogBeam {
    direct: f32,
    // With the light that has only been scattered forward.
    scaled: f32,
}

fn fog_beam(height_m: f32, sine: f32) -> FogBeam {
    let depth = fog_depth_above(height_m) / fog_sine(sine);
    return FogBeam(exp(-depth), exp(-(1.0 - DROPLET_ASYMMETRY) * depth));
}

// The diffuse radiance in a direction of altitude sine s is `mean - s * slope`.
// Each has two parts: per lux of beam, and per lux of skylight, on the fog's top.
struct FogLight {
    mean: vec2f,
    slope: vec2f,
}

// In the scaled depth x, mean'' = -3 / (4 pi) * exp(-x / mu), with Marshak's conditions at the ends.
fn fog_light(height_m: f32, sine: f32) -> FogLight {
    let mu = fog_sine(sine);
    let x = (1.0 - DROPLET_ASYMMETRY) * fog_depth_above(height_m);
    // Below the place, the ground is taken to be near.
    let whole = max((1.0 - DROPLET_ASYMMETRY) * fog_depth_above(world.fog_top_m - world.fog_depth_m), x);
    let absorbed = 1.0 - luminance_of(air.ground_albedo);
    let beam = vec2f(mu / (4.0 * PI), 0.0);
    let top = beam * (3.0 * mu + 2.0) + vec2f(0.0, 1.0 / PI);
    let gradient = -absorbed * (top + beam * exp(-whole / mu) * (2.0 - 3.0 * mu)) / (absorbed * whole + 4.0 / 3.0);
    let here = 3.0 * beam * exp(-x / mu);
    return FogLight(top + gradient * (x + 2.0 / 3.0) - mu * here, gradient + here);
}

// Diffuse illuminance from above, per lux of beam and of skylight.
fn fog_illuminance(height_m: f32, sine: f32) -> vec2f {
    let light = fog_light(height_m, sine);
    return PI * (light.mean - 2.0 / 3.0 * light.slope);
}

// The radiance that droplets scatter toward the eye out of everything but the strict beam,
// per lux of beam and of skylight.
fn fog_source(height_m: f32, sine: f32, view_sine: f32, cosine: f32) -> vec2f {
    let light = fog_light(height_m, sine);
    let beam = fog_beam(height_m, sine);
    // Each forward scattering widens the halo: its mean cosine is g to the power of their count.
    let expected = max(DROPLET_ASYMMETRY * fog_depth_above(height_m) / fog_sine(sine), 0.01);
    let count = 1.0 + expected / (1.0 - exp(-expected));
    let halo = (beam.scaled - beam.direct) * henyey_greenstein(cosine, pow(DROPLET_ASYMMETRY, count));
    return max(light.mean - DROPLET_ASYMMETRY * view_sine * light.slope, vec2f(0.0)) + vec2f(halo, 0.0);
}
