// Finds and shades the ground or water behind each pixel below the horizon.

import package::atmosphere::sky::{sight_along, transmittance_to};
import package::base::math::PI;
import package::base::random::pixel_noise;
import package::base::ray::{footprint_at, point_at};
import package::base::spectrum::{grey, times, to_rgb};
import package::camera::film::{is_in_tile, tile};
import package::camera::rays::{camera_ray, gaze_at, sky_coverage};
import package::water::patches::{HAS_LAND, HAS_WATER, find_surface, land};
import package::water::shade::shade_water;
import package::water::surface_light::{level_lux, surface_light_at};

var surface_light_out: texture_storage_2d<rgba32float, write>;
var surface_water_out: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(id.x, id.y + tile.first_surface_row);
    let gaze = gaze_at(vec2f(pixel) + 0.5);
    if !is_in_tile(pixel) || sky_coverage(gaze) == 1.0 {
        return;
    }
    let ray = camera_ray(gaze, true);
    let hit = find_surface(ray);
    let light = surface_light_at(point_at(ray, hit.t_m), footprint_at(ray, hit.t_m));
    let through = transmittance_to(sight_along(ray, false, true), 1.0);

    var radiance = vec3f(0.0);
    var t_m = hit.t_m;
    if HAS_LAND {
        radiance = to_rgb(times(times(through, land.albedo), level_lux(light))) * ((1.0 - hit.water) / PI);
    }
    if HAS_WATER && hit.water > 0.0 {
        let water = shade_water(ray, hit, light, pixel_noise(pixel));
        // Reflected sky has no spectrum left, so the air dims it as it would white.
        radiance += hit.water * (to_rgb(times(through, water.radiance)) + water.sky * to_rgb(through) / to_rgb(grey(1.0)));
        t_m = mix(t_m, water.t_m, hit.water);
    }
    textureStore(surface_light_out, id.xy, vec4f(radiance, t_m));
    textureStore(surface_water_out, id.xy, vec4f(hit.water));
}
