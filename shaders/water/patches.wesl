// The patches of water, and which of them a ray meets.

import package::base::constants::CASCADES;
import package::base::math::{heading_of, square};
import package::base::noise::fractal_at;
import package::base::ray::{Ray, crossings_m, footprint_at, point_at};
import package::base::spectrum::Spectrum;
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::land::land;
import package::water::outline::{BvhNode, NO_ITEM, Stream, nearest_edge, stream_at, water_tree};

// One cascade of waves on one patch.
struct Train {
    // In tiles: where the camera is, less the flow's drift; and how far a river's slowest lane has moved.
    origin: vec2f,
    lane_drift: f32,
    // Its height here, over that of the waves that were drawn.
    gain: f32,
}

struct Patch {
    absorption_per_m: Spectrum,
    backscatter_per_m: Spectrum,
    bed_albedo: Spectrum,
    trains: array<Train, CASCADES>,
    // Eight waves: their wavenumbers east and north, and their phases beneath the camera.
    swell_east: mat2x4f,
    swell_north: mat2x4f,
    swell_phases: mat2x4f,
    // As for a train, in metres.
    foam_origin_m: vec2f,
    foam_lane_drift_m: f32,
    // The circle's, or the point that the edges are measured from.
    centre_m: vec2f,
    // A circle's, or half a river's width.
    radius_m: f32,
    half_width_m: f32,
    // Of its tree of edges, or 0 if it has none.
    root: u32,
    level_m: f32,
    depth_m: f32,
    shelf_m: f32,
    // The width of the bare ground around it, or 0 if it is built.
    bank_m: f32,
    scattering_per_m: f32,
    flow_m_s: f32,
    swell_deviation_m: f32,
    whitecap_cover: f32,
    // The time, as a share of the period of its main waves.
    surf_turns: f32,
    // 1 if its three spectra hold red, green and blue instead.
    is_per_colour: u32,
}

// In painting order. A sea comes first.
var<storage> water_patches: array<Patch>;

override HAS_WATER: bool;
override HAS_SEA: bool;
override HAS_OUTLINES: bool;
override HAS_RIVERS: bool;
override HAS_SUNKEN_WATER: bool;

// Water fades in between these depths.
const SHORE_DEPTHS_M = vec2f(0.003, 0.03);
// At its banks a river has this share of its speed.
const BANK_SPEED = 0.03;

// The water at a point. Toward its edge, a patch blends into the one that it lies on.
struct PatchBlend {
    top: u32,
    under: u32,
    top_share: f32,
    // The share of the footprint that the outlines cover.
    coverage: f32,
    depth_m: f32,
    // Its rise per metre.
    deepening: vec2f,
    // On land: from 0 to 1 toward the water.
    bank: f32,
    // In a river: its axes, and the flow here over that in mid-stream. Elsewhere the last is 0.
    stream: Stream,
    speed_share: f32,
}

fn open_water() -> PatchBlend {
    return PatchBlend(
        0u, 0u, 1.0, f32(HAS_SEA), water_patches[0].depth_m * f32(HAS_SEA), vec2f(0.0), 0.0, Stream(), 0.0,
    );
}

// A bed falls from the shore this steeply, as a share of its mean slope, and levels out at the foot of its shelf.
const SHORE_STEEPNESS = 0.6;

// The share of its depth that a bed has reached a share of the way down its shelf.
fn shelf_depth(share: f32) -> f32 {
    let s = saturate(share);
    return s * s * (3.0 - 2.0 * s) + SHORE_STEEPNESS * s * square(1.0 - s);
}

// Its derivative.
fn shelf_steepness(share: f32) -> f32 {
    let s = saturate(share);
    return (1.0 - s) * (6.0 * s + SHORE_STEEPNESS * (1.0 - 3.0 * s));
}

// A footprint's edge is blurred over this share of its width each way.
const FOOTPRINT_BLUR = 0.7;
// A natural shore wanders by this share of its bank's width, in cells of so many widths.
const SHORE_WANDER = 0.11;
const SHORE_CELL_BANKS = 2.5;
// The outline is where the water has half faded in, this share of the way up the fade.
const OUTLINE_IN_FADE = 0.61;

