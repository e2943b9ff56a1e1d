// The look of water: reflected sky, glitter, and light from below.

import package::atmosphere::daylight::skylight_lux;
import package::atmosphere::diffuse::FROM_ABOVE_ROW;
import package::atmosphere::sky::sight_along;
import package::base::math::{HALF_PI, TAU, along_axis, arcsine, heading_of, safe_sqrt, square};
import package::base::ray::{Ray, footprint_at, point_at, up_at};
import package::base::sampling::wrapped_mips;
import package::base::spectrum::{Spectrum, luminance_of, times};
import package::base::world::{HAS_SECOND_LIGHT, HAS_WATER_VIEWPOINT, Light, true_up, world};
import package::clouds::media::trace_media;
import package::water::optics::{
    DIFFUSE_SINE, facing_moments, fresnel, hidden_area, refracted_cosine, upwelling_cd_m2,
};
import package::water::patches::{HAS_OUTLINES, Hit, Patch, water_patches};
import package::water::surface_light::{SurfaceLight, level_lux};
import package::water::waves::{Facets, facets_at, meet_waves_m, sea};

var water_probe: texture_2d_array<f32>;

// Whether any water is calm enough to need its reflections traced.
override HAS_CALM_WATER: bool;
override HAS_WAVES: bool;

// Between these rms slopes within a pixel, traced reflections give way to the probe.
const TRACED_SLOPES = vec2f(0.015, 0.05);

struct WaterLight {
    radiance: Spectrum,
    sky: vec3f,
    t_m: f32,
}

// Directions at a point on the water, on axes along the wind, across it and up.
fn on_water(direction: vec3f, up: vec3f) -> vec3f {
    let sine = dot(direction, up);
    return vec3f(along_axis(heading_of((direction - up * sine).xy), sea.downwind) * safe_sqrt(1.0 - sine * sine), sine);
}

fn off_water(local: vec3f) -> vec3f {
    return vec3f(along_axis(local.xy, sea.downwind * vec2f(1.0, -1.0)), local.z);
}

fn deviation_toward(direction: vec3f, variance: vec2f) -> f32 {
    let heading = heading_of(direction.xy);
    return sqrt(dot(variance, heading * heading));
}

fn probe_radiance(direction: vec3f, blur_rad: f32) -> vec3f {
    let row = sqrt(arcsine(direction.z) / HALF_PI);
    let place = vec2f(atan2(direction.y, direction.x) / TAU, row);
    let level = log2(max(blur_rad * f32(textureDimensions(water_probe).x) / TAU, 1.0));
    return textureSampleLevel(water_probe, wrapped_mips, place, 0, level).rgb;
}

// The facets that face the eye, as a Gaussian in their slope toward it.
struct SeenFacets {
    slope: vec2f,
    deviation: f32,
    // Their area as the eye sees it, per unit of level area.
    area: f32,
}

fn seen_facets(facets: Facets, to_eye: vec3f) -> SeenFacets {
    let heading = heading_of(to_eye.xy);
    let level = max(length(to_eye.xy), 1e-4);
    let deviation = deviation_toward(to_eye, facets.variance);
    // A mean slope that faces away is hidden behind a ripple, whose front is seen in its place.
    let facing = to_eye.z / level - dot(facets.slope, heading);
    let x = abs(facing) / deviation;
    let moments = facing_moments(min(x, 1e4));
    let shift = moments.y / moments.x;
    let spread = safe_sqrt(1.0 + moments.z / moments.x - shift * shift);
    let slope = facets.slope - heading * (deviation * shift + 2.0 * max(-facing, 0.0));
    return SeenFacets(slope, deviation * spread, max(moments.x, x) * deviation * level);
}

// One facet's reflected direction and reflectance. A ray sent downward bounces off the next wave.
fn reflection(slope: vec2f, to_eye: vec3f) -> vec4f {
    let normal = normalize(vec3f(-slope, 1.0));
    let mirrored = reflect(-to_eye, normal);
    let second_bounce = select(1.0, fresnel(-mirrored.z), mirrored.z < 0.0);
    return vec4f(off_water(vec3f(mirrored.xy, abs(mirrored.z))), fresnel(dot(normal, to_eye)) * second_bounce);
}

