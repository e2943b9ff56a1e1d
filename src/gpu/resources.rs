//! Buffers, textures and samplers. A clone of one is the same memory on the device.

use std::marker::PhantomData;

use encase::internal::WriteInto;
use encase::{ShaderSize, ShaderType};
use glam::UVec3;
use wgpu::{AddressMode, BufferUsages, MipmapFilterMode, TextureUsages, TextureViewDimension};

use super::{Gpu, Shape};

const BUFFER_USES: BufferUsages = BufferUsages::STORAGE
    .union(BufferUsages::UNIFORM)
    .union(BufferUsages::COPY_SRC)
    .union(BufferUsages::COPY_DST);

const TEXTURE_USES: TextureUsages = TextureUsages::TEXTURE_BINDING
    .union(TextureUsages::STORAGE_BINDING)
    .union(TextureUsages::COPY_SRC)
    .union(TextureUsages::COPY_DST);

/// What may stand where only code that is switched off would look.
pub(crate) trait Unused {
    /// With every switch off, and nothing on the device.
    fn unused() -> Self;
}

/// The linear samplers of `shaders/base/sampling.wesl`. A wrapped one repeats across, and a tiled one every way.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Sampler {
    #[default]
    Clamped,
    ClampedMips,
    Tiled,
    TiledMips,
    Wrapped,
    WrappedMips,
}

impl Sampler {
    pub(super) fn create(self, gpu: &Gpu) -> wgpu::Sampler {
        use AddressMode::{ClampToEdge, Repeat};
        let others = if matches!(self, Self::Tiled | Self::TiledMips) { Repeat } else { ClampToEdge };
        gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: if matches!(self, Self::Clamped | Self::ClampedMips) {
                ClampToEdge
            } else {
                Repeat
            },
            address_mode_v: others,
            address_mode_w: others,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: match self {
                Self::ClampedMips | Self::TiledMips | Self::WrappedMips => MipmapFilterMode::Linear,
                _ => MipmapFilterMode::Nearest,
            },
            ..Default::default()
        })
    }
}

/// One binding of a kernel.
pub(super) enum Resource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(Sampler),
    UnusedBuffer,
    UnusedTexture(TextureViewDimension),
}

/// As WGSL lays it out.
pub(super) fn encoded(value: &(impl ShaderType + WriteInto + ?Sized)) -> Vec<u8> {
    let mut bytes = encase::StorageBuffer::new(Vec::new());
    bytes.write(value).expect("a vector has room for any value");
    bytes.into_inner()
}

/// An array on the device. By default there is none yet.
pub(crate) struct Buffer<Element>(Option<wgpu::Buffer>, PhantomData<Element>);

impl<Element> Clone for Buffer<Element> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<Element> Default for Buffer<Element> {
    fn default() -> Self {
        Self(None, PhantomData)
    }
}

impl<Element> Unused for Buffer<Element> {
    fn unused() -> Self {
        Self::default()
    }
}

impl<Element> Buffer<Element> {
    fn of_bytes(gpu: &Gpu, size: u64) -> Self {
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage: BUFFER_USES, mapped_at_creation: false };
        Self(Some(gpu.device.create_buffer(&descriptor)), PhantomData)
    }

    /// Of elements that are already laid out.
    pub fn from_bytes(gpu: &Gpu, bytes: &[u8]) -> Self {
        // wgpu's helper for this panics once the device has failed.
        let buffer = Self::of_bytes(gpu, bytes.len() as u64);
        gpu.queue.write_buffer(buffer.raw(), 0, bytes);
        buffer
    }

    /// The same memory, as elements of another type.
    pub fn cast<Other>(&self) -> Buffer<Other> {
        Buffer(self.0.clone(), PhantomData)
    }

    pub(super) fn raw(&self) -> &wgpu::Buffer {
        self.0.as_ref().expect("it has been made")
    }

    pub(super) fn resource(&self) -> Resource {
        self.0.clone().map_or(Resource::UnusedBuffer, Resource::Buffer)
    }
}

