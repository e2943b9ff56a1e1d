// The light that each cell's paths have found. It is summed in 64-bit whole numbers, so their order does not matter.

import package::base::random::{scramble, unit_float};
import package::base::spectrum::LUMINANCE;

// Red, green and blue; and the luminance of the even paths less that of the odd ones, which shows their noise.
const SUMS_PER_CELL = 4u;
const UNITS_PER_CD_M2 = 4194304.0;
const WORD = 4294967296.0;

// The tracer's counters come first: the number of the next path; the last pass that had work; and for even and odd
// passes, how many walks are waiting and how many of those have been taken.
const NEXT_PATH = 0u;
const LAST_BUSY_PASS = 1u;
const WAITING_WALKS = 2u;
const TAKEN_WALKS = 4u;
const PATH_COUNTERS = 8u;

// After the counters, the low word of each sum and then its high word.
var<storage, read_write> path_sums: array<atomic<u32>>;
var<uniform> paths_per_cell: u32;

// The path tracer has found the light, and `expose/media` gives only the layers and what hides the stars.
override IS_PATH_TRACED: bool;

fn negated(words: vec2u) -> vec2u {
    return vec2u(~words.x + 1u, ~words.y + u32(words.x == 0u));
}

fn add_to_sums(half_cell: u32, radiance: vec3f) {
    let values = vec4f(radiance, dot(radiance, LUMINANCE) * (1.0 - 2.0 * f32(half_cell % 2u)));
    // Rounding at random loses no light, however faint.
    let units = abs(values) * UNITS_PER_CD_M2 + unit_float(scramble(bitcast<u32>(radiance.g)));
    for (var part = 0u; part < SUMS_PER_CELL; part++) {
        let high = floor(units[part] / WORD);
        let size = vec2u(u32(units[part] - high * WORD), u32(high));
        let words = select(size, negated(size), values[part] < 0.0);
        let at = PATH_COUNTERS + 2u * (half_cell / 2u * SUMS_PER_CELL + part);
        let carry = u32(atomicAdd(&path_sums[at], words.x) > ~words.x);
        if words.y + carry != 0u {
            atomicAdd(&path_sums[at + 1u], words.y + carry);
        }
    }
}

// Per path.
fn traced_means(cell: u32) -> vec4f {
    var means: vec4f;
    for (var part = 0u; part < SUMS_PER_CELL; part++) {
        let at = PATH_COUNTERS + 2u * (cell * SUMS_PER_CELL + part);
        let words = vec2u(atomicLoad(&path_sums[at]), atomicLoad(&path_sums[at + 1u]));
        let is_negative = words.y >> 31u == 1u;
        means[part] =
            dot(vec2f(select(words, negated(words), is_negative)), vec2f(1.0, WORD)) * select(1.0, -1.0, is_negative);
    }
    return means / (UNITS_PER_CD_M2 * f32(paths_per_cell));
}
