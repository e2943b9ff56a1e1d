// Pass 0 bends an even grid of rays through the waves, and counts where they land. Whole numbers add
// up the same in any order. Pass 1 turns the counts into nets of light, and clears them.

import package::base::sampling::{cell_share, pass_number, tiled};
import package::water::cascades::{sea, water_waves};
import package::water::caustics::{CAUSTIC_TEXELS, FIRST_FOCUSING_CASCADE, FOCUS_DEPTHS, focus_depths_m};
import package::water::optics::WATER_INDEX;

var<storage, read_write> water_landings: array<atomic<u32>>;
var water_nets_out: texture_storage_2d_array<rgba32float, write>;

// Along each side of a texel.
const FOCUSED_RAYS = 2u;
// What a ray counts for.
const RAY_WORTH = 1024.0;

fn landing_index(texel: vec2u, layer: u32, depth: u32) -> u32 {
    let wrapped_texel = texel % CAUSTIC_TEXELS;
    return ((FOCUS_DEPTHS * layer + depth) * CAUSTIC_TEXELS + wrapped_texel.y) * CAUSTIC_TEXELS + wrapped_texel.x;
}

fn send_ray(entry: vec2f, layer: u32) {
    let cascade = FIRST_FOCUSING_CASCADE + layer;
    let slope = textureSampleLevel(water_waves, tiled, entry, cascade, 0.0).xy;
    let shifts = focus_depths_m(cascade) * ((1.0 - 1.0 / WATER_INDEX) / sea.cascades[cascade].size_m);
    for (var depth = 0u; depth < FOCUS_DEPTHS; depth++) {
        let place = (entry + 1.0 + slope * shifts[depth]) * f32(CAUSTIC_TEXELS) - 0.5;
        for (var corner = 0u; corner < 4u; corner++) {
            let step = vec2u(corner & 1u, corner >> 1u);
            let weights = select(1.0 - fract(place), fract(place), step == vec2u(1u));
            let worth = u32(RAY_WORTH * weights.x * weights.y + 0.5);
            atomicAdd(&water_landings[landing_index(vec2u(place) + step, layer, depth)], worth);
        }
    }
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if pass_number == 0u {
        for (var ray = 0u; ray < FOCUSED_RAYS * FOCUSED_RAYS; ray++) {
            let within =
                vec2f(cell_share(ray % FOCUSED_RAYS, FOCUSED_RAYS), cell_share(ray / FOCUSED_RAYS, FOCUSED_RAYS));
            send_ray((vec2f(id.xy) + within) / f32(CAUSTIC_TEXELS), id.z);
        }
    } else {
        var nets = vec4f(0.0);
        for (var depth = 0u; depth < FOCUS_DEPTHS; depth++) {
            nets[depth] = f32(atomicExchange(&water_landings[landing_index(id.xy, id.z, depth)], 0u));
        }
        textureStore(water_nets_out, id.xy, id.z, nets / (RAY_WORTH * f32(FOCUSED_RAYS * FOCUSED_RAYS)));
    }
}
