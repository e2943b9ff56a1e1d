// The media that lie in the air, by number. The marcher and the path tracer know them only through this file.
//
// Thin media come first: those that only shine, and then those that scatter. The clouds follow, and have a march of
// their own.

import package::base::medium::{MediumBound, MediumPoint};
import package::base::phase::ISOTROPIC_PHASE;
import package::base::ray::Ray;
import package::base::sampler::random;
import package::base::spectrum::{Spectrum, grey};
import package::clouds::layer::{HAS_CLOUD, cloud_count, cloud_layer, next_cloud};
import package::clouds::phase::{ice_phase, sample_ice_phase};
import package::media::airglow::{HAS_AIRGLOW, airglow_at, airglow_bound};
import package::media::cloud::{cloud_at, cloud_bound, cloud_peak_share, cloud_phase, sample_cloud_phase};
import package::media::precipitation::{
    HAS_RAIN, HAS_SNOW, RAIN_KIND, SNOW_KIND, precipitation_at, precipitation_bound, rain_phase, sample_rain_phase,
};
import package::media::shade_map::HAS_SCATTERING_MEDIA;

// Whether the scene has any thin medium that shines.
override HAS_GLOWING_MEDIA: bool;

const AIRGLOW = 0u;
const GLOWING_MEDIA = 1u;
const RAIN = 1u;
const SNOW = 2u;
const THIN_MEDIA = 3u;

fn media_count() -> u32 {
    return THIN_MEDIA + cloud_count();
}

fn is_cloud(medium: u32) -> bool {
    return medium - THIN_MEDIA < cloud_count();
}

// The first medium from `first` on that may scatter light along a part of a ray, or else their count.
fn next_scattering_medium(first: u32, ray: Ray, span_m: vec2f) -> u32 {
    if HAS_SCATTERING_MEDIA && first < THIN_MEDIA {
        return max(first, GLOWING_MEDIA);
    }
    return THIN_MEDIA + next_cloud(max(first, THIN_MEDIA) - THIN_MEDIA, ray, span_m);
}

// The next part of a ray, from `from_m` on, in which a medium may be met. It is empty if the scene has none.
fn medium_bound(medium: u32, ray: Ray, from_m: f32, to_m: f32) -> MediumBound {
    if HAS_CLOUD && medium >= THIN_MEDIA {
        return cloud_bound(medium - THIN_MEDIA, ray, from_m, to_m);
    }
    return thin_medium_bound(medium, ray, from_m, to_m);
}

fn thin_medium_bound(medium: u32, ray: Ray, from_m: f32, to_m: f32) -> MediumBound {
    if HAS_AIRGLOW && medium == AIRGLOW {
        return airglow_bound(ray, from_m, to_m);
    }
    if HAS_RAIN && medium == RAIN {
        return precipitation_bound(RAIN_KIND, ray, from_m, to_m);
    }
    if HAS_SNOW && medium == SNOW {
        return precipitation_bound(SNOW_KIND, ray, from_m, to_m);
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
    if HAS_RAIN && medium == RAIN {
        return precipitation_at(RAIN_KIND, ray, t_m);
    }
    if HAS_SNOW && medium == SNOW {
        return precipitation_at(SNOW_KIND, ray, t_m);
    }
    return MediumPoint();
}

// Of all those that scatter. They have none outside their bounds.
fn thin_extinction_per_m(ray: Ray, t_m: f32) -> f32 {
    var extinction_per_m = 0.0;
    for (var medium = GLOWING_MEDIA; medium < THIN_MEDIA && HAS_SCATTERING_MEDIA; medium++) {
        extinction_per_m += thin_medium_at(medium, ray, t_m).extinction_per_m;
    }
    return extinction_per_m;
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
    return thin_medium_phase(medium, chord);
}

fn thin_medium_phase(medium: u32, chord: f32) -> Spectrum {
    if HAS_RAIN && medium == RAIN {
        return rain_phase(chord);
    }
    if HAS_SNOW && medium == SNOW {
        return grey(ice_phase(chord, false));
    }
    return grey(ISOTROPIC_PHASE);
}

// The cosine of a turn, drawn from that phase function without its peak.
fn sample_medium_phase(medium: u32) -> f32 {
    if HAS_CLOUD && medium >= THIN_MEDIA {
        return sample_cloud_phase(medium - THIN_MEDIA);
    }
    if HAS_RAIN && medium == RAIN {
        return sample_rain_phase();
    }
    if HAS_SNOW && medium == SNOW {
        return sample_ice_phase();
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
