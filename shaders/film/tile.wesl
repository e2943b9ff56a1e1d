// The tile of the image that is being exposed: a band of whole rows.

import package::base::spectrum::into_gamut;
import package::camera::rays::camera;

struct Tile {
    first_row: u32,
    rows: u32,
    // The rows above this one see only sky.
    first_surface_row: u32,
    // This sample's share of the frame, and 1 if the film already holds earlier ones.
    weight: f32,
    keep: f32,
    sample_index: u32,
}

var<uniform> tile: Tile;
// Radiance in cd/m². Alpha is the share of what lies beyond the air that this sample lets through.
var<storage, read_write> film: array<vec4f>;
// Cloud opacity, sky coverage, water coverage, and the distance to the surface.
var<storage, read_write> film_layers: array<vec4f>;

override HAS_FILM_LAYERS: bool;

fn is_in_tile(pixel: vec2u) -> bool {
    return pixel.x < camera.size.x && pixel.y - tile.first_row < tile.rows;
}

fn film_index(pixel: vec2u) -> u32 {
    return (pixel.y - tile.first_row) * camera.size.x + pixel.x;
}

fn expose(pixel: vec2u, radiance: vec3f, transmittance: f32, layers: vec4f) {
    let index = film_index(pixel);
    var earlier = vec3f(0.0);
    if tile.keep > 0.0 {
        earlier = film[index].rgb;
    }
    film[index] = vec4f(earlier + into_gamut(radiance) * tile.weight, transmittance);
    if HAS_FILM_LAYERS {
        film_layers[index] = film_layers[index] * tile.keep + layers * tile.weight;
    }
}

fn add_to_film(pixel: vec2u, radiance: vec3f) {
    film[film_index(pixel)] += vec4f(into_gamut(radiance) * tile.weight, 0.0);
}

// Adds the light of something beyond the air and the clouds.
fn expose_beyond(pixel: vec2u, radiance: vec3f) {
    add_to_film(pixel, radiance * film[film_index(pixel)].a);
}
