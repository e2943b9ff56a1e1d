// Maps of the ground around the camera, finest near it and ever coarser out to the horizon.

import package::base::math::arcsinh;
import package::base::sampling::tiled_mips;
import package::base::world::world;
import package::clouds::layer::cloudscape;

// They reach this many times as far as they are fine.
const SHADOW_MAP_REACH = 80.0;

// With mips. For each layer: the beam that passes it to the ground, sharply and softly.
// Then for the lowest layer, straight overhead: what `underside_of` gives.
var cloud_shadow_maps: texture_2d_array<f32>;

fn shadow_map_point_m(coordinates: vec2f) -> vec3f {
    let point_m = cloudscape.near_m * sinh((2.0 * coordinates - 1.0) * arcsinh(SHADOW_MAP_REACH));
    return vec3f(point_m, -0.5 * min(dot(point_m, point_m) / world.radius_m, world.radius_m));
}

// Blurred over a distance. Beyond the map it is `mean`.
fn shadow_map_at(map: u32, point_m: vec2f, blur_m: f32, mean: vec2f) -> vec2f {
    let scaled = point_m / cloudscape.near_m;
    let warped = vec2f(arcsinh(scaled.x), arcsinh(scaled.y)) / arcsinh(SHADOW_MAP_REACH);
    let texel_m = 2.0 * arcsinh(SHADOW_MAP_REACH) * cloudscape.near_m * pow(1.0 + dot(scaled, scaled), 0.35)
        / f32(textureDimensions(cloud_shadow_maps).x);
    let level = log2(max(blur_m / texel_m, 1.0));
    let held = textureSampleLevel(cloud_shadow_maps, tiled_mips, 0.5 + 0.5 * warped, map, level).xy;
    return mix(held, mean, smoothstep(0.7, 0.9, max(abs(warped.x), abs(warped.y))));
}
