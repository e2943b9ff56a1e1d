// The shadows of the thin media, on maps of the ground that follow those of the clouds.

import package::base::ray::{Ray, height_at, point_at};
import package::base::sampling::cell_share;
import package::clouds::shadow_map::{cloud_map_count, shadow_map_at};

// Whether the scene has any thin medium that scatters light.
override HAS_SCATTERING_MEDIA: bool;
// None reaches higher than this. They scatter with about this mean cosine.
struct ThinMedia {
    top_m: f32,
    asymmetry: f32,
}

var<uniform> thin_media: ThinMedia;

// What the clouds overhead shed, as a share of the usual; and that times the height that it starts at, and times the
// share of it that dries up on the way down;
const SHEDDING_MAP = 0u;
// the thin media's optical depth toward the key light, from four even steps of height;
const THIN_BEAM_MAP = 1u;
// and their optical depth straight up from the floor, and on the level on average, at two heights.
const THIN_SKY_MAP = 2u;
const THIN_SKY_HEIGHTS = vec2f(0.1, 0.55);

// Optical depths from a point.
struct ThinShade {
    to_light: f32,
    upward: f32,
    sideways: f32,
}

fn thin_beam_depth(point_m: vec2f, height_m: f32) -> f32 {
    let levels = saturate(1.0 - abs(4.0 * saturate(height_m / thin_media.top_m) - vec4f(0.0, 1.0, 2.0, 3.0)));
    return dot(shadow_map_at(cloud_map_count() + THIN_BEAM_MAP, point_m, 0.0), levels);
}

fn thin_shade_at(point_m: vec2f, height_m: f32) -> ThinShade {
    let height = saturate(height_m / thin_media.top_m);
    let sky = shadow_map_at(cloud_map_count() + THIN_SKY_MAP, point_m, 0.0);
    let sideways = mix(sky.y, sky.z, smoothstep(THIN_SKY_HEIGHTS.x, THIN_SKY_HEIGHTS.y, height));
    return ThinShade(
        thin_beam_depth(point_m, height_m), sky.x * (1.0 - height), sideways * saturate(4.0 - 4.0 * height),
    );
}

// The share of the key light that reaches the air between two distances along a ray.
fn thin_air_shadow(ray: Ray, ends_m: vec2f) -> f32 {
    const TAPS = 4u;
    // Haze sends on some of what the media have scattered forward.
    const LOST_SHARE = 0.75;
    var passed = 0.0;
    for (var tap = 0u; tap < TAPS; tap++) {
        let t_m = mix(ends_m.x, ends_m.y, cell_share(tap, TAPS));
        passed += exp(-LOST_SHARE * thin_beam_depth(point_at(ray, t_m).xy, height_at(ray, t_m)));
    }
    return passed / f32(TAPS);
}
