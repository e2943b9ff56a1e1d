// What the layers do to the light outside them.

import package::atmosphere::air::{air, air_scattering, profile_at};
import package::atmosphere::beam::scaled_transmittance;
import package::atmosphere::daylight::{beam_at, skylight_lux, town_lux_at};
import package::atmosphere::diffuse::FROM_ABOVE_ROW;
import package::base::constants::MOST_LAYERS;
import package::base::math::square;
import package::base::spectrum::{Spectrum, decay, grey, luminance_of, times};
import package::base::world::{Light, key_light, true_up, world};
import package::clouds::depth::depth_to_light;
import package::clouds::layer::{CLOUD_LAYERS, CloudLayer, cloud_beam, cloud_layer, cloudscape, layer_index};
import package::clouds::shadow_map::shadow_map_at;

const GAPS = MOST_LAYERS + 1u;

// The mean light under a layer, or above them all.
struct Gap {
    // Diffuse illuminance: per lux of beam on the clouds, and per lux of clear skylight.
    down: vec2f,
    up: vec2f,
    // The share of the beam that passes, sharply and softly: all the layers above, and the next.
    beam: vec2f,
    layer_beam: vec2f,
    // The share of the clear sky that is seen.
    open: f32,
    // Of the next layer alone: its part of `down` from the beam, and the means of its underside.
    layer_down: f32,
    underside: vec2f,
}

@own_buffer var<uniform> cloud_gaps: array<Gap, GAPS>;

// The gap beneath all the layers, as the clouds near one point in it make it.
fn lowest_gap_at(point_m: vec2f, height_m: f32, blur_m: f32) -> Gap {
    // The rest of a point's light comes from so far off that it is the mean.
    const NEAR_SHARE = 0.8;
    let layer = cloud_layer(0u);
    var gap = cloud_gaps[0];
    // Half of it comes from within as far to the side as the clouds are above.
    let reach_m = 1.5 * max(layer.base_m - height_m, 0.0) + 0.3 * layer.thickness_m;
    let near = shadow_map_at(CLOUD_LAYERS, point_m, reach_m + blur_m, gap.underside);
    let change = NEAR_SHARE * (near - gap.underside) / (gap.underside + vec2f(1e-12, 0.02));
    let opened = min(gap.open * change.y, cloud_gaps[1].open - gap.open);
    gap.down += vec2f(gap.layer_down * change.x, 0.6 * opened);
    gap.open += opened;
    return gap;
}

// The town's light that the clouds send back down: the share of skylight that they send back up.
fn town_returned_lux(height_m: f32) -> Spectrum {
    let base_m = cloud_layer(0u).base_m;
    return town_lux_at(base_m)
        * (max(cloud_gaps[CLOUD_LAYERS].up.y - cloud_gaps[0].up.y, 0.0) * f32(height_m < base_m));
}

fn beam_lux_at(light: Light, height_m: f32, up: vec3f) -> Spectrum {
    return times(light.lux, scaled_transmittance(beam_at(light, height_m, up)));
}

fn key_lux_at(height_m: f32, up: vec3f) -> Spectrum {
    return beam_lux_at(key_light(), height_m, up) * world.key_weight;
}

fn key_lux_on_clouds(up: vec3f) -> Spectrum {
    return key_lux_at(cloudscape.lit_height_m, up);
}

// The light from above at a height: the clear sky's, and what the air returns of the clouds' own.
fn skylight_on_clouds_lux(height_m: f32, up: vec3f) -> Spectrum {
    const SCALE_HEIGHTS_M = vec2f(8400.0, 1500.0);
    // The shares of their optical depths that molecules and aerosol send back of diffuse light.
    const RETURNED = vec2f(0.8, 0.25);
    let clear = skylight_lux(height_m, up, FROM_ABOVE_ROW);
    let densities = profile_at(max(height_m, cloudscape.lit_height_m)).densities;
    let columns_m = RETURNED * SCALE_HEIGHTS_M;
    let depth = air_scattering(densities * vec3f(columns_m.x, 0.0, columns_m.y));
    // The clear sky already holds what it returns of the ground's light.
    let of_ground = luminance_of(air.ground_albedo) * vec2f(max(key_light().direction.z, 0.0), 1.0);
    let added = max(cloud_gaps[CLOUD_LAYERS].up - of_ground, vec2f(0.0));
    return clear + times(key_lux_on_clouds(up) * added.x + clear * added.y, grey(1.0) - decay(depth));
}

// A beam that reaches a layer from below has already come down through it, far beyond the horizon.
fn passed_beyond_horizon(layer: CloudLayer) -> f32 {
    return 1.0 - pow(layer.cover, 4.0) * (1.0 - exp(-layer.optical_depth));
}

fn open_horizon(layer: CloudLayer, to_light: vec3f) -> f32 {
    return mix(passed_beyond_horizon(layer), 1.0, smoothstep(0.0, 0.01, to_light.z));
}

// The share of the key light that one layer passes to a point: sharply, and softly.
// A point that is seen close has a march of its own. Any other reads the map, blurred over `blur_m`.
fn layer_shadow(index: u32, point_m: vec3f, height_m: f32, blur_m: f32, is_seen_close: bool) -> vec2f {
    const CLOSE_STEPS = 16u;
    // The shares of the thickness between which a beam is caught, in a layer with gaps and in one with none.
    // A low beam finds few gaps.
    const CAUGHT_BROKEN = vec2f(0.05, 0.6);
    const CAUGHT_CLOSED = vec2f(0.55, 1.0);
    let layer = cloud_layer(index);
    let height = saturate((height_m - layer.base_m) / layer.thickness_m);
    if height == 1.0 {
        return vec2f(1.0);
    }
    let light = key_light().direction;
    var shadow: vec2f;
    if is_seen_close {
        shadow = cloud_beam(layer, depth_to_light(index, point_m, height_m, CLOSE_STEPS));
    } else {
        let ground_m = point_m.xy - light.xy * (height_m / max(dot(light, true_up(point_m)), 0.02));
        let caught = mix(
            CAUGHT_BROKEN,
            CAUGHT_CLOSED,
            square(layer.cover / (layer.cover + (1.0 - layer.cover) * saturate(2.0 * light.z + 0.1))),
        );
        let passed = shadow_map_at(index, ground_m, blur_m, cloud_gaps[layer_index(index)].layer_beam);
        shadow = mix(passed, vec2f(1.0), smoothstep(caught.x, caught.y, height));
    }
    shadow *= open_horizon(layer, light);
    // Under the layer, that far crossing takes over as the beam sinks. Surfaces keep to what hides the disc for longer.
    let is_near = smoothstep(0.0, select(0.03, 0.005, is_seen_close), light.z);
    return mix(vec2f(passed_beyond_horizon(layer)), shadow, select(is_near, 1.0, height > 0.0));
}

// Likewise for all the layers but one.
fn cloud_shadow(point_m: vec3f, height_m: f32, blur_m: f32, skipped: u32, is_seen_close: bool) -> vec2f {
    var passed = vec2f(1.0);
    for (var index = 0u; index < CLOUD_LAYERS; index++) {
        if index != skipped {
            passed *= layer_shadow(index, point_m, height_m, blur_m, is_seen_close);
        }
    }
    return passed;
}
