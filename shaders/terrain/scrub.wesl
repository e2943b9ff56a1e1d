// Low bushes on flat ground. They are only painted on it, but as if they stood up, with their shadows.
// All their numbers are set by eye.

import package::base::math::{heading_of, off_axis};
import package::base::noise::{fractal_at, mottle};
import package::base::random::{hash_cell, scramble, unit_float};
import package::base::ray::Ray;
import package::base::world::key_light;
import package::terrain::land::land;

// A square this wide may hold one.
const BUSH_CELL_M = 5.0;
const WIDEST_BUSH_M = 1.5;
// Height over radius.
const BUSH_SQUASH = 0.72;
const SMALLEST_BUSH_SHARE = 0.3;
// In its radii: the height of its centre, and how far its leaves reach.
const BUSH_LIFT = 0.2;
const BUSH_REACH = 1.3;
// The camera's usual place is kept clear, to this many squares.
const CLEARING_CELLS = 2.5;
const STAND_M = 70.0;

struct Bush {
    // How much of the footprint it fills.
    cover: f32,
    // Where on it the ray falls, in radii: to the left, and up.
    place: vec2f,
    radius_m: f32,
    bits: u32,
}

// The chance that a square holds a bush, at a node of the stands' lattice; and its mean over them all.
fn stand_density(node: vec2f) -> f32 {
    const OPEN_DENSITY = 0.012;
    const THICKET_DENSITY = 0.7;
    const OPEN_SHARE = 0.72;
    let drawn = unit_float(hash_cell(vec3u(bitcast<vec2u>(vec2i(node)), 1u), land.seed));
    return OPEN_DENSITY + THICKET_DENSITY * smoothstep(OPEN_SHARE, 1.0, drawn);
}
const MEAN_STAND_DENSITY = 0.11;

fn density_between_stands(place: vec2f) -> f32 {
    let node = floor(place);
    let west = vec2f(stand_density(node), stand_density(node + vec2f(0.0, 1.0)));
    let east = vec2f(stand_density(node + vec2f(1.0, 0.0)), stand_density(node + 1.0));
    let between = mix(west, east, fract(place.x));
    return mix(between.x, between.y, fract(place.y));
}

// How much of a footprint a bush fills. `place` and `blur` are in its radii.
fn bush_cover(place: vec2f, blur: f32, bits: u32, is_ragged: bool) -> f32 {
    const RIM = 0.95;
    const RAGGEDNESS = 0.13;
    const TWIGS_PER_RADIUS = 2.2;
    const TWIG_FALLOFF = 0.7;
    var rim = RIM;
    if is_ragged {
        rim += RAGGEDNESS * fractal_at(TWIGS_PER_RADIUS * place, TWIGS_PER_RADIUS * blur, 4u, TWIG_FALLOFF, bits).value;
    }
    return smoothstep(-blur, blur, rim - length(place));
}

// The outermost bush on a line that leaves the ground in a direction.
fn bush_toward(point_m: vec2f, direction: vec3f, width_m: f32, most_cells: u32, is_ragged: bool) -> Bush {
    // In radii: a bush whose centre is further behind the start than this is passed over.
    const FARTHEST_BEHIND = 0.7;
    const LEAST_BLUR = 0.01;
    // In the widest radii: no line meets a bush higher than this.
    const HIGHEST = 1.5;
    let start = (point_m + land.camera_m) / BUSH_CELL_M;
    let line = normalize(direction * vec3f(1.0, 1.0, 1.0 / BUSH_SQUASH));
    let heading = heading_of(line.xy);
    let left = vec3f(-heading.y, heading.x, 0.0);
    let per_cell = 1.0 / max(abs(heading), vec2f(1e-6));
    let reach = HIGHEST * WIDEST_BUSH_M * length(line.xy) / (max(line.z, 1e-4) * BUSH_CELL_M);
    var cell = floor(start);
    var exits = abs(step(vec2f(0.0), heading) - fract(start)) * per_cell;
    var entry = 0.0;
    var found: Bush;
    var count = 0u;
    while count < most_cells && entry <= reach {
        let bits = hash_cell(vec3u(bitcast<vec2u>(vec2i(cell)), 0u), land.seed);
        let drawn = unpack4x8unorm(bits);
        let radius_m = WIDEST_BUSH_M * mix(SMALLEST_BUSH_SHARE, 1.0, drawn.z * drawn.z);
        let centre = cell + 0.5 + (drawn.xy - 0.5) * (1.0 - 2.0 * BUSH_REACH * radius_m / BUSH_CELL_M);
        let to_centre = vec3f((centre - start) * (BUSH_CELL_M / radius_m), BUSH_LIFT);
        let place = -vec2f(dot(to_centre, left), dot(to_centre, cross(line, left)));
        let is_near = dot(place, place) < BUSH_REACH * BUSH_REACH && dot(to_centre, line) > -FARTHEST_BEHIND;
        // Each square joins one of the four stands around it by lot, which blends them.
        let stand = floor(cell * (BUSH_CELL_M / STAND_M) + drawn.yx);
        if is_near && length(cell) > CLEARING_CELLS && drawn.w < stand_density(stand) {
            let cover = bush_cover(place, width_m / radius_m + LEAST_BLUR, bits, is_ragged);
            if cover > 0.5 * found.cover {
                found = Bush(max(cover, found.cover), place, radius_m, bits);
            }
        }
        let crossing = vec2f(vec2(exits.x <= exits.y, exits.x > exits.y));
        entry = min(exits.x, exits.y);
        cell += crossing * sign(heading);
        exits += crossing * per_cell;
        count++;
    }
    return found;
}

