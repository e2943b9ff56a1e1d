// Marching a ray through one layer: finding its next cloud, and the light of one piece of it.

import package::atmosphere::medium::henyey_greenstein;
import package::atmosphere::sky::Sight;
import package::base::math::{PI, edge_coverage, square};
import package::base::ray::{Ray, crossings_m, footprint_at, height_at, point_at, up_at};
import package::base::world::world;
import package::clouds::grid::{cell_size_m, depth_to_light, diffuse_in_cloud, to_layer_edge_m};
import package::clouds::layer::{
    CloudLayer, UNDIFFRACTED, cloud_layer, layer_asymmetry, layer_pace, layer_place, water_share,
};
import package::clouds::shape::{CloudShape, SAFE_SKIP, cloud_fill, cloud_shape, mean_fill};

const NO_CLOUD_M = 1e30;
// A piece of cloud this deep is opaque, even to the sun.
const OPAQUE_DEPTH = 11.0;
const MOST_SEARCH_STEPS = 320u;
const MOST_PIECE_STEPS = 40u;
// The mean cosine of light that has been refracted forward a few times, and many times.
// Light that turns further than that has joined the diffuse field.
const HALO_ASYMMETRIES = vec2f(0.85, 0.4);

// Steps are never much shorter than a footprint: 1 in standard quality, more in draft.
override STEP_FOOTPRINTS: u32;

fn place_on_ray(layer: CloudLayer, ray: Ray, t_m: f32) -> vec3f {
    return layer_place(layer, point_at(ray, t_m).xy, height_at(ray, t_m));
}

fn least_step_m(layer: CloudLayer, ray: Ray, t_m: f32) -> f32 {
    let footprint_m = min(footprint_at(ray, t_m), 0.004 * t_m);
    return f32(STEP_FOOTPRINTS) * max(max(1.5 * footprint_m, 0.001 * t_m), 0.2 * layer.softness_m.y + 2.0);
}

// Edges are blurred to a footprint, but never so much that clouds fatten.
fn edge_blur_m(layer: CloudLayer, ray: Ray, t_m: f32) -> f32 {
    return min(footprint_at(ray, t_m), 0.15 * layer.billow_m);
}

// The stretch of the ray within the layer that holds `t_m` or follows it.
fn layer_stretch_m(layer: CloudLayer, ray: Ray, t_m: f32, end_m: f32) -> vec2f {
    let outer_m = crossings_m(ray, layer.base_m + layer.thickness_m);
    let inner_m = crossings_m(ray, layer.base_m);
    var stretch_m = outer_m;
    if inner_m.y > inner_m.x {
        stretch_m = select(vec2f(inner_m.y, outer_m.y), vec2f(outer_m.x, inner_m.x), t_m < inner_m.x);
    }
    return vec2f(max(stretch_m.x, t_m), min(stretch_m.y, end_m));
}

// A distance just short of the layer's next cloud.
fn find_cloud_m(index: u32, ray: Ray, from_m: f32, end_m: f32) -> f32 {
    let layer = cloud_layer(index);
    var stretch_m = layer_stretch_m(layer, ray, from_m, end_m);
    var t_m = stretch_m.x;
    var clear_m = t_m;
    var is_found = false;
    var count = 0u;
    while t_m < stretch_m.y {
        let inside_m = cloud_shape(layer, index, place_on_ray(layer, ray, t_m), footprint_at(ray, t_m)).inside_m;
        is_found = inside_m > -0.65 * edge_blur_m(layer, ray, t_m);
        count++;
        if is_found || count == MOST_SEARCH_STEPS {
            break;
        }
        let least_m = least_step_m(layer, ray, t_m);
        clear_m = t_m;
        t_m += max(-SAFE_SKIP * inside_m, least_m * (1.0 + f32(count) / 64.0));
        if t_m >= stretch_m.y {
            // A ray that sinks out of the layer may rise into it again.
            stretch_m = layer_stretch_m(layer, ray, stretch_m.y, end_m);
            t_m = stretch_m.x;
            clear_m = t_m;
        }
    }
    return select(NO_CLOUD_M, clear_m, is_found);
}

