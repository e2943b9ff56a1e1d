// Finds and shades the land or water behind each pixel, with several samples where it has an edge.

import package::base::math::GOLDEN_SHARE;
import package::base::random::unit_float;
import package::base::ray::{NO_HIT_M, footprint_at};
import package::camera::rays::{
    RayDifferential, differential_at, is_below_horizon, ray_along, sky_coverage, surface_ray,
};
import package::film::tile::{is_in_tile, tile};
import package::sky::table::sight_along;
import package::surface::corners::{corner_index, surface_corners};
import package::surface::intersect::{HAS_RELIEF, HitHint, intersect};
import package::surface::reflections::{
    COVER_LAYER, HAS_MIRROR_PASS, LIGHT_LAYER, Reflection, reflection_index, surface_out, surface_reflections,
};
import package::surface::shade::{Shading, shade};
import package::terrain::grid::HAS_TERRAIN;
import package::water::shade::ReflectedSky;

override EDGE_SAMPLES: u32;
const SKYLINE_SAMPLES = 8u;
// A pixel has an edge if its corners differ in distance by so many footprints. Land is seen less aslant than water.
const LAND_EDGE_FOOTPRINTS = 16.0;
const WATER_EDGE_FOOTPRINTS = 90.0;

struct Plan {
    samples: u32,
    hint: HitHint,
}

fn plan_samples(texel: vec2u, differential: RayDifferential) -> Plan {
    let sees_floor = sky_coverage(differential) < 1.0;
    if !HAS_RELIEF {
        return Plan(u32(sees_floor), HitHint(0.0, false, false, true, true));
    }
    let top = corner_index(texel);
    let bottom = corner_index(texel + vec2u(0u, 1u));
    let corners_m =
        vec4f(surface_corners[top], surface_corners[top + 1u], surface_corners[bottom], surface_corners[bottom + 1u]);
    let sorted = mat2x2f(min(abs(corners_m.xy), abs(corners_m.zw)), max(abs(corners_m.xy), abs(corners_m.zw)));
    let nearest_m = min(sorted[0].x, sorted[0].y);
    let depth_m = max(sorted[1].x, sorted[1].y) - nearest_m;
    if nearest_m == NO_HIT_M {
        return Plan();
    }
    let width_m = footprint_at(ray_along(differential), nearest_m);
    let has_land = HAS_TERRAIN && any(corners_m > vec4f(0.0));
    let most_depth_m = width_m * select(WATER_EDGE_FOOTPRINTS, LAND_EDGE_FOOTPRINTS, has_land);
    let has_edge = depth_m > most_depth_m || (any(corners_m < vec4f(0.0)) && any(corners_m > vec4f(0.0)));
    if !has_edge {
        // The inverse of the distance is linear across a plane.
        return Plan(1u, HitHint(4.0 / dot(vec4f(1.0), 1.0 / abs(corners_m)), true, corners_m.x < 0.0, false, true));
    }
    let near_m = max(nearest_m - 0.25 * min(depth_m, most_depth_m) - 2.0 * width_m, 0.0);
    let is_skyline = depth_m > 0.5 * NO_HIT_M;
    return Plan(select(EDGE_SAMPLES, SKYLINE_SAMPLES, is_skyline), HitHint(near_m, false, false, false, true));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(id.x, id.y + tile.first_surface_row);
    if !is_in_tile(pixel) {
        return;
    }
    let differential = differential_at(vec2f(pixel) + 0.5);
    let plan = plan_samples(id.xy, differential);
    var sum: Shading;
    var sum_m = 0.0;
    var water = 0.0;
    var hits = 0u;
    var shaded = 0u;
    var index = 0u;
    var is_done = plan.samples == 0u;
    while !is_done {
        // Evenly spaced down the pixel, as most edges lie level, and so are the first few.
        let first = 0.5 / f32(plan.samples) + 0.25 * f32(plan.samples == SKYLINE_SAMPLES);
        let within = fract(vec2f(0.5 + GOLDEN_SHARE * f32(index), first + unit_float(reverseBits(index))));
        let own = differential_at(vec2f(pixel) + within);
        var ray = ray_along(own);
        if !HAS_RELIEF {
            ray = surface_ray(differential);
        }
        var hint = plan.hint;
        hint.meets_floor |= is_below_horizon(own);
        let hit = intersect(ray, hint);
        hits += u32(hit.t_m < NO_HIT_M);
        // The outline needs every sample, and the colour fewer.
        if hit.t_m < NO_HIT_M && shaded < EDGE_SAMPLES {
            let shading = shade(sight_along(ray, false, hint.meets_floor), hit);
            sum.radiance += shading.radiance;
            sum.sky =
                ReflectedSky(sum.sky.radiance + shading.sky.radiance, sum.sky.reflectance + shading.sky.reflectance);
            if water == 0.0 {
                sum.lobe = shading.lobe;
            }
            sum_m += hit.t_m;
            water += hit.water;
            shaded++;
        }
        index++;
        is_done = !HAS_RELIEF || index == plan.samples;
    }

    let share = 1.0 / f32(max(shaded, 1u));
    let sky = select(sky_coverage(differential), 1.0 - f32(hits) / f32(max(plan.samples, 1u)), HAS_RELIEF);
    if HAS_MIRROR_PASS {
        let reflected = ReflectedSky(sum.sky.radiance * share, sum.sky.reflectance * share);
        surface_reflections[reflection_index(id.xy)] = Reflection(reflected, sum.lobe, vec3f(0.0));
    } else {
        sum.radiance += sum.sky.radiance;
    }
    textureStore(surface_out, id.xy, LIGHT_LAYER, vec4f(sum.radiance, sum_m) * share);
    textureStore(surface_out, id.xy, COVER_LAYER, vec4f(sky, water * share, 0.0, 0.0));
}
