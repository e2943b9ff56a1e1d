// The shadows of the thin media, on maps of the ground that follow those of the clouds.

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

fn thin_shade_at(point_m: vec2f, height_m: f32) -> ThinShade {
    let height = saturate(height_m / thin_media.top_m);
    let beam = shadow_map_at(cloud_map_count() + THIN_BEAM_MAP, point_m, 0.0);
    let sky = shadow_map_at(cloud_map_count() + THIN_SKY_MAP, point_m, 0.0);
    let sideways = mix(sky.y, sky.z, smoothstep(THIN_SKY_HEIGHTS.x, THIN_SKY_HEIGHTS.y, height));
    return ThinShade(
        dot(beam, saturate(1.0 - abs(4.0 * height - vec4f(0.0, 1.0, 2.0, 3.0)))),
        sky.x * (1.0 - height),
        sideways * saturate(4.0 - 4.0 * height),
    );
}
