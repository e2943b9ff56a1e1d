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
    // One random number serves all its offers, as each leaves it evenly spread again.
    chance: f32,
}

fn empty_reservoir() -> Reservoir {
    return Reservoir(0.0, 0.0, grey(0.0), random());
}

fn offer(reservoir: ptr<function, Reservoir>, choice: f32, value: Spectrum) -> bool {
    let weight = mean_of(value);
    (*reservoir).total += weight;
    let share = weight / max((*reservoir).total, 1e-37);
    let chance = (*reservoir).chance;
    let is_kept = chance < share;
    (*reservoir).chance = min(select((chance - share) / (1.0 - share), chance / share, is_kept), 0.9999999);
    if is_kept {
        (*reservoir).choice = choice;
        (*reservoir).value = value * (1.0 / weight);
    }
    return is_kept;
}
