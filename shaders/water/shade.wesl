// The look of water: reflected sky, glitter, light from below, and foam.

import package::atmosphere::daylight::skylight_lux;
import package::atmosphere::diffuse::FROM_ABOVE_ROW;
import package::base::math::{HALF_PI, PI, TAU, arcsine, heading_of, square};
import package::base::sampling::wrapped_mips;
import package::base::spectrum::{Spectrum, luminance_of, times};
import package::base::world::{HAS_SECOND_LIGHT, HAS_WATER_VIEWPOINT, Light, true_up, world};
import package::media::surface_light::{SurfaceLight, level_lux};
import package::water::body::{DIFFUSE_SINE, column_under, crest_glow, upwelling_per_lux};
import package::water::cascades::HAS_WAVES;
import package::water::facets::deviation_toward;
import package::water::optics::{facing_moments, fresnel, hidden_area};
import package::water::point::{WaterPoint, on_water, reflection};

var water_probe: texture_2d_array<f32>;

// Whether any water is calm enough to need its reflections traced.
override HAS_CALM_WATER: bool;

// The rms slope of the lumps in foam.
const FOAM_SLOPE = 0.15;

struct WaterLight {
    radiance: Spectrum,
    // The sky as the probe has it. Alpha is the reflectance.
    sky: vec4f,
}

// Alpha is what the clouds let through.
fn probe_at(direction: vec3f, blur_rad: f32) -> vec4f {
    let row = sqrt(arcsine(direction.z) / HALF_PI);
    let place = vec2f(atan2(direction.y, direction.x) / TAU, row);
    let level = log2(max(blur_rad * f32(textureDimensions(water_probe).x) / TAU, 1.0));
    return textureSampleLevel(water_probe, wrapped_mips, place, 0, level);
}

// Gauss-Hermite over the seen facets.
fn rough_reflection(water: WaterPoint) -> vec4f {
    let seen = water.seen;
    var sum = vec4f(0.0);
    for (var node = -1; node <= 1; node++) {
        let ray = reflection(water, seen.slope + heading_of(water.to_eye.xy) * (1.732 * f32(node) * seen.deviation));
        let blur_rad = seen.deviation * (0.6 + 2.0 * ray.z);
        sum += vec4f(probe_at(ray.xyz, blur_rad).rgb, 1.0) * (ray.w * select(1.0 / 6.0, 2.0 / 3.0, node == 0));
    }
    if HAS_WATER_VIEWPOINT {
        // The probe is of the sky beneath the camera, which from orbit may be another time of day.
        let here = luminance_of(skylight_lux(0.0, true_up(water.point_m), FROM_ABOVE_ROW));
        sum = vec4f(sum.rgb * (here / max(luminance_of(skylight_lux(0.0, vec3f(0.0, 0.0, 1.0), FROM_ABOVE_ROW)), 1e-30)), sum.a);
    }
    return sum;
}

// From 0 to 1, as water grows smooth enough to show a disc's face and not only its glitter.
fn disc_sharpness(light: Light, slope_deviation: f32) -> f32 {
    return f32(HAS_CALM_WATER) * (1.0 - smoothstep(0.15, 0.35, slope_deviation / light.radius_rad));
}

// A disc mirrored in Gaussian facets (Cox and Munk 1954), per lux of its beam.
fn glitter(light: Light, water: WaterPoint) -> f32 {
    let to_eye = water.to_eye;
    let to_light = on_water(light.direction, water.up, water.axes.heading);
    let normal = normalize(to_eye + vec3f(to_light.xy, max(to_light.z, 0.0)));
    let cosine = dot(normal, to_eye);
    // The disc's own width is a spread of slopes too. Sideways it grows as the view flattens.
    let in_plane = square(dot(heading_of(to_eye.xy), heading_of(normal.xy)));
    let disc_variance = square(light.radius_rad) / 16.0 * mix(1.0 / square(max(cosine, 0.01)), 1.0, in_plane);
    let variance = water.facets.variance + min(disc_variance, square(light.radius_rad));
    let miss = -normal.xy / max(normal.z, 1e-3) - water.facets.slope;
    let density = exp(-0.5 * dot(miss * miss, 1.0 / variance)) / (TAU * sqrt(variance.x * variance.y));
    let all_variance = water.facets.variance + water.facets.slope * water.facets.slope;
    let unmasked = 1.0 + hidden_area(to_eye.z, deviation_toward(to_eye, all_variance));
    let unshadowed = unmasked / (unmasked + hidden_area(max(to_light.z, light.radius_rad), deviation_toward(to_light, all_variance)));
    return fresnel(cosine) * density * unshadowed / (4.0 * square(square(max(normal.z, 1e-3))) * water.seen.area);
}

fn shade_water(water: WaterPoint, light: SurfaceLight) -> WaterLight {
    let sky = rough_reflection(water);
    let column = column_under(water);
    let key = world.lights[0];
    let to_key = on_water(key.direction, water.up, water.axes.heading);
    let key_lux = light.key.soft_lux * light.key.sine;
    // Only the beam that nothing has blurred comes to a focus.
    let focus = mix(1.0, column.focus, saturate(light.key.sharp_lux[0].w / max(light.key.soft_lux[0].w, 1e-30)));
    let other_lux = level_lux(light) - key_lux;
    var from_below = times(key_lux, upwelling_per_lux(column, light.key.sine, focus)) + times(other_lux, upwelling_per_lux(column, DIFFUSE_SINE, 1.0));
    if HAS_WAVES {
        from_below += times(light.key.soft_lux, crest_glow(column, water, to_key));
    }
    var radiance = from_below * (1.0 - sky.a) + light.key.sharp_lux * (glitter(key, water) * (1.0 - disc_sharpness(key, water.seen.deviation)));
    if HAS_SECOND_LIGHT {
        radiance += light.second.sharp_lux * (glitter(world.lights[1], water) * (1.0 - disc_sharpness(world.lights[1], water.seen.deviation)));
    }
    // Foam is matt and lumpy, so a beam that grazes the water still catches some of it.
    let tilt = dot(normalize(vec3f(-water.facets.slope, 1.0)), to_key) / FOAM_SLOPE;
    let on_foam = light.key.soft_lux * (FOAM_SLOPE * (facing_moments(abs(tilt)).x + min(tilt, 0.0))) + other_lux;
    return WaterLight(radiance * (1.0 - water.foam.cover) + on_foam * (water.foam.albedo / PI), sky * (1.0 - water.foam.cover));
}
