// Weighted reservoir sampling of spectra.

import package::base::sampler::random;
import package::base::spectrum::{Spectrum, grey, spectral_sum};

fn mean_of(spectrum: Spectrum) -> f32 {
    return spectral_sum(spectrum, grey(0.125));
}

// Keeps one of many candidates, each with a chance in proportion to its weight.
struct Reservoir {
    total: f32,
    // The kept one, and its value over its weight.
    choice: f32,
    value: Spectrum,
}

fn offer(reservoir: ptr<function, Reservoir>, choice: f32, value: Spectrum) -> bool {
    let weight = mean_of(value);
    (*reservoir).total += weight;
    let is_kept = random() * (*reservoir).total < weight;
    if is_kept {
        (*reservoir).choice = choice;
        (*reservoir).value = value * (1.0 / weight);
    }
    return is_kept;
}
