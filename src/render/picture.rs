//! A rendered frame, on its way from the device and once it has arrived.

use glam::UVec2;

use super::probe::{Metered, PendingLight};
use crate::gpu::{GpuError, Mapped, Readback};
use crate::scene::Output;

/// Which forms of a frame to make.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    /// Linear light, and the scene's extra layers.
    pub radiance: bool,
    /// The displayed picture.
    pub display: bool,
    /// Light meter readings at the camera.
    pub light: bool,
}

impl Wanted {
    /// What a finished picture holds on the host.
    pub(crate) fn bytes_per_pixel(self, output: &Output) -> u64 {
        let is_in_strips = output.size.element_product() > super::TILE_PIXELS;
        let has_radiance = self.radiance || (self.display && is_in_strips);
        let films = u64::from(has_radiance) + u64::from(self.radiance && !output.layers.is_empty());
        16 * films + 3 * u64::from(output.png_bytes) * u64::from(self.display)
    }
}

/// A frame that the device may still be working on.
#[derive(Default)]
pub struct PendingPicture {
    size: UVec2,
    sample_bytes: u32,
    pub(super) radiance: Vec<Readback>,
    pub(super) arrived_radiance: Vec<Mapped>,
    pub(super) layers: Vec<Readback>,
    pub(super) display: Vec<Readback>,
    pub(super) light: Option<PendingLight>,
}

fn wait_for_all(strips: Vec<Readback>) -> Result<Vec<Mapped>, GpuError> {
    strips.into_iter().map(Readback::wait).collect()
}

impl PendingPicture {
    pub(super) fn new(size: UVec2, sample_bytes: u32) -> Self {
        Self { size, sample_bytes, ..Default::default() }
    }

    /// Puts another of the same width and forms under this one.
    pub(super) fn append(&mut self, below: Self) -> Result<(), GpuError> {
        if !below.arrived_radiance.is_empty() {
            self.wait_for_radiance()?;
        }
        self.size.y += below.size.y;
        self.light = self.light.take().or(below.light);
        self.arrived_radiance.extend(below.arrived_radiance);
        self.radiance.extend(below.radiance);
        self.layers.extend(below.layers);
        self.display.extend(below.display);
        Ok(())
    }

    pub(super) fn wait_for_radiance(&mut self) -> Result<(), GpuError> {
        self.arrived_radiance.extend(wait_for_all(std::mem::take(&mut self.radiance))?);
        Ok(())
    }

    /// Blocks until the frame is in host memory.
    pub fn wait(mut self) -> Result<Picture, GpuError> {
        self.wait_for_radiance()?;
        Ok(Picture {
            size: self.size,
            sample_bytes: self.sample_bytes,
            light: self.light.map(PendingLight::wait).transpose()?,
            radiance: self.arrived_radiance,
            layers: wait_for_all(self.layers)?,
            display: wait_for_all(self.display)?,
        })
    }
}

/// A finished frame. Rows run from the top, and a form that was not wanted has none.
pub struct Picture {
    /// Width and height.
    pub size: UVec2,
    /// In each sample of the displayed picture: 1 or 2.
    pub sample_bytes: u32,
    /// Light meter readings at the camera.
    pub light: Option<Metered>,
    radiance: Vec<Mapped>,
    layers: Vec<Mapped>,
    display: Vec<Mapped>,
}

impl Picture {
    fn rows<'a>(&self, strips: &'a [Mapped]) -> Vec<&'a [[f32; 4]]> {
        strips.iter().flat_map(|strip| strip.texels().chunks_exact(self.size.x as usize)).collect()
    }

    /// Linear Rec. 709 red, green and blue in cd/m². The fourth number has no meaning. Where the scene has a wider
    /// `color_space`, colours that only that holds have negative values.
    pub fn radiance_rows(&self) -> Vec<&[[f32; 4]]> {
        self.rows(&self.radiance)
    }

    /// Cloud opacity, sky coverage, water coverage, and the distance to the surface in metres,
    /// which is negative outside a lens's image circle.
    pub fn layer_rows(&self) -> Vec<&[[f32; 4]]> {
        self.rows(&self.layers)
    }

    /// sRGB, three samples to a pixel, each with its high byte first.
    pub fn display_rows(&self) -> impl Iterator<Item = &[u8]> {
        // The last strip is padded to a whole number of four-pixel groups.
        self.display
            .iter()
            .flat_map(|strip| strip.chunks_exact((3 * self.sample_bytes * self.size.x) as usize))
            .take(self.size.y as usize)
    }
}
