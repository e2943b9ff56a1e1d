// Advances the wave spectrum to this instant and takes it to space with an inverse Fourier
// transform: pass 0 along rows, pass 1 along columns. A workgroup does one line.

import package::base::math::{PI, TAU, unit_circle};
import package::base::random::unit_float;
import package::base::sampling::pass_number;
import package::water::waves::{WAVE_TEXELS, sea};

// By cascade and wavenumber: a wave's complex height at time 0, and its turns per period.
struct Wave {
    height_m: vec2f,
    turns: u32,
}

var<storage> water_spectrum: array<Wave>;
var<storage, read_write> water_rows: array<vec4f>;
var water_level_out: texture_storage_2d_array<rgba32float, write>;

// Two complex numbers each: slope along + i slope across, and height.
var<workgroup> line: array<vec4f, WAVE_TEXELS>;

fn rotated(pair: vec4f, turn: vec2f) -> vec4f {
    return pair * turn.x + vec4f(-pair.y, pair.x, -pair.w, pair.z) * turn.y;
}

fn wave_index(cell: vec2u, cascade: u32) -> u32 {
    return (cascade * WAVE_TEXELS + cell.y % WAVE_TEXELS) * WAVE_TEXELS + cell.x % WAVE_TEXELS;
}

fn wave_now(cell: vec2u, cascade: u32) -> vec2f {
    let wave = water_spectrum[wave_index(cell, cascade)];
    // The product wraps around, so the phase is exact at any time.
    return rotated(wave.height_m.xyxy, unit_circle(PI - TAU * unit_float(wave.turns * sea.clock))).xy;
}

fn spectrum_now(cell: vec2u, cascade: u32) -> vec4f {
    // With its opposite's conjugate, each wave is real in space.
    let height = wave_now(cell, cascade) + wave_now(WAVE_TEXELS - cell, cascade) * vec2f(1.0, -1.0);
    let signed_cell = vec2f((cell + WAVE_TEXELS / 2u) % WAVE_TEXELS) - f32(WAVE_TEXELS / 2u);
    let k = signed_cell * (TAU / sea.sizes_m[cascade]);
    return vec4f(rotated(height.xyxy, vec2f(-k.y, k.x)).xy, height);
}

@compute @workgroup_size(128)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let cascade = group.z;
    for (var side = 0u; side < 2u; side++) {
        let index = 2u * thread + side;
        var value: vec4f;
        if pass_number == 0u {
            value = spectrum_now(vec2u(index, group.y), cascade);
        } else {
            value = water_rows[wave_index(vec2u(group.y, index), cascade)];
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
    // The last stage left these two with this thread.
    for (var side = 0u; side < 2u; side++) {
        let index = thread + side * (WAVE_TEXELS / 2u);
        let value = line[index];
        if pass_number == 0u {
            water_rows[wave_index(vec2u(index, group.y), cascade)] = value;
        } else {
            textureStore(water_level_out, vec2u(group.y, index), cascade, vec4f(value.xyz, dot(value.xy, value.xy)));
        }
    }
}
