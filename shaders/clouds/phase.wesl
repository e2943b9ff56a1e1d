// How cloud scatters. Droplets do as those of fog do. Rough ice has three lobes: diffraction, refraction, and a broad
// rest.

import package::atmosphere::air::{DROPLETS_ROW, EVEN_DROPLETS_ROW, air, spectral_phase, spectral_phase_share};
import package::base::math::{HALF_PI, PI, along_axis};
import package::base::phase::{henyey_greenstein, sample_henyey_greenstein};
import package::base::sampler::random;
import package::base::sampling::clamped;
import package::base::spectrum::{Spectrum, at_least_zero, grey};
import package::base::world::{KEY_LIGHT, key_light, world};
import package::clouds::layer::CloudLayer;
import package::clouds::textures::cloud_weather;

const ICE_LOBE_SHARES = vec3f(0.45, 0.35, 0.2);
const ICE_ASYMMETRIES = vec3f(0.96, 0.8, 0.25);

fn ice_lobes(cosine: f32) -> vec3f {
    return vec3f(
        henyey_greenstein(cosine, ICE_ASYMMETRIES.x),
        henyey_greenstein(cosine, ICE_ASYMMETRIES.y),
        henyey_greenstein(cosine, ICE_ASYMMETRIES.z),
    );
}

// Whether any layer has crystals that make haloes.
override HAS_HALOES: bool;

// Haloes are mapped by the azimuth from the key light, to either side, and by the altitude.
fn halo_place(direction: vec3f, light_heading: vec2f) -> vec2f {
    let level = along_axis(direction.xy, light_heading);
    return vec2f(atan2(abs(level.y), level.x + 1e-9), HALF_PI + atan2(direction.z, length(level))) / PI;
}

// Per unit of whole scattering.
struct CloudPhases {
    outside_peak: Spectrum,
    in_peak: Spectrum,
}

// For light that is scattered once, into a view. `widening` is that of `Phases`.
fn cloud_phases(layer: CloudLayer, view: vec3f, light: u32, widening: f32) -> CloudPhases {
    let direction = world.lights[light].direction;
    let share = spectral_phase_share(view, direction);
    let of_droplets = spectral_phase(DROPLETS_ROW, share) * ((1.0 - layer.evenness) * widening)
        + spectral_phase(EVEN_DROPLETS_ROW, share) * (layer.evenness * widening);
    let peak = at_least_zero(of_droplets - grey(air.droplet_peak_floor));
    let lobes = ICE_LOBE_SHARES * ice_lobes(dot(view, direction));
    var of_ice = grey(lobes.y + lobes.z);
    if HAS_HALOES && light == KEY_LIGHT && layer.halo_slice > 0u {
        let place = halo_place(view, key_light().heading);
        let haloes = Spectrum(
            textureSampleLevel(cloud_weather, clamped, place, layer.halo_slice, 0.0),
            textureSampleLevel(cloud_weather, clamped, place, layer.halo_slice + 1u, 0.0),
        );
        of_ice = of_ice * (1.0 - dot(layer.crystals, vec3f(1.0))) + haloes * (1.0 - ICE_LOBE_SHARES.x);
    }
    return CloudPhases(
        (of_droplets - peak) * (1.0 - layer.ice) + of_ice * layer.ice, peak * (1.0 - layer.ice)
            + grey(lobes.x * layer.ice),
    );
}

// Per unit of the scattering that is left without the diffraction.
fn ice_phase(chord: f32) -> f32 {
    return dot(ICE_LOBE_SHARES.yz, ice_lobes(1.0 - 0.5 * chord * chord).yz) / (1.0 - ICE_LOBE_SHARES.x);
}

fn sample_ice_phase() -> f32 {
    let is_forward = random() * (1.0 - ICE_LOBE_SHARES.x) < ICE_LOBE_SHARES.y;
    return sample_henyey_greenstein(select(ICE_ASYMMETRIES.z, ICE_ASYMMETRIES.y, is_forward));
}
