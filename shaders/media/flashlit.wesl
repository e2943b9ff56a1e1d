// What lightning does to the air, the rain and the clouds. Its numbers are set by eye, beside photographs.

import package::atmosphere::air::{aerosol_scattering, air};
import package::atmosphere::path::path_share;
import package::base::math::PI;
import package::base::medium::Segment;
import package::base::phase::henyey_greenstein;
import package::base::ray::{Ray, crossings_m, footprint_at, point_at};
import package::base::spectrum::{Spectrum, decay, grey, mean_decay, times, to_rgb};
import package::clouds::depth::{blurred_depth, to_layer_edge_m};
import package::clouds::layer::{layer_asymmetry, layer_pace, place_on_ray};
import package::clouds::march::CloudPiece;
import package::clouds::shape::layer_on_ray;
import package::clouds::surroundings::close_depths;
import package::media::flashes::{flash_colour, flashes_scattered, lightning, line_light, line_shares};
import package::media::list::thin_extinction_per_m;
import package::sky::table::{Sight, columns_depth, columns_to};

// Between two distances along a ray.
fn flashlit_segment(sight: Sight, span_m: vec2f) -> Segment {
    // Steps are this long, and longer by this share of the distance through the air.
    const STEP_M = 70.0;
    const STEP_GROWTH = 0.04;
    // The air beyond this, or above this, sends back too little.
    const FARTHEST_M = 70000.0;
    const HIGHEST_M = 16000.0;
    let under_m = max(crossings_m(sight.ray, HIGHEST_M), vec2f(0.0));
    let end_m = min(min(span_m.y, under_m.y), under_m.x + FARTHEST_M);
    var radiance = grey(0.0);
    var transmittance = 1.0;
    var start_m = max(span_m.x, under_m.x);
    var before = columns_to(sight, path_share(sight.path, start_m));
    while start_m < end_m {
        let step_m = min(STEP_M + STEP_GROWTH * (start_m - under_m.x), end_m - start_m);
        let t_m = start_m + 0.5 * step_m;
        let reached = columns_to(sight, path_share(sight.path, start_m + step_m));
        let crossed = max(reached - before, vec4f(0.0));
        let thin_depth = thin_extinction_per_m(sight.ray, t_m) * step_m;
        let scattered = flashes_scattered(point_at(sight.ray, t_m), sight.ray.direction, 0.5 * step_m);
        let source = air.rayleigh * (crossed.x * scattered.x)
            + (aerosol_scattering(crossed.xyz) + grey(crossed.w + thin_depth)) * scattered.y;
        let seen = times(decay(columns_depth(before)), mean_decay(columns_depth(crossed) + grey(thin_depth)));
        radiance += times(source, seen) * transmittance;
        transmittance *= exp(-thin_depth);
        before = reached;
        start_m = select(start_m + step_m, end_m, step_m < STEP_M);
    }
    return Segment(to_rgb(times(radiance, flash_colour)), transmittance);
}

// The radiance of a piece of cloud, over its opacity. Cloud loses no light, so what lies between it and a flash only
// spreads that light, and dims it slowly.
fn flashlit_cloud(index: u32, ray: Ray, piece: CloudPiece) -> Spectrum {
    // In widths of the second scale of noise, how far detail casts shadows.
    const CLOSE_WIDTHS = 1.5;
    // How much each unit of transport depth dims the light: close by, and farther on.
    const DIMMINGS = vec2f(0.3, 0.06);
    // What lies in its own shade is still lit by the rain and cloud around it.
    const ALBEDOS = vec2f(0.55, 0.08);
    const HALO_ASYMMETRY = 0.6;
    let layer = layer_on_ray(index, ray);
    let place = place_on_ray(layer, ray, piece.t_m);
    var radiance = 0.0;
    for (var number = 0u; number < 2u * lightning.count; number++) {
        let light = line_light(number, point_at(ray, piece.t_m), 0.5 * layer.widths_m.y);
        let pace = layer_pace(layer, light.direction);
        let reach_m = min(to_layer_edge_m(layer, place.z, pace), light.distance_m);
        let close_m = min(CLOSE_WIDTHS * layer.widths_m.y, reach_m);
        let close = close_depths(layer, index, place, pace, close_m, footprint_at(ray, piece.t_m), 3u);
        let far = blurred_depth(layer, index, place, pace, vec2f(close_m, reach_m), layer.widths_m.y, 6u);
        let transport = (1.0 - layer_asymmetry(layer)) * vec2f(close.x + close.y, far);
        let dimming = 1.0 + DIMMINGS * transport;
        let halo =
            exp(-transport.x - transport.y) * henyey_greenstein(dot(ray.direction, light.direction), HALO_ASYMMETRY);
        let shares = line_shares(light);
        radiance +=
            light.lux * (shares.x + shares.y) * (dot(ALBEDOS, vec2f(1.0 / (dimming.x * dimming.y), 1.0)) / PI + halo);
    }
    return flash_colour * radiance;
}
