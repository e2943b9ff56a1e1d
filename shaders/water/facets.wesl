// The slopes of the water within a footprint.

import package::base::math::{along_axis, heading_of, safe_sqrt, square};
import package::base::noise::{fractal_at, mottle};
import package::base::sampling::{cell_share, tiled_mips};
import package::terrain::cover::land;
import package::water::cascades::{
    CASCADES, HAS_WAVES, cascade_level, cascade_place, is_river, lane_count, lane_of, sea, train_gain, water_waves,
    wave_axes,
};
import package::water::march_waves::{FIRST_TALL_CASCADE, shoaling, swelling_of};
import package::water::optics::facing_moments;
import package::water::patches::Wet;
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

// The footprint is long toward the eye, the more so the flatter the water lies to the ray.
// Each cascade is averaged along it, as stretched by the longer waves that it rides on.
fn facets_at(wet: Wet, point_m: vec2f, width_m: f32, to_eye: vec3f) -> Facets {
    const TAPS = 3u;
    let axes = wave_axes(wet, point_m);
    let heading = heading_of(to_eye.xy);
    let swelling = swelling_of(wet);
    let shoaled = shoaling(swelling, wet.depth_m);
    let swell = swell_at(swelling.swell, point_m, width_m / (0.04 + to_eye.z));
    var facets = Facets(along_axis(swell.xy, axes.heading) * shoaled, vec2f(0.0), vec2f(0.0), swell.z, 0.0);
    var variance = swell.w;
    var roughness = 1.0;
    if HAS_WAVES {
        let gust_place = (along_axis(point_m, sea.downwind) + sea.gust_origin_m) / f32(GUST_M);
        let gusts = fractal_at(gust_place, (width_m / (0.01 + to_eye.z) + sea.gust_smear_m) / f32(GUST_M), 4u, 0.85, land.seed);
        facets.gust = gusts.value;
        roughness = mottle(gusts.value, gusts, sea.gustiness) * select(1.0, 0.4 + 0.8 * wet.speed_share, is_river(wet));
        var steepening = 1.0;
        var cascade = FIRST_TALL_CASCADE;
        while cascade < CASCADES && width_m < sea.cascades[cascade].blind_m {
            let length_m = width_m / clamp(to_eye.z - dot(facets.slope, heading), 0.04 + 0.5 * to_eye.z, 1.0);
            let level = cascade_level(max(width_m, length_m / f32(2u * TAPS)), cascade);
            let stride = heading * (length_m / sea.cascades[cascade].size_m);
            // One tap will do while the footprint is within a texel.
            let taps = select(TAPS, 1u, cascade_level(length_m, cascade) == 0.0);
            var mean = vec3f(0.0);
            var spread = 0.0;
            for (var which = 0u; which < lane_count(wet); which++) {
                let lane = lane_of(wet, which);
                let place = cascade_place(wet, axes.place_m, cascade, lane.x);
                var moments = vec4f(0.0);
                var tap = 0u;
                while tap < taps {
                    moments += textureSampleLevel(water_waves, tiled_mips, place + stride * (cell_share(tap, taps) - 0.5), cascade, level);
                    tap++;
                }
                moments /= f32(taps);
                mean += lane.y * moments.xyz;
                spread += lane.y * lane.y * max(moments.w - dot(moments.xy, moments.xy), 0.0);
            }
            let gain = train_gain(wet, cascade) * select(sqrt(roughness * steepening), shoaled, cascade < 2u);
            facets.slope += gain * mean.xy;
            facets.height_m += train_gain(wet, cascade) * mean.z;
            variance += gain * gain * spread;
            let crest = mean.z / (sea.cascades[cascade].height_deviation_m + 1e-9);
            facets.crests += crest * vec2f(vec2u(cascade) == vec2u(0u, 1u));
            let felt = CREST_STEEPENING * min(train_gain(wet, cascade) * sqrt(sea.cascades[cascade].slope_variance) / 0.08, 1.0);
            let resolved = saturate(1.0 - spread / (sea.cascades[cascade].slope_variance + 1e-12));
            steepening *= exp(2.0 * felt * (crest - felt * resolved));
            cascade++;
        }
        roughness *= steepening;
        for (; cascade < CASCADES; cascade++) {
            variance += square(train_gain(wet, cascade)) * sea.cascades[cascade].slope_variance * select(roughness, 1.0, cascade < 2u);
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
    let moments = facing_moments(min(x, 1e4));
    let shift = moments.y / moments.x;
    let spread = safe_sqrt(1.0 + moments.z / moments.x - shift * shift);
    let slope = facets.slope - heading * (deviation * shift + 2.0 * max(-facing, 0.0));
    return SeenFacets(slope, deviation * spread, max(moments.x, x) * deviation * level);
}
