// The second stage of any ray: the light of the surface that it meets, as the ray's origin would see it through clear
// air.

import package::atmosphere::path::path_share;
import package::base::spectrum::{Spectrum, times, tint_of, to_rgb};
import package::media::surface_light::surface_light_at;
import package::sky::table::{HAS_PATH_SLICES, Sight, transmittance_to};
import package::surface::intersect::Hit;
import package::surface::land::{land_point, shade_land};
import package::surface::reflections::HAS_MIRROR_PASS;
import package::terrain::grid::HAS_TERRAIN;
import package::water::patches::{HAS_SEA, HAS_WATER};
import package::water::point::{reflection, sideways_deviation, water_point};
import package::water::shade::{ReflectedSky, probe_at, shade_water};

// The spread of directions that water reflects.
struct Lobe {
    // Its middle: east, north and up from the water.
    direction: vec3f,
    // From the ray's origin to the water.
    t_m: f32,
    // Of the slopes, toward the eye and sideways.
    deviations: vec2f,
    // What the media let through, as the probe has it.
    transmittance: f32,
}

struct Shading {
    // Without the sky that water reflects.
    radiance: vec3f,
    sky: ReflectedSky,
    // The ray that water asks for, to better that.
    lobe: Lobe,
}

fn transmittance_to_surface(sight: Sight, t_m: f32) -> Spectrum {
    return transmittance_to(sight, select(1.0, path_share(sight.path, t_m), HAS_PATH_SLICES));
}

// For rays that meet no water, and so need none of its textures.
fn shade_dry(sight: Sight, t_m: f32) -> vec3f {
    let radiance = shade_land(land_point(sight.ray, t_m, 0.0), surface_light_at(sight.ray, t_m));
    return to_rgb(times(radiance, transmittance_to_surface(sight, t_m)));
}

fn shade(sight: Sight, hit: Hit) -> Shading {
    let light = surface_light_at(sight.ray, hit.t_m);
    let transmittance = transmittance_to_surface(sight, hit.t_m);
    var shading: Shading;
    if (HAS_TERRAIN || !HAS_SEA) && hit.water < 1.0 {
        let radiance = shade_land(land_point(sight.ray, hit.t_m, hit.blend.bank), light);
        shading.radiance = to_rgb(times(transmittance, radiance)) * (1.0 - hit.water);
    }
    if HAS_WATER && hit.water > 0.0 {
        let water = water_point(sight.ray, hit.t_m, hit.blend);
        let lit = shade_water(water, light);
        shading.radiance += to_rgb(times(transmittance, lit.radiance)) * hit.water;
        // Reflected sky has no spectrum left, so the air dims it as it would white.
        shading.sky =
            ReflectedSky(lit.sky.radiance * tint_of(transmittance) * hit.water, lit.sky.reflectance * hit.water);
        if HAS_MIRROR_PASS {
            let direction = reflection(water, water.seen.slope).direction;
            let deviations = vec2f(water.seen.deviation, sideways_deviation(water));
            shading.lobe = Lobe(direction, hit.t_m, deviations, probe_at(direction, 2.0 * deviations.x).a);
        }
    }
    return shading;
}
