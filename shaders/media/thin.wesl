// Marches the thin media. Each point is lit as the air beside it is, so they cast no shadows.

import package::atmosphere::air::air;
import package::atmosphere::path::{path_distance_m, path_share};
import package::base::math::TAU;
import package::base::ray::{Ray, footprint_at, height_at, point_at};
import package::base::spectrum::{LUMINANCE, Spectrum, mean_decay4, times, to_rgb};
import package::base::world::{LIGHT_COUNT, world};
import package::media::list::{
    HAS_SCATTERING_MEDIA, HAS_THIN_MEDIA, THIN_MEDIA, medium_bound, medium_phase, thin_medium_at,
};
import package::media::surface_light::{level_lux, light_at};
import package::sky::table::{HAS_PATH_SLICES, Sight, inscatter_to, transmittance_to};

const MOST_THIN_STEPS = 32.0;

// Light along a part of a ray, and what that part leaves of the light behind it.
struct Segment {
    radiance: vec3f,
    transmittance: f32,
}

// The radiance that a medium scatters back along a ray, per unit of its scattering.
fn thin_source(medium: u32, ray: Ray, t_m: f32) -> Spectrum {
    let point_m = point_at(ray, t_m);
    let light = light_at(point_m, max(height_at(ray, t_m), 0.0), footprint_at(ray, t_m), false);
    var source = (light.diffuse_lux + times(air.ground_albedo, level_lux(light))) * (1.0 / TAU);
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        let phase = medium_phase(medium, distance(ray.direction, world.lights[index].direction), true);
        source += times(light.direct[index].scaled_lux, phase);
    }
    return source;
}

fn air_luminance_to(sight: Sight, share: f32) -> f32 {
    let inscatter = inscatter_to(sight, share);
    return dot(inscatter.key_direct + inscatter.rest, LUMINANCE);
}

// Between two shares of a path, along which the air alone adds `air_radiance`. That is in the result too.
fn march_thin_media(sight: Sight, shares: vec2f, air_radiance: vec3f, noise: f32) -> Segment {
    var segment = Segment(air_radiance, 1.0);
    if !HAS_THIN_MEDIA {
        return segment;
    }
    let to_m = path_distance_m(sight.path, shares.y);
    for (var medium = 0u; medium < THIN_MEDIA; medium++) {
        var bound = medium_bound(medium, sight.ray, path_distance_m(sight.path, shares.x), to_m);
        var step = 0.0;
        while bound.end_m > bound.start_m {
            let steps = clamp(ceil((bound.end_m - bound.start_m) / bound.step_m), 1.0, MOST_THIN_STEPS);
            let step_m = (bound.end_m - bound.start_m) / steps;
            let t_m = bound.start_m + (step + select(noise, 0.5, steps == 1.0)) * step_m;
            let point = thin_medium_at(medium, sight.ray, t_m);
            // With only whole paths in the table, a medium is taken to lie beyond all the air.
            let share = select(1.0, path_share(sight.path, t_m), HAS_PATH_SLICES);
            var source = point.emission_cd_m3;
            var hidden_air = vec3f(0.0);
            if HAS_SCATTERING_MEDIA {
                source += times(point.albedo, thin_source(medium, sight.ray, t_m)) * point.extinction_per_m;
                let whole = air_luminance_to(sight, shares.y);
                let behind =
                    (whole - air_luminance_to(sight, share)) / max(whole - air_luminance_to(sight, shares.x), 1e-30);
                hidden_air = air_radiance * (saturate(behind) * point.extinction_per_m);
            }
            let depth = point.extinction_per_m * step_m;
            let seen_m = segment.transmittance * mean_decay4(vec4f(depth)).x * step_m;
            segment.radiance += (to_rgb(times(source, transmittance_to(sight, share))) - hidden_air) * seen_m;
            segment.transmittance *= exp(-depth);
            step += 1.0;
            if step == steps {
                step = 0.0;
                bound = medium_bound(medium, sight.ray, bound.end_m, to_m);
            }
        }
    }
    return segment;
}
