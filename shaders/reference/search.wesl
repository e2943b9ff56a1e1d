// The search for a ray's first collision with the media, by delta tracking (Woodcock and others 1965).
// It goes a step at a time, so that threads whose rays differ in length still work in step.

import package::base::ray::{NO_HIT_M, Ray, crossings_m};
import package::base::sampler::{random, sample_optical_depth};
import package::media::list::{media_count, medium_at, medium_bound, medium_peak_share, next_scattering_medium};

// Whether the scene has any medium that a ray can collide with.
override HAS_COLLISIONS: bool;

const NO_MEDIUM = 0xffffffffu;

// The media are searched one after another, each only as far as the nearest collision so far.
struct Search {
    ray: Ray,
    // The medium in hand: how far it has got, and the end and the majorant of its present bound.
    medium: u32,
    t_m: f32,
    bound_end_m: f32,
    majorant_per_m: f32,
    // The medium that went first, and the one from which the rest go on in order.
    first: u32,
    next: u32,
    nearest_m: f32,
    nearest: u32,
    // A scattering in the forward peak counts as none. If this is not 0, it is where the first such is.
    peak_m: f32,
    }

fn floor_distance_m(ray: Ray) -> f32 {
    let ground_m = crossings_m(ray, 0.0);
    return select(NO_HIT_M, ground_m.x, ray.rise < 0.0 && ground_m.y > ground_m.x);
}

// It is quickest to start with the medium that the ray starts in. Any will do, or NO_MEDIUM.
fn search_along(ray: Ray, end_m: f32, first: u32) -> Search {
    return Search(ray, first, 0.0, 0.0, 0.0, first, 0u, end_m, NO_MEDIUM, 0.0);
}

fn is_in_bound(search: Search) -> bool {
    return search.t_m < search.bound_end_m;
}

// Returns false if no medium is left.
fn take_next_medium(search: ptr<function, Search>) -> bool {
    let span_m = vec2f(0.0, (*search).nearest_m);
    var medium = next_scattering_medium((*search).next, (*search).ray, span_m);
    if medium == (*search).first {
        medium = next_scattering_medium(medium + 1u, (*search).ray, span_m);
    }
    (*search).medium = medium;
    (*search).next = medium + 1u;
    (*search).t_m = 0.0;
    (*search).bound_end_m = 0.0;
    return medium < media_count();
}

// The medium in hand is put down if the ray does not meet it again.
fn take_next_bound(search: ptr<function, Search>) {
    let bound = medium_bound((*search).medium, (*search).ray, (*search).t_m, (*search).nearest_m);
    (*search).t_m = bound.start_m;
    (*search).bound_end_m = bound.end_m;
    (*search).majorant_per_m = bound.majorant_per_m;
    (*search).medium = select(NO_MEDIUM, (*search).medium, bound.end_m > bound.start_m);
}

// To the next tentative collision within the bound.
fn take_step(search: ptr<function, Search>) {
    let medium = (*search).medium;
    let unpeaked = select(1.0, 1.0 - medium_peak_share(medium), (*search).peak_m > 0.0);
    let majorant_per_m = max((*search).majorant_per_m / unpeaked, 1e-20);
    let t_m = (*search).t_m + sample_optical_depth() / majorant_per_m;
    (*search).t_m = min(t_m, (*search).bound_end_m);
    if t_m < (*search).bound_end_m {
        let point = medium_at(medium, (*search).ray, t_m);
        let level_per_m = random() * majorant_per_m;
        (*search).t_m += point.clear_m;
        if level_per_m < point.extinction_per_m {
            (*search).nearest_m = t_m;
            (*search).nearest = medium;
            (*search).bound_end_m = t_m;
            (*search).medium = NO_MEDIUM;
        } else if level_per_m * unpeaked < point.extinction_per_m {
            (*search).peak_m = min((*search).peak_m, t_m);
        }
    }
}
