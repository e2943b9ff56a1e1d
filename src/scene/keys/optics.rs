//! The keys of `[camera]` that say how wide it sees, and how its lens bends.

use glam::{DVec2, UVec2};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::scene::values::{Checked, Numbers, Section, choice};

/// Of any image, in pixels.
pub const LONGEST_SIDE: f64 = 16_384.0;
const LARGEST_SKEW: f64 = 0.25;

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

choice!(
    /// Which of OpenCV's calibrations it is: `calibrateCamera`'s, or `fisheye::calibrate`'s.
    pub LensModel { Pinhole = "pinhole", Fisheye = "fisheye" }
);

/// OpenCV's terms of distortion, in its own order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Distortion {
    terms: [f64; 14],
    count: usize,
}

impl Distortion {
    /// A pinhole's are k1, k2, p1, p2, k3 to k6, s1 to s4, τx and τy, and a fisheye's k1 to k4. Those not given are 0.
    pub fn terms(&self) -> [f64; 14] {
        self.terms
    }

    /// As many as OpenCV's functions take for this model.
    pub fn listed(&self, model: LensModel) -> &[f64] {
        &self.terms[..if model == LensModel::Fisheye { 4 } else { self.count.max(5) }]
    }
}

/// A lens in OpenCV's conventions.
#[derive(Clone, Copy, Debug)]
pub struct Calibration {
    /// How angles become distances from the axis.
    pub model: LensModel,
    /// fx and fy.
    pub focal_px: DVec2,
    /// cx and cy, with pixel centres at whole numbers.
    pub centre_px: DVec2,
    /// How those are bent.
    pub distortion: Distortion,
    /// Of the image that those belong to.
    pub size_px: UVec2,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WrittenCalibration {
    /// By default pinhole, or fisheye where that is the projection. It is fisheye for the results of `cv2.fisheye`
    /// and for ROS's `equidistant`.
    model: Option<LensModel>,
    /// The focal length across, in pixels.
    fx: f64,
    /// The focal length down, in pixels.
    fy: f64,
    /// The axis's column, with pixel centres at whole numbers.
    cx: f64,
    /// The axis's row.
    cy: f64,
    /// In OpenCV's order: 4, 5, 8, 12 or 14 terms for a pinhole, and 4 for a fisheye.
    distortion: Option<Vec<f64>>,
    /// The width and height that were calibrated, and the image's default size.
    size_px: Numbers<2>,
}

impl WrittenCalibration {
    pub fn is_fisheye(&self) -> bool {
        self.model == Some(LensModel::Fisheye)
    }

    fn distortion(&self, section: &Section, model: LensModel) -> Checked<Distortion> {
        let given = self.distortion.as_deref().unwrap_or(&[0.0; 4]);
        let (counts, expected): (&[usize], _) = match model {
            LensModel::Pinhole => (&[4, 5, 8, 12, 14], "4, 5, 8, 12 or 14 terms, from [k1, k2, p1, p2, k3]"),
            LensModel::Fisheye => (&[4], "a fisheye's 4 terms, [k1, k2, k3, k4]"),
        };
        // Some programs pad the list with zeros.
        let fits = |&count: &usize| given.len() > count && given[count..].iter().all(|&term| term == 0.0);
        let count =
            counts.iter().copied().find(|&count| count == given.len()).or(counts.iter().copied().rfind(fits));
        let count = count.ok_or_else(|| section.problem("distortion", format!("expected {expected}")))?;
        let terms = std::array::from_fn(|index| given.get(index).copied().unwrap_or(0.0));
        section.numbers("distortion", Numbers(terms), -1e4..=1e4)?;
        let small = [2, 3, 8, 9, 10, 11, 12, 13].map(|index| terms[index]);
        if model == LensModel::Pinhole && small.iter().any(|term| term.abs() > LARGEST_SKEW) {
            let advice = "if it is a fisheye's calibration, add `model = \"fisheye\"`";
            let message =
                format!("no tangential, prism or tilt term may be larger than {LARGEST_SKEW}; {advice}");
            return Err(section.problem("distortion", message));
        }
        Ok(Distortion { terms, count })
    }

    /// Four terms may be either model's.
    pub fn doubt(&self, model: LensModel) -> Option<String> {
        let has_four = self.distortion.as_ref().is_some_and(|terms| terms.len() == 4 && terms != &[0.0; 4]);
        (has_four && self.model.is_none() && model == LensModel::Pinhole).then(|| {
            "the 4 terms of `camera.opencv.distortion` are read as a pinhole's k1, k2, p1 and p2: add `model = \"fisheye\"` or `model = \"pinhole\"` to say which they are".into()
        })
    }

    /// `usual` is the model that the projection implies.
    pub fn resolve(&self, usual: LensModel) -> Checked<Calibration> {
        let section = Section::new("camera.opencv");
        if self.model.is_some_and(|model| model != usual) {
            return Err(section.problem("model", "the fisheye projection takes a fisheye's calibration"));
        }
        let size_px = DVec2::from(section.numbers("size_px", self.size_px, 1.0..=LONGEST_SIDE)?);
        if size_px.fract() != DVec2::ZERO {
            return Err(section.problem("size_px", "expected whole numbers"));
        }
        let focal =
            |key, value, side: f64| section.within(key, value, side / 20.0..=size_px.max_element() * 1000.0);
        let centre = |key, value, side: f64| section.within(key, value, -side..=2.0 * side);
        Ok(Calibration {
            model: usual,
            focal_px: DVec2::new(focal("fx", self.fx, size_px.x)?, focal("fy", self.fy, size_px.y)?),
            centre_px: DVec2::new(centre("cx", self.cx, size_px.x)?, centre("cy", self.cy, size_px.y)?),
            distortion: self.distortion(&section, usual)?,
            size_px: size_px.as_uvec2(),
        })
    }
}
