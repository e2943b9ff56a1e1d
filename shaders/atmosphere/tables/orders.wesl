// The directions in which each order of scattered light is gathered. They crowd around the
// horizon of their own height, where twilight's light arrives in a thin band.

import package::atmosphere::diffuse::DIFFUSE_AZIMUTHS;
import package::base::constants::EARTH_RADIUS_M;
import package::base::math::HALF_PI;

const GATHER_SKY_ROWS = 13u;
const GATHER_ROWS = 19u;

// `row` may be fractional: whole numbers are the rows' edges, from the zenith to the nadir.
fn gather_altitude_rad(height_m: f32, row: f32) -> f32 {
    let horizon_rad = -atan2(sqrt(height_m * (2.0 * EARTH_RADIUS_M + height_m)), EARTH_RADIUS_M);
    let above = (f32(GATHER_SKY_ROWS) - row) / f32(GATHER_SKY_ROWS);
    let below = (row - f32(GATHER_SKY_ROWS)) / f32(GATHER_ROWS - GATHER_SKY_ROWS);
    let share = max(above, below);
    let reach_rad = select(-HALF_PI, HALF_PI, above > 0.0) - horizon_rad;
    // A cubic from 0 to 1 that starts slowly. Deep twilight's band is about a degree high, and its colour changes
    // across that, so several rows must lie within it.
    let shape = select(vec3f(0.1, 1.3, -0.4), vec3f(0.04, 0.4, 0.56), above > 0.0);
    return horizon_rad + reach_rad * share * (shape.x + share * (shape.y + share * shape.z));
}

fn gather_slice(half_index: u32, row: u32, azimuth: u32) -> u32 {
    return (half_index * GATHER_ROWS + row) * DIFFUSE_AZIMUTHS + azimuth;
}
