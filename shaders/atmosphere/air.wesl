// What the air holds at each height, and how that scatters.

import package::base::constants::{AIR_TOP_M, PHASE_NODES};
import package::base::math::safe_sqrt;
import package::base::sampler::random;
import package::base::sampling::{clamped, node_coordinate};
import package::base::spectrum::Spectrum;

const PROFILE_NODES = 1024u;

// Extinctions are per metre of unit density.
struct AirOptics {
    rayleigh: Spectrum,
    ozone: Spectrum,
    aerosol: Spectrum,
    ground_albedo: Spectrum,
    aerosol_albedo: f32,
    // Light that aerosol turns by only a few degrees counts as unscattered everywhere but in single
    // scattering and on discs (Nakajima and Tanaka 1988). This is its share of the scattered light,
    peak_share: f32,
    // and this the value at which the phase function is cut off to leave it out.
    peak_floor: f32,
    droplet_peak_share: f32,
    droplet_peak_floor: f32,
    detail_height_m: f32,
}

var<uniform> air: AirOptics;
// One row. Its first nodes hold the profile by height. The rest hold the phase functions of aerosol and droplets,
// and the cosine that a random number draws from each.
var air_table: texture_2d<f32>;

fn air_nodes_at(first: u32, count: u32, share: f32) -> vec4f {
    let node = f32(first) + node_coordinate(share, count) * f32(count);
    return textureSampleLevel(air_table, clamped, vec2f(node / f32(PROFILE_NODES + PHASE_NODES), 0.5), 0.0);
}

fn phase_nodes_at(share: f32) -> vec4f {
    return air_nodes_at(PROFILE_NODES, PHASE_NODES, share);
}

fn height_share(height_m: f32) -> f32 {
    return safe_sqrt(height_m / AIR_TOP_M);
}

struct AirProfile {
    // Of air, ozone and aerosol.
    densities: vec3f,
    // Of the horizon's true altitude.
    horizon_sine: f32,
}

fn profile_at(height_m: f32) -> AirProfile {
    let nodes = air_nodes_at(0u, PROFILE_NODES, height_share(height_m));
    return AirProfile(nodes.xyz, nodes.w);
}

// The optical depth of columns of air, ozone and aerosol, or the extinction of their densities.
fn optical_depth_of(columns: vec3f) -> Spectrum {
    return air.rayleigh * columns.x + air.ozone * columns.y + air.aerosol * columns.z;
}

// Likewise, delta-scaled: with the forward peak left in the beam.
fn scaled_depth(columns: vec3f) -> Spectrum {
    return optical_depth_of(vec3f(columns.xy, columns.z * (1.0 - air.aerosol_albedo * air.peak_share)));
}

// Scattering per metre by aerosol, without its forward peak.
fn aerosol_scattering(densities: vec3f) -> Spectrum {
    return air.aerosol * (densities.z * air.aerosol_albedo * (1.0 - air.peak_share));
}

fn air_scattering(densities: vec3f) -> Spectrum {
    return air.rayleigh * densities.x + aerosol_scattering(densities);
}

// The phase functions of aerosol and droplets. `chord` is the distance between two unit vectors,
// which keeps small angles exact.
fn particle_phases(chord: f32) -> vec2f {
    return phase_nodes_at(sqrt(0.5 * chord)).xy;
}

// Likewise, per unit of the scattering that is left once the forward peaks are cut off. They may be put back in.
fn scaled_particle_phases(chord: f32, has_peak: bool) -> vec2f {
    let whole = particle_phases(chord);
    let kept = select(min(whole, vec2f(air.peak_floor, air.droplet_peak_floor)), whole, has_peak);
    return kept / (1.0 - vec2f(air.peak_share, air.droplet_peak_share));
}

// The aerosol's phase function without its forward peak.
fn truncated_phase(cosine: f32) -> f32 {
    return scaled_particle_phases(safe_sqrt(2.0 - 2.0 * cosine), false).x;
}

// Cosines for aerosol and for droplets, without their forward peaks.
fn sample_particle_phases() -> vec2f {
    return phase_nodes_at(random()).zw;
}
