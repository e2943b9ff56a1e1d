//! Frame ranges, and the pipeline that renders and encodes them.

mod pipeline;
mod range;

pub use pipeline::{BatchError, render_frames};
pub use range::FrameRange;
