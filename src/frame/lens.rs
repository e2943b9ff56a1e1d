//! Between an image's pixels and the lens's plane, with distortion as OpenCV has it. For a pinhole that plane is at
//! unit distance. For a fisheye, a point's distance from its middle is the angle from the axis.

use std::f64::consts::PI;

use glam::{DMat3, DVec2, DVec3, DVec4, UVec2};

use crate::scene::{Calibration, Distortion, LensModel};

const RADIUS_STEP: f64 = 0.002;
const WIDEST_RADIUS: f64 = 60.0;
/// Where the image is squeezed to this, the polynomial is about to fold back.
const LEAST_STRETCH: f64 = 0.1;
/// A rational model may have a pole and a zero that all but cancel. It is itself again within so many steps.
const GLITCH_STEPS: u32 = 20;

/// What a pinhole or a fisheye needs beside its axes.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// Pixels per radian on the axis, across and down.
    pub focal_px: DVec2,
    /// Where the axis meets the image.
    pub centre_px: DVec2,
    /// As the scene gives it.
    pub distortion: Distortion,
    /// Of the radial scale, by powers of the radius squared from the first.
    pub numerator: DVec4,
    /// Likewise.
    pub denominator: DVec3,
    /// p2 and p1.
    pub tangential: DVec2,
    /// s1 to s4.
    pub prism: DVec4,
    /// The homography of a tilted sensor.
    pub tilt: DMat3,
    /// Before distortion, nothing farther from the axis than this is in the image.
    pub reach: f64,
    /// After it, the image is black beyond this radius.
    pub rim: f64,
}

fn tilt(about_x_rad: f64, about_y_rad: f64) -> DMat3 {
    let turn = DMat3::from_rotation_y(-about_y_rad) * DMat3::from_rotation_x(-about_x_rad);
    let DVec3 { x, y, z } = turn.z_axis;
    DMat3::from_cols(DVec3::X * z, DVec3::Y * z, DVec3::new(-x, -y, 1.0)) * turn
}

impl Lens {
    pub(super) fn centred(size: UVec2, focal_px: f64) -> Self {
        Self {
            focal_px: DVec2::splat(focal_px),
            centre_px: size.as_dvec2() / 2.0,
            distortion: Distortion::default(),
            numerator: DVec4::ZERO,
            denominator: DVec3::ZERO,
            tangential: DVec2::ZERO,
            prism: DVec4::ZERO,
            tilt: DMat3::IDENTITY,
            reach: 1e6,
            rim: 1e6,
        }
    }

    pub(super) fn calibrated(size: UVec2, given: &Calibration) -> Self {
        let scale = size.as_dvec2() / given.size_px.as_dvec2();
        let plain = Self {
            focal_px: given.focal_px * scale,
            centre_px: (given.centre_px + 0.5) * scale,
            distortion: given.distortion,
            ..Self::centred(size, 1.0)
        };
        match (given.model, given.distortion.terms()) {
            (LensModel::Fisheye, [k1, k2, k3, k4, ..]) => {
                Self { numerator: DVec4::new(k1, k2, k3, k4), ..plain }.cut_to(size, PI)
            }
            _ if !plain.distorts() => plain,
            (LensModel::Pinhole, [k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, about_x, about_y]) => {
                Self {
                    numerator: DVec4::new(k1, k2, k3, 0.0),
                    denominator: DVec3::new(k4, k5, k6),
                    tangential: DVec2::new(p2, p1),
                    prism: DVec4::new(s1, s2, s3, s4),
                    tilt: tilt(about_x, about_y),
                    ..plain
                }
                .cut_to(size, WIDEST_RADIUS)
            }
        }
    }

    /// Ends it a little past the image's corners, or before it folds back on itself.
    fn cut_to(self, size: UVec2, widest: f64) -> Self {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
            .map(|corner| corner * (size.as_dvec2() + 16.0) - 8.0);
        let farthest = corners.into_iter().map(|pixel| self.untilted(pixel).length()).fold(0.0, f64::max);
        // The least that a radius becomes in any direction.
        let least = |radius: f64| {
            let squared = radius * radius;
            radius * self.radial(squared)
                - 3.0 * self.tangential.length() * squared
                - self.prism_shift(squared).length()
        };
        let mut reach = RADIUS_STEP;
        while reach < widest - RADIUS_STEP && least(reach) < 1.2 * farthest {
            let is_stretched = |from: f64, to: f64| (least(to) - least(from)) / (to - from) > LEAST_STRETCH;
            let past_glitch = reach + f64::from(GLITCH_STEPS) * RADIUS_STEP;
            let is_steady =
                |from: f64, to: f64| is_stretched(from, to) && least(to) - least(from) < widest * (to - from);
            reach = match is_steady(reach, reach + RADIUS_STEP) {
                true => reach + RADIUS_STEP,
                false
                    if is_stretched(past_glitch, past_glitch + RADIUS_STEP)
                        && is_stretched(0.9 * reach, past_glitch) =>
                {
                    past_glitch
                }
                false => break,
            };
        }
        Self { reach: reach.min(widest), rim: least(reach.min(widest)), ..self }
    }

    /// Whether it is anything but a plain pinhole or an equidistant fisheye.
    pub fn distorts(&self) -> bool {
        self.distortion.terms() != [0.0; 14]
    }

    fn radial(&self, squared: f64) -> f64 {
        let powers = DVec4::new(squared, squared.powi(2), squared.powi(3), squared.powi(4));
        (1.0 + self.numerator.dot(powers)) / (1.0 + self.denominator.dot(powers.truncate()))
    }

    fn prism_shift(&self, squared: f64) -> DVec2 {
        let DVec4 { x: s1, y: s2, z: s3, w: s4 } = self.prism;
        DVec2::new(s1 + s2 * squared, s3 + s4 * squared) * squared
    }

    /// Where a pixel would be on a sensor with no tilt, in focal lengths from the axis.
    fn untilted(&self, pixel: DVec2) -> DVec2 {
        let point = self.tilt.inverse() * ((pixel - self.centre_px) / self.focal_px).extend(1.0);
        point.truncate() / point.z
    }

    pub(super) fn is_within_rim(&self, pixel: DVec2) -> bool {
        self.untilted(pixel).length() <= self.rim
    }

    /// `point` runs right and down. None if it is out of reach.
    pub(super) fn pixel(&self, point: DVec2) -> Option<DVec2> {
        let squared = point.length_squared();
        let bent = point * (self.radial(squared) + 2.0 * self.tangential.dot(point))
            + self.tangential * squared
            + self.prism_shift(squared);
        let tilted = self.tilt * bent.extend(1.0);
        (squared <= self.reach * self.reach)
            .then(|| self.centre_px + tilted.truncate() / tilted.z * self.focal_px)
    }
}
