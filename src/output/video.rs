//! H.264 video, through a pipe to ffmpeg.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};

use glam::UVec2;

use super::atomic::{self, Draft};
use super::{WriteError, naming};

/// Browsers play 4:2:0, which needs even sides: an odd one repeats its last pixel.
fn filters(size: UVec2) -> String {
    let odd = size % 2;
    format!(
        "pad={}:{},fillborders=right={}:bottom={}:mode=smear,\
         scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,format=yuv420p,\
         setparams=color_primaries=bt709:color_trc=iec61966-2-1:colorspace=bt709:range=tv",
        size.x + odd.x,
        size.y + odd.y,
        odd.x,
        odd.y
    )
}

/// Quantising is eased in dark, flat parts, where a sky would band. x264's output depends on its thread count.
/// Older versions of ffmpeg take the colour tags only from these options, and newer ones only from the frames.
const CODEC: &str = "-c:v libx264 -preset fast -crf 16 -x264-params aq-mode=3 -threads 12 \
    -color_primaries bt709 -color_trc iec61966-2-1 -colorspace bt709 -color_range tv \
    -fflags +bitexact -movflags +faststart+write_colr -f mp4";

/// The tag of a video that holds only some of a sequence's frames.
const PART_TAG: &str = "comment=part of a sequence";

/// How much of a sequence a video holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Every frame.
    Whole,
    /// Some.
    Part,
}

/// Without the protocol, a colon in the path would name one.
fn url(path: &Path) -> OsString {
    [Path::new("file:"), path].map(Path::as_os_str).into_iter().collect()
}

/// The program that makes videos.
#[derive(Clone)]
pub struct Ffmpeg(PathBuf);

impl Ffmpeg {
    /// Looks on the PATH, and tries the encoder. `video` is named in the error.
    pub(crate) fn find(video: &Path) -> Result<Self, WriteError> {
        naming(video, |_| {
            let program = which::which("ffmpeg").map_err(|_| {
                io::Error::other(
                    "a video needs ffmpeg, and there is none on the PATH. Install it, or write PNG frames",
                )
            })?;
            let listed =
                Command::new(&program).args(["-v", "error", "-encoders"]).stdin(Stdio::null()).output()?;
            match String::from_utf8_lossy(&listed.stdout) {
                names if names.contains("Encoders:") && !names.contains("libx264") => {
                    Err(io::Error::other(format!("{} was built without libx264", program.display())))
                }
                _ => Ok(Self(program)),
            }
        })
    }

    /// What it prints of an MP4 file in one of its formats. None if it cannot read the file.
    fn describe(&self, path: &Path, format: &str) -> Option<String> {
        let mut command = Command::new(&self.0);
        command
            .args(["-v", "error", "-f", "mp4", "-i"])
            .arg(url(path))
            .args(["-c", "copy", "-f", format, "-"]);
        let printed =
            command.stdin(Stdio::null()).output().ok().filter(|printed| printed.status.success())?;
        Some(String::from_utf8_lossy(&printed.stdout).into_owned())
    }

    /// Whether a new video would be a part of a sequence in place of one that is not known to be a part.
    pub(crate) fn would_lose_frames(&self, path: &Path, extent: Extent) -> bool {
        let is_whole = |tags: String| !tags.lines().any(|tag| tag == PART_TAG);
        extent == Extent::Part && path.is_file() && self.describe(path, "ffmetadata").is_some_and(is_whole)
    }

    /// Starts a video, which appears only once it is finished.
    pub(crate) fn start(
        &self,
        path: &Path,
        size: UVec2,
        fps: f64,
        extent: Extent,
    ) -> Result<Video, WriteError> {
        naming(path, |path| {
            atomic::sweep([path.to_owned()].into_iter());
            let (draft, log) = (Draft::of(path)?, tempfile::tempfile()?);
            let input = format!(
                "-v error -y -f rawvideo -pix_fmt rgb24 -s {}x{} -framerate {fps} -i pipe:0",
                size.x, size.y
            );
            let pipe = draft.hand_to(
                Command::new(&self.0)
                    .args(input.split(' '))
                    .args(["-vf", &filters(size)])
                    .args(CODEC.split_whitespace())
                    .args(["-metadata", PART_TAG].into_iter().filter(|_| extent == Extent::Part))
                    .arg(url(draft.path()))
                    .stdout(Stdio::null())
                    .stderr(log.try_clone()?),
            )?;
            let pipe = Some(BufWriter::with_capacity(1 << 20, pipe));
            Ok(Video { draft, pipe, log, ffmpeg: self.clone(), frames: 0, path: path.to_owned() })
        })
    }
}

/// A video in the making. If it is dropped unfinished, nothing is left.
pub struct Video {
    /// Dropped first, which ends ffmpeg before the pipe closes.
    draft: Draft,
    pipe: Option<BufWriter<ChildStdin>>,
    log: File,
    ffmpeg: Ffmpeg,
    frames: usize,
    path: PathBuf,
}

impl Video {
    /// Adds the next frame: rows of 8-bit sRGB.
    pub(crate) fn push(
        &mut self,
        mut rows: impl Iterator<Item = impl AsRef<[u8]>>,
    ) -> Result<(), WriteError> {
        self.frames += 1;
        naming(&self.path.clone(), |_| {
            let pipe = self.pipe.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
            let sent = rows.try_for_each(|row| pipe.write_all(row.as_ref())).and_then(|()| pipe.flush());
            sent.or_else(|_| self.end().and(Err(io::Error::other("ffmpeg ended before the last frame"))))
        })
    }

    /// Closes the pipe, and waits for the verdict.
    fn end(&mut self) -> io::Result<()> {
        self.pipe = None;
        let (status, mut said) = (self.draft.wait_for_writer()?, Vec::new());
        self.log.rewind()?;
        self.log.read_to_end(&mut said)?;
        // Some versions end well on a full disk, and some builds warn of nothing that matters. The file can tell.
        if status.success() && (said.is_empty() || self.has_every_frame()) {
            return Ok(());
        }
        Err(io::Error::other(format!("ffmpeg failed ({status}) {}", String::from_utf8_lossy(&said).trim())))
    }

    fn has_every_frame(&self) -> bool {
        let listing = self.ffmpeg.describe(self.draft.path(), "framecrc");
        listing.is_some_and(|listing| {
            listing.lines().filter(|line| line.starts_with("0,")).count() == self.frames
        })
    }

    /// Waits for ffmpeg, and gives the file its name.
    pub(crate) fn finish(mut self) -> Result<(), WriteError> {
        naming(&self.path.clone(), |_| {
            self.end()?;
            if self.draft.path().metadata()?.len() == 0 {
                return Err(io::Error::other("ffmpeg wrote nothing"));
            }
            self.draft.publish()
        })
    }
}
