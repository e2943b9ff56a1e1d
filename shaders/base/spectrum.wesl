// Spectra at eight wavelengths, and the film that turns them into linear Rec. 709.

import package::base::constants::{BLUE_LUMINANCE, GREEN_LUMINANCE, RED_LUMINANCE};

// A matrix, so that sums and scalings are plain operators.
alias Spectrum = mat2x4f;

const LUMINANCE = vec3f(RED_LUMINANCE, GREEN_LUMINANCE, BLUE_LUMINANCE);

struct FilmResponse {
    red: Spectrum,
    green: Spectrum,
    blue: Spectrum,
    // From Rec. 709 to the colour space of the files.
    to_output: mat3x3f,
}

var<uniform> film_response: FilmResponse;

// Whether that holds colours which Rec. 709 does not. The film then has negative values.
override HAS_WIDE_GAMUT: bool;

fn grey(value: f32) -> Spectrum {
    return Spectrum(vec4f(value), vec4f(value));
}

fn times(a: Spectrum, b: Spectrum) -> Spectrum {
    return Spectrum(a[0] * b[0], a[1] * b[1]);
}

fn over(a: Spectrum, b: Spectrum) -> Spectrum {
    return Spectrum(a[0] / max(b[0], vec4f(1e-30)), a[1] / max(b[1], vec4f(1e-30)));
}

fn at_least_zero(a: Spectrum) -> Spectrum {
    return Spectrum(max(a[0], vec4f(0.0)), max(a[1], vec4f(0.0)));
}

fn at_most_one(a: Spectrum) -> Spectrum {
    return Spectrum(min(a[0], vec4f(1.0)), min(a[1], vec4f(1.0)));
}

fn exponential(a: Spectrum) -> Spectrum {
    return Spectrum(exp(a[0]), exp(a[1]));
}

// Beer-Lambert: what is left after an optical depth.
fn decay(depth: Spectrum) -> Spectrum {
    return Spectrum(exp(-depth[0]), exp(-depth[1]));
}

fn mean_decay4(depth: vec4f) -> vec4f {
    // The series avoids the cancellation in 1 - exp(-depth).
    return select((1.0 - exp(-depth)) / max(depth, vec4f(0.01)), 1.0 - 0.5 * depth, depth < vec4f(0.01));
}

// The mean of `decay` from 0 to `depth`.
fn mean_decay(depth: Spectrum) -> Spectrum {
    return Spectrum(mean_decay4(depth[0]), mean_decay4(depth[1]));
}

fn spectral_sum(a: Spectrum, b: Spectrum) -> f32 {
    return dot(a[0], b[0]) + dot(a[1], b[1]);
}

fn to_rgb(light: Spectrum) -> vec3f {
    return vec3f(
        spectral_sum(light, film_response.red),
        spectral_sum(light, film_response.green),
        spectral_sum(light, film_response.blue),
    );
}

// What a filter does to the colour of white light.
fn tint_of(transmittance: Spectrum) -> vec3f {
    return to_rgb(transmittance) / to_rgb(grey(1.0));
}

fn luminance_of(light: Spectrum) -> f32 {
    return dot(to_rgb(light), LUMINANCE);
}

// Greys a colour just enough that none of `channels` is negative, keeping its luminance. Those are the same colour's.
fn greyed(rgb: vec3f, channels: vec3f) -> vec3f {
    let luminance = max(dot(rgb, LUMINANCE), 0.0);
    let lowest = min(min(min(channels.r, channels.g), channels.b), 0.0);
    return mix(rgb, vec3f(luminance), -lowest / max(luminance - lowest, 1e-30));
}

fn into_rec709(rgb: vec3f) -> vec3f {
    return max(greyed(rgb, rgb), vec3f(0.0));
}

// Into the colour space of the files.
fn into_gamut(rgb: vec3f) -> vec3f {
    if HAS_WIDE_GAMUT {
        return greyed(rgb, film_response.to_output * rgb);
    }
    return into_rec709(rgb);
}
