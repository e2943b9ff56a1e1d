// The slopes of the water within a footprint.

import package::base::constants::{CASCADES, LONG_CASCADES};
import package::base::gaussian::{normal_density, normal_tail};
import package::base::math::{along_axis, heading_of, safe_sqrt, square};
import package::base::noise::{Fractal, fractal_at, mottle};
import package::base::sampling::{cell_share, tiled_mips};
import package::terrain::land::land;
import package::water::cascades::{
    HAS_WAVES, cascade_level, cascade_place, is_river, lane_count, lane_of, sea, train_gain, water_waves, wave_axes,
};
import package::water::march_waves::{FIRST_TALL_CASCADE, shoaling, wave_heights_of};
import package::water::optics::mean_facing;
import package::water::patches::PatchBlend;
import package::water::swell::swell_at;

struct Facets {
    // The mean slope, on the waves' axes, and the variance about it.
    slope: vec2f,
    variance: vec2f,
    // How high the point lies on the longest cascade and on the next, in standard deviations.
    crests: vec2f,
    // The height of all the waves that are resolved.
    height_m: f32,
    // How much stronger the wind is here than on average, likewise.
    gust: f32,
}

const GUST_M = 256u;
// Short waves steepen on the crests of longer ones: the logarithm of their slope, per standard deviation.
const CREST_STEEPENING = 0.14;

// It is felt in full on waves with this rms slope.
const FULLY_FELT_SLOPE = 0.08;
// A footprint is drawn out as if it were seen from at least this sine: on waves, and among gusts.
const LEAST_WAVE_SINE = 0.04;
const LEAST_GUST_SINE = 0.01;
const GUST_FALLOFF = 0.85;
// A river's roughness over the wind's own: at its banks, and in mid-stream.
const RIVER_ROUGHNESS = vec2f(0.4, 1.2);

// One cascade within a footprint.
struct CascadeMean {
    slope: vec2f,
    height_m: f32,
    slope_variance: f32,
}

// The footprint is `length_m` long along a heading.
fn cascade_mean(
    blend: PatchBlend,
    place_m: vec2f,
    cascade: u32,
    width_m: f32,
    length_m: f32,
    heading: vec2f,
) -> CascadeMean {
    const TAPS = 3u;
    let level = cascade_level(max(width_m, length_m / f32(2u * TAPS)), cascade);
    let stride = heading * (length_m / sea.cascades[cascade].size_m);
    // One tap will do while the footprint is within a texel.
    let taps = select(TAPS, 1u, cascade_level(length_m, cascade) == 0.0);
    var mean = CascadeMean();
    for (var which = 0u; which < lane_count(blend); which++) {
        let lane = lane_of(blend, which);
        let middle = cascade_place(blend, place_m, cascade, lane.number);
        var moments = vec4f(0.0);
        var tap = 0u;
        while tap < taps {
            let place = middle + stride * (cell_share(tap, taps) - 0.5);
            moments += textureSampleLevel(water_waves, tiled_mips, place, cascade, level);
            tap++;
        }
        moments /= f32(taps);
        mean.slope += lane.weight * moments.xy;
        mean.height_m += lane.weight * moments.z;
        mean.slope_variance += square(lane.weight) * max(moments.w - dot(moments.xy, moments.xy), 0.0);
    }
    return mean;
}

fn gusts_at(point_m: vec2f, width_m: f32, to_eye: vec3f) -> Fractal {
    let place_m = along_axis(point_m, sea.downwind) + sea.gust_origin_m;
    let length_m = width_m / (LEAST_GUST_SINE + to_eye.z) + sea.gust_smear_m;
    return fractal_at(place_m / f32(GUST_M), length_m / f32(GUST_M), 4u, GUST_FALLOFF, land.seed);
}

