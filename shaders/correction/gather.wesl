// The means over each cell of a tile of `standard` quality's film.

import package::camera::rays::{camera, image_coverage};
import package::correction::cells::cell_grid;
import package::film::tile::{film, film_index, film_layers, is_in_tile, tile};

// The radiance, and the share of the cell that is in the picture; and the film's layers.
var standard_cells_out: texture_storage_2d_array<rgba32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let corner = id.xy * cell_grid.cell_px + vec2u(0u, tile.first_row);
    if !is_in_tile(corner) {
        return;
    }
    let size = min(camera.size - corner, vec2u(cell_grid.cell_px));
    var radiance = vec4f(0.0);
    var layers = vec4f(0.0);
    for (var index = 0u; index < size.x * size.y; index++) {
        let pixel = corner + vec2u(index % size.x, index / size.x);
        // The film holds only the part of a pixel that is within the lens's circle, and paths are traced for all of it.
        let within = image_coverage(pixel);
        radiance += select(vec4f(0.0), vec4f(film[film_index(pixel)].rgb / within, 1.0), within > 0.0);
        layers += film_layers[film_index(pixel)];
    }
    textureStore(standard_cells_out, corner / cell_grid.cell_px, 0, radiance / f32(size.x * size.y));
    textureStore(standard_cells_out, corner / cell_grid.cell_px, 1, layers / max(radiance.a, 1.0));
}
