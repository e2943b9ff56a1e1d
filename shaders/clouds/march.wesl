// Marching a ray through one layer, to the end of its next piece of cloud. Each piece is lit at one point.

import package::base::math::square;
import package::base::ray::{Ray, footprint_at};
import package::clouds::layer::{CloudLayer, UNDIFFRACTED, place_on_ray};
import package::clouds::placed::CloudBody;
import package::clouds::shape::{
    clear_distance_m, cloud_body, detail_reach, detailed_excess, layer_on_ray, mean_share, softness_of,
};

const NO_CLOUD_M = 1e30;
// Each ray toward a disc stands for this angle, whatever the picture's size.
const DISC_SPREAD_RAD = 3e-4;
// A piece of cloud this deep is opaque, even to the sun.
const OPAQUE_DEPTH = 11.0;
// A ray's steps have doubled in length after this many, so that it reaches any horizon. It takes at most the second.
const PATIENT_STEPS = 100.0;
const MOST_CLOUD_STEPS = 900u;
// How deep a piece may be, as a polynomial in the depth in front of it. Two such pieces are opaque.
const PIECE_ROOM = vec3f(1.0, 2.0, 7.0);
// A wisp that is thinner than this is lit with the cloud behind it.
const SLIGHTEST_DEPTH = 0.03;
// A piece that is spread over this many free paths of the densest cloud, and this many footprints, may be half as deep.
const SPREAD_FREE_PATHS = 6.0;
const SPREAD_FOOTPRINTS = 30.0;
// Detail that a step would pass over is left out, as if the footprint were this share of the step.
const STEP_BLUR = 0.3;
// Edges are blurred over about a footprint.
const EDGE_BLUR = 0.8;
// Where clouds overlap, each may get ahead of the others by a billow and this share of the distance.
const TURN_SHARE = 0.01;

// Steps are never much shorter than a footprint: 1 in standard quality, more in draft.
override STEP_FOOTPRINTS: u32;
// In one pixel. A ray that grazes a layer is costly and meets many clouds, so there it is only the root of this.
override MOST_CLOUD_RAYS: u32;
// What rough water reflects is blurred, so it is marched more coarsely still.
@argument override IS_FOR_ROUGH_WATER: bool;

struct CloudPiece {
    // Where it is seen on average, and where it ends.
    t_m: f32,
    end_m: f32,
    depth: f32,
    // The ray's steps so far.
    steps: u32,
}

fn least_step_m(layer: CloudLayer, ray: Ray, t_m: f32, steps: u32) -> f32 {
    // Close to the camera, steps are this share of the distance.
    const CLOSE_SHARE = 0.003;
    let fine_m = min(layer.step_m, 0.25 * layer.step_m + CLOSE_SHARE * t_m);
    // However coarse the ray, it takes about this many steps up or down through a layer.
    const LEVELS = 30.0;
    let wanted_m = f32(STEP_FOOTPRINTS) * max(fine_m, 2.0 * footprint_at(ray, t_m));
    return min(wanted_m, layer.thickness_m / (LEVELS * (abs(ray.rise) + 0.08))) * select(1.0, 2.0, IS_FOR_ROUGH_WATER)
        * (1.0 + square(f32(steps) / PATIENT_STEPS));
}

