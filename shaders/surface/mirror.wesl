// What the probe cannot give a reflection: the land, the stars, and in calm water sharp clouds and discs.

import package::base::math::{heading_of, unit_circle};
import package::base::random::pixel_noise;
import package::base::ray::{NO_HIT_M, Ray, footprint_at, height_at, point_at, up_at};
import package::base::sampling::cell_share;
import package::base::spectrum::tint_of;
import package::base::world::{HAS_SECOND_LIGHT, world};
import package::camera::cloud_rays::billows_across;
import package::camera::rays::{camera, gaze_at, surface_sight};
import package::celestial::disc::{GLOWING_DISC, MOON_DISC, disc_radiance, water_discs};
import package::celestial::mirrored_stars::{HAS_MIRRORED_STARS, mirrored_stars};
import package::film::tile::{is_in_tile, tile};
import package::media::trace::trace_media;
import package::sky::table::{ended_at, sight_along, transmittance_to};
import package::surface::land::land_seen;
import package::surface::lobe::{Lobe, reflection_index, surface_reflections};
import package::terrain::grid::{HAS_TERRAIN, terrain};
import package::terrain::march::{Skyline, find_skyline};
import package::water::point::above_water;
import package::water::shade::{HAS_CALM_WATER, disc_sharpness};

var surface_mirrored_out: texture_storage_2d<rgba32float, write>;

// Between these rms slopes within a pixel, traced reflections give way to the probe.
const TRACED_SLOPES = vec2f(0.015, 0.05);
// Likewise between these many billows across the reflection, of which one ray would pick one at random.
const TRACED_BILLOWS = vec2f(1.5, 6.0);

// The faces of the sun and moon, where the water is smooth enough to show them.
fn mirrored_discs(direction: vec3f, lobe: Lobe) -> vec3f {
    const DISC_TAPS = 8u;
    var radiance = vec3f(0.0);
    let heading = heading_of(direction.xy);
    // A slope turns a ray by twice its angle, and sideways by less the flatter the ray lies.
    let up = vec3f(-heading * direction.z, length(direction.xy)) * (2.0 * lobe.deviations.x);
    let sideways = vec3f(-heading.y, heading.x, 0.0) * (2.0 * max(lobe.deviations.y * direction.z, min(lobe.deviations.x, 0.15 / camera.focal_length_px)));
    for (var index = 0u; index <= u32(HAS_SECOND_LIGHT); index++) {
        let light = world.lights[index];
        let sharpness = disc_sharpness(light, lobe.deviations.x) * f32(distance(direction, light.direction) < 3.0 * light.radius_rad);
        for (var tap = 0u; tap < DISC_TAPS && sharpness > 0.0; tap++) {
            let offset = unit_circle(2.4 * f32(tap)) * sqrt(-2.0 * log(cell_share(tap, DISC_TAPS)));
            let tapped = normalize(direction + up * offset.x + sideways * offset.y);
            radiance += disc_radiance(water_discs[index], tapped, lobe.deviations.x, (1u << GLOWING_DISC) | (1u << MOON_DISC)) * (sharpness / f32(DISC_TAPS));
        }
    }
    return radiance;
}

@compute @workgroup_size(8, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(id.x, id.y + tile.first_surface_row);
    if !is_in_tile(pixel) {
        return;
    }
    let sheen = surface_reflections[reflection_index(id.xy)].sheen;
    if sheen.a == 0.0 {
        textureStore(surface_mirrored_out, id.xy, vec4f(0.0));
        return;
    }
    let lobe = surface_reflections[reflection_index(id.xy)].lobe;
    let gaze = gaze_at(vec2f(pixel) + 0.5);
    let view = surface_sight(gaze, lobe.t_m);
    let weight = sheen.a * tint_of(transmittance_to(view, view.end));
    let onward = Ray(
        point_at(view.ray, lobe.t_m), above_water(lobe.direction, up_at(view.ray, lobe.t_m)), max(height_at(view.ray, lobe.t_m), 0.0), lobe.direction.z,
        world.radius_m, footprint_at(view.ray, lobe.t_m), view.ray.spread_rad + 0.5 * lobe.deviations.x,
    );

    var land_share = 0.0;
    var skyline = Skyline(NO_HIT_M, 0.0);
    // One ray stands for all the land in the lobe. Four pixels in a row aim at its four quarters.
    let aim = max(4.0 * lobe.deviations.x * ((f32(reverseBits(pixel.x + 2u * pixel.y) >> 30u) + mix(0.25, 0.75, pixel_noise(pixel))) / 4.0 - 0.5), -0.8 * onward.rise);
    if HAS_TERRAIN {
        // A smoothstep over 2.2 deviations each way is close to the Gaussian's share.
        let give = 4.4 * lobe.deviations.x;
        skyline = find_skyline(onward, 0.5 * terrain.cell_m + onward.width_m, NO_HIT_M, give, aim);
        land_share = smoothstep(-give, give, skyline.lift) * f32(skyline.t_m < NO_HIT_M);
    }
    var fan = onward;
    fan.spread_rad = 2.0 * lobe.deviations.x;
    let traced_share = f32(HAS_CALM_WATER) * (1.0 - smoothstep(TRACED_SLOPES.x, TRACED_SLOPES.y, lobe.deviations.x))
        * (1.0 - smoothstep(TRACED_BILLOWS.x, TRACED_BILLOWS.y, billows_across(fan, NO_HIT_M)));
    var sky = vec4f(sheen.rgb, lobe.through);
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
            from_land = seen.radiance + land_seen(sight, skyline.t_m) * seen.veiled;
        } else {
            sky = mix(sky, vec4f(seen.radiance * weight, seen.through), traced_share);
        }
        turns &= turns - 1u;
    }

    var beyond = vec3f(0.0);
    if HAS_CALM_WATER {
        beyond += mirrored_discs(onward.direction, lobe);
    }
    if HAS_MIRRORED_STARS {
        beyond += mirrored_stars(onward.direction, lobe.deviations, view.ray.spread_rad);
    }
    let graininess = smoothstep(0.0, 0.1, land_share) * smoothstep(0.5, 2.0, lobe.deviations.x / view.ray.spread_rad);
    textureStore(surface_mirrored_out, id.xy, vec4f(mix(sky.rgb + beyond * weight * sky.a, from_land * weight, land_share), graininess));
}
