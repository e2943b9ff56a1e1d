//! The size and format of a texture.

use glam::UVec3;
use wgpu::{TextureFormat, TextureViewDimension};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    pub size: UVec3,
    pub(super) dimension: TextureViewDimension,
    pub(super) format: TextureFormat,
    pub levels: u32,
    /// Of a part of a stack.
    pub(super) first_layer: u32,
}

impl Shape {
    /// A 2D texture of four 32-bit floats.
    pub fn flat(width: u32, height: u32) -> Self {
        Self {
            size: UVec3::new(width, height, 1),
            dimension: TextureViewDimension::D2,
            format: TextureFormat::Rgba32Float,
            levels: 1,
            first_layer: 0,
        }
    }

    pub fn deep(self, depth: u32) -> Self {
        Self { size: self.size.with_z(depth), dimension: TextureViewDimension::D3, ..self }
    }

    pub fn stacked(self, layers: u32) -> Self {
        Self { size: self.size.with_z(layers), dimension: TextureViewDimension::D2Array, ..self }
    }

    pub fn half(self) -> Self {
        Self { format: TextureFormat::Rgba16Float, ..self }
    }

    pub fn scalar(self) -> Self {
        Self { format: TextureFormat::R32Float, ..self }
    }

    /// One byte, or four, to a texel. Kernels can only read it.
    pub fn bytes(self, is_grey: bool) -> Self {
        Self { format: if is_grey { TextureFormat::R8Unorm } else { TextureFormat::Rgba8Unorm }, ..self }
    }

    pub fn pair(self) -> Self {
        Self { format: TextureFormat::Rg32Float, ..self }
    }

    /// With up to this many mip levels.
    pub fn mipped(self, levels: u32) -> Self {
        Self { levels: levels.min(self.size.x.max(self.size.y).ilog2() + 1), ..self }
    }

    /// Of one mip level alone.
    pub fn level(self, level: u32) -> Self {
        Self { size: (self.size >> level).max(UVec3::ONE).with_z(self.size.z), levels: 1, ..self }
    }

    fn row_bytes(&self) -> u32 {
        self.size.x * self.format.block_copy_size(None).expect("colour formats have a size")
    }

    /// Of its first level.
    pub(super) fn byte_count(&self) -> u32 {
        self.row_bytes() * self.size.y * self.size.z
    }

    pub(super) fn layout(&self) -> wgpu::TexelCopyBufferLayout {
        wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(self.row_bytes()),
            rows_per_image: Some(self.size.y),
        }
    }
}
