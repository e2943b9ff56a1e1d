// A planet's picture: its phase and flattening, the belts of the giants, and Saturn's rings.

import package::base::math::{arcsine, safe_sqrt, square};
import package::base::random::even_pair;
import package::base::ray::NO_HIT_M;
import package::celestial::globe::{face_out, face_point, globe, globe_to_eye, lunar_lambert};

const MERCURY = 0u;
const JUPITER = 3u;
const SATURN = 4u;

fn belt(latitude_deg: f32, middle_deg: f32, width_deg: f32) -> f32 {
    return exp(-square(square((latitude_deg - middle_deg) / width_deg)));
}

fn planet_albedo(latitude_deg: f32) -> f32 {
    let poles = smoothstep(35.0, 70.0, abs(latitude_deg));
    if globe.planet == JUPITER {
        let belts = belt(latitude_deg, 12.5, 5.0) + 0.85 * belt(latitude_deg, -13.0, 6.0) + 0.45 * (belt(latitude_deg, 26.0, 2.5) + belt(latitude_deg, -29.0, 3.0));
        return 1.0 - 0.3 * belts - 0.2 * poles;
    }
    return select(1.0, 0.85 + 0.15 * belt(latitude_deg, 0.0, 12.0) - 0.08 * belt(abs(latitude_deg), 22.0, 6.0) - 0.2 * poles, globe.planet == SATURN);
}

// The brightness and the opacity of the C ring, the B ring, Cassini's division and the A ring.
fn rings_at(radii: f32) -> vec2f {
    const EDGES = array(1.24, 1.53, 1.95, 2.03, 2.27);
    const RINGS = array(vec2f(0.13, 0.25), vec2f(0.95, 0.97), vec2f(0.1, 0.25), vec2f(0.58, 0.75));
    var ring = vec2f(0.0);
    for (var index = 0u; index < 4u; index++) {
        ring = select(ring, RINGS[index], radii > EDGES[index] && radii < EDGES[index + 1u]);
    }
    return ring * f32(globe.planet == SATURN);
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
        let shade = 1.0 - rings_at(length(point + globe.to_sun * shading_t)).y * f32(shading_t > 0.0);
        let lit = lunar_lambert(dot(normal, globe.to_sun), dot(normal, to_eye), select(0.25, 0.8, globe.planet == MERCURY));
        shown = vec3f(albedo * lit * shade, albedo, 1.0);
    }
    let ring_t = to_ring_plane(across, to_eye);
    let on_ring = across + to_eye * ring_t;
    let ring = rings_at(length(on_ring)) * f32(ring_t > globe_t);
    let is_lit = out_of_globe(on_ring, globe.to_sun) < 0.0 && to_eye.z * globe.to_sun.z > 0.0;
    return shown * (1.0 - ring.y) + vec3f(ring.x * f32(is_lit), ring.yy);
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
