// The nets of light that waves focus on a bed. Two cascades each cast their own, at three depths.

import package::base::math::TAU;
import package::base::sampling::tiled_mips;
import package::water::cascades::{WAVE_TEXELS, cascade_level, cascade_place, lane_count, lane_of, sea, train_gain};
import package::water::optics::WATER_INDEX;
import package::water::patches::PatchBlend;

const CAUSTIC_TEXELS = 512u;
const FIRST_FOCUSING_CASCADE = 2u;
const FOCUSING_CASCADES = 2u;
const FOCUS_DEPTHS = 3u;

var water_caustics: texture_2d_array<f32>;

override HAS_CAUSTICS: bool;

// The depths for which a cascade's nets are made. Light first comes to a focus at about the second.
fn focus_depths_m(cascade: u32) -> vec3f {
    // Of a cascade's waves, weighted by their curvature.
    const WAVES_PER_TILE = 26.0;
    const FOCAL_LENGTHS = vec3f(0.3, 0.6, 1.3);
    let scale = sea.cascades[cascade];
    let curvature_per_m = sqrt(scale.slope_variance) * TAU * WAVES_PER_TILE / scale.size_m + 1e-9;
    return FOCAL_LENGTHS / (curvature_per_m * (1.0 - 1.0 / WATER_INDEX));
}

// The beam on the bed over its mean, for light that entered at a point and has gone `path_m` since.
fn caustics_at(blend: PatchBlend, entry_m: vec2f, path_m: f32, blur_m: f32) -> f32 {
    var brightness = 1.0;
    for (var layer = 0u; layer < FOCUSING_CASCADES; layer++) {
        let cascade = FIRST_FOCUSING_CASCADE + layer;
        let depths_m = focus_depths_m(cascade);
        // Lower waves focus as the drawn ones do in shallower water.
        let reach_m = path_m * train_gain(blend, cascade);
        let passed = saturate((reach_m - vec3f(0.0, depths_m.xy)) / (depths_m - vec3f(0.0, depths_m.xy)));
        // Far past the focus, the nets cross and even out.
        let weights = (passed - vec3f(passed.yz, 0.0)) * min(depths_m.z / max(reach_m, 1e-6), 1.0);
        let level = cascade_level(blur_m * f32(CAUSTIC_TEXELS / WAVE_TEXELS), cascade);
        var change = 0.0;
        for (var which = 0u; which < lane_count(blend); which++) {
            let lane = lane_of(blend, which);
            let place = cascade_place(blend, entry_m, cascade, lane.number);
            let nets = textureSampleLevel(water_caustics, tiled_mips, place, layer, level).rgb;
            change += lane.weight * lane.weight * dot(weights, nets - 1.0);
        }
        brightness *= 1.0 + change;
    }
    return brightness;
}
