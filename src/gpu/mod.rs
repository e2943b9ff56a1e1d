//! The adapter, kernels, their resources, and readback. Knows nothing of skies.

mod adapter;
mod blocks;
mod cache;
mod dispatch;
mod kernels;
#[cfg(test)]
pub(crate) mod portability;
mod prune;
mod readback;
mod recorder;
mod resources;
mod shape;
mod timings;
mod uniforms;
mod visible;

use wgsl_parse::syntax;

pub use adapter::{AdapterChoice, Gpu, GpuError};

pub(crate) use adapter::adapters;
pub(crate) use cache::DiskCache;
pub(crate) use kernels::{Inputs, Kernel, Program};
pub(crate) use readback::{Mapped, Readback};
pub(crate) use recorder::Recorder;
pub(crate) use resources::{Buffer, Sampler, Texture, Unused};
pub(crate) use shape::Shape;
pub(crate) use timings::Timings;
