// By night the eye sees with its rods, which are blind to colour and most awake to blue.

import package::base::spectrum::LUMINANCE;

const ROD_TINT = vec3f(0.76, 1.02, 1.5);
// How strongly the rods see each primary.
const ROD_RESPONSE = vec3f(0.04, 0.58, 0.38);
// What is as bright as this keeps half its colour even at night.
const CONES_AWAKE_CD_M2 = 0.8;

fn night_vision(cd_m2: vec3f, rod_share: f32) -> vec3f {
    let share = rod_share / (1.0 + dot(cd_m2, LUMINANCE) / CONES_AWAKE_CD_M2);
    return mix(cd_m2, ROD_TINT * dot(cd_m2, ROD_RESPONSE), share);
}
