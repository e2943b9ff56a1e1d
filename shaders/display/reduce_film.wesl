// Averages a tile of the film into the finest level of the glare pyramid.

import package::base::spectrum::LUMINANCE;
import package::camera::rays::camera;
import package::display::settings::display;
import package::film::tile::{film, film_index, is_in_tile, tile};

var glare_target_out: texture_storage_2d<rgba32float, write>;

// In mid greys. Light blooms from between these on, but only by so much, or a high sun would veil the picture.
const BLOOMING = vec2f(12.0, 48.0);
const MOST_BLOOM = 12000.0;

fn with_bloom(cd_m2: vec3f) -> vec3f {
    let exposed = dot(cd_m2, LUMINANCE) * display.gain;
    let bloom = display.bloom * smoothstep(BLOOMING.x, BLOOMING.y, exposed);
    return cd_m2 * (1.0 + min(bloom, MOST_BLOOM / max(exposed, 1.0)));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let side = display.glare_cell_px;
    let corner = id.xy * side + vec2u(0u, tile.first_row);
    if !is_in_tile(corner) {
        return;
    }
    let size = min(vec2u(side), camera.size - corner);
    var sum = vec3f(0.0);
    for (var index = 0u; index < size.x * size.y; index++) {
        sum += with_bloom(film[film_index(corner + vec2u(index % size.x, index / size.x))].rgb);
    }
    textureStore(glare_target_out, corner / side, vec4f(sum / f32(size.x * size.y), 0.0));
}
