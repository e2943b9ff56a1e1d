// The shape of a cloud. There is cloud wherever the air's moisture exceeds a threshold that grows with height.
//
// Moisture is in standard deviations. It is the weather map plus one noise at four scales, each seven times finer than
// the last. Where the excess is large the air is rising, and the noise is billows with a crisp edge. Where it is small,
// the noise is wisps, and the edge is a veil.

import package::base::math::{PI, TAU, square};
import package::base::ray::{Ray, crossings_m};
import package::base::sampling::tiled;
import package::clouds::extent::threshold_at;
import package::clouds::grid::HAS_CLOUD_GRID;
import package::clouds::layer::{
    CLOUD_LAYERS, CloudLayer, GRID, HAS_PLACED_CLOUDS, TRAIL, cloud_layer, is_placed, place_on_ray,
};
import package::clouds::placed::{CloudBody, HAS_CONTRAILS, grid_body, heap_weather, trail_body};
import package::clouds::textures::{cloud_weather, noise_of_scale};

override HAS_ANVILS: bool;
override HAS_CLOUD_WAVES: bool;
override HAS_WEATHER_SYSTEMS: bool;

// The finer scales together seldom add more than this many times the strength of the first of them.
const DETAIL_REACH = 2.4;
// A footprint that shows only the first two scales.
const COARSE_FOOTPRINT_M = 1e9;
// The share of the thickness at which a cloud is widest, above its base.
const WAIST = 0.06;
// The share of its density that a storm loses as it freezes.
const ANVIL_THINNING = 0.85;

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

// Falling ice gathers in thin sheets and fibres, where the noise passes through 0.
fn wisps_of(layer: CloudLayer, noise: vec4f) -> f32 {
    const FOLDED_MEAN = 0.8;
    const FOLDED_DEVIATION = 0.6;
    let folded = (FOLDED_MEAN - abs(noise.z + 0.2 * noise.y)) / FOLDED_DEVIATION;
    return mix(noise.y, folded + 0.35 * noise.y, layer.ice);
}

fn weather_at(layer: CloudLayer, index: u32, place: vec2f) -> vec4f {
    if HAS_PLACED_CLOUDS && is_placed(layer) {
        return heap_weather(layer, place);
    }
    return textureSampleLevel(cloud_weather, tiled, place, index, 0.0);
}

fn frozen_share(layer: CloudLayer, height: f32) -> f32 {
    const FREEZING = vec2f(0.58, 0.8);
    return select(0.0, min(layer.anvil, 1.0) * smoothstep(FREEZING.x, FREEZING.y, height), HAS_ANVILS);
}

// Rising air condenses more water the higher it gets above its own base.
fn condensed_share(layer: CloudLayer, risen: f32, frozen: f32) -> f32 {
    const PER_THICKNESS = 3.5;
    return (1.0 - layer.thinning * exp(-PER_THICKNESS * max(risen, 0.0))) * (1.0 - ANVIL_THINNING * frozen);
}

// How far the air over a place stands above the threshold, before its height is counted.
struct Updraught {
    excess: f32,
    threshold: f32,
    // The strength of the largest scale of noise, and its value.
    strength: f32,
    shapes: f32,
    // From 0 to 1, as a storm turns to ice.
    frozen: f32,
}

fn updraught_at(layer: CloudLayer, height: f32, weather: vec4f, bent: vec2f, large: vec4f) -> Updraught {
    // Under the tropopause a tower flares out, between these shares of its height. Its ice does not boil.
    const FLARING = vec2f(0.294, 0.882);
    const FROZEN_CALM = 0.85;
    const WAVE_WANDER_TURNS = 0.12;
    var moisture = weather.x;
    let frozen = frozen_share(layer, height);
    if HAS_ANVILS && layer.anvil > 0.0 {
        let flare = saturate((height - FLARING.x) / (FLARING.y - FLARING.x));
        moisture = mix(moisture, weather.w, flare * flare * flare);
    }
    if HAS_CLOUD_WAVES {
        let phase = fract(bent.x * layer.waves.y + WAVE_WANDER_TURNS * large.z);
        moisture += layer.waves.x * sin(TAU * phase - PI) * saturate(0.7 + 0.4 * weather.z);
    }
    // Some regions are more broken up than others.
    let strength = layer.billows.x * (1.0 - FROZEN_CALM * frozen) * clamp(1.0 + 0.25 * weather.y, 0.5, 1.25);
    let shapes = mix(wisps_of(layer, large), large.x, layer.cellularity);
    let threshold = threshold_at(layer, bent);
    return Updraught(moisture + strength * shapes - threshold, threshold, strength, shapes, frozen);
}

