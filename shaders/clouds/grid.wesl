// A cloud that is given on a grid.

// Its extinction over the largest, with east changing fastest and up slowest.
var<storage> cloud_grid: array<f32>;
var<uniform> cloud_grid_cells: vec3u;

override HAS_CLOUD_GRID: bool;

// `place` runs from 0 to 1 across the grid, whose values stand at the middles of its cells.
fn grid_share(place: vec3f) -> f32 {
    let last = cloud_grid_cells - 1u;
    let point = clamp(place * vec3f(cloud_grid_cells) - 0.5, vec3f(0.0), vec3f(last));
    var share = 0.0;
    for (var index = 0u; index < 8u; index++) {
        let corner = vec3u(index, index >> 1u, index >> 2u) & vec3u(1u);
        let cell = min(vec3u(point) + corner, last);
        let weights = mix(1.0 - fract(point), fract(point), vec3f(corner));
        let value = cloud_grid[(cell.z * cloud_grid_cells.y + cell.y) * cloud_grid_cells.x + cell.x];
        share += value * (weights.x * weights.y * weights.z);
    }
    return share;
}
