// The air and all the media along a ray, in the order that it meets them.

import package::atmosphere::air::{air, profile_at};
import package::atmosphere::daylight::{skylight_lux, town_lux_at};
import package::atmosphere::diffuse::{FROM_ABOVE_ROW, FROM_BELOW_ROW};
import package::atmosphere::path::{path_distance_m, path_share};
import package::base::math::PI;
import package::base::ray::{footprint_at, height_at, point_at};
import package::base::spectrum::{at_least_zero, decay, grey, luminance_of, times, to_rgb};
import package::base::world::{KEY_LIGHT, LIGHT_COUNT, key_light, true_up, world};
import package::celestial::deep_sky::{HAS_DEEP_SKY, deep_sky_along};
import package::clouds::layer::{CLOUD_LAYERS, cloud_layer, cloud_moment, layer_index, layer_stretch_m};
import package::clouds::march::{CloudPiece, MOST_CLOUD_STEPS, NO_CLOUD_M, OPAQUE_DEPTH, march_piece};
import package::clouds::piece_light::{piece_light, piece_opacity};
import package::clouds::shadows::{
    beam_lux_at, cloud_gaps, cloud_shadow, key_lux_at, key_lux_on_clouds, lowest_gap_at, open_horizon,
    skylight_on_clouds_lux,
};
import package::media::air_under_cloud::{integrate_air, start_air_integral};
import package::media::thin::march_thin_media;
import package::sky::table::{Sight, inscatter_to, transmittance_to};
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::shadows::{DIFFUSE_LOST_IN_SHADOW, air_shadow, shaded_air_m};

const MOST_PIECES = 40u;
// A layer is marched this far past where another is waiting.
const TURN_GROWTH = 1.25;
const LEAST_TURN_M = 200.0;
// A piece thinner than this is not worth lighting.
const FAINTEST_DEPTH = 5e-4;
// Pieces within this share of each other's distance have the same air in front of them.
// The share grows as the cloud in front hides them.
const LEAST_AIR_STEP = 0.025;

struct Transfer {
    radiance: vec3f,
    // What the media let through: strictly, as a disc or a star needs it; and with the light that is a little blurred.
    transmittance: f32,
    diffuse_transmittance: f32,
}

fn town_reaching(index: u32) -> f32 {
    return cloud_gaps[0].down.y / max(cloud_gaps[layer_index(index)].down.y, 1e-6);
}

// The colour of a piece of cloud, through the air in front of it.
fn piece_colour(index: u32, sight: Sight, piece: CloudPiece, depth_in_front: f32, share: f32) -> vec3f {
    let point_m = point_at(sight.ray, piece.t_m);
    let height_m = height_at(sight.ray, piece.t_m);
    let up = true_up(point_m);
    var below = cloud_gaps[layer_index(index)];
    if index == 0u {
        // The ground and air beneath a wide cloud lie in its shade.
        let open = lowest_gap_at(point_m.xy, 0.0, 0.0).open;
        below.up *= (open + 0.3) / (below.open + 0.3);
        below.open = open;
    }
    let above = cloud_gaps[layer_index(index) + 1u];
    let own_beam = key_lux_at(height_m, up);
    var beam_on_clouds = own_beam;
    var key_passed = 1.0;
    if CLOUD_LAYERS > 1u {
        let shadow = cloud_shadow(point_m, height_m, footprint_at(sight.ray, piece.t_m), index, false).y;
        key_passed = mix(above.open, shadow, world.key_weight);
        beam_on_clouds = key_lux_on_clouds(up);
    }
    let densities = profile_at(height_m).densities;
    let absorption_per_m = air.ozone * densities.y + air.aerosol * (densities.z * (1.0 - air.aerosol_albedo));
    var from_beams = grey(0.0);
    var above_share = 0.0;
    for (var light = 0u; light < LIGHT_COUNT; light++) {
        let lit = piece_light(index, sight, piece, depth_in_front, light);
        let passed = select(above.open, key_passed, light == KEY_LIGHT)
            * open_horizon(cloud_layer(index), world.lights[light].direction);
        let beam = times(beam_lux_at(world.lights[light], height_m, up), decay(absorption_per_m * lit.wandered_m));
        from_beams += beam * (lit.per_lux * passed);
        above_share += lit.from_above / f32(LIGHT_COUNT);
    }
    let skylight = skylight_on_clouds_lux(height_m, up);
    let from_above = beam_on_clouds * above.down.x + skylight * above.down.y;

    // From below come the ground or lower clouds, and the glow of the air between.
    let clear_lux = own_beam * max(dot(up, key_light().direction), 0.0) + skylight_lux(height_m, up, FROM_ABOVE_ROW);
    let glow = at_least_zero(skylight_lux(height_m, up, FROM_BELOW_ROW) - times(air.ground_albedo, clear_lux) * 0.85);
    var reflected = beam_on_clouds * below.up.x + skylight * below.up.y;
    if index == 0u {
        reflected = times(reflected, air.ground_albedo) * (1.0 / max(luminance_of(air.ground_albedo), 1e-6));
    }
    // The town shines on a layer through those beneath it.
    let from_below = reflected + glow * below.open + town_lux_at(height_m) * town_reaching(index);

    let ambient = (from_above * above_share + from_below * (1.0 - above_share)) * (piece_opacity(piece) / PI);
    return to_rgb(times(from_beams + ambient, transmittance_to(sight, share)));
}

