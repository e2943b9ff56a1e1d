// The coarse grid on which light is solved. The layers' grids are stacked in one texture.

import package::base::sampling::{node_coordinate, tiled};
import package::clouds::layer::{CLOUD_LAYERS, CloudLayer};

const GRID_LEVELS = 24u;
const STORED_DECAY = 0.35;

// The share of each cell that is cloud.
var cloud_cells: texture_3d<f32>;
// At the cells' lower and upper faces: exp(-STORED_DECAY * the optical depth toward the key light).
// Blending depths themselves would widen every shadow at each look-up.
var cloud_shade: texture_3d<f32>;
// Mean radiance in each cell: per lux of beam, per unit radiance from above, and from below.
// Alpha is the share that is cloud.
var cloud_light: texture_3d<f32>;

fn grid_side() -> u32 {
    return textureDimensions(cloud_shade).x;
}

fn cell_size_m(layer: CloudLayer) -> vec3f {
    return vec3f(vec2f(layer.tile_m / f32(grid_side())), layer.thickness_m / f32(GRID_LEVELS));
}

fn cell_place(cell: vec3u) -> vec3f {
    return (vec3f(cell) + 0.5) / vec3f(vec2f(f32(grid_side())), f32(GRID_LEVELS));
}

fn cell_coordinates(index: u32, place: vec3f) -> vec3f {
    let margin = 0.5 / f32(GRID_LEVELS);
    return vec3f(place.xy, (f32(index) + clamp(place.z, margin, 1.0 - margin)) / f32(CLOUD_LAYERS));
}

fn stored_beam(index: u32, place: vec3f) -> f32 {
    let level = (f32(index) + node_coordinate(place.z, GRID_LEVELS + 1u)) / f32(CLOUD_LAYERS);
    return textureSampleLevel(cloud_shade, tiled, vec3f(place.xy, level), 0.0).x;
}

fn stored_depth(beam: f32) -> f32 {
    return -log(max(beam, 1e-30)) / STORED_DECAY;
}

fn depth_to_light(index: u32, place: vec3f) -> f32 {
    return stored_depth(stored_beam(index, place));
}

// Through a cubic B-spline, in four taps, so that a shadow on the ground shows no cells.
fn rounded_depth_to_light(index: u32, place: vec3f) -> f32 {
    let side = f32(grid_side());
    let t = fract(place.xy * side - 0.5);
    let s = 1.0 - t;
    let upper = (1.0 + t * (3.0 + t * (3.0 - 2.0 * t))) / 6.0;
    let behind = -t - s * s * s / (6.0 * (1.0 - upper));
    let ahead = s + t * t * t / (6.0 * upper);
    var beam = 0.0;
    for (var tap = 0u; tap < 4u; tap++) {
        let is_ahead = vec2(tap % 2u == 1u, tap >= 2u);
        let weights = select(1.0 - upper, upper, is_ahead);
        beam += weights.x * weights.y * stored_beam(index, place + vec3f(select(behind, ahead, is_ahead) / side, 0.0));
    }
    return stored_depth(beam);
}

fn diffuse_in_cloud(index: u32, place: vec3f) -> vec4f {
    return textureSampleLevel(cloud_light, tiled, cell_coordinates(index, place), 0.0);
}

// The distance along a pace from a height to the layer's base or top.
fn to_layer_edge_m(height: f32, pace: vec3f) -> f32 {
    return max(select(height, 1.0 - height, pace.z > 0.0), 0.0) / max(abs(pace.z), 1e-12);
}

// The longest step along a pace that passes no cell by.
fn cell_step_m(pace: vec3f) -> f32 {
    return 1.0 / max(length(pace.xy) * f32(grid_side()), abs(pace.z) * f32(GRID_LEVELS));
}
