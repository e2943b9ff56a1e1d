// The distance to the surface at each corner of the tile's pixels. Among terrain it is negative for water.

import package::camera::rays::camera;

@argument var<storage, read_write> surface_corners: array<f32>;

// Rows count from the first that may see the surface.
fn corner_index(corner: vec2u) -> u32 {
    return corner.y * (camera.size.x + 1u) + corner.x;
}
