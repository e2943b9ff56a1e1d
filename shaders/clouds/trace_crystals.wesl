// Traces rays of one wavelength each through hexagonal prisms of ice. At every face a ray splits by Fresnel's
// equations. The light that goes straight through parallel faces is left out, as if it had met nothing.

import package::base::constants::SUN_RADIUS_RAD;
import package::base::fresnel::fresnel_reflectance;
import package::base::math::{HALF_PI, PI, TAU, safe_sqrt, square, unit_circle};
import package::base::random::scramble;
import package::base::sampler::{
    EVEN_DRAWS, even_draws, even_path, random, rng_state, sample_cone, sample_gaussian_pair,
};
import package::base::spectrum::Spectrum;
import package::clouds::halo_sums::{
    HALO_LEVELS, HALO_RINGS, HALO_SIDE, PLATES, TUMBLING, UNITS_PER_RAY, map_cell, ring_cell,
};
import package::clouds::phase::halo_place;

var<storage, read_write> halo_sums_out: array<atomic<u32>>;
var<uniform> crystal_habit: u32;
// Of the light's altitude.
var<uniform> light_sine: f32;
var<uniform> wavelengths_nm: Spectrum;

// By habit: a prism's length over the side of its hexagon, and how far it wobbles from the level.
const CRYSTAL_LENGTHS = vec3f(2.4, 0.45, 6.0);
const WOBBLES_RAD = vec3f(0.0, 0.019, 0.011);
// Each ray stands for the wavelengths within this of its own.
const HALF_BAND_NM = 20.0;
const MOST_FACES = 7u;
const APOTHEM = 0.8660254;

// Its columns are two axes of the hexagon, and the prism's own.
fn draw_attitude() -> mat3x3f {
    let heading = vec3f(unit_circle(TAU * random()), 0.0);
    let roll = unit_circle(TAU * random());
    var axis = heading;
    if crystal_habit == TUMBLING {
        let rise = 2.0 * random() - 1.0;
        axis = vec3f(heading.xy * safe_sqrt(1.0 - rise * rise), rise);
    } else {
        let wobble = WOBBLES_RAD[crystal_habit] * sample_gaussian_pair();
        axis = normalize(select(heading + vec3f(0.0, 0.0, wobble.x), vec3f(wobble, 1.0), crystal_habit == PLATES));
    }
    let level = vec3f(-heading.y, heading.x, 0.0);
    let first = normalize(level - axis * dot(level, axis));
    let rolled = first * roll.x + cross(axis, first) * roll.y;
    return mat3x3f(rolled, cross(axis, rolled), axis);
}

// Faces come in opposite pairs: three of sides, and the ends.
fn face_normal(pair: u32) -> vec3f {
    return select(vec3f(unit_circle(f32(pair) * PI / 3.0), 0.0), vec3f(0.0, 0.0, 1.0), pair == 3u);
}

fn face_cosines(direction: vec3f) -> vec4f {
    return vec4f(
        dot(face_normal(0u), direction), dot(face_normal(1u), direction), dot(face_normal(2u), direction), direction.z,
    );
}

struct Entry {
    point: vec3f,
    // Outward.
    normal: vec3f,
    // The area that the crystal shows, over the most that it could.
    weight: f32,
}

fn draw_entry(direction: vec3f, prism_length: f32) -> Entry {
    let areas = vec4f(vec3f(prism_length), 3.0 * APOTHEM);
    let cosines = face_cosines(direction);
    let shown = areas * abs(cosines);
    let total = dot(shown, vec4f(1.0));
    let pick = random() * total;
    let pair = u32(pick > shown.x) + u32(pick > shown.x + shown.y) + u32(pick > total - shown.w);
    let normal = face_normal(pair) * -sign(cosines[pair]);
    let within = vec2f(random(), random());
    var point =
        normal * APOTHEM + vec3f((within.x - 0.5) * vec2f(-normal.y, normal.x), (within.y - 0.5) * prism_length);
    if pair == 3u {
        // A hexagon is three rhombi.
        let corner_rad = PI / 6.0 + floor(3.0 * within.x) * TAU / 3.0;
        let level = unit_circle(corner_rad) * fract(3.0 * within.x) + unit_circle(corner_rad + TAU / 3.0) * within.y;
        point = vec3f(level, 0.5 * prism_length * normal.z);
    }
    return Entry(point, normal, total / length(vec2f(2.0 * prism_length, areas.w)));
}

