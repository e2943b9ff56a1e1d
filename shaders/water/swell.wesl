// Swell: a few long waves of close lengths and headings, which never repeat.

import package::base::constants::GRAVITY_M_S2;
import package::base::math::square;
import package::water::cascades::left_by_shutter;
import package::water::patches::{HAS_OUTLINES, PatchBlend, water_patches};

override HAS_SWELL: bool;

struct Swell {
    // The patch whose waves these are, and their standard deviation here.
    index: u32,
    deviation_m: f32,
}

// Between two patches, one's swell dies away before the other's rises.
fn swell_of(blend: PatchBlend) -> Swell {
    if !HAS_SWELL {
        return Swell(0u, 0.0);
    }
    let top_m = water_patches[blend.top].swell_deviation_m;
    if !HAS_OUTLINES || blend.under == blend.top {
        return Swell(blend.top, top_m);
    }
    let lead_m = top_m * blend.top_share - water_patches[blend.under].swell_deviation_m * (1.0 - blend.top_share);
    return Swell(select(blend.under, blend.top, lead_m > 0.0), abs(lead_m));
}

struct SwellPoint {
    // East and north.
    slope: vec2f,
    height_m: f32,
    // Of the slope, averaged out by the footprint.
    lost_variance: f32,
}

fn swell_at(swell: Swell, point_m: vec2f, footprint_m: f32) -> SwellPoint {
    // The waves fade as the footprint spans from the first of these phases to the second.
    const FADING_RAD = vec2f(0.5, 3.0);
    if !HAS_SWELL {
        return SwellPoint();
    }
    let body = &water_patches[swell.index];
    let wavenumber = length(vec2f((*body).swell_east[0].x, (*body).swell_north[0].x));
    let resolved = 1.0 - smoothstep(FADING_RAD.x, FADING_RAD.y, footprint_m * wavenumber);
    let kept = resolved * left_by_shutter(sqrt(GRAVITY_M_S2 * wavenumber));
    var sum = vec3f(0.0);
    for (var four = 0u; four < 2u; four++) {
        let east = (*body).swell_east[four];
        let north = (*body).swell_north[four];
        let phases = east * point_m.x + north * point_m.y + (*body).swell_phases[four];
        sum += vec3f(-dot(east, sin(phases)), -dot(north, sin(phases)), dot(vec4f(1.0), cos(phases)));
    }
    // Eight waves of equal height make up the variance.
    sum *= 0.5 * swell.deviation_m * kept;
    return SwellPoint(sum.xy, sum.z, square(swell.deviation_m * wavenumber) * (1.0 - kept * kept));
}
