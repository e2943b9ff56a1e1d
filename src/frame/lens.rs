//! Between an image's pixels and the plane at unit distance, with Brown's distortion as OpenCV has it.

use glam::{DVec2, UVec2};

use crate::scene::Calibration;

const RADIUS_STEP: f64 = 0.002;
const WIDEST_RADIUS: f64 = 60.0;
/// Where the image is squeezed to this, the polynomial is about to fold back.
const LEAST_STRETCH: f64 = 0.1;

/// What a pinhole or a fisheye needs beside its axes.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// Pixels per radian on the axis, across and down.
    pub focal_px: DVec2,
    /// Where the axis meets the image.
    pub centre_px: DVec2,
    /// k1, k2, p1, p2 and k3.
    pub distortion: [f64; 5],
    /// Before distortion, nothing farther from the axis than this is in the image.
    pub reach: f64,
    /// After it, the image is black beyond this radius.
    pub rim: f64,
}

impl Lens {
    pub(super) fn centred(size: UVec2, focal_px: f64) -> Self {
        Self {
            focal_px: DVec2::splat(focal_px),
            centre_px: size.as_dvec2() / 2.0,
            distortion: [0.0; 5],
            reach: 1e6,
            rim: 1e6,
        }
    }

    pub(super) fn calibrated(size: UVec2, given: &Calibration) -> Self {
        let scale = size.as_dvec2() / given.size_px.as_dvec2();
        let lens = Self {
            focal_px: given.focal_px * scale,
            centre_px: (given.centre_px + 0.5) * scale,
            distortion: given.distortion,
            ..Self::centred(size, 1.0)
        };
        if !lens.distorts() {
            return lens;
        }
        let corner = ((lens.centre_px.abs().max((size.as_dvec2() - lens.centre_px).abs()) + 8.0)
            / lens.focal_px)
            .length();
        let [_, _, p1, p2, _] = lens.distortion;
        // The tangential terms take at most this times the radius squared off a radius.
        let skew = 3.0 * p1.hypot(p2);
        let least = |radius: f64| radius * (lens.radial(radius * radius) - skew * radius);
        let mut reach = RADIUS_STEP;
        while reach < WIDEST_RADIUS
            && least(reach) < 1.2 * corner
            && least(reach + RADIUS_STEP) - least(reach) > LEAST_STRETCH * RADIUS_STEP
        {
            reach += RADIUS_STEP;
        }
        Self { reach, rim: least(reach), ..lens }
    }

    /// Whether straight lines bend.
    pub fn distorts(&self) -> bool {
        self.distortion != [0.0; 5]
    }

    fn radial(&self, radius_squared: f64) -> f64 {
        let [k1, k2, _, _, k3] = self.distortion;
        1.0 + radius_squared * (k1 + radius_squared * (k2 + radius_squared * k3))
    }

    /// `point` runs right and down. None if it is out of reach.
    pub(super) fn pixel(&self, point: DVec2) -> Option<DVec2> {
        let (squared, skew) = (point.length_squared(), DVec2::new(self.distortion[3], self.distortion[2]));
        let bent = point * (self.radial(squared) + 2.0 * skew.dot(point)) + skew * squared;
        (squared <= self.reach * self.reach).then(|| self.centre_px + bent * self.focal_px)
    }
}
