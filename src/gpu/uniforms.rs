//! The uniforms of all the dispatches in a submission, side by side in one buffer.

use std::ops::Range;

use wgpu::{BindingResource, BufferUsages};

use super::Gpu;

const BUFFER_BYTES: usize = 1 << 19;
/// What WebGPU lets one binding hold.
const MOST_BOUND_BYTES: usize = 1 << 16;
const BINDING_ALIGNMENT: usize = 256;

pub(super) struct Uniforms {
    unsent: Vec<u8>,
    buffer: wgpu::Buffer,
}

impl Uniforms {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: BUFFER_BYTES as u64,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { unsent: Vec::new(), buffer }
    }

    /// Whether the next kernel's might not fit.
    pub fn is_full(&self) -> bool {
        self.unsent.len() + MOST_BOUND_BYTES > BUFFER_BYTES
    }

    /// Keeps one kernel's, and returns where.
    pub fn keep(&mut self, bytes: &[u8]) -> Range<u64> {
        let start = self.unsent.len();
        self.unsent.extend(bytes);
        let kept = start as u64..self.unsent.len() as u64;
        self.unsent.resize(self.unsent.len().next_multiple_of(BINDING_ALIGNMENT), 0);
        kept
    }

    pub fn binding(&self, kept: &Range<u64>) -> BindingResource<'_> {
        let size = (kept.end - kept.start).try_into().ok();
        BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.buffer, offset: kept.start, size })
    }

    /// The queue makes the write after earlier submissions, and before the next.
    pub fn flush(&mut self, gpu: &Gpu) {
        gpu.queue.write_buffer(&self.buffer, 0, &self.unsent);
        self.unsent.clear();
    }
}
