// From exposed scene light to the light of a display.

import package::base::spectrum::LUMINANCE;

const ROD_TINT = vec3f(0.78, 1.03, 1.38);
// How strongly the rods see each primary.
const ROD_RESPONSE = vec3f(0.04, 0.58, 0.38);
// What is as bright as this keeps half its colour even at night.
const CONES_AWAKE_CD_M2 = 8.0;

// Ward's exposure puts a grey card at 0.55, which the curve brings down to a photograph's.
const HALF_WHITE = 0.85;
const CONTRAST = 1.3;
// The straight foot that keeps the deepest shadows apart.
const FOOT = 0.02;

fn night_vision(cd_m2: vec3f, rod_share: f32) -> vec3f {
    let share = rod_share / (1.0 + dot(cd_m2, LUMINANCE) / CONES_AWAKE_CD_M2);
    return mix(cd_m2, ROD_TINT * dot(cd_m2, ROD_RESPONSE), share);
}

// An S-curve, like film's, from any light to 0..1.
fn film_curve(exposed: vec3f) -> vec3f {
    let x = exposed / HALF_WHITE;
    let response = x * pow(x + FOOT, vec3f(CONTRAST - 1.0));
    return response / (1.0 + response);
}

fn tone_map(exposed: vec3f) -> vec3f {
    let curved = film_curve(exposed);
    // The curve on each channel bleaches highlights as film does, but it also turns their hue.
    // Putting the middle channel back where it lay between the others keeps the hue.
    let low = min(min(exposed.r, exposed.g), exposed.b);
    let high = max(max(exposed.r, exposed.g), exposed.b);
    let ends = vec2f(min(min(curved.r, curved.g), curved.b), max(max(curved.r, curved.g), curved.b));
    let same_hue = ends.x + (ends.y - ends.x) * (exposed - low) / max(high - low, 1e-20);
    // A very bright orange does look yellower to the eye (Bezold-Brücke), so there the turn stays.
    return mix(same_hue, curved, smoothstep(0.3, 0.95, ends.y));
}

fn encode_srgb(linear: vec3f) -> vec3f {
    return select(1.055 * pow(max(linear, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear < vec3f(0.0031308));
}
