// The illuminance of a disc at the camera, in parts for the host to add up.

import package::base::math::square;
import package::base::ray::{NO_HIT_M, ray_from};
import package::base::sampling::cell_share;
import package::base::spectrum::into_gamut;
import package::base::world::world;
import package::camera::cloud_rays::{cloud_noise, cloud_ray, cloud_ray_count};
import package::camera::rays::{camera, gaze_at, pixel_toward};
import package::celestial::disc::{GLOWING_DISC, disc_radiance, drawn_disc, face_axes};
import package::media::trace::trace_media;
import package::sky::table::sight_along;
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::march::march_terrain_m;

const LAMP_SAMPLES = 64u;

override IS_PANORAMA: bool;

var<storage, read_write> lamp_parts: array<vec4f>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let side_rad = 2.3 * drawn_disc.radius_rad;
    let offset = side_rad * (vec2f(cell_share(id.x, LAMP_SAMPLES), cell_share(id.y, LAMP_SAMPLES)) - 0.5);
    let direction = normalize(drawn_disc.apparent_direction + face_axes(drawn_disc.apparent_direction) * offset);
    let ray = ray_from(world.viewpoints[0].height_m, direction, world.radius_m, 1e-3);
    // A panorama's lamp meets the cloud that its pixels do, so that it puts back just what hiding the disc takes out.
    let place = pixel_toward(direction * camera.axes);
    let is_in_map = IS_PANORAMA && place.z > 0.0 && all(place.xy >= vec2f(0.0)) && all(place.xy < vec2f(camera.size));
    let gaze = gaze_at(floor(place.xy) + 0.5);
    let rays = select(1u, cloud_ray_count(gaze), is_in_map);
    var through = 0.0;
    for (var index = 0u; index < rays; index++) {
        var through_cloud = ray;
        if is_in_map {
            through_cloud = cloud_ray(gaze, false, index, rays);
        }
        let noise = select(0.5, cloud_noise(vec2u(place.xy), index, rays), is_in_map);
        through += trace_media(sight_along(through_cloud, false, false), noise).through / f32(rays);
    }
    if HAS_TERRAIN {
        through *= f32(march_terrain_m(ray, 0.0, NO_HIT_M) == NO_HIT_M);
    }
    lamp_parts[id.y * LAMP_SAMPLES + id.x] = vec4f(into_gamut(disc_radiance(drawn_disc, direction, side_rad / f32(LAMP_SAMPLES), 1u << GLOWING_DISC)) * (through * square(side_rad / f32(LAMP_SAMPLES))), 0.0);
}
