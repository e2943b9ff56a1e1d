// Cloud layers. Each is one square tile, repeated around the planet and carried by its wind,
// so light is solved once for the tile and is as good at the horizon as overhead.

import package::base::constants::{DROPLET_ASYMMETRY, MOST_LAYERS};
import package::base::math::along_axis;
import package::base::world::IS_SMEARED;

struct CloudLayer {
    // The strength of each octave of the weather map, from the coarsest.
    octaves: array<vec4f, 2>,
    // Repeats of the billow texture per tile at three scales, and how far it has risen at each.
    billow_repeats: vec3f,
    // The height of the largest billows.
    billow_m: f32,
    billow_rise: vec3f,
    tile_m: f32,
    // Fewer along the first axis and upward, where billows are drawn out into fibres.
    billow_repeats_along: vec3f,
    billow_squash: f32,
    // The tile's first axis; where the camera is, in tiles; and how far the tile has drifted.
    axis: vec2f,
    camera_tiles: vec2f,
    offset: vec2f,
    // How much farther it drifts in the sample's span.
    smear: vec2f,
    // The thickness of the cloud's edge at its base and at its top.
    softness_m: vec2f,
    base_m: f32,
    thickness_m: f32,
    // The width of a typical cloud, as repeats per tile.
    cells: f32,
    // How steep the weather map usually is.
    map_slope_per_m: f32,
    // No ray skips further than this, as the map may be steeper than usual.
    longest_skip_m: f32,
    // How far the map is made of separate cells, and is drawn out along the first axis.
    cellularity: f32,
    stretch: f32,
    // How fast the top rises with the map, how much of the thickness follows the map even far
    // inside a cloud, and how far the base hangs below or lifts above its mean.
    steepness: f32,
    relief: f32,
    base_relief: f32,
    // The share by which the density falls from top to base.
    thinning: f32,
    // How far the base trails behind the top, in tiles.
    shear: f32,
    // How ragged it is even where the air rises.
    tearing: f32,
    // How far whole regions are cloudier or clearer than the mean, which shows from high above.
    patchiness: f32,
    anvil: f32,
    // 0 for droplets, 1 for ice.
    ice: f32,
    variation: f32,
    cover: f32,
    optical_depth: f32,
    // On the line from the place to the sun: -1 keeps it clear, 1 keeps it cloudy, and 0 leaves that to chance.
    at_sun: f32,
    // Whether `optical_depth` is what it has on that line.
    is_sun_veil: u32,
    seed: u32,
    // The time within the weather's period, as a share of 2³².
    clock: u32,
    // These two are found on the device, to give the cover and the optical depth.
    threshold: f32,
    extinction_per_m: f32,
}

struct Cloudscape {
    layers: array<CloudLayer, MOST_LAYERS>,
    // The ground at the scene's origin: east and north of the camera, and its height.
    place_m: vec3f,
    to_sun: vec3f,
    // Of the highest layer.
    top_m: f32,
    // Where most of the beam is caught.
    lit_height_m: f32,
}

// Kernels finish it, so it keeps a buffer of its own.
@own_buffer var<uniform> cloudscape: Cloudscape;

override CLOUD_LAYERS: u32;

// From 0 to 1: when in the sample's span a ray is traced. It differs from pixel to pixel.
var<private> cloud_moment: f32;

const NO_LAYER = MOST_LAYERS;
// How far the weather map is bent, in cloud widths.
const MAP_BEND = 0.1;
// The share of scattered light outside the diffraction peak.
const UNDIFFRACTED = 0.55;

// A constant index lets the compiler keep a lone layer's values in registers.
fn layer_index(index: u32) -> u32 {
    return select(index, 0u, CLOUD_LAYERS == 1u);
}

fn cloud_layer(index: u32) -> CloudLayer {
    return cloudscape.layers[layer_index(index)];
}

// A place in a layer: tiles along its two axes, and the height from base 0 to top 1.
fn layer_place(layer: CloudLayer, point_m: vec2f, height_m: f32) -> vec3f {
    let tiles = along_axis(point_m, layer.axis) / layer.tile_m + layer.camera_tiles;
    // Away from the origin the rows of tiles meander, so that no line of repeats runs to the horizon.
    let swing = sin(tiles.yx * vec2f(1.03, 0.79));
    var offset = layer.offset;
    if IS_SMEARED {
        offset += layer.smear * cloud_moment;
    }
    return vec3f(
        tiles + vec2f(0.2, 0.25) * swing * swing * swing + offset, (height_m - layer.base_m) / layer.thickness_m,
    );
}

// The change of place per metre along a direction.
fn layer_pace(layer: CloudLayer, direction: vec3f) -> vec3f {
    return vec3f(along_axis(direction.xy, layer.axis) / layer.tile_m, direction.z / layer.thickness_m);
}

// Rising air condenses more water the higher it gets.
fn water_share(layer: CloudLayer, height: f32) -> f32 {
    return 1.0 - layer.thinning * exp(-6.0 * max(height, 0.0));
}

fn layer_asymmetry(layer: CloudLayer) -> f32 {
    return mix(DROPLET_ASYMMETRY, 0.77, layer.ice);
}

// What an optical depth leaves of a beam. Sharply: with the light that is only diffracted.
// Softly: with all the light that has only gone forward.
fn cloud_beam(layer: CloudLayer, depth: f32) -> vec2f {
    return exp(-depth * vec2f(UNDIFFRACTED, 1.0 - layer_asymmetry(layer)));
}
