// The look of the land.

import package::atmosphere::path::path_share;
import package::base::math::PI;
import package::base::ray::{Ray, footprint_at, height_at, point_at};
import package::base::spectrum::{Spectrum, times, to_rgb};
import package::base::world::{HAS_SECOND_LIGHT, true_up, world};
import package::media::surface_light::{SurfaceLight, level_lux, surface_light_at};
import package::sky::table::{Sight, transmittance_to};
import package::terrain::cover::{cover_at, land};
import package::terrain::grid::{HAS_TERRAIN, terrain_slope};

struct LandPoint {
    albedo: Spectrum,
    normal: vec3f,
}

fn land_point(ray: Ray, t_m: f32, bank: f32) -> LandPoint {
    let point_m = point_at(ray, t_m);
    let width_m = footprint_at(ray, t_m);
    var slope = vec2f(0.0);
    if HAS_TERRAIN {
        slope = terrain_slope(point_m.xy, width_m);
    }
    let up = true_up(point_m);
    // What grows or lies on the ground stands up from it, so a glancing view squashes it only in part.
    let facing = abs(dot(normalize(up - vec3f(slope, 0.0)), ray.direction));
    let cover = cover_at(Ray(point_m, ray.direction, height_at(ray, t_m), ray.rise, ray.planet_radius_m, width_m, ray.spread_rad), slope, width_m * inverseSqrt(facing + 0.01), bank);
    return LandPoint(cover.albedo, normalize(up - vec3f(cover.slope, 0.0)));
}

fn shade_land(ground: LandPoint, light: SurfaceLight) -> Spectrum {
    // Under a low light, this much more skylight falls on a wall that faces it, and less on one that does not.
    const SKY_LEAN = 0.3;
    let key = world.lights[0];
    var lux = light.key.soft_lux * max(dot(ground.normal, key.direction), 0.0);
    if HAS_SECOND_LIGHT {
        lux += light.second.soft_lux * max(dot(ground.normal, world.lights[1].direction), 0.0);
    }
    let upright = dot(ground.normal, light.up);
    let sky_share = 0.5 + 0.5 * upright;
    let lean = SKY_LEAN * light.clear_share * dot(ground.normal - light.up * upright, key.direction);
    lux += light.diffuse_lux * (sky_share + lean) + times(land.albedo, level_lux(light)) * (1.0 - sky_share);
    return times(ground.albedo, lux) * (1.0 / PI);
}

// The land's radiance at a ray's origin, but for the light that the air adds.
fn land_seen(sight: Sight, t_m: f32) -> vec3f {
    let radiance = shade_land(land_point(sight.ray, t_m, 0.0), surface_light_at(sight.ray, t_m));
    return to_rgb(times(radiance, transmittance_to(sight, path_share(sight.path, t_m))));
}
