// Solves half the columns, as on a chessboard, exactly in height (Thomas's algorithm) with their
// neighbours held. The first two passes take each column alone, which is already right for a slab.

import package::base::math::PI;
import package::base::sampling::{cell_share, pass_number};
import package::clouds::diffusion::{
    cloud_field, cloud_spans, column_beside, column_index, face_rates, field_index, fill_of, side_light, side_openness,
    transport_per_m,
};
import package::clouds::grid::{GRID_LEVELS, cell_size_m};
import package::clouds::layer::cloud_layer;

// Successive over-relaxation.
const OVERSHOOT = 1.35;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let column = vec2u(2u * id.x + (id.y + pass_number) % 2u, id.y);
    let span = cloud_spans[column_index(column, id.z)];
    let layer = cloud_layer(id.z);
    let size_m = cell_size_m(layer);
    let is_joined = pass_number >= 2u;
    var spans_beside: array<vec2u, 4>;
    for (var side = 0u; side < 4u; side++) {
        spans_beside[side] = cloud_spans[column_index(column_beside(column, side), id.z)];
    }

    // Going up, each level's radiance is rgb plus alpha times the next level's.
    var eliminated: array<vec4f, GRID_LEVELS>;
    var last = vec4f(0.0);
    var below = vec2f(0.0);
    var fill = fill_of(column, span.x, id.z);
    for (var level = span.x; level < span.y; level++) {
        let transport = transport_per_m(layer, f32(level) + 0.5);
        let fill_above = fill_of(column, level + 1u, id.z);
        let up = face_rates(fill, fill_above, transport_per_m(layer, f32(level) + 1.0), size_m.z)
            * vec2f(f32(level + 1u < span.y), 1.0);
        let down_leak = face_rates(fill, below.x, transport, size_m.z).y;
        var diagonal = up.x + up.y + below.y * (1.0 - last.a) + down_leak + 1e-12;
        let scattered = fill * transport * cloud_field[field_index(column, level, id.z)].a / (4.0 * PI);
        var known = vec3f(scattered, up.y, down_leak) + below.y * last.rgb;
        for (var side = 0u; side < 4u; side++) {
            let beside = column_beside(column, side);
            let rates = face_rates(fill, fill_of(beside, level, id.z), transport, size_m.x);
            let join = rates.x * f32(is_joined && level >= spans_beside[side].x && level < spans_beside[side].y);
            let leak = rates.y * side_openness(layer);
            diagonal += join + leak;
            known += join * cloud_field[field_index(beside, level, id.z)].rgb
                + leak * side_light(layer, cell_share(level, GRID_LEVELS));
        }
        last = vec4f(known, up.x) / diagonal;
        eliminated[level] = last;
        below = vec2f(fill, up.x);
        fill = fill_above;
    }

    var radiance = vec3f(0.0);
    for (var level = span.y; level > span.x; level--) {
        radiance = eliminated[level - 1u].rgb + eliminated[level - 1u].a * radiance;
        let held = cloud_field[field_index(column, level - 1u, id.z)];
        let overshoot = select(1.0, OVERSHOOT, pass_number >= 4u && pass_number < LAST_RELAXATIONS);
        cloud_field[field_index(column, level - 1u, id.z)] =
            vec4f(max(mix(held.rgb, radiance, overshoot), vec3f(0.0)), held.a);
    }
}

// The passes from this one on settle the chessboard pattern that overshooting leaves.
const LAST_RELAXATIONS = 10u;
