// The line from the place to the sun, on which a layer may be kept clear or cloudy.

import package::base::ray::{crossings_m, height_at, point_at, ray_from};
import package::base::world::world;
import package::clouds::layer::{CloudLayer, layer_place};

// The place in a layer at a share of the line's way through it.
fn sun_line_place(layer: CloudLayer, place_m: vec3f, to_sun: vec3f, share: f32) -> vec3f {
    let ray = ray_from(place_m.z, to_sun, world.radius_m, 0.0);
    let t_m = mix(crossings_m(ray, layer.base_m).y, crossings_m(ray, layer.base_m + layer.thickness_m).y, share);
    return layer_place(layer, vec3f(place_m.xy, 0.0) + point_at(ray, t_m), height_at(ray, t_m));
}
