// What covers the land: its colour, and the slopes too small for any grid. All its numbers are set by eye.
//
// Each kind of cover lies where a sum of noises and of terms for slope and height is positive. Those are all in
// standard deviations.

import package::base::constants::SNOWY_ALBEDO;
import package::base::gaussian::normal_quantile;
import package::base::math::{heading_of, off_axis};
import package::base::noise::{Fractal, mottle};
import package::base::ray::Ray;
import package::base::spectrum::{Spectrum, at_most_one, grey, times};
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::land::{
    Grain, HAS_LYING_SNOW, IS_LAND_NATURAL, IS_LAND_TEXTURED, albedo_from, grain_at, land, where_positive,
};
import package::terrain::scrub::scrub_at;
import package::terrain::standing::standing_noise;

// The mean of what follows, on level ground.
const NATURAL_ALBEDO = 0.1;
const GRASS = vec3f(0.072, 0.098, 0.036);
const DRY_GRASS = vec3f(0.165, 0.148, 0.082);
const FOREST = vec3f(0.024, 0.038, 0.019);
const SOIL = vec3f(0.125, 0.100, 0.072);
const ROCK = vec3f(0.135, 0.131, 0.122);
const SAND = vec3f(0.30, 0.26, 0.19);
const SNOWFIELD = vec3f(0.82, 0.84, 0.87);
// Trees end this far below the snow.
const TREELESS_M = 900.0;

// Slope per unit of each noise's own: the regions', the clumps' and the tufts'.
const BUMPS = vec3f(0.004, 0.012, 0.007);

struct Cover {
    albedo: Spectrum,
    slope: vec2f,
    // The share of it that is leaves and branches, on which no snow stays.
    leafy: f32,
}

// A point of natural land.
struct Site {
    grain: Grain,
    // On a heightmap: noise that stands up from the ground.
    trees: Fractal,
    crags: Fractal,
    // Noise of all scales, which frays every boundary; and the variance that the footprint takes out of it.
    ragged: f32,
    lost_variance: f32,
    under_snow_m: f32,
    slope: vec2f,
    // From 0 to 1 toward the water's edge.
    bank: f32,
}

fn site_at(grain: Grain, view: Ray, slope: vec2f, bank: f32) -> Site {
    const RAGGED_WEIGHTS = vec3f(0.85, 0.45, 0.28);
    const CLUMPS_VARIANCE = 0.28;
    // Width and height.
    const TREE_M = vec2f(7.0, 13.0);
    const CRAG_M = vec2f(90.0, 130.0);
    let ragged = dot(RAGGED_WEIGHTS, vec3f(grain.regions.value, grain.clumps.value, grain.tufts.value));
    let lost_variance = mix(grain.regions.lost_variance, grain.clumps.lost_variance, CLUMPS_VARIANCE);
    var site = Site(grain, Fractal(), Fractal(), ragged, lost_variance, 2.0 * TREELESS_M, slope, bank);
    if HAS_TERRAIN {
        site.under_snow_m = land.snow_line_m - view.height_m;
        site.trees = standing_noise(view, view.origin_m.xy + land.camera_m, TREE_M, 3u, land.seed + 41u);
        site.crags = standing_noise(view, view.origin_m.xy + land.camera_m, CRAG_M, 5u, land.seed + 44u);
    }
    return site;
}

fn withered_share(site: Site) -> f32 {
    const WEIGHTS = vec3f(0.8, 0.7, 0.5);
    // Below the trees' limit, and at the snow.
    const BIASES = vec2f(-0.1, 0.8);
    const SOFTNESS = 0.8;
    let grain = site.grain;
    let noise = dot(WEIGHTS, vec3f(grain.regions.other, grain.clumps.other, grain.tufts.other));
    let bias = mix(BIASES.x, BIASES.y, saturate(1.0 - site.under_snow_m / TREELESS_M));
    return where_positive(noise + bias, 0.5 * (site.lost_variance + grain.tufts.lost_variance), SOFTNESS);
}

fn bare_share(site: Site) -> f32 {
    const WEIGHTS = vec2f(0.6, 0.7);
    const VARIANCE = 0.4;
    // Inland, and at the water's edge.
    const BIASES = vec2f(-1.7, 2.3);
    const SOFTNESS = 0.25;
    let grain = site.grain;
    let bareness = dot(WEIGHTS, vec2f(grain.clumps.net, grain.tufts.value)) + mix(BIASES.x, BIASES.y, site.bank);
    return where_positive(bareness, VARIANCE * (grain.clumps.lost_variance + grain.tufts.lost_variance), SOFTNESS);
}

fn grass_colour(site: Site) -> vec3f {
    // Inland, and at the water's edge.
    const TUFT_CONTRASTS = vec2f(0.33, 0.0495);
    const CLUMP_CONTRASTS = vec2f(0.14, 0.07);
    let grass = mix(GRASS, DRY_GRASS, withered_share(site));
    let tufts = mottle(site.grain.tufts.value, site.grain.tufts, mix(TUFT_CONTRASTS.x, TUFT_CONTRASTS.y, site.bank));
    let clumps =
        mottle(site.grain.clumps.value, site.grain.clumps, mix(CLUMP_CONTRASTS.x, CLUMP_CONTRASTS.y, site.bank));
    return mix(grass, mix(SOIL, SAND, sqrt(site.bank)), bare_share(site)) * (tufts * clumps);
}

