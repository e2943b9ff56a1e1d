// What the probe cannot give a reflection: the land, and in calm water sharp clouds.

import package::base::random::pixel_noise;
import package::base::ray::{NO_HIT_M, Ray};
import package::base::spectrum::tint_of;
import package::camera::cloud_rays::billows_across;
import package::camera::rays::{differential_at, sky_coverage, surface_ray};
import package::film::tile::{is_in_tile, tile};
import package::media::trace::trace_media;
import package::sky::table::{ended_at, sight_along};
import package::surface::reflections::{
    MIRRORED_LAYER, reflected_ray, reflection_index, surface_out, surface_reflections,
};
import package::surface::shade::{Lobe, shade_dry, transmittance_to_surface};
import package::terrain::grid::{HAS_TERRAIN, terrain};
import package::terrain::march::{Skyline, find_skyline};
import package::water::shade::HAS_CALM_WATER;

// Between these rms slopes within a pixel, traced reflections give way to the probe.
const TRACED_SLOPES = vec2f(0.015, 0.05);
// Likewise between these many billows across the reflection, of which one ray would pick one at random.
const TRACED_BILLOWS = vec2f(2.0, 8.0);
// A smoothstep over 2.2 deviations each way is close to the Gaussian's share, and a slope turns a ray twice as far.
const LOBE_DEVIATIONS = 4.4;

// One ray stands for all the land in a lobe. Four pixels in a row aim at its four quarters.
fn aim_at_land(pixel: vec2u, lobe: Lobe) -> f32 {
    // It goes no lower than this share of the way to the horizon.
    const LOWEST = 0.8;
    let quarter = f32(reverseBits(pixel.x + 2u * pixel.y) >> 30u) + 0.25 + 0.5 * pixel_noise(pixel);
    return max(lobe.deviations.x * (quarter - 2.0), -LOWEST * lobe.direction.z);
}

fn traced_share_of(onward: Ray, lobe: Lobe) -> f32 {
    var fan = onward;
    fan.spread_rad = 2.0 * lobe.deviations.x;
    return f32(HAS_CALM_WATER)
        * (1.0 - smoothstep(TRACED_SLOPES.x, TRACED_SLOPES.y, lobe.deviations.x))
        * (1.0 - smoothstep(TRACED_BILLOWS.x, TRACED_BILLOWS.y, billows_across(fan, NO_HIT_M).x));
}

// From 0 to 1, as a pixel has some land in a lobe that is wider than itself.
fn graininess(land_share: f32, lobe_px: f32) -> f32 {
    const SOME_LAND = 0.1;
    const WIDE_PX = vec2f(0.5, 2.0);
    return smoothstep(0.0, SOME_LAND, land_share) * smoothstep(WIDE_PX.x, WIDE_PX.y, lobe_px);
}

@compute @workgroup_size(8, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(id.x, id.y + tile.first_surface_row);
    if !is_in_tile(pixel) {
        return;
    }
    let asked = surface_reflections[reflection_index(id.xy)];
    if asked.sky.reflectance == 0.0 {
        textureStore(surface_out, id.xy, MIRRORED_LAYER, vec4f(0.0));
        return;
    }
    let lobe = asked.lobe;
    let differential = differential_at(vec2f(pixel) + 0.5);
    let view = sight_along(surface_ray(differential), false, sky_coverage(differential) < 1.0);
    let weight = asked.sky.reflectance * tint_of(transmittance_to_surface(view, lobe.t_m));
    let onward = reflected_ray(view.ray, lobe);

    var land_share = 0.0;
    var skyline = Skyline(NO_HIT_M, 0.0);
    let aim = aim_at_land(pixel, lobe);
    if HAS_TERRAIN {
        let give = LOBE_DEVIATIONS * lobe.deviations.x;
        skyline = find_skyline(onward, 0.5 * terrain.cell_m + onward.width_m, NO_HIT_M, give, aim);
        land_share = smoothstep(-give, give, skyline.lift) * f32(skyline.t_m < NO_HIT_M);
    }
    let traced_share = traced_share_of(onward, lobe);
    var from_sky = asked.sky.radiance;
    var transmittance = lobe.transmittance;
    var from_land = vec3f(0.0);
    // One turn for the sky, and one for the land.
    var turns = u32(traced_share > 0.0 && land_share < 1.0) + 2u * u32(land_share > 0.0);
    while turns != 0u && (HAS_CALM_WATER || HAS_TERRAIN) {
        let is_land = HAS_TERRAIN && turns == 2u;
        var ray = onward;
        if is_land {
            // Where only the foot of the lobe meets land, the ray is lowered to it.
            ray.rise += min(skyline.lift, aim);
            ray.direction = normalize(ray.direction + vec3f(0.0, 0.0, min(skyline.lift, aim)));
        }
        let sight = ended_at(sight_along(ray, true, false), select(NO_HIT_M, skyline.t_m, is_land));
        let seen = trace_media(sight, pixel_noise(pixel));
        if is_land {
            from_land = seen.radiance + shade_dry(sight, skyline.t_m) * seen.diffuse_transmittance;
        } else {
            from_sky = mix(from_sky, seen.radiance * weight, traced_share);
            transmittance = mix(transmittance, seen.transmittance, traced_share);
        }
        turns &= turns - 1u;
    }

    let radiance = mix(from_sky + asked.beyond * weight * transmittance, from_land * weight, land_share);
    let grain = graininess(land_share, lobe.deviations.x / view.ray.spread_rad);
    textureStore(surface_out, id.xy, MIRRORED_LAYER, vec4f(radiance, grain));
}
