// The face of the sun, its corona, the moon or a planet.

import package::base::math::{PI, edge_coverage, heading_of};
import package::base::sampling::{clamped, node_step};
import package::base::spectrum::{Spectrum, exponential, grey, times, to_rgb};
import package::base::world::{MOST_LIGHTS, camera_viewpoint};
import package::celestial::beyond::{transmittance_to_space, true_direction_of};
import package::celestial::corona::{CORONA_RADII, corona_at};

const GLOWING_DISC = 0u;
const CORONA_DISC = 1u;
const MOON_DISC = 2u;
const PLANET_DISC = 3u;

// Offsets are from its centre, in its radii.
struct Disc {
    // At its centre if it glows, and otherwise the mean.
    radiance_cd_m2: Spectrum,
    // The exponent of the cosine in its limb darkening.
    darkening: Spectrum,
    earthshine_cd_m2: Spectrum,
    true_direction: vec3f,
    radius_rad: f32,
    apparent_direction: vec3f,
    kind: u32,
    // The moon, in front of it.
    cover_offset: vec3f,
    cover_radius: f32,
    // The Earth's shadow on it, whose reach is 0 if there is none.
    shadow_offset: vec3f,
    shadow_reach: f32,
    // A rectangle of pixels around its image.
    box_start: vec2f,
    box_end: vec2f,
    // Its share of a trail.
    weight: f32,
}

@argument var<uniform> drawn_disc: Disc;
// Those that water reflects, in the order of the lights.
var<uniform> water_discs: array<Disc, MOST_LIGHTS>;
// In any unit: the sunlit face, the albedo, and the share of each texel that the body covers.
var disc_face: texture_2d_array<f32>;
// From the shadow's axis outward: the logarithm of what it leaves.
var<storage> disc_shadow: array<Spectrum>;

// Two axes across the line of sight, on which faces are drawn.
fn face_axes(direction: vec3f) -> mat2x3f {
    let heading = heading_of(direction.xy);
    let right = vec3f(heading.y, -heading.x, 0.0);
    return mat2x3f(right, cross(right, direction));
}

fn in_earths_shadow(disc: Disc, offset: vec3f) -> Spectrum {
    let step =
        node_step(distance(offset, disc.shadow_offset) / max(disc.shadow_reach, 1e-9), arrayLength(&disc_shadow));
    let logarithm = disc_shadow[step.index] * (1.0 - step.onward) + disc_shadow[step.index + 1u] * step.onward;
    return exponential(logarithm * f32(disc.shadow_reach > 0.0));
}

// The picture is scaled by its own mean, so the body has exactly its light whatever its markings.
fn reflecting_face(disc: Disc, offset: vec3f, blur: f32) -> Spectrum {
    // The moon's dark basalts are bluer than its highlands. Planets' dark belts are redder than their zones.
    const REDDENING = Spectrum(vec4f(-1.35, -0.9, -0.45, 0.0), vec4f(0.3, 0.6, 0.9, 1.35));
    const MOON_REDDENING = 0.09;
    const PLANET_REDDENING = -0.45;
    let level = log2(max(0.5 * blur * f32(textureDimensions(disc_face).x), 1.0));
    let place = offset * face_axes(disc.true_direction);
    let is_within = max(abs(place.x), abs(place.y)) < 1.0;
    let shown = textureSampleLevel(disc_face, clamped, 0.5 + 0.5 * place, 0, level).xyz * f32(is_within);
    let mean = textureLoad(disc_face, vec2u(0u), 0, textureNumLevels(disc_face) - 1u).xyz * (4.0 / PI);
    let relative = shown / max(mean, vec3f(1e-20));
    let paleness = relative.y / max(relative.z, 1e-6) - 1.0;
    let reddening = REDDENING * (paleness * select(PLANET_REDDENING, MOON_REDDENING, disc.kind == MOON_DISC));
    let sunlit = times(disc.radiance_cd_m2, in_earths_shadow(disc, offset)) * relative.x;
    return times(sunlit + disc.earthshine_cd_m2 * relative.y, exponential(reddening));
}

// Where a look falls on a disc.
struct DiscPoint {
    apparent_sine: f32,
    true_sine: f32,
    offset: vec3f,
    blur: f32,
}

