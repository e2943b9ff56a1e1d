// One bounce of a path: through air and fog to cloud or surface, with the beams' light on the way.

import package::atmosphere::daylight::{airglow_along, town_lux_at};
import package::atmosphere::fog::fog_extinction_at;
import package::atmosphere::medium::{
    aerosol_scattering, air, air_scattering, particle_phases, profile_at, rayleigh_phase, soft_depth,
};
import package::atmosphere::path::{Path, path_distance_m, path_share};
import package::base::math::{PI, heading_of, off_axis};
import package::base::ray::{NO_HIT_M, Ray, crossings_m, height_at, point_at, up_at};
import package::base::spectrum::{Spectrum, decay, grey, over, spectral_sum, times, to_rgb};
import package::base::world::{HAS_SECOND_LIGHT, HAS_TOWN, Light, true_up, world};
import package::celestial::deep_sky::{HAS_DEEP_SKY, deep_sky_along};
import package::clouds::beam_light::{ICE_ASYMMETRIES, ICE_LOBE_SHARES, ice_lobes};
import package::clouds::layer::{CloudLayer, NO_LAYER, cloud_layer};
import package::reference::collide::{collide_with_cloud, ray_onward, roll_visibility, unclouded_lux};
import package::reference::sampler::{
    roll, roll_around, roll_gaussian_pair, roll_henyey_greenstein, roll_particles, roll_rayleigh,
};
import package::sky::table::sky_path;
import package::surface::hit::{Hit, Lead, find_surface};
import package::surface::land::{LandPoint, land_point};
import package::terrain::grid::{HAS_TERRAIN, terrain};
import package::water::body::{column_under, crest_glow, upwelling_per_lux};
import package::water::patches::HAS_WATER;
import package::water::point::{WaterPoint, above_water, on_water, reflection, sideways_deviation, water_point};
import package::water::shade::glitter;

const LOWEST_TOWN_LIT_M = 20.0;
const AIR_STEPS = 24.0;
// The march stops when this little of the path is left.
const OPAQUE_AIR = 1e-7;

struct Walker {
    ray: Ray,
    // What the path so far leaves of any light that joins it.
    weight: Spectrum,
    // Until its first bounce, a path sees the forward peaks of the phase functions.
    is_from_camera: bool,
    radiance: vec3f,
}

// Molecules, aerosol and droplets, per unit of their scattering without the peak.
fn phases_for(walker: Walker, light: Light) -> vec3f {
    let peaks = vec2f(air.peak_share, air.droplet_peak_share);
    let sharp = particle_phases(distance(walker.ray.direction, light.direction));
    let kept = select(min(sharp, vec2f(air.peak_floor, air.droplet_peak_floor)), sharp, walker.is_from_camera);
    return vec3f(rayleigh_phase(dot(walker.ray.direction, light.direction)), kept / (1.0 - peaks));
}

fn mean_of(spectrum: Spectrum) -> f32 {
    return spectral_sum(spectrum, grey(0.125));
}

// Keeps one of many candidates, each with a chance in proportion to its weight.
struct Reservoir {
    total: f32,
    // The kept one, and its value over its weight.
    choice: f32,
    value: Spectrum,
}

fn offer(reservoir: ptr<function, Reservoir>, choice: f32, value: Spectrum) -> bool {
    let weight = mean_of(value);
    (*reservoir).total += weight;
    let is_kept = roll() * (*reservoir).total < weight;
    if is_kept {
        (*reservoir).choice = choice;
        (*reservoir).value = value * (1.0 / weight);
    }
    return is_kept;
}

fn fog_scattering(height_m: f32) -> Spectrum {
    return grey(fog_extinction_at(height_m) * (1.0 - air.droplet_peak_share));
}

