// What a column of cloud does to light, as if it were part of an even slab.

import package::base::math::square;
import package::base::world::key_light;
import package::clouds::depth::blurred_depth;
import package::clouds::layer::{CloudLayer, cloud_beam, layer_asymmetry, layer_pace};

// The shares of a beam that it scatters down and up, by the delta-Eddington method (Joseph and others 1976).
fn scattered_shares(layer: CloudLayer, slant_depth: f32) -> vec2f {
    // The share of the difference between the two that a lone cloud's sides even out. In a crowd under a low beam,
    // only the tops are lit.
    const SIDE_LEAK = 0.7;
    let g = layer_asymmetry(layer);
    let sine = max(key_light().direction.z, 0.1);
    let transport = (1.0 - g) * slant_depth * sine;
    let reflected =
        (transport + (2.0 / 3.0 - sine) * (1.0 - exp(-(1.0 - g * g) * slant_depth))) / (4.0 / 3.0 + transport);
    let caught = 1.0 - cloud_beam(layer, slant_depth).y;
    let up = mix(
        clamp(reflected, 0.0, caught),
        0.5 * caught,
        SIDE_LEAK * (1.0 - square(layer.cover)) * sine / (sine + 0.4 * layer.cover),
    );
    return vec2f(caught - up, up);
}

// Of diffuse light: the shares that pass unscattered, and that are reflected.
fn diffuse_shares(layer: CloudLayer, depth: f32) -> vec2f {
    let transport = (1.0 - layer_asymmetry(layer)) * depth;
    return vec2f(exp(-1.66 * transport), 1.0 - 1.0 / (1.0 + 0.75 * transport));
}

// What the point beneath it gets: the beam's light that leaks down, and the share of the sky that is open.
fn underside_of(layer: CloudLayer, depth: f32) -> vec2f {
    return vec2f(scattered_shares(layer, depth / max(key_light().direction.z, 0.1)).x, diffuse_shares(layer, depth).x);
}

fn vertical_depth(layer: CloudLayer, index: u32, place: vec2f) -> f32 {
    let up = layer_pace(layer, vec3f(0.0, 0.0, 1.0));
    return blurred_depth(layer, index, vec3f(place, 0.0), up, vec2f(0.0, layer.thickness_m), layer.thickness_m, 8u);
}
