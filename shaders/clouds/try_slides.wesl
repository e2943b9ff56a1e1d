// Pass 0 tries each slide, and pass 1 each nudge of the best one.

import package::base::constants::{CLOSED_COVER, SUN_RADIUS_RAD};
import package::base::math::{TAU, unit_circle};
import package::base::ray::{NO_HIT_M, ray_from};
import package::base::sampling::pass_number;
import package::base::world::{camera_viewpoint, world};
import package::clouds::layer::{CLOUD_LAYERS, cloud_layer, cloud_slide_m, cloudscape, layer_stretch_m};
import package::clouds::march::{CloudPiece, DISC_SPREAD_RAD, MOST_CLOUD_STEPS, OPAQUE_DEPTH, march_piece};
import package::clouds::slide::{
    CLEAR_SUN, HIDDEN_SUN, aside_m, nudged_slide_m, ranked, slide_picks, slide_search, tried_slide_m,
};

// At an edge, this share of the beam is to pass.
const EDGE_BEAM = 0.3;
// A slide is looked at from its middle and four sides; a nudge, at the disc's middle and six points around that.
const LOOKS = vec2u(5u, 7u);

// What the broken layers pass along a direction from the camera.
fn passed_toward(direction: vec3f) -> f32 {
    let ray = ray_from(camera_viewpoint().height_m, direction, world.radius_m, DISC_SPREAD_RAD);
    var depth = 0.0;
    for (var index = 0u; index < CLOUD_LAYERS; index++) {
        let layer = cloud_layer(index);
        let stretch_m = layer_stretch_m(layer, ray, 0.0, NO_HIT_M);
        var piece = CloudPiece(0.0, select(stretch_m.x, stretch_m.y, layer.cover > CLOSED_COVER), 0.0, 0u);
        while piece.end_m < stretch_m.y && depth < OPAQUE_DEPTH - 1e-3 && piece.steps < MOST_CLOUD_STEPS {
            piece = march_piece(index, ray, piece, stretch_m.yy, depth);
            depth += piece.depth;
        }
    }
    return exp(-depth);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let is_nudge = pass_number == 1u;
    let pick = atomicLoad(&slide_picks[0]);
    let across = normalize(cross(cloudscape.to_sun, vec3f(0.0, 1e-4, 1.0)));
    var middle = 0.0;
    var sides = vec4f(0.0);
    var disc = 0.0;
    var look = 0u;
    while look < LOOKS[pass_number] {
        let slide_m = tried_slide_m(id.x) + aside_m(look) * f32(look > 0u);
        cloud_slide_m = select(slide_m, nudged_slide_m(pick, id.x), is_nudge);
        let turn = unit_circle(TAU * f32(look) / 6.0) * (0.72 * SUN_RADIUS_RAD * f32(is_nudge && look > 0u));
        let passed =
            passed_toward(normalize(cloudscape.to_sun + across * turn.x + cross(across, cloudscape.to_sun) * turn.y));
        middle = select(middle, passed, look == 0u);
        sides = select(sides, vec4f(passed), vec4u(0u, 1u, 2u, 3u) == vec4u(look % 4u));
        disc += passed / f32(LOOKS.y);
        look++;
    }

    var best = 0u;
    if is_nudge {
        best = ranked(1.0 - abs(disc - EDGE_BEAM), 1024.0, id.x, 0u);
    } else if slide_search.wanted == CLEAR_SUN {
        best = ranked(0.8 * middle + 0.2 * min(min(sides.x, sides.y), min(sides.z, sides.w)), 64.0, id.x, 0u);
    } else if slide_search.wanted == HIDDEN_SUN {
        best = ranked(1.0 - sqrt(max(max(max(sides.x, sides.y), max(sides.z, sides.w)), middle)), 32.0, id.x, 0u);
    } else {
        let contrasts = sides * (1.0 - sqrt(sides.zwxy));
        for (var side = 0u; side < 4u; side++) {
            best = max(best, ranked(contrasts[side], 16.0, id.x, side));
        }
    }
    atomicMax(&slide_picks[pass_number], best);
}
