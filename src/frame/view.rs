//! The camera: where directions land in the image. `shaders/camera/rays.wesl` is the inverse.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DMat3, DVec2, DVec3, IVec2, UVec2};

use super::Lens;
use crate::astro::{self, Heavens};
use crate::light::refraction::AltitudeMap;
use crate::scene::{Camera, Field, Projection, Scene, Target};

/// By default the horizon lies this far down from the frame's middle, in frame heights.
const HORIZON_DROP: f64 = 0.25;
const NIGHT_DEG: f64 = -8.0;
/// The forward and up of OpenEXR's faces +X, -X, +Y, -Y, +Z and -Z, on the camera's right, forward and up.
const CUBE_FACES: [[DVec3; 2]; 6] = [
    [DVec3::NEG_X, DVec3::Z],
    [DVec3::X, DVec3::Z],
    [DVec3::Z, DVec3::Y],
    [DVec3::NEG_Z, DVec3::NEG_Y],
    [DVec3::Y, DVec3::Z],
    [DVec3::NEG_Y, DVec3::Z],
];

/// A rectangle in pixels. In a panorama it may run past the seam.
#[derive(Clone, Copy, Debug)]
pub struct PixelBox {
    /// Its top left corner.
    pub(crate) from: DVec2,
    /// Its bottom right corner.
    pub(crate) to: DVec2,
}

impl PixelBox {
    /// The first pixel that it touches, and the one past the last.
    pub(crate) fn pixels(&self) -> (IVec2, IVec2) {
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
    /// Pixels per radian at the image's middle; for parallel rays, as seen from the camera's height.
    pub focal_length_px: f64,
    /// Its scale is in pixels per metre for parallel rays.
    pub(crate) lens: Lens,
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
        let width_px = f64::from(size.x);
        let lens = match (camera.projection, camera.field) {
            (_, Field::Calibrated(calibration)) => Lens::calibrated(size, &calibration),
            (_, Field::WidthM(width_m)) => Lens::centred(size, width_px / width_m),
            // OpenEXR puts the outermost pixels' centres on the cube's edges.
            (Projection::Cubemap, _) => Lens::centred(UVec2::splat(size.x), (width_px - 1.0) / 2.0),
            (Projection::Perspective, Field::AngleDeg(fov_deg)) => {
                Lens::centred(size, width_px / 2.0 / (fov_deg.to_radians() / 2.0).tan())
            }
            (Projection::Fisheye, Field::AngleDeg(fov_deg)) => Lens {
                rim: fov_deg.to_radians() / 2.0,
                ..Lens::centred(size, width_px / fov_deg.to_radians())
            },
            _ => Lens::centred(size, width_px / TAU),
        };
        let position_m = camera.position_m.with_z(scene.above_floor_m(camera.position_m.z));
        let (usual_azimuth_deg, usual_altitude_deg) = match camera.projection {
            Projection::Equirect | Projection::Cubemap => (0.0, 0.0),
            Projection::Fisheye => (0.0, 90.0),
            Projection::Orthographic => (0.0, -90.0),
            Projection::Perspective => {
                let by_moon = scene.sky.moon
                    && heavens.sun.altitude_deg() < NIGHT_DEG
                    && heavens.moon.altitude_deg() > 0.0;
                let subject = if by_moon { heavens.moon } else { heavens.sun };
                let lift_rad = (HORIZON_DROP * f64::from(size.y) / lens.focal_px.y).atan();
                let aurora = scene.media.aurora.filter(|_| heavens.sun.altitude_deg() < NIGHT_DEG);
                let direction = aurora.map_or(subject.direction, |aurora| aurora.heading.extend(0.0));
                (astro::azimuth_deg(direction), (horizon_rad + lift_rad).to_degrees())
            }
        };
        let aim_deg = DVec2::new(
            camera.azimuth_deg.unwrap_or(usual_azimuth_deg),
            camera.altitude_deg.unwrap_or(usual_altitude_deg),
        );
        Self {
            projection: camera.projection,
            size,
            axes: axes(aim_deg, camera.roll_deg + 180.0 * f64::from(camera.is_all_sky)),
            position_m,
            focal_length_px: lens.focal_px.x
                * if camera.projection == Projection::Orthographic { position_m.z.max(1.0) } else { 1.0 },
            lens,
        }
    }

    /// The square of a cubemap that a direction lands in, counted from 0 at the top.
    pub(crate) fn cube_face_toward(&self, direction: DVec3) -> usize {
        let nearness = |face: usize| (self.axes * CUBE_FACES[face][0]).dot(direction);
        (1..6).fold(0, |best, face| if nearness(face) > nearness(best) { face } else { best })
    }

