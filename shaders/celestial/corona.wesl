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

// `offset` is in the sun's radii, across `direction`. The result is over the sun's centre.
fn corona_at(offset: vec3f, direction: vec3f, pole: vec3f, blur: f32) -> Spectrum {
    // The red and blue lines of hydrogen.
    const GLOWING_GAS = Spectrum(vec4f(0.9, 0.9, 0.4, 0.1), vec4f(0.3, 0.8, 4.5, 3.0));
    let radii = length(offset);
    if radii < 1.0 || radii > f32(CORONA_RADII) {
        return grey(0.0);
    }
    let north = normalize(pole - direction * dot(pole, direction));
    let around = vec2f(dot(offset, cross(north, direction)), dot(offset, north)) / radii;
    // Field lines bend toward the equator as they rise, so a ray is followed back to its foot.
    let foot = normalize(around * vec2f(1.0, 1.0 + 0.55 * (1.0 - 1.0 / radii)));
    let streamers = noise_at(1.6 * foot + 7.0, 1u).x;
    let rays = fractal_at(7.0 * foot + 20.0, 7.0 * blur / radii, 4u, 0.6, 2u);
    // Streamers narrow into stalks, and so stand out the more the farther they reach.
    let contrast = 0.35 + 0.6 * (1.0 - 1.0 / radii);
    let lumps = exp(contrast * (streamers + 1.2 * (0.5 - foot.y * foot.y) - 0.55 * contrast)) * mottle(rays.value, rays, 0.17);
    let mean = baumbach(radii) - baumbach(f32(CORONA_RADII));
    let tongues = fractal_at(9.0 * around + 40.0, 9.0 * blur, 3u, 0.5, 9u).value;
    let top = 1.006 + 0.05 * smoothstep(1.2, 2.6, tongues);
    return grey(mean.x * lumps + mean.y * sqrt(lumps)) + GLOWING_GAS * (2e-5 * edge_coverage(top - radii, blur));
}
