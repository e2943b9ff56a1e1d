// Turns the rays through each habit of crystal into one layer's phase function, by the direction of view.

import package::base::math::{HALF_PI, PI, TAU, off_axis, unit_circle};
import package::base::sampling::{bilinear_cell, cell_share, node_step};
import package::base::spectrum::{Spectrum, grey, luminance_of, over};
import package::base::world::key_light;
import package::clouds::halo_sums::{
    COLUMNS, HALO_LEVELS, HALO_RINGS, HALO_SIDE, PLATES, UNITS_PER_RAY, map_cell, ring_cell,
};

var<storage> tumbling_sums: array<array<vec4u, 2>>;
var<storage> plate_sums: array<array<vec4u, 2>>;
var<storage> column_sums: array<array<vec4u, 2>>;
var<uniform> crystal_shares: vec3f;
var haloes_out: texture_storage_2d_array<rgba16float, write>;

override HAS_LEVEL_CRYSTALS: bool;

// A finer map counts where it stands out from the coarser by this many times its noise.
const SURE_DEVIATIONS = 3.0;
// About what one ray adds to a cell.
const USUAL_UNITS = 0.4 * UNITS_PER_RAY;

fn spectrum_of(sums: array<vec4u, 2>) -> Spectrum {
    return Spectrum(vec4f(sums[0]), vec4f(sums[1]));
}

fn sums_in(habit: u32, cell: u32) -> Spectrum {
    if habit == PLATES {
        return spectrum_of(plate_sums[cell]);
    }
    return spectrum_of(column_sums[cell]);
}

// Both sides of the light together.
fn cell_sr(level: u32, row: f32) -> f32 {
    let side_rad = PI / f32(HALO_SIDE >> level);
    return 4.0 * side_rad * sin(0.5 * side_rad) * sin((row + 0.5) * side_rad);
}

// Units for each steradian.
fn mapped_density(habit: u32, level: u32, place: vec2f) -> Spectrum {
    let side = HALO_SIDE >> level;
    let cell = bilinear_cell(place * f32(side) - 0.5, vec2u(side));
    var sum = grey(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let texel = vec2u(cell.indices[corner] % side, cell.indices[corner] / side);
        sum += sums_in(habit, map_cell(level, texel)) * (cell.weights[corner] / cell_sr(level, f32(texel.y)));
    }
    return sum;
}

fn mapped_phase(habit: u32, place: vec2f) -> Spectrum {
    var density = mapped_density(habit, HALO_LEVELS - 1u, place);
    for (var coarser = HALO_LEVELS - 1u; coarser > 0u; coarser--) {
        let finer = mapped_density(habit, coarser - 1u, place);
        let area_sr = cell_sr(coarser - 1u, place.y * f32(HALO_SIDE >> (coarser - 1u)) - 0.5);
        let rays = vec2f(luminance_of(density), luminance_of(finer)) * (area_sr / USUAL_UNITS);
        let deviations = abs(rays.y - rays.x) * inverseSqrt(max(rays.x, rays.y) + 1.0);
        density += (finer - density) * smoothstep(0.5, 1.5, deviations / SURE_DEVIATIONS);
    }
    return over(density, sums_in(habit, 0u));
}

fn ring_phase(direction: vec3f, light: vec3f) -> Spectrum {
    const TAPS = 3u;
    let turn_rad = 2.0 * atan2(distance(direction, light), length(direction + light));
    let step = node_step((turn_rad / PI * f32(HALO_RINGS) - 1.0) / f32(HALO_RINGS - 1u), HALO_RINGS);
    var sum = grey(0.0);
    for (var tap = 0u; tap < TAPS; tap++) {
        let ring = min(step.index + tap, HALO_RINGS - 1u);
        let ring_sr = TAU * PI / f32(HALO_RINGS) * sin(PI * cell_share(ring, HALO_RINGS));
        sum += spectrum_of(tumbling_sums[ring_cell(ring)])
            * (0.5 * vec3f(1.0 - step.onward, 1.0, step.onward)[tap] / ring_sr);
    }
    return over(sum, spectrum_of(tumbling_sums[0]));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // It fits a half-precision float.
    const BRIGHTEST = 6e4;
    let place = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(haloes_out));
    let altitude = unit_circle(PI * place.y - HALF_PI);
    let direction = vec3f(altitude.x * off_axis(unit_circle(PI * place.x), key_light().heading), altitude.y);
    var phase = ring_phase(direction, key_light().direction) * crystal_shares.x;
    if HAS_LEVEL_CRYSTALS {
        for (var habit = PLATES; habit <= COLUMNS; habit++) {
            if crystal_shares[habit] > 0.0 {
                phase += mapped_phase(habit, place) * crystal_shares[habit];
            }
        }
    }
    textureStore(haloes_out, id.xy, 0, min(phase[0], vec4f(BRIGHTEST)));
    textureStore(haloes_out, id.xy, 1, min(phase[1], vec4f(BRIGHTEST)));
}
