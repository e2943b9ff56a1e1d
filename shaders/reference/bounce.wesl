// One bounce of a path: through the air to a medium or a surface, with the beams' light on the way.

import package::atmosphere::daylight::town_lux_at;
import package::base::math::PI;
import package::base::ray::{NO_HIT_M, crossings_m};
import package::base::sampler::sample_cone;
import package::base::spectrum::{times, to_rgb};
import package::base::world::{HAS_TOWN, LIGHT_COUNT, world};
import package::celestial::deep_sky::{HAS_DEEP_SKY, deep_sky_along};
import package::media::list::{medium_phase, sample_medium_phase};
import package::reference::air::{cross_air, scatter_in_air};
import package::reference::bsdf::{ScatterSample, sample_bsdf, thinned};
import package::reference::paths::PathVertex;
import package::reference::reservoir::{Reservoir, mean_of, offer};
import package::reference::track::{Collision, NO_MEDIUM, collide, ray_onward, sample_visibility, unclouded_lux};
import package::sky::table::sky_path;
import package::surface::intersect::{HitHint, intersect};
import package::terrain::grid::{HAS_TERRAIN, terrain};

const LOWEST_TOWN_LIT_M = 20.0;
// A path that leaves the land must first get this many cells clear of it.
const LEAVING_CELLS = 0.05;

fn scatter_in_medium(vertex: PathVertex, collision: Collision) -> ScatterSample {
    let ray = vertex.ray;
    var has_peak = vertex.is_from_camera;
    if has_peak {
        // However often light is diffracted, it stays in the peak, and is counted at the last time only.
        has_peak = collide(ray, collision.t_m, true).medium == NO_MEDIUM;
    }
    var scatter: ScatterSample;
    for (var light = 0u; light < LIGHT_COUNT; light++) {
        let phase = medium_phase(collision.medium, distance(ray.direction, world.lights[light].direction), has_peak);
        scatter.per_lux[light] = times(collision.albedo, phase);
    }
    scatter.direction = sample_cone(ray.direction, sample_medium_phase(collision.medium));
    scatter.weight = collision.albedo;
    return scatter;
}

fn bounce(vertex: ptr<function, PathVertex>) {
    let ray = (*vertex).ray;
    let ground_m = crossings_m(ray, 0.0);
    let meets_floor = ray.rise < 0.0 && ground_m.y > ground_m.x;
    let path = sky_path(ray, meets_floor);
    let near_m = select(LEAVING_CELLS * terrain.cell_m, 0.0, (*vertex).is_from_camera || !HAS_TERRAIN);
    let hit = intersect(thinned(ray), HitHint(near_m, false, false, meets_floor, (*vertex).is_from_camera));
    let collision = collide(ray, min(hit.t_m, path.end_m), false);
    var next: Reservoir;
    let throughput = cross_air(vertex, path, collision.t_m, &next);

    var end: ScatterSample;
    if collision.medium != NO_MEDIUM {
        end = scatter_in_medium(*vertex, collision);
    } else if hit.t_m < NO_HIT_M {
        end = sample_bsdf(ray, hit);
        // The town lights the air and the clouds, but is never seen itself.
        if HAS_TOWN && !(*vertex).is_from_camera && ray.height_m > LOWEST_TOWN_LIT_M {
            (*vertex).radiance += to_rgb(times(throughput, town_lux_at(ray.height_m))) / PI;
        }
    } else if HAS_DEEP_SKY {
        (*vertex).radiance += deep_sky_along(ray, throughput);
    }
    for (var light = 0u; light < LIGHT_COUNT; light++) {
        let lit = times(times(throughput, end.per_lux[light]), unclouded_lux(world.lights[light], ray, collision.t_m));
        if mean_of(lit) > 0.0 {
            (*vertex).radiance += to_rgb(lit) * sample_visibility(light, ray, collision.t_m);
        }
    }

    let goes_on_from_end = offer(&next, collision.t_m, times(throughput, end.weight));
    (*vertex).throughput = next.value * next.total;
    (*vertex).is_from_camera = false;
    if goes_on_from_end {
        (*vertex).ray = ray_onward(ray, collision.t_m, end.direction);
    } else {
        scatter_in_air(vertex, next.choice);
    }
}