// One patch by itself, where a ray passes through a height. Its `top_share` is that of its depth.
fn patch_at(index: u32, ray: Ray, t_m: f32) -> PatchBlend {
    let body = &water_patches[index];
    let point_m = point_at(ray, t_m).xy - (*body).centre_m;
    let width_m = footprint_at(ray, t_m);
    var blend = PatchBlend(index, index, 0.0, 0.0, 0.0, vec2f(0.0), 0.0, Stream(), 0.0);
    var inward = heading_of(-point_m);
    var inside_m = (*body).radius_m - length(point_m);
    if (*body).root != 0u {
        let is_river = (*body).radius_m > 0.0;
        let reach_m =
            select((*body).shelf_m, (*body).radius_m, is_river) + 2.0 * (*body).bank_m + width_m / abs(ray.rise);
        let edge = nearest_edge((*body).root, point_m, reach_m, !is_river);
        let side = select(-1.0, 1.0, edge.is_enclosed);
        inward = heading_of(-side * edge.offset_m);
        inside_m = (*body).radius_m + side * length(edge.offset_m);
        if HAS_RIVERS && is_river && edge.index != NO_ITEM {
            blend.stream = stream_at(water_tree[edge.index].edge, point_m);
            let toward_bank = min(length(edge.offset_m) / (*body).radius_m, 1.0);
            blend.speed_share = mix(1.0, BANK_SPEED, square(square(toward_bank)));
        }
    }
    let bank_m = (*body).bank_m;
    let is_near_shore = bank_m > 0.0 && inside_m < (*body).shelf_m + bank_m && inside_m > -2.0 * bank_m;
    let cell_m = SHORE_CELL_BANKS * bank_m + 1e-6;
    let wander = fractal_at(point_m / cell_m, select(1.0, width_m / cell_m, is_near_shore), 4u, 0.5, index).value;
    inside_m += SHORE_WANDER * bank_m * wander;

    let shore_slope = max((*body).depth_m * SHORE_STEEPNESS, 0.1) / (*body).shelf_m;
    let fade_m = (SHORE_DEPTHS_M.y - SHORE_DEPTHS_M.x) / shore_slope * f32(!HAS_TERRAIN);
    let down_shelf = (inside_m + OUTLINE_IN_FADE * fade_m) / (*body).shelf_m;
    let stretch = square(dot(inward, heading_of(ray.direction.xy))) * (1.0 / square(ray.rise) - 1.0);
    let blur_m = 0.5 * fade_m + FOOTPRINT_BLUR * width_m * sqrt(1.0 + stretch) + 1e-6;
    // A footprint may reach over the far shore too.
    let past_far_shore = smoothstep(-blur_m, blur_m, min(inside_m, (*body).half_width_m) - 2.0 * (*body).half_width_m);
    let faded_in = select(smoothstep(SHORE_DEPTHS_M.x, SHORE_DEPTHS_M.y, (*body).depth_m), 1.0, HAS_TERRAIN);
    blend.coverage = (smoothstep(-blur_m, blur_m, inside_m) - past_far_shore) * faded_in;
    blend.top_share = shelf_depth(down_shelf);
    blend.depth_m = (*body).depth_m;
    blend.deepening = inward * (shelf_steepness(down_shelf) / (*body).shelf_m);
    blend.bank = saturate(1.0 + inside_m / max(bank_m, 1e-6)) * f32(bank_m > 0.0);
    return blend;
}

// A patch from `patch_at`, over the water that is already there.
fn laid_over(under: PatchBlend, own: PatchBlend) -> PatchBlend {
    var blend = own;
    let has_under = under.coverage > 0.0 && under.depth_m > 0.0;
    blend.depth_m = mix(under.depth_m, own.depth_m, own.top_share);
    blend.deepening = under.deepening * (1.0 - own.top_share) + own.deepening * (own.depth_m - under.depth_m);
    blend.under = select(own.top, under.top, has_under);
    // Shallow water has little say in what lies over it.
    blend.top_share =
        own.top_share / max(own.top_share + (1.0 - own.top_share) * under.top_share * f32(has_under), 1e-9);
    blend.coverage = min(own.coverage + under.coverage, 1.0);
    return blend;
}

// Whether a ray passes through a node's box before `end_m`.
fn meets_node(ray: Ray, node: BvhNode, end_m: f32) -> bool {
    let top_m = crossings_m(ray, node.highest_m.z);
    let bottom_m = crossings_m(ray, node.lowest_m.z).x;
    let margin_m = footprint_at(ray, bottom_m);
    let ends_m =
        vec2f(top_m.x, bottom_m) + vec2f(-FOOTPRINT_BLUR, FOOTPRINT_BLUR) * (margin_m / max(abs(ray.rise), 1e-4));
    let per_m = 1.0 / select(ray.direction.xy, vec2f(1e-12), abs(ray.direction.xy) < vec2f(1e-12));
    let to_low_m = (node.lowest_m.xy - margin_m - land.camera_m - ray.origin_m.xy) * per_m;
    let to_high_m = (node.highest_m.xy + margin_m - land.camera_m - ray.origin_m.xy) * per_m;
    let enters_m = min(to_low_m, to_high_m);
    let leaves_m = max(to_low_m, to_high_m);
    let is_reached = top_m.y > top_m.x && top_m.x <= end_m && bottom_m > 0.0;
    return is_reached && max(max(enters_m.x, enters_m.y), ends_m.x) <= min(min(leaves_m.x, leaves_m.y), ends_m.y);
}

// The two uppermost patches that a ray meets before `end_m`, over the sea if there is one.
fn find_patches(ray: Ray, end_m: f32) -> PatchBlend {
    var upper: PatchBlend;
    var lower: PatchBlend;
    var bank = 0.0;
    let end = water_tree[0].skip;
    var index = 0u;
    while index < end {
        // All the pixels of a group first find their next patch, and then work on it together.
        var item = NO_ITEM;
        while index < end && item == NO_ITEM {
            let node = water_tree[index];
            let is_met = meets_node(ray, node, end_m);
            index = select(node.skip, index + 1u, is_met);
            item = select(NO_ITEM, node.item, is_met);
        }
        if item != NO_ITEM {
            let level_m = water_patches[item].level_m;
            // Water below flat ground is seen through the hole that it has dug.
            let is_sunk = level_m < 0.0 && !HAS_TERRAIN;
            var own = patch_at(item, ray, crossings_m(ray, level_m).x);
            if HAS_SUNKEN_WATER && is_sunk {
                let rim = patch_at(item, ray, crossings_m(ray, 0.0).x);
                own.coverage = min(own.coverage, rim.coverage);
                own.bank = rim.bank;
            }
            bank = max(bank, own.bank);
            if own.coverage > 0.0 && (upper.coverage == 0.0 || item > upper.top) {
                lower = upper;
                upper = own;
            } else if own.coverage > 0.0 && (lower.coverage == 0.0 || item > lower.top) {
                lower = own;
            }
        }
    }
    var blend = open_water();
    blend.top_share = f32(HAS_SEA);
    if lower.coverage > 0.0 {
        blend = laid_over(blend, lower);
        blend.top_share = max(lower.top_share, f32(HAS_SEA));
    }
    if upper.coverage > 0.0 {
        blend = laid_over(blend, upper);
    }
    blend.bank = bank;
    return blend;
}
