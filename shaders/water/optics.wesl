// Light at a water surface.

import package::base::fresnel::fresnel_reflectance;
import package::base::gaussian::{normal_density, normal_tail};
import package::base::math::safe_sqrt;

const WATER_INDEX = 1.335;

fn refracted_cosine(cosine: f32) -> f32 {
    return sqrt(1.0 - (1.0 - cosine * cosine) / (WATER_INDEX * WATER_INDEX));
}

fn fresnel(cosine: f32) -> f32 {
    return fresnel_reflectance(saturate(cosine), refracted_cosine(saturate(cosine)), WATER_INDEX);
}

// For Gaussian slopes and x >= 0: the mean of max(x + slope, 0), all in standard deviations.
fn mean_facing(x: f32) -> f32 {
    return x * (1.0 - normal_tail(x)) + normal_density(x);
}

// Smith's lambda: the area of facets hidden from a direction, over that of the flat surface.
fn hidden_area(sine: f32, slope_deviation: f32) -> f32 {
    let x = min(max(sine, 1e-4) / max(slope_deviation * safe_sqrt(1.0 - sine * sine), 1e-6), 8.0);
    return max(mean_facing(x) / x - 1.0, 0.0);
}