// The footprint is long toward the eye, the more so the flatter the water lies to the ray.
// Each cascade is averaged along it, as stretched by the longer waves that it rides on.
fn facets_at(blend: PatchBlend, point_m: vec2f, width_m: f32, to_eye: vec3f) -> Facets {
    let axes = wave_axes(blend, point_m);
    let heading = heading_of(to_eye.xy);
    let heights = wave_heights_of(blend);
    let shoaled = shoaling(heights, blend.depth_m);
    let swell = swell_at(heights.swell, point_m, width_m / (LEAST_WAVE_SINE + to_eye.z));
    var facets = Facets(along_axis(swell.slope, axes.heading) * shoaled, vec2f(0.0), vec2f(0.0), swell.height_m, 0.0);
    var variance = swell.lost_variance;
    var roughness = 1.0;
    if HAS_WAVES {
        let gusts = gusts_at(point_m, width_m, to_eye);
        facets.gust = gusts.value;
        let of_river = select(1.0, mix(RIVER_ROUGHNESS.x, RIVER_ROUGHNESS.y, blend.speed_share), is_river(blend));
        roughness = mottle(gusts.value, gusts, sea.gustiness) * of_river;
        var cascade = FIRST_TALL_CASCADE;
        while cascade < CASCADES && width_m < sea.cascades[cascade].blind_m {
            let drawn = sea.cascades[cascade];
            let sine = clamp(to_eye.z - dot(facets.slope, heading), LEAST_WAVE_SINE + 0.5 * to_eye.z, 1.0);
            let mean = cascade_mean(blend, axes.place_m, cascade, width_m, width_m / sine, heading);
            let own_gain = train_gain(blend, cascade);
            let gain = own_gain * select(sqrt(roughness), shoaled, cascade < LONG_CASCADES);
            facets.slope += gain * mean.slope;
            facets.height_m += own_gain * mean.height_m;
            variance += gain * gain * mean.slope_variance;
            let crest = mean.height_m / (drawn.height_deviation_m + 1e-9);
            facets.crests += crest * vec2f(vec2u(cascade) == vec2u(0u, 1u));
            let felt = CREST_STEEPENING * min(own_gain * sqrt(drawn.slope_variance) / FULLY_FELT_SLOPE, 1.0);
            let resolved = saturate(1.0 - mean.slope_variance / (drawn.slope_variance + 1e-12));
            roughness *= exp(2.0 * felt * (crest - felt * resolved));
            cascade++;
        }
        for (; cascade < CASCADES; cascade++) {
            let own = square(train_gain(blend, cascade)) * sea.cascades[cascade].slope_variance;
            variance += own * select(roughness, 1.0, cascade < LONG_CASCADES);
        }
    }
    facets.variance = variance * vec2f(sea.along_share, 1.0 - sea.along_share) + sea.ripple_variance * roughness;
    facets.height_m *= shoaled;
    return facets;
}

// The facets that face the eye, as a Gaussian in their slope toward it.
struct SeenFacets {
    slope: vec2f,
    deviation: f32,
    // Their area as the eye sees it, per unit of level area.
    area: f32,
}

fn deviation_toward(direction: vec3f, variance: vec2f) -> f32 {
    let heading = heading_of(direction.xy);
    return sqrt(dot(variance, heading * heading));
}

fn seen_facets(facets: Facets, to_eye: vec3f) -> SeenFacets {
    let heading = heading_of(to_eye.xy);
    let level = max(length(to_eye.xy), 1e-4);
    let deviation = deviation_toward(to_eye, facets.variance);
    // A mean slope that faces away is hidden behind a ripple, whose front is seen in its place.
    let facing = to_eye.z / level - dot(facets.slope, heading);
    let x = abs(facing) / deviation;
    let held = min(x, 1e4);
    let area = mean_facing(held);
    let shift = (1.0 - normal_tail(held)) / area;
    let spread = safe_sqrt(1.0 + normal_density(held) / area - shift * shift);
    let slope = facets.slope - heading * (deviation * shift + 2.0 * max(-facing, 0.0));
    return SeenFacets(slope, deviation * spread, max(area, x) * deviation * level);
}
