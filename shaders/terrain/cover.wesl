// What covers the land: its colour, and the slopes too small for any grid.

import package::base::math::{heading_of, off_axis};
import package::base::noise::{Fractal, fractal_at, mottle};
import package::base::ray::Ray;
import package::base::spectrum::{Spectrum, at_least_zero, at_most_one, times};
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::scrub::scrub_at;
import package::terrain::standing::standing_noise;

struct Land {
    albedo: Spectrum,
    // The spectra of an albedo's red, green and blue.
    primaries: array<Spectrum, 3>,
    // From the origin to the camera.
    camera_m: vec2f,
    snow_line_m: f32,
    seed: u32,
}

var<uniform> land: Land;

override IS_LAND_TEXTURED: bool;
override IS_LAND_NATURAL: bool;

// The mean of what follows, on level ground.
const NATURAL_ALBEDO = 0.1;
const GRASS = vec3f(0.072, 0.098, 0.036);
const DRY_GRASS = vec3f(0.165, 0.148, 0.082);
const FOREST = vec3f(0.024, 0.038, 0.019);
const SOIL = vec3f(0.125, 0.100, 0.072);
const ROCK = vec3f(0.135, 0.131, 0.122);
const SAND = vec3f(0.30, 0.26, 0.19);
const SNOW = vec3f(0.82, 0.84, 0.87);
// Trees end this far below the snow.
const TREELESS_M = 900.0;
// Soil slides off slopes steeper than the first, and snow off the second.
const BARE_SLOPES = vec2f(0.95, 1.35);

struct Cover {
    albedo: Spectrum,
    slope: vec2f,
}

// Noise at three ranges of scale.
struct Grain {
    regions: Fractal,
    clumps: Fractal,
    tufts: Fractal,
}

const REGION_M = 700.0;
const CLUMP_M = 14.0;
const TUFT_M = 0.45;
// Width and height.
const TREE_M = vec2f(7.0, 13.0);
const CRAG_M = vec2f(90.0, 130.0);

fn grain_at(point_m: vec2f, footprint_m: f32) -> Grain {
    let place_m = point_m + land.camera_m;
    return Grain(
        fractal_at(place_m / REGION_M, footprint_m / REGION_M, 5u, 0.72, land.seed),
        fractal_at(place_m / CLUMP_M, footprint_m / CLUMP_M, 4u, 0.8, land.seed + 8u),
        fractal_at(place_m / TUFT_M, footprint_m / TUFT_M, 5u, 0.98, land.seed + 16u),
    );
}

// The share of a footprint in which a field with some variance left out of it is positive.
fn where_positive(value: f32, lost_variance: f32, softness: f32) -> f32 {
    return smoothstep(-2.0, 2.0, value * inverseSqrt(lost_variance + softness * softness));
}

fn albedo_from(rgb: vec3f) -> Spectrum {
    return at_least_zero(land.primaries[0] * rgb.r + land.primaries[1] * rgb.g + land.primaries[2] * rgb.b);
}

