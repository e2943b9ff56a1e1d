// The weather map of each layer at this instant: how moist the air is over each point.
// Its noise turns in place, so clouds grow and dissolve while its statistics stay the same.

import package::base::math::{PI, TAU, square, unit_circle};
import package::base::random::{hash_cell, scramble, unit_float, unit_triple};
import package::base::sampling::cell_share;
import package::clouds::layer::{CLOUD_LAYERS, CloudLayer, MAP_M, cloud_layer, cloudscape, layer_index};
import package::clouds::shape::{HAS_ANVILS, HAS_WEATHER_SYSTEMS, smooth_min};
import package::clouds::sun_line::sun_line_place;

var cloud_weather_out: texture_storage_2d_array<rgba16float, write>;

// The map is made a second time, once the threshold is known, to put cloud on the sun's line or keep it off.
override IS_STEERED: bool;
override HAS_CLOUD_STREETS: bool;

const STREET_STRENGTH = 1.2;
// Along a side of the map, in its coarsest octave. Each next one has this many times more.
const COARSEST_CELLS = 2.0;
const OCTAVE_RATIO = 1.93;
// Turns of that octave in the weather's period. Smaller eddies turn faster, as their size to the power of 2/3.
const COARSEST_TURNS = 24.0;

// A unit vector that turns at its own whole number of turns per period.
fn turning(cell: vec2i, cells: vec2i, salt: u32, clock: u32) -> vec2f {
    // Whole numbers from here on, as the least change of a rate would give other clouds on another adapter.
    let turns = u32(round(COARSEST_TURNS * pow(f32(cells.y) / COARSEST_CELLS, 2.0 / 3.0)));
    let bits = hash_cell(vec3u(vec2u(((cell % cells) + cells) % cells), 0u), salt);
    let rate = i32(turns * (255u + 2u * (bits & 255u)) / 510u) * (i32((bits >> 7u) & 2u) - 1);
    return unit_circle(TAU * unit_float(bits + u32(rate) * clock) - PI);
}

// Gradient noise with a variance of about 1.
fn flow_noise(layer: CloudLayer, place: vec2f, frequency: vec2f, salt: u32) -> f32 {
    let cells = max(round(frequency), vec2f(2.0));
    let point = (place + unit_triple(scramble(salt + layer.seed)).xy) * cells;
    let t = fract(point);
    let blend = t * t * t * (10.0 + t * (6.0 * t - 15.0));
    var sum = 0.0;
    for (var index = 0; index < 4; index++) {
        let corner = vec2i(index & 1, index >> 1u);
        let weights = mix(1.0 - blend, blend, vec2f(corner));
        let gradient =
            turning(vec2i(floor(point)) + corner, vec2i(cells), layer.seed + salt * 0x632be5abu, layer.clock);
        sum += dot(gradient, t - vec2f(corner)) * weights.x * weights.y;
    }
    return 4.4 * sum;
}

fn moisture_at(index: u32, place: vec2f) -> f32 {
    let layer = cloud_layer(index);
    var moisture = 0.0;
    for (var octave = 0u; octave < 8u; octave++) {
        let frequency = COARSEST_CELLS * pow(OCTAVE_RATIO, f32(octave));
        // The wind lines clouds up in streets, and leaves the smallest and the largest patches round.
        let drawn_out = pow(layer.stretch, saturate(min(f32(octave) / 4.0, (7.5 - f32(octave)) / 2.5)));
        let strength = cloudscape.layers[layer_index(index)].octaves[octave / 4u][octave % 4u];
        moisture += strength * flow_noise(layer, place, vec2f(frequency / drawn_out, frequency), octave);
    }
    if HAS_CLOUD_STREETS {
        // Rolls of air wander, and take the place of much of the rest.
        const WANDER_TURNS = 0.22;
        const REPLACED = 0.55;
        let wander = flow_noise(layer, place, vec2f(7.0, 13.0), 22u);
        let roll = cos(TAU * fract(dot(place, layer.streets.yz) + WANDER_TURNS * wander) - PI);
        moisture = moisture * (1.0 - REPLACED * layer.streets.x) + STREET_STRENGTH * layer.streets.x * roll;
    }
    return smooth_min(moisture, layer.plateau, 0.8);
}

