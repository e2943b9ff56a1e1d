// Aerial perspective where clouds shade the air and light it.

import package::atmosphere::air::air_scattering;
import package::atmosphere::daylight::town_lux_at;
import package::atmosphere::path::{path_distance_m, path_share};
import package::base::math::{PI, TAU, edge_coverage};
import package::base::phase::henyey_greenstein;
import package::base::ray::{Ray, crossings_m, height_at, point_at};
import package::base::spectrum::{LUMINANCE, Spectrum, decay, grey, mean_decay, times, to_rgb};
import package::base::world::{HAS_FOG, HAS_TOWN, key_light, true_up, world};
import package::clouds::gaps::{
    gap_at, key_lux_on_clouds, lowest_gap_at, presence_at, skylight_on_clouds_lux, town_returned_lux,
};
import package::clouds::layer::{CLOUD_LAYERS, NO_LAYER, cloud_layer, cloudscape, share_of_height};
import package::clouds::shadows::cloud_shadow;
import package::media::shade_map::{HAS_SCATTERING_MEDIA, thin_air_shadow};
import package::sky::table::{Inscatter, Sight, columns_depth, columns_to, inscatter_to};
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::shadows::{DIFFUSE_LOST_IN_SHADOW, air_shadow};

// The air below the clouds' tops is cut into up to this many stretches, each with its shadow taps.
const SHADED_STRETCHES = 5u;
const TAP_SPACING_M = 380.0;
const MOST_TAPS = 18.0;
const SHORTEST_STRETCH_M = 1500.0;

// How far along a ray the air has been accounted for.
struct AirIntegral {
    share: f32,
    inscatter: Inscatter,
    // The shares of the path between which it lies below the clouds' tops.
    shaded: vec2f,
    stretch: f32,
}

fn start_air_integral(sight: Sight) -> AirIntegral {
    let under_top_m = crossings_m(sight.ray, cloudscape.top_m);
    let shaded = vec2f(path_share(sight.path, under_top_m.x), path_share(sight.path, under_top_m.y));
    let length_m = min(under_top_m.y, sight.path.end_m) - max(under_top_m.x, 0.0);
    let stretches = clamp(length_m / SHORTEST_STRETCH_M, 1.0, f32(SHADED_STRETCHES));
    return AirIntegral(0.0, Inscatter(vec3f(0.0), vec3f(0.0)), shaded, max(shaded.y - shaded.x, 1e-6) / stretches);
}

// At a point: the cloud's part of the mean diffuse radiance, per lux of beam and of skylight,
// and the share of the clear sky that is still seen.
fn cloud_ambience(point_m: vec2f, height_m: f32, rise: f32, blur_m: f32, presence: f32) -> vec3f {
    var ambience = vec3f(0.0);
    for (var index = 0u; index <= CLOUD_LAYERS; index++) {
        var gap = gap_at(index, presence);
        if index == 0u {
            gap = lowest_gap_at(point_m, height_m, blur_m, presence);
        }
        // Particles scatter forward, so they send on more of the light that comes from ahead.
        let radiance = (
            (0.42 + 0.3 * rise) * (gap.down - vec2f(0.0, gap.open))
                + (0.5 - 0.15 * rise) * (gap.up - gap_at(0u, presence).up * gap.open)
        ) / PI;
        var reached = 1.0;
        if index > 0u {
            reached = share_of_height(cloud_layer(index - 1u), height_m);
        }
        ambience = mix(ambience, vec3f(max(radiance, vec2f(0.0)), gap.open), reached);
    }
    return ambience;
}

// What the air between two shares of a path sends to its origin, per unit of even radiance.
fn scattered_between(sight: Sight, from_share: f32, to_share: f32) -> Spectrum {
    let before = columns_to(sight, from_share);
    let crossed = max(columns_to(sight, to_share) - before, vec4f(0.0));
    return times(
        decay(columns_depth(before)),
        times(mean_decay(columns_depth(crossed)), air_scattering(crossed.xyz) + grey(crossed.w)),
    );
}

// What the land and the thin media leave to a stretch of air: of the key light's beam, and of the diffuse light.
fn unshaded_air(ray: Ray, ends_m: vec2f, noise: f32) -> vec2f {
    var lit = vec2f(1.0);
    if HAS_TERRAIN {
        let passed = air_shadow(ray, ends_m, noise);
        lit = vec2f(passed, 1.0 - DIFFUSE_LOST_IN_SHADOW * (1.0 - passed));
    }
    if HAS_SCATTERING_MEDIA {
        lit.x *= thin_air_shadow(ray, ends_m);
    }
    return lit;
}

