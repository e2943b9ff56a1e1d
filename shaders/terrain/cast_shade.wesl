// For each light, the height of the terrain's shadow and the distance to what casts it.
// A thread follows one row of the map, away from the light.

import package::base::math::off_axis;
import package::base::world::world;
import package::terrain::grid::terrain_height_m;
import package::terrain::shade_map::{beam_gradient, over_plane_m, shade_focus_m, shade_offset_m, shade_reach_m};

var terrain_shade_out: texture_storage_2d_array<rg32float, write>;

// The floor's own shadow is the beam's affair, so it is put out of the way.
const SUNK_FLOOR_M = -200.0;

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let light = world.lights[id.z];
    let side = textureDimensions(terrain_shade_out).x;
    var shade = vec2f(-1e7, 0.0);
    var last_m = shade_reach_m();
    for (var count = 1u; count <= side; count++) {
        let texel = vec2u(side - count, id.x);
        let offset_m = shade_offset_m((vec2f(texel) + 0.5) / f32(side));
        let point_m = shade_focus_m() + off_axis(offset_m, light.heading);
        let height_m = terrain_height_m(point_m);
        let own_m = over_plane_m(point_m, select(SUNK_FLOOR_M, height_m, height_m > 0.0));
        shade += vec2f(-beam_gradient(light), 1.0) * (last_m - offset_m.x);
        shade = select(shade, vec2f(own_m, 0.0), own_m > shade.x);
        last_m = offset_m.x;
        textureStore(terrain_shade_out, texel, id.z, vec4f(shade, 0.0, 0.0));
    }
}
