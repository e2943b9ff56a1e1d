// The air and all the media along a ray, in the order that it meets them.

import package::atmosphere::daylight::{skylight_lux, town_pattern};
import package::atmosphere::diffuse::FROM_ABOVE_ROW;
import package::atmosphere::path::{path_distance_m, path_share};
import package::base::medium::Segment;
import package::base::ray::{NO_HIT_M, crossings_m, point_at};
import package::base::spectrum::{luminance_of, times, tint_of, to_rgb};
import package::base::world::{HAS_TOWN, world};
import package::celestial::deep_sky::{HAS_DEEP_SKY, deep_sky_along};
import package::clouds::layer::{HAS_CLOUD, cloud_moment};
import package::clouds::march::{CloudPiece, MOST_CLOUD_STEPS, NO_CLOUD_M, OPAQUE_DEPTH, march_piece};
import package::clouds::piece_light::piece_opacity;
import package::clouds::turns::{end_turn, first_turns, take_turn};
import package::media::air_under_cloud::{AirIntegral, integrate_air, start_air_integral, unshaded_air};
import package::media::flashes::IS_FLASHLIT;
import package::media::flashlit::flashlit_segment;
import package::media::list::HAS_GLOWING_MEDIA;
import package::media::piece_colour::piece_colour;
import package::media::shade_map::{HAS_SCATTERING_MEDIA, thin_media};
import package::media::thin::{glow_between, march_thin_stretch};
import package::media::thin_estimates::DEEPEST_THIN;
import package::sky::table::{Sight, inscatter_to, transmittance_to};
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::shadows::shaded_air_m;

const MOST_PIECES = 40u;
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
    // Strictly, of the clouds alone.
    cloud_opacity: f32,
}

// The light that cloudless air adds between two shares of a path, where terrain and rain may shade it.
fn cloudless_air(sight: Sight, shares: vec2f, noise: f32) -> vec3f {
    const STRETCHES = 4u;
    let whole = inscatter_to(sight, shares.y);
    var radiance = whole.key_direct + whole.rest;
    if HAS_SCATTERING_MEDIA {
        let before = inscatter_to(sight, shares.x);
        radiance -= before.key_direct + before.rest;
    }
    if !HAS_TERRAIN && !HAS_SCATTERING_MEDIA {
        return radiance;
    }
    var shaded_m = vec2f(NO_HIT_M, 0.0);
    if HAS_TERRAIN {
        shaded_m = shaded_air_m(sight.ray);
    }
    if HAS_SCATTERING_MEDIA {
        let under_m = crossings_m(sight.ray, thin_media.top_m);
        shaded_m = vec2f(min(shaded_m.x, under_m.x), max(shaded_m.y, under_m.y));
    }
    let under_top = vec2f(path_share(sight.path, shaded_m.x), path_share(sight.path, shaded_m.y));
    let shaded = clamp(under_top, shares.xx, shares.yy);
    var before = inscatter_to(sight, shaded.x);
    for (var index = 0u; index < STRETCHES && shaded.y > shaded.x; index++) {
        let ends = mix(shaded.xx, shaded.yy, vec2f(f32(index), f32(index + 1u)) / f32(STRETCHES));
        let reached = inscatter_to(sight, ends.y);
        let ends_m = vec2f(path_distance_m(sight.path, ends.x), path_distance_m(sight.path, ends.y));
        let lost = 1.0 - unshaded_air(sight.ray, ends_m, noise);
        radiance -= (reached.key_direct - before.key_direct) * lost.x + (reached.rest - before.rest) * lost.y;
        before = reached;
    }
    return radiance;
}

// The air's table has the town as it is at the origin. This turns its light to that of the town under a part of a ray.
fn town_tint(sight: Sight, shares: vec2f) -> vec3f {
    // Most of the glow along a level ray comes from within the first, and along any from below the second.
    const LEVEL_REACH_M = 14000.0;
    const GLOWING_HEIGHT_M = 2000.0;
    // The air blurs the districts as if it were this high.
    const BLURRING_M = 5800.0;
    let start_m = path_distance_m(sight.path, shares.x);
    let reach_m = 1.0 / (max(sight.ray.rise, 0.0) / GLOWING_HEIGHT_M + 1.0 / LEVEL_REACH_M);
    let half_m = 0.5 * (path_distance_m(sight.path, shares.y) - start_m);
    let pattern = town_pattern(point_at(sight.ray, start_m + half_m * reach_m / (half_m + reach_m)).xy, BLURRING_M);
    let all_lux = luminance_of(skylight_lux(0.0, vec3f(0.0, 0.0, 1.0), FROM_ABOVE_ROW));
    return mix(vec3f(1.0), tint_of(pattern), saturate(luminance_of(world.town_glow_lux) / max(all_lux, 1e-30)));
}

