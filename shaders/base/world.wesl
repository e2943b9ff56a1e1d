// What every pass knows of one instant: the planet's shape, the lights and the viewpoints.

import package::base::constants::{EARTH_RADIUS_M, ECLIPSE_NODES};
import package::base::spectrum::Spectrum;

const MOST_LIGHTS = 2u;
// The light for which the shadows of clouds are solved.
const KEY_LIGHT = 0u;

const CAMERA_VIEWPOINT = 0u;
const WATER_VIEWPOINT = 1u;

struct Light {
    true_direction: vec3f,
    radius_rad: f32,
    // Where the camera sees it, lifted by refraction.
    direction: vec3f,
    heading: vec2f,
    // Above the air.
    lux: Spectrum,
}

// A height from which the sky is tabulated, with the apparent altitudes between which it has air.
struct Viewpoint {
    height_m: f32,
    horizon_rad: f32,
    air_edge_rad: f32,
    horizon_sine: f32,
}

struct World {
    // The first LIGHT_COUNT of them shine.
    lights: array<Light, MOST_LIGHTS>,
    viewpoints: array<Viewpoint, 2>,
    // Of all the night's natural light: its mean radiance within the air, and its illuminance on the level.
    night_cd_m2: Spectrum,
    night_lux: Spectrum,
    // What towns send upward, and what a clear sky returns of that to the ground.
    town_lux: Spectrum,
    town_glow_lux: Spectrum,
    // From the sun to the moon, and its change for each metre across the beam, over the eclipse table's reach.
    eclipse_offset: vec3f,
    eclipse_per_m: f32,
    // Larger than the Earth's, so that straight rays have the horizon that bent ones have.
    radius_m: f32,
    key_weight: f32,
    fog_extinction_per_m: f32,
    fog_top_m: f32,
    // From the ground at the place to its top.
    fog_depth_m: f32,
    // A town's light falls off by a factor of e over this height. Aerosol sends this share less of it straight back.
    town_falloff_m: f32,
    town_lean: f32,
    // The unit vector toward the town's centre, and the camera's place from the origin.
    town_heading: vec2f,
    camera_m: vec2f,
    town_seed: u32,
    // The maps of shadows are finest within this distance of the camera.
    map_near_m: f32,
}

var<uniform> world: World;

// By the root of the distance from the moon's shadow's axis: the shares of the beam and of diffuse light that are left.
// Each element holds two nodes.
var<uniform> eclipse_table: array<vec4f, ECLIPSE_NODES / 2u>;

override IS_ECLIPSED: bool;
override HAS_FOG: bool;
override HAS_TOWN: bool;
override LIGHT_COUNT: u32;
// Whether the shutter stays open.
override IS_SMEARED: bool;
// Whether the water is so far below the camera that it sees a sky of its own.
override HAS_WATER_VIEWPOINT: bool;

fn key_light() -> Light {
    return world.lights[KEY_LIGHT];
}

fn camera_viewpoint() -> Viewpoint {
    return world.viewpoints[CAMERA_VIEWPOINT];
}

// The vertical at a point as the real Earth has it, which decides how high the lights stand there.
fn true_up(point_m: vec3f) -> vec3f {
    return normalize(vec3f(point_m.xy * (world.radius_m / EARTH_RADIUS_M), point_m.z + world.radius_m));
}
