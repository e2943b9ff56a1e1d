// Where clouds are so far off that their billows are smaller than a pixel, a pixel takes several rays through them.

import package::base::math::GOLDEN_SHARE;
import package::base::random::pixel_noise;
import package::base::ray::{NO_HIT_M, Ray, crossings_m, footprint_at, up_at};
import package::base::sampling::cell_share;
import package::camera::rays::{
    RayDifferential, differential_at, horizon_shift, is_below_horizon, ray_along, sky_coverage, turned,
};
import package::clouds::layer::{CLOUD_LAYERS, cloud_layer, layer_stretch_m};
import package::clouds::march::MOST_CLOUD_RAYS;

const RAYS_PER_BILLOW = 2.5;

// How many billows fit across a ray's footprint where it enters a layer, at most; and how steeply it enters that one.
fn billows_across(ray: Ray, end_m: f32) -> vec2f {
    var most = vec2f(0.0);
    for (var index = 0u; index < CLOUD_LAYERS; index++) {
        let layer = cloud_layer(index);
        let stretch_m = layer_stretch_m(layer, ray, 0.0, end_m);
        let billows = footprint_at(ray, stretch_m.x) * layer.variation / layer.billow_m;
        let sine = abs(dot(ray.direction, up_at(ray, stretch_m.x)));
        most = select(most, vec2f(billows, sine), stretch_m.y > stretch_m.x && billows > most.x);
    }
    return most;
}

fn cloud_ray_count(differential: RayDifferential) -> u32 {
    if CLOUD_LAYERS == 0u || MOST_CLOUD_RAYS == 1u {
        return 1u;
    }
    let ray = ray_along(differential);
    let billows = billows_across(ray, select(NO_HIT_M, crossings_m(ray, 0.0).x, is_below_horizon(differential)));
    let across = clamp(billows.x * RAYS_PER_BILLOW, 1.0, sqrt(f32(MOST_CLOUD_RAYS)));
    let rays = ceil(pow(across, 1.0 + smoothstep(0.2, 0.6, billows.y)) - 0.01);
    // The horizon's own pixels are already split.
    return select(u32(rays), 1u, fract(sky_coverage(differential)) > 0.0);
}

// Evenly spaced down the pixel, as far clouds lie in level rows.
fn cloud_ray(pixel: vec2u, meets_floor: bool, index: u32, count: u32) -> Ray {
    let down = cell_share(index, count);
    let across = fract(0.5 + GOLDEN_SHARE * (down - 0.5) * f32(count));
    let differential = differential_at(vec2f(pixel) + vec2f(across, down));
    return ray_along(
        turned(differential, vec3f(0.0, 0.0, horizon_shift(differential, meets_floor) * f32(count == 1u))),
    );
}

fn cloud_noise(pixel: vec2u, index: u32, count: u32) -> f32 {
    return fract(pixel_noise(pixel) + f32(index) / f32(count));
}
