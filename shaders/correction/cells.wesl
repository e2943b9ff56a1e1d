// What `final` quality does to the light of `standard`: a smooth gain and tint, found on a grid of cells from their
// paths.
// Cells that look alike share their paths, so the correction follows edges and adds no grain.

import package::base::math::square;
import package::base::spectrum::LUMINANCE;
import package::camera::rays::panorama_offset;

struct CellGrid {
    cells: vec2u,
    // The picture that it covers, in cells. The last cells may be cut short.
    extent: vec2f,
    cell_px: u32,
    // Whether that is a panorama; and whether it is not the camera's own picture, but one that is level and faces
    // north.
    wraps: u32,
    is_apart: u32,
    // 0 until the correction has been found.
    taps: u32,
}

var<uniform> cell_grid: CellGrid;
// For each cell: its tint and gain; and what it looks like, with its weight.
var corrections: texture_2d_array<f32>;

override IS_CORRECTED: bool;

// The cloud's opacity, the share of sky, and the logarithm of the luminance.
fn looks_of(radiance: vec3f, layers: vec4f) -> vec3f {
    return vec3f(layers.xy, log(max(dot(radiance, LUMINANCE), 1e-20)));
}

// How much another cell counts. It never reaches 0, so that a cell which is like no other still has neighbours.
// Among those that are alike, the brighter count for more, so that the gain keeps their light.
fn likeness(own: vec3f, theirs: vec3f) -> f32 {
    const TOLERANCES = vec3f(0.35, 0.3, 0.3);
    let apart = (theirs - own) / TOLERANCES;
    return exp(clamp(theirs.z - own.z, -8.0, 1.0)) / square(1.0 + dot(apart, apart));
}

// Past a panorama's seam it comes round again. Past any other edge it is the last cell.
fn cell_within(cell: vec2i) -> vec2i {
    let cells = vec2i(cell_grid.cells);
    let column = select(cell.x, (cell.x + cells.x) % cells.x, cell_grid.wraps == 1u);
    return clamp(vec2i(column, cell.y), vec2i(0), cells - 1);
}

// The cubic B-spline.
fn spline_weight(apart: vec2f) -> f32 {
    let outer = max(2.0 - abs(apart), vec2f(0.0));
    let inner = max(1.0 - abs(apart), vec2f(0.0));
    let weights = outer * outer * outer - 4.0 * inner * inner * inner;
    return weights.x * weights.y;
}

fn corrected(radiance: vec3f, layers: vec4f, pixel: vec2u, direction: vec3f) -> vec3f {
    var place = (vec2f(pixel) + 0.5) / f32(cell_grid.cell_px);
    if cell_grid.is_apart == 1u {
        place = (0.5 + panorama_offset(direction)) * cell_grid.extent;
    }
    let looks = looks_of(radiance, layers);
    var sum = vec4f(0.0, 0.0, 0.0, 1e-30);
    var total = 1e-30;
    for (var tap = 0u; tap < cell_grid.taps; tap++) {
        let cell = vec2i(floor(place - 1.5)) + vec2i(vec2u(tap % 4u, tap / 4u));
        let theirs = textureLoad(corrections, cell_within(cell), 1, 0);
        let weight = spline_weight(vec2f(cell) + 0.5 - place) * likeness(looks, theirs.xyz) * theirs.w;
        sum += weight * textureLoad(corrections, cell_within(cell), 0, 0);
        total += weight;
    }
    return (radiance + dot(radiance, LUMINANCE) * sum.rgb / total) * (sum.a / total);
}
