// The face of the sun, its corona, the moon or a planet.

import package::base::math::{PI, edge_coverage, heading_of};
import package::base::sampling::{clamped, node_step};
import package::base::spectrum::{Spectrum, exponential, grey, times, to_rgb};
import package::base::world::world;
import package::celestial::beyond::{through_air, true_direction_of};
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
var<uniform> water_discs: array<Disc, 2>;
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
    let step = node_step(distance(offset, disc.shadow_offset) / max(disc.shadow_reach, 1e-9), arrayLength(&disc_shadow));
    let logarithm = disc_shadow[step.index] * (1.0 - step.onward) + disc_shadow[step.index + 1u] * step.onward;
    return exponential(logarithm * f32(disc.shadow_reach > 0.0));
}

// The picture is scaled by its own mean, so the body has exactly its light whatever its markings.
fn reflecting_face(disc: Disc, offset: vec3f, blur: f32) -> Spectrum {
    let level = log2(max(0.5 * blur * f32(textureDimensions(disc_face).x), 1.0));
    let place = offset * face_axes(disc.true_direction);
    let shown = textureSampleLevel(disc_face, clamped, 0.5 + 0.5 * place, 0, level).xyz * f32(max(abs(place.x), abs(place.y)) < 1.0);
    let relative = shown / max(textureLoad(disc_face, vec2u(0u), 0, textureNumLevels(disc_face) - 1u).xyz * (4.0 / PI), vec3f(1e-20));
    // The moon's dark basalts are bluer than its highlands. Planets' dark belts are redder than their zones.
    let paleness = relative.y / max(relative.z, 1e-6) - 1.0;
    let reddening = Spectrum(vec4f(-1.35, -0.9, -0.45, 0.0), vec4f(0.3, 0.6, 0.9, 1.35)) * (paleness * select(-0.45, 0.09, disc.kind == MOON_DISC));
    return times(times(disc.radiance_cd_m2, in_earths_shadow(disc, offset)) * relative.x + disc.earthshine_cd_m2 * relative.y, exponential(reddening));
}

// Through the air but not the clouds, averaged over `blur_rad`. `kinds` has a bit for each kind that it may be.
fn disc_radiance(disc: Disc, apparent: vec3f, blur_rad: f32, kinds: u32) -> vec3f {
    let direction = true_direction_of(apparent);
    let offset = (direction - disc.true_direction) / disc.radius_rad;
    let blur = blur_rad / disc.radius_rad;
    let may_be = (vec4u(kinds) & (vec4u(1u) << vec4u(GLOWING_DISC, CORONA_DISC, MOON_DISC, PLANET_DISC))) != vec4u(0u);
    var face = grey(0.0);
    var share = edge_coverage(1.0 - length(offset), blur);
    if may_be.x && disc.kind == GLOWING_DISC {
        face = times(disc.radiance_cd_m2, exponential(disc.darkening * (0.5 * log(max(1.0 - dot(offset, offset), 0.5 * blur + 1e-9)))));
    } else if may_be.y {
        face = times(disc.radiance_cd_m2, corona_at(offset * f32(CORONA_RADII), disc.true_direction, disc.shadow_offset, blur * f32(CORONA_RADII)));
    } else if may_be.z || may_be.w {
        face = reflecting_face(disc, offset, blur);
        share = f32(dot(offset, offset) < 2.0);
    }
    if disc.cover_radius > 0.0 {
        // Of what is seen of a thin crescent, both edges may lie within the blur.
        share = saturate(share - edge_coverage(disc.cover_radius - distance(offset, disc.cover_offset), blur));
    }
    return to_rgb(times(face, through_air(apparent.z, direction.z))) * (share * f32(apparent.z >= world.viewpoints[0].horizon_sine));
}
