//! From finished PNG frames to a video or a contact sheet.

use std::io;
use std::path::Path;

use glam::UVec2;

use super::{BatchError, affordable_frames, cores, in_order};
use crate::output::{ContactSheet, Extent, Ffmpeg, FilePattern, Still};
use crate::scene::DEFAULT_FPS;

/// The decoder's buffer and the still that is made of it.
const DECODING_BYTES_PER_PIXEL: u64 = 6;

fn read(pngs: &FilePattern, frame: u32, size: Option<UVec2>) -> Result<Still, BatchError> {
    let still = Still::read(&pngs.path(frame)).and_then(|still| match size {
        Some(size) if size != still.size => Err(io::Error::other(format!(
            "it is {}x{}, but the first frame is {}x{}",
            still.size.x, still.size.y, size.x, size.y
        ))),
        _ => Ok(still),
    });
    still.map_err(|cause| BatchError::Unusable(frame, pngs.path(frame), cause))
}

/// Decodes side by side, and hands the frames over in order.
fn for_each_still(
    pngs: &FilePattern,
    frames: &[u32],
    size: UVec2,
    mut take: impl FnMut(u32, &Still) -> Result<(), BatchError>,
) -> Result<(), BatchError> {
    let at_once = cores().min(affordable_frames(size, DECODING_BYTES_PER_PIXEL));
    let stills = in_order(frames, at_once, |frame| read(pngs, frame, Some(size)));
    frames.iter().zip(stills).try_for_each(|(&frame, still)| take(frame, &still?))
}

/// `frames` is not empty. Without `fps`, the rate is that of the scene that made them.
pub fn join_into_video(
    pngs: &FilePattern,
    frames: &[u32],
    (ffmpeg, path, extent): (&Ffmpeg, &Path, Extent),
    fps: Option<f64>,
    on_frame: impl Fn(),
) -> Result<(), BatchError> {
    let first = read(pngs, frames[0], None)?;
    let fps = fps.or(first.stamp.map(|stamp| stamp.fps)).unwrap_or(DEFAULT_FPS);
    let mut video =
        ffmpeg.start(path, first.size, fps, extent).map_err(|cause| BatchError::File(frames[0], cause))?;
    for_each_still(pngs, frames, first.size, |frame, still| {
        video.push(still.rows()).map(|()| on_frame()).map_err(|cause| BatchError::File(frame, cause))
    })?;
    video.finish().map_err(|cause| BatchError::File(frames[frames.len() - 1], cause))
}

/// `frames` is not empty.
pub fn join_into_sheet(pngs: &FilePattern, frames: &[u32]) -> Result<Still, BatchError> {
    let (size, shown) = (read(pngs, frames[0], None)?.size, ContactSheet::choose(frames));
    let mut sheet = ContactSheet::new(size, shown.len(), None, 1);
    for_each_still(pngs, &shown, size, |frame, still| {
        sheet.push(&[frame.to_string()], still);
        Ok(())
    })?;
    Ok(sheet.finish())
}
