// The first stage of any ray. It finds the surface that the ray meets: the land, the sea, or a patch of water with an
// outline.

import package::base::ray::{NO_HIT_M, Ray, crossings_m, footprint_at, height_at, point_at};
import package::base::world::world;
import package::terrain::grid::{HAS_TERRAIN, terrain_height_m, terrain_slope};
import package::terrain::march::march_terrain_m;
import package::water::cascades::is_river;
import package::water::march_waves::{HAS_CRESTS, march_waves_m, wave_heights_of};
import package::water::patches::{
    HAS_OUTLINES, HAS_SEA, HAS_WATER, PatchBlend, SHORE_DEPTHS_M, find_patches, open_water, water_patches,
};

// Whether anything stands above the floor: terrain or waves.
override HAS_RELIEF: bool;

struct Hit {
    // NO_HIT_M for the sky.
    t_m: f32,
    // The share of the ray's footprint that is water.
    water: f32,
    blend: PatchBlend,
}

// What is known of a ray before it is marched.
struct HitHint {
    // It meets nothing nearer.
    near_m: f32,
    // It meets the surface just there: and among terrain, whether that is water.
    is_exact: bool,
    is_water: bool,
    // Close to the horizon, only the caller knows.
    meets_floor: bool,
    // One that does not see crests meets water at its mean level.
    sees_crests: bool,
}

fn intersect(ray: Ray, hint: HitHint) -> Hit {
    var t_m = select(NO_HIT_M, crossings_m(ray, 0.0).x, hint.meets_floor);
    var blend = open_water();
    if HAS_TERRAIN {
        let marched_m = march_terrain_m(ray, hint.near_m, select(t_m, 0.0, hint.is_exact));
        let land_m = select(marched_m, hint.near_m, hint.is_exact && !hint.is_water);
        blend.coverage *= f32(land_m == NO_HIT_M);
        t_m = min(t_m, land_m);
    }
    if !HAS_WATER {
        return Hit(t_m, 0.0, blend);
    }
    if HAS_OUTLINES {
        let patches = find_patches(ray, select(NO_HIT_M, t_m * 1.00001, HAS_TERRAIN));
        if patches.top != 0u || !HAS_SEA {
            blend = patches;
        }
        if blend.coverage > 0.0 && (blend.top != 0u || !HAS_SEA) {
            t_m = crossings_m(ray, water_patches[blend.top].level_m).x;
        }
    }

    var level_m = water_patches[blend.top].level_m;
    let is_sea = HAS_SEA && blend.top == 0u;
    if HAS_CRESTS && hint.sees_crests && (is_sea || blend.coverage > 0.0) && !is_river(blend) {
        let is_wet = blend.coverage > 0.0;
        let marched_m =
            march_waves_m(ray, blend, hint.near_m, select(select(t_m, NO_HIT_M, is_wet), 0.0, hint.is_exact));
        let wave_m = select(marched_m, hint.near_m, hint.is_exact && (hint.is_water || !HAS_TERRAIN));
        if wave_m < NO_HIT_M {
            t_m = wave_m;
            level_m = height_at(ray, t_m);
            blend.coverage = max(blend.coverage, f32(is_sea));
        }
    }
    if !HAS_TERRAIN || t_m == NO_HIT_M {
        return Hit(t_m, blend.coverage, blend);
    }

    let point_m = point_at(ray, t_m).xy;
    let ground_m = terrain_height_m(point_m);
    blend.depth_m = max(level_m - ground_m, 0.0);
    blend.deepening = -terrain_slope(point_m, footprint_at(ray, t_m));
    blend.bank = shore_nearness(ray, t_m, ground_m, blend);
    return Hit(t_m, blend.coverage * smoothstep(SHORE_DEPTHS_M.x, SHORE_DEPTHS_M.y, blend.depth_m), blend);
}

// On a heightmap, the bank is the ground that stands little above the water.
fn shore_nearness(ray: Ray, t_m: f32, ground_m: f32, blend: PatchBlend) -> f32 {
    const STILL_BANK_M = 0.25;
    const BANK_CRESTS = 1.2;
    var nearest = blend;
    if HAS_OUTLINES && blend.coverage == 0.0 {
        nearest = find_patches(ray_from_above(point_at(ray, t_m).xy, ground_m, footprint_at(ray, t_m)), NO_HIT_M);
    }
    let bank_m = STILL_BANK_M + BANK_CRESTS * wave_heights_of(nearest).crest_m;
    let above_water_m = ground_m - water_patches[nearest.top].level_m;
    return saturate(1.0 - above_water_m / bank_m) * f32(HAS_SEA || nearest.coverage > 0.0);
}

fn ray_from_above(point_m: vec2f, height_m: f32, width_m: f32) -> Ray {
    return Ray(vec3f(point_m, height_m), vec3f(0.0, 0.0, -1.0), height_m, -1.0, world.radius_m, width_m, 0.0);
}
