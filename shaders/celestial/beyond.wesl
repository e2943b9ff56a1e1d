// Looking out through the air: where an apparent direction truly points, and what the air leaves.

import package::atmosphere::air::{optical_depth_of, profile_at};
import package::atmosphere::beam::beam_from_point;
import package::atmosphere::fog::fog_beam;
import package::base::constants::{AIR_TOP_M, BEND_NODES, EARTH_RADIUS_M};
import package::base::math::{HALF_PI, arcsine, heading_of, safe_sqrt, square};
import package::base::sampling::node_step;
import package::base::spectrum::{Spectrum, decay, grey};
import package::base::world::camera_viewpoint;
import package::celestial::tables::celestial_tables;

// A direction, turned by one of the table's two bends, whose nodes start at `lowest_rad`.
fn bent(direction: vec3f, which: u32, lowest_rad: f32, sense: f32) -> vec3f {
    let share = pow(clamp((arcsine(direction.z) - lowest_rad) / (HALF_PI - lowest_rad), 1e-12, 1.0), 1.0 / 3.0);
    let step = node_step(share, BEND_NODES);
    let bends_rad =
        mix(celestial_tables.bends_rad[step.index], celestial_tables.bends_rad[step.index + 1u], step.onward);
    let bend_rad = sense * bends_rad[which];
    let upward = vec3f(-heading_of(direction.xy) * direction.z, length(direction.xy));
    return normalize(direction + upward * bend_rad * (1.0 + bend_rad * bend_rad / 3.0));
}

fn true_direction_of(apparent: vec3f) -> vec3f {
    return bent(apparent, 0u, camera_viewpoint().horizon_rad, -1.0);
}

fn apparent_direction_of(direction: vec3f) -> vec3f {
    return bent(direction, 1u, camera_viewpoint().horizon_rad - celestial_tables.bends_rad[0].x, 1.0);
}

// The transmittance of air and fog from the camera to space.
fn transmittance_to_space(apparent_sine: f32, true_sine: f32) -> Spectrum {
    let height_m = camera_viewpoint().height_m;
    var sine = true_sine;
    if height_m > AIR_TOP_M {
        // From orbit, the table is entered where the ray meets the air.
        let level = safe_sqrt(1.0 - square(apparent_sine)) * (EARTH_RADIUS_M + height_m) / (EARTH_RADIUS_M + AIR_TOP_M);
        if apparent_sine > 0.0 || level >= 1.0 {
            return grey(1.0);
        }
        sine = sin(arcsine(true_sine) - arcsine(apparent_sine) - atan2(safe_sqrt(1.0 - level * level), level));
    }
    let beam = beam_from_point(height_m, profile_at(height_m).horizon_sine, sine);
    return decay(optical_depth_of(beam.columns_m)) * fog_beam(height_m, apparent_sine).direct;
}
