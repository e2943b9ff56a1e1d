// Phase functions that have a closed form, and directions drawn from them.

import package::base::math::{PI, square};
import package::base::sampler::random;

const ISOTROPIC_PHASE = 1.0 / (4.0 * PI);
const DEPOLARISATION = 0.0279;
// The share of Rayleigh's phase function that is the same in all directions.
const RAYLEIGH_EVEN_SHARE = 1.5 * (1.0 + DEPOLARISATION) / (2.0 + DEPOLARISATION);

fn rayleigh_phase(cosine: f32) -> f32 {
    return (RAYLEIGH_EVEN_SHARE + 3.0 * (1.0 - RAYLEIGH_EVEN_SHARE) * cosine * cosine) * ISOTROPIC_PHASE;
}

// Returns the cosine.
fn sample_rayleigh() -> f32 {
    let even = 2.0 * random() - 1.0;
    return select(sign(even) * pow(abs(even) + 1e-12, 1.0 / 3.0), even, random() < RAYLEIGH_EVEN_SHARE);
}

fn henyey_greenstein(cosine: f32, g: f32) -> f32 {
    let base = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (4.0 * PI * base * sqrt(base));
}

// Returns the cosine. `g` must not be 0.
fn sample_henyey_greenstein(g: f32) -> f32 {
    return (1.0 + g * g - square((1.0 - g * g) / (1.0 - g + 2.0 * g * random()))) / (2.0 * g);
}
