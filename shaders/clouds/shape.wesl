// The shape of a cloud. There is cloud wherever the air's moisture exceeds a threshold that grows with height.
//
// Moisture is in standard deviations. It is the weather map plus one noise at four scales, each seven times finer than
// the last. Where the excess is large the air is rising, and the noise is billows with a crisp edge. Where it is small,
// the noise is wisps, and the edge is a veil.

import package::base::math::{PI, TAU, square};
import package::base::ray::{Ray, crossings_m};
import package::base::sampling::tiled;
import package::clouds::grid::{HAS_CLOUD_GRID, grid_share};
import package::clouds::layer::{CLOUD_LAYERS, CloudLayer, MAP_M, cloud_layer, place_on_ray};

// The moisture; how far the noise is bent, along and across; and the moisture at the height of anvils.
// After the layers' own maps comes one of weather systems.
var cloud_weather: texture_2d_array<f32>;
// Billows, wisps and a smooth field, each of variance 1; and the coarsest octave of the first two.
var cloud_noise_field: texture_3d<f32>;

override HAS_ANVILS: bool;
override HAS_CLOUD_WAVES: bool;
override HAS_WEATHER_SYSTEMS: bool;

// The finer scales together seldom add more than this many times the strength of the first of them.
const DETAIL_REACH = 2.4;
// The share of the thickness at which a cloud is widest, above its base.
const WAIST = 0.06;
// The share of its density that a storm loses as it freezes.
const ANVIL_THINNING = 0.85;

// A cloud without its finer scales.
struct CloudBody {
    excess: f32,
    // From 0 where it grows to 1 where it dies.
    torn: f32,
    // The full density here, as a share of the layer's.
    water: f32,
    // The share of the finer scales that it takes.
    roughness: f32,
    // Where the noise is read, in maps; and how the next scale is pushed aside.
    place: vec3f,
    swirl: vec2f,
}

// A layer as a ray meets it. From high up, it has weather systems and clusters, except near the scene's own place.
fn layer_on_ray(index: u32, ray: Ray) -> CloudLayer {
    // The map of systems is read at these sizes, in maps, with these strengths.
    const SYSTEM_MAPS = vec2f(110.0, 3.7);
    const SYSTEM_STRENGTHS = vec2f(1.35, 0.6);
    const SYSTEM_SWIRL = 0.2;
    var layer = cloud_layer(index);
    if HAS_WEATHER_SYSTEMS {
        let entry_m = max(crossings_m(ray, layer.base_m + layer.thickness_m).x, 0.0);
        let maps = place_on_ray(layer, ray, entry_m).xy - layer.offset + layer.camera_maps;
        let system = textureSampleLevel(cloud_weather, tiled, maps / SYSTEM_MAPS.x, CLOUD_LAYERS, 0.0);
        let swirled = maps / SYSTEM_MAPS.y + SYSTEM_SWIRL * system.yz;
        let cluster = textureSampleLevel(cloud_weather, tiled, swirled, CLOUD_LAYERS, 0.0);
        let shown = smoothstep(vec2f(0.3, 0.03), vec2f(3.0, 0.25), vec2f(length(maps)));
        layer.threshold += layer.patchiness * dot(SYSTEM_STRENGTHS * shown, vec2f(system.x, cluster.x));
    }
    return layer;
}

fn smooth_min(a: f32, b: f32, width: f32) -> f32 {
    return min(a, b) - 0.25 * square(max(width - abs(a - b), 0.0)) / width;
}

fn noise_of_scale(scale: vec4f, place: vec3f, swirl: vec2f) -> vec4f {
    let repeats = place * scale.xyz + vec3f(swirl, 0.5 * (swirl.x - swirl.y) - scale.w);
    return textureSampleLevel(cloud_noise_field, tiled, repeats, 0.0);
}

// Falling ice gathers in thin sheets and fibres, where the noise passes through 0.
fn wisps_of(layer: CloudLayer, noise: vec4f) -> f32 {
    const FOLDED_MEAN = 0.8;
    const FOLDED_DEVIATION = 0.6;
    let folded = (FOLDED_MEAN - abs(noise.z + 0.2 * noise.y)) / FOLDED_DEVIATION;
    return mix(noise.y, folded + 0.35 * noise.y, layer.ice);
}

