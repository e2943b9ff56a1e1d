// The diffuse light in the gaps under, between and above the layers.

import package::atmosphere::air::air;
import package::atmosphere::daylight::{beam_lux_at, returning_depth, skylight_lux, town_lux_at};
import package::atmosphere::diffuse::FROM_ABOVE_ROW;
import package::base::constants::MOST_LAYERS;
import package::base::spectrum::{Spectrum, decay, grey, luminance_of, times};
import package::base::world::{key_light, world};
import package::clouds::extent::HAS_BOUNDED_LAYERS;
import package::clouds::layer::{CLOUD_LAYERS, HAS_PLACED_CLOUDS, cloud_layer, cloudscape, share_of_height};
import package::clouds::shadow_map::{PLACED_UNDERSIDE_MAP, UNDERSIDE_MAP, shadow_map_at};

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

// From the lowest up; and then again, as they are where the bounded layers are not.
@own_buffer var<uniform> cloud_gaps: array<Gap, 2u * GAPS>;

// From 0 to 1: how much of the bounded layers there is around a point.
fn presence_at(point_m: vec2f, blur_m: f32) -> f32 {
    if !HAS_BOUNDED_LAYERS {
        return 1.0;
    }
    return saturate(shadow_map_at(CLOUD_LAYERS + UNDERSIDE_MAP, point_m, blur_m).z);
}

fn mixed_gap(a: Gap, b: Gap, share: f32) -> Gap {
    return Gap(
        mix(a.down, b.down, share),
        mix(a.up, b.up, share),
        mix(a.beam, b.beam, share),
        mix(a.layer_beam, b.layer_beam, share),
        mix(a.open, b.open, share),
        mix(a.layer_down, b.layer_down, share),
        mix(a.underside, b.underside, share),
    );
}

fn gap_at(index: u32, presence: f32) -> Gap {
    if !HAS_BOUNDED_LAYERS {
        return cloud_gaps[index];
    }
    return mixed_gap(cloud_gaps[GAPS + index], cloud_gaps[index], presence);
}

// Half of the light under a cloud comes from within about as far to the side as the cloud is above.
fn underside_reach_m(base_m: f32, height_m: f32) -> f32 {
    return 1.5 * max(base_m - height_m, 0.0);
}

fn under_placed_clouds(open_gap: Gap, point_m: vec2f, height_m: f32, blur_m: f32) -> Gap {
    // Light comes from their sides too, so it spreads by this share of the base's height at least.
    const SIDE_REACH = 0.5;
    let reach_m = underside_reach_m(cloudscape.placed_base_m, height_m) + SIDE_REACH * cloudscape.placed_base_m;
    let held = shadow_map_at(CLOUD_LAYERS + PLACED_UNDERSIDE_MAP, point_m, reach_m + blur_m);
    let near = held.xyz * saturate(2.0 - 2.0 * height_m * held.y / max(held.w, 1e-6));
    var gap = open_gap;
    gap.down = gap.down * (1.0 - near.z) + vec2f(near.x * gap.beam.y * max(key_light().direction.z, 0.0), 0.0);
    gap.open *= 1.0 - near.y;
    return gap;
}

// The gap beneath all the layers, as the clouds near one point in it make it.
fn lowest_gap_at(point_m: vec2f, height_m: f32, blur_m: f32, presence: f32) -> Gap {
    // The rest of a point's light comes from so far off that it is the mean.
    const NEAR_SHARE = 0.8;
    // The mean is from few columns, and may have missed all of a sparse layer.
    const LEAST_UNDERSIDE = vec2f(0.002, 0.02);
    var gap = gap_at(0u, presence);
    if CLOUD_LAYERS > 0u {
        let layer = cloud_layer(0u);
        let reach_m = underside_reach_m(layer.base_m, height_m) + 0.3 * layer.thickness_m;
        let near = shadow_map_at(CLOUD_LAYERS + UNDERSIDE_MAP, point_m, reach_m + blur_m).xy;
        let change = NEAR_SHARE * (near - gap.underside) / (gap.underside + LEAST_UNDERSIDE);
        let opened = min(gap.open * change.y, gap_at(1u, presence).open - gap.open);
        gap.down += vec2f(gap.layer_down * change.x, 0.6 * opened);
        gap.open = max(gap.open + opened, 0.0);
    }
    if HAS_PLACED_CLOUDS {
        gap = under_placed_clouds(gap, point_m, height_m, blur_m);
    }
    return gap;
}

// The light at a height, which may be in a layer or above it.
fn gap_at_height(lowest: Gap, height_m: f32, presence: f32) -> Gap {
    var gap = lowest;
    for (var index = 0u; index < CLOUD_LAYERS; index++) {
        gap = mixed_gap(gap, gap_at(index + 1u, presence), share_of_height(cloud_layer(index), height_m));
    }
    return gap;
}

// The town's light that the layers send back down: the share of skylight that they send back up.
fn town_returned_lux(height_m: f32, presence: f32) -> Spectrum {
    let base_m = cloud_layer(0u).base_m;
    let returned = max(gap_at(CLOUD_LAYERS, presence).up.y - gap_at(0u, presence).up.y, 0.0);
    return town_lux_at(base_m) * (returned * f32(height_m < base_m));
}

fn key_lux_at(height_m: f32, up: vec3f) -> Spectrum {
    return beam_lux_at(key_light(), height_m, up) * world.key_weight;
}

fn key_lux_on_clouds(up: vec3f) -> Spectrum {
    return key_lux_at(cloudscape.lit_height_m, up);
}

// The light from above at a height: the clear sky's, and what the air returns of the clouds' own.
fn skylight_on_clouds_lux(height_m: f32, up: vec3f, presence: f32) -> Spectrum {
    let clear = skylight_lux(height_m, up, FROM_ABOVE_ROW);
    let depth = returning_depth(max(height_m, cloudscape.lit_height_m));
    // The clear sky already holds what it returns of the ground's light.
    let of_ground = luminance_of(air.ground_albedo) * vec2f(max(key_light().direction.z, 0.0), 1.0);
    let added = max(gap_at(CLOUD_LAYERS, presence).up - of_ground, vec2f(0.0));
    return clear + times(key_lux_on_clouds(up) * added.x + clear * added.y, grey(1.0) - decay(depth));
}
