// The sun's outer air. Its mean is Baumbach's (1937); its streamers and prominences are invented.

import package::base::math::edge_coverage;
import package::base::noise::{fractal_at, mottle, noise_at};
import package::base::spectrum::{Spectrum, grey};

// It is drawn out to this many of the sun's radii, where the zodiacal light takes over.
const CORONA_RADII = 8u;

// Of its electrons and dust, over the sun's centre.
fn baumbach(radii: f32) -> vec2f {
    return 1e-6 * vec2f(1.425 * pow(radii, -7.0) + 2.565 * pow(radii, -17.0), 0.0532 * pow(radii, -2.5));
}

// `around` is the unit vector from the sun's centre, with north as its second axis. The mean is about 1.
fn streamers_at(around: vec2f, radii: f32, blur: f32) -> f32 {
    // Field lines bend toward the equator as they rise, so a ray is followed back to its foot.
    const BENDING = 0.55;
    // Cells of noise in one radius, and where in the noise they are taken from.
    const STREAMERS = vec2f(1.6, 7.0);
    const RAYS = vec2f(7.0, 20.0);
    const RAY_FALLOFF = 0.6;
    const RAY_CONTRAST = 0.17;
    // Streamers narrow into stalks, and so stand out the more the farther they reach.
    const CONTRASTS = vec2f(0.35, 0.95);
    const EQUATOR_BIAS = 1.2;
    // Half the variance of the streamers with that bias.
    const HALF_VARIANCE = 0.55;
    let farness = 1.0 - 1.0 / radii;
    let foot = normalize(around * vec2f(1.0, 1.0 + BENDING * farness));
    let streamers = noise_at(STREAMERS.x * foot + STREAMERS.y, 1u).value + EQUATOR_BIAS * (0.5 - foot.y * foot.y);
    let rays = fractal_at(RAYS.x * foot + RAYS.y, RAYS.x * blur / radii, 4u, RAY_FALLOFF, 2u);
    let contrast = mix(CONTRASTS.x, CONTRASTS.y, farness);
    return exp(contrast * (streamers - HALF_VARIANCE * contrast)) * mottle(rays.value, rays, RAY_CONTRAST);
}

// The chromosphere and its prominences.
fn glowing_gas_at(around: vec2f, radii: f32, blur: f32) -> Spectrum {
    // The red and blue lines of hydrogen.
    const GLOW = Spectrum(vec4f(0.9, 0.9, 0.4, 0.1) * 2e-5, vec4f(0.3, 0.8, 4.5, 3.0) * 2e-5);
    const TONGUES = vec2f(9.0, 40.0);
    // It reaches from the first of these radii to the second as the noise rises between the other two.
    const TOPS = vec2f(1.006, 1.056);
    const RISING = vec2f(1.2, 2.6);
    let tongues = fractal_at(TONGUES.x * around + TONGUES.y, TONGUES.x * blur, 3u, 0.5, 9u).value;
    return GLOW * edge_coverage(mix(TOPS.x, TOPS.y, smoothstep(RISING.x, RISING.y, tongues)) - radii, blur);
}

// `offset` is in the sun's radii, across `direction`. The result is over the sun's centre.
fn corona_at(offset: vec3f, direction: vec3f, pole: vec3f, blur: f32) -> Spectrum {
    let radii = length(offset);
    if radii < 1.0 || radii > f32(CORONA_RADII) {
        return grey(0.0);
    }
    let north = normalize(pole - direction * dot(pole, direction));
    let around = vec2f(dot(offset, cross(north, direction)), dot(offset, north)) / radii;
    let streamers = streamers_at(around, radii, blur);
    let mean = baumbach(radii) - baumbach(f32(CORONA_RADII));
    return grey(dot(mean, vec2f(streamers, sqrt(streamers)))) + glowing_gas_at(around, radii, blur);
}
