// Cloud layers. Each has a weather map that its wind carries, and a form that says how cloud grows from that map.
// A placed cloud is a layer too, with an outline in place of a map.

import package::base::constants::{DROPLET_ASYMMETRY, MOST_LAYERS, MOST_PLACED_CLOUDS};
import package::base::math::{along_axis, safe_sqrt};
import package::base::medium::shell_span_m;
import package::base::ray::{Ray, height_at, point_at};
import package::base::world::{IS_SMEARED, world};

struct CloudLayer {
    // The strength of each octave of the weather map, from the coarsest.
    octaves: array<vec4f, 2>,
    // For each scale of noise: its repeats per map along, across and up; and how far it has risen, in repeats.
    scales: array<vec4f, 4>,
    // What each scale adds to the moisture, in standard deviations: where the cloud grows, and where it is torn.
    billows: vec4f,
    wisps: vec4f,
    // The width of the largest shapes of each scale.
    widths_m: vec4f,
    // Zero if there is no front. A point is past it by x and y for each map from the camera, plus z; w is its width.
    front_m: vec4f,
    // Zero if there is no mask. From maps east and north of the camera to the mask's coordinates: a scale, and an
    // offset.
    mask: vec4f,
    // The middle and radius of a ball that holds a placed cloud.
    ball_m: vec4f,
    // Of a grid: its cells east, north and up; and where its values start.
    grid: vec4u,
    // The map's first axis; where the camera is from the origin, in maps; and where on the map it is.
    axis: vec2f,
    camera_maps: vec2f,
    offset: vec2f,
    // How much farther it drifts in the sample's span.
    smear: vec2f,
    // The excess of moisture at which the density is full: where the cloud grows, and where it is torn.
    softness: vec2f,
    // How far a ray may go for each unit of moisture that is missing: among the largest shapes, and among the finer.
    skip_m: vec2f,
    // The strength of the waves across the wind, and their number per map.
    waves: vec2f,
    // The strength of its streets, and their number per map along each axis.
    streets: vec3f,
    // Of a placed cloud: where on the map it is; half its length and width; and how far any of it reaches.
    center: vec2f,
    outline_maps: vec2f,
    reach_maps: vec2f,
    shape: u32,
    // The side of its weather map, and the slice beside that map which holds its mask.
    map_m: f32,
    mask_slice: u32,
    base_m: f32,
    thickness_m: f32,
    // The width of the smallest shapes that stand out. A soft cloud has none that are fine.
    billow_m: f32,
    // No ray need take shorter steps, unless it is close to the cloud.
    step_m: f32,
    // The map levels off at this moisture, so that even the middle of a patch has gaps between its cells.
    plateau: f32,
    // The share of the largest scale that is packed cells.
    cellularity: f32,
    // How far the map is drawn out along the wind, and how far it bends the noise, in maps.
    stretch: f32,
    bend: f32,
    // The excess that it takes to reach the top, and how much of that is needed only near the top.
    rise: f32,
    steepness: f32,
    // The share of the thickness by which the base lifts where the cloud is weak.
    hang: f32,
    // The heights that stand for a unit of moisture at the base, and under the top.
    base_depth_m: f32,
    lid_depth_m: f32,
    // The share by which the density falls from top to base.
    thinning: f32,
    // How far the base trails behind the top, in maps.
    shear: f32,
    // How torn it is even where the air rises, and the excess that makes it whole.
    tearing: f32,
    crisp_excess: f32,
    // How far whole regions are cloudier or clearer than the mean, which shows from high above.
    patchiness: f32,
    // How far its storms spread into anvils. Zero if it has no storms.
    anvil: f32,
    // 0 for droplets, 1 for ice.
    ice: f32,
    // From 0 to 1, as its droplets are all of one size.
    evenness: f32,
    // The shares of its ice that make haloes: tumbling, lying as plates and lying as columns; and the first of the two
    // slices beside its map that hold their light.
    crystals: vec3f,
    halo_slice: u32,
    variation: f32,
    cover: f32,
    // Its cover far off toward the key light.
    horizon_cover: f32,
    optical_depth: f32,
    // On the line from the place to the sun: -1 keeps it clear, 1 keeps it cloudy, and 0 leaves that to chance.
    at_sun: f32,
    // Whether `optical_depth` is what it has on that line.
    is_sun_veil: u32,
    seed: u32,
    // The time within the weather's period, as a share of 2³².
    clock: u32,
    // The rest are found on the device: the thresholds at which half and a tenth of the sky would be hidden, and what
    // gives the cover and the optical depth.
    half_threshold: f32,
    tenth_threshold: f32,
    threshold: f32,
    extinction_per_m: f32,
}

