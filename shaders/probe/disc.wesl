// The illuminance of a disc at the camera, in parts for the host to add up.

import package::base::math::square;
import package::base::ray::{NO_HIT_M, ray_from};
import package::base::sampling::cell_share;
import package::base::spectrum::into_gamut;
import package::base::world::{camera_viewpoint, world};
import package::camera::cloud_rays::{cloud_noise, cloud_ray, cloud_ray_count};
import package::camera::rays::{camera, differential_at, pixel_toward};
import package::celestial::disc::{disc_point, drawn_disc, face_axes, face_seen, glowing_face, within_limb};
import package::media::trace::march_media;
import package::sky::table::sight_along;
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::march::march_terrain_m;

const LAMP_SAMPLES = 64u;
// They lie on a square a little wider than the disc.
const SIDE_RADII = 2.3;
const LAMP_SPREAD_RAD = 1e-3;

override IS_PANORAMA: bool;

var<storage, read_write> lamp_parts: array<vec4f>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let side_rad = SIDE_RADII * drawn_disc.radius_rad;
    let offset = side_rad * (vec2f(cell_share(id.x, LAMP_SAMPLES), cell_share(id.y, LAMP_SAMPLES)) - 0.5);
    let direction = normalize(drawn_disc.apparent_direction + face_axes(drawn_disc.apparent_direction) * offset);
    let ray = ray_from(camera_viewpoint().height_m, direction, world.radius_m, LAMP_SPREAD_RAD);
    // A panorama's lamp meets the cloud that its pixels do, so that it puts back just what hiding the disc takes out.
    let place = pixel_toward(direction * camera.axes);
    let is_in_map =
        IS_PANORAMA && place.is_seen && all(place.pixel >= vec2f(0.0)) && all(place.pixel < vec2f(camera.size));
    let differential = differential_at(floor(place.pixel) + 0.5);
    let rays = select(1u, cloud_ray_count(differential), is_in_map);
    var transmittance = 0.0;
    for (var index = 0u; index < rays; index++) {
        var cloud_probe = ray;
        if is_in_map {
            cloud_probe = cloud_ray(differential, false, index, rays);
        }
        let noise = select(0.5, cloud_noise(vec2u(place.pixel), index, rays), is_in_map);
        transmittance += march_media(sight_along(cloud_probe, false, false), noise).transmittance / f32(rays);
    }
    if HAS_TERRAIN {
        transmittance *= f32(march_terrain_m(ray, 0.0, NO_HIT_M) == NO_HIT_M);
    }
    let cell_rad = side_rad / f32(LAMP_SAMPLES);
    let point = disc_point(drawn_disc, direction, cell_rad);
    let radiance = into_gamut(face_seen(drawn_disc, point, glowing_face(drawn_disc, point), within_limb(point)));
    lamp_parts[id.y * LAMP_SAMPLES + id.x] = vec4f(radiance * (transmittance * square(cell_rad)), 0.0);
}
