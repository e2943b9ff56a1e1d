// Tries a ladder of thresholds on each layer's weather map. For each, a workgroup finds the
// extinction that gives the layer's optical depth, and the share of the sky that it then hides.

import package::base::math::{TAU, unit_circle};
import package::base::random::{even_pair, scramble, unit_float};
import package::base::reduce::workgroup_sum;
import package::base::sampling::cell_share;
import package::clouds::depth::cloud_column_m;
import package::clouds::extent::unbounded_layer;
import package::clouds::ladder::{LOWEST_RUNG, RUNG_STEP, SURVEY_RUNGS, cloud_survey};
import package::clouds::layer::layer_pace;
import package::clouds::shape::COARSE_FOOTPRINT_M;

const SURVEY_RAYS = 4u;
// Cover is the share of the sky above this altitude, 20 degrees.
const COVER_SINE = 0.34202;
// No real cloud is denser.
const MOST_EXTINCTION_PER_M = 1.0;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    var layer = unbounded_layer(group.z);
    layer.threshold = LOWEST_RUNG + RUNG_STEP * f32(group.y);
    var vertical = vec4f(0.0);
    var slant_m = vec4f(0.0);
    for (var ray = 0u; ray < SURVEY_RAYS; ray++) {
        let number = thread * SURVEY_RAYS + ray;
        let foot = vec3f(even_pair(number), 0.0);
        let column_m = cloud_column_m(layer, group.z, foot, foot + vec3f(0.0, 0.0, 1.0), COARSE_FOOTPRINT_M, 12.0);
        vertical += vec4f(column_m, saturate(column_m / (0.01 * layer.thickness_m)), 0.0, 0.0);
        let sine = mix(COVER_SINE, 1.0, cell_share(number, 256u * SURVEY_RAYS));
        let direction = vec3f(unit_circle(TAU * unit_float(scramble(number))) * sqrt(1.0 - sine * sine), sine);
        let head = foot + layer_pace(layer, direction) * (layer.thickness_m / sine);
        slant_m[ray] = cloud_column_m(layer, group.z, foot, head, COARSE_FOOTPRINT_M, 18.0);
    }
    let total = workgroup_sum(thread, vertical);
    // One made-up thin column keeps the mean steady as the last clouds dissolve.
    let mean_column_m = (total.x + 0.05 * layer.thickness_m) / (total.y + 1.0);
    let extinction_per_m = min(layer.optical_depth / mean_column_m, MOST_EXTINCTION_PER_M);
    // Cloud hides what it lets less than half through of. A veil too thin for that hides where
    // it has half its mean depth.
    let hiding_depth = min(log(2.0), 0.5 * layer.optical_depth);
    let hidden = workgroup_sum(thread, saturate(slant_m * (extinction_per_m / hiding_depth) - 0.5));
    if thread == 0u {
        cloud_survey[group.z * SURVEY_RUNGS + group.y] =
            vec2f(dot(hidden, vec4f(1.0)) / f32(256u * SURVEY_RAYS), extinction_per_m);
    }
}
