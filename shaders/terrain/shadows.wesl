// What the terrain takes from the lights and the sky.

import package::base::math::along_axis;
import package::base::ray::{Ray, crossings_m, height_at, point_at};
import package::base::sampling::{bilinear_cell, clamped};
import package::base::world::{KEY_LIGHT, Light, key_light, world};
import package::terrain::grid::{OPENNESS_SIDE, terrain, terrain_height_m, terrain_maps};
import package::terrain::shade_map::{
    beam_gradient, over_plane_m, shade_focus_m, shade_place, shade_reach_m, shade_texel_m,
};

var terrain_shade: texture_2d_array<f32>;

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
    let offset_m = along_axis(point_m - shade_focus_m(), light.heading);
    let past_map_m = max(-shade_reach_m() - offset_m.x, 0.0);
    let shade = textureSampleLevel(terrain_shade, clamped, shade_place(offset_m), index, 0.0).xy
        + vec2f(-beam_gradient(light), 1.0) * past_map_m;
    let lit = past_edge(light, over_plane_m(point_m, height_m) - shade.x, shade.y);
    return select(lit, 1.0, max(offset_m.x, abs(offset_m.y)) > shade_reach_m());
}

// Likewise on the ground. The map is too coarse for the land close by, which is tried directly.
fn ground_shadow(index: u32, point_m: vec2f, height_m: f32, footprint_m: f32) -> f32 {
    const NEAR_TAPS = 4u;
    const NEAR_TEXELS = 3.0;
    // The grid's flat cells stray from the curve that it is shaded as, so beams start this far above them.
    const BIAS_CELLS = 0.02;
    const BIAS_FOOTPRINTS = 0.3;
    // The taps are few, so each one's penumbra is widened.
    const NEAR_SOFTENING = 4.0;
    let light = world.lights[index];
    let clear_of_map_m = NEAR_TEXELS * shade_texel_m(point_m - shade_focus_m(), textureDimensions(terrain_shade).x);
    let start_m = height_m + BIAS_CELLS * terrain.cell_m + BIAS_FOOTPRINTS * footprint_m;
    var lit = terrain_shadow(
        index, point_m + light.heading * clear_of_map_m, start_m + clear_of_map_m * beam_gradient(light),
    );
    for (var tap = 1u; tap <= NEAR_TAPS; tap++) {
        let apart_m = clear_of_map_m * f32(tap) / f32(NEAR_TAPS + 1u);
        let under_m = start_m + apart_m * beam_gradient(light) - terrain_height_m(point_m + light.heading * apart_m);
        lit = min(lit, past_edge(light, under_m, NEAR_SOFTENING * apart_m));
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
        dark += 1.0 - terrain_shadow(KEY_LIGHT, point_at(ray, t_m).xy, height_at(ray, t_m));
    }
    return 1.0 - dark * (shaded_m.y - shaded_m.x) / (f32(AIR_TAPS) * max(ends_m.y - ends_m.x, 1e-3));
}

// The part of a ray that the terrain may shade.
fn shaded_air_m(ray: Ray) -> vec2f {
    // Longer shadows than this gives are not followed.
    const LEAST_GRADIENT = 0.02;
    let under_top_m = crossings_m(ray, terrain.top_m);
    let shadow_m = terrain.top_m / max(beam_gradient(key_light()), LEAST_GRADIENT);
    let farthest_m = (distance(ray.origin_m.xy, terrain.centre_m) + terrain.radius_m + shadow_m)
        / max(length(ray.direction.xy), 1e-6);
    return vec2f(under_top_m.x, max(min(under_top_m.y, farthest_m), under_top_m.x));
}

fn sky_openness(point_m: vec2f) -> f32 {
    let cell = bilinear_cell(shade_place(point_m - shade_focus_m()) * f32(OPENNESS_SIDE) - 0.5, vec2u(OPENNESS_SIDE));
    let at = cell.indices;
    return dot(cell.weights, vec4f(terrain_maps[at.x], terrain_maps[at.y], terrain_maps[at.z], terrain_maps[at.w]));
}