// The light that the air and what shines in it add, from where the integral stands on to a share of the path.
fn air_up_to(sight: Sight, integral: ptr<function, AirIntegral>, share: f32, noise: f32) -> vec3f {
    let shares = vec2f((*integral).share, share);
    var radiance: vec3f;
    if HAS_CLOUD {
        radiance = integrate_air(sight, integral, share, noise);
    } else {
        radiance = cloudless_air(sight, shares, noise);
        (*integral).share = share;
    }
    if HAS_TOWN {
        radiance *= town_tint(sight, shares);
    }
    if HAS_GLOWING_MEDIA {
        radiance += glow_between(sight, shares);
    }
    return radiance;
}

// Likewise, with the rain and snow in it.
fn segment_up_to(sight: Sight, integral: ptr<function, AirIntegral>, share: f32, noise: f32) -> Segment {
    const MOST_STRETCHES = 48u;
    var span_m = vec2f(path_distance_m(sight.path, (*integral).share), path_distance_m(sight.path, share));
    if IS_FLASHLIT {
        (*integral).share = share;
        return flashlit_segment(sight, span_m);
    }
    if !HAS_SCATTERING_MEDIA {
        return Segment(air_up_to(sight, integral, share, noise), 1.0);
    }
    var radiance = vec3f(0.0);
    var depth = 0.0;
    var count = 0u;
    var is_done = span_m.x > span_m.y + 1.0;
    while !is_done {
        let stretch = march_thin_stretch(sight.ray, span_m, depth);
        // The last turn meets none, and takes the rest of the air.
        is_done = stretch.t_m >= span_m.y || count == MOST_STRETCHES;
        let reached = select(clamp(path_share(sight.path, stretch.t_m), (*integral).share, share), share, is_done);
        if is_done || stretch.depth > 0.0 {
            let own = to_rgb(times(stretch.radiance, transmittance_to(sight, reached)));
            radiance += exp(-depth) * (air_up_to(sight, integral, reached, noise) + own);
        }
        depth += stretch.depth;
        is_done = is_done || depth > DEEPEST_THIN;
        span_m.x = stretch.end_m;
        count++;
    }
    (*integral).share = share;
    return Segment(radiance, max(exp(-depth) - exp(-DEEPEST_THIN), 0.0));
}

fn march_media(sight: Sight, noise: f32) -> Transfer {
    if !HAS_CLOUD {
        var integral: AirIntegral;
        let segment = segment_up_to(sight, &integral, sight.end, noise);
        return Transfer(segment.radiance, segment.transmittance, segment.transmittance, 0.0);
    }
    cloud_moment = noise;
    var seen = Transfer(vec3f(0.0), 1.0, 1.0, 0.0);
    var integral = start_air_integral(sight);
    var turns = first_turns(sight.ray, vec2f(sight.path.start_m, sight.path.end_m));
    var piece: CloudPiece;
    var depth = 0.0;
    var count = 0u;
    var is_done = sight.path.start_m > sight.path.end_m;
    while !is_done {
        let turn = take_turn(&turns, sight.ray, sight.path.end_m);
        // The last turn meets no cloud, and takes the rest of the air.
        let is_last = turn.start_m == NO_CLOUD_M || count == MOST_PIECES || piece.steps >= MOST_CLOUD_STEPS;
        piece.depth = 0.0;
        if !is_last {
            piece.end_m = turn.start_m;
            // Even a turn that goes nowhere counts, so that the turns come to an end.
            piece.steps++;
            piece = march_piece(turn.index, sight.ray, piece, turn.ends_m, depth);
        }
        let share = select(max(path_share(sight.path, piece.t_m), integral.share), sight.end, is_last);
        if is_last || (
            piece.depth > FAINTEST_DEPTH
                && share > integral.share * (1.0 + LEAST_AIR_STEP / max(seen.diffuse_transmittance, 1e-3))
        ) {
            let segment = segment_up_to(sight, &integral, share, noise);
            seen.radiance += seen.diffuse_transmittance * segment.radiance;
            seen.transmittance *= segment.transmittance;
            seen.diffuse_transmittance *= segment.transmittance;
        }
        if piece.depth > FAINTEST_DEPTH && (!HAS_SCATTERING_MEDIA || seen.diffuse_transmittance > 0.0) {
            seen.radiance += seen.diffuse_transmittance * piece_colour(turn.index, sight, piece, depth, share);
        }
        depth += piece.depth;
        seen.diffuse_transmittance *= 1.0 - piece_opacity(piece);
        end_turn(&turns, turn.index, sight.ray, vec2f(piece.end_m, sight.path.end_m));
        count += u32(piece.depth > FAINTEST_DEPTH);
        is_done = is_last || depth > OPAQUE_DEPTH - 1e-3;
    }
    seen.diffuse_transmittance *= saturate(OPAQUE_DEPTH - 1e-3 - depth);
    // The sun fades out before the march gives up, and so shows no edge there.
    seen.cloud_opacity = saturate((1.0 - exp(-depth)) / (1.0 - 1.05 * exp(-OPAQUE_DEPTH)));
    seen.transmittance *= 1.0 - seen.cloud_opacity;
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
