// Advances the wave spectrum to this instant and takes it to space with an inverse Fourier
// transform: first across the wind, then along it.
// The layers after the cascades hold the breaking waves of the last few seconds.

import package::base::constants::{CASCADES, MOST_WAVES};
import package::base::fourier::{Sixteen, inverse_fourier, rotated};
import package::base::math::{PI, TAU, heading_of, off_axis, unit_circle};
import package::base::random::unit_float;
import package::water::breakers::{BREAKING_CASCADE, remembered_clock, water_rows};
import package::water::cascades::{WAVE_TEXELS, cascade_steadiness, sea};
import package::water::spectrum::{Wave, wave_index, wavenumber_rad_m};

var<storage> water_spectrum: array<Wave>;
var water_level_out: texture_storage_2d_array<rgba32float, write>;

override IS_ALONG_WIND: bool;

// Water bunches up under a crest. At 1 a wave is Gerstner's; the rest stands for what longer waves add.
const CHOPPINESS = 2.4;
// It is never squeezed to less than this share.
const LEAST_STRETCH = 0.4;
// The wider troughs would lower the mean level by about this much, for each unit of choppiness, height and slope.
const TROUGH_LOWERING = 0.55;
// A wave breaks where it is both high and steep, just ahead of its crest: the weight of its slope over its height.
const BREAKING_LEAD = 0.6;

// A line is a square of this side. A thread transforms one of its columns, and then one of its rows.
const RADIX = 16u;
const LINES_PER_GROUP = 2u;

// Two complex numbers each: slope along + i slope across, and height + i shift along.
var<workgroup> lines: array<array<vec4f, WAVE_TEXELS>, LINES_PER_GROUP>;
var<private> own_line: u32;

fn wave_at(wave: Wave, clock: u32) -> vec2f {
    // The product wraps around, so the phase is exact at any time.
    return off_axis(wave.height_m, unit_circle(PI - TAU * unit_float(wave.turns * clock)));
}

fn spectrum_now(cell: vec2u, layer: u32) -> vec4f {
    let cascade = select(layer, BREAKING_CASCADE, layer >= CASCADES);
    let k = wavenumber_rad_m(cell, cascade);
    let heading = heading_of(k);
    var sum = vec4f(0.0);
    let pair =
        array(water_spectrum[wave_index(cell, cascade)], water_spectrum[wave_index(WAVE_TEXELS - cell, cascade)]);
    var slot = 0u;
    while slot < select(1u, 4u, layer >= CASCADES) {
        let clock = select(sea.clock, remembered_clock(4u * (layer - CASCADES) + slot), layer >= CASCADES);
        // With its opposite's conjugate, each wave is real in space.
        let height = wave_at(pair[0], clock) + wave_at(pair[1], clock) * vec2f(1.0, -1.0);
        if layer < CASCADES {
            sum = vec4f(off_axis(height, vec2f(-k.y, k.x)), height * (1.0 - heading.x));
        } else {
            let breaking = off_axis(height, normalize(vec2f(1.0, -BREAKING_LEAD * heading.x))) * sqrt(length(k));
            let paired = select(breaking, vec2f(-breaking.y, breaking.x), slot % 2u == 1u);
            sum += select(vec4f(paired, 0.0, 0.0), vec4f(0.0, 0.0, paired), slot >= 2u);
        }
        slot++;
    }
    return sum;
}

fn along_line(place: f32) -> vec4f {
    let first = bitcast<u32>(i32(floor(place)));
    return mix(lines[own_line][first % WAVE_TEXELS], lines[own_line][(first + 1u) % WAVE_TEXELS], fract(place));
}

// The water that its shift has carried to a texel. Crests come out narrow and troughs wide.
fn sharpened(index: u32, cascade: u32) -> vec4f {
    let scale = sea.cascades[cascade];
    let texels_per_m = CHOPPINESS * f32(WAVE_TEXELS) / scale.size_m;
    var source = f32(index);
    for (var turn = 0u; turn < 3u; turn++) {
        source = f32(index) - along_line(source).w * texels_per_m;
    }
    let wave = along_line(source);
    let stretch = max(1.0 + (along_line(source + 0.5).w - along_line(source - 0.5).w) * texels_per_m, LEAST_STRETCH);
    let slope = vec2f(wave.x / stretch, wave.y);
    let lift_m = TROUGH_LOWERING * CHOPPINESS * scale.height_deviation_m * sqrt(scale.slope_variance);
    // What the shutter averages out stays in the square, as roughness.
    return vec4f(vec3f(slope, wave.z + lift_m) * cascade_steadiness(cascade), dot(slope, slope));
}

// The middle half of each line starts empty. This is the place of each wavenumber that is not.
fn filled_index(count: u32) -> u32 {
    return count + select(0u, WAVE_TEXELS - 2u * MOST_WAVES, count >= MOST_WAVES);
}

@compute @workgroup_size(16, 2)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let thread = id.x;
    let layer = id.z;
    let line = select(filled_index(id.y), id.y, IS_ALONG_WIND);
    own_line = id.y % LINES_PER_GROUP;
    var values: Sixteen;
    for (var count = 0u; count < 2u * MOST_WAVES / RADIX; count++) {
        let row = filled_index(RADIX * count) / RADIX;
        if IS_ALONG_WIND {
            values[row] = water_rows[wave_index(vec2u(RADIX * row + thread, line), layer)];
        } else {
            values[row] = spectrum_now(vec2u(line, RADIX * row + thread), layer);
        }
    }
    values = inverse_fourier(values);
    for (var row = 0u; row < RADIX; row++) {
        let twiddle_turns = f32(row * thread) / f32(WAVE_TEXELS) - f32(2u * row * thread > WAVE_TEXELS);
        lines[own_line][RADIX * row + thread] = rotated(values[row], unit_circle(TAU * twiddle_turns));
    }
    workgroupBarrier();
    for (var column = 0u; column < RADIX; column++) {
        values[column] = lines[own_line][RADIX * thread + column];
    }
    values = inverse_fourier(values);
    workgroupBarrier();
    for (var row = 0u; row < RADIX; row++) {
        let index = RADIX * row + thread;
        if IS_ALONG_WIND && layer < CASCADES {
            lines[own_line][index] = values[row];
        } else {
            water_rows[wave_index(select(vec2u(line, index), vec2u(index, line), IS_ALONG_WIND), layer)] = values[row];
        }
    }
    workgroupBarrier();
    var index = thread;
    while IS_ALONG_WIND && layer < CASCADES && index < WAVE_TEXELS {
        textureStore(water_level_out, vec2u(index, line), layer, sharpened(index, layer));
        index += RADIX;
    }
}
