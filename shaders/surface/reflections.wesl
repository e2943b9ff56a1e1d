// What the passes over a tile's surface hand on. Their rows count from the first that may see any.

import package::base::ray::{Ray, footprint_at, height_at, point_at, up_at};
import package::base::world::world;
import package::camera::rays::camera;
import package::surface::shade::Lobe;
import package::water::point::above_water;
import package::water::shade::ReflectedSky;

// Whether reflections of more than the probe are wanted.
override HAS_MIRROR_PASS: bool;

// The layers of the surface's texture. The first has its radiance and its distance.
const LIGHT_LAYER = 0u;
// The pixel's share of sky, and the rest's share of water.
const COVER_LAYER = 1u;
// What the water reflects, and how grainy that is.
const MIRRORED_LAYER = 2u;

// What the shading of a pixel leaves for the mirror passes.
struct Reflection {
    sky: ReflectedSky,
    lobe: Lobe,
    // The discs and stars in the lobe, per unit of reflectance.
    beyond: vec3f,
}

@argument var<storage, read_write> surface_reflections: array<Reflection>;
@argument var surface_out: texture_storage_2d_array<rgba32float, write>;

fn reflection_index(texel: vec2u) -> u32 {
    return texel.y * camera.size.x + texel.x;
}

// The middle ray of a lobe. `view` is the ray that met the water.
fn reflected_ray(view: Ray, lobe: Lobe) -> Ray {
    return Ray(
        point_at(view, lobe.t_m),
        above_water(lobe.direction, up_at(view, lobe.t_m)),
        max(height_at(view, lobe.t_m), 0.0),
        lobe.direction.z,
        world.radius_m,
        footprint_at(view, lobe.t_m),
        view.spread_rad + 0.5 * lobe.deviations.x,
    );
}
