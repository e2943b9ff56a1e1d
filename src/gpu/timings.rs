//! Where the device's time goes, kernel by kernel.

use std::collections::BTreeMap;
use std::time::Duration;

/// The most dispatches between two readings.
pub(super) const QUERY_PAIRS: u32 = 512;

/// Time spent so far.
#[derive(Clone, Debug, Default)]
pub struct Timings {
    /// On the host, compiling kernels.
    pub compiling: Duration,
    /// On the device, by kernel.
    pub kernels: BTreeMap<&'static str, Duration>,
}

/// Timestamps around each dispatch.
pub(super) struct Stopwatch {
    pub queries: wgpu::QuerySet,
    pub resolved: wgpu::Buffer,
    /// The kernel of each pair of timestamps that has not been read.
    pub unread: Vec<&'static str>,
}

impl Stopwatch {
    pub fn new(device: &wgpu::Device) -> Option<Self> {
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: 2 * QUERY_PAIRS,
            }),
            resolved: device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: u64::from(2 * QUERY_PAIRS * wgpu::QUERY_SIZE),
                usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: false,
            }),
            unread: Vec::new(),
        })
    }

    pub fn around(&mut self, kernel: &'static str) -> wgpu::ComputePassTimestampWrites<'_> {
        let first = 2 * self.unread.len() as u32;
        self.unread.push(kernel);
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        }
    }
}
