// The media that lie in the air, by number. The marcher and the path tracer know them only through this file.
//
// Thin media come first: those that only shine, and then those that scatter. The clouds follow, and have a march of
// their own.

import package::base::medium::{MediumBound, MediumPoint};
import package::base::phase::ISOTROPIC_PHASE;
import package::base::ray::Ray;
import package::base::sampler::random;
import package::base::spectrum::{Spectrum, grey};
import package::base::world::world;
import package::clouds::layer::{HAS_CLOUD, cloud_count, cloud_layer, next_cloud};
import package::clouds::phase::{ice_phase, sample_ice_phase};
import package::media::airglow::{HAS_AIRGLOW, airglow_at, airglow_bound};
import package::media::aurora::{HAS_AURORA, aurora_at, aurora_bound};
import package::media::cloud::{
    cloud_at, cloud_bound, cloud_peak_share, cloud_phase, sample_cloud_phase, seen_cloud_phase,
};
import package::media::precipitation::{
    HAS_RAIN, HAS_SNOW, RAIN_KIND, SNOW_KIND, precipitation_at, precipitation_bound, rain_phase, sample_rain_phase,
};
import package::media::shade_map::HAS_SCATTERING_MEDIA;

// Whether the scene has any thin medium that shines.
override HAS_GLOWING_MEDIA: bool;

const AIRGLOW = 0u;
const AURORA = 1u;
const GLOWING_MEDIA = 2u;
const RAIN = 2u;
const SNOW = 3u;
const THIN_MEDIA = 4u;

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
    if HAS_AURORA && medium == AURORA {
        return aurora_bound(ray, from_m, to_m);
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
    if HAS_AURORA && medium == AURORA {
        return aurora_at(ray, t_m);
    }
    if HAS_RAIN && medium == RAIN {
        return precipitation_at(RAIN_KIND, ray, t_m);
    }
    if HAS_SNOW && medium == SNOW {
        return precipitation_at(SNOW_KIND, ray, t_m);
    }
    return MediumPoint();
}

// The radiance that one gives off within a bound. `noise` places the samples within their steps.
fn emitted_in(medium: u32, ray: Ray, bound: MediumBound, noise: f32) -> Spectrum {
    const MOST_STEPS = 32.0;
    let steps = clamp(ceil((bound.end_m - bound.start_m) / bound.step_m), 1.0, MOST_STEPS);
    let step_m = (bound.end_m - bound.start_m) / steps;
    var sum = grey(0.0);
    var step = noise;
    while step < steps {
        sum += thin_medium_at(medium, ray, bound.start_m + step * step_m).emission_cd_m3;
        step += 1.0;
    }
    return sum * step_m;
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

// Per steradian, without any forward peak. `chord` is the distance between the unit vectors of the old direction and
// the new.
fn medium_phase(medium: u32, chord: f32) -> Spectrum {
    if HAS_CLOUD && medium >= THIN_MEDIA {
        return cloud_phase(medium - THIN_MEDIA, chord);
    }
    return thin_medium_phase(medium, chord);
}

// Likewise from a light straight into the camera, with all its rings and arcs. If the medium leaves a forward peak out
// of its extinction, `has_peak` puts that back in.
fn seen_medium_phase(medium: u32, view: vec3f, light: u32, has_peak: bool) -> Spectrum {
    if HAS_CLOUD && medium >= THIN_MEDIA {
        return seen_cloud_phase(medium - THIN_MEDIA, view, light, has_peak);
    }
    return thin_medium_phase(medium, distance(view, world.lights[light].direction));
}

fn thin_medium_phase(medium: u32, chord: f32) -> Spectrum {
    if HAS_RAIN && medium == RAIN {
        return rain_phase(chord);
    }
    if HAS_SNOW && medium == SNOW {
        return grey(ice_phase(chord));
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
