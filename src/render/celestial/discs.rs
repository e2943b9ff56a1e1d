//! The discs of the sun, its corona, the moon and the planets.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::{Plate, faces};
use crate::astro::Body;
use crate::astro::planets::Planet;
use crate::frame::{Light, PixelBox, TimeSample, View, World};
use crate::gpu::{Recorder, Texture, Unused};
use crate::light::sources;
use crate::light::spectrum::Spectrum;
use crate::render::layout::pack;
use crate::render::shaders::celestial::{
    CORONA_DISC, CORONA_RADII, Disc, GLOWING_DISC, MOON_DISC, PLANET_DISC, SCREEN_RADII, SCREEN_TEXELS,
};
use crate::render::shaders::expose::DiscKernel;

const RIM_POINTS: u32 = 32;
/// A planet with a smaller radius than this is drawn as a star is.
const LEAST_RADIUS_PX: f64 = 0.75;
/// A trail is made of discs no farther apart than this share of their radius, or of a pixel.
const TRAIL_STEP: f64 = 0.2;
const MOST_TRAIL_STEPS: f64 = 256.0;

pub(super) fn is_resolved(planet: &Planet, view: &View) -> bool {
    planet.body.angular_radius_rad() * view.focal_length_px > LEAST_RADIUS_PX
}

impl Disc {
    /// Even, with all of `lux`.
    fn new(kind: u32, body: &Body, radius_rad: f64, lux: Spectrum, sample: &TimeSample) -> Self {
        Self {
            radiance_cd_m2: pack(lux * (1.0 / (PI * radius_rad * radius_rad))),
            true_direction: body.direction.as_vec3(),
            radius_rad: radius_rad as f32,
            apparent_direction: sample.altitudes.apparent(body.direction).as_vec3(),
            kind,
            weight: 1.0,
            ..Default::default()
        }
    }

    fn behind_moon(self, body: &Body, sample: &TimeSample, has_moon: bool) -> Self {
        let (moon, radius_rad) = (&sample.heavens.moon, f64::from(self.radius_rad));
        Self {
            cover_offset: ((moon.direction - body.direction) / radius_rad).as_vec3(),
            cover_radius: if has_moon { (moon.angular_radius_rad() / radius_rad) as f32 } else { 0.0 },
            ..self
        }
    }

    /// An even disc with a light's size and illuminance, for meters.
    pub fn plain(light: &Light, sample: &TimeSample) -> Self {
        Self::new(GLOWING_DISC, &light.body, light.body.angular_radius_rad(), light.lux, sample)
    }

    pub fn sun(sample: &TimeSample) -> Self {
        let (sun, darkening) = (&sample.lighting.sun, sources::limb_darkening());
        let at_centre = Light { lux: sun.lux * darkening.map(|exponent| 1.0 + exponent / 2.0), ..*sun };
        Self { darkening: pack(darkening), ..Self::plain(&at_centre, sample) }.behind_moon(
            &sun.body,
            sample,
            sample.lighting.eclipse.is_some(),
        )
    }

    /// Its radiance is that of the sun's centre, and its shadow's offset the axis of its streamers.
    pub(super) fn corona(sample: &TimeSample) -> Self {
        let sun = Self::sun(sample);
        Self {
            radius_rad: sun.radius_rad * CORONA_RADII as f32,
            kind: CORONA_DISC,
            shadow_offset: sample.heavens.ecliptic_pole().as_vec3(),
            ..sun
        }
        .behind_moon(&sample.heavens.sun, sample, true)
    }

    pub(super) fn moon(sample: &TimeSample) -> Self {
        let (body, light, earth) =
            (&sample.heavens.moon, &sample.lighting.moonlight, &sample.heavens.earth_shadow);
        let face = |lux: Spectrum| Self::new(MOON_DISC, body, body.angular_radius_rad(), lux, sample);
        Self {
            earthshine_cd_m2: face(light.earthlit_lux).radiance_cd_m2,
            shadow_offset: (-earth.offset_rad.reject_from(body.direction) / earth.moon_rad).as_vec3(),
            shadow_reach: light.shadow.as_ref().map_or(0.0, |shadow| shadow.reach_rad / earth.moon_rad)
                as f32,
            ..face(light.sunlit_lux)
        }
    }