fn grid_body(layer: CloudLayer, place: vec3f) -> CloudBody {
    let outside_m = length(max(abs(place.xy) - 0.5 * layer.grid_maps, vec2f(0.0))) * MAP_M;
    let share = grid_share(vec3f(place.xy / layer.grid_maps + 0.5, place.z));
    return CloudBody(
        select(sqrt(share), -outside_m / layer.skip_m.x, outside_m > 0.0), 0.0, 1.0, 0.0, place, vec2f(0.0),
    );
}

fn cloud_body(layer: CloudLayer, index: u32, place: vec3f) -> CloudBody {
    if HAS_CLOUD_GRID && layer.grid_maps.x > 0.0 {
        return grid_body(layer, place);
    }
    let trailed = place.xy + vec2f(layer.shear * square(1.0 - place.z), 0.0);
    let weather = textureSampleLevel(cloud_weather, tiled, trailed, index, 0.0);
    // The bend also picks another level of the noise from place to place, so that its repeats never look alike.
    let bent =
        vec3f(trailed, place.z * layer.thickness_m / MAP_M) + layer.bend * vec3f(weather.yz, weather.y - weather.z);
    let large = noise_of_scale(layer.scales[0], bent, vec2f(0.0));
    var moisture = weather.x;
    var frozen = 0.0;
    if HAS_ANVILS && layer.anvil > 0.0 {
        // Under the tropopause a tower flares out, and turns to ice, which does not boil.
        let flare = saturate(1.7 * place.z - 0.5);
        moisture = mix(moisture, weather.w, flare * flare * flare);
        frozen = min(layer.anvil, 1.0) * smoothstep(0.58, 0.8, place.z);
    }
    if HAS_CLOUD_WAVES {
        let phase = fract(bent.x * layer.waves.y + 0.12 * large.z);
        moisture += layer.waves.x * sin(TAU * phase - PI) * saturate(0.7 + 0.4 * weather.z);
    }
    // Some regions are more broken up than others.
    let strength = layer.billows.x * (1.0 - 0.85 * frozen) * clamp(1.0 + 0.25 * weather.y, 0.5, 1.25);
    let shapes = mix(wisps_of(layer, large), large.x, layer.cellularity);
    let excess = moisture + strength * shapes - layer.threshold;

    // A closed layer needs more to reach its top, so that it still has thick and thin parts.
    let rise = layer.rise + max(-layer.threshold, 0.0);
    let above = max(place.z - 0.6 * layer.hang - WAIST, 0.0) / (1.0 - 0.6 * layer.hang - WAIST);
    let dome = excess - layer.variation * rise * above * mix(1.0, above, layer.steepness);
    let lifted = layer.hang * saturate(0.9 - excess / rise + 0.2 * (large.w - large.y));
    let base = (place.z - lifted) * layer.thickness_m / layer.base_depth_m - layer.wisps.y;
    let lid = (1.0 - place.z) * layer.thickness_m / layer.lid_depth_m - layer.billows.y;
    let within = smooth_min(dome, min(base, lid), 0.35);

    // What stands only on the finer octaves is cut off from the updraught. It frays, and mixes with dry air.
    let adrift = (1.0 - layer.ice) * (1.0 - smoothstep(-1.15, -0.25, dome / strength + large.w - shapes));
    let weak = saturate(1.0 - excess / layer.crisp_excess);
    let torn = saturate(layer.tearing + frozen + weak + adrift + 0.22 * large.z + saturate(0.9 - 0.45 * base));
    let undiluted = smoothstep(-2.4, 0.8, within / layer.billows.y + 0.25 * (1.0 - torn)) * (1.0 - 0.85 * adrift)
        * saturate(0.85 + 0.15 * weather.z) * saturate(2.0 * place.z * layer.thickness_m / layer.base_depth_m);
    // Rising air condenses more water the higher it gets.
    let water = (1.0 - layer.thinning * exp(-3.5 * max(place.z - lifted, 0.0))) * (1.0 - ANVIL_THINNING * frozen);
    return CloudBody(within, torn, water * mix(1.0, undiluted, layer.variation), 1.0 - 0.3 * frozen, bent, large.zw);
}

