// How cloud scatters. Droplets do as those of fog do. Ice has three lobes: diffraction, refraction, and a broad rest.

import package::atmosphere::air::air;
import package::base::phase::{henyey_greenstein, sample_henyey_greenstein};
import package::base::sampler::random;
import package::clouds::layer::CloudLayer;

const ICE_LOBE_SHARES = vec3f(0.45, 0.35, 0.2);
const ICE_ASYMMETRIES = vec3f(0.96, 0.8, 0.25);

fn ice_lobes(cosine: f32) -> vec3f {
    return vec3f(
        henyey_greenstein(cosine, ICE_ASYMMETRIES.x),
        henyey_greenstein(cosine, ICE_ASYMMETRIES.y),
        henyey_greenstein(cosine, ICE_ASYMMETRIES.z),
    );
}

// Per unit of whole scattering, given the droplets' own: outside the diffraction peak, and in it.
fn cloud_phases(layer: CloudLayer, of_droplets: f32, cosine: f32) -> vec2f {
    let truncated = min(of_droplets, air.droplet_peak_floor);
    let lobes = ICE_LOBE_SHARES * ice_lobes(cosine);
    return mix(vec2f(truncated, of_droplets - truncated), vec2f(lobes.y + lobes.z, lobes.x), layer.ice);
}

// Per unit of the scattering that is left without the diffraction, which may be put back in.
fn ice_phase(chord: f32, has_peak: bool) -> f32 {
    let shares = ICE_LOBE_SHARES * vec3f(f32(has_peak), 1.0, 1.0) / (1.0 - ICE_LOBE_SHARES.x);
    return dot(shares, ice_lobes(1.0 - 0.5 * chord * chord));
}

fn sample_ice_phase() -> f32 {
    let is_forward = random() * (1.0 - ICE_LOBE_SHARES.x) < ICE_LOBE_SHARES.y;
    return sample_henyey_greenstein(select(ICE_ASYMMETRIES.z, ICE_ASYMMETRIES.y, is_forward));
}
