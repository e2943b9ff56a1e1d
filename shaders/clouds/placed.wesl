// What gives a placed cloud its outline.

import package::base::math::square;
import package::clouds::grid::grid_share;
import package::clouds::layer::CloudLayer;
import package::clouds::shape::HAS_ANVILS;
import package::clouds::textures::noise_of_scale;

// A cloud without its finer scales.
struct CloudBody {
    excess: f32,
    // From 0 where it grows to 1 where it dies.
    torn: f32,
    // The full density here, as a share of the layer's.
    water: f32,
    // The share of the finer scales that it takes.
    roughness: f32,
    // Where the noise is read, in maps; and how the next scale is pushed aside.
    place: vec3f,
    swirl: vec2f,
}

override HAS_CONTRAILS: bool;

// In outlines, how far a heap's rags may stray from its middle, and a storm's flank.
const HEAP_REACH = 1.8;
const STORM_REACH = 3.2;
// An anvil's radius in outlines, for each unit of `anvil`; and how far downwind of the tower it is drawn.
const ANVIL_OUTLINES = 1.15;
const ANVIL_DOWNWIND = 0.45;

// From 1 at a heap's middle, through 0 at its outline, and on down with an even slope.
fn heaped(outlines: f32) -> f32 {
    return 1.0 - square(min(outlines, 1.0)) - 2.0 * max(outlines - 1.0, 0.0);
}

// What a weather map would hold for a heap. Moistures are in rises, and 1 lifts a cloud to its top.
fn heap_weather(layer: CloudLayer, place: vec2f) -> vec4f {
    const PEAK = 0.8;
    const STORM_PEAK = 1.15;
    // At the anvil's rim, and how much more it has over the tower.
    const ANVIL = vec2f(0.88, 0.55);
    // Lesser towers flank a storm upwind: their moisture, and their middle and radius in outlines.
    const FLANK = vec3f(0.2, -0.6, 1.3);
    const LOBE_SCALE = 0.6;
    const LOBE_STRENGTH = 0.6;
    let offset = (place - layer.center) / layer.outline_maps;
    let lobes = noise_of_scale(layer.scales[0], vec3f(LOBE_SCALE * place, 0.0), vec2f(0.0));
    var rises = vec2f(PEAK * heaped(length(offset)));
    if HAS_ANVILS && layer.anvil > 0.0 {
        let flank = min(FLANK.x, heaped(distance(offset, vec2f(FLANK.y, 0.0)) / FLANK.z));
        let in_anvil = (length(offset) - ANVIL_DOWNWIND * offset.x) / (ANVIL_OUTLINES * layer.anvil);
        rises = vec2f(max(STORM_PEAK * heaped(length(offset)), flank), ANVIL.x + ANVIL.y * heaped(in_anvil));
    }
    // Nothing may be left where rays stop looking.
    let sides = abs(place - layer.center) / layer.reach_maps;
    let moisture = layer.rise * (rises - smoothstep(0.8, 1.1, max(sides.x, sides.y)))
        + LOBE_STRENGTH * layer.billows.x * vec2f(lobes.y, 0.25 * lobes.z);
    return vec4f(moisture.x, 0.7 * lobes.zw, moisture.y);
}

// With age it widens, wanders, thins and tears.
fn trail_body(layer: CloudLayer, place: vec3f) -> CloudBody {
    const HEAD_GIRTH = 0.12;
    const EXCESS_PER_GIRTH = 3.0;
    // Its old end takes up this share of the layer's thickness.
    const FILL = 0.7;
    const WANDER_SCALE = 0.2;
    const WANDER_GIRTHS = 0.25;
    const OLD_WATER = 0.3;
    let offset = (place.xy - layer.center) / layer.outline_maps;
    let age = saturate(0.5 - 0.5 * offset.x);
    let girth = mix(HEAD_GIRTH, 1.0, pow(max(age, 1e-6), 0.6));
    let in_maps = vec3f(place.xy, place.z * layer.thickness_m / layer.map_m);
    let large = noise_of_scale(layer.scales[0], in_maps, vec2f(0.0));
    let wander = noise_of_scale(layer.scales[0], vec3f(WANDER_SCALE * place.x, 0.0, 0.0), vec2f(0.0));
    let ahead = max(offset.x - 1.0, 0.0) * layer.outline_maps.x / layer.outline_maps.y;
    let across = vec3f(offset.y + WANDER_GIRTHS * age * wander.z, (2.0 * place.z - 1.0) / FILL, ahead);
    let excess = EXCESS_PER_GIRTH * (girth - length(across)) + girth * layer.billows.x * (large.x + age * wander.y);
    let water = mix(1.0, OLD_WATER, girth) * (1.0 - smoothstep(0.6, 1.0, age));
    return CloudBody(excess, girth, water, girth, in_maps, large.zw);
}

fn grid_body(layer: CloudLayer, place: vec3f) -> CloudBody {
    let offset = place.xy - layer.center;
    let outside_m = length(max(abs(offset) - layer.outline_maps, vec2f(0.0))) * layer.map_m;
    let share = grid_share(layer, vec3f(0.5 + 0.5 * offset / layer.outline_maps, place.z));
    return CloudBody(
        select(sqrt(share), -outside_m / layer.skip_m.x, outside_m > 0.0), 0.0, 1.0, 0.0, place, vec2f(0.0),
    );
}