    pub(super) fn cube_face(&self, face: usize) -> Self {
        let [forward, up] = CUBE_FACES[face];
        let axes = self.axes * DMat3::from_cols(forward.cross(up), forward, up);
        Self { projection: Projection::Perspective, size: UVec2::splat(self.size.x), axes, ..*self }
    }

    /// Of a cubemap, with about as many pixels.
    pub(super) fn level_panorama(&self) -> Self {
        let size = (UVec2::new(4, 2) * self.size.x).min(UVec2::new(8192, 4096));
        let lens = Lens::centred(size, f64::from(size.x) / TAU);
        let (projection, axes) = (Projection::Equirect, DMat3::IDENTITY);
        Self { projection, size, axes, focal_length_px: lens.focal_px.x, lens, ..*self }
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
    pub(crate) fn wraps(&self) -> bool {
        self.projection == Projection::Equirect
    }

    /// Where a direction lands, in the image or beyond its edges. None if it is behind the camera.
    pub(crate) fn project(&self, direction: DVec3) -> Option<DVec2> {
        let local = self.axes.transpose() * direction;
        let sideways = DVec2::new(local.x, -local.z);
        match self.projection {
            Projection::Perspective if local.y >= 1e-6 => self.lens.pixel(sideways / local.y),
            Projection::Perspective | Projection::Orthographic => None,
            Projection::Fisheye => {
                self.lens.pixel(sideways.normalize_or(DVec2::X) * sideways.length().atan2(local.y))
            }
            Projection::Equirect => {
                let shares = DVec2::new(local.x.atan2(local.y) / TAU, -astro::altitude_rad(local) / PI);
                Some((shares + 0.5) * self.size.as_dvec2())
            }
            Projection::Cubemap => {
                let face = self.cube_face_toward(direction);
                Some(
                    self.cube_face(face).project(direction)?
                        + DVec2::Y * face as f64 * f64::from(self.size.x),
                )
            }
        }
    }

    /// Where a direction lands if that is in the image, with pixel centres at whole numbers.
    pub(crate) fn pixel_of(&self, direction: DVec3) -> Option<DVec2> {
        let is_inside = |point: &DVec2| {
            self.lens.is_within_rim(*point)
                && point.cmpge(DVec2::ZERO).all()
                && point.cmple(self.size.as_dvec2()).all()
        };
        self.project(direction).filter(is_inside).map(|point| point - 0.5)
    }

    /// A rectangle around a small closed curve of directions, cut to the image. None if it misses.
    pub(crate) fn bound(&self, rim: &[DVec3]) -> Option<PixelBox> {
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
    pub(crate) fn first_row_below(&self, altitude_rad: f64) -> u32 {
        let [right, forward, up] = [0, 1, 2].map(|axis| self.axes.col(axis).z);
        let half = self.size.as_dvec2() / 2.0;
        let looks_down = |row: &u32| match self.projection {
            Projection::Perspective if !self.lens.distorts() => {
                let Lens { focal_px, centre_px, .. } = self.lens;
                let above_px = (centre_px.y - f64::from(*row) - 0.5) * focal_px.x / focal_px.y;
                let end = DVec3::new(centre_px.x.max(2.0 * half.x - centre_px.x), focal_px.x, above_px);
                let margin_px = 2.0 * (focal_px.x / focal_px.y).max(1.0);
                end.dot(DVec3::new(-right.abs(), forward, up)) < margin_px + altitude_rad.sin() * end.length()
            }
            Projection::Equirect => {
                (f64::from(*row) + 2.0 - half.y) / half.y * FRAC_PI_2
                    > -up.clamp(-1.0, 1.0).acos() - altitude_rad
            }
            _ => true,
        };
        (0..self.size.y).find(looks_down).unwrap_or(self.size.y)
    }

    /// The solid angle of the smallest pixel.
    pub(crate) fn smallest_pixel_sr(&self) -> f64 {
        let size = self.size.as_dvec2();
        // A pincushion spreads the light thinner: by half is far beyond any real lens.
        let spread = if self.lens.distorts() { 2.0 } else { 1.0 };
        match self.projection {
            Projection::Cubemap => self.cube_face(0).smallest_pixel_sr(),
            Projection::Orthographic => 1.0,
            // The last few degrees of a whole sphere are left out, where a pixel shrinks to nothing.
            Projection::Fisheye => {
                let edge_rad = self.lens.rim.min(PI);
                (edge_rad.sin() / edge_rad).max(0.02) / (spread * self.lens.focal_px.element_product())
            }
            Projection::Perspective => {
                let Lens { focal_px, centre_px, .. } = self.lens;
                let corner = (centre_px.max(size - centre_px) / focal_px).length();
                1.0 / (spread * focal_px.element_product() * corner.hypot(1.0).powi(3))
            }
            Projection::Equirect => TAU / size.x * (1.0 - (PI / size.y).cos()),
        }
    }
}
