// Picks each layer's threshold and extinction from the survey.

import package::clouds::ladder::{LOWEST_RUNG, RUNG_STEP, SURVEY_RUNGS, cloud_survey};
import package::clouds::layer::Cloudscape;

var<storage, read_write> cloudscape_out: Cloudscape;

// The hidden share falls from rung to rung, so this adds up to where it passes a cover.
fn rung_for(first: u32, cover: f32) -> f32 {
    var rung = 0.0;
    for (var index = first; index < first + SURVEY_RUNGS - 1u; index++) {
        rung +=
            saturate((cloud_survey[index].x - cover) / max(cloud_survey[index].x - cloud_survey[index + 1u].x, 1e-6));
    }
    return rung;
}

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // The last holes are too few to count, so full cover goes this far past them.
    const CLOSING = 2.6;
    let cover = cloudscape_out.layers[id.z].cover;
    let first = id.z * SURVEY_RUNGS;
    let rung = max(rung_for(first, min(cover, 0.99)) - smoothstep(0.93, 1.0, cover) * CLOSING / RUNG_STEP, 0.0);
    let below = min(u32(rung), SURVEY_RUNGS - 2u);
    cloudscape_out.layers[id.z].half_threshold = LOWEST_RUNG + RUNG_STEP * rung_for(first, 0.5);
    cloudscape_out.layers[id.z].tenth_threshold = LOWEST_RUNG + RUNG_STEP * rung_for(first, 0.1);
    cloudscape_out.layers[id.z].threshold = LOWEST_RUNG + RUNG_STEP * rung;
    cloudscape_out.layers[id.z].extinction_per_m =
        mix(cloud_survey[first + below].y, cloud_survey[first + below + 1u].y, rung - f32(below));
}
