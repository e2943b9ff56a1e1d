// The look of water: reflected sky, glitter, light from below, and foam.

import package::atmosphere::daylight::skylight_lux;
import package::atmosphere::diffuse::FROM_ABOVE_ROW;
import package::base::gaussian::{normal_density, normal_share};
import package::base::math::{HALF_PI, PI, TAU, arcsine, heading_of, square};
import package::base::sampling::wrapped_mips;
import package::base::spectrum::{Spectrum, grey, luminance_of, times};
import package::base::world::{HAS_WATER_VIEWPOINT, KEY_LIGHT, LIGHT_COUNT, Light, key_light, true_up, world};
import package::media::flashes::{IS_FLASHLIT, TRUNK_NODES, flash_colour, lightning};
import package::media::surface_light::{SurfaceLight, level_lux};
import package::water::body::{DIFFUSE_SINE, column_under, crest_glow, upwelling_per_lux};
import package::water::cascades::HAS_WAVES;
import package::water::facets::deviation_toward;
import package::water::optics::{fresnel, hidden_area, mean_facing};
import package::water::point::{WaterPoint, on_water, reflection};

var water_probe: texture_2d_array<f32>;

// Whether any water is calm enough to need its reflections traced.
override HAS_CALM_WATER: bool;

// The rms slope of the lumps in foam.
const FOAM_SLOPE = 0.15;

// The sky as the probe has it, in the water.
struct ReflectedSky {
    radiance: vec3f,
    reflectance: f32,
}

struct WaterLight {
    radiance: Spectrum,
    sky: ReflectedSky,
}

// Alpha is what the clouds let through.
fn probe_at(direction: vec3f, blur_rad: f32) -> vec4f {
    let row = sqrt(arcsine(direction.z) / HALF_PI);
    let place = vec2f(atan2(direction.y, direction.x) / TAU, row);
    let level = log2(max(blur_rad * f32(textureDimensions(water_probe).x) / TAU, 1.0));
    return textureSampleLevel(water_probe, wrapped_mips, place, 0, level);
}

// Gauss-Hermite over the seen facets.
fn rough_reflection(water: WaterPoint) -> ReflectedSky {
    // In deviations of the slope: each ray's blur at the horizon, and what it gains toward the zenith.
    const BLURS = vec2f(0.6, 2.0);
    let seen = water.seen;
    var sum = ReflectedSky();
    for (var node = -1; node <= 1; node++) {
        let ray =
            reflection(water, seen.slope + heading_of(water.to_eye.xy) * (sqrt(3.0) * f32(node) * seen.deviation));
        let weight = ray.reflectance * select(1.0 / 6.0, 2.0 / 3.0, node == 0);
        sum.radiance += probe_at(ray.direction, seen.deviation * (BLURS.x + BLURS.y * ray.direction.z)).rgb * weight;
        sum.reflectance += weight;
    }
    if HAS_WATER_VIEWPOINT {
        // The probe is of the sky beneath the camera, which from orbit may be another time of day.
        let here = luminance_of(skylight_lux(0.0, true_up(water.point_m), FROM_ABOVE_ROW));
        sum.radiance *= here / max(luminance_of(skylight_lux(0.0, vec3f(0.0, 0.0, 1.0), FROM_ABOVE_ROW)), 1e-30);
    }
    return sum;
}

// From 0 to 1, as water grows smooth enough to show a disc's face and not only its glitter.
fn disc_sharpness(light: Light, slope_deviation: f32) -> f32 {
    const BLURRING_RADII = vec2f(0.15, 0.35);
    return f32(HAS_CALM_WATER)
        * (1.0 - smoothstep(BLURRING_RADII.x, BLURRING_RADII.y, slope_deviation / light.radius_rad));
}

// Of the facet that mirrors a light into the eye. The light's direction is on the waves' axes.
fn mirroring_normal(to_light: vec3f, water: WaterPoint) -> vec3f {
    return normalize(water.to_eye + vec3f(to_light.xy, max(to_light.z, 0.0)));
}

fn slope_missed_by(normal: vec3f, water: WaterPoint) -> vec2f {
    return -normal.xy / max(normal.z, 1e-3) - water.facets.slope;
}

