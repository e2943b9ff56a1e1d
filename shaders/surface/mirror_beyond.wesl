// Finds the discs and the stars that each pixel of water reflects.

import package::base::math::{GOLDEN_RAD, heading_of, unit_circle};
import package::base::sampling::cell_share;
import package::base::world::{LIGHT_COUNT, world};
import package::camera::rays::{camera, differential_at, surface_ray};
import package::celestial::disc::{GLOWING_DISC, MOON_DISC, disc_radiance, water_discs};
import package::celestial::mirrored_stars::{HAS_MIRRORED_STARS, mirrored_stars};
import package::film::tile::{is_in_tile, tile};
import package::surface::reflections::{reflected_ray, reflection_index, surface_reflections};
import package::surface::shade::Lobe;
import package::water::shade::{HAS_CALM_WATER, disc_sharpness};

// The faces of the lights, where the water is smooth enough to show them.
fn mirrored_discs(direction: vec3f, lobe: Lobe) -> vec3f {
    const DISC_TAPS = 8u;
    const LEAST_SIDEWAYS_PX = 0.15;
    const NEAR_RADII = 3.0;
    const KINDS = (1u << GLOWING_DISC) | (1u << MOON_DISC);
    var radiance = vec3f(0.0);
    let heading = heading_of(direction.xy);
    // A slope turns a ray by twice its angle, and sideways by less the flatter the ray lies.
    let up = vec3f(-heading * direction.z, length(direction.xy)) * (2.0 * lobe.deviations.x);
    let least_sideways = min(lobe.deviations.x, LEAST_SIDEWAYS_PX / camera.focal_length_px);
    let sideways = vec3f(-heading.y, heading.x, 0.0) * (2.0 * max(lobe.deviations.y * direction.z, least_sideways));
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        let light = world.lights[index];
        let is_near = distance(direction, light.direction) < NEAR_RADII * light.radius_rad;
        let weight = disc_sharpness(light, lobe.deviations.x) * f32(is_near) / f32(DISC_TAPS);
        for (var tap = 0u; tap < DISC_TAPS && weight > 0.0; tap++) {
            let offset = unit_circle(GOLDEN_RAD * f32(tap)) * sqrt(-2.0 * log(cell_share(tap, DISC_TAPS)));
            let tapped = normalize(direction + up * offset.x + sideways * offset.y);
            radiance += disc_radiance(water_discs[index], tapped, lobe.deviations.x, KINDS) * weight;
        }
    }
    return radiance;
}

@compute @workgroup_size(8, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(id.x, id.y + tile.first_surface_row);
    if !is_in_tile(pixel) || surface_reflections[reflection_index(id.xy)].sky.reflectance == 0.0 {
        return;
    }
    let lobe = surface_reflections[reflection_index(id.xy)].lobe;
    let view = surface_ray(differential_at(vec2f(pixel) + 0.5));
    let direction = reflected_ray(view, lobe).direction;
    var beyond = vec3f(0.0);
    if HAS_CALM_WATER {
        beyond += mirrored_discs(direction, lobe);
    }
    if HAS_MIRRORED_STARS {
        beyond += mirrored_stars(direction, lobe.deviations, view.spread_rad);
    }
    surface_reflections[reflection_index(id.xy)].beyond = beyond;
}