fn disc_point(disc: Disc, apparent: vec3f, blur_rad: f32) -> DiscPoint {
    let direction = true_direction_of(apparent);
    let offset = (direction - disc.true_direction) / disc.radius_rad;
    return DiscPoint(apparent.z, direction.z, offset, blur_rad / disc.radius_rad);
}

fn within_limb(point: DiscPoint) -> f32 {
    return edge_coverage(1.0 - length(point.offset), point.blur);
}

// What the moon, the air and the horizon leave of a face that fills `share` of the blur.
fn face_seen(disc: Disc, point: DiscPoint, face: Spectrum, share: f32) -> vec3f {
    var seen = share;
    if disc.cover_radius > 0.0 {
        // Of what is seen of a thin crescent, both edges may lie within the blur.
        let covered = edge_coverage(disc.cover_radius - distance(point.offset, disc.cover_offset), point.blur);
        seen = saturate(share - covered);
    }
    let is_up = point.apparent_sine >= camera_viewpoint().horizon_sine;
    return to_rgb(times(face, transmittance_to_space(point.apparent_sine, point.true_sine))) * (seen * f32(is_up));
}

fn glowing_face(disc: Disc, point: DiscPoint) -> Spectrum {
    let cosine_squared = max(1.0 - dot(point.offset, point.offset), 0.5 * point.blur + 1e-9);
    return times(disc.radiance_cd_m2, exponential(disc.darkening * (0.5 * log(cosine_squared))));
}

// For four wavelengths, whose images are lifted by so many radii: the share of each that a look sees, limb-darkened.
fn lifted_faces(point: DiscPoint, upward: vec3f, lifts: vec4f, darkening: vec4f) -> vec4f {
    let squares = dot(point.offset, point.offset) + lifts * (lifts - 2.0 * dot(point.offset, upward));
    let within = saturate(0.5 + (1.0 - sqrt(abs(squares))) / max(point.blur, 1e-20));
    return within * pow(max(1.0 - squares, vec4f(0.5 * point.blur + 1e-9)), 0.5 * darkening);
}

// Air bends blue light more than red, so each wavelength has the disc in a place of its own.
fn dispersed_face(disc: Disc, point: DiscPoint) -> Spectrum {
    // The air's refractivity at each wavelength over that at 550 nm, less 1 (Edlén 1966).
    const DISPERSION = Spectrum(vec4f(0.0152, 0.0084, 0.0036, 0.0), vec4f(-0.0019, -0.0036, -0.005, -0.0067));
    let upward = face_axes(disc.true_direction)[1];
    let lifts = DISPERSION * ((point.apparent_sine - point.true_sine) / (max(upward.z, 0.1) * disc.radius_rad));
    let faces = Spectrum(
        lifted_faces(point, upward, lifts[0], disc.darkening[0]), lifted_faces(
            point, upward, lifts[1], disc.darkening[1],
        ),
    );
    return times(disc.radiance_cd_m2, faces);
}

// Through the air but not the clouds, averaged over `blur_rad`. `kinds` has a bit for each kind that it may be.
fn disc_radiance(disc: Disc, apparent: vec3f, blur_rad: f32, kinds: u32) -> vec3f {
    let point = disc_point(disc, apparent, blur_rad);
    var face = grey(0.0);
    var share = within_limb(point);
    if (kinds & (1u << GLOWING_DISC)) != 0u && disc.kind == GLOWING_DISC {
        face = glowing_face(disc, point);
        if disc.cover_radius == 0.0 {
            face = dispersed_face(disc, point);
            share = 1.0;
        }
    } else if (kinds & (1u << CORONA_DISC)) != 0u {
        let radii = f32(CORONA_RADII);
        let corona = corona_at(point.offset * radii, disc.true_direction, disc.shadow_offset, point.blur * radii);
        face = times(disc.radiance_cd_m2, corona);
    } else if (kinds & ((1u << MOON_DISC) | (1u << PLANET_DISC))) != 0u {
        face = reflecting_face(disc, point.offset, point.blur);
        share = f32(dot(point.offset, point.offset) < 2.0);
    }
    return face_seen(disc, point, face, share);
}
