// A planet's picture: its phase and flattening, the belts of the giants, and Saturn's rings.

import package::base::math::{arcsine, safe_sqrt, square};
import package::base::random::even_pair;
import package::base::ray::NO_HIT_M;
import package::celestial::globe::{face_out, face_point, globe, globe_to_eye, lunar_lambert};

const MERCURY = 0u;
const JUPITER = 3u;
const SATURN = 4u;

// Sketched from photographs. A belt darkens by its depth, and a zone has a negative one.
struct Belt {
    latitude_deg: f32,
    width_deg: f32,
    depth: f32,
}

const JUPITER_BELTS =
    array(Belt(12.5, 5.0, 0.3), Belt(-13.0, 6.0, 0.255), Belt(26.0, 2.5, 0.135), Belt(-29.0, 3.0, 0.135));
const SATURN_BELTS = array(Belt(0.0, 1e3, 0.15), Belt(0.0, 12.0, -0.15), Belt(22.0, 6.0, 0.08), Belt(-22.0, 6.0, 0.08));
const POLAR_CAPS_DEG = vec2f(35.0, 70.0);
const POLAR_DEPTH = 0.2;
// For `lunar_lambert`.
const CLOUDY_DUSTINESS = 0.25;
const MERCURY_DUSTINESS = 0.8;

fn darkening_by(belt: Belt, latitude_deg: f32) -> f32 {
    return belt.depth * exp(-square(square((latitude_deg - belt.latitude_deg) / belt.width_deg)));
}

fn planet_albedo(latitude_deg: f32) -> f32 {
    var albedo = 1.0 - POLAR_DEPTH * smoothstep(POLAR_CAPS_DEG.x, POLAR_CAPS_DEG.y, abs(latitude_deg));
    for (var index = 0u; index < 4u; index++) {
        let of_saturn = darkening_by(SATURN_BELTS[index], latitude_deg);
        albedo -= select(of_saturn, darkening_by(JUPITER_BELTS[index], latitude_deg), globe.planet == JUPITER);
    }
    return select(1.0, albedo, globe.planet == JUPITER || globe.planet == SATURN);
}

struct Ring {
    brightness: f32,
    opacity: f32,
}

// The outer edge of Saturn's rings.
const RINGS_RADII = 2.27;

// The C ring, the B ring, Cassini's division and the A ring.
fn ring_at(radii: f32) -> Ring {
    const EDGES = array(1.24, 1.53, 1.95, 2.03, RINGS_RADII);
    const RINGS = array(Ring(0.13, 0.25), Ring(0.95, 0.97), Ring(0.1, 0.25), Ring(0.58, 0.75));
    var ring = Ring();
    for (var index = 0u; index < 4u; index++) {
        if globe.planet == SATURN && radii > EDGES[index] && radii < EDGES[index + 1u] {
            ring = RINGS[index];
        }
    }
    return ring;
}

// How far along a line the equator's plane is.
fn to_ring_plane(point: vec3f, direction: vec3f) -> f32 {
    return -point.z / select(direction.z, 1e-6, abs(direction.z) < 1e-6);
}

// Where a line leaves the globe, or -NO_HIT_M if it misses.
fn out_of_globe(point: vec3f, direction: vec3f) -> f32 {
    let rounded = vec3f(1.0, 1.0, 1.0 / globe.roundness);
    let p = point * rounded;
    let d = direction * rounded;
    let discriminant = square(dot(p, d)) - dot(d, d) * (dot(p, p) - 1.0);
    return select(-NO_HIT_M, (safe_sqrt(discriminant) - dot(p, d)) / dot(d, d), discriminant > 0.0);
}

fn planet_at(across: vec3f) -> vec3f {
    let to_eye = globe_to_eye();
    let globe_t = out_of_globe(across, to_eye);
    var shown = vec3f(0.0);
    if globe_t > -NO_HIT_M {
        let point = across + to_eye * globe_t;
        let normal = normalize(point * vec3f(1.0, 1.0, 1.0 / square(globe.roundness)));
        let albedo = planet_albedo(degrees(arcsine(normalize(point).z)));
        let shading_t = to_ring_plane(point, globe.to_sun);
        let shade = 1.0 - ring_at(length(point + globe.to_sun * shading_t)).opacity * f32(shading_t > 0.0);
        let dustiness = select(CLOUDY_DUSTINESS, MERCURY_DUSTINESS, globe.planet == MERCURY);
        let lit = lunar_lambert(dot(normal, globe.to_sun), dot(normal, to_eye), dustiness);
        shown = vec3f(albedo * lit * shade, albedo, 1.0);
    }
    let ring_t = to_ring_plane(across, to_eye);
    let on_ring = across + to_eye * ring_t;
    let ring = ring_at(length(on_ring) * f32(ring_t > globe_t));
    let is_lit = out_of_globe(on_ring, globe.to_sun) < 0.0 && to_eye.z * globe.to_sun.z > 0.0;
    return shown * (1.0 - ring.opacity) + vec3f(ring.brightness * f32(is_lit), vec2f(ring.opacity));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const SAMPLES = 8u;
    var sum = vec3f(0.0);
    for (var index = 0u; index < SAMPLES; index++) {
        sum += planet_at(face_point(vec2f(id.xy) + fract(even_pair(index) + 0.5)));
    }
    textureStore(face_out, id.xy, 0, vec4f(sum / f32(SAMPLES), 0.0));
}
