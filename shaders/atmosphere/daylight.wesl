// The light that reaches a point through cloudless air.

import package::atmosphere::beam::{Beam, beam_from_disc};
import package::atmosphere::diffuse::{FROM_ABOVE_ROW, diffuse_illuminance};
import package::atmosphere::medium::profile_at;
import package::atmosphere::path::Path;
import package::base::math::PI;
import package::base::ray::{Ray, crossings_m};
import package::base::spectrum::{Spectrum, times};
import package::base::world::{HAS_SECOND_LIGHT, Light, world};

fn beam_at(light: Light, height_m: f32, up: vec3f) -> Beam {
    return beam_from_disc(height_m, profile_at(height_m).w, dot(up, light.true_direction), light.radius_rad);
}

// The airglow's radiance averaged over all directions that see the sky. Its layer is deeper along
// slant rays, and the air returns most of what it takes from them.
fn airglow_mean_cd_m2() -> Spectrum {
    return world.airglow_cd_m2 * 1.3;
}

// Diffuse illuminance from all the lights. `row` is FROM_ABOVE_ROW or FROM_BELOW_ROW.
fn skylight_lux(height_m: f32, up: vec3f, row: f32) -> Spectrum {
    var lux = airglow_mean_cd_m2() * select(0.15 * PI, PI, row == FROM_ABOVE_ROW);
    lux += times(world.lights[0].lux, diffuse_illuminance(height_m, dot(up, world.lights[0].true_direction), row));
    if HAS_SECOND_LIGHT {
        lux += times(world.lights[1].lux, diffuse_illuminance(height_m, dot(up, world.lights[1].true_direction), row));
    }
    return lux;
}

const AIRGLOW_LAYER_M = vec2f(84000.0, 98000.0);

// The airglow along a ray (van Rhijn), taken to lie beyond all the air that dims it.
fn airglow_along(ray: Ray, path: Path) -> Spectrum {
    let outer_m = clamp(crossings_m(ray, AIRGLOW_LAYER_M.y), vec2f(0.0), vec2f(path.end_m));
    let inner_m = clamp(crossings_m(ray, AIRGLOW_LAYER_M.x), vec2f(0.0), vec2f(path.end_m));
    let length_m = max(outer_m.y - outer_m.x - inner_m.y + inner_m.x, 0.0);
    return world.airglow_cd_m2 * (length_m / (AIRGLOW_LAYER_M.y - AIRGLOW_LAYER_M.x));
}
