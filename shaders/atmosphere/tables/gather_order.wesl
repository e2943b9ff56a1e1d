// The radiance of one order of scattering that arrives at each node of the diffuse table.
// The first order comes from the beam, and each later one from the table of the order before.

import package::atmosphere::air::{
    AirProfile, aerosol_scattering, air, air_scattering, profile_at, scaled_depth, truncated_phase,
};
import package::atmosphere::beam::{beam_from_disc, scaled_transmittance};
import package::atmosphere::diffuse::{
    DIFFUSE_AZIMUTHS, FROM_ABOVE_ROW, diffuse_illuminance, diffuse_node_height_m, diffuse_node_light, diffuse_source,
};
import package::atmosphere::path::{air_path, path_distance_m, path_speed_m};
import package::atmosphere::tables::orders::{GATHER_SKY_ROWS, gather_altitude_rad, gather_slice};
import package::base::constants::{EARTH_RADIUS_M, SUN_RADIUS_RAD};
import package::base::math::{PI, unit_circle};
import package::base::phase::rayleigh_phase;
import package::base::ray::{height_at, ray_from, up_at};
import package::base::sampling::cell_share;
import package::base::spectrum::{Spectrum, decay, grey, mean_decay, times};

override IS_FIRST_ORDER: bool;

var gathered_out: texture_storage_3d<rgba32float, write>;

const FIRST_ORDER_STEPS = 48u;
const LATER_ORDER_STEPS = 14u;
// Diffuse light is smooth, so it follows the air less closely than a view does, and less still from high up.
const COARSENING = 2.0;
const DETAIL_PER_HEIGHT = 0.1;
const LONGEST_GATHER_SCALE_M = 1e5;

fn scaled_sunlight(height_m: f32, profile: AirProfile, true_sine: f32) -> Spectrum {
    return scaled_transmittance(beam_from_disc(height_m, profile.horizon_sine, true_sine, SUN_RADIUS_RAD));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let row = id.z / DIFFUSE_AZIMUTHS;
    let azimuth = id.z % DIFFUSE_AZIMUTHS;
    let start_m = diffuse_node_height_m(id.y);
    let node_light = diffuse_node_light(id.x);
    let light = vec3f(node_light.x, 0.0, node_light.y);
    let altitude = unit_circle(gather_altitude_rad(start_m, f32(row) + 0.5));
    let view = vec3f(altitude.x * unit_circle(PI * cell_share(azimuth, DIFFUSE_AZIMUTHS)), altitude.y);
    let ray = ray_from(start_m, view, EARTH_RADIUS_M, 0.0);
    let meets_ground = row >= GATHER_SKY_ROWS;
    let detail_m = COARSENING * air.detail_height_m + DETAIL_PER_HEIGHT * start_m;
    let path = air_path(ray, meets_ground, detail_m, LONGEST_GATHER_SCALE_M, false);
    let phases = vec2f(rayleigh_phase(dot(view, light)), truncated_phase(dot(view, light)));

    let steps = select(LATER_ORDER_STEPS, FIRST_ORDER_STEPS, IS_FIRST_ORDER);
    var radiance = grey(0.0);
    var transmittance = grey(1.0);
    for (var index = 0u; index < steps; index++) {
        let t_m = path_distance_m(path, cell_share(index, steps));
        let step_m = path_speed_m(path, cell_share(index, steps)) / f32(steps);
        let height_m = height_at(ray, t_m);
        let up = up_at(ray, t_m);
        let profile = profile_at(height_m);
        var source: Spectrum;
        if IS_FIRST_ORDER {
            let scattering =
                air.rayleigh * (profile.densities.x * phases.x) + aerosol_scattering(profile.densities) * phases.y;
            source = times(scattering, scaled_sunlight(height_m, profile, dot(up, light)));
        } else {
            source = times(air_scattering(profile.densities), diffuse_source(height_m, up, view, light, false));
        }
        let depth = scaled_depth(profile.densities * step_m);
        radiance += times(times(transmittance, mean_decay(depth)), source) * step_m;
        transmittance = times(transmittance, decay(depth));
    }

    if meets_ground {
        let true_sine = dot(up_at(ray, path.end_m), light);
        var lux: Spectrum;
        if IS_FIRST_ORDER {
            lux = scaled_sunlight(0.0, profile_at(0.0), true_sine) * max(true_sine, 0.0);
        } else {
            lux = diffuse_illuminance(0.0, true_sine, FROM_ABOVE_ROW);
        }
        radiance += times(times(transmittance, air.ground_albedo), lux) * (1.0 / PI);
    }
    textureStore(gathered_out, vec3u(id.xy, gather_slice(0u, row, azimuth)), radiance[0]);
    textureStore(gathered_out, vec3u(id.xy, gather_slice(1u, row, azimuth)), radiance[1]);
}
