// One step down or up the glare pyramid. Going up, each level adds its own share to the blur of
// all coarser ones, which together make a halo that falls as a power of the angle.

import package::display::settings::{display, glare_sampler};

override IS_GOING_UP: bool;

var glare_source: texture_2d<f32>;
var glare_own_level: texture_2d<f32>;
var glare_target_out: texture_storage_2d<rgba32float, write>;

// Of the taps, in the source's texels.
const DOWNWARD_REACH = 1.6;
const UPWARD_REACH = 0.9;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(glare_target_out);
    if any(id.xy >= size) {
        return;
    }
    let place = (vec2f(id.xy) + 0.5) / vec2f(size);
    let pitch = 1.0 / vec2f(textureDimensions(glare_source));
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < 9u; tap++) {
        let offset = vec2f(vec2u(tap % 3u, tap / 3u)) - 1.0;
        let weights = 0.5 - 0.25 * abs(offset);
        let reach = select(DOWNWARD_REACH, UPWARD_REACH, IS_GOING_UP);
        sum += textureSampleLevel(glare_source, glare_sampler, place + offset * pitch * reach, 0.0)
            * (weights.x * weights.y);
    }
    if IS_GOING_UP {
        sum = sum * display.glare_falloff + textureLoad(glare_own_level, id.xy, 0);
    }
    textureStore(glare_target_out, id.xy, sum);
}
