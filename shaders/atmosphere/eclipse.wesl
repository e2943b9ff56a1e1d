// The moon's shadow in the air. While there is one, the sun is the only light.

import package::base::sampling::node_step;
import package::base::world::{EARTH_RADIUS_M, IS_ECLIPSED, eclipse_table, world};

// For the point at a height that has this vertical.
fn eclipse_shares(height_m: f32, up: vec3f) -> vec2f {
    if !IS_ECLIPSED {
        return vec2f(1.0);
    }
    let from_camera_m = (up - vec3f(0.0, 0.0, 1.0)) * EARTH_RADIUS_M + up * height_m - vec3f(0.0, 0.0, world.viewpoints[0].height_m);
    let beam = world.lights[0].true_direction;
    let apart = length(world.eclipse_offset - (from_camera_m - beam * dot(from_camera_m, beam)) * world.eclipse_per_m);
    let step = node_step(sqrt(apart), arrayLength(&eclipse_table));
    return mix(eclipse_table[step.index], eclipse_table[step.index + 1u], step.onward);
}
