//! The uniforms of all the dispatches in a submission, side by side in one buffer.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use wgpu::{BindingResource, BufferUsages};

use super::Gpu;
use super::kernels::{KERNELS, Kernel};

const BUFFER_BYTES: usize = 1 << 19;
/// What WebGPU lets one binding hold.
const MOST_BOUND_BYTES: usize = 1 << 16;
/// Of a binding's start, and of each uniform within it.
const BINDING_ALIGNMENT: usize = 256;
const MEMBER_ALIGNMENT: usize = 16;

static NAMES: LazyLock<HashSet<&str>> =
    LazyLock::new(|| KERNELS.iter().flat_map(|kernel| kernel.uniforms).copied().collect());

pub(super) struct Uniforms {
    values: HashMap<&'static str, Vec<u8>>,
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
        Self { values: HashMap::new(), unsent: Vec::new(), buffer }
    }

    pub fn is_one(name: &str) -> bool {
        NAMES.contains(name)
    }

    pub fn set(&mut self, name: &'static str, mut bytes: Vec<u8>) {
        bytes.resize(bytes.len().next_multiple_of(MEMBER_ALIGNMENT), 0);
        self.values.insert(name, bytes);
    }

    /// Whether the next kernel's might not fit.
    pub fn is_full(&self) -> bool {
        self.unsent.len() + MOST_BOUND_BYTES > BUFFER_BYTES
    }

    /// Keeps the present values of a kernel's uniforms for it, and returns where.
    pub fn keep(&mut self, kernel: &Kernel) -> Range<u64> {
        let start = self.unsent.len();
        for name in kernel.uniforms {
            self.unsent
                .extend(self.values.get(name).unwrap_or_else(|| panic!("{} needs {name}", kernel.name)));
        }
        let kept = start as u64..self.unsent.len() as u64;
        self.unsent.resize(self.unsent.len().next_multiple_of(BINDING_ALIGNMENT), 0);
        kept
    }

    /// None for a kernel that has no uniforms.
    pub fn binding(&self, kept: &Range<u64>) -> Option<BindingResource<'_>> {
        let size = Some((kept.end - kept.start).try_into().ok()?);
        Some(BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.buffer, offset: kept.start, size }))
    }

    /// The queue makes the write after earlier submissions, and before the next.
    pub fn flush(&mut self, gpu: &Gpu) {
        gpu.queue.write_buffer(&self.buffer, 0, &self.unsent);
        self.unsent.clear();
    }
}