    pub(super) fn planet(planet: &Planet, world: &World, sample: &TimeSample) -> Self {
        let lux = sources::point_source_lux(planet.magnitude, planet.kind.colour_index);
        let radius_rad = planet.body.angular_radius_rad() * faces::extent(planet);
        Self::new(PLANET_DISC, &planet.body, radius_rad, lux, sample).behind_moon(
            &planet.body,
            sample,
            world.sky.moon,
        )
    }

    /// A rectangle around its image, were it in a true direction.
    fn area(&self, centre: DVec3, sample: &TimeSample) -> Option<PixelBox> {
        // A little wide, so that the polygon holds the circle, and the sun's green rim.
        let width = if self.kind == GLOWING_DISC { 1.05 } else { 1.02 };
        let edge = centre + centre.any_orthonormal_vector() * (f64::from(self.radius_rad) * width + 5e-7);
        let rim_point = |step| {
            sample.altitudes.apparent(edge.rotate_axis(centre, TAU * f64::from(step) / f64::from(RIM_POINTS)))
        };
        let rim: Vec<DVec3> = (0..RIM_POINTS).map(rim_point).collect();
        let is_up = rim.iter().any(|point| point.z > sample.altitudes.horizon_rad.sin());
        sample.view.bound(&rim).filter(|_| is_up)
    }

    /// Or may come into view within the sample's span.
    pub(super) fn is_in_view(&self, sample: &TimeSample) -> bool {
        sample.span_s > 0.0 || self.area(self.true_direction.as_dvec3().normalize(), sample).is_some()
    }

    /// Whether it is in view, leaves no trail on its way to `end`, and is no finer than a screen.
    pub(super) fn fits_a_screen(&self, sample: &TimeSample, end: DVec3) -> bool {
        let radius_rad = f64::from(self.radius_rad);
        self.is_in_view(sample)
            && self.true_direction.as_dvec3().distance(end) < radius_rad
            && radius_rad * SCREEN_RADII * sample.view.focal_length_px < f64::from(SCREEN_TEXELS)
    }

    /// Draws it along its way to where it is at the end of the sample's span.
    pub(super) fn draw(&self, recorder: &mut Recorder, plate: Plate, end: DVec3) {
        let Plate { sample, base, atmosphere, celestial, camera, film, screen, .. } = plate;
        let (view, start) = (&sample.view, self.true_direction.as_dvec3().normalize());
        // A camera that turns with it takes that much off its way.
        let end = view.axes * sample.end.1.axes.transpose() * end;
        let step_rad = TRAIL_STEP * f64::from(self.radius_rad).max(2.0 / view.focal_length_px);
        let steps = (start.distance(end) / step_rad).ceil().clamp(1.0, MOST_TRAIL_STEPS);
        for step in 0..steps as u32 {
            let centre = start.lerp(end, (f64::from(step) + 0.5) / steps).normalize();
            let Some(area) = self.area(centre, sample) else { continue };
            let (first, past) = area.pixels();
            if first.y < (film.tile.first_row + film.tile.rows) as i32 && past.y > film.tile.first_row as i32
            {
                let (box_start, box_end) = (area.from.as_vec2(), area.to.as_vec2());
                let drawn_disc = Self {
                    true_direction: centre.as_vec3(),
                    box_start,
                    box_end,
                    weight: 1.0 / steps as f32,
                    ..*self
                };
                recorder.run(
                    (past - first).as_uvec2().extend(1),
                    DiscKernel {
                        base,
                        atmosphere,
                        celestial,
                        camera,
                        film,
                        drawn_disc,
                        drawn_kinds: 1 << self.kind,
                        is_screened: screen.is_some(),
                        disc_screen: screen.unwrap_or(&Texture::unused()),
                    },
                );
            }
        }
    }
}
