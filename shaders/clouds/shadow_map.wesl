// Maps of the ground around the camera, finest near it and ever coarser out to the horizon.

import package::base::math::arcsinh;
import package::base::sampling::clamped_mips;
import package::base::world::world;
import package::clouds::layer::cloudscape;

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
var cloud_shadow_maps: texture_2d_array<f32>;

fn shadow_map_point_m(coordinates: vec2f) -> vec3f {
    let point_m = cloudscape.near_m * sinh((2.0 * coordinates - 1.0) * arcsinh(SHADOW_MAP_REACH));
    return vec3f(point_m, -0.5 * min(dot(point_m, point_m) / world.radius_m, world.radius_m));
}

// Blurred over a distance. Its edge goes on for ever.
fn shadow_map_at(map: u32, point_m: vec2f, blur_m: f32) -> vec4f {
    let scaled = point_m / cloudscape.near_m;
    let warped = vec2f(arcsinh(scaled.x), arcsinh(scaled.y)) / arcsinh(SHADOW_MAP_REACH);
    let texel_m = 2.0 * arcsinh(SHADOW_MAP_REACH) * cloudscape.near_m * pow(1.0 + dot(scaled, scaled), 0.35)
        / f32(textureDimensions(cloud_shadow_maps).x);
    let level = log2(max(blur_m / texel_m, 1.0));
    return textureSampleLevel(cloud_shadow_maps, clamped_mips, 0.5 + 0.5 * warped, map, level);
}