struct Scrub {
    cover: f32,
    // Of the leaves, against their usual brightness.
    brightness: f32,
    slope: vec2f,
    // What the bushes leave of the light on the ground.
    light: f32,
}

// The most squares that a ray and a shadow are followed through.
const SEEN_CELLS = 20u;
const SHADING_CELLS = 3u;

fn leaf_brightness(bush: Bush, width_m: f32) -> f32 {
    const SPRAYS_PER_RADIUS = 3.0;
    const SPRAY_FALLOFF = 0.9;
    const SPRAY_CONTRAST = 0.6;
    // A bush is lighter toward its top, from a little below its middle.
    const AT_MIDDLE = 0.75;
    const PER_RADIUS_UP = 0.5;
    const DARKEST_BELOW = -0.4;
    const BUSH_TONES = vec2f(0.7, 1.5);
    let footprint = select(1.0, SPRAYS_PER_RADIUS * width_m / bush.radius_m, bush.cover > 0.0);
    let leaves = fractal_at(SPRAYS_PER_RADIUS * bush.place, footprint, 5u, SPRAY_FALLOFF, bush.bits);
    let tone = mix(BUSH_TONES.x, BUSH_TONES.y, unit_float(scramble(bush.bits)));
    let by_height = AT_MIDDLE + PER_RADIUS_UP * max(bush.place.y, DARKEST_BELOW);
    return mottle(leaves.value, leaves, SPRAY_CONTRAST) * by_height * tone;
}

// A bush is shaded as a dome that leans toward the eye.
fn bush_slope(bush: Bush, view: Ray) -> vec2f {
    const LEAN = 0.8;
    const SIDEWAYS = 1.2;
    let slope = vec2f(LEAN * length(view.direction.xy) - bush.place.y, SIDEWAYS * bush.place.x);
    return -off_axis(slope, heading_of(-view.direction.xy));
}

// From afar, the share of rays that meet a bush on their way down.
fn far_scrub_cover(view: Ray) -> f32 {
    // A bush's area over that of its square, from above and from the side; and the most that it hides of a square.
    const TOP_AREA = 0.08;
    const SIDE_AREA = 0.03;
    const MOST_AREA = 0.25;
    let nearby = density_between_stands((view.origin_m.xy + land.camera_m) / STAND_M);
    let density = mix(nearby, MEAN_STAND_DENSITY, smoothstep(0.25, 1.0, view.width_m / STAND_M));
    let area = min(TOP_AREA + SIDE_AREA / max(-view.direction.z, 1e-4), MOST_AREA * f32(SEEN_CELLS));
    return 1.0 - exp(-density * area);
}

// `view` is the ray as it meets the ground.
fn scrub_at(view: Ray) -> Scrub {
    // Between these footprints, single bushes give way to their mean.
    const RESOLVED_M = vec2f(0.5, 1.5);
    const MEAN_BRIGHTNESS = 0.8;
    const SHADOW_BLUR_M = 0.15;
    const SHADOW_DEPTH = 0.6;
    let resolved = 1.0 - smoothstep(RESOLVED_M.x, RESOLVED_M.y, view.width_m);
    let point_m = view.origin_m.xy;
    let bush = bush_toward(point_m, -view.direction, view.width_m, SEEN_CELLS * u32(resolved > 0.0), true);
    let shading_cells = SHADING_CELLS * u32(resolved > 0.0);
    let shading = bush_toward(point_m, key_light().direction, view.width_m + SHADOW_BLUR_M, shading_cells, false);
    return Scrub(
        mix(far_scrub_cover(view), bush.cover, resolved),
        mix(MEAN_BRIGHTNESS, leaf_brightness(bush, view.width_m), resolved),
        bush_slope(bush, view) * resolved,
        1.0 - SHADOW_DEPTH * shading.cover * resolved,
    );
}