fn cloud_body(layer: CloudLayer, index: u32, place: vec3f) -> CloudBody {
    // The moisture over which the dome rounds off into the base and the lid.
    const ROUNDING = 0.35;
    // In strengths of the largest scale, the shortfall of its coarsest octave over which cloud comes adrift.
    const ADRIFT_BETWEEN = vec2f(-1.15, -0.25);
    const ADRIFT_DILUTION = 0.85;
    // In strengths of the second scale, the excess over which dry air is mixed in.
    const DILUTED_BETWEEN = vec2f(-2.4, 0.8);
    const FROZEN_SMOOTHING = 0.3;
    if HAS_CLOUD_GRID && layer.shape == GRID {
        return grid_body(layer, place);
    }
    if HAS_CONTRAILS && layer.shape == TRAIL {
        return trail_body(layer, place);
    }
    let trailed = place.xy + vec2f(layer.shear * square(1.0 - place.z), 0.0);
    let weather = weather_at(layer, index, trailed);
    // The bend also picks another level of the noise from place to place, so that its repeats never look alike.
    let bent = vec3f(trailed, place.z * layer.thickness_m / layer.map_m)
        + layer.bend * vec3f(weather.yz, weather.y - weather.z);
    let large = noise_of_scale(layer.scales[0], bent, vec2f(0.0));
    let draught = updraught_at(layer, place.z, weather, bent.xy, large);

    // A closed layer needs more to reach its top, so that it still has thick and thin parts.
    let rise = layer.rise + max(-draught.threshold, 0.0);
    let waist = 0.6 * layer.hang + WAIST;
    let above = max(place.z - waist, 0.0) / (1.0 - waist);
    let dome = draught.excess - layer.variation * rise * above * mix(1.0, above, layer.steepness);
    let lifted = layer.hang * saturate(0.9 - draught.excess / rise + 0.2 * (large.w - large.y));
    let base = (place.z - lifted) * layer.thickness_m / layer.base_depth_m - layer.wisps.y;
    let lid = (1.0 - place.z) * layer.thickness_m / layer.lid_depth_m - layer.billows.y;
    let within = smooth_min(dome, min(base, lid), ROUNDING);

    // What stands only on the finer octaves is cut off from the updraught. It frays, and mixes with dry air.
    let support = dome / draught.strength + large.w - draught.shapes;
    let adrift = (1.0 - layer.ice) * (1.0 - smoothstep(ADRIFT_BETWEEN.x, ADRIFT_BETWEEN.y, support));
    let weak = saturate(1.0 - draught.excess / layer.crisp_excess);
    let torn = saturate(layer.tearing + draught.frozen + weak + adrift + 0.22 * large.z + saturate(0.9 - 0.45 * base));
    let undiluted = smoothstep(DILUTED_BETWEEN.x, DILUTED_BETWEEN.y, within / layer.billows.y + 0.25 * (1.0 - torn))
        * (1.0 - ADRIFT_DILUTION * adrift) * saturate(0.85 + 0.15 * weather.z)
        * saturate(2.0 * place.z * layer.thickness_m / layer.base_depth_m);
    let water = condensed_share(layer, place.z - lifted, draught.frozen) * mix(1.0, undiluted, layer.variation);
    return CloudBody(within, torn, water, 1.0 - FROZEN_SMOOTHING * draught.frozen, bent, large.zw);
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
