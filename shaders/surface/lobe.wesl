// The spread of directions that a pixel of water reflects.

import package::camera::rays::camera;

// Whether reflections of more than the probe are wanted.
override HAS_MIRROR_PASS: bool;

struct Lobe {
    // Its middle: east, north and up from the water.
    direction: vec3f,
    // From the camera to the water.
    t_m: f32,
    // Of the slopes, toward the eye and sideways.
    deviations: vec2f,
    // What the clouds let through, as the probe has it.
    through: f32,
}

// What the shading of a pixel leaves for the mirror pass.
struct Reflection {
    // The sky as the probe has it, with the reflectance.
    sheen: vec4f,
    lobe: Lobe,
}
@argument var<storage, read_write> surface_reflections: array<Reflection>;

// Rows count from the first that may see the surface.
fn reflection_index(texel: vec2u) -> u32 {
    return texel.y * camera.size.x + texel.x;
}
