// A layer of cloud as a medium, in its full detail. As in the air, light that is only diffracted counts as unscattered.

import package::atmosphere::air::{air, sample_particle_phases, scaled_particle_phases};
import package::base::medium::{MediumBound, MediumPoint};
import package::base::ray::{Ray, height_at, lowest_point_m};
import package::base::spectrum::{Spectrum, grey};
import package::clouds::layer::{CloudLayer, cloud_layer, layer_stretch_m, place_on_ray, share_of_height};
import package::clouds::phase::{ICE_LOBE_SHARES, cloud_phases, ice_phase, sample_ice_phase};
import package::clouds::shape::{
    clear_distance_m, cloud_body, condensed_share, density_share, detailed_excess, frozen_share, layer_on_ray,
};

fn cloud_peak_share(layer: CloudLayer) -> f32 {
    return mix(air.droplet_peak_share, ICE_LOBE_SHARES.x, layer.ice);
}

// Clouds are thin near their bases, so a layer is bounded a few heights at a time.
fn cloud_bound(index: u32, ray: Ray, from_m: f32, to_m: f32) -> MediumBound {
    const HEIGHTS_AT_A_TIME = 0.15;
    const LEAST_SINE = 0.01;
    let layer = cloud_layer(index);
    var span_m = layer_stretch_m(layer, ray, from_m, to_m);
    let sine = abs(ray.rise + span_m.x / ray.planet_radius_m) + LEAST_SINE;
    span_m.y = min(span_m.y, 1.00001 * span_m.x + HEIGHTS_AT_A_TIME * layer.thickness_m / sine);
    let highest = share_of_height(layer, max(height_at(ray, span_m.x), height_at(ray, span_m.y)));
    let lowest = share_of_height(layer, height_at(ray, clamp(lowest_point_m(ray), span_m.x, max(span_m.y, span_m.x))));
    let most = condensed_share(layer, highest, frozen_share(layer, lowest));
    return MediumBound(
        span_m.x, span_m.y, layer.extinction_per_m * most * (1.0 - cloud_peak_share(layer)), layer.step_m,
    );
}

fn cloud_at(index: u32, ray: Ray, t_m: f32) -> MediumPoint {
    const FINEST_M = 0.01;
    let layer = layer_on_ray(index, ray);
    let body = cloud_body(layer, index, place_on_ray(layer, ray, t_m));
    var share = 0.0;
    let clear_m = clear_distance_m(layer, body, 0.0);
    if clear_m == 0.0 {
        share = density_share(layer, body, detailed_excess(layer, body, FINEST_M)) * (1.0 - cloud_peak_share(layer));
    }
    return MediumPoint(layer.extinction_per_m * share, grey(1.0), grey(0.0), clear_m);
}

fn seen_cloud_phase(index: u32, view: vec3f, light: u32, has_peak: bool) -> Spectrum {
    let layer = cloud_layer(index);
    let phases = cloud_phases(layer, view, light, 1.0);
    return (phases.outside_peak + phases.in_peak * f32(has_peak)) * (1.0 / (1.0 - cloud_peak_share(layer)));
}

fn cloud_phase(index: u32, chord: f32) -> Spectrum {
    return grey(mix(scaled_particle_phases(chord).y, ice_phase(chord), cloud_layer(index).ice));
}

fn sample_cloud_phase(index: u32) -> f32 {
    let of_ice = sample_ice_phase();
    return mix(sample_particle_phases().y, of_ice, cloud_layer(index).ice);
}
