// The weather map of each layer at this instant: how strongly the air rises over each point.
// Its noise turns in place, so clouds grow and dissolve while its statistics stay the same.

import package::base::math::{GOLDEN_RAD, PI, TAU, square, unit_circle};
import package::base::random::{hash_cell, scramble, unit_float, unit_triple};
import package::base::sampling::cell_share;
import package::clouds::layer::{CloudLayer, MAP_BEND, cloud_layer, cloudscape, layer_index};
import package::clouds::shape::HAS_ANVILS;
import package::clouds::sun_line::sun_line_place;

var cloud_weather_out: texture_storage_2d_array<rgba16float, write>;

// The map is made a second time, once the threshold is known, to put cloud on the sun's line or keep it off.
override IS_STEERED: bool;

// Turns of a typical cloud's noise in the weather's period: one in about an hour.
const WEATHER_TURNS = 300.0;
const OCTAVE_RATIO = 1.93;

// A unit vector that turns at its own whole number of turns per period.
fn turning(cell: vec2i, cells: vec2i, salt: u32, clock: u32, turns: f32) -> vec2f {
    let bits = hash_cell(vec3u(vec2u(((cell % cells) + cells) % cells), 0u), salt);
    let rate = i32(turns * (0.5 + f32(bits & 255u) / 255.0)) * (i32((bits >> 7u) & 2u) - 1);
    return unit_circle(TAU * unit_float(bits + u32(rate) * clock) - PI);
}

// Gradient noise with a variance of about 1.
fn flow_noise(layer: CloudLayer, place: vec2f, frequency: vec2f, salt: u32) -> f32 {
    let cells = max(round(frequency), vec2f(2.0));
    let point = (place + unit_triple(scramble(salt)).xy) * cells;
    let turns = WEATHER_TURNS * sqrt(cells.x / layer.cells);
    let t = fract(point);
    let blend = t * t * t * (10.0 + t * (6.0 * t - 15.0));
    var sum = 0.0;
    for (var index = 0; index < 4; index++) {
        let corner = vec2i(index & 1, index >> 1u);
        let weights = mix(1.0 - blend, blend, vec2f(corner));
        let gradient =
            turning(vec2i(floor(point)) + corner, vec2i(cells), layer.seed + salt * 0x632be5abu, layer.clock, turns);
        sum += dot(gradient, t - vec2f(corner)) * weights.x * weights.y;
    }
    return 4.4 * sum;
}

// Convection cells: high in their middles and lowest in the lanes between them.
fn cell_noise(layer: CloudLayer, place: vec2f) -> f32 {
    let cells = round(1.5 * layer.cells);
    let point = place * cells;
    var nearest = vec2f(9.0);
    for (var index = 0; index < 9; index++) {
        let cell = vec2i(floor(point)) + vec2i(index % 3, index / 3) - 1;
        let wander = turning(cell, vec2i(i32(cells)), layer.seed + 11u, layer.clock, 0.5 * WEATHER_TURNS)
            + turning(cell, vec2i(i32(cells)), layer.seed + 12u, layer.clock, 0.5 * WEATHER_TURNS);
        let reach = distance(vec2f(cell) + 0.5 + 0.24 * wander, point);
        nearest = vec2f(min(nearest.x, reach), min(nearest.y, max(nearest.x, reach)));
    }
    return 2.8 * (0.22 - nearest.x * nearest.x) + 1.9 * (sqrt(nearest.y - nearest.x + 0.02) - 0.53);
}

// The sum of the first `count` octaves.
fn rising_at(index: u32, place: vec2f, count: u32) -> f32 {
    let layer = cloud_layer(index);
    var rising = 0.0;
    for (var octave = 0u; octave < count; octave++) {
        let frequency = layer.cells * pow(OCTAVE_RATIO, f32(octave) - 2.0);
        let drawn_out = pow(layer.stretch, saturate(f32(octave) / 5.0));
        let strength = cloudscape.layers[layer_index(index)].octaves[octave / 4u][octave % 4u];
        rising += strength * flow_noise(layer, place, vec2f(frequency / drawn_out, frequency), octave);
    }
    return rising;
}

// The strongest rise nearby or upwind, less a toll for its distance.
fn outflow_at(index: u32, place: vec2f) -> f32 {
    const SOURCES = 14u;
    const SHARPNESS = 6.0;
    var sum = 0.0;
    for (var source = 0u; source < SOURCES; source++) {
        let reach = sqrt(cell_share(source, SOURCES));
        let offset =
            (unit_circle(GOLDEN_RAD * f32(source)) * reach - vec2f(0.4, 0.0)) * (0.36 / cloud_layer(index).cells);
        sum += exp(SHARPNESS * (rising_at(index, place + offset, 4u) - 0.4 * reach));
    }
    return log(sum) / SHARPNESS;
}

// From a place on the map to the nearest that the sun's line reads, on any repeat of the tile.
fn sun_line_distance_m(layer: CloudLayer, place: vec2f) -> f32 {
    const STOPS = 32u;
    var nearest = 1.0;
    for (var stop = 0u; stop < STOPS; stop++) {
        let on_line = sun_line_place(layer, cloudscape.place_m, cloudscape.to_sun, cell_share(stop, STOPS));
        let apart = on_line.xy + vec2f(layer.shear * square(1.0 - on_line.z), 0.0) - place;
        nearest = min(nearest, length(apart - round(apart)));
    }
    return nearest * layer.tile_m;
}

// Holds the map below the threshold on the sun's line, or above it, and lets go with distance at the map's own slope.
fn steered(layer: CloudLayer, place: vec2f, rising: f32) -> f32 {
    // In standard deviations: how far past the threshold it is held, and from how far short of it that fades in.
    const HELD = 2.2;
    const FADING = 6.0;
    // The share of the map's own relief that the hold keeps, so that its outline is ragged.
    const RAGGED = 0.35;
    // A veil spreads wider, or it would be a blot on the sun.
    const VEIL_SLOPE = 0.45;
    let side = sign(layer.at_sun);
    let excess = side * (rising - layer.threshold);
    let away =
        sun_line_distance_m(layer, place) * layer.map_slope_per_m * select(1.0, VEIL_SLOPE, layer.is_sun_veil == 1u);
    let least =
        HELD - FADING * (1.0 - abs(layer.at_sun)) - away * (1.0 - RAGGED * tanh(clamp(side * rising, -4.0, 4.0)));
    return rising + side * max(least - excess, 0.0);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let layer = cloud_layer(id.z);
    let straight = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(cloud_weather_out));
    let bend_cells = vec2f(layer.cells * 0.7);
    let bend = vec2f(flow_noise(layer, straight, bend_cells, 20u), flow_noise(layer, straight, bend_cells, 21u));
    let place = straight + bend * (MAP_BEND / layer.cells);
    var outflow = 0.0;
    if HAS_ANVILS && layer.anvil > 0.0 {
        outflow = outflow_at(id.z, place);
    }
    var rising = rising_at(id.z, place, 8u) + layer.cellularity * cell_noise(layer, place);
    if IS_STEERED {
        rising = steered(layer, straight, rising);
    }
    textureStore(cloud_weather_out, id.xy, id.z, vec4f(rising, bend.x, outflow, 0.0));
}
