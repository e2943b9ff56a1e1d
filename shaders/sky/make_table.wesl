// Marches one ray for each column and row of the sky table, spectrally.

import package::atmosphere::air::{aerosol_scattering, air, air_scattering, profile_at, scaled_depth};
import package::atmosphere::beam::{beam_from_disc, scaled_transmittance};
import package::atmosphere::daylight::{night_source_cd_m2, town_lux_at};
import package::atmosphere::diffuse::{FROM_ABOVE_ROW, diffuse_illuminance, diffuse_source};
import package::atmosphere::eclipse::eclipse_shares;
import package::atmosphere::fog::{FogBeam, fog_beam, fog_depth_above, fog_extinction_at, fog_source};
import package::atmosphere::path::{path_distance_m, path_speed_m};
import package::base::math::{TAU, off_axis, unit_circle};
import package::base::phase::rayleigh_phase;
import package::base::ray::{height_at, point_at, ray_from};
import package::base::sampling::cell_share;
import package::base::spectrum::{LUMINANCE, decay, grey, mean_decay, times, to_rgb};
import package::base::world::{HAS_FOG, HAS_TOWN, IS_ECLIPSED, KEY_LIGHT, true_up, world};
import package::sky::table::{
    COLUMNS_BLOCK, DIFFUSE_BLOCK, DIRECT_BLOCK, HAS_PATH_SLICES, PARTICLES_BLOCK, ROWS_ABOVE_HORIZON, SKY_AZIMUTHS,
    SKY_BLOCKS, SKY_ROWS, sky_column_heading, sky_path, sky_row_altitude_rad,
};

var sky_table_out: texture_storage_3d<rgba32float, write>;

const SKY_STEPS = 64u;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let light = world.lights[select(id.x / SKY_AZIMUTHS, KEY_LIGHT, IS_ECLIPSED)];
    let is_first_light = f32(id.x < SKY_AZIMUTHS || IS_ECLIPSED);
    let viewpoint = world.viewpoints[id.y / SKY_ROWS];
    let row = id.y % SKY_ROWS;
    let altitude = unit_circle(sky_row_altitude_rad(viewpoint, row));
    let heading = off_axis(sky_column_heading(id.x), light.heading);
    let view = vec3f(altitude.x * heading, altitude.y);
    let ray = ray_from(viewpoint.height_m, view, world.radius_m, 0.0);
    let path = sky_path(ray, row >= ROWS_ABOVE_HORIZON);
    let cosine = dot(view, light.direction);

    var direct = vec3f(0.0);
    var particles = vec4f(0.0);
    var diffuse = vec3f(0.0);
    var columns = vec4f(0.0);
    var transmittance = grey(1.0);
    // Slice 0 is the ray's origin, and stays zero.
    let slices = textureDimensions(sky_table_out).z / SKY_BLOCKS - 1u;
    let steps_per_slice = SKY_STEPS / slices;
    for (var slice = 1u; slice <= slices; slice++) {
        var index = (slice - 1u) * steps_per_slice;
        while index < slice * steps_per_slice {
            let t_m = path_distance_m(path, cell_share(index, SKY_STEPS));
            let step_m = path_speed_m(path, cell_share(index, SKY_STEPS)) / f32(SKY_STEPS);
            let height_m = height_at(ray, t_m);
            let up = true_up(point_at(ray, t_m));
            let sine = dot(up, light.true_direction);
            let profile = profile_at(height_m);
            let fog_per_m = fog_extinction_at(height_m);
            let depth = scaled_depth(profile.densities * step_m) + grey(fog_per_m * step_m);
            let weight = times(transmittance, mean_decay(depth)) * step_m;

            let eclipsed = eclipse_shares(height_m, up);
            let night_source = night_source_cd_m2(height_m) * is_first_light;
            let passed = scaled_transmittance(beam_from_disc(height_m, profile.horizon_sine, sine, light.radius_rad));
            let beam = times(light.lux, passed) * eclipsed.beam;
            let diffuse_lux = light.lux * eclipsed.diffuse;
            var source =
                times(diffuse_lux, diffuse_source(height_m, up, view, light.true_direction, true)) + night_source;
            var fog_passes = FogBeam(1.0, 1.0);
            var thickness = 0.0;
            if HAS_FOG {
                fog_passes = fog_beam(height_m, sine);
                let skylight =
                    times(diffuse_lux, diffuse_illuminance(height_m, sine, FROM_ABOVE_ROW)) + night_source * TAU;
                let response = fog_source(height_m, sine, dot(up, view), cosine);
                // Thin fog is lit much as the air is, and the air in thick fog as the fog is.
                thickness = (1.0 - exp(-fog_depth_above(0.0))) * fog_per_m / world.fog_extinction_per_m;
                source = source * (1.0 - thickness) + (beam * response.x + skylight * response.y) * thickness;
            }

            let lit = times(weight, beam);
            let by_fog = to_rgb(lit) * (fog_per_m * fog_passes.direct);
            direct +=
                to_rgb(times(lit, air.rayleigh)) * (profile.densities.x * rayleigh_phase(cosine) * fog_passes.scaled);
            let by_aerosol = to_rgb(times(lit, air.aerosol)) * (profile.densities.z * air.aerosol_albedo);
            particles += vec4f(by_aerosol * fog_passes.scaled + by_fog, dot(by_fog, LUMINANCE));
            diffuse += to_rgb(times(times(weight, source), air_scattering(profile.densities) + grey(fog_per_m)));
            if HAS_TOWN {
                let lean = is_first_light * dot(up, view) * world.town_lean;
                diffuse -= to_rgb(times(times(weight, town_lux_at(height_m)), aerosol_scattering(profile.densities)))
                    * (lean * (1.0 - thickness) / TAU);
            }
            columns += vec4f(profile.densities, fog_per_m) * step_m;
            transmittance = times(transmittance, decay(depth));
            index++;
        }
        var blocks: array<vec4f, SKY_BLOCKS>;
        blocks[DIRECT_BLOCK] = vec4f(direct, 0.0);
        blocks[PARTICLES_BLOCK] = particles;
        blocks[DIFFUSE_BLOCK] = vec4f(diffuse + direct * f32(!HAS_PATH_SLICES), 0.0);
        blocks[COLUMNS_BLOCK] = columns;
        for (var block = 0u; block < SKY_BLOCKS; block++) {
            textureStore(sky_table_out, vec3u(id.xy, block * (slices + 1u) + slice), blocks[block]);
        }
    }
}
