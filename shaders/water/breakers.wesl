// The waves that break, now and at the last few ticks of the clock. Foam lingers where they did,
// though no frame depends on another.

import package::water::cascades::sea;

const BREAKING_CASCADE = 1u;
// Four instants to each.
const BREAKER_LAYERS = 4u;
// In the clock's units, of which a second has 65,536.
const FOAM_TICK = 32768u;

// Lines that the transform is working on, then the breakers.
@argument var<storage, read_write> water_rows: array<vec4f>;

// Instant 0 is now.
fn remembered_clock(instant: u32) -> u32 {
    return select((sea.clock / FOAM_TICK + 1u - instant) * FOAM_TICK, sea.clock, instant == 0u);
}