// The light that the air adds from where the walk stands on to a share of the path.
fn integrate_air(sight: Sight, integral: ptr<function, AirIntegral>, to_share: f32, noise: f32) -> vec3f {
    let shaded = (*integral).shaded;
    let stretch = (*integral).stretch;
    let from_share = (*integral).share;
    // How fast the ray crosses the shadows, as they lie on the clouds' base.
    let light = key_light().direction;
    let sideways = min(length(sight.ray.direction.xy - light.xy * (sight.ray.rise / max(light.z, 0.05))), 1.0);
    // The beam's halo is too wide to give the air's full forward scattering.
    let halo_share = 1.0 - 0.85 * smoothstep(0.5, 1.0, dot(sight.ray.direction, light));
    var radiance = vec3f(0.0);
    var ambience = vec2f(0.0);
    var middle = vec2f(0.0, 1e-30);
    var count = 0u;
    while (*integral).share < to_share && count <= SHADED_STRETCHES + 2u {
        let start = (*integral).share;
        let next_edge = shaded.x + stretch * max(floor((start - shaded.x) / stretch + 1.001), 0.0);
        let end = select(min(min(next_edge, shaded.y), to_share), to_share, start >= shaded.y - 1e-3 * stretch);
        let reached = inscatter_to(sight, end);
        let direct = reached.key_direct - (*integral).inscatter.key_direct;
        let rest = reached.rest - (*integral).inscatter.rest;
        var ends_m = vec2f(path_distance_m(sight.path, start), path_distance_m(sight.path, end));
        var halfway_m = path_distance_m(sight.path, 0.5 * (start + end));
        if HAS_FOG {
            // Only the near end of a foggy stretch is seen.
            let fog_depth = columns_to(sight, end).w - columns_to(sight, start).w;
            ends_m.y = mix(ends_m.x, ends_m.y, inverseSqrt(1.0 + 0.25 * fog_depth * fog_depth));
            halfway_m = min(halfway_m, 0.5 * (ends_m.x + ends_m.y));
        }
        let halfway = point_at(sight.ray, halfway_m).xy;
        let blur_m = 0.6 * (ends_m.y - ends_m.x);
        let presence = presence_at(halfway, blur_m);
        let here = cloud_ambience(halfway, height_at(sight.ray, halfway_m), sight.ray.rise, blur_m, presence);
        var open = here.z;
        let weight = max(dot(rest, LUMINANCE), 1e-25);
        ambience += here.xy * weight;
        middle += vec2f(halfway_m, 1.0) * weight;
        var visible = 1.0;
        if 0.5 * (start + end) > shaded.x && 0.5 * (start + end) < shaded.y {
            // A stretch that adds little to the light so far needs few.
            let matters = saturate(5.0 * direct.g / max(reached.key_direct.g + reached.rest.g, 1e-30));
            let taps =
                clamp(matters * (ends_m.y - ends_m.x) * (0.3 + 0.7 * sideways) / TAP_SPACING_M, 1.0, MOST_TAPS);
            let spacing_m = (ends_m.y - ends_m.x) / taps;
            var passed = vec2f(0.0);
            var tap = 0.0;
            while tap < taps {
                // The last tap stands for what is left, so that the sum has no steps from pixel to pixel.
                let part = min(taps - tap, 1.0);
                let t_m = ends_m.x + (tap + 0.5 * part) * spacing_m;
                passed += part * cloud_shadow(
                    point_at(sight.ray, t_m),
                    height_at(sight.ray, t_m),
                    spacing_m * sideways,
                    NO_LAYER,
                    false,
                );
                tap += 1.0;
            }
            visible = mix(open, mix(passed.x, passed.y, halo_share) / taps, world.key_weight);
            // Much of the diffuse light comes from the air close by, and shares its shadows.
            open = mix(open, passed.y / taps, 0.4 * world.key_weight);
        }
        if HAS_TERRAIN || HAS_SCATTERING_MEDIA {
            let lit = unshaded_air(sight.ray, ends_m, noise);
            visible *= lit.x;
            open *= lit.y;
        }
        if HAS_TOWN {
            let heights_m = vec2f(height_at(sight.ray, ends_m.x), height_at(sight.ray, ends_m.y));
            let under_base = edge_coverage(
                cloud_layer(0u).base_m - 0.5 * (heights_m.x + heights_m.y), abs(heights_m.y - heights_m.x),
            );
            // `rest` holds the town's light, but is dimmed as if that came from above.
            let town_lux =
                town_lux_at(height_at(sight.ray, halfway_m)) * (1.0 - open)
                    + town_returned_lux(0.0, presence) * under_base;
            radiance += to_rgb(times(scattered_between(sight, start, end), town_lux)) / TAU;
        }
        radiance += direct * visible + rest * open;
        (*integral).share = end;
        (*integral).inscatter = reached;
        count++;
    }

    // The clouds' own light is taken to be even along the walk.
    let t_m = middle.x / middle.y;
    let height_m = height_at(sight.ray, t_m);
    let up = true_up(point_at(sight.ray, t_m));
    let presence = presence_at(point_at(sight.ray, t_m).xy, t_m);
    let brokenness = sqrt(gap_at(0u, presence).open);
    // Broken cloud sends a low beam on sideways, most of all forward, and the air passes that on.
    let lean = 0.2 * brokenness * (1.0 - abs(light.z));
    // Much of the light from the sides of broken cloud travels level, and so adds nothing to the flux.
    const SIDE_LIGHT = 0.6;
    ambience.x *= (1.0 + SIDE_LIGHT * brokenness * max(light.z, 0.0))
        * max(4.0 * PI * henyey_greenstein(dot(sight.ray.direction, light), lean), 1.0 + 0.8 * lean);
    let ambient = key_lux_on_clouds(up) * (ambience.x / middle.y)
        + skylight_on_clouds_lux(height_m, up, presence) * (ambience.y / middle.y);
    return radiance + to_rgb(times(scattered_between(sight, from_share, to_share), ambient));
}
