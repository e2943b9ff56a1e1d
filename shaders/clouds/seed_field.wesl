// Finds each column's span of cloud, and the beam's strength in its cells.

import package::clouds::diffusion::{cloud_field, cloud_spans, column_beside, column_index, field_index, fill_of};
import package::clouds::grid::{GRID_LEVELS, cell_place, depth_to_light};
import package::clouds::layer::{cloud_layer, layer_asymmetry};

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var span = vec2u(GRID_LEVELS, 0u);
    for (var level = 0u; level < GRID_LEVELS; level++) {
        var fill = fill_of(id.xy, level, id.z);
        for (var side = 0u; side < 4u; side++) {
            fill += fill_of(column_beside(id.xy, side), level, id.z);
        }
        span = select(span, vec2u(min(span.x, level), level + 1u), fill > 0.0);
    }
    cloud_spans[column_index(id.xy, id.z)] = span;

    let scale = 1.0 - layer_asymmetry(cloud_layer(id.z));
    for (var level = span.x; level < span.y; level++) {
        // The mean over the six faces is Simpson's rule along whichever axis the beam fades.
        var beam = 0.0;
        for (var face = 0u; face < 6u; face++) {
            let offset = vec3f(vec3u(face / 2u) == vec3u(0u, 1u, 2u)) * select(-1.0, 1.0, face % 2u == 0u);
            beam += exp(-scale * depth_to_light(id.z, cell_place(vec3u(id.xy, level)) + offset * cell_place(vec3u(0u))))
                / 6.0;
        }
        cloud_field[field_index(id.xy, level, id.z)] = vec4f(0.0, 0.0, 0.0, beam);
    }
}
