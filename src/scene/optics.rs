//! The keys of `[camera]` that say how wide it sees, and how its lens bends.

use glam::{DVec2, UVec2};
use schemars::JsonSchema;
use serde::Deserialize;

use super::values::{Checked, Numbers, Section};

/// Scales with the image.
#[derive(Clone, Copy, Debug)]
pub enum Field {
    /// From the left edge to the right.
    AngleDeg(f64),
    /// Likewise, for parallel rays.
    WidthM(f64),
    /// As OpenCV's calibration found it.
    Calibrated(Calibration),
}

/// A pinhole with Brown's distortion, in OpenCV's conventions.
#[derive(Clone, Copy, Debug)]
pub struct Calibration {
    /// fx and fy.
    pub focal_px: DVec2,
    /// cx and cy, with pixel centres at whole numbers.
    pub centre_px: DVec2,
    /// k1, k2, p1, p2 and k3.
    pub distortion: [f64; 5],
    /// Of the image that those belong to.
    pub size_px: UVec2,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct WrittenCalibration {
    /// The focal length across, in pixels.
    fx: f64,
    /// The focal length down, in pixels.
    fy: f64,
    /// The axis's column, with pixel centres at whole numbers.
    cx: f64,
    /// The axis's row.
    cy: f64,
    /// k1, k2, p1, p2 and k3, of which the last may be left out.
    distortion: Option<Vec<f64>>,
    /// The width and height that were calibrated, and the image's default size.
    size_px: Numbers<2>,
}

impl WrittenCalibration {
    pub fn resolve(&self) -> Checked<Calibration> {
        let section = Section::new("camera.opencv");
        let size_px =
            DVec2::from(section.numbers("size_px", self.size_px, 1.0..=super::output::LONGEST_SIDE)?);
        if size_px.fract() != DVec2::ZERO {
            return Err(section.problem("size_px", "expected whole numbers"));
        }
        let given = self.distortion.as_deref().unwrap_or(&[0.0; 5]);
        if given.len() < 4 || given.iter().skip(5).any(|&term| term != 0.0) {
            return Err(section
                .problem("distortion", "expected [k1, k2, p1, p2, k3]; OpenCV's further terms must be 0"));
        }
        let distortion = std::array::from_fn(|index| given.get(index).copied().unwrap_or(0.0));
        section.numbers("distortion", Numbers(distortion), -1e4..=1e4)?;
        section.numbers("distortion", Numbers([distortion[2], distortion[3]]), -0.1..=0.1)?;
        let focal =
            |key, value, side: f64| section.within(key, value, side / 20.0..=size_px.max_element() * 1000.0);
        let centre = |key, value, side: f64| section.within(key, value, -side..=2.0 * side);
        Ok(Calibration {
            focal_px: DVec2::new(focal("fx", self.fx, size_px.x)?, focal("fy", self.fy, size_px.y)?),
            centre_px: DVec2::new(centre("cx", self.cx, size_px.x)?, centre("cy", self.cy, size_px.y)?),
            distortion,
            size_px: size_px.as_uvec2(),
        })
    }
}
