// Swell: a few long waves of close lengths and headings, which never repeat.

import package::base::math::square;
import package::water::cascades::left_by_shutter;
import package::water::patches::{HAS_OUTLINES, Wet, water_patches};

override HAS_SWELL: bool;

struct Swell {
    // The patch whose waves these are, and their standard deviation here.
    index: u32,
    deviation_m: f32,
}

// Between two patches, one's swell dies away before the other's rises.
fn swell_of(wet: Wet) -> Swell {
    if !HAS_SWELL {
        return Swell(0u, 0.0);
    }
    let top_m = water_patches[wet.top].swell_deviation_m;
    if !HAS_OUTLINES || wet.under == wet.top {
        return Swell(wet.top, top_m);
    }
    let lead_m = top_m * wet.top_share - water_patches[wet.under].swell_deviation_m * (1.0 - wet.top_share);
    return Swell(select(wet.under, wet.top, lead_m > 0.0), abs(lead_m));
}

// Slope east and north, height, and the variance of slope that the footprint has averaged out.
fn swell_at(swell: Swell, point_m: vec2f, footprint_m: f32) -> vec4f {
    if !HAS_SWELL {
        return vec4f(0.0);
    }
    let body = &water_patches[swell.index];
    // Eight waves of equal height make up the variance.
    let amplitude_m = 0.5 * swell.deviation_m;
    let wavenumber = length(vec2f((*body).swell_east[0].x, (*body).swell_north[0].x));
    let kept = (1.0 - smoothstep(0.5, 3.0, footprint_m * wavenumber)) * left_by_shutter(sqrt(9.81 * wavenumber));
    var sum = vec3f(0.0);
    for (var four = 0u; four < 2u; four++) {
        let east = (*body).swell_east[four];
        let north = (*body).swell_north[four];
        let phases = east * point_m.x + north * point_m.y + (*body).swell_phases[four];
        sum += vec3f(-dot(east, sin(phases)), -dot(north, sin(phases)), dot(vec4f(1.0), cos(phases)));
    }
    return vec4f(sum * (amplitude_m * kept), square(swell.deviation_m * wavenumber) * (1.0 - kept * kept));
}
