// How much of each cell of the light grid is cloud.

import package::clouds::grid::{GRID_LEVELS, cell_place, cell_size_m};
import package::clouds::layer::cloud_layer;
import package::clouds::shape::{BLUR_OUTWARD, cloud_fill, cloud_shape};

var cloud_cells_out: texture_storage_3d<r32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.z / GRID_LEVELS;
    let layer = cloud_layer(index);
    let size_m = cell_size_m(layer);
    let place = cell_place(vec3u(id.xy, id.z % GRID_LEVELS));
    var shape = cloud_shape(layer, index, place, 1e6);
    let blur_m = sqrt(size_m.x * size_m.z);
    // A cell must keep the cloud's volume, which takes two thirds of the blur outward.
    shape.inside_m += (2.0 / 3.0 - BLUR_OUTWARD) * blur_m;
    textureStore(cloud_cells_out, id, vec4f(cloud_fill(shape, blur_m)));
}
