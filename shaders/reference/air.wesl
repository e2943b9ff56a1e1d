// A path's way through the air and its fog, which depend on height alone and so are integrated in steps.

import package::atmosphere::air::{
    AEROSOL_ROW, DROPLETS_ROW, aerosol_scattering, air, air_scattering, profile_at, sample_particle_phases,
    scaled_depth, scaled_particle_phases, spectral_phase, spectral_phase_share,
};
import package::atmosphere::fog::fog_extinction_at;
import package::atmosphere::path::{Path, path_distance_m, path_share};
import package::base::phase::{rayleigh_phase, sample_rayleigh};
import package::base::ray::{height_at, point_at};
import package::base::sampler::{random, sample_cone};
import package::base::spectrum::{Spectrum, decay, grey, mean_decay, over, times, to_rgb};
import package::base::world::{LIGHT_COUNT, Light, MOST_LIGHTS, world};
import package::media::list::HAS_GLOWING_MEDIA;
import package::reference::reservoir::{Reservoir, empty_reservoir, mean_of, offer};
import package::reference::vertex::{
    Connection, PathVertex, either_connection, ray_onward, sample_emission, unclouded_lux,
};

const AIR_STEPS = 24.0;
// The march stops when this little of the path is left.
const OPAQUE_AIR = 1e-7;

// Per unit of their scattering without the peak.
struct AirPhases {
    molecules: f32,
    aerosol: Spectrum,
    fog: Spectrum,
}

fn air_phases(vertex: PathVertex, light: Light) -> AirPhases {
    let direction = vertex.ray.direction;
    let particles = scaled_particle_phases(distance(direction, light.direction));
    var phases = AirPhases(rayleigh_phase(dot(direction, light.direction)), grey(particles.x), grey(particles.y));
    if vertex.is_from_camera {
        let share = spectral_phase_share(direction, light.direction);
        phases.aerosol = spectral_phase(AEROSOL_ROW, share) * (1.0 / (1.0 - air.peak_share));
        phases.fog = spectral_phase(DROPLETS_ROW, share) * (1.0 / (1.0 - air.droplet_peak_share));
    }
    return phases;
}

fn fog_scattering(height_m: f32) -> Spectrum {
    return grey(fog_extinction_at(height_m) * (1.0 - air.droplet_peak_share));
}

struct AirCrossing {
    // The path's, at the end.
    throughput: Spectrum,
    // It stands for all the beams that the air scatters on the way.
    connection: Connection,
}

// Offers each step up to `end_m` as the next bounce.
fn cross_air(vertex: ptr<function, PathVertex>, path: Path, end_m: f32, next: ptr<function, Reservoir>) -> AirCrossing {
    let ray = (*vertex).ray;
    var phases: array<AirPhases, MOST_LIGHTS>;
    var beams: array<Reservoir, MOST_LIGHTS>;
    for (var light = 0u; light < LIGHT_COUNT; light++) {
        beams[light] = empty_reservoir();
        phases[light] = air_phases(*vertex, world.lights[light]);
    }
    let last_share = path_share(path, end_m);
    let steps = max(ceil(AIR_STEPS * last_share), 1.0);
    let jitter = random();
    var transmittance = (*vertex).throughput;
    var start_m = path.start_m;
    var index = 0.0;
    while index < steps && mean_of(transmittance) > OPAQUE_AIR {
        let next_m = select(path_distance_m(path, last_share * (index + 1.0) / steps), end_m, index + 1.0 == steps);
        let step_m = max(next_m - start_m, 0.0);
        let t_m = start_m + jitter * step_m;
        let height_m = height_at(ray, t_m);
        let densities = profile_at(height_m).densities;
        let fog = fog_scattering(height_m);
        let depth = (scaled_depth(densities) + fog) * step_m;
        let reached = times(transmittance, decay(depth * jitter)) * step_m;
        if HAS_GLOWING_MEDIA {
            let emitted = sample_emission(ray, start_m, start_m + step_m);
            (*vertex).radiance += to_rgb(times(times(transmittance, mean_decay(depth)), emitted));
        }
        _ = offer(next, t_m, times(reached, air_scattering(densities) + fog));
        for (var light = 0u; light < LIGHT_COUNT; light++) {
            let scattering = air.rayleigh * (densities.x * phases[light].molecules)
                + times(aerosol_scattering(densities), phases[light].aerosol) + times(fog, phases[light].fog);
            let scattered =
                times(times(reached, scattering), unclouded_lux(world.lights[light], point_at(ray, t_m), height_m));
            var beam = beams[light];
            _ = offer(&beam, t_m, scattered);
            beams[light] = beam;
        }
        transmittance = times(transmittance, decay(depth));
        start_m += step_m;
        index += 1.0;
    }
    var connection: Connection;
    for (var light = 0u; light < LIGHT_COUNT; light++) {
        let own = Connection(to_rgb(beams[light].value) * beams[light].total, beams[light].choice, light);
        if light == 0u {
            connection = own;
        } else {
            connection = either_connection(connection, own);
        }
    }
    return AirCrossing(transmittance, connection);
}

fn scatter_in_air(vertex: ptr<function, PathVertex>, t_m: f32) {
    let ray = (*vertex).ray;
    let height_m = height_at(ray, t_m);
    let densities = profile_at(height_m).densities;
    let per_scattering = over((*vertex).throughput, air_scattering(densities) + fog_scattering(height_m));
    let particles = sample_particle_phases();
    var kind = empty_reservoir();
    _ = offer(&kind, sample_rayleigh(), times(per_scattering, air.rayleigh) * densities.x);
    _ = offer(&kind, particles.x, times(per_scattering, aerosol_scattering(densities)));
    _ = offer(&kind, particles.y, times(per_scattering, fog_scattering(height_m)));
    (*vertex).throughput = kind.value * kind.total;
    (*vertex).ray = ray_onward(ray, t_m, sample_cone(ray.direction, kind.choice));
}
