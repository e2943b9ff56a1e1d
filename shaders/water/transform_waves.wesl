// Advances the wave spectrum to this instant and takes it to space with an inverse Fourier
// transform: first across the wind, then along it. A workgroup does one line.
// The layers after the cascades hold the breaking waves of the last few seconds.

import package::base::math::{PI, TAU, heading_of, off_axis, unit_circle};
import package::base::random::unit_float;
import package::water::breakers::{BREAKING_CASCADE, remembered_clock, water_rows};
import package::water::cascades::{CASCADES, WAVE_TEXELS, cascade_steadiness, sea};
import package::water::spectrum::{Wave, wave_index, wavenumber_rad_m};

var<storage> water_spectrum: array<Wave>;
var water_level_out: texture_storage_2d_array<rgba32float, write>;

override IS_ALONG_WIND: bool;

// Water bunches up under a crest. At 1 a wave is Gerstner's; the rest stands for what longer waves add.
const CHOPPINESS = 2.4;

// Two complex numbers each: slope along + i slope across, and height + i shift along.
var<workgroup> line: array<vec4f, WAVE_TEXELS>;

fn rotated(pair: vec4f, turn: vec2f) -> vec4f {
    return pair * turn.x + vec4f(-pair.y, pair.x, -pair.w, pair.z) * turn.y;
}

fn wave_at(cell: vec2u, cascade: u32, clock: u32) -> vec2f {
    let wave = water_spectrum[wave_index(cell, cascade)];
    // The product wraps around, so the phase is exact at any time.
    return off_axis(wave.height_m, unit_circle(PI - TAU * unit_float(wave.turns * clock)));
}

// With its opposite's conjugate, each wave is real in space.
fn real_wave_at(cell: vec2u, cascade: u32, clock: u32) -> vec2f {
    return wave_at(cell, cascade, clock) + wave_at(WAVE_TEXELS - cell, cascade, clock) * vec2f(1.0, -1.0);
}

fn spectrum_now(cell: vec2u, layer: u32) -> vec4f {
    let cascade = select(layer, BREAKING_CASCADE, layer >= CASCADES);
    let k = wavenumber_rad_m(cell, cascade);
    let heading = heading_of(k);
    var sum = vec4f(0.0);
    for (var slot = 0u; slot < select(1u, 4u, layer >= CASCADES); slot++) {
        let clock = select(sea.clock, remembered_clock(4u * (layer - CASCADES) + slot), layer >= CASCADES);
        let height = real_wave_at(cell, cascade, clock);
        if layer < CASCADES {
            sum = vec4f(off_axis(height, vec2f(-k.y, k.x)), height * (1.0 - heading.x));
        } else {
            // A wave breaks where it is both high and steep, just ahead of its crest.
            let breaking = off_axis(height, normalize(vec2f(1.0, -0.6 * heading.x))) * sqrt(length(k));
            let paired = select(breaking, vec2f(-breaking.y, breaking.x), slot % 2u == 1u);
            sum += select(vec4f(paired, 0.0, 0.0), vec4f(0.0, 0.0, paired), slot >= 2u);
        }
    }
    return sum;
}

fn along_line(place: f32) -> vec4f {
    let first = bitcast<u32>(i32(floor(place)));
    return mix(line[first % WAVE_TEXELS], line[(first + 1u) % WAVE_TEXELS], fract(place));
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
    let stretch = max(1.0 + (along_line(source + 0.5).w - along_line(source - 0.5).w) * texels_per_m, 0.4);
    let slope = vec2f(wave.x / stretch, wave.y);
    // The wider troughs would lower the mean level by about this much.
    let lift_m = 0.55 * CHOPPINESS * scale.height_deviation_m * sqrt(scale.slope_variance);
    // What the shutter averages out stays in the square, as roughness.
    return vec4f(vec3f(slope, wave.z + lift_m) * cascade_steadiness(cascade), dot(slope, slope));
}

@compute @workgroup_size(128)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let layer = group.z;
    for (var side = 0u; side < 2u; side++) {
        let index = 2u * thread + side;
        var value: vec4f;
        if IS_ALONG_WIND {
            value = water_rows[wave_index(vec2u(index, group.y), layer)];
        } else {
            value = spectrum_now(vec2u(group.y, index), layer);
        }
        line[reverseBits(index) >> 24u] = value;
    }
    for (var span = 1u; span < WAVE_TEXELS; span *= 2u) {
        workgroupBarrier();
        let within = thread & (span - 1u);
        let first = 2u * thread - within;
        let even = line[first];
        let odd = rotated(line[first + span], unit_circle(PI * f32(within) / f32(span)));
        line[first] = even + odd;
        line[first + span] = even - odd;
    }
    workgroupBarrier();
    for (var index = thread; index < WAVE_TEXELS; index += WAVE_TEXELS / 2u) {
        let cell = select(vec2u(group.y, index), vec2u(index, group.y), IS_ALONG_WIND);
        if IS_ALONG_WIND && layer < CASCADES {
            textureStore(water_level_out, cell, layer, sharpened(index, layer));
        } else {
            water_rows[wave_index(cell, layer)] = line[index];
        }
    }
}