struct Cloudscape {
    // The first CLOUD_LAYERS lie around the planet. The placed clouds follow, from the smallest up, as far as `count`.
    layers: array<CloudLayer, MOST_LAYERS + MOST_PLACED_CLOUDS>,
    // Their balls again, side by side, as most rays read nothing else of them.
    balls_m: array<vec4f, MOST_LAYERS + MOST_PLACED_CLOUDS>,
    count: u32,
    has_ice: u32,
    // The ground at the scene's origin: east and north of the camera, and its height.
    place_m: vec3f,
    // Of the highest cloud, of the lowest, and of the lowest that is placed.
    top_m: f32,
    base_m: f32,
    placed_base_m: f32,
    to_sun: vec3f,
    // Where most of the beam is caught.
    lit_height_m: f32,
    }

// Kernels finish it, so it keeps a buffer of its own.
@own_buffer var<uniform> cloudscape: Cloudscape;

override HAS_CLOUD: bool;
override CLOUD_LAYERS: u32;
override HAS_PLACED_CLOUDS: bool;
// Whether `cloud_slide_m` counts.
override IS_TRYING_SLIDES: bool;

// From 0 to 1: when in the sample's span a ray is traced. It differs from pixel to pixel.
var<private> cloud_moment: f32;
// How far the layers are slid east and north, as a trial.
var<private> cloud_slide_m: vec2f;

const NO_LAYER = 0xffffffffu;
// The shapes of layers.
const SHEET = 0u;
const HEAP = 1u;
const TRAIL = 2u;
const GRID = 3u;
// The side of a weather map, where clouds have their usual size.
const MAP_M = 128000.0;
// The share of scattered light outside the diffraction peak.
const UNDIFFRACTED = 0.55;

// A constant index lets the compiler keep a lone layer's values in registers.
fn layer_index(index: u32) -> u32 {
    return select(index, 0u, CLOUD_LAYERS == 1u && !HAS_PLACED_CLOUDS);
}

fn slid_offset(layer: CloudLayer, slide_m: vec2f) -> vec2f {
    return layer.offset - along_axis(slide_m, layer.axis) / layer.map_m;
}

fn cloud_layer(index: u32) -> CloudLayer {
    var layer = cloudscape.layers[layer_index(index)];
    if IS_TRYING_SLIDES {
        layer.offset = slid_offset(layer, cloud_slide_m);
    }
    return layer;
}

// The layers and the placed clouds.
fn cloud_count() -> u32 {
    return select(CLOUD_LAYERS, cloudscape.count, HAS_PLACED_CLOUDS);
}

fn is_placed(layer: CloudLayer) -> bool {
    return CLOUD_LAYERS == 0u || layer.shape != SHEET;
}

// A place in a layer: maps along its two axes, and the height from base 0 to top 1.
// The globe is projected stereographically, so that clouds keep their shapes out to its limb.
fn layer_place(layer: CloudLayer, point_m: vec3f, height_m: f32) -> vec3f {
    let maps_per_m = (2.0 * world.radius_m / layer.map_m) / (2.0 * world.radius_m + point_m.z + height_m);
    var offset = layer.offset;
    if IS_SMEARED {
        offset += layer.smear * cloud_moment;
    }
    return vec3f(
        along_axis(point_m.xy, layer.axis) * maps_per_m + offset, (height_m - layer.base_m) / layer.thickness_m,
    );
}