// The moisture of the nearest storms: in their towers, and in their anvils, which stream downwind.
// Both are greatest at the same point, so each anvil stands on its tower.
fn storms_at(layer: CloudLayer, place: vec2f) -> vec2f {
    const STORMS = 4;
    const STRENGTH = 3.6;
    // Moisture falls by 1 in these distances: from a tower's middle, and across an anvil.
    const FALLS_M = vec2f(1500.0, 3600.0);
    const DOWNWIND = 0.45;
    let point = place * f32(STORMS);
    var most = vec2f(-9.0);
    for (var index = 0; index < 9; index++) {
        let cell = vec2i(floor(point)) + vec2i(index % 3, index / 3) - 1;
        let life = turning(cell, vec2i(STORMS), layer.seed + 11u, layer.clock);
        let seat = unit_triple(hash_cell(vec3u(vec2u(cell + STORMS) % u32(STORMS), 1u), layer.seed));
        let apart_m = (point - vec2f(cell) - 0.15 - 0.7 * seat.xy) * (MAP_M / f32(STORMS));
        let reach_m = length(vec3f(apart_m, FALLS_M.x));
        let reaches = vec2f(reach_m, (reach_m - DOWNWIND * apart_m.x) / layer.anvil) / FALLS_M;
        most = max(most, STRENGTH + seat.z + 0.7 * life.x - reaches);
    }
    return most;
}

// Fronts and swirls: each octave is carried by the eddies of those before it. They are too large to change in a film.
fn systems_at(straight: vec2f) -> vec4f {
    const COARSEST_SYSTEMS = 4.0;
    const GAIN = 0.72;
    const CARRIED = 0.13;
    var layer = cloud_layer(0u);
    layer.clock = 0u;
    var place = straight;
    var sum = vec3f(0.0);
    for (var octave = 0u; octave < 7u; octave++) {
        let cells = vec2f(COARSEST_SYSTEMS * pow(OCTAVE_RATIO, f32(octave)));
        let eddy = vec2f(flow_noise(layer, place, cells, 30u + octave), flow_noise(layer, place, cells, 40u + octave));
        place += eddy * (CARRIED * pow(GAIN, f32(octave)) / cells);
        sum += vec3f(flow_noise(layer, place, cells, 50u + octave), eddy) * pow(GAIN, f32(octave));
    }
    return vec4f(sum * sqrt(1.0 - GAIN * GAIN), 0.0);
}

// From a place on the map to the nearest that the sun's line reads, on any repeat of the map.
fn sun_line_distance_m(layer: CloudLayer, place: vec2f) -> f32 {
    const STOPS = 32u;
    var nearest = 1.0;
    for (var stop = 0u; stop < STOPS; stop++) {
        let on_line = sun_line_place(layer, cloudscape.place_m, cloudscape.to_sun, cell_share(stop, STOPS));
        let apart = on_line.xy + vec2f(layer.shear * square(1.0 - on_line.z), 0.0) - place;
        nearest = min(nearest, length(apart - round(apart)));
    }
    return nearest * layer.map_m;
}

// Holds the map below the threshold on the sun's line, or above it, and lets go with distance.
fn steered(layer: CloudLayer, place: vec2f, moisture: f32) -> f32 {
    // In standard deviations: how far past the threshold it is held, and from how far short of it that fades in.
    const HELD = 3.2;
    const FADING = 7.0;
    // It lets go by 1 in this share of the width of the largest shapes, or in a texel or two if that is more.
    const EASING = 0.35;
    const LEAST_EASING_M = 400.0;
    let side = sign(layer.at_sun);
    let away = sun_line_distance_m(layer, place) / max(EASING * layer.widths_m.x, LEAST_EASING_M);
    let least = HELD - FADING * (1.0 - abs(layer.at_sun)) - away;
    return moisture + side * max(least - side * (moisture - layer.threshold), 0.0);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // The bend turns about once in this many widths of the largest shapes.
    const BEND_WIDTHS = 10.0;
    // Small clouds stand between storms, at this moisture.
    const BETWEEN_STORMS = -1.4;
    let straight = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(cloud_weather_out));
    if HAS_WEATHER_SYSTEMS && id.z == CLOUD_LAYERS {
        textureStore(cloud_weather_out, id.xy, id.z, systems_at(straight));
        return;
    }
    let layer = cloud_layer(id.z);
    let cells = vec2f(layer.map_m / (BEND_WIDTHS * layer.widths_m.x));
    let bend = vec2f(flow_noise(layer, straight, cells, 20u), flow_noise(layer, straight, cells, 21u));
    let place = straight + bend * layer.bend;
    var moisture = vec2f(moisture_at(id.z, place));
    if HAS_ANVILS && layer.anvil > 0.0 {
        moisture = moisture * vec2f(1.0, 0.5) + max(storms_at(layer, place), vec2f(BETWEEN_STORMS, -9.0));
    }
    if IS_STEERED {
        moisture = vec2f(steered(layer, straight, moisture.x), steered(layer, straight, moisture.y));
    }
    textureStore(cloud_weather_out, id.xy, id.z, vec4f(moisture.x, bend, moisture.y));
}
