// The light that reaches the ground or the water, past terrain and through air, cloud and fog.

import package::atmosphere::beam::{sharp_beam, soft_beam};
import package::atmosphere::daylight::{beam_at, skylight_lux};
import package::atmosphere::diffuse::FROM_ABOVE_ROW;
import package::atmosphere::fog::{fog_beam, fog_illuminance};
import package::base::ray::{Ray, footprint_at, height_at, point_at};
import package::base::spectrum::{Spectrum, times};
import package::base::world::{HAS_FOG, HAS_SECOND_LIGHT, true_up, world};
import package::clouds::layer::{CLOUD_LAYERS, NO_LAYER, cloud_layer};
import package::clouds::shadows::{cloud_gaps, cloud_shadow, key_lux_on_clouds, lowest_gap_at, town_returned_lux};
import package::terrain::cover::land;
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::shadows::{ground_shadow, sky_openness};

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
    up: vec3f,
    // How much of the sky is free of cloud.
    clear_share: f32,
}

fn level_lux(light: SurfaceLight) -> Spectrum {
    return light.key.soft_lux * light.key.sine + light.second.soft_lux * light.second.sine + light.diffuse_lux;
}

// `visible` is what cloud passes, sharply and softly. Fog turns some of the beam into diffuse light.
fn sunbeam_at(index: u32, point_m: vec3f, height_m: f32, footprint_m: f32, visible: vec2f, diffuse_lux: ptr<function, Spectrum>) -> Sunbeam {
    let light = world.lights[index];
    let up = true_up(point_m);
    let beam = beam_at(light, height_m, up);
    let sine = max(dot(up, light.direction), 0.0);
    let soft_lux = times(light.lux, soft_beam(beam)) * visible.y;
    var passed = fog_beam(height_m, sine);
    if HAS_FOG {
        *diffuse_lux += soft_lux * fog_illuminance(height_m, sine).x;
    }
    if HAS_TERRAIN {
        passed *= ground_shadow(index, point_m.xy, height_m, footprint_m);
    }
    return Sunbeam(soft_lux * passed.y, times(light.lux, sharp_beam(beam)) * (visible.x * passed.x), sine);
}

fn surface_light_at(ray: Ray, t_m: f32) -> SurfaceLight {
    let point_m = point_at(ray, t_m);
    let height_m = select(0.0, max(height_at(ray, t_m), 0.0), HAS_TERRAIN);
    var light: SurfaceLight;
    light.up = true_up(point_m);
    light.clear_share = 1.0;
    var diffuse_lux = skylight_lux(height_m, light.up, FROM_ABOVE_ROW);
    var key_visible = vec2f(1.0);
    var second_visible = vec2f(1.0);
    if CLOUD_LAYERS > 0u {
        var gap = lowest_gap_at(point_m.xy, height_m);
        for (var index = 0u; index < CLOUD_LAYERS && HAS_TERRAIN; index++) {
            // A mountain may stand in a layer, or above it.
            let reached = saturate((height_m - cloud_layer(index).base_m) / cloud_layer(index).thickness_m);
            gap.down = mix(gap.down, cloud_gaps[index + 1u].down, reached);
            gap.open = mix(gap.open, cloud_gaps[index + 1u].open, reached);
        }
        diffuse_lux = diffuse_lux * gap.down.y + key_lux_on_clouds(light.up) * gap.down.x + town_returned_lux(height_m);
        light.clear_share = gap.open;
        second_visible = vec2f(gap.open);
        key_visible = mix(second_visible, cloud_shadow(point_m.xy, height_m, footprint_at(ray, t_m), NO_LAYER, true), world.key_weight);
    }
    if HAS_FOG {
        diffuse_lux = diffuse_lux * fog_illuminance(height_m, 1.0).y;
    }
    light.key = sunbeam_at(0u, point_m, height_m, footprint_at(ray, t_m), key_visible, &diffuse_lux);
    if HAS_SECOND_LIGHT {
        light.second = sunbeam_at(1u, point_m, height_m, footprint_at(ray, t_m), second_visible, &diffuse_lux);
    }
    light.diffuse_lux = diffuse_lux;
    if HAS_TERRAIN {
        // The land that hides the sky sends back some of the light that falls on it.
        let hidden = 1.0 - sky_openness(point_m.xy);
        light.diffuse_lux += (times(land.albedo, level_lux(light)) - diffuse_lux) * hidden;
    }
    return light;
}