// Sums the beams that the air scatters up to `end_m`, and offers each step as the next bounce.
// Returns the path's weight at `end_m`.
fn cross_air(walker: ptr<function, Walker>, path: Path, end_m: f32, next: ptr<function, Reservoir>) -> Spectrum {
    let ray = (*walker).ray;
    let phases = mat2x3f(phases_for(*walker, world.lights[0]), phases_for(*walker, world.lights[1]));
    let last_share = path_share(path, end_m);
    let steps = max(ceil(AIR_STEPS * last_share), 1.0);
    let jitter = roll();
    var through = (*walker).weight;
    var beams: array<Reservoir, 2>;
    var start_m = path.start_m;
    for (var index = 0.0; index < steps && mean_of(through) > OPAQUE_AIR; index += 1.0) {
        let step_m = max(select(path_distance_m(path, last_share * (index + 1.0) / steps), end_m, index + 1.0 == steps) - start_m, 0.0);
        let t_m = start_m + jitter * step_m;
        let height_m = height_at(ray, t_m);
        let densities = profile_at(height_m).xyz;
        let fog = fog_scattering(height_m);
        let depth = (soft_depth(densities) + fog) * step_m;
        let reached = times(through, decay(depth * jitter)) * step_m;
        _ = offer(next, t_m, times(reached, air_scattering(densities) + fog));
        for (var light = 0u; light <= u32(HAS_SECOND_LIGHT); light++) {
            let scattering = air.rayleigh * (densities.x * phases[light].x) + aerosol_scattering(densities) * phases[light].y + fog * phases[light].z;
            let scattered = times(times(reached, scattering), unclouded_lux(world.lights[light], ray, t_m));
            var beam = beams[light];
            _ = offer(&beam, t_m, scattered);
            beams[light] = beam;
        }
        through = times(through, decay(depth));
        start_m += step_m;
    }
    // One shadow ray, from a point picked by its share of the light, stands for them all.
    for (var light = 0u; light <= u32(HAS_SECOND_LIGHT); light++) {
        if beams[light].total > 0.0 {
            (*walker).radiance += to_rgb(beams[light].value) * (beams[light].total * roll_visibility(light, ray, beams[light].choice));
        }
    }
    return through;
}

fn scatter_in_air(walker: ptr<function, Walker>, t_m: f32) {
    let ray = (*walker).ray;
    let height_m = height_at(ray, t_m);
    let densities = profile_at(height_m).xyz;
    let per_scattering = over((*walker).weight, air_scattering(densities) + fog_scattering(height_m));
    let particles = roll_particles();
    var kind: Reservoir;
    _ = offer(&kind, roll_rayleigh(), times(per_scattering, air.rayleigh) * densities.x);
    _ = offer(&kind, particles.x, times(per_scattering, aerosol_scattering(densities)));
    _ = offer(&kind, particles.y, times(per_scattering, fog_scattering(height_m)));
    (*walker).weight = kind.value * kind.total;
    (*walker).ray = ray_onward(ray, t_m, roll_around(ray.direction, kind.choice));
}

fn cloud_phase_for(walker: Walker, layer: CloudLayer, light: Light) -> f32 {
    let shares = ICE_LOBE_SHARES * vec3f(f32(walker.is_from_camera), 1.0, 1.0) / (1.0 - ICE_LOBE_SHARES.x);
    return mix(phases_for(walker, light).z, dot(shares, ice_lobes(dot(walker.ray.direction, light.direction))), layer.ice);
}

fn roll_cloud_cosine(layer: CloudLayer) -> f32 {
    let is_forward = roll() * (1.0 - ICE_LOBE_SHARES.x) < ICE_LOBE_SHARES.y;
    return mix(roll_particles().y, roll_henyey_greenstein(select(ICE_ASYMMETRIES.z, ICE_ASYMMETRIES.y, is_forward)), layer.ice);
}

// The blur of a later bounce suits clouds and waves, but would smooth hills away.
fn thinned(ray: Ray) -> Ray {
    var thin = ray;
    thin.spread_rad = min(ray.spread_rad, 0.003);
    return thin;
}

// What a surface sends back along the ray: per lux of each light's beam, and from one other direction.
struct Rebound {
    beams: array<Spectrum, 2>,
    direction: vec3f,
    weight: Spectrum,
}

