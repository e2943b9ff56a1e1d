// Marches the thin media: those that shine, and those that scatter.

import package::atmosphere::path::{path_distance_m, path_share};
import package::base::medium::{MediumBound, STEPS_PER_STRETCH};
import package::base::ray::{NO_HIT_M, Ray, lowest_point_m};
import package::base::spectrum::{Spectrum, grey, times, to_rgb};
import package::media::list::{GLOWING_MEDIA, THIN_MEDIA, emitted_in, thin_medium_at, thin_medium_bound};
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

// What the media that shine add between two shares of a path. They may lie before the air, or beyond it.
fn glow_between(sight: Sight, shares: vec2f) -> vec3f {
    let from_m = select(path_distance_m(sight.path, shares.x), 0.0, shares.x == 0.0);
    let to_m = select(path_distance_m(sight.path, shares.y), NO_HIT_M, shares.y == 1.0 && sight.reaches_space);
    var radiance = vec3f(0.0);
    for (var medium = 0u; medium < GLOWING_MEDIA; medium++) {
        var bound = thin_medium_bound(medium, sight.ray, from_m, to_m);
        while bound.end_m > bound.start_m {
            // With only whole paths in the table, a medium is taken to lie before all the air or beyond it.
            let middle_m = 0.5 * (bound.start_m + bound.end_m);
            let is_beyond = sight.reaches_space && middle_m > lowest_point_m(sight.ray);
            let share = select(f32(is_beyond), path_share(sight.path, middle_m), HAS_PATH_SLICES);
            radiance += to_rgb(times(emitted_in(medium, sight.ray, bound, 0.5), transmittance_to(sight, share)));
            bound = thin_medium_bound(medium, sight.ray, bound.end_m, to_m);
        }
    }
    return radiance;
}
