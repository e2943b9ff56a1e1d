// The slides of the layers that are tried, to put the sun in a gap, behind a cloud or at an edge.

import package::base::math::{GOLDEN_RAD, HALF_PI, square, unit_circle};
import package::base::sampling::cell_share;

// What the sun is to be.
const CLEAR_SUN = 0u;
const HIDDEN_SUN = 1u;
const EDGE_SUN = 2u;
// They lie on a spiral. Near an edge, more are then tried along a line across it.
const TRIED_SLIDES = 2048u;
const TRIED_NUDGES = 256u;

struct SlideSearch {
    wanted: u32,
    // The sun is to be as it is wanted within this distance too, or else so near to both a gap and a cloud.
    margin_m: f32,
}

@argument var<uniform> slide_search: SlideSearch;
// The best slide and the best nudge. Of those that are as good, the first is kept.
@argument var<storage, read_write> slide_picks: array<atomic<u32>>;

// `merit` is from 0 to 1, and counts in so many grades. `side` is from 0 to 3.
fn ranked(merit: f32, grades: f32, number: u32, side: u32) -> u32 {
    return (u32(min(merit * grades, grades - 1.0)) << 20u) | ((0xffffu - number) << 4u) | side;
}

fn picked_number(pick: u32) -> u32 {
    return 0xffffu - ((pick >> 4u) & 0xffffu);
}

fn tried_slide_m(number: u32) -> vec2f {
    let count = f32(number);
    return unit_circle(GOLDEN_RAD * count) * (slide_search.margin_m * (0.6 * sqrt(count) + square(count / 128.0)));
}

fn aside_m(side: u32) -> vec2f {
    return unit_circle(HALF_PI * f32(side)) * slide_search.margin_m;
}

fn nudged_slide_m(pick: u32, nudge: u32) -> vec2f {
    return tried_slide_m(picked_number(pick)) + aside_m(pick & 3u) * (2.0 * cell_share(nudge, TRIED_NUDGES) - 1.0);
}

fn picked_slide_m() -> vec2f {
    let pick = atomicLoad(&slide_picks[0]);
    if slide_search.wanted == EDGE_SUN {
        return nudged_slide_m(pick, picked_number(atomicLoad(&slide_picks[1])));
    }
    return tried_slide_m(picked_number(pick));
}
