// The light that reaches a point through cloudless air.

import package::atmosphere::beam::{Beam, beam_from_disc};
import package::atmosphere::diffuse::{FROM_ABOVE_ROW, diffuse_illuminance};
import package::atmosphere::eclipse::eclipse_shares;
import package::atmosphere::medium::profile_at;
import package::atmosphere::path::Path;
import package::base::math::TAU;
import package::base::ray::{Ray, crossings_m};
import package::base::spectrum::{Spectrum, grey, times};
import package::base::world::{HAS_SECOND_LIGHT, HAS_TOWN, Light, world};

fn beam_at(light: Light, height_m: f32, up: vec3f) -> Beam {
    let beam = beam_from_disc(height_m, profile_at(height_m).w, dot(up, light.true_direction), light.radius_rad);
    return Beam(beam.columns_m, beam.share * eclipse_shares(height_m, up).x);
}

// The town's light from below.
fn town_lux_at(height_m: f32) -> Spectrum {
    if !HAS_TOWN {
        return grey(0.0);
    }
    return world.town_lux * exp(-height_m / world.town_falloff_m);
}

// The mean over all directions of the night's light and the town's, which air scatters.
fn night_source_cd_m2(height_m: f32) -> Spectrum {
    return world.night_cd_m2 + town_lux_at(height_m) * (1.0 / TAU);
}

// The shares of skylight that have been scattered once, and more often. An eclipse takes the first with the beam.
const SKYLIGHT_ORDERS = vec2f(0.72, 0.28);

// Diffuse illuminance from all the lights. `row` is FROM_ABOVE_ROW or FROM_BELOW_ROW.
fn skylight_lux(height_m: f32, up: vec3f, row: f32) -> Spectrum {
    var lux = world.night_lux * select(0.15, 1.0, row == FROM_ABOVE_ROW);
    if HAS_TOWN && row == FROM_ABOVE_ROW {
        // Both the town's light and the air that returns it thin out with height.
        lux += world.town_glow_lux * exp(-2.0 * height_m / world.town_falloff_m);
    }
    lux += times(world.lights[0].lux, diffuse_illuminance(height_m, dot(up, world.lights[0].true_direction), row)) * dot(eclipse_shares(height_m, up), SKYLIGHT_ORDERS);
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
