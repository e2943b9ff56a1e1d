// The part of a ray that lies in air, with a coordinate from 0 to 1 along it that moves slowly
// where the air is densest and ever faster away from there.

import package::base::constants::AIR_TOP_M;
import package::base::math::arcsinh;
import package::base::ray::{Ray, crossings_m, lowest_point_m};

// Along a level ray, steps near the densest point are a small part of this.
const LONGEST_SCALE_M = 12000.0;

struct Path {
    start_m: f32,
    end_m: f32,
    densest_m: f32,
    scale_m: f32,
    // Of arcsinh((t - densest) / scale): its first value, and how far it runs.
    first: f32,
    range: f32,
}

// `detail_m` is the finest change with height that must be followed. One that `is_short`
// moves slowest at its start instead.
fn air_path(ray: Ray, meets_ground: bool, detail_m: f32, longest_scale_m: f32, is_short: bool) -> Path {
    let top_m = crossings_m(ray, AIR_TOP_M);
    let start_m = max(top_m.x, 0.0);
    let end_m = max(select(top_m.y, crossings_m(ray, 0.0).x, meets_ground), start_m + 1e-3 + 1e-6 * start_m);
    let lowest_m = lowest_point_m(ray);
    let densest_m = select(clamp(lowest_m, start_m, end_m), start_m, is_short);
    let sine = (densest_m - lowest_m) / ray.planet_radius_m;
    let climb_scale_m = detail_m * inverseSqrt(sine * sine + 0.5 * detail_m / ray.planet_radius_m);
    let scale_m = min(min(climb_scale_m, longest_scale_m), end_m - start_m);
    let first = arcsinh((start_m - densest_m) / scale_m);
    return Path(start_m, end_m, densest_m, scale_m, first, arcsinh((end_m - densest_m) / scale_m) - first);
}

fn path_distance_m(path: Path, share: f32) -> f32 {
    return path.densest_m + path.scale_m * sinh(path.first + share * path.range);
}

fn path_share(path: Path, t_m: f32) -> f32 {
    return saturate((arcsinh((t_m - path.densest_m) / path.scale_m) - path.first) / path.range);
}

// Metres per unit of the coordinate.
fn path_speed_m(path: Path, share: f32) -> f32 {
    return path.scale_m * path.range * cosh(path.first + share * path.range);
}
