// What the layers do to the light outside them.

import package::atmosphere::beam::scaled_transmittance;
import package::atmosphere::daylight::{beam_at, town_lux_at};
import package::base::constants::MOST_LAYERS;
import package::base::ray::{crossings_m, ray_from};
import package::base::sampling::tiled_mips;
import package::base::spectrum::{Spectrum, times};
import package::base::world::{key_light, world};
import package::clouds::grid::{depth_to_light, grid_side, rounded_depth_to_light};
import package::clouds::layer::{
    CLOUD_LAYERS, CloudLayer, cloud_beam, cloud_layer, cloudscape, layer_index, layer_place,
};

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

// By column of the lowest layer, with mips: the beam's light that leaks down, and its openness.
var cloud_underside: texture_2d_array<f32>;

// The gap beneath all the layers, as the clouds near one point in it make it.
fn lowest_gap_at(point_m: vec2f, height_m: f32) -> Gap {
    // The rest of a point's light comes from so far off that it is the mean.
    const NEAR_SHARE = 0.8;
    let layer = cloud_layer(0u);
    var gap = cloud_gaps[0];
    // Half of it comes from within as far to the side as the clouds are above.
    let reach_m = 1.5 * max(layer.base_m - height_m, 0.0) + 0.3 * layer.thickness_m;
    let level = log2(max(reach_m * f32(grid_side()) / layer.tile_m, 1.0));
    let near = textureSampleLevel(cloud_underside, tiled_mips, layer_place(layer, point_m, height_m).xy, 0, level).xy;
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

fn key_lux_at(height_m: f32, up: vec3f) -> Spectrum {
    return times(key_light().lux, scaled_transmittance(beam_at(key_light(), height_m, up))) * world.key_weight;
}

fn key_lux_on_clouds(up: vec3f) -> Spectrum {
    return key_lux_at(cloudscape.lit_height_m, up);
}

// A beam that reaches a layer from below has already come down through it, far beyond the horizon.
fn passed_beyond_horizon(layer: CloudLayer) -> f32 {
    return 1.0 - pow(layer.cover, 4.0) * (1.0 - exp(-layer.optical_depth));
}

fn open_horizon(layer: CloudLayer) -> f32 {
    return mix(passed_beyond_horizon(layer), 1.0, smoothstep(0.0, 0.01, key_light().direction.z));
}

// The share of the key light that one layer passes to a point: sharply, and softly.
// As `blur_m` grows past the size of a cloud, that becomes the layer's mean.
fn layer_shadow(index: u32, point_m: vec2f, height_m: f32, blur_m: f32, is_seen_close: bool) -> vec2f {
    let layer = cloud_layer(index);
    let height = saturate((height_m - layer.base_m) / layer.thickness_m);
    if height == 1.0 {
        return vec2f(1.0);
    }
    let light = key_light().direction;
    let to_base_m = crossings_m(ray_from(min(height_m, layer.base_m), light, world.radius_m, 0.0), layer.base_m).y;
    let place = layer_place(layer, point_m + light.xy * (to_base_m * f32(height == 0.0)), height_m);
    var depth = depth_to_light(index, vec3f(place.xy, height));
    if is_seen_close {
        depth = rounded_depth_to_light(index, vec3f(place.xy, height));
    }
    let passed = cloud_beam(layer, depth);
    let mean = mix(cloud_gaps[layer_index(index)].layer_beam, vec2f(1.0), height);
    let shadow = mix(passed, mean, smoothstep(0.2, 0.9, blur_m * layer.cells / layer.tile_m)) * open_horizon(layer);
    // Under the layer, that far crossing takes over as the beam sinks. Surfaces keep to what hides the disc for longer.
    let is_near = smoothstep(0.0, select(0.03, 0.005, is_seen_close), light.z);
    return mix(vec2f(passed_beyond_horizon(layer)), shadow, select(is_near, 1.0, height > 0.0));
}

// Likewise for all the layers but one.
fn cloud_shadow(point_m: vec2f, height_m: f32, blur_m: f32, skipped: u32, is_seen_close: bool) -> vec2f {
    var passed = vec2f(1.0);
    for (var index = 0u; index < CLOUD_LAYERS; index++) {
        if index != skipped {
            passed *= layer_shadow(index, point_m, height_m, blur_m, is_seen_close);
        }
    }
    return passed;
}
