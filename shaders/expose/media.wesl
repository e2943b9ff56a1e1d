// Puts air, fog and cloud in front of each pixel's surface, and exposes the film.

import package::atmosphere::air::particle_phases;
import package::base::ray::NO_HIT_M;
import package::base::sampling::cell_share;
import package::base::world::{LIGHT_COUNT, MOST_LIGHTS, world};
import package::camera::cloud_rays::{cloud_noise, cloud_ray, cloud_ray_count};
import package::camera::rays::{camera, differential_at, image_coverage, sky_coverage, solid_angle_sr};
import package::correction::cells::{IS_CORRECTED, corrected};
import package::film::tile::{expose, film_index, tile};
import package::media::trace::trace_media;
import package::reference::sums::{IS_PATH_TRACED, traced_means};
import package::sky::table::{Phases, Sight, ended_at, sight_along};
import package::surface::reflections::{COVER_LAYER, HAS_MIRROR_PASS, LIGHT_LAYER, MIRRORED_LAYER};
import package::terrain::grid::HAS_TERRAIN;

// From the surface passes.
var surface_layers: texture_2d_array<f32>;

override HAS_WIDE_PIXELS: bool;
// Off for a tile that sees only sky.
override SEES_SURFACE: bool;

// In a wide pixel, the forward peaks are averaged.
fn widen_phases(sight: ptr<function, Sight>, pixel: vec2u) {
    var sums: array<vec2f, MOST_LIGHTS>;
    var total_sr = 0.0;
    let count = camera.aureole_samples;
    for (var place = 0u; place < count * count; place++) {
        let within = vec2f(cell_share(place % count, count), cell_share(place / count, count));
        let differential = differential_at(vec2f(pixel) + within);
        total_sr += solid_angle_sr(differential);
        for (var index = 0u; index < LIGHT_COUNT; index++) {
            let chord = distance(differential.direction, world.lights[index].direction);
            sums[index] += particle_phases(chord) * solid_angle_sr(differential);
        }
    }
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        let own = (*sight).phases[index];
        let gains =
            sums[index] / (total_sr * particle_phases(distance((*sight).ray.direction, world.lights[index].direction)));
        (*sight).phases[index] = Phases(own.aerosol * gains.x, own.fog * gains.y, gains.y);
    }
}

// Reflected land is averaged along the row as far as alpha asks, so that each pixel has all four of its rays.
fn mirrored_at(texel: vec2u) -> vec3f {
    let own = textureLoad(surface_layers, texel, MIRRORED_LAYER, 0);
    var sum = vec4f(own.rgb, 1.0);
    for (var step = 0; step < 4 && HAS_TERRAIN; step++) {
        let offset = array(-2, -1, 1, 2)[step];
        let column = u32(clamp(i32(texel.x) + offset, 0, i32(camera.size.x) - 1));
        let near = textureLoad(surface_layers, vec2u(column, texel.y), MIRRORED_LAYER, 0);
        sum += vec4f(near.rgb, 1.0) * (min(near.a, own.a) / f32(abs(offset)));
    }
    return sum.rgb / sum.a;
}

@compute @workgroup_size(8, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // Rays near the horizon take longest, so their rows go first, and the rest fill the device meanwhile.
    const BELOW_SKYLINE = 16u;
    let start = min(tile.first_surface_row - tile.first_row + BELOW_SKYLINE, tile.rows);
    let pixel = vec2u(id.x, tile.first_row + select(start, start + tile.rows, id.y >= start) - 1u - id.y);
    if id.x >= camera.size.x || id.y >= tile.rows {
        return;
    }
    let within = image_coverage(pixel);
    if within == 0.0 {
        expose(pixel, vec3f(0.0), 0.0, vec4f(0.0, 0.0, 0.0, -1.0));
        return;
    }
    let differential = differential_at(vec2f(pixel) + 0.5);
    var sky = 1.0;
    var surface = vec4f(0.0);
    var water = 0.0;
    if SEES_SURFACE && pixel.y >= tile.first_surface_row {
        let texel = pixel - vec2u(0u, tile.first_surface_row);
        let cover = textureLoad(surface_layers, texel, COVER_LAYER, 0);
        surface = textureLoad(surface_layers, texel, LIGHT_LAYER, 0);
        sky = cover.x;
        water = cover.y;
        if HAS_MIRROR_PASS {
            surface += vec4f(mirrored_at(texel), 0.0);
        }
    }

    var radiance = vec3f(0.0);
    var beyond = 0.0;
    var opacity = 0.0;
    // A pixel on the skyline takes its turns twice: for its sky, then for its surface.
    let rays = cloud_ray_count(differential);
    var turn = select(0u, rays, sky == 0.0);
    while turn < select(rays, 2u * rays, sky < 1.0) {
        let meets_ground = SEES_SURFACE && turn >= rays;
        let index = turn - select(0u, rays, meets_ground);
        let meets_floor = meets_ground && sky_coverage(differential) < 1.0;
        let ray = cloud_ray(pixel, meets_floor, index, rays);
        var sight = ended_at(sight_along(ray, false, meets_floor), select(NO_HIT_M, surface.a, meets_ground));
        if HAS_WIDE_PIXELS {
            widen_phases(&sight, pixel);
        }
        let seen = trace_media(sight, cloud_noise(pixel, index, rays));
        let coverage = select(sky, 1.0 - sky, meets_ground) / f32(rays);
        radiance +=
            coverage * (seen.radiance + select(vec3f(0.0), surface.rgb * seen.diffuse_transmittance, meets_ground));
        // Discs and stars know where the floor ends, but not what stands on it.
        let unhidden = min(sky / max(sky_coverage(differential), 1e-6), 1.0);
        beyond += select(seen.transmittance * unhidden, 0.0, meets_ground) / f32(rays);
        opacity += coverage * seen.cloud_opacity;
        turn++;
    }
    if IS_PATH_TRACED {
        radiance = traced_means(film_index(pixel)).rgb;
    }
    let layers = vec4f(opacity, sky, (1.0 - sky) * water, select(0.0, surface.a, sky < 1.0));
    if IS_CORRECTED {
        radiance = corrected(radiance, layers, pixel, differential.direction);
    }
    expose(pixel, radiance * within, beyond * within, layers);
}
