// The key light's beam within a cloud, in full detail.

import package::atmosphere::air::air;
import package::base::math::PI;
import package::base::phase::henyey_greenstein;
import package::base::world::key_light;
import package::clouds::grid::{cell_size_m, depth_to_light, to_layer_edge_m};
import package::clouds::layer::{CloudLayer, UNDIFFRACTED, cloud_beam, layer_asymmetry, layer_pace, water_share};
import package::clouds::shape::{CloudShape, cloud_shape, mean_fill};

// The mean cosine of light that has been refracted forward a few times, and many times.
// Light that turns further than that has joined the diffuse field.
const HALO_ASYMMETRIES = vec2f(0.74, 0.36);

// What the grid already holds of it, as a lit surface faces the beam on average.
const USUAL_FACING = 1.05;

struct FineBeam {
    // The optical depth toward the key light: near the point in detail, and beyond from the grid.
    depth: f32,
    // From about -1 to 1: how far the billows here face the beam and stand clear in it.
    facing: f32,
}

fn fine_beam_at(layer: CloudLayer, index: u32, place: vec3f, start: CloudShape, footprint_m: f32) -> FineBeam {
    let pace = layer_pace(layer, key_light().direction);
    let reach_m = min(1.4 * cell_size_m(layer).x, to_layer_edge_m(place.z, pace));
    let near = cloud_shape(layer, index, place + pace * (0.22 * reach_m), max(footprint_m, 0.05 * reach_m));
    let far = cloud_shape(layer, index, place + pace * reach_m, 1e6);
    let column_m = (0.22 * mean_fill(start, near, 0.0) + 0.78 * mean_fill(near, far, 0.0))
        * water_share(layer, place.z + 0.5 * pace.z * reach_m) * reach_m;
    let beyond = depth_to_light(index, place + pace * reach_m);
    let cosines = (start.inside_m - vec2f(near.inside_m, far.inside_m)) / (vec2f(0.22, 1.0) * reach_m + 1.0);
    let facing = dot(cosines * inverseSqrt(0.5 + cosines * cosines), vec2f(0.55, 0.35));
    let depth = column_m * layer.extinction_per_m;
    return FineBeam(depth + beyond, (facing + exp(-0.15 * depth) - USUAL_FACING) * exp(-0.12 * beyond));
}

// Ice crystals scatter in three lobes: diffraction, refraction, and a broad rest.
const ICE_LOBE_SHARES = vec3f(0.45, 0.35, 0.2);
const ICE_ASYMMETRIES = vec3f(0.96, 0.8, 0.25);

fn ice_lobes(cosine: f32) -> vec3f {
    return vec3f(
        henyey_greenstein(cosine, ICE_ASYMMETRIES.x),
        henyey_greenstein(cosine, ICE_ASYMMETRIES.y),
        henyey_greenstein(cosine, ICE_ASYMMETRIES.z),
    );
}

// The beam's light that a step of cloud scatters forward to the eye. `to_light` is the optical
// depth where the eye sees that step, and `to_eye` that at its two ends.
fn forward_light(layer: CloudLayer, to_light: f32, to_eye: vec2f, phase: f32, cosine: f32) -> f32 {
    let sideways = 1.0 - layer_asymmetry(layer);
    let beam = cloud_beam(layer, to_light);
    let seen = (exp(-UNDIFFRACTED * to_eye.x) - exp(-UNDIFFRACTED * to_eye.y)) / UNDIFFRACTED;
    // The halo is light that has already been refracted forward, and is again. Its lobe has no
    // even part, and carries the beam's whole flux.
    let g = mix(HALO_ASYMMETRIES.y, HALO_ASYMMETRIES.x, exp(-0.2 * to_light));
    let halo = max(henyey_greenstein(cosine, g) - henyey_greenstein(-0.5, g), 0.0) / g;
    let truncated = min(phase, air.droplet_peak_floor);
    // However often light is diffracted, it stays in the peak, and is counted at the last time only.
    let diffracted = (phase - truncated) * (exp(-to_eye.x) - exp(-to_eye.y));
    // The diffuse field counts the first sideways scattering as even. Here it gets its true shape.
    return beam.x * diffracted
        + seen * (
            beam.x * (truncated - sideways / (4.0 * PI)) + (beam.y - beam.x) * (UNDIFFRACTED - 0.75 * sideways) * halo
        );
}
