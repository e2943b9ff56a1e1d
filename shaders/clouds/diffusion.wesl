// Diffusion of light in cloud, by finite volumes on cells that the cloud's surface cuts.
//
// Scattering is scaled to be isotropic (van de Hulst's similarity), so the beam keeps the light
// that has only gone forward. Where neighbours are both cloud, light diffuses between them.
// Where one holds more cloud than the other, the difference is surface, with Marshak's condition:
// light leaks out there, and the sky's and the ground's comes in.

import package::base::math::PI;
import package::base::world::key_light;
import package::clouds::grid::{GRID_LEVELS, cloud_cells, grid_side};
import package::clouds::layer::{CloudLayer, layer_asymmetry, water_share};

// By cell: the three radiances of `cloud_light`, then the beam's mean strength.
@argument var<storage, read_write> cloud_field: array<vec4f>;
// By column: the first level that is in or beside cloud, and the one past the last.
@argument var<storage, read_write> cloud_spans: array<vec2u>;

// Even clear cells are faintly joined, so that they take on the light of the cloud beside them.
const FAINT_JOIN = 1e-3;

fn column_index(column: vec2u, index: u32) -> u32 {
    return (index * grid_side() + column.y) * grid_side() + column.x;
}

fn field_index(column: vec2u, level: u32, index: u32) -> u32 {
    return column_index(column, index * GRID_LEVELS + level);
}

fn column_beside(column: vec2u, side: u32) -> vec2u {
    let offset = select(1u, grid_side() - 1u, side >= 2u);
    let moved = column + select(vec2u(offset, 0u), vec2u(0u, offset), side % 2u == 1u);
    return select(moved, moved - grid_side(), moved >= vec2u(grid_side()));
}

fn fill_of(column: vec2u, level: u32, index: u32) -> f32 {
    return textureLoad(cloud_cells, vec3u(column, index * GRID_LEVELS + min(level, GRID_LEVELS - 1u)), 0).x
        * f32(level < GRID_LEVELS);
}

fn transport_per_m(layer: CloudLayer, level: f32) -> f32 {
    return layer.extinction_per_m * water_share(layer, level / f32(GRID_LEVELS)) * (1.0 - layer_asymmetry(layer));
}

// Across one face of a cell, per metre: the rate of diffusion, and that of leaking.
fn face_rates(fill: f32, other_fill: f32, transport: f32, size_m: f32) -> vec2f {
    let resistance = 3.0 * transport * size_m + 1e-3;
    return vec2f(
        (min(fill, other_fill) + FAINT_JOIN) / resistance,
        max(fill - other_fill, 0.0) / (2.0 + 0.5 * resistance * fill),
    ) / size_m;
}

// The share of the light that leaves a cloud's side which does not come straight back from the next.
// A staircase of cells also has more side than the slope that it stands for.
fn side_openness(layer: CloudLayer) -> f32 {
    return 0.85 * (1.0 - 0.8 * layer.cover * layer.cover);
}

// The radiance that meets a cloud's side at a height: neighbours in the beam, the sky, the ground.
// A lone white body sends out 1 / (4 pi) per lux; in a crowd under a low beam, only the tops do.
fn side_light(layer: CloudLayer, height: f32) -> vec3f {
    let sine = abs(key_light().direction.z);
    let crowding = layer.cover * (1.0 - exp(-0.1 * layer.optical_depth));
    let neighbours = crowding * (0.3 + 2.4 * height) * sine / (sine + 0.4 * crowding + 1e-6) / (4.0 * PI);
    return vec3f(neighbours, 0.5 - 0.5 * crowding * (1.0 - height), 0.5);
}

// By column: the beam's light that leaks down and up, and the beam that passes, sharply and
// softly; then the shares of diffuse light that pass unscattered and that are reflected.
@argument var<storage, read_write> cloud_columns: array<mat2x4f>;
