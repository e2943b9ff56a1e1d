// Estimates of the light that thin media have scattered more than once, from the optical depths around a point. Their
// numbers were fitted to the path tracer on 64 showers of rain and snow.

import package::atmosphere::air::air;
import package::base::math::{PI, safe_sqrt, square};
import package::base::phase::henyey_greenstein;
import package::base::spectrum::luminance_of;
import package::base::world::KEY_LIGHT;
import package::media::shade_map::{ThinShade, thin_media};

fn transport_share() -> f32 {
    return 1.0 - thin_media.asymmetry;
}

// From 0 in a slender column, which light leaves by its sides, to 1 in a sheet.
fn enclosure(shade: ThinShade) -> f32 {
    const SQUATNESS = 0.27;
    return shade.sideways / (shade.sideways + SQUATNESS * shade.upward + 1e-9);
}

// What they leave of the diffuse light from above, by Eddington's solution as far as their sides allow.
fn thin_skylight_share(shade: ThinShade) -> f32 {
    const HALF_CLOSED = 1.6;
    let sideways = transport_share() * shade.sideways;
    let absorbed = 1.0 - luminance_of(air.ground_albedo);
    return 1.0 / (1.0 + 0.75 * transport_share() * shade.upward * absorbed * sideways / (sideways + HALF_CLOSED));
}

// Of a light's beam: what is unscattered, and what has only gone forward; and the diffuse light that it gives the
// level.
fn thin_beam_shares(shade: ThinShade, sine: f32, light: u32) -> vec3f {
    // Far from a shower, what it scatters forward has spread out of the beam.
    const NEARNESS = 0.1;
    const TURNING = 0.45;
    // What a column's side catches, over what its top does.
    const SIDE_CATCH = 0.85;
    // In a column, and how much more in a sheet.
    const DOWNWARD = vec2f(0.8, 1.13);
    const SIDE_LOSS = 1.8;
    // Only the key light's way is mapped. Another's is taken to be even.
    let even = 1.0 / (sine / max(shade.upward, 1e-9) + 1.0 / max(shade.sideways + shade.upward, 1e-9));
    let depth = select(even, shade.to_light, light == KEY_LIGHT);
    let kept = thin_media.asymmetry * shade.sideways / (shade.sideways + NEARNESS * depth + 1e-9);
    let openness = 1.0 - enclosure(shade);
    let upward = transport_share() * shade.upward;
    let turned =
        (sine + SIDE_CATCH * openness * safe_sqrt(1.0 - sine * sine)) * (1.0 - exp(-TURNING * upward / max(sine, 0.1)));
    let loss = upward * (1.0 - luminance_of(air.ground_albedo)) + SIDE_LOSS * transport_share() * depth * openness;
    return vec3f(
        exp(-depth), exp((kept - 1.0) * depth), turned * dot(DOWNWARD, vec2f(1.0, 1.0 - openness)) / (1.0 + loss),
    );
}

// Light that is scattered several times on its way from the key light to a point and on to the eye, where both ways
// together have this optical depth. It gives the share of that light for which the point stands, over what reaches the
// eye unscattered from there; and how many times it is scattered.
fn several_scatterings(shade: ThinShade, depth_in_front: f32) -> vec2f {
    const GAIN = 1.8;
    const PER_DEPTH = 1.12;
    // A way that is long beside the depths around it loses light to its sides.
    const LEAK = 1.1;
    const ROOM = 2.2;
    let depth = shade.to_light + depth_in_front;
    let leak = transport_share() * LEAK * depth / (depth + ROOM * (shade.sideways + shade.upward) + 1e-9);
    let count = 2.0 + PER_DEPTH * depth;
    let followed = saturate(DEEPEST_THIN - depth_in_front);
    return vec2f(
        followed * GAIN * (exp(min(depth_in_front, DEEPEST_THIN) - leak * depth) - exp(-shade.to_light)) / count, count,
    );
}

// A ray is followed to this optical depth.
const DEEPEST_THIN = 12.0;

// Each scattering widens the halo.
fn several_phase(count: f32, cosine: f32) -> f32 {
    const WIDENING = 0.57;
    return henyey_greenstein(cosine, pow(thin_media.asymmetry, WIDENING * max(count, 2.0)));
}

// Per lux of the key light, the radiance of what is trapped and has lost its direction.
fn trapped_light(shade: ThinShade, sine: f32, view_rise: f32) -> f32 {
    const GAIN = 0.8;
    const HALF_TRAPPED = 3.8;
    const SIDE_CATCH = 0.7;
    const DIMMING = 4.6;
    const ZENITH_GAIN = 2.4;
    let bulk = square(transport_share()) * shade.sideways * shade.upward;
    let caught =
        (sine + SIDE_CATCH * (1.0 - enclosure(shade))) / (1.0 + DIMMING * transport_share() * shade.to_light * sine);
    return GAIN * bulk / (bulk + HALF_TRAPPED) * caught * (1.0 + ZENITH_GAIN * max(view_rise, 0.0)) / PI;
}