fn rebound_from_surface(ray: Ray, hit: Hit) -> Rebound {
    let up = up_at(ray, hit.t_m);
    var matt = LandPoint(grey(0.0), true_up(point_at(ray, hit.t_m)));
    var water: WaterPoint;
    var is_matt = !HAS_WATER || roll() >= hit.water;
    if is_matt {
        matt = land_point(thinned(ray), hit.t_m, hit.wet.bank);
    } else {
        water = water_point(ray, hit.t_m, hit.wet);
        is_matt = roll() < water.foam.cover;
        matt.albedo = grey(min(water.foam.albedo / max(water.foam.cover, 1e-9), 1.0));
    }
    let sines = max(vec2f(dot(matt.normal, world.lights[0].direction), dot(matt.normal, world.lights[1].direction)), vec2f(0.0));
    var rebound = Rebound(array<Spectrum, 2>(), roll_around(normalize(matt.normal + up - true_up(point_at(ray, hit.t_m))), sqrt(roll())), matt.albedo);
    if is_matt {
        rebound.beams = array(matt.albedo * (sines.x / PI), matt.albedo * (sines.y / PI));
        return rebound;
    }

    let spread = roll_gaussian_pair() * vec2f(water.seen.deviation, sideways_deviation(water));
    let mirrored = reflection(water, water.seen.slope + off_axis(spread, heading_of(water.to_eye.xy)));
    let column = column_under(water);
    for (var light = 0u; light <= u32(HAS_SECOND_LIGHT); light++) {
        let from_below = upwelling_per_lux(column, sines[light], select(1.0, column.focus, light == 0u)) * sines[light];
        let glow = crest_glow(column, water, on_water(world.lights[light].direction, up, water.axes.heading));
        rebound.beams[light] = (from_below + glow) * (1.0 - mirrored.w) + grey(glitter(world.lights[light], water));
    }
    let diffuse = upwelling_per_lux(column, dot(rebound.direction, up), 1.0) * (PI * (1.0 - mirrored.w));
    let mirror_chance = mirrored.w / (mirrored.w + mean_of(diffuse));
    rebound.weight = diffuse * (1.0 / max(1.0 - mirror_chance, 1e-9));
    if roll() < mirror_chance {
        rebound.direction = above_water(mirrored.xyz, water.up);
        rebound.weight = grey(mirrored.w / mirror_chance);
    }
    return rebound;
}

fn bounce(walker: ptr<function, Walker>) {
    let ray = (*walker).ray;
    let ground_m = crossings_m(ray, 0.0);
    let meets_floor = ray.rise < 0.0 && ground_m.y > ground_m.x;
    let path = sky_path(ray, meets_floor);
    // A path that leaves the land must get clear of it first.
    let near_m = select(0.05 * terrain.cell_m, 0.0, (*walker).is_from_camera || !HAS_TERRAIN);
    let hit = find_surface(thinned(ray), Lead(near_m, false, false, meets_floor, (*walker).is_from_camera));
    let meets_ground = hit.t_m < NO_HIT_M;
    let collision = collide_with_cloud(ray, min(hit.t_m, path.end_m), false);
    var next: Reservoir;
    let through = cross_air(walker, path, collision.t_m, &next);

    var end = Rebound(array<Spectrum, 2>(), vec3f(0.0), grey(0.0));
    if collision.layer != NO_LAYER {
        let layer = cloud_layer(collision.layer);
        if (*walker).is_from_camera {
            // However often light is diffracted, it stays in the peak, and is counted at the last time only.
            (*walker).is_from_camera = collide_with_cloud(ray, collision.t_m, true).layer == NO_LAYER;
        }
        let phases = array(grey(cloud_phase_for(*walker, layer, world.lights[0])), grey(cloud_phase_for(*walker, layer, world.lights[1])));
        end = Rebound(phases, roll_around(ray.direction, roll_cloud_cosine(layer)), grey(1.0));
    } else if meets_ground {
        end = rebound_from_surface(ray, hit);
        // The town lights the air and the clouds, but is never seen itself.
        if HAS_TOWN && !(*walker).is_from_camera && ray.height_m > LOWEST_TOWN_LIT_M {
            (*walker).radiance += to_rgb(times(through, town_lux_at(ray.height_m))) / PI;
        }
    } else {
        (*walker).radiance += to_rgb(times(through, airglow_along(ray, path)));
        if HAS_DEEP_SKY {
            (*walker).radiance += deep_sky_along(ray, through);
        }
    }
    for (var light = 0u; light <= u32(HAS_SECOND_LIGHT); light++) {
        let lit = times(times(through, end.beams[light]), unclouded_lux(world.lights[light], ray, collision.t_m));
        if mean_of(lit) > 0.0 {
            (*walker).radiance += to_rgb(lit) * roll_visibility(light, ray, collision.t_m);
        }
    }

    let goes_on_from_end = offer(&next, collision.t_m, times(through, end.weight));
    (*walker).weight = next.value * next.total;
    (*walker).is_from_camera = false;
    if goes_on_from_end {
        (*walker).ray = ray_onward(ray, collision.t_m, end.direction);
    } else {
        scatter_in_air(walker, next.choice);
    }
}
