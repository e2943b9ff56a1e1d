// One bounce of a path: through the air to a medium or a surface, with the beams' light on the way.

import package::atmosphere::daylight::town_lux_from;
import package::base::math::PI;
import package::base::ray::{NO_HIT_M, height_at, point_at};
import package::base::sampler::sample_cone;
import package::base::spectrum::{at_least_zero, times, to_rgb};
import package::base::world::{HAS_TOWN, LIGHT_COUNT, world};
import package::celestial::deep_sky::{HAS_DEEP_SKY, deep_sky_along};
import package::media::aurora::HAS_AURORA;
import package::media::list::{medium_albedo, medium_phase, sample_medium_phase, seen_medium_phase};
import package::reference::air::{cross_air, scatter_in_air};
import package::reference::bsdf::{ScatterSample, sample_bsdf, thinned};
import package::reference::reservoir::{empty_reservoir, offer};
import package::reference::search::{HAS_COLLISIONS, NO_MEDIUM, Search, floor_distance_m};
import package::reference::vertex::{
    Connection, PathVertex, either_connection, ray_onward, sample_emission, unclouded_lux,
};
import package::sky::table::sky_path;
import package::surface::intersect::{HitHint, intersect};
import package::terrain::grid::{HAS_TERRAIN, terrain};

const LOWEST_TOWN_LIT_M = 20.0;
// A path that leaves the land must first get this many cells clear of it.
const LEAVING_CELLS = 0.05;

// The beams' light on a bounce: in the air on the way, and where it ends.
struct Bounce {
    in_air: Connection,
    at_end: Connection,
    // That in which it ends, if any.
    medium: u32,
}

fn scatter_in_medium(vertex: PathVertex, search: Search) -> ScatterSample {
    let ray = vertex.ray;
    // However often light is diffracted, it stays in the peak, and is counted at the last time only.
    let has_peak = search.peak_m > search.nearest_m;
    var scatter: ScatterSample;
    scatter.weight = medium_albedo(search.nearest, ray, search.nearest_m);
    for (var light = 0u; light < LIGHT_COUNT; light++) {
        var phase = medium_phase(search.nearest, distance(ray.direction, world.lights[light].direction));
        if vertex.is_from_camera {
            phase = seen_medium_phase(search.nearest, ray.direction, light, has_peak);
        }
        scatter.per_lux[light] = times(scatter.weight, phase);
    }
    scatter.direction = sample_cone(ray.direction, sample_medium_phase(search.nearest));
    return scatter;
}

// `search` has been along the vertex's ray. A share of such hops is walked, and those meet no air.
fn bounce(vertex: ptr<function, PathVertex>, search: Search, walked_share: f32) -> Bounce {
    let ray = (*vertex).ray;
    let meets_floor = floor_distance_m(ray) < NO_HIT_M;
    let path = sky_path(ray, meets_floor);
    let near_m = select(LEAVING_CELLS * terrain.cell_m, 0.0, (*vertex).is_from_camera || !HAS_TERRAIN);
    let hit = intersect(thinned(ray), HitHint(near_m, false, false, meets_floor, (*vertex).is_from_camera));
    let is_in_medium = HAS_COLLISIONS && search.nearest != NO_MEDIUM && search.nearest_m < hit.t_m;
    let end_m = select(min(hit.t_m, path.end_m), search.nearest_m, is_in_medium);
    var next = empty_reservoir();
    (*vertex).throughput *= 1.0 / (1.0 - walked_share);
    let crossing = cross_air(vertex, path, end_m, &next);
    let throughput = at_least_zero(crossing.throughput - (*vertex).throughput * walked_share);

    if HAS_AURORA {
        // It reaches above the air.
        var emitted = times((*vertex).throughput, sample_emission(ray, 0.0, path.start_m));
        if !is_in_medium && hit.t_m == NO_HIT_M {
            emitted += times(throughput, sample_emission(ray, path.end_m, NO_HIT_M));
        }
        (*vertex).radiance += to_rgb(emitted);
    }

    var end: ScatterSample;
    if HAS_COLLISIONS && is_in_medium {
        end = scatter_in_medium(*vertex, search);
    } else if hit.t_m < NO_HIT_M {
        end = sample_bsdf(ray, hit);
        // The town lights the air and the clouds, but is never seen itself.
        if HAS_TOWN && !(*vertex).is_from_camera && ray.height_m > LOWEST_TOWN_LIT_M {
            (*vertex).radiance += to_rgb(times(throughput, town_lux_from(point_at(ray, end_m).xy, ray.height_m))) / PI;
        }
    } else if HAS_DEEP_SKY {
        (*vertex).radiance += deep_sky_along(ray, throughput);
    }
    var at_end: Connection;
    for (var light = 0u; light < LIGHT_COUNT; light++) {
        let lux = unclouded_lux(world.lights[light], point_at(ray, end_m), height_at(ray, end_m));
        let own = Connection(to_rgb(times(times(throughput, end.per_lux[light]), lux)), end_m, light);
        if light == 0u {
            at_end = own;
        } else {
            at_end = either_connection(at_end, own);
        }
    }

    let goes_on_from_end = offer(&next, end_m, times(throughput, end.weight));
    (*vertex).throughput = next.value * next.total;
    (*vertex).is_from_camera = false;
    if goes_on_from_end {
        (*vertex).ray = ray_onward(ray, end_m, end.direction);
    } else {
        scatter_in_air(vertex, next.choice);
    }
    return Bounce(crossing.connection, at_end, select(NO_MEDIUM, search.nearest, is_in_medium));
}