// The light that cloudless air adds, where terrain may shade it.
fn cloudless_air(sight: Sight, noise: f32) -> vec3f {
    const STRETCHES = 4u;
    let whole = inscatter_to(sight, sight.end);
    var radiance = whole.key_direct + whole.rest;
    if !HAS_TERRAIN {
        return radiance;
    }
    let shaded_m = shaded_air_m(sight.ray);
    let shaded = min(vec2f(path_share(sight.path, shaded_m.x), path_share(sight.path, shaded_m.y)), vec2f(sight.end));
    var before = inscatter_to(sight, shaded.x);
    for (var index = 0u; index < STRETCHES && shaded.y > shaded.x; index++) {
        let ends = mix(shaded.xx, shaded.yy, vec2f(f32(index), f32(index + 1u)) / f32(STRETCHES));
        let reached = inscatter_to(sight, ends.y);
        let ends_m = vec2f(path_distance_m(sight.path, ends.x), path_distance_m(sight.path, ends.y));
        let shadable = reached.key_direct - before.key_direct + DIFFUSE_LOST_IN_SHADOW * (reached.rest - before.rest);
        radiance -= shadable * (1.0 - air_shadow(sight.ray, ends_m, noise));
        before = reached;
    }
    return radiance;
}

// The part of a layer that a ray has still to cross. It starts at NO_CLOUD_M if there is none.
fn next_stretch_m(index: u32, sight: Sight, from_m: f32) -> vec2f {
    let stretch_m = layer_stretch_m(cloud_layer(index), sight.ray, from_m, sight.path.end_m);
    return select(vec2f(NO_CLOUD_M), stretch_m, stretch_m.y > stretch_m.x);
}

fn march_media(sight: Sight, noise: f32) -> Transfer {
    if CLOUD_LAYERS == 0u {
        let segment = march_thin_media(sight, vec2f(0.0, sight.end), cloudless_air(sight, noise), noise);
        return Transfer(segment.radiance, segment.transmittance, segment.transmittance);
    }
    cloud_moment = noise;
    var seen = Transfer(vec3f(0.0), 1.0, 1.0);
    var integral = start_air_integral(sight);
    // For each layer, how far it has been marched.
    var next_m = vec4f(NO_CLOUD_M);
    for (var index = 0u; index < CLOUD_LAYERS; index++) {
        next_m[index] = next_stretch_m(index, sight, sight.path.start_m).x;
    }
    var piece: CloudPiece;
    var depth = 0.0;
    var count = 0u;
    var is_done = sight.path.start_m > sight.path.end_m;
    while !is_done {
        var index = 0u;
        var others_m = NO_CLOUD_M;
        for (var other = 1u; other < CLOUD_LAYERS; other++) {
            others_m = min(others_m, max(next_m[other], next_m[index]));
            index = select(index, other, next_m[other] < next_m[index]);
        }

        // The last turn meets no cloud, and takes the rest of the air.
        let is_last = next_m[index] == NO_CLOUD_M || count == MOST_PIECES || piece.steps >= MOST_CLOUD_STEPS;
        piece.depth = 0.0;
        if !is_last {
            // Layers that overlap take turns.
            let end_m = min(next_stretch_m(index, sight, next_m[index]).y, TURN_GROWTH * others_m + LEAST_TURN_M);
            piece.end_m = next_m[index];
            piece = march_piece(index, sight.ray, piece, end_m, depth);
        }
        let share = select(max(path_share(sight.path, piece.t_m), integral.share), sight.end, is_last);
        if is_last || (
            piece.depth > FAINTEST_DEPTH
                && share > integral.share * (1.0 + LEAST_AIR_STEP / max(seen.diffuse_transmittance, 1e-3))
        ) {
            let shares = vec2f(integral.share, share);
            let segment = march_thin_media(sight, shares, integrate_air(sight, &integral, share, noise), noise);
            seen.radiance += seen.diffuse_transmittance * segment.radiance;
            seen.transmittance *= segment.transmittance;
            seen.diffuse_transmittance *= segment.transmittance;
        }
        if piece.depth > FAINTEST_DEPTH {
            seen.radiance += seen.diffuse_transmittance * piece_colour(index, sight, piece, depth, share);
        }
        depth += piece.depth;
        seen.transmittance *= exp(-piece.depth);
        seen.diffuse_transmittance *= 1.0 - piece_opacity(piece);
        next_m[index] = next_stretch_m(index, sight, piece.end_m).x;
        count++;
        is_done = is_last || depth > OPAQUE_DEPTH - 1e-3;
    }
    seen.diffuse_transmittance *= saturate(OPAQUE_DEPTH - 1e-3 - depth);
    // The sun fades out before the march gives up, and so shows no edge there.
    seen.transmittance = saturate(1.0 - (1.0 - seen.transmittance) / (1.0 - 1.05 * exp(-OPAQUE_DEPTH)));
    return seen;
}

// All the light along a ray but that of surfaces, discs and stars.
fn trace_media(sight: Sight, noise: f32) -> Transfer {
    var seen = march_media(sight, noise);
    if HAS_DEEP_SKY && sight.reaches_space {
        seen.radiance += deep_sky_along(sight.ray, transmittance_to(sight, 1.0)) * seen.transmittance;
    }
    return seen;
}
