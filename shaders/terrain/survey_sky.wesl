// How much of an even sky's light the land around each point leaves it, apart from its own slope.

import package::base::math::{TAU, unit_circle};
import package::base::sampling::cell_share;
import package::terrain::grid::{OPENNESS_SIDE, terrain, terrain_height_m, terrain_slope};
import package::terrain::shade_map::{shade_focus_m, shade_offset_m, shade_texel_m};

var<storage, read_write> terrain_maps_out: array<f32>;

const SURVEY_AZIMUTHS = 8u;
const SURVEY_STEPS = 7u;
// They run from so many texels away to this share of the terrain's radius.
const NEAREST_TEXELS = 1.5;
const FARTHEST_RADII = 0.4;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let offset_m = shade_offset_m((vec2f(id.xy) + 0.5) / f32(OPENNESS_SIDE));
    let point_m = shade_focus_m() + offset_m;
    let nearest_m = NEAREST_TEXELS * shade_texel_m(offset_m, OPENNESS_SIDE);
    let growth = pow(max(FARTHEST_RADII * terrain.radius_m / nearest_m, 2.0), 1.0 / f32(SURVEY_STEPS - 1u));
    let height_m = max(terrain_height_m(point_m), 0.0);
    let slope = terrain_slope(point_m, nearest_m) * f32(height_m > 0.0);
    var open = 0.0;
    var open_if_alone = 0.0;
    for (var azimuth = 0u; azimuth < SURVEY_AZIMUTHS; azimuth++) {
        let heading = unit_circle(TAU * cell_share(azimuth, SURVEY_AZIMUTHS));
        let own = max(dot(slope, heading), 0.0);
        var gradient = 0.0;
        var reach_m = nearest_m;
        for (var count = 0u; count < SURVEY_STEPS; count++) {
            gradient = max(gradient, (terrain_height_m(point_m + heading * reach_m) - height_m) / reach_m);
            reach_m *= growth;
        }
        // Above a skyline lies the square of its altitude's cosine of the light.
        open += 1.0 / (1.0 + gradient * gradient);
        open_if_alone += 1.0 / (1.0 + own * own);
    }
    terrain_maps_out[id.y * OPENNESS_SIDE + id.x] = open / open_if_alone;
}