// The optical depth toward the key light: near the point in detail, and beyond from the grid.
fn fine_depth_to_light(layer: CloudLayer, index: u32, place: vec3f, start: CloudShape, footprint_m: f32) -> f32 {
    let pace = layer_pace(layer, world.lights[0].direction);
    let reach_m = min(1.8 * cell_size_m(layer).x, to_layer_edge_m(place.z, pace));
    var column_m = 0.0;
    var before = start;
    var before_m = 0.0;
    for (var count = 0u; count < 3u; count++) {
        let t_m = reach_m * vec3f(0.13, 0.42, 1.0)[count];
        let shape = cloud_shape(layer, index, place + pace * t_m, max(footprint_m, 0.25 * t_m));
        let height = place.z + pace.z * 0.5 * (before_m + t_m);
        column_m += mean_fill(before, shape, 0.0) * water_share(layer, height) * (t_m - before_m);
        before = shape;
        before_m = t_m;
    }
    return column_m * layer.extinction_per_m + depth_to_light(index, place + pace * reach_m);
}

// Ice crystals scatter in three lobes: diffraction, refraction, and a broad rest.
const ICE_LOBE_SHARES = vec3f(0.45, 0.35, 0.2);
const ICE_ASYMMETRIES = vec3f(0.96, 0.8, 0.25);

fn ice_lobes(cosine: f32) -> vec3f {
    return vec3f(henyey_greenstein(cosine, ICE_ASYMMETRIES.x), henyey_greenstein(cosine, ICE_ASYMMETRIES.y), henyey_greenstein(cosine, ICE_ASYMMETRIES.z));
}

// The beam's light that reaches the eye after only forward scatterings, per unit of optical depth,
// where the depth in from the light and out to the eye add up to `depth`.
fn forward_light(layer: CloudLayer, depth: f32, phase: f32, cosine: f32) -> f32 {
    let sideways = 1.0 - layer_asymmetry(layer);
    let refractions = (UNDIFFRACTED - sideways) * depth;
    let undeflected = exp(-UNDIFFRACTED * depth);
    let twice_or_more = max(exp(-sideways * depth) - undeflected * (1.0 + refractions), 0.0) / max(depth, 1e-3);
    let g = mix(HALO_ASYMMETRIES.y, HALO_ASYMMETRIES.x, exp(-0.45 * refractions));
    // The lobe without its even part, scaled to carry the beam's whole flux.
    let halo = max(henyey_greenstein(cosine, g) - henyey_greenstein(-0.5, g), 0.0) / g;
    // The diffuse field counts the first sideways scattering as even. Here it gets its true shape.
    return undeflected * (phase - sideways / (4.0 * PI)) + twice_or_more * halo;
}

struct CloudPiece {
    // Where most of it is seen, and where it ends.
    t_m: f32,
    end_m: f32,
    opacity: f32,
    // Its radiance: per lux of beam, per unit radiance from above, and from below.
    light: vec3f,
}

// The diffuse radiance that arrives at a point from ahead, which forward scattering passes on
// to the eye.
fn diffuse_ahead(layer: CloudLayer, index: u32, start: vec3f, direction: vec3f) -> vec3f {
    let pace = layer_pace(layer, direction);
    let sideways = 1.0 - layer_asymmetry(layer);
    let transport = layer.extinction_per_m * sideways;
    let reach_m = min(max(5.0 / transport, 2.0 * cell_size_m(layer).x), to_layer_edge_m(start.z, pace));
    var radiance = vec3f(0.0);
    var through = 1.0;
    for (var count = 0u; count < 5u; count++) {
        let ends = (vec2f(0.0, 1.0) + f32(count)) / 5.0;
        let place = start + pace * (reach_m * square(0.5 * (ends.x + ends.y)));
        let field = diffuse_in_cloud(index, place);
        let beam = exp(-sideways * depth_to_light(index, place)) / (4.0 * PI);
        let passed = exp(-transport * water_share(layer, place.z) * field.a * reach_m * dot(ends * ends, vec2f(-1.0, 1.0)));
        let weight = select(through * (1.0 - passed), sideways + through * (1.0 - sideways) * (1.0 - passed), count == 0u);
        radiance += (field.rgb + vec3f(beam, 0.0, 0.0)) * weight;
        through -= weight;
    }
    let skyward = edge_coverage(direction.z, 0.8);
    return radiance + through * vec3f(0.0, skyward, 1.0 - skyward);
}

// How strongly relief too fine for the grid shades the beam's diffuse light, and the sky's.
const RELIEF_IN_BEAM = 0.16;
const RELIEF_IN_SKY = 0.25;

