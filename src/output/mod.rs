//! Encoders, and files that appear whole or not at all.

mod atomic;
mod exr;
mod json;
mod overlay;
mod pattern;
mod png;

use std::io;
use std::path::{Path, PathBuf};

pub use json::{Almanacs, describe};
pub use pattern::{FilePattern, Format};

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
    adapter: String,
    /// The cd/m² of an EXR's unit, unless it follows the exposure.
    white_cd_m2: Option<f64>,
    almanacs: Almanacs,
}

impl<'a> Writer<'a> {
    /// `adapter` names the device in JSON files.
    pub fn new(timeline: &'a Timeline, files: Vec<FilePattern>, adapter: &str) -> Self {
        let output = &timeline.scene.output;
        let white_cd_m2 = match (output.exr_scale, output.exr_precision) {
            (ExrScale::Exposed, _) => None,
            (ExrScale::Fixed(cd_m2), _) => Some(cd_m2),
            (ExrScale::Absolute, ExrPrecision::Float) => Some(1.0),
            (ExrScale::Absolute, ExrPrecision::Half) => {
                Some((timeline.peak_cd_m2() / half::f16::MAX.to_f64()).log2().ceil().exp2())
            }
        };
        Self { timeline, files, adapter: adapter.to_owned(), white_cd_m2, almanacs: Almanacs::default() }
    }

    /// The forms of a frame that the files need.
    pub fn wanted(&self) -> Wanted {
        let has = |format| self.files.iter().any(|file| file.format == format);
        Wanted { radiance: has(Format::Exr), display: has(Format::Png), light: has(Format::Json) }
    }

    /// Makes the folders of a frame's files and tries them, so that a bad path fails before a render.
    pub fn check(&self, frame: u32) -> Result<(), WriteError> {
        self.files
            .iter()
            .try_for_each(|file| naming(&file.path(frame), |path| atomic::beside(path).map(drop)))
    }

    /// Writes one frame's files.
    pub fn write(&self, frame: &Frame, picture: &Picture) -> Result<(), WriteError> {
        self.files.iter().try_for_each(|file| {
            naming(&file.path(frame.number), |path| {
                atomic::write(path, |sink| match file.format {
                    Format::Png => png::write(
                        sink,
                        picture,
                        Overlays::draw(&self.timeline.scene.output.overlays, &frame.samples[0]),
                    ),
                    Format::Exr => {
                        let white_cd_m2 = self
                            .white_cd_m2
                            .unwrap_or(1.0 / crate::light::exposure::gain(frame.exposure.ev100));
                        exr::write(sink, picture, &self.timeline.scene.output, white_cd_m2 as f32)
                    }
                    Format::Json => {
                        let facts = describe(&self.timeline.scene, frame, &self.almanacs);
                        json::write(sink, facts, frame, picture, &self.adapter)
                    }
                })
            })
        })
    }
}

fn naming(path: &Path, action: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), WriteError> {
    action(path).map_err(|cause| WriteError { path: path.to_owned(), cause })
}