// The most that the finer scales are likely to add to a body's excess.
fn detail_reach(layer: CloudLayer, body: CloudBody) -> f32 {
    return DETAIL_REACH * body.roughness * mix(layer.billows.y, layer.wisps.y, body.torn) + 1e-3;
}

// The excess with the finer scales. Those much smaller than `footprint_m` are left out.
fn detailed_excess(layer: CloudLayer, body: CloudBody, footprint_m: f32) -> f32 {
    const SWIRLS = vec2f(0.012, 0.07);
    const FRINGE_DEVIATIONS = 2.6;
    let shown = saturate(0.4 * layer.widths_m.zw / footprint_m - 0.4);
    let swirl = mix(SWIRLS.x, SWIRLS.y, body.torn);
    // Two independent fields keep their variance if the squares of their weights add up to 1.
    let weights = normalize(vec2f(1.0 - body.torn, body.torn));
    let strengths = mix(layer.billows, layer.wisps, body.torn);
    let small = noise_of_scale(layer.scales[1], body.place, swirl * body.swirl);
    var detail = strengths.y * dot(vec2f(small.x, wisps_of(layer, small)), weights);
    if shown.x > 0.0 {
        let smaller = noise_of_scale(layer.scales[2], body.place, swirl * small.zw);
        detail += shown.x * strengths.z * dot(vec2f(smaller.x, wisps_of(layer, smaller)), weights);
        if shown.y > 0.0 {
            detail += shown.y * strengths.w
                * dot(noise_of_scale(layer.scales[3], body.place, swirl * smaller.zw).xy, weights);
        }
    }
    // What is left out would have frayed the edge outward, so the excess is rounded off above 0 by as much.
    let fringe = FRINGE_DEVIATIONS * body.roughness * length(strengths.zw * sqrt(1.0 - shown * shown)) + 1e-6;
    let excess = body.excess + body.roughness * detail;
    return min(excess + fringe, -smooth_min(-excess, 0.0, fringe));
}

fn softness_of(layer: CloudLayer, body: CloudBody) -> f32 {
    return mix(layer.softness.x, layer.softness.y, body.torn * body.torn);
}

// The density, as a share of the layer's. It starts slowly, so thin edges are veils.
fn density_share(layer: CloudLayer, body: CloudBody, excess: f32) -> f32 {
    return body.water * square(saturate(excess / softness_of(layer, body)));
}

// About its mean over the finer scales.
fn blurred_share(layer: CloudLayer, body: CloudBody) -> f32 {
    let blur = 0.6 * detail_reach(layer, body);
    return body.water * square(saturate((body.excess + blur) / (softness_of(layer, body) + 1.6 * blur)));
}

// Its mean along a step, from the excess at both ends. A sharp edge then needs no small steps, and leaves no noise.
// The edge is widened by `blur`.
fn mean_share(layer: CloudLayer, body: CloudBody, excesses: vec2f, blur: f32) -> f32 {
    let ramp = (excesses + 0.48 * blur) / (softness_of(layer, body) + blur);
    let rising = saturate(ramp);
    let integral = rising * rising * rising / 3.0 + max(ramp - 1.0, vec2f(0.0));
    return body.water
        * select((integral.y - integral.x) / (ramp.y - ramp.x), rising.x * rising.y, abs(ramp.y - ramp.x) < 0.02);
}

// How far a ray may go from a body that no detail reaches, or else from a point outside its detail.
fn clear_distance_m(layer: CloudLayer, body: CloudBody, excess: f32) -> f32 {
    let reach = detail_reach(layer, body);
    return max(-(body.excess + reach) * layer.skip_m.x, 0.0) + clamp(-excess, 0.0, reach) * layer.skip_m.y;
}
