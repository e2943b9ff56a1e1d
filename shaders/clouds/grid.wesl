// A cloud that is given on a grid.

import package::clouds::layer::CloudLayer;

// Of each grid in turn: its extinction over the largest, with east changing fastest and up slowest.
var<storage> cloud_grid: array<f32>;

override HAS_CLOUD_GRID: bool;

// `place` runs from 0 to 1 across the grid, whose values stand at the middles of its cells.
fn grid_share(layer: CloudLayer, place: vec3f) -> f32 {
    let cells = layer.grid.xyz;
    let last = cells - 1u;
    let point = clamp(place * vec3f(cells) - 0.5, vec3f(0.0), vec3f(last));
    var share = 0.0;
    for (var index = 0u; index < 8u; index++) {
        let corner = vec3u(index, index >> 1u, index >> 2u) & vec3u(1u);
        let cell = min(vec3u(point) + corner, last);
        let weights = mix(1.0 - fract(point), fract(point), vec3f(corner));
        let value = cloud_grid[layer.grid.w + (cell.z * cells.y + cell.y) * cells.x + cell.x];
        share += value * (weights.x * weights.y * weights.z);
    }
    return share;
}
