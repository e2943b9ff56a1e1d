// Marching a ray through one layer: finding its next cloud, and crossing one piece of it.

import package::base::math::square;
import package::base::medium::shell_span_m;
import package::base::ray::{Ray, footprint_at, height_at, point_at};
import package::base::world::{KEY_LIGHT, key_light};
import package::clouds::beam_light::{FineBeam, ICE_LOBE_SHARES, fine_beam_at, forward_light, ice_lobes};
import package::clouds::layer::{CloudLayer, UNDIFFRACTED, cloud_beam, layer_place, water_share};
import package::clouds::shape::{BLUR_OUTWARD, CloudShape, cloud_shape, layer_on_ray, mean_fill};
import package::sky::table::Sight;

const NO_CLOUD_M = 1e30;
// A piece of cloud this deep is opaque, even to the sun.
const OPAQUE_DEPTH = 11.0;
const MOST_SEARCH_STEPS = 320u;
const MOST_PIECE_STEPS = 64u;
// The beam is found afresh once this much more of the picture has been marched.
const LEAST_RELIT = 0.14;

// Steps are never much shorter than a footprint: 1 in standard quality, more in draft.
override STEP_FOOTPRINTS: u32;
// In one pixel.
override MOST_CLOUD_RAYS: u32;
// What rough water reflects is blurred, so it is marched more coarsely still.
@argument override IS_FOR_ROUGH_WATER: bool;

fn place_on_ray(layer: CloudLayer, ray: Ray, t_m: f32) -> vec3f {
    return layer_place(layer, point_at(ray, t_m).xy, height_at(ray, t_m));
}

fn least_step_m(layer: CloudLayer, ray: Ray, t_m: f32) -> f32 {
    let footprint_m = min(min(max(footprint_at(ray, t_m), 0.00015 * t_m), 0.006 * t_m), 0.15 * layer.longest_skip_m);
    return f32(STEP_FOOTPRINTS) * select(1.0, 3.5, IS_FOR_ROUGH_WATER)
        * max(2.0 * footprint_m, 0.2 * layer.softness_m.y + 2.0);
}

// Edges are blurred to a footprint, but never so much that clouds fatten.
fn edge_blur_m(layer: CloudLayer, ray: Ray, t_m: f32) -> f32 {
    return min(footprint_at(ray, t_m), 0.15 * layer.billow_m);
}

// The stretch of the ray within the layer that holds `t_m` or follows it.
fn layer_stretch_m(layer: CloudLayer, ray: Ray, t_m: f32, end_m: f32) -> vec2f {
    return shell_span_m(ray, layer.base_m, layer.base_m + layer.thickness_m, t_m, end_m);
}

// A distance just short of the layer's next cloud.
fn find_cloud_m(index: u32, ray: Ray, from_m: f32, end_m: f32) -> f32 {
    let layer = layer_on_ray(index, ray);
    var stretch_m = layer_stretch_m(layer, ray, from_m, end_m);
    var t_m = stretch_m.x;
    var clear_m = t_m;
    var is_found = false;
    var count = 0u;
    while t_m < stretch_m.y {
        let shape = cloud_shape(layer, index, place_on_ray(layer, ray, t_m), footprint_at(ray, t_m));
        is_found = shape.inside_m > -BLUR_OUTWARD * edge_blur_m(layer, ray, t_m);
        count++;
        if is_found || count == MOST_SEARCH_STEPS {
            break;
        }
        let least_m = least_step_m(layer, ray, t_m);
        clear_m = t_m;
        t_m += max(min(shape.skip_m, layer.longest_skip_m), least_m * (1.0 + square(f32(count) / 128.0)));
        if t_m >= stretch_m.y {
            // A ray that sinks out of the layer may rise into it again.
            stretch_m = layer_stretch_m(layer, ray, stretch_m.y, end_m);
            t_m = stretch_m.x;
            clear_m = t_m;
        }
    }
    return select(NO_CLOUD_M, clear_m, is_found);
}

struct CloudPiece {
    // Where most of it is seen, and where it ends.
    t_m: f32,
    end_m: f32,
    depth: f32,
    // Whether the march stopped because nothing more could be seen.
    is_opaque: bool,
    // Radiance per lux of beam, scattered only forward.
    forward: f32,
    // Means over what is seen.
    soft_beam: f32,
    facing: f32,
    bump: f32,
}

