// Joins the breakers into two fields, each with its square: how near the water is to breaking now,
// and how near it has been, less an allowance for age.

import package::base::constants::CASCADES;
import package::water::breakers::{BREAKER_LAYERS, BREAKING_CASCADE, FOAM_TICK, remembered_clock, water_rows};
import package::water::cascades::{cascade_steadiness, left_by_shutter, sea};
import package::water::spectrum::wave_index;

var water_level_out: texture_storage_2d_array<rgba32float, write>;

// In standard deviations: what foam loses steadily over its life, and what it loses at the very end.
const AGEING = 0.5;
const FORGETTING = 3.0;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let scale = sea.cascades[BREAKING_CASCADE];
    let deviation = sqrt(scale.height_deviation_m * sqrt(scale.slope_variance)) + 1e-9;
    let now = water_rows[wave_index(id.xy, CASCADES)].x / deviation;
    var lately = now;
    for (var instant = 1u; instant < 4u * BREAKER_LAYERS; instant++) {
        // From 0 to 1, when it is forgotten.
        let age = f32(sea.clock - remembered_clock(instant)) / f32((4u * BREAKER_LAYERS - 1u) * FOAM_TICK);
        let then = water_rows[wave_index(id.xy, CASCADES + instant / 4u)][instant % 4u] / deviation;
        lately = max(lately, then - AGEING * age - FORGETTING * pow(age + 1e-6, 8.0));
    }
    // About the mean of `lately`.
    const USUAL = vec2f(0.0, 1.0);
    let fields = vec2f(now, lately) - USUAL;
    let steadiness = vec2f(cascade_steadiness(BREAKING_CASCADE), left_by_shutter(1.0));
    textureStore(water_level_out, id.xy, CASCADES, vec4f(fields * steadiness, fields * fields));
}
