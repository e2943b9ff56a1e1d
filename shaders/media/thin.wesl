// Marches the thin media: those that shine, and those that scatter.

import package::atmosphere::path::{path_distance_m, path_share};
import package::base::medium::{MediumBound, STEPS_PER_STRETCH};
import package::base::ray::{NO_HIT_M, Ray};
import package::base::spectrum::{Spectrum, grey, times, to_rgb};
import package::media::list::{GLOWING_MEDIA, THIN_MEDIA, thin_medium_at, thin_medium_bound};
import package::media::thin_estimates::DEEPEST_THIN;
import package::media::thin_light::{ThinSums, add_thin_point, thin_source};
import package::sky::table::{HAS_PATH_SLICES, Sight, transmittance_to};

// The next stretch of a ray in which thin media scatter. It is lit at one point.
struct ThinStretch {
    // Where it is seen on average, and where it ends.
    t_m: f32,
    end_m: f32,
    radiance: Spectrum,
    depth: f32,
}

// Media that overlap are marched together, with the steps of the finest.
fn next_thin_bound(ray: Ray, span_m: vec2f) -> MediumBound {
    var joint = MediumBound(span_m.y, span_m.y, 0.0, NO_HIT_M);
    for (var medium = GLOWING_MEDIA; medium < THIN_MEDIA; medium++) {
        let own = thin_medium_bound(medium, ray, span_m.x, span_m.y);
        if own.end_m > own.start_m {
            joint = MediumBound(
                min(joint.start_m, own.start_m), min(joint.end_m, own.end_m), 0.0, min(joint.step_m, own.step_m),
            );
        }
    }
    joint.end_m = min(joint.end_m, joint.start_m + STEPS_PER_STRETCH * joint.step_m);
    return joint;
}

fn march_thin_stretch(ray: Ray, span_m: vec2f, depth_in_front: f32) -> ThinStretch {
    // A stretch that takes less of the view than this is not worth lighting.
    const FAINTEST = 1e-5;
    let bound = next_thin_bound(ray, span_m);
    var sums: ThinSums;
    var albedo = grey(0.0);
    var start_m = bound.start_m;
        var depth = 0.0;
    var steps = 0.0;
    while start_m < bound.end_m && steps < STEPS_PER_STRETCH && depth + depth_in_front < DEEPEST_THIN {
        let step_m = min(bound.step_m, bound.end_m - start_m);
        let t_m = start_m + 0.5 * step_m;
        let before = depth;
        for (var medium = GLOWING_MEDIA; medium < THIN_MEDIA; medium++) {
            let point = thin_medium_at(medium, ray, t_m);
            let own = exp(-depth) - exp(-depth - point.extinction_per_m * step_m);
            sums.weights[medium] += own;
            albedo += point.albedo * own;
            depth += point.extinction_per_m * step_m;
        }
        if depth > before {
            // A thick step is seen mostly by its near end.
            let seen = (depth - before) / (2.0 + depth - before);
            let weight = exp(-before) - exp(-depth);
            add_thin_point(&sums, ray, t_m, weight, depth_in_front + before + seen, 0.25 * step_m);
        }
        start_m += step_m;
        steps += 1.0;
    }
var stretch = ThinStretch(bound.end_m, bound.end_m, grey(0.0), depth);
    if sums.weight > FAINTEST {
        stretch.t_m = sums.t_m / sums.weight;
        stretch.radiance = times(albedo, thin_source(sums, ray));
    }
    return stretch;
}

// What the media that shine add between two shares of a path.
fn glow_between(sight: Sight, shares: vec2f, noise: f32) -> vec3f {
    const MOST_STEPS = 32.0;
    let to_m = path_distance_m(sight.path, shares.y);
    var radiance = vec3f(0.0);
    for (var medium = 0u; medium < GLOWING_MEDIA; medium++) {
        var bound = thin_medium_bound(medium, sight.ray, path_distance_m(sight.path, shares.x), to_m);
        var step = 0.0;
        while bound.end_m > bound.start_m {
            let steps = clamp(ceil((bound.end_m - bound.start_m) / bound.step_m), 1.0, MOST_STEPS);
            let step_m = (bound.end_m - bound.start_m) / steps;
            let t_m = bound.start_m + (step + select(noise, 0.5, steps == 1.0)) * step_m;
            // With only whole paths in the table, a medium is taken to lie beyond all the air.
            let share = select(1.0, path_share(sight.path, t_m), HAS_PATH_SLICES);
            let emitted = thin_medium_at(medium, sight.ray, t_m).emission_cd_m3 * step_m;
            radiance += to_rgb(times(emitted, transmittance_to(sight, share)));
            step += 1.0;
            if step == steps {
                step = 0.0;
                bound = thin_medium_bound(medium, sight.ray, bound.end_m, to_m);
            }
        }
    }
    return radiance;
}
