// The moon's shadow in the air. While there is one, the sun is the only light.

import package::base::constants::{EARTH_RADIUS_M, ECLIPSE_NODES};
import package::base::sampling::node_step;
import package::base::world::{IS_ECLIPSED, camera_viewpoint, eclipse_table, key_light, world};

// What the moon leaves of the sun's beam, and of its diffuse light.
struct EclipseShares {
    beam: f32,
    diffuse: f32,
}

fn eclipse_node(index: u32) -> vec2f {
    let pair = eclipse_table[index / 2u];
    return select(pair.xy, pair.zw, index % 2u == 1u);
}

// For the point at a height that has this vertical.
fn eclipse_shares(height_m: f32, up: vec3f) -> EclipseShares {
    if !IS_ECLIPSED {
        return EclipseShares(1.0, 1.0);
    }
    let from_origin_m = (up - vec3f(0.0, 0.0, 1.0)) * EARTH_RADIUS_M + up * height_m;
    let from_camera_m = from_origin_m - vec3f(0.0, 0.0, camera_viewpoint().height_m);
    let beam = key_light().true_direction;
    let across_beam_m = from_camera_m - beam * dot(from_camera_m, beam);
    let apart = length(world.eclipse_offset - across_beam_m * world.eclipse_per_m);
    let step = node_step(sqrt(apart), ECLIPSE_NODES);
    let shares = mix(eclipse_node(step.index), eclipse_node(step.index + 1u), step.onward);
    return EclipseShares(shares.x, shares.y);
}
