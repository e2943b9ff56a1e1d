// Which cloud a ray marches next. Those that overlap take turns.

import package::base::ray::Ray;
import package::clouds::layer::{CLOUD_LAYERS, HAS_PLACED_CLOUDS, cloud_layer, cloudscape, layer_stretch_m, next_cloud};
import package::clouds::march::{IS_FOR_ROUGH_WATER, MOST_CLOUD_STEPS, NO_CLOUD_M, TURN_SHARE};

// A layer crosses clear air this far past where another is waiting.
const TURN_GROWTH = 1.25;
const LEAST_TURN_M = 200.0;
// In widths of its turrets, how far a placed cloud is marched while another is waiting.
const PLACED_TURN_WIDTHS = 0.5;
// What rough water reflects is blurred, so there the order matters less.
const ROUGH_TURN_GROWTH = 8.0;

struct Turns {
    // For each layer, how far it has been marched.
    next_m: vec4f,
    // The placed clouds are marched one after another through a leg of the ray. This is the one whose turn it is, and
    // what it has left of the leg.
    leg_m: vec2f,
    placed: u32,
    placed_m: vec2f,
}

struct Turn {
    index: u32,
    // It starts at NO_CLOUD_M if no cloud is left.
    start_m: f32,
    // As `march_piece` takes them.
    ends_m: vec2f,
}

// The part of a layer that a ray has still to cross. It starts at NO_CLOUD_M if there is none.
fn next_stretch_m(index: u32, ray: Ray, span_m: vec2f) -> vec2f {
    let stretch_m = layer_stretch_m(cloud_layer(index), ray, span_m.x, span_m.y);
    return select(vec2f(NO_CLOUD_M), stretch_m, stretch_m.y > stretch_m.x);
}

// It starts at the nearest placed cloud. It is short where that overlaps the next.
fn next_leg_m(ray: Ray, span_m: vec2f) -> vec2f {
    // The starts of the nearest two, the end of the nearest, and the length of a turn of each.
    var starts_m = vec2f(NO_CLOUD_M);
    var end_m = NO_CLOUD_M;
    var turns_m = vec2f(NO_CLOUD_M);
    var index = next_cloud(CLOUD_LAYERS, ray, span_m);
    while index < cloudscape.count {
        let stretch_m = next_stretch_m(index, ray, span_m);
        let turn_m = PLACED_TURN_WIDTHS * cloudscape.layers[index].widths_m.x + TURN_SHARE * stretch_m.x;
        if stretch_m.x < starts_m.x {
            starts_m = vec2f(stretch_m.x, starts_m.x);
            turns_m = vec2f(turn_m, turns_m.x);
            end_m = stretch_m.y;
        } else if stretch_m.x < starts_m.y {
            starts_m.y = stretch_m.x;
            turns_m.y = turn_m;
        }
        index = next_cloud(index + 1u, ray, span_m);
    }
    let turn_m = min(turns_m.x, turns_m.y) * select(1.0, ROUGH_TURN_GROWTH, IS_FOR_ROUGH_WATER);
    return vec2f(starts_m.x, min(end_m, max(starts_m.y, starts_m.x + turn_m)));
}

// Moves on to the next placed cloud in the leg, or else to the next leg.
fn pass_placed_turn(turns: ptr<function, Turns>, ray: Ray, end_m: f32) {
    var leg_m = (*turns).leg_m;
    var index = (*turns).placed;
    var stretch_m = (*turns).placed_m;
    var count = 0u;
    while stretch_m.x >= stretch_m.y && leg_m.x < NO_CLOUD_M {
        index = next_cloud(index + 1u, ray, leg_m);
        stretch_m = vec2f(NO_CLOUD_M);
        if index < cloudscape.count {
            stretch_m = next_stretch_m(index, ray, leg_m);
        } else {
            leg_m = select(vec2f(NO_CLOUD_M), next_leg_m(ray, vec2f(leg_m.y, end_m)), count < MOST_CLOUD_STEPS);
            index = CLOUD_LAYERS;
            index--;
        }
        count++;
    }
    *turns = Turns((*turns).next_m, leg_m, index, stretch_m);
}

fn first_turns(ray: Ray, span_m: vec2f) -> Turns {
    var turns = Turns(vec4f(NO_CLOUD_M), span_m.xx, cloudscape.count, vec2f(NO_CLOUD_M));
    for (var index = 0u; index < CLOUD_LAYERS; index++) {
        turns.next_m[index] = next_stretch_m(index, ray, span_m).x;
    }
    return turns;
}

fn take_turn(turns: ptr<function, Turns>, ray: Ray, end_m: f32) -> Turn {
    let next_m = (*turns).next_m;
    var index = 0u;
    var others_m = NO_CLOUD_M;
    for (var other = 1u; other < CLOUD_LAYERS; other++) {
        others_m = min(others_m, max(next_m[other], next_m[index]));
        index = select(index, other, next_m[other] < next_m[index]);
    }
    var stretch_m = vec2f(next_m[index], next_stretch_m(index, ray, vec2f(next_m[index], end_m)).y);
    if HAS_PLACED_CLOUDS {
        pass_placed_turn(turns, ray, end_m);
        let placed_m = (*turns).placed_m;
        others_m = min(others_m, max(placed_m.x, stretch_m.x));
        index = select(index, (*turns).placed, placed_m.x < stretch_m.x);
        stretch_m = select(stretch_m, placed_m, placed_m.x < stretch_m.x);
    }
    return Turn(index, stretch_m.x, vec2f(min(stretch_m.y, TURN_GROWTH * others_m + LEAST_TURN_M), others_m));
}

// Notes how far a cloud has got in its turn.
fn end_turn(turns: ptr<function, Turns>, index: u32, ray: Ray, span_m: vec2f) {
    if HAS_PLACED_CLOUDS && index >= CLOUD_LAYERS {
        (*turns).placed_m.x = span_m.x;
    } else {
        (*turns).next_m[index] = next_stretch_m(index, ray, span_m).x;
    }
}
