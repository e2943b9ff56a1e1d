// Turns a tile of the film into sRGB: 8 bits with dither, or 16. A thread packs four pixels into whole words.

import package::base::random::pixel_noise;
import package::camera::rays::{camera, image_coverage};
import package::display::night_vision::night_vision;
import package::display::sensor::{HAS_SENSOR, sensor, vignetting_at, with_noise};
import package::display::settings::{display, glare_sampler};
import package::display::tone::{encode_srgb, tone_map};
import package::film::tile::{film, tile};

var glare: texture_2d<f32>;
var<storage, read_write> picture: array<u32>;

override HAS_16_BITS: bool;

fn veil_at(place_px: vec2f) -> vec3f {
    let place = place_px / vec2f(textureDimensions(glare) * display.glare_cell_px);
    return textureSampleLevel(glare, glare_sampler, place, 0.0).rgb * display.glare_share;
}

// A lens's ghost lies opposite its light, across the axis. That light is this much nearer to the axis.
const GHOST_NEARNESS = 0.7;

// In mid greys.
fn recorded(index: u32, pixel: vec2u) -> vec3f {
    let place_px = vec2f(pixel) + 0.5;
    let greys = (film[index].rgb + veil_at(place_px)) * display.gain;
    if !HAS_SENSOR {
        return greys;
    }
    let offset_px = place_px - camera.centre_px;
    let ghost = veil_at(camera.centre_px - GHOST_NEARNESS * offset_px) * sensor.ghost_share * display.gain;
    return with_noise((greys + ghost) * vignetting_at(offset_px / (0.5 * length(vec2f(camera.size)))), pixel);
}

fn developed(index: u32) -> vec3u {
    let pixel = vec2u(index % camera.size.x, index / camera.size.x + tile.first_row);
    let seen = night_vision(display.white_balance * recorded(index, pixel) / display.gain, display.rod_share);
    let most = select(255.0, 65535.0, HAS_16_BITS);
    let codes = most * encode_srgb(tone_map(seen * display.gain, display.contrast, display.saturation));
    return vec3u(min(codes + pixel_noise(pixel), vec3f(most))) * u32(image_coverage(pixel) > 0.0);
}

// Two samples, each with its high byte first.
fn big_endian(first: u32, second: u32) -> u32 {
    let word = first | (second << 16u);
    return ((word & 0x00ff00ffu) << 8u) | ((word >> 8u) & 0x00ff00ffu);
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let last = camera.size.x * tile.rows - 1u;
    if 4u * id.x > last {
        return;
    }
    if HAS_16_BITS {
        for (var pair = 2u * id.x; pair < 2u * id.x + 2u; pair++) {
            let left = developed(min(2u * pair, last));
            let right = developed(min(2u * pair + 1u, last));
            picture[3u * pair] = big_endian(left.r, left.g);
            picture[3u * pair + 1u] = big_endian(left.b, right.r);
            picture[3u * pair + 2u] = big_endian(right.g, right.b);
        }
        return;
    }
    var four: vec4u;
    for (var index = 0u; index < 4u; index++) {
        let bytes = developed(min(4u * id.x + index, last));
        four[index] = bytes.r | (bytes.g << 8u) | (bytes.b << 16u);
    }
    picture[3u * id.x] = four.x | (four.y << 24u);
    picture[3u * id.x + 1u] = (four.y >> 8u) | (four.z << 16u);
    picture[3u * id.x + 2u] = (four.z >> 16u) | (four.w << 8u);
}
