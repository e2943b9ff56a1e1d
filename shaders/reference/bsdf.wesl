// What a surface does to a path.

import package::base::math::{PI, heading_of, off_axis};
import package::base::ray::{Ray, point_at, up_at};
import package::base::sampler::{random, sample_cone, sample_gaussian_pair};
import package::base::spectrum::{Spectrum, grey};
import package::base::world::{KEY_LIGHT, LIGHT_COUNT, MOST_LIGHTS, true_up, world};
import package::reference::reservoir::mean_of;
import package::surface::intersect::Hit;
import package::surface::land::{LandPoint, land_point};
import package::water::body::{column_under, crest_glow, upwelling_per_lux};
import package::water::patches::HAS_WATER;
import package::water::point::{WaterPoint, above_water, on_water, reflection, sideways_deviation, water_point};
import package::water::shade::glitter;

// What a point sends back along the ray: per lux of each light's beam, and from one other direction.
struct ScatterSample {
    per_lux: array<Spectrum, MOST_LIGHTS>,
    direction: vec3f,
    weight: Spectrum,
}

// The blur of a later bounce suits clouds and waves, but would smooth hills away.
fn thinned(ray: Ray) -> Ray {
    const WIDEST_RAD = 0.003;
    var thin = ray;
    thin.spread_rad = min(ray.spread_rad, WIDEST_RAD);
    return thin;
}

fn sample_bsdf(ray: Ray, hit: Hit) -> ScatterSample {
    let up = up_at(ray, hit.t_m);
    let vertical = true_up(point_at(ray, hit.t_m));
    var matt = LandPoint(grey(0.0), vertical);
    var water: WaterPoint;
    var is_matt = !HAS_WATER || random() >= hit.water;
    if is_matt {
        matt = land_point(thinned(ray), hit.t_m, hit.blend.bank);
    } else {
        water = water_point(ray, hit.t_m, hit.blend);
        is_matt = random() < water.foam.cover;
        matt.albedo = grey(min(water.foam.albedo / max(water.foam.cover, 1e-9), 1.0));
    }
    var scatter: ScatterSample;
    scatter.direction = sample_cone(normalize(matt.normal + up - vertical), sqrt(random()));
    scatter.weight = matt.albedo;
    if is_matt {
        for (var light = 0u; light < LIGHT_COUNT; light++) {
            scatter.per_lux[light] = matt.albedo * (max(dot(matt.normal, world.lights[light].direction), 0.0) / PI);
        }
        return scatter;
    }

    let spread = sample_gaussian_pair() * vec2f(water.seen.deviation, sideways_deviation(water));
    let mirrored = reflection(water, water.seen.slope + off_axis(spread, heading_of(water.to_eye.xy)));
    let column = column_under(water);
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        let light = world.lights[index];
        let sine = max(dot(vertical, light.direction), 0.0);
        let from_below = upwelling_per_lux(column, sine, select(1.0, column.focus, index == KEY_LIGHT)) * sine;
        let glow = crest_glow(column, water, on_water(light.direction, up, water.axes.heading));
        scatter.per_lux[index] = (from_below + glow) * (1.0 - mirrored.reflectance) + grey(glitter(light, water));
    }
    let diffuse = upwelling_per_lux(column, dot(scatter.direction, up), 1.0) * (PI * (1.0 - mirrored.reflectance));
    let mirror_chance = mirrored.reflectance / (mirrored.reflectance + mean_of(diffuse));
    scatter.weight = diffuse * (1.0 / max(1.0 - mirror_chance, 1e-9));
    if random() < mirror_chance {
        scatter.direction = above_water(mirrored.direction, water.up);
        scatter.weight = grey(mirrored.reflectance / mirror_chance);
    }
    return scatter;
}
