// Collisions with cloud, by delta tracking through its full detail. As in the air, light that is
// only diffracted counts as unscattered.

import package::atmosphere::beam::soft_beam;
import package::atmosphere::daylight::beam_at;
import package::atmosphere::fog::{fog_depth_above, fog_sine};
import package::atmosphere::medium::air;
import package::base::ray::{Ray, height_at, point_at, up_at};
import package::base::spectrum::{Spectrum, times};
import package::base::world::{Light, true_up, world};
import package::clouds::beam_light::ICE_LOBE_SHARES;
import package::clouds::layer::{CLOUD_LAYERS, CloudLayer, NO_LAYER, water_share};
import package::clouds::march::{NO_CLOUD_M, layer_stretch_m, place_on_ray};
import package::clouds::shape::{cloud_fill, cloud_shape, layer_on_ray};
import package::reference::sampler::{roll, roll_depth};
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::shadows::ground_shadow;

const MOST_TRACKING_STEPS = 500u;

fn cloud_peak_share(layer: CloudLayer) -> f32 {
    return mix(air.droplet_peak_share, ICE_LOBE_SHARES.x, layer.ice);
}

// `is_peak` looks for a diffraction instead.
fn collide_in_layer_m(index: u32, ray: Ray, end_m: f32, is_peak: bool) -> f32 {
    let layer = layer_on_ray(index, ray);
    let most_per_m = layer.extinction_per_m * select(1.0 - cloud_peak_share(layer), cloud_peak_share(layer), is_peak);
    var stretch_m = layer_stretch_m(layer, ray, 0.0, end_m);
    var t_m = stretch_m.x;
    var found_m = NO_CLOUD_M;
    var count = 0u;
    while t_m < stretch_m.y && count < MOST_TRACKING_STEPS {
        t_m += roll_depth() / most_per_m;
        if t_m < stretch_m.y {
            let place = place_on_ray(layer, ray, t_m);
            let shape = cloud_shape(layer, index, place, 0.01);
            if roll() < cloud_fill(shape, 0.0) * water_share(layer, place.z) {
                found_m = t_m;
                break;
            }
            t_m += max(shape.skip_m, 0.0);
        }
        if t_m >= stretch_m.y {
            stretch_m = layer_stretch_m(layer, ray, stretch_m.y, end_m);
            t_m = stretch_m.x;
        }
        count++;
    }
    return found_m;
}

struct Collision {
    t_m: f32,
    layer: u32,
}

fn collide_with_cloud(ray: Ray, end_m: f32, is_peak: bool) -> Collision {
    var nearest = Collision(end_m, NO_LAYER);
    for (var index = 0u; index < CLOUD_LAYERS; index++) {
        let t_m = collide_in_layer_m(index, ray, nearest.t_m, is_peak);
        if t_m < nearest.t_m {
            nearest = Collision(t_m, index);
        }
    }
    return nearest;
}

// The ray that leaves a point of another in a new direction.
fn ray_onward(ray: Ray, t_m: f32, direction: vec3f) -> Ray {
    const BLURRED_RAD = 0.3;
    let rise = dot(up_at(ray, t_m), direction);
    return Ray(point_at(ray, t_m), direction, max(height_at(ray, t_m), 1e-3), rise, ray.planet_radius_m, 0.0, BLURRED_RAD);
}

// On average, the share of a light's beam that gets past the terrain and through the clouds to a point.
fn roll_visibility(index: u32, ray: Ray, t_m: f32) -> f32 {
    let toward = ray_onward(ray, t_m, world.lights[index].direction);
    var passed = f32(collide_with_cloud(toward, 1e7, false).layer == NO_LAYER);
    if HAS_TERRAIN {
        passed *= ground_shadow(index, toward.origin_m.xy, toward.height_m, 0.0);
    }
    return passed;
}

// A light's beam at a point, through air and fog.
fn unclouded_lux(light: Light, ray: Ray, t_m: f32) -> Spectrum {
    let height_m = height_at(ray, t_m);
    let up = true_up(point_at(ray, t_m));
    let fog_depth = fog_depth_above(height_m) * (1.0 - air.droplet_peak_share) / fog_sine(dot(up, light.direction));
    return times(light.lux, soft_beam(beam_at(light, height_m, up))) * exp(-fog_depth);
}
