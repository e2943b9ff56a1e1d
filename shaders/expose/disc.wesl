// Adds a disc to the pixels around it. Each integrates over its own part of the disc's rectangle,
// so a disc of any size, on a seam or on a pole, keeps its light.

import package::base::sampling::cell_share;
import package::camera::rays::{camera, differential_at, image_coverage, pixel_solid_angle_sr, solid_angle_sr};
import package::celestial::disc::{disc_radiance, drawn_disc};
import package::celestial::screen::screen_toward;
import package::film::tile::{add_to_film, expose_beyond, is_in_tile};

override DRAWN_KINDS: u32;
// Whether the disc's screen says what hides it, rather than the film.
override IS_SCREENED: bool;

// Across the whole rectangle there are at least this many samples.
const DISC_SAMPLES = 48.0;
const FEWEST_SAMPLES = 2.0;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let corner = floor(drawn_disc.box_start) + vec2f(id.xy);
    let start = max(corner, drawn_disc.box_start);
    let extent = min(corner + 1.0, drawn_disc.box_end) - start;
    let pixel = vec2u(u32(corner.x + 2.0 * f32(camera.size.x)) % camera.size.x, u32(corner.y));
    if any(extent <= vec2f(0.0)) || !is_in_tile(pixel) {
        return;
    }
    let counts =
        vec2u(max(ceil(DISC_SAMPLES * extent / (drawn_disc.box_end - drawn_disc.box_start)), vec2f(FEWEST_SAMPLES)));
    var lux = vec3f(0.0);
    for (var index = 0u; index < counts.x * counts.y; index++) {
        let within = vec2f(cell_share(index % counts.x, counts.x), cell_share(index / counts.x, counts.y));
        let differential = differential_at(start + extent * within);
        let blur_rad = length(differential.down) * extent.y / f32(counts.y);
        var seen_sr = solid_angle_sr(differential);
        if IS_SCREENED {
            seen_sr *= screen_toward(differential.direction);
        }
        lux += disc_radiance(drawn_disc, differential.direction, blur_rad, DRAWN_KINDS) * seen_sr;
    }
    let sample_share = drawn_disc.weight * extent.x * extent.y / f32(counts.x * counts.y);
    let radiance = lux * (sample_share / pixel_solid_angle_sr(pixel));
    if IS_SCREENED {
        add_to_film(pixel, radiance * image_coverage(pixel));
    } else {
        expose_beyond(pixel, radiance);
    }
}
