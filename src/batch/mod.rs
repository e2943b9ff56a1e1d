//! Frame ranges, the pipeline that renders and encodes them, and joining finished frames.

mod join;
mod pipeline;
mod range;
mod series;
pub(crate) mod wedge;

use std::path::PathBuf;

use rayon::prelude::*;

pub(crate) use join::{join_into_sheet, join_into_video};
pub use pipeline::{Stages, render_frames};
pub(crate) use range::{Chunk, FrameRange};
pub(crate) use series::Series;

use crate::gpu::GpuError;
use crate::output::WriteError;
use crate::scene::SceneError;

/// Why a run stopped.
#[derive(Debug, thiserror::Error)]
pub enum BatchError {
    /// A file that a frame is made from has changed.
    #[error("frame {0}: {1}")]
    Input(u32, SceneError),
    /// The device failed on a frame.
    #[error("frame {0}: {1}")]
    Device(u32, GpuError),
    /// A frame's file could not be written.
    #[error("frame {0}: {1}")]
    File(u32, WriteError),
    /// A finished frame cannot be used.
    #[error("frame {0}: cannot use {path}: {2}", path = .1.display())]
    Unusable(u32, PathBuf, std::io::Error),
}

/// Makes something of each frame, `at_once` of them side by side, and yields the results in order.
pub(crate) fn in_order<Made: Send>(
    frames: &[u32],
    at_once: usize,
    make: impl Fn(u32) -> Made + Sync,
) -> impl Iterator<Item = Made> {
    frames
        .chunks(at_once)
        .flat_map(move |batch| batch.par_iter().map(|&frame| make(frame)).collect::<Vec<_>>())
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Frames that are being encoded or decoded take no more memory than this, unless one alone does.
const WORKING_BYTES: u64 = 1 << 30;
/// Nor more than this for each pixel. EXR frames are large, but each of them keeps all cores busy.
const WORKING_BYTES_PER_PIXEL: u64 = 64;

/// How many frames may be worked on at once.
fn affordable_frames(size: glam::UVec2, bytes_per_pixel: u64) -> usize {
    let pixels = u64::from(size.element_product());
    let room_bytes = (WORKING_BYTES_PER_PIXEL * pixels.max(1 << 21)).min(WORKING_BYTES);
    (room_bytes / (bytes_per_pixel * pixels).max(1)).max(1) as usize
}
