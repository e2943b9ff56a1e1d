// The light of a piece of cloud. The beam's first scattering is exact. All later ones are estimated from the cloud
// around the piece, by a small network that was fitted to the path tracer.

import package::base::math::{heading_of, safe_sqrt};
import package::base::ray::{Ray, footprint_at, height_at, point_at, up_at};
import package::base::spectrum::{Spectrum, grey};
import package::base::world::{true_up, world};
import package::clouds::fitted_light::fitted_light;
import package::clouds::layer::{UNDIFFRACTED, cloud_layer, layer_asymmetry, place_on_ray};
import package::clouds::march::CloudPiece;
import package::clouds::phase::cloud_phases;
import package::clouds::shape::layer_on_ray;
import package::clouds::surroundings::{Surroundings, surroundings_at};
import package::sky::table::Sight;

struct PieceLight {
    // Radiance per lux of the beam.
    per_lux: Spectrum,
    // The share of its light from the surroundings that comes from above.
    from_above: f32,
    // About how far the beam's light has wandered through the layer to get there.
    wandered_m: f32,
}

// A direction with the rise that it has at a point of a ray.
fn local_direction(direction: vec3f, up: vec3f) -> vec3f {
    let rise = dot(direction, up);
    return vec3f(heading_of(direction.xy) * safe_sqrt(1.0 - rise * rise), rise);
}

fn piece_surroundings(index: u32, ray: Ray, piece: CloudPiece, depth_in_front: f32, light: vec3f) -> Surroundings {
    let layer = layer_on_ray(index, ray);
    let up = up_at(ray, piece.t_m);
    return surroundings_at(
        layer,
        index,
        place_on_ray(layer, ray, piece.t_m),
        local_direction(ray.direction, up),
        local_direction(light, true_up(point_at(ray, piece.t_m))),
        depth_in_front + piece.depth / (2.0 + 0.35 * piece.depth),
        footprint_at(ray, piece.t_m),
    );
}

fn piece_opacity(piece: CloudPiece) -> f32 {
    return 1.0 - exp(-UNDIFFRACTED * piece.depth);
}

fn piece_light(index: u32, sight: Sight, piece: CloudPiece, depth_in_front: f32, light: u32) -> PieceLight {
    let direction = world.lights[light].direction;
    let around = piece_surroundings(index, sight.ray, piece, depth_in_front, direction);
    let phases = cloud_phases(cloud_layer(index), sight.ray.direction, light, sight.phases[light].widening);
    // However often light is diffracted, it stays in the peak, and is counted at the last time only.
    let in_peak = exp((UNDIFFRACTED - 1.0) * depth_in_front) * (1.0 - exp(-piece.depth));
    let once = (phases.outside_peak * (piece_opacity(piece) / UNDIFFRACTED) + phases.in_peak * in_peak)
        * exp(-UNDIFFRACTED * around.to_light);
    let fitted = exp(fitted_light(around.measures));
    let layer = cloud_layer(index);
    let sunk_m = max(layer.base_m + layer.thickness_m - height_at(sight.ray, piece.t_m), 0.0);
    let transport = (1.0 - layer_asymmetry(layer)) * around.to_light * max(direction.z, 0.0);
    return PieceLight(once + grey(fitted.x * piece_opacity(piece)), fitted.y / (1.0 + fitted.y), sunk_m * transport);
}
