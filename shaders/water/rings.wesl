// What rain does to water: rings where they can be seen, and roughness where they cannot. Its numbers are set by eye.

import package::base::math::{GOLDEN_RAD, GOLDEN_SHARE, TAU, along_axis, heading_of, off_axis, square, unit_circle};
import package::base::random::{hash_cell, scramble, unit_float, unit_triple};
import package::media::precipitation::{rain_mm_h_at, rainfall};
import package::terrain::land::land;
import package::water::cascades::left_by_shutter;
import package::water::facets::Facets;

// Rings lie on so many lattices. Each cell holds at most one at a time.
const RING_LATTICES = 8u;
const RING_CELL_M = 0.42;
// The clock's period holds 2 to this power of their lives.
const RING_LIFE_BITS = 8u;
const RING_REACH_M = 0.16;
const RING_WAVELENGTH_M = 0.026;
const RING_SLOPE = 0.3;
const RIPPLE_PERIOD_S = 0.12;
const PIXELS_PER_WAVE = 2.6;
const MOST_WIDENING = 9.0;
// Half of the cells have a ring at this rate.
const HALF_RINGED_MM_H = 3.0;
// Along each axis, the slope variance of all the rings with every cell full; and that of the smaller drops, at 1 mm/h.
const RINGS_VARIANCE = 0.0022;
const PATTER_VARIANCE = 0.00012;
const PATTER_EXPONENT = 0.9;

fn ring_slope(point_m: vec2f, lattice: u32, ringed_share: f32, widening: f32) -> vec2f {
    // In wavelengths, how far a train of ripples reaches to each side of its crest.
    const TRAIN_WAVES = 1.1;
    let axis = unit_circle(GOLDEN_RAD * f32(lattice));
    let place = along_axis(point_m + land.camera_m, axis) / RING_CELL_M + GOLDEN_SHARE * f32(lattice);
    let cell = hash_cell(vec3u(bitcast<vec2u>(vec2i(floor(place))), lattice), land.seed);
    let clock = rainfall.clock + cell;
    let age = unit_float(clock << RING_LIFE_BITS);
    let bits = scramble(cell + (clock >> (32u - RING_LIFE_BITS)));
    let draws = unit_triple(bits);
    let reach_m = RING_REACH_M * mix(0.45, 1.0, draws.z);
    let offset_m = (fract(place) - 0.5) * RING_CELL_M - (draws.xy - 0.5) * (RING_CELL_M - 2.4 * reach_m);
    let past = (length(offset_m) - reach_m * sqrt(age)) / (RING_WAVELENGTH_M * max(mix(0.6, 1.0, age), widening));
    let presence = saturate(10.0 * (1.0 - unit_float(scramble(bits)) / max(ringed_share, 1e-6)));
    // Nothing may be left at the cell's edge.
    let within = saturate((0.5 - max(abs(fract(place).x - 0.5), abs(fract(place).y - 0.5))) * 12.0);
    let strength =
        RING_SLOPE * within * presence * (1.0 - age) * smoothstep(0.0, 0.04, age) * exp(-square(past / TRAIN_WAVES));
    return off_axis(heading_of(offset_m), axis) * (strength * sin(TAU * past));
}

// `length_m` is the footprint's longer side.
fn rained_on(dry: Facets, point_m: vec3f, height_m: f32, heading: vec2f, length_m: f32) -> Facets {
    let rain_mm_h = rain_mm_h_at(point_m.xy, height_m);
    let ringed_share = rain_mm_h / (rain_mm_h + HALF_RINGED_MM_H);
    // A ring that is finer than the pixels is drawn wider and fainter, up to a limit.
    let widening = PIXELS_PER_WAVE * length_m / RING_WAVELENGTH_M;
    let shown = inverseSqrt(max(widening, 1.0)) * (1.0 - smoothstep(0.4, 1.0, widening / MOST_WIDENING))
        * left_by_shutter(TAU / RIPPLE_PERIOD_S);
    var facets = dry;
    var lattice = select(RING_LATTICES, 0u, shown > 0.0);
    while lattice < RING_LATTICES {
        facets.slope += shown * along_axis(ring_slope(point_m.xy, lattice, ringed_share, widening), heading);
        lattice++;
    }
    facets.variance +=
        RINGS_VARIANCE * ringed_share * (1.0 - shown * shown) + PATTER_VARIANCE * pow(rain_mm_h, PATTER_EXPONENT);
    return facets;
}
