//! The camera: where directions land in the image. `shaders/camera/rays.wesl` is the inverse.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DMat3, DVec2, DVec3, IVec2, UVec2};

use crate::astro::{self, Heavens};
use crate::light::refraction::AltitudeMap;
use crate::scene::{Camera, Projection, Scene, Target};

/// By default the horizon lies this far down from the frame's middle, in frame heights.
const HORIZON_DROP: f64 = 0.25;
const NIGHT_DEG: f64 = -8.0;

/// A rectangle in pixels. In a panorama it may run past the seam.
#[derive(Clone, Copy, Debug)]
pub struct PixelBox {
    /// Its top left corner.
    pub from: DVec2,
    /// Its bottom right corner.
    pub to: DVec2,
}

impl PixelBox {
    /// The first pixel that it touches, and the one past the last.
    pub fn pixels(&self) -> (IVec2, IVec2) {
        (self.from.floor().as_ivec2(), self.to.ceil().as_ivec2())
    }
}

/// An aimed camera. Pixel (i, j) covers i..i+1 and j..j+1, from the top left.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// How directions map to pixels.
    pub projection: Projection,
    /// Width and height.
    pub size: UVec2,
    /// Its columns are the camera's right, forward and up.
    pub axes: DMat3,
    /// East and north of the origin, and above the surface that reaches the horizon.
    pub position_m: DVec3,
    /// Pixels per radian at the image's middle.
    pub focal_length_px: f64,
}

/// `aim_deg` is an azimuth and an altitude.
fn axes(aim_deg: DVec2, roll_deg: f64) -> DMat3 {
    let forward = astro::direction(aim_deg.y, aim_deg.x);
    let right = astro::direction(0.0, aim_deg.x + 90.0).rotate_axis(forward, roll_deg.to_radians());
    DMat3::from_cols(right, forward, right.cross(forward))
}

impl View {
    pub(super) fn new(scene: &Scene, camera: &Camera, heavens: &Heavens, horizon_rad: f64) -> Self {
        let size = scene.output.size;
        let (focal_length_px, usual_azimuth_deg, usual_altitude_deg) = match camera.projection {
            Projection::Equirect => (f64::from(size.x) / TAU, 0.0, 0.0),
            Projection::Perspective => {
                let focal_length_px = f64::from(size.x) / 2.0 / (camera.fov_deg.to_radians() / 2.0).tan();
                let by_moon = scene.sky.moon
                    && heavens.sun.altitude_deg() < NIGHT_DEG
                    && heavens.moon.altitude_deg() > 0.0;
                let subject = if by_moon { heavens.moon } else { heavens.sun };
                let lift_rad = (HORIZON_DROP * f64::from(size.y) / focal_length_px).atan();
                (
                    focal_length_px,
                    astro::azimuth_deg(subject.direction),
                    (horizon_rad + lift_rad).to_degrees(),
                )
            }
        };
        let aim_deg = DVec2::new(
            camera.azimuth_deg.unwrap_or(usual_azimuth_deg),
            camera.altitude_deg.unwrap_or(usual_altitude_deg),
        );
        Self {
            projection: camera.projection,
            size,
            axes: axes(aim_deg, camera.roll_deg),
            position_m: camera.position_m.with_z(scene.above_floor_m(camera.position_m.z)),
            focal_length_px,
        }
    }

    /// Turned to where the camera sees what it follows, if it follows anything.
    pub(super) fn tracking(&self, camera: &Camera, heavens: &Heavens, altitudes: &AltitudeMap) -> Self {
        let Some((target, offset_deg)) = camera.track else { return *self };
        let seen = altitudes.apparent(match target {
            Target::Sun => heavens.sun.direction,
            Target::Moon => heavens.moon.direction,
            Target::Planet(kind) => heavens.planet(kind).body.direction,
            Target::Star(star) => star.direction(heavens),
        });
        let aim_deg =
            DVec2::new(astro::azimuth_deg(seen), astro::altitude_rad(seen).to_degrees()) + offset_deg;
        Self { axes: axes(aim_deg, camera.roll_deg), ..*self }
    }