// `index` is that of the far side over that of the near one.
fn ice_reflectance(cosine: f32, index: f32) -> f32 {
    let beyond = safe_sqrt(1.0 - (1.0 - cosine * cosine) / (index * index));
    return fresnel_reflectance(max(cosine, 1e-6), beyond, index);
}

// Returns what it has added. The eye looks back along the ray.
fn add_ray(leaving: vec3f, arriving: vec3f, weight: f32, sample: u32) -> u32 {
    const STRAIGHT_CHORD = 2e-3;
    let units = u32(weight * UNITS_PER_RAY + random());
    if units == 0u || distance(leaving, arriving) < STRAIGHT_CHORD {
        return 0u;
    }
    if crystal_habit == TUMBLING {
        let light = vec3f(safe_sqrt(1.0 - light_sine * light_sine), 0.0, light_sine);
        let turn = atan2(length(leaving + light), distance(leaving, light)) / HALF_PI;
        atomicAdd(&halo_sums_out[8u * ring_cell(min(u32(turn * f32(HALO_RINGS)), HALO_RINGS - 1u)) + sample], units);
        return units;
    }
    let texel = min(vec2u(halo_place(-leaving, vec2f(1.0, 0.0)) * f32(HALO_SIDE)), vec2u(HALO_SIDE - 1u));
    for (var level = 0u; level < HALO_LEVELS; level++) {
        atomicAdd(&halo_sums_out[8u * map_cell(level, texel >> vec2u(level)) + sample], units);
    }
    return units;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // All wavelengths take the same rays, so what does not depend on them has no noise of colour.
    rng_state = scramble(id.x + 1u);
    even_path = id.x;
    even_draws = EVEN_DRAWS;
    let attitude = draw_attitude();
    let light = vec3f(safe_sqrt(1.0 - light_sine * light_sine), 0.0, light_sine);
    let arriving = -sample_cone(light, 1.0 - 0.5 * square(SUN_RADIUS_RAD) * random());
    let prism_length = CRYSTAL_LENGTHS[crystal_habit];
    let outer = arriving * attitude;
    let entry = draw_entry(outer, prism_length);
    let wavelength_nm = wavelengths_nm[id.y / 4u][id.y % 4u] + HALF_BAND_NM * (2.0 * random() - 1.0);
    // Cauchy's form, through Warren and Brandt's values (2008).
    let index = 1.3007 + 3120.0 / square(wavelength_nm);

    let reflectance = ice_reflectance(-dot(outer, entry.normal), index);
    var total = add_ray(attitude * reflect(outer, entry.normal), arriving, entry.weight * reflectance, id.y);
    var weight = entry.weight * (1.0 - reflectance);
    var direction = refract(outer, entry.normal, 1.0 / index);
    var point = entry.point;
    var count = 0u;
    while count < MOST_FACES && weight * UNITS_PER_RAY > 0.5 {
        let cosines = face_cosines(direction);
        let distances = (vec4f(vec3f(APOTHEM), 0.5 * prism_length) - face_cosines(point) * sign(cosines))
            / max(abs(cosines), vec4f(1e-9));
        var pair = 0u;
        for (var other = 1u; other < 4u; other++) {
            pair = select(pair, other, distances[other] < distances[pair]);
        }
        let inward = face_normal(pair) * -sign(cosines[pair]);
        let kept = ice_reflectance(abs(cosines[pair]), 1.0 / index);
        total += add_ray(attitude * refract(direction, inward, index), arriving, weight * (1.0 - kept), id.y);
        point += direction * distances[pair];
        direction = reflect(direction, inward);
        weight *= kept;
        count++;
    }
    atomicAdd(&halo_sums_out[id.y], total);
}
