// The light that comes up out of the water: from the bed, and from the water itself. Patterns, blurs and the glow of
// crests are set by eye.

import package::base::math::{PI, heading_of, off_axis, square};
import package::base::noise::mottle;
import package::base::phase::henyey_greenstein;
import package::base::spectrum::{Spectrum, at_most_one, decay, grey, mean_decay, over, times};
import package::base::world::key_light;
import package::terrain::land::{GrainScale, albedo_from, land_noise, where_positive};
import package::water::caustics::{HAS_CAUSTICS, caustics_at};
import package::water::march_waves::wave_heights_of;
import package::water::optics::{WATER_INDEX, fresnel, refracted_cosine};
import package::water::patches::{HAS_OUTLINES, water_patches};
import package::water::point::{WaterPoint, on_water};

// Off where all the water is too deep for its bed to show any detail.
override HAS_SHALLOWS: bool;
override HAS_PER_COLOUR_WATER: bool;

// An even sky enters the water much as a beam from this altitude, 30 degrees, does.
const DIFFUSE_SINE = 0.5;
// The share of diffuse light from below that the surface sends back down.
const INTERNAL_REFLECTANCE = 0.475;
// What the bubbles under fresh foam add to the backscatter.
const BUBBLES_PER_M = 0.05;
// No view crosses the water at less than this sine. A sloping bed shortens or lengthens it by at most these divisors.
const LEAST_VIEW_SINE = 0.2;
const SLOPING_BED = vec2f(0.7, 2.0);
// Unresolved slopes blur the bed by this share of their angle. This share of scattering turns light enough to blur it.
const SLOPE_BLUR = 0.3;
const BLURRING_SHARE = 0.4;
// The water's own light, per unit of backscatter along the view.
const BACKSCATTER_YIELD = 0.7;

// The water under a point, along the bent ray of view.
struct Column {
    absorption_per_m: Spectrum,
    backscatter_per_m: Spectrum,
    bed_albedo: Spectrum,
    depth_m: f32,
    // The view's path through the water, over the depth.
    view_slant: f32,
    // The key light's beam on the bed, over its mean.
    focus: f32,
    is_per_colour: bool,
}

fn spectrum_in(column: Column, filter_spectrum: Spectrum) -> Spectrum {
    if HAS_PER_COLOUR_WATER && column.is_per_colour {
        return albedo_from(filter_spectrum[0].rgb);
    }
    return filter_spectrum;
}

fn between(under: Spectrum, top: Spectrum, share: f32) -> Spectrum {
    return under + (top - under) * share;
}

// Sand, with darker patches of weed and stone. Its mean is 1.
fn bed_pattern(point_m: vec2f, blur_m: f32, depth_m: f32) -> f32 {
    const PATCHES = GrainScale(23.0, 6u, 0.72);
    const PEBBLES = GrainScale(0.5, 4u, 0.95);
    const PATCH_CONTRAST = 0.1;
    const PEBBLE_CONTRAST = 0.14;
    // Weed grows where the noise is a deviation above its mean, but little where the waves scour.
    const WEED_COVER = 0.16;
    const WEED_SOFTNESS = 0.15;
    const WEED_DARKENING = 0.85;
    const SCOURED_M = vec2f(0.2, 1.2);
    let patches = land_noise(point_m, blur_m, PATCHES, 24u);
    let pebbles = land_noise(point_m, blur_m, PEBBLES, 32u);
    let weed = where_positive(patches.value - 1.0, patches.lost_variance, WEED_SOFTNESS) - WEED_COVER;
    return (1.0 - WEED_DARKENING * smoothstep(SCOURED_M.x, SCOURED_M.y, depth_m) * weed)
        * mottle(patches.other, patches, PATCH_CONTRAST)
        * mottle(-pebbles.net, pebbles, PEBBLE_CONTRAST);
}

