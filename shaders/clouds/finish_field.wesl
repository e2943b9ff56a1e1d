// Writes the solved light to its texture, and totals each column for the layer's mean fluxes.

import package::base::math::square;
import package::base::sampling::cell_share;
import package::base::world::key_light;
import package::clouds::diffusion::{
    cloud_columns, cloud_field, cloud_spans, column_beside, column_index, face_rates, field_index, fill_of,
    side_openness, transport_per_m,
};
import package::clouds::grid::{GRID_LEVELS, cell_place, cell_size_m, depth_to_light};
import package::clouds::layer::{cloud_beam, cloud_layer};

var cloud_light_out: texture_storage_3d<rgba16float, write>;
var cloud_underside_top_out: texture_storage_2d_array<rgba32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let layer = cloud_layer(id.z);
    let size_m = cell_size_m(layer);
    // A clear column takes the light of a neighbour, as detail may reach past the grid's cloud.
    var column = id.xy;
    var span = cloud_spans[column_index(column, id.z)];
    for (var side = 0u; side < 4u; side++) {
        let other = cloud_spans[column_index(column_beside(id.xy, side), id.z)];
        if span.y == 0u && other.y > 0u {
            span = other;
            column = column_beside(id.xy, side);
        }
    }

    var leaked = vec2f(0.0);
    var transport_depth = 0.0;
    for (var level = 0u; level < GRID_LEVELS; level++) {
        var field = vec3f(0.0, 0.5, 0.5);
        if span.y > 0u {
            field = cloud_field[field_index(column, clamp(level, span.x, span.y - 1u), id.z)].rgb;
        }
        let fill = fill_of(id.xy, level, id.z);
        textureStore(cloud_light_out, vec3u(id.xy, id.z * GRID_LEVELS + level), vec4f(field, fill));
        let transport = transport_per_m(layer, f32(level) + 0.5);
        transport_depth += fill * transport * size_m.z;
        if fill > 0.0 {
            var rates = vec2f(
                face_rates(fill, fill_of(id.xy, level - 1u, id.z), transport, size_m.z).y,
                face_rates(fill, fill_of(id.xy, level + 1u, id.z), transport, size_m.z).y,
            );
            // What leaves the sides high in a crowded layer mostly ends up going up.
            let downward = 0.5 * (1.0 - square(layer.cover) * cell_share(level, GRID_LEVELS));
            for (var side = 0u; side < 4u; side++) {
                rates += vec2f(downward, 1.0 - downward) * side_openness(layer)
                    * face_rates(fill, fill_of(column_beside(id.xy, side), level, id.z), transport, size_m.x).y;
            }
            leaked += rates * field.x * size_m.z;
        }
    }
    let far_side = vec3f(cell_place(id).xy, f32(key_light().direction.z < 0.0));
    let depth = depth_to_light(id.z, far_side);
    let beam = cloud_beam(layer, depth);
    let open = exp(-1.66 * transport_depth);
    let reflected = 1.0 - 1.0 / (1.0 + 0.75 * transport_depth);
    if id.z == 0u {
        textureStore(cloud_underside_top_out, id.xy, 0, vec4f(leaked.x, open, 0.0, 0.0));
    }
    cloud_columns[column_index(id.xy, id.z)] = mat2x4f(vec4f(leaked, beam), vec4f(open, reflected, 0.0, 0.0));
}
