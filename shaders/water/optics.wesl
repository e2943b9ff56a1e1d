// Light at a water surface and under it.

import package::base::math::{PI, safe_sqrt};
import package::base::spectrum::{Spectrum, decay, grey, mean_decay, over, times};
import package::water::patches::Patch;

const WATER_INDEX = 1.335;
// An even sky enters the water much as a beam from this altitude, 30 degrees, does.
const DIFFUSE_SINE = 0.5;
// The share of diffuse light from below that the surface sends back down.
const INTERNAL_REFLECTANCE = 0.475;

fn refracted_cosine(cosine: f32) -> f32 {
    return sqrt(1.0 - (1.0 - cosine * cosine) / (WATER_INDEX * WATER_INDEX));
}

// Exact, for unpolarised light.
fn fresnel(cosine: f32) -> f32 {
    let outside = saturate(cosine);
    let inside = refracted_cosine(outside);
    let across = (outside - WATER_INDEX * inside) / (outside + WATER_INDEX * inside);
    let along = (WATER_INDEX * outside - inside) / (WATER_INDEX * outside + inside);
    return 0.5 * (across * across + along * along);
}

// For Gaussian slopes and x >= 0, the mean of max(x + slope, 0) in standard deviations; then the
// share of facets with x + slope > 0, and the Gaussian's density at x.
fn facing_moments(x: f32) -> vec3f {
    let density = 0.3989423 * exp(-0.5 * x * x);
    // Zelen and Severo's tail, good to 1e-5.
    let t = 1.0 / (1.0 + 0.33267 * x);
    let share = 1.0 - density * t * (0.4361836 + t * (-0.1201676 + t * 0.937298));
    return vec3f(x * share + density, share, density);
}

// Smith's lambda: the area of facets hidden from a direction, over that of the flat surface.
fn hidden_area(sine: f32, slope_deviation: f32) -> f32 {
    let x = max(sine, 1e-4) / max(slope_deviation * safe_sqrt(1.0 - sine * sine), 1e-6);
    return max(facing_moments(min(x, 8.0)).x / min(x, 8.0) - 1.0, 0.0);
}

// The radiance that comes up out of the water, before the surface takes its share: the bed, and
// what the water scatters back. It is per lux that has entered on a path `slant` times the depth.
fn upwelling_cd_m2(body: Patch, slant: f32, view_cosine: f32) -> Spectrum {
    let loss_per_m = body.absorption_per_m + body.backscatter_per_m;
    let view_slant = 1.0 / refracted_cosine(view_cosine);
    let depth = loss_per_m * (body.depth_m * (slant + view_slant));
    let from_water = times(body.backscatter_per_m, mean_decay(depth)) * (0.7 * body.depth_m * view_slant);
    let reflectance = times(body.bed_albedo, decay(depth)) + from_water;
    // Light that the surface turns back crosses the water slantwise, and meets the bed again.
    let returned = times(body.bed_albedo, decay(loss_per_m * (4.0 * body.depth_m))) * INTERNAL_REFLECTANCE;
    return over(reflectance, grey(1.0) - returned) * (1.0 / (PI * WATER_INDEX * WATER_INDEX));
}
