// At `final` quality, a path that has lost its first direction meets thinner cloud that scatters more widely, with the
// same transport of light (van de Hulst 1974). It then needs far fewer steps, and is biased a little.

import package::base::phase::{henyey_greenstein, sample_henyey_greenstein};
import package::base::spectrum::{Spectrum, grey};
import package::clouds::layer::cloud_layer;
import package::media::cloud::cloud_asymmetry;
import package::media::list::{THIN_MEDIA, is_cloud, medium_phase, sample_medium_phase};

override IS_THINNED: bool;

const EXACT_SCATTERINGS = 6u;
const THINNING = 0.5;

fn thinning_after(scatterings: u32) -> f32 {
    return select(1.0, THINNING, IS_THINNED && scatterings >= EXACT_SCATTERINGS);
}

fn similar_asymmetry(medium: u32, thinning: f32) -> f32 {
    return 1.0 - (1.0 - cloud_asymmetry(cloud_layer(medium - THIN_MEDIA))) / thinning;
}

fn similar_phase(medium: u32, chord: f32, has_peak: bool, thinning: f32) -> Spectrum {
    if IS_THINNED && thinning < 1.0 && is_cloud(medium) {
        return grey(henyey_greenstein(1.0 - 0.5 * chord * chord, similar_asymmetry(medium, thinning)));
    }
    return medium_phase(medium, chord, has_peak);
}

fn sample_similar_phase(medium: u32, thinning: f32) -> f32 {
    if IS_THINNED && thinning < 1.0 && is_cloud(medium) {
        return sample_henyey_greenstein(similar_asymmetry(medium, thinning));
    }
    return sample_medium_phase(medium);
}
