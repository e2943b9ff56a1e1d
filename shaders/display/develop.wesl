// Turns a tile of the film into dithered 8-bit sRGB. A thread packs four pixels into three words.

import package::base::random::pixel_noise;
import package::camera::film::{film, tile};
import package::camera::rays::camera;
import package::display::settings::{display, glare_sampler};
import package::display::tone::{encode_srgb, tone_map};

var glare: texture_2d<f32>;
var<storage, read_write> picture: array<u32>;

fn developed(index: u32) -> u32 {
    let pixel = vec2u(index % camera.size.x, index / camera.size.x + tile.first_row);
    let place = (vec2f(pixel) + 0.5) / vec2f(textureDimensions(glare) * display.glare_cell_px);
    let veil = textureSampleLevel(glare, glare_sampler, place, 0.0).rgb * display.glare_share;
    let codes = 255.0 * encode_srgb(tone_map((film[index].rgb + veil) * display.white_balance, display.gain, display.rod_share, display.stretch));
    let bytes = vec3u(min(codes + pixel_noise(pixel), vec3f(255.0)));
    return bytes.r | (bytes.g << 8u) | (bytes.b << 16u);
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let last = camera.size.x * tile.rows - 1u;
    if 4u * id.x > last {
        return;
    }
    var four: vec4u;
    for (var index = 0u; index < 4u; index++) {
        four[index] = developed(min(4u * id.x + index, last));
    }
    picture[3u * id.x] = four.x | (four.y << 24u);
    picture[3u * id.x + 1u] = (four.y >> 8u) | (four.z << 16u);
    picture[3u * id.x + 2u] = (four.z >> 16u) | (four.w << 8u);
}
