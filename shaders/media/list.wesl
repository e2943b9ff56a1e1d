// The media that lie in the air, by number. The marcher and the path tracer know them only through this file.
//
// Thin media come first, and `march_thin_media` lights them. The clouds follow, and have a march of their own.

import package::base::medium::{MediumBound, MediumPoint};
import package::base::phase::ISOTROPIC_PHASE;
import package::base::ray::Ray;
import package::base::sampler::random;
import package::base::spectrum::{Spectrum, grey};
import package::clouds::layer::{HAS_CLOUD, cloud_count, cloud_layer, next_cloud};
import package::media::airglow::{HAS_AIRGLOW, airglow_at, airglow_bound};
import package::media::cloud::{cloud_at, cloud_bound, cloud_peak_share, cloud_phase, sample_cloud_phase};

// Whether the scene has any thin media, and whether any of those scatters light.
override HAS_THIN_MEDIA: bool;
override HAS_SCATTERING_MEDIA: bool;

const AIRGLOW = 0u;
const THIN_MEDIA = 1u;

fn media_count() -> u32 {
    return THIN_MEDIA + cloud_count();
}

fn is_cloud(medium: u32) -> bool {
    return medium - THIN_MEDIA < cloud_count();
}

// The first medium from `first` on that may scatter light along a part of a ray, or else their count.
fn next_scattering_medium(first: u32, ray: Ray, span_m: vec2f) -> u32 {
    if HAS_SCATTERING_MEDIA && first < THIN_MEDIA {
        return first;
    }
    return THIN_MEDIA + next_cloud(max(first, THIN_MEDIA) - THIN_MEDIA, ray, span_m);
}

// The next part of a ray, from `from_m` on, in which a medium may be met. It is empty if the scene has none.
fn medium_bound(medium: u32, ray: Ray, from_m: f32, to_m: f32) -> MediumBound {
    if HAS_AIRGLOW && medium == AIRGLOW {
        return airglow_bound(ray, from_m, to_m);
    }
    if HAS_CLOUD && medium >= THIN_MEDIA {
        return cloud_bound(medium - THIN_MEDIA, ray, from_m, to_m);
    }
    return MediumBound();
}

// At a point within its bound.
fn medium_at(medium: u32, ray: Ray, t_m: f32) -> MediumPoint {
    if HAS_CLOUD && medium >= THIN_MEDIA {
        return cloud_at(medium - THIN_MEDIA, ray, t_m);
    }
    return thin_medium_at(medium, ray, t_m);
}

fn thin_medium_at(medium: u32, ray: Ray, t_m: f32) -> MediumPoint {
    if HAS_AIRGLOW && medium == AIRGLOW {
        return airglow_at();
    }
    return MediumPoint();
}

// Clouds are white.
fn medium_albedo(medium: u32, ray: Ray, t_m: f32) -> Spectrum {
    if HAS_SCATTERING_MEDIA && medium < THIN_MEDIA {
        return thin_medium_at(medium, ray, t_m).albedo;
    }
    return grey(1.0);
}

// Per steradian. `chord` is the distance between the unit vectors of the old direction and the new. If the medium
// leaves a forward peak out of its extinction, `has_peak` puts that back in.
fn medium_phase(medium: u32, chord: f32, has_peak: bool) -> Spectrum {
    if HAS_CLOUD && medium >= THIN_MEDIA {
        return cloud_phase(medium - THIN_MEDIA, chord, has_peak);
    }
    return grey(ISOTROPIC_PHASE);
}

// The cosine of a turn, drawn from that phase function without its peak.
fn sample_medium_phase(medium: u32) -> f32 {
    if HAS_CLOUD && medium >= THIN_MEDIA {
        return sample_cloud_phase(medium - THIN_MEDIA);
    }
    return 2.0 * random() - 1.0;
}

// The share of its whole scattering that is in that peak.
fn medium_peak_share(medium: u32) -> f32 {
    if HAS_CLOUD && medium >= THIN_MEDIA {
        return cloud_peak_share(cloud_layer(medium - THIN_MEDIA));
    }
    return 0.0;
}
