// Puts air, fog and cloud in front of each pixel's surface, and exposes the film.

import package::atmosphere::sky::{phases_toward, sight_along};
import package::base::random::pixel_noise;
import package::base::sampling::cell_share;
import package::camera::film::{expose, film_index, is_in_tile, tile};
import package::camera::rays::{camera, camera_ray, gaze_at, sky_coverage, solid_angle_sr};
import package::clouds::media::trace_media;
import package::reference::journeys::{journeys, tracing};

// By tile pixel: the surface's radiance through clear air, and its distance.
var surface_light: texture_2d<f32>;
var surface_water: texture_2d<f32>;

// The path tracer has found the light, and this pass gives only the layers and what hides the stars.
override IS_PATH_TRACED: bool;
override HAS_WIDE_PIXELS: bool;
// Off for rows that see only sky.
override SEES_SURFACE: bool;

fn mean_phases(pixel: vec2u) -> mat2x2f {
    var sum = mat2x2f();
    var total_sr = 0.0;
    let count = camera.aureole_samples;
    for (var index = 0u; index < count * count; index++) {
        let gaze = gaze_at(vec2f(pixel) + vec2f(cell_share(index % count, count), cell_share(index / count, count)));
        sum += phases_toward(gaze.direction) * solid_angle_sr(gaze);
        total_sr += solid_angle_sr(gaze);
    }
    return sum * (1.0 / total_sr);
}

@compute @workgroup_size(8, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(id.x, id.y + select(tile.first_row, tile.first_surface_row, SEES_SURFACE));
    if !is_in_tile(pixel) || (!SEES_SURFACE && pixel.y >= tile.first_surface_row) {
        return;
    }
    let gaze = gaze_at(vec2f(pixel) + 0.5);
    var sky = 1.0;
    var surface = vec4f(0.0);
    var water = 0.0;
    if SEES_SURFACE {
        sky = sky_coverage(gaze);
        surface = textureLoad(surface_light, id.xy, 0);
        water = textureLoad(surface_water, id.xy, 0).x;
    }

    var radiance = vec3f(0.0);
    var beyond = 0.0;
    var opacity = 0.0;
    // A pixel on the horizon takes two turns: its sky, then its surface.
    var meets_ground = sky == 0.0;
    loop {
        var sight = sight_along(camera_ray(gaze, meets_ground), false, meets_ground);
        if HAS_WIDE_PIXELS {
            sight.phases = mean_phases(pixel);
        }
        let seen = trace_media(sight, pixel_noise(pixel));
        let coverage = select(sky, 1.0 - sky, meets_ground);
        radiance += coverage * (seen.radiance + select(vec3f(0.0), surface.rgb * seen.veiled, meets_ground));
        beyond += select(seen.through, 0.0, meets_ground);
        opacity += coverage * (1.0 - seen.through);
        let is_done = meets_ground || sky == 1.0;
        continuing {
            meets_ground = true;
            break if is_done;
        }
    }
    if IS_PATH_TRACED {
        radiance = journeys[film_index(pixel)].radiance / f32(tracing.paths_per_pixel);
    }
    expose(pixel, radiance, beyond, vec4f(opacity, sky, (1.0 - sky) * water, select(0.0, surface.a, sky < 1.0)));
}