fn march_piece(index: u32, sight: Sight, from_m: f32, depth_left: f32) -> CloudPiece {
    let layer = cloud_layer(index);
    let ray = sight.ray;
    let cosine = dot(ray.direction, world.lights[0].direction);
    let phase = mix(sight.phases[0].y, dot(ICE_LOBE_SHARES, ice_lobes(cosine)), layer.ice);
    let sideways = 1.0 - layer_asymmetry(layer);
    let end_m = layer_stretch_m(layer, ray, from_m, sight.path.end_m).y;
    let footprint_m = footprint_at(ray, from_m);
    let blur_m = edge_blur_m(layer, ray, from_m);
    let least_m = least_step_m(layer, ray, from_m);

    var t_m = from_m;
    var place = place_on_ray(layer, ray, t_m);
    var before = cloud_shape(layer, index, place, footprint_m);
    var depth = 0.0;
    var forward = 0.0;
    var to_light = 0.0;
    // Weighted by what is seen: the distance, the soft beam, the bump, and 1.
    var sums = vec4f(0.0, 0.0, 0.0, 1e-12);
    var count = 0u;
    loop {
        let density = layer.extinction_per_m * water_share(layer, place.z) * max(cloud_fill(before, blur_m), 0.1);
        let wanted_m = min((0.4 + 0.5 * depth) / density, (0.1 * before.softness_m + 0.5 * abs(before.inside_m) + least_m) * (1.0 + depth + 0.1 * f32(count)));
        let step_m = min(max(max(wanted_m, least_m), -SAFE_SKIP * before.inside_m), end_m - t_m);
        t_m += step_m;
        let last = place;
        place = place_on_ray(layer, ray, t_m);
        let shape = cloud_shape(layer, index, place, footprint_m);
        let height = 0.5 * (last.z + place.z);
        let gained = mean_fill(before, shape, blur_m) * water_share(layer, height) * layer.extinction_per_m * step_m;
        if gained > 0.0 {
            // Light is taken where the eye sees this step's cloud, which in a dense one is near its front.
            let entered = select(0.0, saturate(before.inside_m / (before.inside_m - shape.inside_m)), before.inside_m < 0.0 && shape.inside_m > 0.0);
            let seen_at = mix(entered, 1.0, 1.0 / (2.0 + 0.5 * gained));
            let seen_shape = CloudShape(mix(before.inside_m, shape.inside_m, seen_at), shape.softness_m, 0.0);
            to_light = fine_depth_to_light(layer, index, mix(last, place, seen_at), seen_shape, footprint_m);
            let counted = min(gained, depth_left - depth);
            forward += counted * 0.5 * (forward_light(layer, to_light + depth + 0.21 * counted, phase, cosine) + forward_light(layer, to_light + depth + 0.79 * counted, phase, cosine));
            let weight = exp(-depth) * (1.0 - exp(-gained));
            sums += weight * vec4f(t_m - from_m - step_m * (1.0 - seen_at), exp(-2.0 * sideways * to_light), shape.bump, 1.0);
            depth += gained;
        }
        before = shape;
        continuing {
            count++;
            break if depth >= depth_left || t_m >= end_m || count == MOST_PIECE_STEPS || (before.inside_m < -0.3 * layer.billow_m - blur_m && count > 1u);
        }
    }

    if depth >= depth_left {
        // Toward the light, the cloud left unmarched is that which shades the last point.
        let beyond = (to_light + 0.5 * (depth - depth_left)) * saturate(cosine);
        forward += beyond * forward_light(layer, to_light + depth_left, phase, cosine);
    }

    let mean = sums.xyz / sums.w;
    let seen_m = from_m + mean.x;
    let seen = place_on_ray(layer, ray, seen_m);
    var light = diffuse_ahead(layer, index, seen, vec3f(ray.direction.xy, dot(ray.direction, up_at(ray, seen_m))));
    let relief = layer.variation * (1.0 - exp(-0.3 * depth));
    let coarse_beam = exp(-2.0 * sideways * (depth_to_light(index, seen) + 1.0));
    light.x = max(light.x + RELIEF_IN_BEAM * relief * (mean.y - coarse_beam), 0.5 * light.x);
    light = vec3f(light.x, light.yz * (1.0 + RELIEF_IN_SKY * relief * clamp(mean.z, -1.0, 1.0)));
    let opacity = min((1.0 - exp(-depth)) / (1.0 - exp(-OPAQUE_DEPTH)), 1.0);
    return CloudPiece(seen_m, t_m, opacity, max(light * opacity + vec3f(forward, 0.0, 0.0), vec3f(0.0)));
}
