// Adds the stars. A thread does one row of pixels along one piece of one star's trail.

import package::base::spectrum::{into_rec709, times, to_rgb};
import package::base::world::{IS_SMEARED, camera_viewpoint};
import package::camera::rays::{Projected, camera, is_near_frame, pixel_toward, travel_between};
import package::celestial::beyond::{apparent_direction_of, transmittance_to_space};
import package::celestial::starfield::{Star, star_direction, starfield};
import package::film::splat::{Trail, WIDEST_SPLAT_PX, splat_side_px, splat_trail};

var<storage> stars: array<Star>;
// Venus at its brightest just fits.
const SUM_UNIT_LUX = 1e-13;
// Stars brighter than this have a skirt, out to 4 pixels, which holds this share of their light.
const SKIRTED_MAGNITUDE = 4.5;
const SKIRT_SHARE = 0.16;

struct StarPlace {
    true_sine: f32,
    apparent_sine: f32,
    image: Projected,
}

// Between its places at the two ends of the span, so that a star which the camera follows stays still.
fn star_place(icrs: vec3f, share: f32) -> StarPlace {
    let direction = starfield.local_from_icrs[0] * icrs;
    let apparent = apparent_direction_of(direction);
    if !IS_SMEARED {
        return StarPlace(direction.z, apparent.z, pixel_toward(apparent * camera.axes));
    }
    let later = starfield.local_from_icrs[1] * icrs;
    let seen_later = apparent_direction_of(later);
    let between = mix(apparent * camera.axes, seen_later * starfield.end_axes, share);
    return StarPlace(mix(direction.z, later.z, share), mix(apparent.z, seen_later.z, share), pixel_toward(between));
}

@compute @workgroup_size(32, 1, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let star = stars[min(id.x, arrayLength(&stars) - 1u)];
    let skirt_share = SKIRT_SHARE * saturate(SKIRTED_MAGNITUDE - star.magnitude);
    if id.x >= arrayLength(&stars) || id.z >= splat_side_px(skirt_share) {
        return;
    }
    let icrs = star_direction(star);
    let start = star_place(icrs, f32(id.y) / f32(starfield.pieces));
    var end = start;
    if IS_SMEARED {
        end = star_place(icrs, f32(id.y + 1u) / f32(starfield.pieces));
    }
    let travel_px = travel_between(start.image.pixel, end.image.pixel);
    let is_in_frame = is_near_frame(start.image.pixel, travel_px, 0.5 * f32(WIDEST_SPLAT_PX));
    let is_near = is_in_frame && start.image.is_seen && end.image.is_seen;
    let from_moon_rad = distance(starfield.local_from_icrs[0] * icrs, starfield.moon_direction);
    let is_hidden = start.apparent_sine < camera_viewpoint().horizon_sine || from_moon_rad < starfield.moon_radius_rad;
    if !is_near || is_hidden {
        return;
    }

    let lux = into_rec709(to_rgb(times(star.lux, transmittance_to_space(start.apparent_sine, start.true_sine))));
    let units = lux / (SUM_UNIT_LUX * f32(starfield.pieces));
    splat_trail(Trail(start.image.pixel, travel_px, skirt_share, units, SUM_UNIT_LUX, true), id);
}