// Gauss-Hermite over the seen facets. Alpha is their mean reflectance.
fn rough_reflection(seen: SeenFacets, to_eye: vec3f) -> vec4f {
    var sum = vec4f(0.0);
    for (var node = -1; node <= 1; node++) {
        let ray = reflection(seen.slope + heading_of(to_eye.xy) * (1.732 * f32(node) * seen.deviation), to_eye);
        let blur_rad = seen.deviation * (0.6 + 2.0 * ray.z);
        sum += vec4f(probe_radiance(ray.xyz, blur_rad), 1.0) * (ray.w * select(1.0 / 6.0, 2.0 / 3.0, node == 0));
    }
    return sum;
}

// Where a ray meets water, and the facets within its footprint there.
struct WaterPoint {
    body: Patch,
    t_m: f32,
    up: vec3f,
    to_eye: vec3f,
    facets: Facets,
    seen: SeenFacets,
}

fn water_point(ray: Ray, hit: Hit) -> WaterPoint {
    let body = water_patches[select(0u, hit.patch_index, HAS_OUTLINES)];
    var t_m = hit.t_m;
    if HAS_WAVES {
        t_m = meet_waves_m(ray, hit.t_m, body.level_m, body.wave_gains);
    }
    let up = up_at(ray, t_m);
    var to_eye = on_water(-ray.direction, up);
    to_eye.z = max(to_eye.z, 1e-4);
    var facets = Facets(vec2f(0.0), vec2f(0.0));
    if HAS_WAVES {
        facets = facets_at(point_at(ray, t_m).xy, footprint_at(ray, t_m), to_eye, body.wave_gains);
    }
    facets.variance += body.ripple_variance + square(ray.spread_rad) / 48.0;
    return WaterPoint(body, t_m, up, to_eye, facets, seen_facets(facets, to_eye));
}

// A direction from `reflection`, tilted with the planet's surface.
fn above_water(level: vec3f, up: vec3f) -> vec3f {
    let heading = vec3f(level.xy, 0.0);
    return normalize(normalize(heading - up * dot(heading, up) + 1e-12) * length(heading) + up * level.z);
}

// A disc mirrored in Gaussian facets (Cox and Munk 1954), per lux of its beam.
fn glitter(light: Light, water: WaterPoint) -> f32 {
    let to_eye = water.to_eye;
    let to_light = on_water(light.direction, water.up);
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

// The radiance from below, per lux on the level from an altitude with this sine.
fn upwelling_per_lux(water: WaterPoint, sine: f32) -> Spectrum {
    let view_cosine = dot(normalize(vec3f(-water.seen.slope, 1.0)), water.to_eye);
    return upwelling_cd_m2(water.body, 1.0 / refracted_cosine(sine), view_cosine) * (1.0 - fresnel(sine));
}

fn shade_water(ray: Ray, hit: Hit, light: SurfaceLight, noise: f32) -> WaterLight {
    let water = water_point(ray, hit);
    let point_m = point_at(ray, water.t_m);
    var sky = rough_reflection(water.seen, water.to_eye);
    if HAS_WATER_VIEWPOINT {
        // The probe is of the sky beneath the camera, which from orbit may be another time of day.
        let here = luminance_of(skylight_lux(0.0, true_up(point_m), FROM_ABOVE_ROW));
        sky = vec4f(sky.rgb * (here / max(luminance_of(skylight_lux(0.0, vec3f(0.0, 0.0, 1.0), FROM_ABOVE_ROW)), 1e-30)), sky.a);
    }
    let traced_share = 1.0 - smoothstep(TRACED_SLOPES.x, TRACED_SLOPES.y, water.seen.deviation);
    if HAS_CALM_WATER && traced_share > 0.0 {
        let mirrored = reflection(water.seen.slope, water.to_eye);
        let onward = Ray(
            point_m, above_water(mirrored.xyz, water.up), max(water.body.level_m, 0.0), mirrored.z,
            ray.planet_radius_m, footprint_at(ray, water.t_m), ray.spread_rad + water.seen.deviation,
        );
        sky = mix(sky, vec4f(trace_media(sight_along(onward, true, false), noise).radiance, 1.0) * mirrored.w, traced_share);
    }

    let key_lux = light.key.soft_lux * light.key.sine;
    let from_below = times(key_lux, upwelling_per_lux(water, light.key.sine)) + times(level_lux(light) - key_lux, upwelling_per_lux(water, DIFFUSE_SINE));
    var radiance = from_below * (1.0 - sky.a) + light.key.sharp_lux * glitter(world.lights[0], water);
    if HAS_SECOND_LIGHT {
        radiance += light.second.sharp_lux * glitter(world.lights[1], water);
    }
    return WaterLight(radiance, sky.rgb, water.t_m);
}
