// The face of the sun or the moon.

import package::base::math::safe_sqrt;
import package::base::spectrum::{Spectrum, exponential, times, to_rgb};
import package::base::world::world;
import package::celestial::beyond::{through_air, true_direction_of};

struct Disc {
    // At its centre if it shines, or where it is lit as it is seen if it reflects.
    radiance_cd_m2: Spectrum,
    // The exponent of the cosine in its limb darkening.
    darkening: Spectrum,
    true_direction: vec3f,
    radius_rad: f32,
    // From the body toward the sun. Zero for the sun itself.
    to_sun: vec3f,
    apparent_direction: vec3f,
    // A rectangle of pixels around its image.
    box_start: vec2f,
    box_end: vec2f,
}

var<uniform> drawn_disc: Disc;

// Through the air but not the clouds.
fn disc_radiance(disc: Disc, apparent: vec3f) -> vec3f {
    let direction = true_direction_of(apparent);
    let offset = (direction - disc.true_direction) / disc.radius_rad;
    let facing = safe_sqrt(1.0 - dot(offset, offset));
    if facing <= 0.0 || apparent.z < world.viewpoints[0].horizon_sine {
        return vec3f(0.0);
    }
    var face = times(disc.radiance_cd_m2, exponential(disc.darkening * log(facing)));
    if any(disc.to_sun != vec3f(0.0)) {
        // Lommel-Seeliger: dusty ground, which looks flat at full.
        let lit = max(dot(offset - disc.true_direction * facing, disc.to_sun), 0.0);
        face = face * (2.0 * lit / (lit + facing));
    }
    return to_rgb(times(face, through_air(apparent.z, direction.z)));
}
