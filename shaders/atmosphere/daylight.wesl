// The light that reaches a point through cloudless air.

import package::atmosphere::air::{air_scattering, profile_at};
import package::atmosphere::beam::{Beam, beam_from_disc, scaled_transmittance};
import package::atmosphere::diffuse::{FROM_ABOVE_ROW, diffuse_illuminance};
import package::atmosphere::eclipse::eclipse_shares;
import package::base::math::TAU;
import package::base::noise::fractal_at;
import package::base::spectrum::{Spectrum, decay, exponential, grey, times};
import package::base::world::{HAS_TOWN, LIGHT_COUNT, Light, world};

fn beam_at(light: Light, height_m: f32, up: vec3f) -> Beam {
    let beam =
        beam_from_disc(height_m, profile_at(height_m).horizon_sine, dot(up, light.true_direction), light.radius_rad);
    return Beam(beam.columns_m, beam.share * eclipse_shares(height_m, up).beam);
}

// With the light that has only been scattered forward.
fn beam_lux_at(light: Light, height_m: f32, up: vec3f) -> Spectrum {
    return times(light.lux, scaled_transmittance(beam_at(light, height_m, up)));
}

// The town's light from below, as it is over the origin.
fn town_lux_at(height_m: f32) -> Spectrum {
    if !HAS_TOWN {
        return grey(0.0);
    }
    return world.town_lux * exp(-height_m / world.town_falloff_m);
}

// The town's light over a point, against that at the origin. It grows toward the centre, and districts differ in
// their lamps. From a height, they blur together.
fn town_pattern(point_m: vec2f, height_m: f32) -> Spectrum {
    // Its logarithm changes by up to the first, over about the second.
    const TOWARD_CENTRE = 1.0;
    const CENTRE_M = 7000.0;
    const DISTRICT_M = 5000.0;
    const DISTRICT_CONTRAST = 0.4;
    // From sodium toward white diodes, by wavelength.
    const WHITENING = Spectrum(vec4f(0.15, 0.21, 0.12, 0.03), vec4f(-0.05, -0.065, -0.03, 0.0));
    let place_m = point_m + world.camera_m;
    let inward = tanh(clamp(dot(place_m, world.town_heading) / CENTRE_M, -4.0, 4.0));
    let districts = fractal_at(place_m / DISTRICT_M, 0.7 * height_m / DISTRICT_M, 3u, 0.7, world.town_seed);
    let shown = smoothstep(0.0, 0.3 * DISTRICT_M, length(place_m));
    let strength = TOWARD_CENTRE * inward + shown * DISTRICT_CONTRAST * (districts.value - 0.5 * DISTRICT_CONTRAST);
    return exponential(grey(strength) + WHITENING * (inward + shown * districts.other));
}

// Likewise, over one point.
fn town_lux_from(point_m: vec2f, height_m: f32) -> Spectrum {
    if !HAS_TOWN {
        return grey(0.0);
    }
    return times(town_lux_at(height_m), town_pattern(point_m, height_m));
}

// What the air above a height sends back of diffuse light, as an optical depth.
fn returning_depth(height_m: f32) -> Spectrum {
    // For molecules and for aerosol: the scale height, times the share of the optical depth that is sent back.
    const COLUMNS_M = vec3f(8400.0 * 0.8, 0.0, 1500.0 * 0.25);
    return air_scattering(profile_at(height_m).densities * COLUMNS_M);
}

// The mean over all directions of the night's light and the town's, which air scatters. The night's comes mostly from
// low in the sky, so the air above dims and reddens it, and the air below sends some back up.
fn night_source_cd_m2(height_m: f32) -> Spectrum {
    // These are set against the path tracer.
    const AT_TOP = 1.06;
    const SLANT = 1.6;
    const RETURNED = 3.2;
    let above = returning_depth(height_m);
    let shares = decay(above * SLANT) * AT_TOP + (returning_depth(0.0) - above) * RETURNED;
    return times(world.night_cd_m2, shares) + town_lux_at(height_m) * (1.0 / TAU);
}

// The share of skylight that has been scattered only once. An eclipse takes that with the beam.
const FIRST_ORDER_SHARE = 0.72;
// The share of the night's light that the ground and the air send back up.
const NIGHT_ALBEDO = 0.15;

// Diffuse illuminance from all the lights. `row` is FROM_ABOVE_ROW or FROM_BELOW_ROW.
fn skylight_lux(height_m: f32, up: vec3f, row: f32) -> Spectrum {
    var lux = world.night_lux * select(NIGHT_ALBEDO, 1.0, row == FROM_ABOVE_ROW);
    if HAS_TOWN && row == FROM_ABOVE_ROW {
        // Both the town's light and the air that returns it thin out with height.
        lux += world.town_glow_lux * exp(-2.0 * height_m / world.town_falloff_m);
    }
    let eclipsed = eclipse_shares(height_m, up);
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        let light = world.lights[index];
        let per_lux = diffuse_illuminance(height_m, dot(up, light.true_direction), row);
        lux += times(light.lux, per_lux) * mix(eclipsed.diffuse, eclipsed.beam, FIRST_ORDER_SHARE);
    }
    return lux;
}
