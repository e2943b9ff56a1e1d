// Collisions with the media, by delta tracking (Woodcock and others 1965).

import package::atmosphere::air::air;
import package::atmosphere::daylight::beam_lux_at;
import package::atmosphere::fog::{fog_depth_above, fog_sine};
import package::base::ray::{NO_HIT_M, Ray, height_at, point_at, up_at};
import package::base::sampler::{random, sample_optical_depth};
import package::base::spectrum::{Spectrum, grey};
import package::base::world::{Light, true_up, world};
import package::media::list::{THIN_MEDIA, media_count, medium_at, medium_bound, medium_peak_share, thin_medium_at};
import package::media::thin::HAS_SCATTERING_MEDIA;
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::shadows::ground_shadow;

const MOST_TRACKING_STEPS = 900u;
const NO_MEDIUM = 0xffffffffu;

struct Collision {
    t_m: f32,
    medium: u32,
    albedo: Spectrum,
}

// The first before `end_m`. `is_peak` looks instead for a scattering in the forward peak, which otherwise counts as
// none.
fn collide(ray: Ray, end_m: f32, is_peak: bool) -> Collision {
    var nearest = Collision(end_m, NO_MEDIUM, grey(0.0));
    var medium = select(THIN_MEDIA, 0u, HAS_SCATTERING_MEDIA);
    for (; medium < media_count(); medium++) {
        let scale = select(1.0, medium_peak_share(medium) / (1.0 - medium_peak_share(medium)), is_peak);
        var bound = medium_bound(medium, ray, 0.0, nearest.t_m);
        var t_m = bound.start_m;
        var count = 0u;
        while t_m < bound.end_m && count < MOST_TRACKING_STEPS {
            t_m += sample_optical_depth() / max(bound.majorant_per_m * scale, 1e-20);
            if t_m < bound.end_m {
                let point = medium_at(medium, ray, t_m);
                if random() * bound.majorant_per_m < point.extinction_per_m {
                    nearest = Collision(t_m, medium, point.albedo);
                    break;
                }
                t_m += point.clear_m;
            }
            if t_m >= bound.end_m {
                bound = medium_bound(medium, ray, bound.end_m, nearest.t_m);
                t_m = bound.start_m;
            }
            count++;
        }
    }
    return nearest;
}

// On average, what the thin media emit between two distances along a ray.
fn sample_emission(ray: Ray, from_m: f32, to_m: f32) -> Spectrum {
    var radiance = grey(0.0);
    for (var medium = 0u; medium < THIN_MEDIA; medium++) {
        let bound = medium_bound(medium, ray, from_m, to_m);
        let point = thin_medium_at(medium, ray, mix(bound.start_m, bound.end_m, random()));
        radiance += point.emission_cd_m3 * max(bound.end_m - bound.start_m, 0.0);
    }
    return radiance;
}

// The ray that leaves a point of another in a new direction.
fn ray_onward(ray: Ray, t_m: f32, direction: vec3f) -> Ray {
    const BLURRED_RAD = 0.3;
    let rise = dot(up_at(ray, t_m), direction);
    return Ray(
        point_at(ray, t_m), direction, max(height_at(ray, t_m), 1e-3), rise, ray.planet_radius_m, 0.0, BLURRED_RAD,
    );
}

// On average, the share of a light's beam that gets past the terrain and through the media to a point.
fn sample_visibility(index: u32, ray: Ray, t_m: f32) -> f32 {
    let toward = ray_onward(ray, t_m, world.lights[index].direction);
    var passed = f32(collide(toward, NO_HIT_M, false).medium == NO_MEDIUM);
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
    return beam_lux_at(light, height_m, up) * exp(-fog_depth);
}
