// How much of each cell of the light grid is cloud.

import package::clouds::grid::{GRID_LEVELS, cell_place, cell_size_m};
import package::clouds::layer::cloud_layer;
import package::clouds::shape::{cloud_fill, cloud_shape};

var cloud_cells_out: texture_storage_3d<r32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.z / GRID_LEVELS;
    let layer = cloud_layer(index);
    let size_m = cell_size_m(layer);
    let place = cell_place(vec3u(id.xy, id.z % GRID_LEVELS));
    let shape = cloud_shape(layer, index, place, 1e6);
    textureStore(cloud_cells_out, id, vec4f(cloud_fill(shape, sqrt(size_m.x * size_m.z))));
}
