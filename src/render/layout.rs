//! The host's values as the shaders hold them.

use glam::{DVec2, Vec4};

use crate::light::spectrum::Spectrum;

pub(super) fn pack(spectrum: Spectrum) -> [Vec4; 2] {
    bytemuck::cast(spectrum.0.map(|value| value as f32))
}

/// A vector along a heading, and to the left of it.
pub(super) fn on_axis(vector: DVec2, axis: DVec2) -> DVec2 {
    DVec2::new(axis.dot(vector), axis.perp_dot(vector))
}
