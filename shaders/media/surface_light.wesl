// The light that reaches a point on the ground or in the air, past terrain and through air, cloud, rain and fog.

import package::atmosphere::beam::{direct_transmittance, scaled_transmittance};
import package::atmosphere::daylight::{beam_at, skylight_lux};
import package::atmosphere::diffuse::FROM_ABOVE_ROW;
import package::atmosphere::fog::{fog_beam, fog_illuminance};
import package::base::ray::{Ray, footprint_at, height_at, point_at};
import package::base::spectrum::{Spectrum, times};
import package::base::world::{HAS_FOG, KEY_LIGHT, LIGHT_COUNT, Light, MOST_LIGHTS, true_up, world};
import package::clouds::gaps::{
    gap_at_height, key_lux_on_clouds, lowest_gap_at, presence_at, skylight_on_clouds_lux, town_returned_lux,
};
import package::clouds::layer::{HAS_CLOUD, NO_LAYER};
import package::clouds::shadows::cloud_shadow;
import package::media::flashes::{IS_FLASHLIT, flash_colour, flashes_on_level};
import package::media::shade_map::{HAS_SCATTERING_MEDIA, ThinShade, thin_shade_at};
import package::media::thin_estimates::{thin_beam_shares, thin_skylight_share};
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::land::land;
import package::terrain::shadows::{ground_shadow, sky_openness};

struct DirectLight {
    // Normal to the beam.
    direct_lux: Spectrum,
    // With the light that has only been scattered forward.
    scaled_lux: Spectrum,
    sine: f32,
}

struct SurfaceLight {
    direct: array<DirectLight, MOST_LIGHTS>,
    // On level ground.
    diffuse_lux: Spectrum,
    up: vec3f,
    // How much of the sky is free of cloud.
    clear_share: f32,
    // Of lightning, which is all in `diffuse_lux`: how much more a surface gets for each unit that its normal leans.
    flash_slant: vec2f,
}

fn dimmed(light: DirectLight, direct_share: f32, scaled_share: f32) -> DirectLight {
    return DirectLight(light.direct_lux * direct_share, light.scaled_lux * scaled_share, light.sine);
}

fn level_lux(light: SurfaceLight) -> Spectrum {
    var lux = light.diffuse_lux;
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        lux += light.direct[index].scaled_lux * light.direct[index].sine;
    }
    return lux;
}

// `visible` is what cloud passes: directly, and delta-scaled.
fn direct_light_at(light: Light, up: vec3f, height_m: f32, visible: vec2f) -> DirectLight {
    let beam = beam_at(light, height_m, up);
    return DirectLight(
        times(light.lux, direct_transmittance(beam)) * visible.x,
        times(light.lux, scaled_transmittance(beam)) * visible.y,
        max(dot(up, light.direction), 0.0),
    );
}

// As if there were no terrain and no thin media. `key_shadow` is what the clouds leave of the key light.
fn light_under_clouds(point_m: vec3f, height_m: f32, footprint_m: f32, key_shadow: vec2f) -> SurfaceLight {
    var light: SurfaceLight;
    light.up = true_up(point_m);
    light.clear_share = 1.0;
    var diffuse_lux = skylight_lux(height_m, light.up, FROM_ABOVE_ROW);
    var key_visible = vec2f(1.0);
    var others_visible = vec2f(1.0);
    if HAS_CLOUD {
        let presence = presence_at(point_m.xy, footprint_m);
        let gap = gap_at_height(lowest_gap_at(point_m.xy, height_m, footprint_m, presence), height_m, presence);
        diffuse_lux = skylight_on_clouds_lux(height_m, light.up, presence) * gap.down.y
            + key_lux_on_clouds(light.up) * gap.down.x + town_returned_lux(height_m, presence);
        light.clear_share = gap.open;
        others_visible = vec2f(gap.open);
        key_visible = mix(others_visible, key_shadow, world.key_weight);
    }
    if HAS_FOG {
        diffuse_lux = diffuse_lux * fog_illuminance(height_m, 1.0).y;
    }
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        let visible = select(others_visible, key_visible, index == KEY_LIGHT);
        let direct = direct_light_at(world.lights[index], light.up, height_m, visible);
        if HAS_FOG {
            // It turns some of the beam into diffuse light.
            diffuse_lux += direct.scaled_lux * fog_illuminance(height_m, direct.sine).x;
        }
        let fog = fog_beam(height_m, direct.sine);
        light.direct[index] = dimmed(direct, fog.direct, fog.scaled);
    }
    light.diffuse_lux = diffuse_lux;
    return light;
}

fn under_thin_media(above: SurfaceLight, shade: ThinShade) -> SurfaceLight {
    var light = above;
    light.diffuse_lux *= thin_skylight_share(shade);
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        let beam = above.direct[index];
        let shares = thin_beam_shares(shade, beam.sine, index);
        light.diffuse_lux += beam.scaled_lux * shares.z;
        light.direct[index] = dimmed(beam, shares.x, shares.y);
    }
    return light;
}

fn flashlight_at(point_m: vec3f) -> SurfaceLight {
    var light: SurfaceLight;
    let flashed = flashes_on_level(point_m);
    light.up = true_up(point_m);
    light.diffuse_lux = flash_colour * flashed.z;
    light.flash_slant = flashed.xy / max(flashed.z, 1e-30);
    return light;
}

fn surface_light_at(ray: Ray, t_m: f32) -> SurfaceLight {
    let point_m = point_at(ray, t_m);
    let height_m = select(0.0, max(height_at(ray, t_m), 0.0), HAS_TERRAIN);
    if IS_FLASHLIT {
        return flashlight_at(point_m);
    }
    var key_shadow = vec2f(1.0);
    if HAS_CLOUD {
        key_shadow = cloud_shadow(point_m, height_m, footprint_at(ray, t_m), NO_LAYER, true);
    }
    var light = light_under_clouds(point_m, height_m, footprint_at(ray, t_m), key_shadow);
    if HAS_SCATTERING_MEDIA {
        light = under_thin_media(light, thin_shade_at(point_m.xy, height_m));
    }
    if HAS_TERRAIN {
        for (var index = 0u; index < LIGHT_COUNT; index++) {
            let unshaded = ground_shadow(index, point_m.xy, height_m, footprint_at(ray, t_m));
            light.direct[index] = dimmed(light.direct[index], unshaded, unshaded);
        }
        // The land that hides the sky sends back some of the light that falls on it.
        let hidden = 1.0 - sky_openness(point_m.xy);
        light.diffuse_lux += (times(land.mean_albedo, level_lux(light)) - light.diffuse_lux) * hidden;
    }
    return light;
}
