// The upper half of the sky with its clouds and without its discs, for rough water and light meters.
// Azimuth runs across it, and the square root of altitude down it.

import package::atmosphere::sky::sight_along;
import package::base::math::{HALF_PI, TAU, square, unit_circle};
import package::base::random::pixel_noise;
import package::base::ray::ray_from;
import package::base::sampling::{cell_share, pass_number};
import package::base::spectrum::into_gamut;
import package::base::world::world;
import package::clouds::media::trace_media;

var probe_out: texture_storage_2d_array<rgba32float, write>;

@compute @workgroup_size(8, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let is_from_water = pass_number == 1u;
    let size = textureDimensions(probe_out);
    let altitude = unit_circle(HALF_PI * square(cell_share(id.y, size.y)));
    let direction = vec3f(altitude.x * unit_circle(TAU * cell_share(id.x, size.x)), altitude.y);
    let ray = ray_from(world.viewpoints[pass_number].height_m, direction, world.radius_m, TAU / f32(size.x));
    let seen = trace_media(sight_along(ray, is_from_water, false), pixel_noise(id.xy));
    textureStore(probe_out, id.xy, 0, vec4f(into_gamut(seen.radiance), 0.0));
}