fn share_of_height(layer: CloudLayer, height_m: f32) -> f32 {
    return saturate((height_m - layer.base_m) / layer.thickness_m);
}

fn place_on_ray(layer: CloudLayer, ray: Ray, t_m: f32) -> vec3f {
    return layer_place(layer, point_at(ray, t_m), height_at(ray, t_m));
}

// The change of place per metre along a direction.
fn layer_pace(layer: CloudLayer, direction: vec3f) -> vec3f {
    return vec3f(along_axis(direction.xy, layer.axis) / layer.map_m, direction.z / layer.thickness_m);
}

// Where a ray enters and leaves a ball. Both are its nearest point if it misses.
fn ball_span_m(ball_m: vec4f, ray: Ray) -> vec2f {
    let nearest_m = dot(ball_m.xyz - ray.origin_m, ray.direction);
    let miss_m = point_at(ray, nearest_m) - ball_m.xyz;
    return nearest_m + vec2f(-1.0, 1.0) * safe_sqrt(ball_m.w * ball_m.w - dot(miss_m, miss_m));
}

fn placed_stretch_m(layer: CloudLayer, ray: Ray, t_m: f32, end_m: f32) -> vec2f {
    // What rounding leaves of a stretch that has been crossed is shorter than this, plus a share of its distance.
    const SLIVER = vec2f(0.05, 1e-5);
    let ball_m = ball_span_m(layer.ball_m, ray);
    let span_m = shell_span_m(ray, layer.base_m, layer.base_m + layer.thickness_m, max(t_m, ball_m.x), ball_m.y);
    let start = place_on_ray(layer, ray, span_m.x).xy - layer.center;
    let crossed = place_on_ray(layer, ray, span_m.y).xy - layer.center - start + 1e-20;
    let sides = sign(crossed) * layer.reach_maps;
    let entries = (-sides - start) / crossed;
    let exits = (sides - start) / crossed;
    let shares = saturate(vec2f(max(entries.x, entries.y), min(exits.x, exits.y)));
    let stretch_m = span_m.x + max(span_m.y - span_m.x, 0.0) * shares;
    let is_sliver = stretch_m.y - stretch_m.x < dot(SLIVER, vec2f(1.0, stretch_m.x));
    return vec2f(stretch_m.x, min(select(stretch_m.y, stretch_m.x, is_sliver), end_m));
}

// The stretch of the ray within the layer that holds `t_m` or follows it.
fn layer_stretch_m(layer: CloudLayer, ray: Ray, t_m: f32, end_m: f32) -> vec2f {
    if HAS_PLACED_CLOUDS && is_placed(layer) {
        return placed_stretch_m(layer, ray, t_m, end_m);
    }
    return shell_span_m(ray, layer.base_m, layer.base_m + layer.thickness_m, t_m, end_m);
}

// The first cloud from `first` on that a part of a ray may meet, or else their count.
fn next_cloud(first: u32, ray: Ray, span_m: vec2f) -> u32 {
    var index = first;
    if HAS_PLACED_CLOUDS {
        var is_missed = index >= CLOUD_LAYERS && index < cloudscape.count;
        while is_missed {
            let ball_m = ball_span_m(cloudscape.balls_m[index], ray);
            is_missed = max(ball_m.x, span_m.x) >= min(ball_m.y, span_m.y);
            index += u32(is_missed);
            is_missed = is_missed && index < cloudscape.count;
        }
    }
    return index;
}

fn layer_asymmetry(layer: CloudLayer) -> f32 {
    return mix(DROPLET_ASYMMETRY, 0.77, layer.ice);
}

// What an optical depth leaves of a beam. Sharply: with the light that is only diffracted.
// Softly: with all the light that has only gone forward.
fn cloud_beam(layer: CloudLayer, depth: f32) -> vec2f {
    return exp(-depth * vec2f(UNDIFFRACTED, 1.0 - layer_asymmetry(layer)));
}
