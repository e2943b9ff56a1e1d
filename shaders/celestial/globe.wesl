// A body whose picture is being made. Lengths are in its equatorial radii.

import package::celestial::disc::face_axes;

struct Globe {
    body_from_local: mat3x3f,
    // From the eye.
    direction: vec3f,
    // Half the picture's side.
    extent: f32,
    // On the body's axes.
    to_sun: vec3f,
    roundness: f32,
    // Counted from the sun.
    planet: u32,
}

@argument var<uniform> globe: Globe;
// As `disc_face` has it.
@argument var face_out: texture_storage_2d_array<rgba32float, write>;

fn face_texel_radii() -> f32 {
    return 2.0 * globe.extent / f32(textureDimensions(face_out).x);
}

// The point of a texel's ray that is nearest to the centre, on the body's axes.
fn face_point(texel: vec2f) -> vec3f {
    return globe.body_from_local * (face_axes(globe.direction) * (texel * face_texel_radii() - globe.extent));
}

fn globe_to_eye() -> vec3f {
    return globe.body_from_local * -globe.direction;
}

// McEwen's (1991) blend of dusty ground, which looks flat at full, and a matt one.
fn lunar_lambert(lit: f32, seen: f32, dustiness: f32) -> f32 {
    return max(lit, 0.0) * mix(1.0, 2.0 / max(max(lit, 0.0) + seen, 1e-3), dustiness);
}