fn column_under(water: WaterPoint) -> Column {
    let blend = water.blend;
    let top = &water_patches[blend.top];
    let under = &water_patches[blend.under];
    let normal = normalize(vec3f(-water.seen.slope, 1.0));
    var column = Column(
        (*top).absorption_per_m, (*top).backscatter_per_m, (*top).bed_albedo,
        blend.depth_m, 1.0 / refracted_cosine(dot(normal, water.to_eye)), 1.0, (*top).is_per_colour == 1u,
    );
    if HAS_OUTLINES {
        // Colours and spectra cannot be blended.
        let share = select(step(0.5, blend.top_share), blend.top_share, (*top).is_per_colour == (*under).is_per_colour);
        column.is_per_colour = select((*under).is_per_colour, (*top).is_per_colour, share > 0.0) == 1u;
        column.absorption_per_m = between((*under).absorption_per_m, column.absorption_per_m, share);
        column.backscatter_per_m = between((*under).backscatter_per_m, column.backscatter_per_m, share);
        column.bed_albedo = between((*under).bed_albedo, column.bed_albedo, share);
    }
    column.backscatter_per_m += grey(BUBBLES_PER_M * water.foam.bubbles);
    if !HAS_SHALLOWS {
        return column;
    }

    let bent = refract(-water.to_eye, normal, 1.0 / WATER_INDEX);
    let run = bent.xy / max(-bent.z, LEAST_VIEW_SINE);
    column.view_slant = length(vec3f(run, 1.0));
    column.depth_m /= clamp(
        1.0 - dot(blend.deepening, off_axis(run, water.axes.heading)), SLOPING_BED.x, SLOPING_BED.y,
    );
    let view_m = column.depth_m * column.view_slant;
    let blur_m = water.footprint_m + SLOPE_BLUR * view_m * water.seen.deviation;
    let scattering_per_m = mix((*under).scattering_per_m, (*top).scattering_per_m, blend.top_share);
    let contrast = exp(-BLURRING_SHARE * scattering_per_m * view_m);
    let natural = mix(f32((*under).bank_m > 0.0), f32((*top).bank_m > 0.0), blend.top_share);
    let bed_m = water.point_m.xy + off_axis(run, water.axes.heading) * column.depth_m;
    let pattern = mix(1.0, bed_pattern(bed_m, blur_m, column.depth_m), natural * sqrt(contrast));
    column.bed_albedo = at_most_one(column.bed_albedo * pattern);
    if HAS_CAUSTICS {
        let light = key_light();
        let to_light = on_water(light.direction, water.up, water.axes.heading);
        let beam = refract(-to_light, vec3f(0.0, 0.0, 1.0), 1.0 / WATER_INDEX);
        let path_m = column.depth_m / -beam.z;
        let entry_m = water.axes.place_m + run * column.depth_m - beam.xy * path_m;
        let caustics = caustics_at(blend, entry_m, path_m, blur_m + path_m * light.radius_rad);
        column.focus = mix(1.0, caustics, contrast * exp(-BLURRING_SHARE * scattering_per_m * path_m));
    }
    return column;
}

// The radiance from below, before the surface takes its share, per lux on the level from an altitude
// with this sine. `focus` brightens the bed.
fn upwelling_per_lux(column: Column, sine: f32, focus: f32) -> Spectrum {
    let loss_per_m = column.absorption_per_m + column.backscatter_per_m;
    let depth = loss_per_m * (column.depth_m * (1.0 / refracted_cosine(sine) + column.view_slant));
    let from_water =
        times(column.backscatter_per_m, mean_decay(depth)) * (BACKSCATTER_YIELD * column.depth_m * column.view_slant);
    let from_bed = times(column.bed_albedo, decay(depth));
    // Light that the surface turns back crosses the water slantwise, and meets the bed again.
    let returned = times(column.bed_albedo, decay(loss_per_m * (4.0 * column.depth_m))) * INTERNAL_REFLECTANCE;
    let reflectance = over(from_bed + from_water, grey(1.0) - returned) + from_bed * (focus - 1.0);
    return spectrum_in(column, reflectance) * ((1.0 - fresnel(sine)) / (PI * WATER_INDEX * WATER_INDEX));
}

// Light that enters the back of a crest and is scattered on through its face, per lux of beam.
fn crest_glow(column: Column, water: WaterPoint, to_light: vec3f) -> Spectrum {
    // The path through a wave is so many crest heights, of which this is the most that counts. It thins toward the top.
    const THICKNESS = 1.6;
    const TALLEST_M = 2.5;
    const THICKNESS_AT_FOOT = 1.5;
    // How high a point is on its wave: at the mean level, for each crest height, and for each deviation of the chop.
    const HEIGHT_TERMS = vec3f(0.25, 0.6, 0.12);
    const FULLY_FACING_SLOPE = 0.25;
    const ASYMMETRY = 0.45;
    // The rest of what is scattered turns too little to climb to the eye.
    const TURNED_SHARE = 0.3;
    let crest_m = wave_heights_of(water.blend).crest_m;
    let height = saturate(dot(HEIGHT_TERMS, vec3f(1.0, water.facets.height_m / crest_m, water.facets.crests.y)));
    let path_m = THICKNESS * min(crest_m, TALLEST_M) * (THICKNESS_AT_FOOT - height);
    let facing = saturate(-dot(water.facets.slope, heading_of(water.to_eye.xy)) / FULLY_FACING_SLOPE);
    let scattering_per_m = water_patches[water.blend.top].scattering_per_m + water.foam.bubbles;
    let phase = henyey_greenstein(dot(-water.to_eye, to_light), ASYMMETRY);
    let turned = TURNED_SHARE * (1.0 - exp(-scattering_per_m * path_m));
    let unabsorbed = spectrum_in(column, decay(column.absorption_per_m * (2.0 * path_m)));
    return unabsorbed * (turned * phase * height * height * facing / square(WATER_INDEX));
}
