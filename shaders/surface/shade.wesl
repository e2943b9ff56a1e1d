// Finds and shades the land or water behind each pixel, with several samples where it has an edge.

import package::atmosphere::path::path_share;
import package::base::random::unit_float;
import package::base::ray::{NO_HIT_M, Ray, footprint_at};
import package::base::spectrum::{times, tint_of, to_rgb};
import package::camera::rays::{Gaze, camera_ray, gaze_at, is_below_horizon, ray_along, sky_coverage};
import package::film::tile::{is_in_tile, tile};
import package::media::surface_light::surface_light_at;
import package::sky::table::{HAS_PATH_SLICES, sight_along, transmittance_to};
import package::surface::corners::{corner_index, surface_corners};
import package::surface::hit::{HAS_RELIEF, Hit, Lead, find_surface};
import package::surface::land::{land_point, shade_land};
import package::surface::lobe::{HAS_MIRROR_PASS, Lobe, Reflection, reflection_index, surface_reflections};
import package::terrain::grid::HAS_TERRAIN;
import package::water::patches::{HAS_SEA, HAS_WATER};
import package::water::point::{reflection, sideways_deviation, water_point};
import package::water::shade::{probe_at, shade_water};

// As the camera would see it through clear air; then the distance.
var surface_light_out: texture_storage_2d<rgba32float, write>;
// The pixel's share of sky, and the rest's share of water.
var surface_cover_out: texture_storage_2d<rg32float, write>;

override EDGE_SAMPLES: u32;
const SKYLINE_SAMPLES = 8u;

struct Plan {
    samples: u32,
    lead: Lead,
}

fn plan_samples(texel: vec2u, gaze: Gaze) -> Plan {
    let sees_floor = sky_coverage(gaze) < 1.0;
    if !HAS_RELIEF {
        return Plan(u32(sees_floor), Lead(0.0, false, false, true, true));
    }
    let top = corner_index(texel);
    let bottom = corner_index(texel + vec2u(0u, 1u));
    let corners_m = vec4f(surface_corners[top], surface_corners[top + 1u], surface_corners[bottom], surface_corners[bottom + 1u]);
    let sorted = mat2x2f(min(abs(corners_m.xy), abs(corners_m.zw)), max(abs(corners_m.xy), abs(corners_m.zw)));
    let nearest_m = min(sorted[0].x, sorted[0].y);
    let depth_m = max(sorted[1].x, sorted[1].y) - nearest_m;
    if nearest_m == NO_HIT_M {
        return Plan();
    }
    let width_m = footprint_at(ray_along(gaze), nearest_m);
    // Land is seen less aslant than water, and its edges show more.
    let most_depth_m = width_m * select(90.0, 16.0, HAS_TERRAIN && any(corners_m > vec4f(0.0)));
    let has_edge = depth_m > most_depth_m || (any(corners_m < vec4f(0.0)) && any(corners_m > vec4f(0.0)));
    if !has_edge {
        // The inverse of the distance is linear across a plane.
        return Plan(1u, Lead(4.0 / dot(vec4f(1.0), 1.0 / abs(corners_m)), true, corners_m.x < 0.0, false, true));
    }
    let near_m = max(nearest_m - 0.25 * min(depth_m, most_depth_m) - 2.0 * width_m, 0.0);
    let is_skyline = depth_m > 0.5 * NO_HIT_M;
    return Plan(select(EDGE_SAMPLES, SKYLINE_SAMPLES, is_skyline), Lead(near_m, false, false, false, true));
}

// Sums over a pixel's samples.
struct Shaded {
    radiance: vec3f,
    t_m: f32,
    water: f32,
    sheen: vec4f,
    lobe: Lobe,
}

fn shade_sample(ray: Ray, hit: Hit, meets_floor: bool, sum: ptr<function, Shaded>) {
    let light = surface_light_at(ray, hit.t_m);
    let sight = sight_along(ray, false, meets_floor);
    let through = transmittance_to(sight, select(1.0, path_share(sight.path, hit.t_m), HAS_PATH_SLICES));
    (*sum).t_m += hit.t_m;
    if (HAS_TERRAIN || !HAS_SEA) && hit.water < 1.0 {
        (*sum).radiance += to_rgb(times(through, shade_land(land_point(ray, hit.t_m, hit.wet.bank), light))) * (1.0 - hit.water);
    }
    if HAS_WATER && hit.water > 0.0 {
        let water = water_point(ray, hit.t_m, hit.wet);
        let lit = shade_water(water, light);
        (*sum).radiance += to_rgb(times(through, lit.radiance)) * hit.water;
        // Reflected sky has no spectrum left, so the air dims it as it would white.
        (*sum).sheen += lit.sky * vec4f(tint_of(through), 1.0) * hit.water;
        if HAS_MIRROR_PASS && (*sum).water == 0.0 {
            let direction = reflection(water, water.seen.slope).xyz;
            let clear = probe_at(direction, 2.0 * water.seen.deviation).a;
            (*sum).lobe = Lobe(direction, hit.t_m, vec2f(water.seen.deviation, sideways_deviation(water)), clear);
        }
        (*sum).water += hit.water;
    }
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(id.x, id.y + tile.first_surface_row);
    if !is_in_tile(pixel) {
        return;
    }
    let gaze = gaze_at(vec2f(pixel) + 0.5);
    let plan = plan_samples(id.xy, gaze);
    var sum: Shaded;
    var hits = 0u;
    var shaded = 0u;
    var index = 0u;
    var is_done = plan.samples == 0u;
    while !is_done {
        // Evenly spaced down the pixel, as most edges lie level, and so are the first few.
        let first = 0.5 / f32(plan.samples) + 0.25 * f32(plan.samples == SKYLINE_SAMPLES);
        let within = fract(vec2f(0.5 + 0.618034 * f32(index), first + unit_float(reverseBits(index))));
        let own = gaze_at(vec2f(pixel) + within);
        var ray = ray_along(own);
        if !HAS_RELIEF {
            ray = camera_ray(gaze, true);
        }
        var lead = plan.lead;
        lead.meets_floor |= is_below_horizon(own);
        let hit = find_surface(ray, lead);
        hits += u32(hit.t_m < NO_HIT_M);
        // The outline needs every sample, and the colour fewer.
        if hit.t_m < NO_HIT_M && shaded < EDGE_SAMPLES {
            shade_sample(ray, hit, lead.meets_floor, &sum);
            shaded++;
        }
        index++;
        is_done = !HAS_RELIEF || index == plan.samples;
    }

    let share = 1.0 / f32(max(shaded, 1u));
    let sky = select(sky_coverage(gaze), 1.0 - f32(hits) / f32(max(plan.samples, 1u)), HAS_RELIEF);
    if HAS_MIRROR_PASS {
        surface_reflections[reflection_index(id.xy)] = Reflection(sum.sheen * share, sum.lobe);
    } else {
        sum.radiance += sum.sheen.rgb;
    }
    textureStore(surface_light_out, id.xy, vec4f(sum.radiance, sum.t_m) * share);
    textureStore(surface_cover_out, id.xy, vec4f(sky, sum.water * share, 0.0, 0.0));
}
