// Fills a disc's screen: how much of each part of it gets past the terrain and through the media.

import package::base::random::pixel_noise;
import package::base::ray::{NO_HIT_M, ray_from};
import package::base::world::{camera_viewpoint, world};
import package::celestial::screen::screen_direction;
import package::clouds::march::DISC_SPREAD_RAD;
import package::media::trace::march_media;
import package::sky::table::sight_along;
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::march::march_terrain_m;

var disc_screen_out: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let ray = ray_from(camera_viewpoint().height_m, screen_direction(id.xy), world.radius_m, DISC_SPREAD_RAD);
    var transmittance = march_media(sight_along(ray, false, false), pixel_noise(id.xy)).transmittance;
    if HAS_TERRAIN {
        transmittance *= f32(march_terrain_m(ray, 0.0, NO_HIT_M) == NO_HIT_M);
    }
    textureStore(disc_screen_out, id.xy, vec4f(transmittance));
}
