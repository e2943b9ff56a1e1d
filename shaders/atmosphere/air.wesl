// What the air holds at each height, and how that scatters.

import package::base::constants::{AIR_TOP_M, PHASE_NODES, SPECTRAL_PHASE_NODES};
import package::base::math::{HALF_PI, safe_sqrt};
import package::base::sampler::random;
import package::base::sampling::{cell_share, clamped, node_coordinate};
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
// The first nodes of its first row hold the profile by height. The rest hold the phase functions of aerosol and
// droplets at 550 nm, and the cosine that a random number draws from each. Each later row holds a phase function by
// wavelength, in two halves.
var air_table: texture_2d<f32>;

const AEROSOL_ROW = 1u;
const DROPLETS_ROW = 2u;
const EVEN_DROPLETS_ROW = 3u;
const AIR_TABLE_ROWS = 4u;

fn air_row_at(row: u32, first: u32, count: u32, share: f32) -> vec4f {
    let node = f32(first) + node_coordinate(share, count) * f32(count);
    let place = vec2f(node / f32(PROFILE_NODES + PHASE_NODES), cell_share(row, AIR_TABLE_ROWS));
    return textureSampleLevel(air_table, clamped, place, 0.0);
}

fn phase_nodes_at(share: f32) -> vec4f {
    return air_row_at(0u, PROFILE_NODES, PHASE_NODES, share);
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
    let nodes = air_row_at(0u, 0u, PROFILE_NODES, height_share(height_m));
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

// Likewise, per unit of the scattering that is left once the forward peaks are cut off.
fn scaled_particle_phases(chord: f32) -> vec2f {
    let kept = min(particle_phases(chord), vec2f(air.peak_floor, air.droplet_peak_floor));
    return kept / (1.0 - vec2f(air.peak_share, air.droplet_peak_share));
}

// The share along those rows for a turn from one unit vector to another. It is exact at both ends.
fn spectral_phase_share(one: vec3f, other: vec3f) -> f32 {
    let turn = atan2(distance(one, other), length(one + other)) / HALF_PI;
    return atan2(safe_sqrt(turn), safe_sqrt(1.0 - turn)) / HALF_PI;
}

fn spectral_phase(row: u32, share: f32) -> Spectrum {
    return Spectrum(
        air_row_at(row, 0u, SPECTRAL_PHASE_NODES, share),
        air_row_at(row, SPECTRAL_PHASE_NODES, SPECTRAL_PHASE_NODES, share),
    );
}

// The aerosol's phase function without its forward peak.
fn truncated_phase(cosine: f32) -> f32 {
    return scaled_particle_phases(safe_sqrt(2.0 - 2.0 * cosine)).x;
}

// Cosines for aerosol and for droplets, without their forward peaks.
fn sample_particle_phases() -> vec2f {
    return phase_nodes_at(random()).zw;
}
