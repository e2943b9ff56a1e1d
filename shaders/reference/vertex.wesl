// A point of a path, and the light that reaches one.

import package::atmosphere::air::air;
import package::atmosphere::daylight::beam_lux_at;
import package::atmosphere::fog::{fog_depth_above, fog_sine};
import package::base::ray::{Ray, height_at, point_at, up_at};
import package::base::sampler::random;
import package::base::spectrum::{LUMINANCE, Spectrum, grey};
import package::base::world::{Light, true_up};
import package::media::list::{GLOWING_MEDIA, emitted_in, thin_medium_bound};
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::shadows::ground_shadow;

struct PathVertex {
    // The one that leaves it.
    ray: Ray,
    // What the path so far leaves of any light that joins it.
    throughput: Spectrum,
    // Until its first bounce, a path sees the forward peaks of the phase functions.
    is_from_camera: bool,
    // What it has found since the last vertex, with no more to be traced.
    radiance: vec3f,
}

// A beam's light that joins a path at a distance along its ray, unless a medium is in the way.
struct Connection {
    radiance: vec3f,
    t_m: f32,
    light: u32,
}

// One of two stands for both, by its share of their light.
fn either_connection(a: Connection, b: Connection) -> Connection {
    let weights = vec2f(dot(abs(a.radiance), LUMINANCE), dot(abs(b.radiance), LUMINANCE));
    var kept = a;
    var weight = weights.x;
    if random() * (weights.x + weights.y) < weights.y {
        kept = b;
        weight = weights.y;
    }
    kept.radiance *= (weights.x + weights.y) / max(weight, 1e-37);
    return kept;
}

// On average, what the thin media emit between two distances along a ray.
fn sample_emission(ray: Ray, from_m: f32, to_m: f32) -> Spectrum {
    var radiance = grey(0.0);
    for (var medium = 0u; medium < GLOWING_MEDIA; medium++) {
        var bound = thin_medium_bound(medium, ray, from_m, to_m);
        while bound.end_m > bound.start_m {
            radiance += emitted_in(medium, ray, bound, random());
            bound = thin_medium_bound(medium, ray, bound.end_m, to_m);
        }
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

// The share of a light's beam that gets past the terrain to a point.
fn past_terrain(light: u32, point_m: vec3f, height_m: f32) -> f32 {
    if HAS_TERRAIN {
        return ground_shadow(light, point_m.xy, max(height_m, 1e-3), 0.0);
    }
    return 1.0;
}

// A light's beam at a point, through air and fog.
fn unclouded_lux(light: Light, point_m: vec3f, height_m: f32) -> Spectrum {
    let up = true_up(point_m);
    let fog_depth = fog_depth_above(height_m) * (1.0 - air.droplet_peak_share) / fog_sine(dot(up, light.direction));
    return beam_lux_at(light, height_m, up) * exp(-fog_depth);
}
