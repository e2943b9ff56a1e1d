//! The adapter, linked kernels, named resources and readback. Knows nothing of skies.

mod adapter;
mod cache;
mod dispatch;
mod kernels;
#[cfg(test)]
mod portability;
mod prune;
mod readback;
mod resources;
mod timings;
mod uniforms;
mod visible;
mod workspace;

pub use adapter::{AdapterChoice, Gpu, GpuError, adapters};
pub use readback::{Mapped, Readback};
pub use timings::Timings;

pub(crate) use cache::DiskCache;
#[cfg(test)]
pub(crate) use kernels::assert_layout;
pub(crate) use kernels::{shader_constant, shader_struct};
pub(crate) use resources::{Resource, Shape};
pub(crate) use workspace::Workspace;
