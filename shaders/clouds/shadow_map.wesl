// Maps of the ground around the camera, finest near it and ever coarser out to the horizon.

import package::base::math::arcsinh;
import package::base::sampling::clamped_mips;
import package::base::world::world;
import package::clouds::layer::{CLOUD_LAYERS, HAS_PLACED_CLOUDS};

// They reach this many times as far as they are fine.
const SHADOW_MAP_REACH = 80.0;

// With mips. For each layer: the beam that passes it to the ground, sharply and softly. These follow the layers' own:
// straight overhead, what `underside_of` gives for the lowest layer, and the presence of the layers that are bounded;
const UNDERSIDE_MAP = 0u;
// the beam that placed clouds catch, sharply and softly, and the latter times the height at which they catch it;
const PLACED_SHADOW_MAP = 1u;
// and straight overhead, the beam's light that they leak down, the skylight that they catch and that they reflect, and
// the second of those times their height.
const PLACED_UNDERSIDE_MAP = 2u;
// The maps of `media/shade_map.wesl` come last.
var cloud_shadow_maps: texture_2d_array<f32>;

fn cloud_map_count() -> u32 {
    return CLOUD_LAYERS + 1u + select(UNDERSIDE_MAP, PLACED_UNDERSIDE_MAP, HAS_PLACED_CLOUDS);
}

// From 0 to 1 toward a map's edge, where it gives way to what lies beyond on average.
fn shadow_map_fading(coordinates: vec2f) -> f32 {
    const FADING = vec2f(0.7, 0.9);
    let sides = abs(2.0 * coordinates - 1.0);
    return smoothstep(FADING.x, FADING.y, max(sides.x, sides.y));
}

fn shadow_map_point_m(coordinates: vec2f) -> vec3f {
    let point_m = world.map_near_m * sinh((2.0 * coordinates - 1.0) * arcsinh(SHADOW_MAP_REACH));
    return vec3f(point_m, -0.5 * min(dot(point_m, point_m) / world.radius_m, world.radius_m));
}

// Blurred over a distance. Its edge goes on for ever.
fn shadow_map_at(map: u32, point_m: vec2f, blur_m: f32) -> vec4f {
    let scaled = point_m / world.map_near_m;
    let warped = vec2f(arcsinh(scaled.x), arcsinh(scaled.y)) / arcsinh(SHADOW_MAP_REACH);
    let texel_m = 2.0 * arcsinh(SHADOW_MAP_REACH) * world.map_near_m * pow(1.0 + dot(scaled, scaled), 0.35)
        / f32(textureDimensions(cloud_shadow_maps).x);
    let level = log2(max(blur_m / texel_m, 1.0));
    return textureSampleLevel(cloud_shadow_maps, clamped_mips, 0.5 + 0.5 * warped, map, level);
}