// A disc mirrored in Gaussian facets (Cox and Munk 1954), per lux of its beam.
fn glitter(light: Light, water: WaterPoint) -> f32 {
    let to_eye = water.to_eye;
    let to_light = on_water(light.direction, water.up, water.axes.heading);
    let normal = mirroring_normal(to_light, water);
    let cosine = dot(normal, to_eye);
    // The disc's own width is a spread of slopes too. Sideways it grows as the view flattens.
    let in_plane = square(dot(heading_of(to_eye.xy), heading_of(normal.xy)));
    let disc_variance = square(light.radius_rad) / 16.0 * mix(1.0 / square(max(cosine, 0.01)), 1.0, in_plane);
    let variance = water.facets.variance + min(disc_variance, square(light.radius_rad));
    let miss = slope_missed_by(normal, water);
    let density = exp(-0.5 * dot(miss * miss, 1.0 / variance)) / (TAU * sqrt(variance.x * variance.y));
    let all_variance = water.facets.variance + water.facets.slope * water.facets.slope;
    let unmasked = 1.0 + hidden_area(to_eye.z, deviation_toward(to_eye, all_variance));
    let shadowed = hidden_area(max(to_light.z, light.radius_rad), deviation_toward(to_light, all_variance));
    let unshadowed = unmasked / (unmasked + shadowed);
    return fresnel(cosine) * density * unshadowed / (4.0 * square(square(max(normal.z, 1e-3))) * water.seen.area);
}

// The radiance of the trunks of lightning in the water. Each straight piece is mirrored at its likeliest point, and
// then dimmed to the mean along it.
fn flash_glitter(sharp: WaterPoint) -> f32 {
    const RADIUS_RAD = 1e-4;
    var water = sharp;
    // Seen aslant, a pixel's width takes in a wide spread of slopes.
    water.facets.variance += square(min(0.3 / max(water.to_eye.z, 0.05), 3.0) * water.spread_rad);
    let per_slope = inverseSqrt(water.facets.variance);
    var radiance = 0.0;
    var before_m = vec3f(0.0);
    var before = vec2f(0.0);
    var intensity_cd = 0.0;
    for (var number = 0u; number < lightning.count * TRUNK_NODES; number++) {
        let node = lightning.flashes[number / TRUNK_NODES].trunk[number % TRUNK_NODES];
        let offset_m = node.xyz - water.point_m;
        let to_node = on_water(normalize(offset_m), water.up, water.axes.heading);
        let missed = slope_missed_by(mirroring_normal(to_node, water), water) * per_slope;
        let run = max(distance(missed, before), 0.05);
        let start = dot(before, heading_of(missed - before));
        let nearest = clamp(0.0, start, start + run);
        let mean = (normal_share(start + run) - normal_share(start)) / (run * normal_density(min(abs(nearest), 4.0)));
        let nearest_m = mix(before_m, offset_m, (nearest - start) / run);
        let light = Light(vec3f(0.0), RADIUS_RAD, normalize(nearest_m + 1e-9), vec2f(0.0), grey(0.0));
        let lux =
            intensity_cd * exp(-lightning.extinction_per_m * length(nearest_m)) / (dot(nearest_m, nearest_m) + 100.0);
        radiance += lux * saturate(mean) * glitter(light, water);
        before_m = offset_m;
        before = missed;
        intensity_cd = node.w;
    }
    return radiance;
}

fn shade_water(water: WaterPoint, light: SurfaceLight) -> WaterLight {
    let sky = rough_reflection(water);
    let column = column_under(water);
    let key = light.direct[KEY_LIGHT];
    let to_key = on_water(key_light().direction, water.up, water.axes.heading);
    let key_lux = key.scaled_lux * key.sine;
    // Only the beam that nothing has blurred comes to a focus.
    let focus = mix(1.0, column.focus, saturate(key.direct_lux[0].w / max(key.scaled_lux[0].w, 1e-30)));
    let other_lux = level_lux(light) - key_lux;
    var from_below = times(key_lux, upwelling_per_lux(column, key.sine, focus));
    from_below += times(other_lux, upwelling_per_lux(column, DIFFUSE_SINE, 1.0));
    if HAS_WAVES {
        from_below += times(key.scaled_lux, crest_glow(column, water, to_key));
    }
    var radiance = from_below * (1.0 - sky.reflectance);
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        let blurred_share = 1.0 - disc_sharpness(world.lights[index], water.seen.deviation);
        radiance += light.direct[index].direct_lux * (glitter(world.lights[index], water) * blurred_share);
    }
    if IS_FLASHLIT {
        radiance += flash_colour * flash_glitter(water);
    }
    // Foam is matt and lumpy, so a beam that grazes the water still catches some of it.
    let tilt = dot(normalize(vec3f(-water.facets.slope, 1.0)), to_key) / FOAM_SLOPE;
    let on_foam = key.scaled_lux * (FOAM_SLOPE * (mean_facing(abs(tilt)) + min(tilt, 0.0))) + other_lux;
    let open = 1.0 - water.foam.cover;
    return WaterLight(
        radiance * open + on_foam * (water.foam.albedo / PI),
        ReflectedSky(sky.radiance * open, sky.reflectance * open),
    );
}
