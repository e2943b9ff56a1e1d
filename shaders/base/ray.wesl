// Straight rays over a round planet.
//
// Positions are east, north and up from the ground beneath the camera. Heights are carried apart
// from them, as f32 steps by half a metre at the Earth's radius.

import package::base::math::safe_sqrt;

const NO_HIT_M = 1e30;

struct Ray {
    origin_m: vec3f,
    direction: vec3f,
    height_m: f32,
    // The sine of its altitude at its origin.
    rise: f32,
    planet_radius_m: f32,
    // The width of what it stands for, at its origin, and how fast that grows.
    width_m: f32,
    spread_rad: f32,
}

// A ray from straight above the origin.
fn ray_from(height_m: f32, direction: vec3f, planet_radius_m: f32, spread_rad: f32) -> Ray {
    return Ray(vec3f(0.0, 0.0, height_m), direction, height_m, direction.z, planet_radius_m, 0.0, spread_rad);
}

fn point_at(ray: Ray, t_m: f32) -> vec3f {
    return ray.origin_m + t_m * ray.direction;
}

fn footprint_at(ray: Ray, t_m: f32) -> f32 {
    return ray.width_m + t_m * ray.spread_rad;
}

// sqrt(r² + q) - r, rearranged so that nothing cancels.
fn height_at(ray: Ray, t_m: f32) -> f32 {
    let radius_m = ray.planet_radius_m + ray.height_m;
    let q = t_m * (t_m + 2.0 * radius_m * ray.rise);
    return ray.height_m + q / (safe_sqrt(radius_m * radius_m + q) + radius_m);
}

fn up_at(ray: Ray, t_m: f32) -> vec3f {
    return normalize(point_at(ray, t_m) + vec3f(0.0, 0.0, ray.planet_radius_m));
}

// Where the ray's line is lowest. Negative if that is behind it.
fn lowest_point_m(ray: Ray) -> f32 {
    return -(ray.planet_radius_m + ray.height_m) * ray.rise;
}

// Where the ray's line goes down through a height, and where it comes up through it again.
// Both are its lowest point if it never gets so low.
fn crossings_m(ray: Ray, height_m: f32) -> vec2f {
    let lowest_m = lowest_point_m(ray);
    let product = (ray.height_m - height_m) * (2.0 * ray.planet_radius_m + ray.height_m + height_m);
    let discriminant = lowest_m * lowest_m - product;
    if discriminant <= 0.0 {
        return vec2f(lowest_m);
    }
    let far_m = lowest_m + select(-1.0, 1.0, lowest_m > 0.0) * sqrt(discriminant);
    let near_m = product / far_m;
    return vec2f(min(near_m, far_m), max(near_m, far_m));
}
