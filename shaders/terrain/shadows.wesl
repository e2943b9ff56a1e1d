// What the terrain takes from the lights and the sky.

import package::base::math::along_axis;
import package::base::ray::{Ray, crossings_m, height_at, point_at};
import package::base::sampling::clamped;
import package::base::world::{Light, world};
import package::terrain::grid::{terrain, terrain_height_m};
import package::terrain::shade_map::{beam_gradient, over_plane_m, shade_focus_m, shade_place, shade_texel_m};

var terrain_shade: texture_2d_array<f32>;
var terrain_openness: texture_2d<f32>;

// Air that hills hide from the key light also loses the brightest part of the sky.
const DIFFUSE_LOST_IN_SHADOW = 0.45;

// The share of a disc that is seen over an edge, `apart_m` away and `under_m` below the beam.
fn past_edge(light: Light, under_m: f32, apart_m: f32) -> f32 {
    let penumbra_m = 1e-3 + apart_m * light.radius_rad / max(dot(light.direction.xy, light.direction.xy), 1e-3);
    return smoothstep(-penumbra_m, penumbra_m, under_m);
}

// The share of a light that reaches a point in the air.
fn terrain_shadow(index: u32, point_m: vec2f, height_m: f32) -> f32 {
    let light = world.lights[index];
    let focus_m = shade_focus_m();
    let offset_m = along_axis(point_m - focus_m.xy, light.heading);
    let past_map_m = max(-focus_m.z - offset_m.x, 0.0);
    let shade = textureSampleLevel(terrain_shade, clamped, shade_place(offset_m), index, 0.0).xy + vec2f(-beam_gradient(light), 1.0) * past_map_m;
    return select(past_edge(light, over_plane_m(point_m, height_m) - shade.x, shade.y), 1.0, max(offset_m.x, abs(offset_m.y)) > focus_m.z);
}

// Likewise on the ground. The map is too coarse for the land close by, which is tried directly.
fn ground_shadow(index: u32, point_m: vec2f, height_m: f32, footprint_m: f32) -> f32 {
    const NEAR_TAPS = 4u;
    let light = world.lights[index];
    let clear_of_map_m = 3.0 * shade_texel_m(point_m - shade_focus_m().xy, textureDimensions(terrain_shade).x);
    // The grid's flat cells stray from the curve that it is shaded as.
    let start_m = height_m + 0.02 * terrain.cell_m + 0.3 * footprint_m;
    var lit = terrain_shadow(index, point_m + light.heading * clear_of_map_m, start_m + clear_of_map_m * beam_gradient(light));
    for (var tap = 1u; tap <= NEAR_TAPS; tap++) {
        let apart_m = clear_of_map_m * f32(tap) / f32(NEAR_TAPS + 1u);
        let under_m = start_m + apart_m * beam_gradient(light) - terrain_height_m(point_m + light.heading * apart_m);
        lit = min(lit, past_edge(light, under_m, 4.0 * apart_m));
    }
    return lit;
}

// The mean of the key light's `terrain_shadow` along a part of a ray.
fn air_shadow(ray: Ray, ends_m: vec2f, noise: f32) -> f32 {
    const AIR_TAPS = 8u;
    let shaded_m = clamp(shaded_air_m(ray), ends_m.xx, ends_m.yy);
    var dark = 0.0;
    for (var tap = 0u; tap < AIR_TAPS && shaded_m.y > shaded_m.x; tap++) {
        let t_m = mix(shaded_m.x, shaded_m.y, (f32(tap) + noise) / f32(AIR_TAPS));
        dark += 1.0 - terrain_shadow(0u, point_at(ray, t_m).xy, height_at(ray, t_m));
    }
    return 1.0 - dark * (shaded_m.y - shaded_m.x) / (f32(AIR_TAPS) * max(ends_m.y - ends_m.x, 1e-3));
}

// The part of a ray that the terrain may shade.
fn shaded_air_m(ray: Ray) -> vec2f {
    let under_top_m = crossings_m(ray, terrain.top_m);
    let shadow_m = terrain.top_m / max(beam_gradient(world.lights[0]), 0.02);
    let farthest_m = (distance(ray.origin_m.xy, terrain.centre_m) + terrain.radius_m + shadow_m) / max(length(ray.direction.xy), 1e-6);
    return vec2f(under_top_m.x, max(min(under_top_m.y, farthest_m), under_top_m.x));
}

fn sky_openness(point_m: vec2f) -> f32 {
    return textureSampleLevel(terrain_openness, clamped, shade_place(point_m - shade_focus_m().xy), 0.0).x;
}
