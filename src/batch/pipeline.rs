//! Frames are worked out ahead, one thread feeds the device, one waits for its pictures and passes
//! them to videos in order, and the other cores encode files.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::bounded;

use super::{BatchError, affordable_frames, cores, in_order};
use crate::frame::{Frame, Timeline};
use crate::output::{Video, Writer};
use crate::render::{PendingPicture, Renderer, Wanted};

/// The failure of the earliest frame, which the later ones mostly follow from.
#[derive(Default)]
struct FirstFailure(Mutex<Option<(u32, BatchError)>>);

impl FirstFailure {
    fn note<E>(&self, frame: u32, kind: fn(u32, E) -> BatchError, cause: E) {
        let mut first = self.0.lock().expect("nothing panics under this lock");
        if first.as_ref().is_none_or(|(earliest, _)| frame < *earliest) {
            *first = Some((frame, kind(frame, cause)));
        }
    }

    fn is_clear(&self) -> bool {
        self.0.lock().expect("nothing panics under this lock").is_none()
    }
}

/// Where the host's time went, summed over frames and threads.
#[derive(Default)]
pub struct Stages(Mutex<BTreeMap<&'static str, Duration>>);

impl Stages {
    fn time<T>(&self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let (started, result) = (Instant::now(), work());
        *self.0.lock().expect("nothing panics under this lock").entry(stage).or_default() +=
            started.elapsed();
        result
    }

    /// By name.
    pub fn times(self) -> BTreeMap<&'static str, Duration> {
        self.0.into_inner().expect("nothing panics under this lock")
    }
}

/// Renders `frames` to files and videos, and calls `on_written` after each. Stops at the first failure.
pub fn render_frames(
    renderer: &mut Renderer,
    timeline: &Timeline,
    frames: &[u32],
    writer: &Writer,
    mut videos: Vec<Video>,
    on_written: impl Fn() + Sync,
) -> Result<Stages, BatchError> {
    let stages = Stages::default();
    let wanted = Wanted { display: writer.wanted().display || !videos.is_empty(), ..writer.wanted() };
    let output = &timeline.script.first().output;
    let affordable = affordable_frames(output.size, wanted.bytes_per_pixel(output));
    let (failure, adapter) = (FirstFailure::default(), renderer.adapter_name());

    thread::scope(|scope| {
        let (failure, videos, stages) = (&failure, &mut videos, &stages);
        let (worked_out, to_render) = bounded(cores());
        let (started, in_flight) = bounded::<(Frame, PendingPicture)>(usize::from(affordable > 4));
        let (arrived, to_encode) = bounded(0);
        scope.spawn(move || {
            let work_out = |number| stages.time("scene and sky", || (number, timeline.try_frame(number)));
            _ = in_order(frames, cores(), work_out).try_for_each(|(number, frame)| {
                let frame = frame.map_err(|cause| failure.note(number, BatchError::Input, cause))?;
                worked_out.send(frame).map_err(drop)
            });
        });
        scope.spawn(move || {
            for (frame, pending) in in_flight {
                match stages.time("wait and readback", || pending.wait()) {
                    Ok(picture) => {
                        if let Err(cause) = videos.iter_mut().try_for_each(|video| {
                            stages.time("video", || video.push_picture(&frame, &picture))
                        }) {
                            failure.note(frame.number, BatchError::File, cause);
                        }
                        _ = arrived.send((frame, picture));
                    }
                    Err(cause) => failure.note(frame.number, BatchError::Device, cause),
                }
            }
        });
        for _ in 0..cores().min(frames.len()).min(affordable) {
            let (to_encode, on_written, adapter) = (to_encode.clone(), &on_written, &adapter);
            scope.spawn(move || {
                for (frame, picture) in to_encode {
                    match stages.time("encode and write", || writer.write(&frame, &picture, adapter)) {
                        Ok(()) => on_written(),
                        Err(cause) => failure.note(frame.number, BatchError::File, cause),
                    }
                }
            });
        }
        drop(to_encode);

        for frame in to_render.into_iter().take_while(|_| failure.is_clear()) {
            match stages.time("record and compile", || renderer.render(&frame, wanted)) {
                Ok(pending) => _ = started.send((frame, pending)),
                Err(cause) => failure.note(frame.number, BatchError::Device, cause),
            }
        }
    });
    if let Some((_, error)) = failure.0.into_inner().expect("nothing panics under this lock") {
        return Err(error);
    }
    let last = frames.last().copied().unwrap_or_default();
    videos.into_iter().try_for_each(Video::finish).map_err(|cause| BatchError::File(last, cause))?;
    Ok(stages)
}
