// The airglow: an even shell of the upper air that shines by itself.

import package::base::medium::{MediumBound, MediumPoint, shell_span_m};
import package::base::ray::{NO_HIT_M, Ray};
import package::base::spectrum::{Spectrum, grey};

const AIRGLOW_BASE_M = 84000.0;
const AIRGLOW_TOP_M = 98000.0;

// Seen straight through.
var<uniform> airglow_cd_m2: Spectrum;

override HAS_AIRGLOW: bool;

fn airglow_bound(ray: Ray, from_m: f32, to_m: f32) -> MediumBound {
    let span_m = shell_span_m(ray, AIRGLOW_BASE_M, AIRGLOW_TOP_M, from_m, to_m);
    return MediumBound(span_m.x, span_m.y, 0.0, NO_HIT_M);
}

fn airglow_at() -> MediumPoint {
    return MediumPoint(0.0, grey(0.0), airglow_cd_m2 * (1.0 / (AIRGLOW_TOP_M - AIRGLOW_BASE_M)), 0.0);
}
