// Where the rays that have been traced through ice crystals went. They are summed in whole numbers, so their order does
// not matter.

const TUMBLING = 0u;
const PLATES = 1u;
const COLUMNS = 2u;

// Tumbling crystals have rings, by the angle turned through. Level ones have maps, each half as fine as the one before.
const HALO_RINGS = 1024u;
const HALO_SIDE = 512u;
const HALO_LEVELS = 4u;
const UNITS_PER_RAY = 512.0;

// Each cell has eight wavelengths. The first holds the total, and the rings or the maps follow.
fn ring_cell(ring: u32) -> u32 {
    return 1u + ring;
}

fn map_cell(level: u32, texel: vec2u) -> u32 {
    let side = HALO_SIDE >> level;
    return 1u + (HALO_SIDE * HALO_SIDE - side * side) / 3u * 4u + texel.y * side + texel.x;
}