fn march_piece(index: u32, sight: Sight, from_m: f32, depth_in_front: f32) -> CloudPiece {
    let ray = sight.ray;
    let layer = layer_on_ray(index, ray);
    let end_m = layer_stretch_m(layer, ray, from_m, sight.path.end_m).y;
    let footprint_m = footprint_at(ray, from_m);
    let blur_m = edge_blur_m(layer, ray, from_m);
    let least_m = least_step_m(layer, ray, from_m);
    let cosine = dot(ray.direction, key_light().direction);
    let phase = mix(sight.phases[KEY_LIGHT].y, dot(ICE_LOBE_SHARES, ice_lobes(cosine)), layer.ice);
    let depth_left = OPAQUE_DEPTH - depth_in_front;

    var t_m = from_m;
    var last = place_on_ray(layer, ray, t_m);
    var before = cloud_shape(layer, index, last, footprint_m);
    var longest_m = layer.longest_skip_m;
    var depth = 0.0;
    var forward = 0.0;
    var unlit = 0.0;
    var beam = FineBeam(0.0, 0.0);
    // Weighted by what is seen: the soft beam, the facing, the bump, and the distance from the start.
    var sums = vec4f(0.0);
    var count = 0u;
    var is_done = t_m >= end_m;
    while !is_done {
        let detail_m = least_m + 0.08 * before.softness_m
            + clamp(0.25 * (before.inside_m - before.softness_m), 0.0, 0.7 / layer.extinction_per_m);
        let growth = 1.0 + 0.9 * (depth + depth_in_front) + square(f32(count) / 24.0);
        let tried_m = min(max(detail_m * growth, min(before.skip_m, longest_m)), end_m - t_m);
        var place = place_on_ray(layer, ray, t_m + tried_m);
        var shape = cloud_shape(layer, index, place, footprint_m);
        var step_m = tried_m;
        if shape.inside_m > 0.0 && tried_m > 1.5 * detail_m * growth {
            // A skip has landed in cloud. It is taken back, and tried shorter.
            longest_m = 0.4 * tried_m;
            step_m = 0.0;
            place = last;
            shape = before;
        }
        let fill = mean_fill(before, shape, blur_m) * water_share(layer, 0.5 * (last.z + place.z));
        let crossed = fill * layer.extinction_per_m * step_m;
        let gained = min(crossed, depth_left - depth);

        // The eye sees a step's cloud from where the step enters it, and a dense one near its front.
        let entered = select(
            0.0,
            saturate(before.inside_m / (before.inside_m - shape.inside_m)),
            before.inside_m < 0.0 && shape.inside_m > 0.0,
        );
        let seen_at = mix(entered, 1.0, 1.0 / (2.0 + 0.4 * crossed));
        unlit += gained * exp(-UNDIFFRACTED * (depth + depth_in_front));
        if gained > 0.0 && (depth == 0.0 || unlit > LEAST_RELIT) {
            unlit = 0.0;
            let seen = mix(last, place, seen_at);
            let seen_shape = CloudShape(mix(before.inside_m, shape.inside_m, seen_at), 0.0, shape.softness_m, 0.0);
            beam = fine_beam_at(layer, index, seen, seen_shape, footprint_m);
        }
        forward += forward_light(layer, beam.depth, vec2f(depth, depth + gained), phase, cosine);
        sums += exp(-depth) * (1.0 - exp(-gained))
            * vec4f(cloud_beam(layer, beam.depth).y, beam.facing, shape.bump, t_m - from_m + step_m * seen_at);

        depth += gained;
        t_m += step_m;
        last = place;
        before = shape;
        count++;
        is_done = depth >= depth_left - 1e-3 || t_m >= end_m || count == MOST_PIECE_STEPS
            || (before.inside_m < -0.12 * layer.billow_m - blur_m && (depth > 0.0 || count > 6u));
    }
    let means = sums / max(1.0 - exp(-depth), 1e-9);
    return CloudPiece(from_m + means.w, t_m, depth, depth >= depth_left - 1e-3, forward, means.x, means.y, means.z);
}