impl<Element: ShaderType + ShaderSize + WriteInto> Buffer<Element> {
    pub(super) fn byte_count(count: u32) -> u64 {
        Element::SHADER_SIZE.get() * u64::from(count)
    }

    pub fn zeroed(gpu: &Gpu, count: u32) -> Self {
        Self::of_bytes(gpu, Self::byte_count(count))
    }

    pub fn new(gpu: &Gpu, elements: &[Element]) -> Self {
        Self::from_bytes(gpu, &encoded(elements))
    }

    /// Itself, made anew only if it has fewer elements than this.
    pub fn fit(&mut self, gpu: &Gpu, count: u32) -> Self {
        if self.0.as_ref().is_none_or(|buffer| buffer.size() < Self::byte_count(count)) {
            *self = Self::zeroed(gpu, count);
        }
        self.clone()
    }
}

/// A texture, or one level of it. By default there is none yet.
#[derive(Clone, Default)]
pub(crate) struct Texture(Option<(wgpu::TextureView, Shape)>);

impl Unused for Texture {
    fn unused() -> Self {
        Self::default()
    }
}

impl Texture {
    pub fn zeroed(gpu: &Gpu, shape: Shape) -> Self {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: shape.size.x,
                height: shape.size.y,
                depth_or_array_layers: shape.size.z,
            },
            mip_level_count: shape.levels,
            sample_count: 1,
            dimension: shape.dimension.compatible_texture_dimension(),
            format: shape.format,
            usage: shape.format.guaranteed_format_features(Default::default()).allowed_usages & TEXTURE_USES,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        Self::view(&texture, shape, 0)
    }

    pub fn new(gpu: &Gpu, shape: Shape, texels: &[impl bytemuck::Pod]) -> Self {
        let made = Self::zeroed(gpu, shape);
        let (texture, _) = made.raw();
        gpu.queue.write_texture(
            texture.as_image_copy(),
            bytemuck::cast_slice(texels),
            shape.layout(),
            texture.size(),
        );
        made
    }

    /// Itself, made anew only if it has another shape.
    pub fn fit(&mut self, gpu: &Gpu, shape: Shape) -> Self {
        if self.0.as_ref().is_none_or(|(_, present)| *present != shape) {
            *self = Self::zeroed(gpu, shape);
        }
        self.clone()
    }

    fn view(texture: &wgpu::Texture, shape: Shape, base_mip_level: u32) -> Self {
        let descriptor = wgpu::TextureViewDescriptor {
            dimension: Some(shape.dimension),
            base_mip_level,
            mip_level_count: Some(shape.levels),
            base_array_layer: shape.first_layer,
            array_layer_count: (shape.dimension == TextureViewDimension::D2Array).then_some(shape.size.z),
            ..Default::default()
        };
        Self(Some((texture.create_view(&descriptor), shape)))
    }

    pub(super) fn raw(&self) -> (&wgpu::Texture, Shape) {
        let (view, shape) = self.0.as_ref().expect("it has been made");
        (view.texture(), *shape)
    }

    pub(super) fn resource(&self, dimension: TextureViewDimension) -> Resource {
        self.0
            .as_ref()
            .map_or(Resource::UnusedTexture(dimension), |(view, _)| Resource::Texture(view.clone()))
    }

    pub fn size(&self) -> UVec3 {
        self.raw().1.size
    }

    pub fn level_count(&self) -> u32 {
        self.raw().1.levels
    }

    /// Some of a stack's layers. A kernel may write those while it reads others.
    pub fn layers(&self, layers: std::ops::Range<u32>) -> Self {
        let (texture, shape) = self.raw();
        Self::view(texture, Shape { first_layer: layers.start, ..shape.stacked(layers.len() as u32) }, 0)
    }

    /// One mip level alone.
    pub fn level(&self, level: u32) -> Self {
        let (texture, shape) = self.raw();
        Self::view(texture, shape.level(level), level)
    }
}