fn forest_share(site: Site) -> f32 {
    const TREE_LINE_WIDTH_M = 130.0;
    // Level ground is mostly meadow, and slopes are wooded.
    const LEVEL_BIAS = 0.2;
    const PER_SLOPE = 6.0;
    const BANK_BIAS = -6.0;
    const WEIGHTS = vec3f(0.8, 0.35, 0.5);
    const SOFTNESS = 0.12;
    let bias = min((site.under_snow_m - TREELESS_M) / TREE_LINE_WIDTH_M, LEVEL_BIAS + PER_SLOPE * length(site.slope));
    let noise = dot(WEIGHTS, vec3f(site.grain.regions.other, site.grain.clumps.value, site.trees.value));
    return where_positive(bias + noise + BANK_BIAS * site.bank, site.lost_variance, SOFTNESS);
}

fn forest_colour(site: Site) -> vec3f {
    // A crown is lit from above, and hides the shade beneath the next: weights of its height and its upward slope.
    const CROWN_SHADING = vec2f(0.8, -0.11);
    const CROWN_CONTRAST = 0.6;
    const REGION_CONTRAST = 0.15;
    const STAND_CONTRAST = 0.2;
    const YELLOWING = vec3f(0.16, 0.04, 0.0);
    let crowns = mottle(dot(CROWN_SHADING, vec2f(site.trees.value, site.trees.slope.y)), site.trees, CROWN_CONTRAST);
    let regions = mottle(site.grain.regions.value, site.grain.regions, REGION_CONTRAST);
    let stands = mottle(site.crags.other, site.crags, STAND_CONTRAST);
    return FOREST * (crowns * regions * stands) * (1.0 + YELLOWING * site.trees.other);
}

fn rock_share(site: Site, forest: f32) -> f32 {
    // Soil slides off steeper slopes than this. Near the snow there is none.
    const BARE_SLOPE = 0.95;
    const SLOPE_WIDTH = 0.14;
    const BARREN_M = 0.7 * TREELESS_M;
    const NOISE_WEIGHT = 0.7;
    const HIDDEN_BY_TREES = 0.8;
    const SOFTNESS = 0.2;
    let bias = (length(site.slope) - BARE_SLOPE * saturate(site.under_snow_m / BARREN_M)) / SLOPE_WIDTH;
    let noise = NOISE_WEIGHT * (site.ragged + site.crags.value) - HIDDEN_BY_TREES * forest * site.trees.value;
    return where_positive(bias + noise, site.lost_variance, SOFTNESS);
}

fn rock_colour(site: Site) -> vec3f {
    const VEIN_CONTRAST = 0.2;
    const CRACK_CONTRAST = 0.17;
    const GRIT_CONTRAST = 0.15;
    const RUST = vec3f(0.03, 0.0, -0.05);
    let grain = site.grain;
    let stain = mottle(grain.regions.net, grain.regions, VEIN_CONTRAST)
        * mottle(-site.crags.net, site.crags, CRACK_CONTRAST)
        * mottle(-grain.tufts.net, grain.tufts, GRIT_CONTRAST);
    return ROCK * stain * (1.0 + RUST * grain.regions.other);
}

fn rock_bumps(site: Site) -> vec2f {
    // As BUMPS, for the regions and the clumps.
    const ROUGHNESS = vec2f(0.016, 0.006);
    // Across the slope, and along it.
    const LEDGES_AND_RIBS = vec2f(0.03, 0.022);
    let ledges = off_axis(LEDGES_AND_RIBS * site.crags.slope.yx, heading_of(site.slope));
    return mat2x2f(site.grain.regions.slope, site.grain.clumps.slope) * ROUGHNESS
        + min(length(site.slope), 1.0) * ledges;
}

// Positive where the ground is level enough for snow to stay.
fn snow_hold(slope: vec2f) -> f32 {
    const BARE_SLOPE = 1.35;
    const SLOPE_WIDTH = 0.12;
    return (BARE_SLOPE - length(slope)) / SLOPE_WIDTH;
}

fn snow_share(site: Site, bumps: vec2f) -> f32 {
    const SNOW_LINE_WIDTH_M = 110.0;
    const NOISE_WEIGHT = 0.8;
    const SOFTNESS = 0.1;
    let bias = min(-site.under_snow_m / SNOW_LINE_WIDTH_M, snow_hold(site.slope + bumps));
    return where_positive(bias + NOISE_WEIGHT * site.ragged, site.lost_variance, SOFTNESS);
}