// From where `before` ended. It crosses clear air as far as the first of `ends_m`, but stops at any cloud that is well
// past the second, where another layer is waiting. The farther a piece is spread out, the less deep it may be. So it is
// never lit at a point far from its cloud, and it changes smoothly from ray to ray.
fn march_piece(index: u32, ray: Ray, before: CloudPiece, ends_m: vec2f, depth_in_front: f32) -> CloudPiece {
    let layer = layer_on_ray(index, ray);
    let clear_end_m = ends_m.x;
    let end_m = min(ends_m.x, ends_m.y + layer.widths_m.y + TURN_SHARE * ends_m.y);
    let room = dot(PIECE_ROOM, vec3f(1.0, depth_in_front, square(depth_in_front)));
    let spread_m =
        min(layer.widths_m.y, SPREAD_FREE_PATHS / layer.extinction_per_m)
            + SPREAD_FOOTPRINTS * footprint_at(ray, before.end_m);
    // What is mostly hidden need not be lit with such care.
    let lenience = 1.0 + 6.0 * square(depth_in_front);
    var t_m = before.end_m;
    var steps = before.steps;
    var depth = 0.0;
    var mean_m = t_m;
    var opacity = 0.0;
    var is_full = false;
    var is_done = t_m >= end_m;
    while !is_done {
        // Between clouds, only their bodies are looked at.
        var body: CloudBody;
        // The last point that was clear, and its shortfall of moisture.
        var clear = vec2f(t_m, 0.0);
        var is_far = t_m < clear_end_m;
        while is_far {
            body = cloud_body(layer, index, place_on_ray(layer, ray, t_m));
            let least_m = least_step_m(layer, ray, t_m, steps);
            let shortfall = -body.excess - detail_reach(layer, body);
            let has_overshot = shortfall < -0.4 * detail_reach(layer, body) && t_m > clear.x + 1.5 * least_m;
            clear = select(clear, vec2f(t_m, shortfall), shortfall > 0.0);
            let back_m = mix(clear.x, t_m, clamp(clear.y / max(clear.y - shortfall, 1e-9), 0.2, 0.8));
            t_m =
                select(select(t_m, back_m, has_overshot), t_m + shortfall * layer.skip_m.x + least_m, shortfall > 0.0);
            steps++;
            is_far = (shortfall > 0.0 || has_overshot) && t_m < clear_end_m && steps < MOST_CLOUD_STEPS;
        }
        var longest_m = NO_CLOUD_M;
        var excess = detailed_excess(layer, body, footprint_at(ray, t_m));
        var is_near = t_m < end_m && steps < MOST_CLOUD_STEPS;
        while is_near {
            let hidden = depth + depth_in_front;
            let least_m = least_step_m(layer, ray, t_m, steps) * (1.0 + 0.6 * hidden + 0.7 * body.torn);
            // Well inside, the density is even.
            let even_m = clamp(excess - softness_of(layer, body), 0.0, detail_reach(layer, body)) * layer.skip_m.y;
            var step_m = min(least_m + min(clear_distance_m(layer, body, excess) + even_m, longest_m), end_m - t_m);
            body = cloud_body(layer, index, place_on_ray(layer, ray, t_m + step_m));
            var excesses =
                vec2f(excess, detailed_excess(layer, body, max(footprint_at(ray, t_m), STEP_BLUR * least_m)));
            let edge = saturate(excesses.x / (excesses.x - excesses.y + 1e-9));
            // A long step that has landed in cloud is taken back, and tried as far as the edge.
            let has_overshot = excesses.x < 0.0 && excesses.y > 0.0 && step_m > 1.6 * least_m;
            longest_m = select(NO_CLOUD_M, max(min(edge, 0.7) * step_m - least_m, 0.0), has_overshot);
            step_m *= f32(!has_overshot);
            excesses.y = select(excesses.y, excess, has_overshot);
            let blur = min(EDGE_BLUR * footprint_at(ray, t_m) / layer.skip_m.y, detail_reach(layer, body));
            let crossed = mean_share(layer, body, excesses, blur) * layer.extinction_per_m * step_m;

            // The part of the step that is in cloud, as far as the piece has room for it.
            let inside_m = step_m * vec2f(select(edge, 0.0, excesses.x > 0.0), select(edge, 1.0, excesses.y > 0.0));
            let spread = (t_m + inside_m.x - mean_m) * saturate(depth / SLIGHTEST_DEPTH) / (spread_m * lenience);
            let left = max(min(room / (1.0 + spread), OPAQUE_DEPTH - depth_in_front) - depth, 0.0);
            let gained = min(crossed, left);
            is_full = crossed > left;
            // Where the density rises from an edge, most of it lies toward the step's end.
            let rise = saturate(1.0 - max(excesses.x, 0.0) / max(min(excesses.y, softness_of(layer, body)), 1e-9));
            let taken = pow(max(gained / max(crossed, 1e-20), 1e-9), 1.0 / (1.0 + rise));
            let added = (1.0 - opacity) * (1.0 - exp(-UNDIFFRACTED * gained));
            let seen_m = t_m + mix(inside_m.x, inside_m.y, taken * (1.0 + rise) / (2.0 + rise + 0.2 * gained));
            opacity += added;
            mean_m = mix(mean_m, seen_m, added / max(opacity, 1e-12));
            t_m += select(step_m, mix(inside_m.x, inside_m.y, taken), is_full);
            depth += gained;
            excess = excesses.y;
            steps++;
            is_near =
                !is_full && t_m < end_m && steps < MOST_CLOUD_STEPS && body.excess > -1.1 * detail_reach(layer, body);
        }
        is_done = is_full || t_m >= end_m || steps >= MOST_CLOUD_STEPS;
    }
    return CloudPiece(mean_m, min(t_m, clear_end_m), depth, steps);
}