    /// Whether the left and right edges meet.
    pub fn wraps(&self) -> bool {
        self.projection == Projection::Equirect
    }

    /// Where a direction lands, in the image or beyond its edges. None if it is behind the camera.
    pub fn project(&self, direction: DVec3) -> Option<DVec2> {
        let local = self.axes.transpose() * direction;
        let from_middle = match self.projection {
            Projection::Perspective if local.y < 1e-6 => return None,
            Projection::Perspective => DVec2::new(local.x, -local.z) * self.focal_length_px / local.y,
            Projection::Equirect => {
                DVec2::new(local.x.atan2(local.y) / TAU, -astro::altitude_rad(local) / PI)
                    * self.size.as_dvec2()
            }
        };
        Some(self.size.as_dvec2() / 2.0 + from_middle)
    }

    /// Where a direction lands if that is in the image, with pixel centres at whole numbers.
    pub fn pixel_of(&self, direction: DVec3) -> Option<DVec2> {
        let is_inside =
            |point: &DVec2| point.cmpge(DVec2::ZERO).all() && point.cmple(self.size.as_dvec2()).all();
        self.project(direction).filter(is_inside).map(|point| point - 0.5)
    }

    /// A rectangle around a small closed curve of directions, cut to the image. None if it misses.
    pub fn bound(&self, rim: &[DVec3]) -> Option<PixelBox> {
        let size = self.size.as_dvec2();
        let mut points: Vec<DVec2> =
            rim.iter().chain(&rim[..1]).map(|&direction| self.project(direction)).collect::<Option<_>>()?;
        if self.wraps() {
            for i in 1..points.len() {
                points[i].x -= size.x * ((points[i].x - points[i - 1].x) / size.x).round();
            }
        }
        let mut from = points.iter().copied().reduce(DVec2::min)?;
        let mut to = points.iter().copied().reduce(DVec2::max)?;
        let circles_a_pole = self.wraps() && (points[0].x - points[rim.len()].x).abs() > size.x / 2.0;
        if circles_a_pole {
            (from.y, to.y) = if from.y < size.y / 2.0 { (0.0, to.y) } else { (from.y, size.y) };
        }
        if !self.wraps() || to.x.ceil() - from.x.floor() > size.x || circles_a_pole {
            (from.x, to.x) = if self.wraps() { (0.0, size.x) } else { (from.x.max(0.0), to.x.min(size.x)) };
        }
        (from.y, to.y) = (from.y.max(0.0), to.y.min(size.y));
        from.cmplt(to).all().then_some(PixelBox { from, to })
    }

    /// Above this row, every pixel looks wholly above an altitude of 0 or more.
    pub fn first_row_below(&self, altitude_rad: f64) -> u32 {
        let [right, forward, up] = [0, 1, 2].map(|axis| self.axes.col(axis).z);
        let half = self.size.as_dvec2() / 2.0;
        let looks_down = |row: &u32| match self.projection {
            Projection::Perspective => {
                let end = DVec3::new(half.x, self.focal_length_px, half.y - f64::from(*row) - 0.5);
                end.dot(DVec3::new(-right.abs(), forward, up)) < 2.0 + altitude_rad.sin() * end.length()
            }
            Projection::Equirect => {
                (f64::from(*row) + 2.0 - half.y) / half.y * FRAC_PI_2
                    > -up.clamp(-1.0, 1.0).acos() - altitude_rad
            }
        };
        (0..self.size.y).find(looks_down).unwrap_or(self.size.y)
    }

    /// The solid angle of the smallest pixel.
    pub fn smallest_pixel_sr(&self) -> f64 {
        let size = self.size.as_dvec2();
        match self.projection {
            Projection::Perspective => {
                self.focal_length_px / (size / 2.0).extend(self.focal_length_px).length().powi(3)
            }
            Projection::Equirect => TAU / size.x * (1.0 - (PI / size.y).cos()),
        }
    }
}
