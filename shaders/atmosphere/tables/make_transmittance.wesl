// Follows a bent ray to space for each texel of the transmittance table.

import package::atmosphere::air::{PROFILE_NODES, air, height_share, profile_at};
import package::atmosphere::beam::{LEAST_COLUMN_M, TRANSMITTANCE_ALTITUDES, TRANSMITTANCE_HEIGHTS};
import package::base::constants::{AIR_TOP_M, EARTH_RADIUS_M};
import package::base::math::square;
import package::base::sampling::{clamped, node_coordinate, node_share};

// For each texel, the apparent altitude of its ray and the thinning of its beam.
var<storage> beam_starts: array<vec2f>;
// By height, the turn per metre of a level ray.
var curvature_table: texture_2d<f32>;
var transmittance_table_out: texture_storage_2d<rgba32float, write>;

const MOST_BEAM_STEPS = 2000u;
// A step climbs by this share of its height.
const CLIMB_SHARE = 0.03;

// The change per metre of a ray's height and altitude: the ground curves away, and the ray after it.
fn ray_slope(state: vec2f) -> vec2f {
    let place = vec2f(node_coordinate(height_share(state.x), PROFILE_NODES), 0.5);
    let curvature = textureSampleLevel(curvature_table, clamped, place, 0.0).x;
    // The series keeps grazing rays exact where the built-in sine has an absolute error.
    let sine = select(sin(state.y), state.y - state.y * state.y * state.y / 6.0, abs(state.y) < 0.05);
    return vec2f(sine, cos(state.y) * (1.0 / (EARTH_RADIUS_M + state.x) - curvature));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let start = beam_starts[id.y * TRANSMITTANCE_ALTITUDES + id.x];
    var state = vec2f(AIR_TOP_M * square(node_share(id.y, TRANSMITTANCE_HEIGHTS)), start.x);
    var columns_m = vec3f(LEAST_COLUMN_M);
    for (var count = 0u; count < MOST_BEAM_STEPS && (state.x < AIR_TOP_M || state.y < 0.0); count++) {
        let slope = ray_slope(state);
        let climb_m = CLIMB_SHARE * (air.detail_height_m + max(state.x, 0.0));
        let step_m = climb_m / (abs(slope.x) + sqrt(climb_m / EARTH_RADIUS_M) * 3.0);
        // Runge-Kutta of third order, whose weights are Simpson's.
        let middle = state + 0.5 * step_m * slope;
        let middle_slope = ray_slope(middle);
        let end_slope = ray_slope(state + step_m * (2.0 * middle_slope - slope));
        let end = state + step_m / 6.0 * (slope + 4.0 * middle_slope + end_slope);
        let middle_m = 0.5 * (state.x + end.x) + step_m / 8.0 * (slope.x - end_slope.x);
        columns_m += step_m / 6.0
            * (profile_at(state.x).densities + 4.0 * profile_at(middle_m).densities + profile_at(end.x).densities);
        state = end;
    }
    textureStore(transmittance_table_out, id.xy, log(vec4f(columns_m, start.y)));
}
