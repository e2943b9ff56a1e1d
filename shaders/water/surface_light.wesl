// The light that reaches the ground or the water, through air, cloud and fog.

import package::atmosphere::beam::{sharp_beam, soft_beam};
import package::atmosphere::daylight::{beam_at, skylight_lux};
import package::atmosphere::diffuse::FROM_ABOVE_ROW;
import package::atmosphere::fog::{HAS_FOG, fog_beam, fog_illuminance};
import package::atmosphere::sky::CLOUD_LAYERS;
import package::base::spectrum::{Spectrum, times};
import package::base::world::{HAS_SECOND_LIGHT, Light, true_up, world};
import package::clouds::layer::NO_LAYER;
import package::clouds::shadows::{cloud_shadow, key_lux_on_clouds, lowest_gap_at};

struct Sunbeam {
    // Normal to the beam: with the light scattered only forward, and strictly.
    soft_lux: Spectrum,
    sharp_lux: Spectrum,
    sine: f32,
}

struct SurfaceLight {
    key: Sunbeam,
    second: Sunbeam,
    // On level ground.
    diffuse_lux: Spectrum,
}

fn level_lux(light: SurfaceLight) -> Spectrum {
    return light.key.soft_lux * light.key.sine + light.second.soft_lux * light.second.sine + light.diffuse_lux;
}

// `visible` is what cloud passes, sharply and softly. Fog turns some of the beam into diffuse light.
fn sunbeam_at(light: Light, up: vec3f, visible: vec2f, diffuse_lux: ptr<function, Spectrum>) -> Sunbeam {
    let beam = beam_at(light, 0.0, up);
    let sine = max(dot(up, light.direction), 0.0);
    let soft_lux = times(light.lux, soft_beam(beam)) * visible.y;
    let fog = fog_beam(0.0, sine);
    if HAS_FOG {
        *diffuse_lux += soft_lux * fog_illuminance(0.0, sine).x;
    }
    return Sunbeam(soft_lux * fog.y, times(light.lux, sharp_beam(beam)) * (visible.x * fog.x), sine);
}

fn surface_light_at(point_m: vec3f, footprint_m: f32) -> SurfaceLight {
    let up = true_up(point_m);
    var diffuse_lux = skylight_lux(0.0, up, FROM_ABOVE_ROW);
    var key_visible = vec2f(1.0);
    var second_visible = vec2f(1.0);
    if CLOUD_LAYERS > 0u {
        let gap = lowest_gap_at(point_m.xy, 0.0);
        diffuse_lux = diffuse_lux * gap.down.y + key_lux_on_clouds(up) * gap.down.x;
        second_visible = vec2f(gap.open);
        key_visible = mix(second_visible, cloud_shadow(point_m.xy, 0.0, footprint_m, NO_LAYER, true), world.key_weight);
    }
    if HAS_FOG {
        diffuse_lux = diffuse_lux * fog_illuminance(0.0, 1.0).y;
    }
    var light: SurfaceLight;
    light.key = sunbeam_at(world.lights[0], up, key_visible, &diffuse_lux);
    if HAS_SECOND_LIGHT {
        light.second = sunbeam_at(world.lights[1], up, second_visible, &diffuse_lux);
    }
    light.diffuse_lux = diffuse_lux;
    return light;
}
