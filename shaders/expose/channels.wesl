// Adds the channels of lightning. A thread does one row of pixels along one part of one straight piece.

import package::base::ray::crossings_m;
import package::base::sampling::pass_number;
import package::base::spectrum::{into_rec709, times, to_rgb};
import package::base::world::camera_viewpoint;
import package::camera::rays::{
    area_per_sr_m2, differential_at, is_below_horizon, is_near_frame, pixel_of_point, ray_along, travel_between,
};
import package::film::splat::{Trail, WIDEST_SPLAT_PX, splat_trail};
import package::media::flashes::flash_colour;
import package::media::trace::march_media;
import package::sky::table::{ended_at, sight_along, transmittance_to};
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::march::march_terrain_m;

struct Spark {
    start_m: vec3f,
    intensity_cd: f32,
    end_m: vec3f,
}

var<storage> sparks: array<Spark>;
// The intensity of them all, and how close the nearest comes.
var<uniform> sparks_cd: f32;
var<uniform> nearest_spark_m: f32;
// How many threads share each.
var<uniform> spark_parts: u32;

// All of them fit in one pixel's sum.
const ALL_UNITS = 2e9;
// The air close around a channel glows with this share of its light.
const SHEATH_SHARE = 0.03;

@compute @workgroup_size(32, 1, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let spark = sparks[min(id.x, arrayLength(&sparks) - 1u)];
    let eye_m = vec3f(0.0, 0.0, camera_viewpoint().height_m);
    let start_m = mix(spark.start_m, spark.end_m, f32(id.y) / f32(spark_parts));
    let end_m = mix(spark.start_m, spark.end_m, f32(id.y + 1u) / f32(spark_parts));
    let start = pixel_of_point(start_m - eye_m);
    let end = pixel_of_point(end_m - eye_m);
    let travel_px = travel_between(start.pixel, end.pixel);
    let is_in_frame = start.is_seen && end.is_seen && is_near_frame(start.pixel, travel_px, f32(WIDEST_SPLAT_PX));
    if id.x >= arrayLength(&sparks) || !is_in_frame {
        return;
    }
    let unit_lux = sparks_cd / (ALL_UNITS * area_per_sr_m2(nearest_spark_m));
    var units = vec3f(0.0);
    if pass_number == 0u {
        let differential = differential_at(start.pixel + 0.5 * travel_px);
        let ray = ray_along(differential);
        let t_m = dot(0.5 * (start_m + end_m) - ray.origin_m, ray.direction);
        let sight = ended_at(sight_along(ray, false, is_below_horizon(differential)), t_m);
        var is_seen = t_m > 0.0 && (!is_below_horizon(differential) || t_m < crossings_m(ray, 0.0).x);
        if HAS_TERRAIN {
            is_seen = is_seen && march_terrain_m(ray, 0.0, t_m) >= t_m;
        }
        let lux = spark.intensity_cd * f32(is_seen) * march_media(sight, 0.5).transmittance
            / (f32(spark_parts) * area_per_sr_m2(max(t_m, nearest_spark_m)));
        units = into_rec709(to_rgb(times(flash_colour, transmittance_to(sight, sight.end)))) * (lux / unit_lux);
    }
    splat_trail(Trail(start.pixel, travel_px, SHEATH_SHARE, units, unit_lux, false), id);
}
