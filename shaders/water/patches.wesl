// Which surface a ray meets: the land, the sea, or a patch of water with an outline.

import package::base::math::{edge_coverage, heading_of, square};
import package::base::ray::{Ray, crossings_m, footprint_at, point_at};
import package::base::spectrum::Spectrum;

struct Patch {
    absorption_per_m: Spectrum,
    backscatter_per_m: Spectrum,
    bed_albedo: Spectrum,
    // The height of each cascade's waves here, over the open sea's.
    wave_gains: vec4f,
    // Along and across the wind: the slope variance of ripples too fine for any cascade.
    ripple_variance: vec2f,
    // A circle that is the outline, or that holds the polygon.
    centre_m: vec2f,
    radius_m: f32,
    first_corner: u32,
    corner_count: u32,
    level_m: f32,
    depth_m: f32,
}

struct Land {
    albedo: Spectrum,
    patch_count: u32,
}

var<uniform> land: Land;
// In painting order. With no land, the first is the sea.
var<storage> water_patches: array<Patch>;
var<storage> water_corners: array<vec2f>;

override HAS_LAND: bool;
override HAS_WATER: bool;
override HAS_OUTLINES: bool;

// Water fades in between these depths.
const SHORE_DEPTHS_M = vec2f(0.003, 0.03);

struct Hit {
    t_m: f32,
    // The share of the ray's footprint that is water, and whose.
    water: f32,
    patch_index: u32,
}

// From a point to the nearest of the shore; then the distance, positive in the water.
fn to_shore_m(point_m: vec2f, centre_m: vec2f, radius_m: f32, first: u32, count: u32) -> vec3f {
    let inside_m = radius_m - distance(point_m, centre_m);
    if count == 0u || inside_m < -radius_m {
        return vec3f(point_m - centre_m, inside_m);
    }
    var nearest_m = vec2f(1e9);
    var side = -1.0;
    var a = water_corners[first + count - 1u] - point_m;
    for (var index = first; index < first + count; index++) {
        let b = water_corners[index] - point_m;
        let on_edge_m = mix(a, b, saturate(dot(a, a - b) / max(dot(a - b, a - b), 1e-12)));
        nearest_m = select(nearest_m, on_edge_m, dot(on_edge_m, on_edge_m) < dot(nearest_m, nearest_m));
        // Even-odd rule, along the ray due east.
        side *= select(1.0, -1.0, (a.y > 0.0) != (b.y > 0.0) && (a.x * b.y > a.y * b.x) == (b.y > a.y));
        a = b;
    }
    return vec3f(nearest_m, side * length(nearest_m));
}

fn find_surface(ray: Ray) -> Hit {
    var hit = Hit(crossings_m(ray, 0.0).x, f32(!HAS_LAND), 0u);
    if !HAS_OUTLINES {
        return hit;
    }
    let heading = heading_of(ray.direction.xy);
    for (var index = u32(!HAS_LAND); index < land.patch_count; index++) {
        let body = water_patches[index];
        // Water below the ground is seen through the hole that it has dug.
        let rim_m = crossings_m(ray, max(body.level_m, 0.0)).x;
        let shore = to_shore_m(point_at(ray, rim_m).xy, body.centre_m, body.radius_m, body.first_corner, body.corner_count);
        let stretch = square(dot(heading_of(shore.xy), heading)) * (1.0 / square(ray.rise) - 1.0);
        let width_m = min(footprint_at(ray, rim_m) * sqrt(1.0 + stretch), 2.0 * body.radius_m);
        let coverage = edge_coverage(shore.z, width_m) * smoothstep(SHORE_DEPTHS_M.x, SHORE_DEPTHS_M.y, body.depth_m) * f32(rim_m > 0.0);
        if coverage > 0.5 * hit.water {
            hit.patch_index = index;
            hit.t_m = crossings_m(ray, body.level_m).x;
        }
        hit.water = min(hit.water + coverage, 1.0);
    }
    return hit;
}
