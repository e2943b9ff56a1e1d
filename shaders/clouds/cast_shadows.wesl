// The clouds' shadows. Pass 0 finds each point's over one step toward the key light. Each later
// pass doubles the distance, by joining to it the shadow of the point where it ended.

import package::base::sampling::{node_share, pass_number, tiled};
import package::base::world::key_light;
import package::clouds::grid::{
    GRID_LEVELS, STORED_DECAY, cell_coordinates, cell_place, cell_step_m, cloud_cells, cloud_shade, stored_beam,
    to_layer_edge_m,
};
import package::clouds::layer::{cloud_layer, layer_pace, water_share};

override IS_FIRST_STEP: bool;

var cloud_next_shade_out: texture_storage_3d<r32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.z / (GRID_LEVELS + 1u);
    let layer = cloud_layer(index);
    let place = vec3f(cell_place(id).xy, node_share(id.z % (GRID_LEVELS + 1u), GRID_LEVELS + 1u));
    let pace = layer_pace(layer, key_light().direction);
    var passed: f32;
    if IS_FIRST_STEP {
        let step_m = min(cell_step_m(pace), to_layer_edge_m(place.z, pace));
        let middle = place + 0.5 * step_m * pace;
        let fill = textureSampleLevel(cloud_cells, tiled, cell_coordinates(index, middle), 0.0).x;
        passed = exp(-STORED_DECAY * fill * water_share(layer, middle.z) * layer.extinction_per_m * step_m);
    } else {
        passed = textureLoad(cloud_shade, id, 0).x
            * stored_beam(index, place + pace * cell_step_m(pace) * f32(1u << (pass_number - 1u)));
    }
    textureStore(cloud_next_shade_out, id, vec4f(passed));
}
