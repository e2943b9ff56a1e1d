// What a medium gives the marcher and the path tracer. `media/list.wesl` lists the media.

import package::base::ray::{Ray, crossings_m};
import package::base::spectrum::Spectrum;

// The part of a ray in which a medium may be met.
struct MediumBound {
    // It is empty unless it ends after it starts.
    start_m: f32,
    end_m: f32,
    // Its extinction is nowhere more than this.
    majorant_per_m: f32,
    // It changes little over this distance.
    step_m: f32,
}

// A medium that scatters is lit once for each part of a ray of at most so many steps.
const STEPS_PER_STRETCH = 12.0;

// A medium at one point.
struct MediumPoint {
    extinction_per_m: f32,
    // The share of that which is scattering.
    albedo: Spectrum,
    // The radiance that each metre adds.
    emission_cd_m3: Spectrum,
    // There is none of it within this distance.
    clear_m: f32,
}

// The part of a ray between two heights that holds `from_m` or follows it. A ray that sinks out of the shell may
// rise into it again.
fn shell_span_m(ray: Ray, base_m: f32, top_m: f32, from_m: f32, to_m: f32) -> vec2f {
    let outer_m = crossings_m(ray, top_m);
    let inner_m = crossings_m(ray, base_m);
    var span_m = outer_m;
    if inner_m.y > inner_m.x {
        span_m = select(vec2f(inner_m.y, outer_m.y), vec2f(outer_m.x, inner_m.x), from_m < inner_m.x);
    }
    return vec2f(max(span_m.x, from_m), min(span_m.y, to_m));
}

// Light along a part of a ray, and what that part leaves of the light behind it.
struct Segment {
    radiance: vec3f,
    transmittance: f32,
}