fn natural_cover(grain: Grain, view: Ray, slope: vec2f, bank: f32) -> Cover {
    let regions = grain.regions;
    let clumps = grain.clumps;
    let tufts = grain.tufts;
    let steepness = length(slope);
    // Of `ragged`, which frays every boundary.
    let lost = 0.72 * regions.lost_variance + 0.28 * clumps.lost_variance;
    let ragged = 0.85 * regions.value + 0.45 * clumps.value + 0.28 * tufts.value;
    var under_snow_m = 2.0 * TREELESS_M;
    if HAS_TERRAIN {
        under_snow_m = land.snow_line_m - view.height_m;
    }

    let withered = 0.8 * regions.other + 0.7 * clumps.other + 0.5 * tufts.other - 0.1 + 0.9 * saturate(1.0 - under_snow_m / TREELESS_M);
    var rgb = mix(GRASS, DRY_GRASS, where_positive(withered, 0.5 * (lost + tufts.lost_variance), 0.8));
    let bare = 0.6 * clumps.net + 0.7 * tufts.value - 1.7 + 4.0 * bank;
    rgb = mix(rgb, mix(SOIL, SAND, sqrt(bank)), where_positive(bare, 0.4 * (clumps.lost_variance + tufts.lost_variance), 0.25));
    rgb *= mottle(tufts.value, tufts, 0.33 * (1.0 - 0.85 * bank)) * mottle(clumps.value, clumps, 0.14 * (1.0 - 0.5 * bank));
    var bumps = 0.007 * tufts.slope * (1.0 - 0.7 * bank) + 0.012 * clumps.slope;
    if !HAS_TERRAIN {
        let scrub = scrub_at(view);
        rgb = mix(rgb * scrub.light, mix(FOREST, GRASS, 0.35) * scrub.brightness, scrub.cover);
        return Cover(albedo_from(rgb), mix(bumps + 0.004 * regions.slope, scrub.slope, scrub.cover));
    }

    let trees = standing_noise(view, view.origin_m.xy + land.camera_m, TREE_M, 3u, land.seed + 41u);
    let crags = standing_noise(view, view.origin_m.xy + land.camera_m, CRAG_M, 5u, land.seed + 44u);
    let woodland = min((under_snow_m - TREELESS_M) / 130.0, 0.2 + 6.0 * steepness) + 0.8 * regions.other + 0.35 * clumps.value + 0.5 * trees.value - 6.0 * bank;
    let forest = where_positive(woodland, lost, 0.12);
    // A crown is lit from above, and hides the shade beneath the next.
    let crowns = mottle(0.8 * trees.value - 0.11 * trees.slope.y, trees, 0.6) * mottle(regions.value, regions, 0.15) * mottle(crags.other, crags, 0.2);
    rgb = mix(rgb, FOREST * crowns * (1.0 + vec3f(0.16, 0.04, 0.0) * trees.other), forest);
    bumps *= 1.0 - 0.7 * forest;

    let barren = saturate(1.0 - under_snow_m / (0.7 * TREELESS_M));
    let rock = where_positive((steepness - BARE_SLOPES.x * (1.0 - barren)) / 0.14 + 0.7 * (ragged + crags.value) - 0.8 * forest * trees.value, lost, 0.2);
    let stain = mottle(regions.net, regions, 0.2) * mottle(-crags.net, crags, 0.17) * mottle(-tufts.net, tufts, 0.15);
    rgb = mix(rgb, ROCK * stain * (1.0 + vec3f(0.03, 0.0, -0.05) * regions.other), rock);
    bumps += (0.004 + 0.016 * rock) * regions.slope + 0.006 * rock * clumps.slope;
    // Ledges and ribs: across the slope, and along it.
    bumps += rock * min(steepness, 1.0) * off_axis(vec2f(0.03, 0.022) * crags.slope.yx, heading_of(slope));

    let snow = where_positive(min(-under_snow_m / 110.0, (BARE_SLOPES.y - length(slope + bumps)) / 0.12) + 0.8 * ragged, lost, 0.1);
    return Cover(albedo_from(mix(rgb, SNOW, snow)), bumps * (1.0 - 0.7 * snow));
}

// `view` is the ray as it arrives. `bank` rises from 0 to 1 toward the water's edge.
fn cover_at(view: Ray, slope: vec2f, footprint_m: f32, bank: f32) -> Cover {
    if !IS_LAND_TEXTURED {
        return Cover(land.albedo, slope);
    }
    let grain = grain_at(view.origin_m.xy, footprint_m);
    var cover: Cover;
    if IS_LAND_NATURAL {
        cover = natural_cover(grain, view, slope, bank);
        // Only a keyframe gives natural land another albedo.
        cover.albedo = at_most_one(times(cover.albedo, land.albedo) * (1.0 / NATURAL_ALBEDO));
    } else {
        let shade = mottle(grain.regions.other, grain.regions, 0.14) * mottle(grain.clumps.other, grain.clumps, 0.12) * mottle(-grain.tufts.net, grain.tufts, 0.22);
        cover = Cover(at_most_one(land.albedo * shade), 0.004 * grain.regions.slope + 0.012 * (grain.clumps.slope + 0.7 * grain.tufts.slope));
    }
    // Wet ground is darker.
    return Cover(cover.albedo * (1.0 - 0.4 * smoothstep(0.75, 0.92, bank)), cover.slope + slope);
}
