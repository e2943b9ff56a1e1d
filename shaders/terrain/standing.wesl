// Noise that stands up from the ground, as trees and crags do. A level view would squash noise that lies on it to
// streaks.

import package::base::math::{PI, TAU, along_axis, heading_of, unit_circle};
import package::base::noise::{Fractal, fractal_at, with_fractal};
import package::base::ray::Ray;
import package::base::sampling::node_share;

// It is drawn on upright planes that are fixed to the land. A ray takes the two that face it best.
const STANDING_PLANES = 36u;
// They lean back a little, or level ground would run through one row of the noise.
const STANDING_LEAN = 0.12;
// One plane gives way to the next over this part of the turn between them, and both to the map as the view steepens.
const PLANE_BLEND = vec2f(0.2, 0.8);
const FROM_ABOVE_SINES = vec2f(0.15, 0.5);
const STANDING_FALLOFF = 0.8;

// `view` is the ray as it arrives. `size_m` is the width and the height of the largest cells. From above, it lies on
// the map.
fn standing_noise(view: Ray, map_m: vec2f, size_m: vec2f, octaves: u32, salt: u32) -> Fractal {
    let heading = heading_of(view.direction.xy);
    let between = (atan2(heading.y, heading.x) / TAU + 1.0) * f32(STANDING_PLANES);
    let from_above = smoothstep(FROM_ABOVE_SINES.x, FROM_ABOVE_SINES.y, abs(view.direction.z));
    let second = smoothstep(PLANE_BLEND.x, PLANE_BLEND.y, fract(between));
    let weights = sqrt(vec3f(vec2f(1.0 - second, second) * (1.0 - from_above), from_above));
    var sum = Fractal();
    var turns = u32(dot(vec3f(weights > vec3f(0.0)), vec3f(1.0, 2.0, 4.0)));
    while turns != 0u {
        let turn = firstTrailingBit(turns);
        let plane = (u32(between) + turn) % STANDING_PLANES;
        let on_axes_m = along_axis(map_m, -unit_circle(TAU * node_share(plane, STANDING_PLANES + 1u) - PI));
        let upright_m = vec2f(on_axes_m.y, view.height_m + STANDING_LEAN * on_axes_m.x);
        let place = select(upright_m / size_m, map_m / size_m.x, turn == 2u);
        let own = fractal_at(
            place, view.width_m / size_m.x, octaves, STANDING_FALLOFF, salt + select(1024u * plane, 512u, turn == 2u),
        );
        sum = with_fractal(sum, own, weights[turn]);
        turns &= turns - 1u;
    }
    return sum;
}