fn natural_cover(site: Site, view: Ray) -> Cover {
    // Sand, forest and snow each hide this share of the small bumps.
    const SMOOTHING = 0.7;
    // Snow stays on this share of the tops of bushes and trees, which are their brightest parts.
    const CARRIED = 0.8;
    const LEAVES = 0.65 * FOREST + 0.35 * GRASS;
    let grain = site.grain;
    let hills = BUMPS.x * grain.regions.slope;
    var bumps = BUMPS.y * grain.clumps.slope + BUMPS.z * grain.tufts.slope * (1.0 - SMOOTHING * site.bank);
    var rgb = grass_colour(site);
    if !HAS_TERRAIN {
        let scrub = scrub_at(view);
        rgb = mix(rgb * scrub.light, LEAVES * scrub.brightness, scrub.cover);
        let leafy = scrub.cover * (1.0 - CARRIED * smoothstep(0.9, 1.9, scrub.brightness));
        return Cover(albedo_from(rgb), mix(bumps + hills, scrub.slope, scrub.cover), leafy);
    }
    let forest = forest_share(site);
    let rock = rock_share(site, forest);
    rgb = mix(mix(rgb, forest_colour(site), forest), rock_colour(site), rock);
    bumps = bumps * (1.0 - SMOOTHING * forest) + hills + rock * rock_bumps(site);
    let snow = snow_share(site, bumps);
    let leafy =
        forest * (1.0 - rock) * (1.0 - CARRIED * where_positive(site.trees.value - 0.7, site.trees.lost_variance, 0.3));
    return Cover(albedo_from(mix(rgb, SNOWFIELD, snow)), bumps * (1.0 - SMOOTHING * snow), leafy);
}

fn mottled_cover(grain: Grain) -> Cover {
    // Of the regions, the clumps and the tufts.
    const CONTRASTS = vec3f(0.14, 0.12, 0.22);
    const GRITTY_BUMPS = vec3f(BUMPS.xy, 0.0084);
    let shade = mottle(grain.regions.other, grain.regions, CONTRASTS.x)
        * mottle(grain.clumps.other, grain.clumps, CONTRASTS.y)
        * mottle(-grain.tufts.net, grain.tufts, CONTRASTS.z);
    let slopes = mat3x2f(grain.regions.slope, grain.clumps.slope, grain.tufts.slope);
    return Cover(at_most_one(land.albedo * shade), slopes * GRITTY_BUMPS, 0.0);
}

// Fresh snow fills the hollows first, and drifts a little. The tallest tufts stand out of it.
fn under_snow(cover: Cover, grain: Grain, slope: vec2f) -> Cover {
    const HOLLOWS = vec3f(-0.4, -0.6, -0.69);
    const DRIFTS = vec3f(0.004, 0.008, 0.002);
    const MOST_BIAS = 2.5;
    // Less of the sky reaches its hollows.
    const SHADINGS = vec3f(0.015, 0.03, 0.012);
    const SOFTNESS = 0.15;
    let noise = dot(HOLLOWS, vec3f(grain.regions.value, grain.clumps.value, grain.tufts.value));
    let lost_variance =
        dot(
            HOLLOWS * HOLLOWS,
            vec3f(grain.regions.lost_variance, grain.clumps.lost_variance, grain.tufts.lost_variance),
        );
    let bias =
        min(min(normal_quantile(land.snow_cover), MOST_BIAS), snow_hold(slope + cover.slope * (1.0 - cover.leafy)));
    let snow = where_positive(bias + noise, lost_variance, SOFTNESS) * (1.0 - cover.leafy);
    let drifts = mat3x2f(grain.regions.slope, grain.clumps.slope, grain.tufts.slope) * DRIFTS;
    let shade = 1.0 + dot(SHADINGS, vec3f(grain.regions.value, grain.clumps.value, grain.tufts.other));
    let albedo = cover.albedo * (1.0 - snow) + at_most_one(albedo_from(SNOWFIELD * shade)) * snow;
    return Cover(albedo, mix(cover.slope, drifts, snow), cover.leafy);
}

// `view` is the ray as it arrives. `bank` rises from 0 to 1 toward the water's edge, and `wetness` with the rain.
fn cover_at(view: Ray, slope: vec2f, footprint_m: f32, bank: f32, wetness: f32) -> Cover {
    // Over this part of the bank the ground turns wet. Wet ground is darker by this share.
    const WET_BANK = vec2f(0.75, 0.92);
    const WET_DARKENING = 0.4;
    if !IS_LAND_TEXTURED {
        let snow = land.snow_cover * where_positive(snow_hold(slope), 1.0, 0.0);
        let bare = land.albedo * ((1.0 - snow) * (1.0 - WET_DARKENING * wetness));
        return Cover(bare + grey(SNOWY_ALBEDO * snow), slope, 0.0);
    }
    let grain = grain_at(view.origin_m.xy, footprint_m);
    var cover: Cover;
    if IS_LAND_NATURAL {
        cover = natural_cover(site_at(grain, view, slope, bank), view);
        // Only a keyframe gives natural land another albedo.
        cover.albedo = at_most_one(times(cover.albedo, land.albedo) * (1.0 / NATURAL_ALBEDO));
    } else {
        cover = mottled_cover(grain);
    }
    cover.albedo *= 1.0 - WET_DARKENING * max(wetness, smoothstep(WET_BANK.x, WET_BANK.y, bank));
    if HAS_LYING_SNOW {
        cover = under_snow(cover, grain, slope);
    }
    cover.slope += slope;
    return cover;
}
