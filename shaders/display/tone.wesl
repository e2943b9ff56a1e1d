// From scene light to the light of a display, as a camera renders it. Light is in mid greys: 1 is shown as 18% of
// white. The numbers are set by eye, beside photographs.

import package::base::math::unit_circle;
import package::base::spectrum::{LUMINANCE, into_rec709};
import package::display::oklab::{from_oklab, to_oklab};

const MID_GREY = 0.18;
// The curve would only approach white. This lets it get there, 3.7 stops above mid grey.
const OVERSHOOT_TO_WHITE = 1.017;
// Below this the curve runs straight, which keeps the deepest shadows apart. Added contrast lengthens it.
const FOOT = 0.03;
const USUAL_CONTRAST = 1.3;

// No dye is blind to any colour, so the brightest lights reach white: a red one by way of yellow.
const CROSSTALK = vec3f(0.012, 0.022, 0.017);
const CROSSTALK_FROM = 13.0;
// A very bright orange looks yellower to the eye (Bezold-Brücke), as the curve on each channel makes it. So over
// these lightnesses, this much of the curve's turn of hue stays.
const BLEACHING_LIGHTNESS = vec2f(0.68, 0.95);
const BLEACHING_TURN = 0.7;

// Cameras turn violet blues toward azure: this Oklab hue by so much, and others less the further they are from it.
const VIOLET_BLUE = vec2f(0.087, -0.996);
const TURN_RAD = -0.1;
const TURN_NARROWNESS = 3.0;
// They also make faint colours stronger, by this share at most and half of it at this chroma.
const VIBRANCE = 0.3;
const VIBRANCE_CHROMA = 0.035;

// Its slope about mid grey, in stops for each stop, is nearly `contrast`.
fn film_curve(greys: vec3f, contrast: f32) -> vec3f {
    let foot = FOOT * pow(max(contrast / USUAL_CONTRAST, 1.0), 4.0);
    let rising = MID_GREY * greys * pow((greys + foot) / (1.0 + foot), vec3f(contrast - 1.0));
    return OVERSHOOT_TO_WHITE * rising * inverseSqrt(1.0 + rising * rising);
}

fn hue_of(oklab: vec3f) -> vec2f {
    return oklab.yz / max(length(oklab.yz), 1e-9);
}

fn rendered_hue(hue: vec2f) -> vec2f {
    let turn = unit_circle(TURN_RAD * exp(TURN_NARROWNESS * (dot(hue, VIOLET_BLUE) - 1.0)));
    return hue * turn.x + vec2f(-hue.y, hue.x) * turn.y;
}

// `contrast` and `saturation` are factors on the usual ones.
fn tone_map(light: vec3f, contrast: f32, saturation: f32) -> vec3f {
    let greys = min(into_rec709(light), vec3f(1e6));
    let luminance = dot(greys, LUMINANCE);
    // The curve on each channel gives the lightness and the chroma, and bleaches highlights as film does.
    let leaked = CROSSTALK * (max(max(greys.r, greys.g), greys.b) - greys) * smoothstep(0.0, CROSSTALK_FROM, luminance);
    let curved = to_oklab(min(film_curve(greys + leaked, USUAL_CONTRAST * contrast), vec3f(1.0)));
    let bleaching = BLEACHING_TURN * smoothstep(BLEACHING_LIGHTNESS.x, BLEACHING_LIGHTNESS.y, curved.x);
    let hue = hue_of(vec3f(0.0, mix(hue_of(to_oklab(greys)), hue_of(curved), bleaching)));
    let chroma = length(curved.yz);
    let vibrance = 1.0 + VIBRANCE / (1.0 + chroma * chroma / (VIBRANCE_CHROMA * VIBRANCE_CHROMA));
    let shown = from_oklab(vec3f(curved.x, rendered_hue(hue) * (chroma * vibrance * saturation)));
    return min(into_rec709(shown), vec3f(1.0));
}

fn encode_srgb(linear: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(linear, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, 12.92 * linear, linear < vec3f(0.0031308));
}
