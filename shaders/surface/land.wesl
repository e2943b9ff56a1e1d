// The look of the land.

import package::base::math::PI;
import package::base::ray::{Ray, footprint_at, height_at, point_at};
import package::base::spectrum::{Spectrum, grey, times};
import package::base::world::{LIGHT_COUNT, key_light, true_up, world};
import package::media::flashes::IS_FLASHLIT;
import package::media::precipitation::{HAS_RAIN, rain_mm_h_at};
import package::media::surface_light::{SurfaceLight, level_lux};
import package::terrain::cover::cover_at;
import package::terrain::grid::{HAS_TERRAIN, terrain_slope};
import package::terrain::land::land;

struct LandPoint {
    albedo: Spectrum,
    normal: vec3f,
}

fn wetness_at(point_m: vec2f, height_m: f32) -> f32 {
    // Rain of this rate soaks it by two thirds.
    const SOAKING_MM_H = 0.5;
    if HAS_RAIN && land.wetness < 0.0 {
        return 1.0 - exp(-rain_mm_h_at(point_m, height_m) / SOAKING_MM_H);
    }
    return max(land.wetness, 0.0);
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
    const LEAST_FACING = 0.01;
    let facing = abs(dot(normalize(up - vec3f(slope, 0.0)), ray.direction));
    let view = Ray(point_m, ray.direction, height_at(ray, t_m), ray.rise, ray.planet_radius_m, width_m, ray.spread_rad);
    let wetness = wetness_at(point_m.xy, view.height_m);
    let cover = cover_at(view, slope, width_m * inverseSqrt(facing + LEAST_FACING), bank, wetness);
    return LandPoint(cover.albedo, normalize(up - vec3f(cover.slope, 0.0)));
}

fn shade_land(ground: LandPoint, light: SurfaceLight) -> Spectrum {
    // Under a low light, this much more skylight falls on a wall that faces it, and less on one that does not.
    const SKY_LEAN = 0.3;
    var lux = grey(0.0);
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        lux += light.direct[index].scaled_lux * max(dot(ground.normal, world.lights[index].direction), 0.0);
    }
    let upright = dot(ground.normal, light.up);
    let sky_share = 0.5 + 0.5 * upright;
    var lean = SKY_LEAN * light.clear_share * dot(ground.normal - light.up * upright, key_light().direction);
    if IS_FLASHLIT {
        lean = max(dot((ground.normal - light.up * upright).xy, light.flash_slant), -0.8 * sky_share);
    }
    lux += light.diffuse_lux * (sky_share + lean) + times(land.mean_albedo, level_lux(light)) * (1.0 - sky_share);
    return times(ground.albedo, lux) * (1.0 / PI);
}
