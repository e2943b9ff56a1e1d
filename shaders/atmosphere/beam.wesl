// Direct light: how much of a body's beam reaches a height.

import package::atmosphere::air::{height_share, optical_depth_of, scaled_depth};
import package::base::math::safe_sqrt;
import package::base::sampling::{clamped, node_coordinate};
import package::base::spectrum::{Spectrum, decay};

const TRANSMITTANCE_ALTITUDES = 192u;
const TRANSMITTANCE_HEIGHTS = 128u;
// Added to a column before its logarithm is taken.
const LEAST_COLUMN_M = 1e-3;

// By the body's true altitude and by height: logarithms of the columns of air, ozone and aerosol
// along the bent ray, and of the factor by which refraction thins the beam.
var transmittance_table: texture_2d<f32>;

struct Beam {
    columns_m: vec3f,
    // What refraction and the planet's edge leave of it.
    share: f32,
}

fn beam_from_point(height_m: f32, horizon_sine: f32, true_sine: f32) -> Beam {
    let place = vec2f(
        node_coordinate(safe_sqrt((true_sine - horizon_sine) / (1.0 - horizon_sine)), TRANSMITTANCE_ALTITUDES),
        node_coordinate(height_share(height_m), TRANSMITTANCE_HEIGHTS),
    );
    let stored = exp(textureSampleLevel(transmittance_table, clamped, place, 0.0));
    return Beam(stored.xyz, stored.w);
}

// The beam of a disc, of which the horizon may hide a part.
fn beam_from_disc(height_m: f32, horizon_sine: f32, true_sine: f32, radius_rad: f32) -> Beam {
    let risen = saturate(0.5 + 0.5 * (true_sine - horizon_sine) / radius_rad);
    let centroid_sine = max(true_sine, horizon_sine + radius_rad * risen * risen);
    let beam = beam_from_point(height_m, horizon_sine, centroid_sine);
    return Beam(beam.columns_m, beam.share * risen * risen * (3.0 - 2.0 * risen));
}

fn scaled_transmittance(beam: Beam) -> Spectrum {
    return decay(scaled_depth(beam.columns_m)) * beam.share;
}

fn direct_transmittance(beam: Beam) -> Spectrum {
    return decay(optical_depth_of(beam.columns_m)) * beam.share;
}
