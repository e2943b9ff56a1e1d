//! Encoders, and files that appear whole or not at all.

mod atomic;
mod contact_sheet;
mod exr;
mod json;
mod letters;
mod overlay;
mod pattern;
mod places;
mod png;
mod stamp;
mod video;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub(crate) use atomic::abandon_unfinished;
pub(crate) use contact_sheet::ContactSheet;
pub(crate) use exr::INTEROP_KEY;
pub(crate) use json::{Almanacs, describe};
pub use pattern::FilePattern;
pub(crate) use pattern::Format;
pub(crate) use places::{check_places, resolved};
pub(crate) use png::MOST_PIXELS;
pub(crate) use png::Still;
pub(crate) use stamp::Stamp;
pub use video::Video;
pub(crate) use video::{Extent, Ffmpeg};

use crate::frame::{Frame, Timeline};
use crate::render::{Picture, Wanted};
use crate::scene::{ExrPrecision, ExrScale};
use overlay::Overlays;

/// A file that could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

/// Writes the files of any frame of one scene, from any thread.
pub struct Writer<'a> {
    timeline: &'a Timeline,
    files: Vec<FilePattern>,
    /// The cd/m² of an EXR's unit, unless it follows the exposure.
    white_cd_m2: Option<f64>,
    almanacs: Almanacs,
}

impl<'a> Writer<'a> {
    /// Videos among `files` are left out: they are not written frame by frame.
    pub fn new(timeline: &'a Timeline, files: &[FilePattern]) -> Self {
        let output = &timeline.script.first().output;
        let white_cd_m2 = match (output.exr_scale, output.exr_precision) {
            (ExrScale::Exposed, _) => None,
            (ExrScale::Fixed(cd_m2), _) => Some(cd_m2),
            (ExrScale::Absolute, ExrPrecision::Float) => Some(1.0),
            (ExrScale::Absolute, ExrPrecision::Half) => {
                Some((timeline.peak_cd_m2() / half::f16::MAX.to_f64()).log2().ceil().exp2())
            }
        };
        let files = files.iter().filter(|file| file.format != Format::Mp4).cloned().collect();
        Self { timeline, files, white_cd_m2, almanacs: Almanacs::default() }
    }

    /// The forms of a frame that the files need.
    pub fn wanted(&self) -> Wanted {
        let has = |format| self.files.iter().any(|file| file.format == format);
        Wanted { radiance: has(Format::Exr), display: has(Format::Png), light: has(Format::Json) }
    }

    /// Makes the folders of a frame's files and tries them, so that a bad path fails before a render.
    pub(crate) fn check(&self, frame: u32) -> Result<(), WriteError> {
        self.files
            .iter()
            .try_for_each(|file| naming(&file.path(frame), |path| atomic::Draft::of(path).map(drop)))
    }

    /// Those of `frames` with a file that is missing, damaged or stale. Clears away what killed runs left of them.
    pub(crate) fn unfinished(&self, frames: &[u32]) -> Vec<u32> {
        atomic::sweep(frames.iter().flat_map(|&frame| self.files.iter().map(move |file| file.path(frame))));
        let is_finished = |frame: u32| {
            let wanted = Stamp::new(&self.timeline.script, frame);
            let is_good = |file: &FilePattern| {
                let path = file.path(frame);
                // Frames outlast a change of the sequence's length, but not one that tells a false end.
                let next = file.path(frame + 1);
                let tells_false_end = |stamp: &Stamp| match frame == wanted.frames {
                    true => stamp.frames > frame || (next.exists() && !stamp.ends_before(&path, &next)),
                    false => stamp.ends_before(&path, &next),
                };
                stamp_if_whole(file.format, &path)
                    .is_some_and(|stamp| stamp.is_same_frame(&wanted) && !tells_false_end(&stamp))
            };
            self.files.iter().all(is_good)
        };
        frames.par_iter().copied().filter(|&frame| !is_finished(frame)).collect()
    }

    /// Writes one frame's files. `adapter` names the device in JSON files.
    pub fn write(&self, frame: &Frame, picture: &Picture, adapter: &str) -> Result<(), WriteError> {
        let stamp = Stamp::new(&self.timeline.script, frame.number);
        self.files.iter().try_for_each(|file| {
            naming(&file.path(frame.number), |path| {
                atomic::write(path, |sink| match file.format {
                    Format::Png => png::write(
                        sink,
                        picture.size,
                        picture.sample_bytes,
                        Overlays::draw(frame).over(picture),
                        Some(&stamp),
                    ),
                    Format::Exr => {
                        let exposed_cd_m2 = crate::light::exposure::white_cd_m2(frame.exposure.ev100);
                        exr::write(
                            &mut *sink,
                            frame,
                            picture,
                            self.white_cd_m2.unwrap_or(exposed_cd_m2) as f32,
                            &stamp,
                        )?;
                        stamp::seal(sink)
                    }
                    Format::Json => {
                        json::write(
                            &mut *sink,
                            describe(frame, &self.almanacs),
                            frame,
                            picture,
                            adapter,
                            &stamp,
                        )?;
                        stamp::seal(sink)
                    }
                    Format::Mp4 => unreachable!("videos were left out"),
                })
            })
        })
    }
}

impl Video {
    /// Adds a rendered frame, as its PNG would show it.
    pub(crate) fn push_picture(&mut self, frame: &Frame, picture: &Picture) -> Result<(), WriteError> {
        match picture.sample_bytes {
            1 => self.push(Overlays::draw(frame).over(picture)),
            _ => self.push(Still::of(frame, picture).rows()),
        }
    }
}

/// Writes a file whole or not at all, and makes its folder.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    naming(path, |path| atomic::write(path, |sink| io::Write::write_all(sink, bytes)))
}

/// Likewise with the bytes of another file.
pub(crate) fn copy_file(from: &Path, to: &Path) -> Result<(), WriteError> {
    naming(to, |to| atomic::write(to, |sink| io::copy(&mut File::open(from)?, sink).map(drop)))
}

fn stamp_if_whole(format: Format, path: &Path) -> Option<Stamp> {
    let is_sealed = || File::open(path).is_ok_and(|file| stamp::is_seal_whole(&file));
    match format {
        Format::Png => Still::read(path).ok()?.stamp,
        Format::Exr if is_sealed() => exr::stamp(path),
        Format::Json if is_sealed() => Stamp::of_json(path),
        _ => None,
    }
}

fn naming<T>(path: &Path, action: impl FnOnce(&Path) -> io::Result<T>) -> Result<T, WriteError> {
    action(path).map_err(|cause| WriteError { path: path.to_owned(), cause })
}
