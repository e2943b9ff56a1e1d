// The upper half of the sky with its clouds and without its discs, for rough water and light meters.

import package::base::random::pixel_noise;
import package::base::ray::NO_HIT_M;
import package::base::spectrum::into_gamut;
import package::base::world::{CAMERA_VIEWPOINT, WATER_VIEWPOINT, world};
import package::camera::probe_rays::probe_ray;
import package::clouds::march::IS_FOR_ROUGH_WATER;
import package::media::trace::trace_media;
import package::sky::table::{ended_at, sight_along};
import package::surface::shade::shade_dry;
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::march::march_terrain_m;

var probe_out: texture_storage_2d_array<rgba32float, write>;

@compute @workgroup_size(8, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let viewpoint = world.viewpoints[select(CAMERA_VIEWPOINT, WATER_VIEWPOINT, IS_FOR_ROUGH_WATER)];
    let size = textureDimensions(probe_out);
    let ray = probe_ray((vec2f(id.xy) + 0.5) / vec2f(size), viewpoint.height_m, size.x);
    // Water finds the land that it reflects for itself.
    var land_m = NO_HIT_M;
    if HAS_TERRAIN && !IS_FOR_ROUGH_WATER {
        land_m = march_terrain_m(ray, 0.0, NO_HIT_M);
    }
    let sight = ended_at(sight_along(ray, IS_FOR_ROUGH_WATER, false), land_m);
    var seen = trace_media(sight, pixel_noise(id.xy));
    if land_m < NO_HIT_M {
        seen.radiance += shade_dry(sight, land_m) * seen.diffuse_transmittance;
    }
    textureStore(probe_out, id.xy, 0, vec4f(into_gamut(seen.radiance), seen.transmittance));
}
