// The rays of a probe of the upper half of the sky. Azimuth runs across it, and the square root of altitude down it.

import package::base::math::{HALF_PI, TAU, square, unit_circle};
import package::base::ray::{Ray, ray_from};
import package::base::world::world;

fn probe_ray(shares: vec2f, height_m: f32, columns: u32) -> Ray {
    let altitude = unit_circle(HALF_PI * square(shares.y));
    let direction = vec3f(altitude.x * unit_circle(TAU * shares.x), altitude.y);
    return ray_from(height_m, direction, world.radius_m, TAU / f32(columns));
}
