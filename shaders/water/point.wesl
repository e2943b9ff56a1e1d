// Where a ray meets water: the facets and the foam within its footprint there.

import package::base::math::{along_axis, heading_of, off_axis, safe_sqrt, square};
import package::base::ray::{Ray, footprint_at, height_at, point_at, up_at};
import package::media::precipitation::HAS_RAIN;
import package::water::cascades::wave_axes;
import package::water::facets::{Facets, SeenFacets, deviation_toward, facets_at, seen_facets};
import package::water::foam::{Foam, foam_at};
import package::water::optics::fresnel;
import package::water::outline::Stream;
import package::water::patches::PatchBlend;
import package::water::rings::rained_on;

struct WaterPoint {
    blend: PatchBlend,
    point_m: vec3f,
    up: vec3f,
    axes: Stream,
    // Between the footprint's width and its length.
    footprint_m: f32,
    spread_rad: f32,
    // On the waves' axes, as are the slopes.
    to_eye: vec3f,
    facets: Facets,
    seen: SeenFacets,
    foam: Foam,
}

// A direction at a point on the water, on axes along a heading, across it and up.
fn on_water(direction: vec3f, up: vec3f, heading: vec2f) -> vec3f {
    let sine = dot(direction, up);
    return vec3f(along_axis(heading_of((direction - up * sine).xy), heading) * safe_sqrt(1.0 - sine * sine), sine);
}

// A direction whose altitude is that over the water, tilted with the planet's surface.
fn above_water(level: vec3f, up: vec3f) -> vec3f {
    let heading = vec3f(level.xy, 0.0);
    return normalize(normalize(heading - up * dot(heading, up) + 1e-12) * length(heading) + up * level.z);
}

fn water_point(ray: Ray, t_m: f32, blend: PatchBlend) -> WaterPoint {
    const LEAST_SEEN_AREA = 0.002;
    let point_m = point_at(ray, t_m);
    let up = up_at(ray, t_m);
    let axes = wave_axes(blend, point_m.xy);
    var to_eye = on_water(-ray.direction, up, axes.heading);
    to_eye.z = max(to_eye.z, 1e-4);
    let width_m = footprint_at(ray, t_m);
    var facets = facets_at(blend, point_m.xy, width_m, to_eye);
    if HAS_RAIN {
        facets = rained_on(facets, point_m, height_at(ray, t_m), axes.heading, width_m / to_eye.z);
    }
    // The variance of an even spread of rays, as one of slopes, which turn a ray twice as far.
    facets.variance += square(0.5 * ray.spread_rad) / 12.0;
    let seen = seen_facets(facets, to_eye);
    let footprint_m = width_m * inverseSqrt(min(seen.area, 1.0) + LEAST_SEEN_AREA);
    let foam = foam_at(blend, point_m.xy, facets, footprint_m);
    return WaterPoint(blend, point_m, up, axes, footprint_m, ray.spread_rad, to_eye, facets, seen, foam);
}

struct FacetReflection {
    // East, north and up from the water.
    direction: vec3f,
    reflectance: f32,
}

// A ray sent downward bounces off the next wave.
fn reflection(water: WaterPoint, slope: vec2f) -> FacetReflection {
    let normal = normalize(vec3f(-slope, 1.0));
    let mirrored = reflect(-water.to_eye, normal);
    let second_bounce = select(1.0, fresnel(-mirrored.z), mirrored.z < 0.0);
    let direction = vec3f(off_axis(mirrored.xy, water.axes.heading), abs(mirrored.z));
    return FacetReflection(direction, fresnel(dot(normal, water.to_eye)) * second_bounce);
}

fn sideways_deviation(water: WaterPoint) -> f32 {
    return deviation_toward(vec3f(-water.to_eye.y, water.to_eye.x, 0.0), water.facets.variance);
}
