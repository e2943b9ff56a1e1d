//! One thread feeds the device, one waits for its frames, and the other cores encode them.

use std::sync::OnceLock;
use std::thread;

use crossbeam_channel::bounded;

use crate::frame::{Frame, Timeline};
use crate::gpu::GpuError;
use crate::output::{WriteError, Writer};
use crate::render::{PendingPicture, Renderer};

/// Frames that are being encoded take no more memory than this, unless one alone does.
const ENCODING_BYTES: u64 = 1 << 30;

/// Why a run stopped.
#[derive(Debug, thiserror::Error)]
pub enum BatchError {
    /// The device failed on a frame.
    #[error("frame {0}: {1}")]
    Device(u32, GpuError),
    /// A frame's file could not be written.
    #[error("frame {0}: {1}")]
    File(u32, WriteError),
}

/// Renders and writes `frames`, and calls `on_written` after each. Stops at the first failure.
pub fn render_frames(
    renderer: &mut Renderer,
    timeline: &Timeline,
    frames: &[u32],
    writer: &Writer,
    on_written: impl Fn() + Sync,
) -> Result<(), BatchError> {
    let frame_bytes = 20 * u64::from(timeline.scene.output.size.element_product());
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let affordable = (ENCODING_BYTES / frame_bytes) as usize;
    let encoders = cores.min(frames.len()).min(affordable).max(1);
    let failure = OnceLock::new();
    let fail = |error: BatchError| _ = failure.set(error);

    thread::scope(|scope| {
        let (started, in_flight) = bounded::<(Frame, PendingPicture)>(usize::from(affordable > 2));
        let (arrived, to_encode) = bounded(0);
        scope.spawn(move || {
            for (frame, pending) in in_flight {
                match pending.wait() {
                    Ok(picture) => _ = arrived.send((frame, picture)),
                    Err(cause) => fail(BatchError::Device(frame.number, cause)),
                }
            }
        });
        for _ in 0..encoders {
            let (to_encode, on_written) = (to_encode.clone(), &on_written);
            scope.spawn(move || {
                for (frame, picture) in to_encode {
                    match writer.write(&frame, &picture) {
                        Ok(()) => on_written(),
                        Err(cause) => fail(BatchError::File(frame.number, cause)),
                    }
                }
            });
        }
        drop(to_encode);

        for &number in frames.iter().take_while(|_| failure.get().is_none()) {
            let frame = timeline.frame(number);
            match renderer.render(&timeline.scene, &frame, writer.wanted()) {
                Ok(pending) => _ = started.send((frame, pending)),
                Err(cause) => fail(BatchError::Device(number, cause)),
            }
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}
