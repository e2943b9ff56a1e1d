// The textures that clouds are made from.

import package::base::sampling::tiled;

// For each layer: the moisture; how far the noise is bent, along and across; and the moisture at the height of anvils.
// After those comes a map of weather systems, then the layers' masks, and then their haloes.
var cloud_weather: texture_2d_array<f32>;
// Billows, wisps and a smooth field, each of variance 1; and the coarsest octave of the first two.
var cloud_noise_field: texture_3d<f32>;

fn noise_of_scale(scale: vec4f, place: vec3f, swirl: vec2f) -> vec4f {
    let repeats = place * scale.xyz + vec3f(swirl, 0.5 * (swirl.x - swirl.y) - scale.w);
    return textureSampleLevel(cloud_noise_field, tiled, repeats, 0.0);
}
