//! H.264 video, through a pipe to ffmpeg.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};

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
const CODEC: &str = "-c:v libx264 -preset fast -crf 16 -x264-params aq-mode=3 -threads 12 \
    -fflags +bitexact -movflags +faststart+write_colr -f mp4";

/// The program that makes videos.
#[derive(Clone)]
pub struct Ffmpeg(PathBuf);

impl Ffmpeg {
    /// Looks on the PATH, and tries the encoder. `video` is named in the error.
    pub fn find(video: &Path) -> Result<Self, WriteError> {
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

    /// Starts a video, which appears only once it is finished.
    pub fn start(&self, path: &Path, size: UVec2, fps: f64) -> Result<Video, WriteError> {
        naming(path, |path| {
            atomic::sweep([path.to_owned()].into_iter());
            let (draft, log) = (Draft::of(path)?, tempfile::tempfile()?);
            // Without the protocol, a colon in the path would name one.
            let mut target = OsString::from("file:");
            target.push(draft.path());
            let input = format!(
                "-v error -y -f rawvideo -pix_fmt rgb24 -s {}x{} -framerate {fps} -i pipe:0",
                size.x, size.y
            );
            let mut process = Command::new(&self.0)
                .args(input.split(' '))
                .args(["-vf", &filters(size)])
                .args(CODEC.split_whitespace())
                .arg(target)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(log.try_clone()?)
                .spawn()?;
            let pipe = process.stdin.take().map(|pipe| BufWriter::with_capacity(1 << 20, pipe));
            Ok(Video { encoder: Encoder { process, pipe, log }, draft, path: path.to_owned() })
        })
    }
}

struct Encoder {
    process: Child,
    pipe: Option<BufWriter<ChildStdin>>,
    log: File,
}

impl Encoder {
    /// Closes the pipe, and waits for the verdict.
    fn end(&mut self) -> io::Result<()> {
        self.pipe = None;
        let (status, mut said) = (self.process.wait()?, Vec::new());
        self.log.rewind()?;
        self.log.read_to_end(&mut said)?;
        // It prints only errors, and any of them may have spoilt the file, whatever the status.
        if status.success() && said.is_empty() {
            return Ok(());
        }
        Err(io::Error::other(format!("ffmpeg failed ({status}) {}", String::from_utf8_lossy(&said).trim())))
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// A video in the making. If it is dropped unfinished, nothing is left.
pub struct Video {
    encoder: Encoder,
    draft: Draft,
    path: PathBuf,
}

impl Video {
    /// Adds the next frame: rows of 8-bit sRGB.
    pub fn push(&mut self, mut rows: impl Iterator<Item = impl AsRef<[u8]>>) -> Result<(), WriteError> {
        naming(&self.path, |_| {
            let pipe = self.encoder.pipe.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
            let sent = rows.try_for_each(|row| pipe.write_all(row.as_ref())).and_then(|()| pipe.flush());
            sent.or_else(|_| {
                self.encoder.end().and(Err(io::Error::other("ffmpeg ended before the last frame")))
            })
        })
    }

    /// Waits for ffmpeg, and gives the file its name.
    pub fn finish(mut self) -> Result<(), WriteError> {
        naming(&self.path, |_| {
            self.encoder.end()?;
            if self.draft.path().metadata()?.len() == 0 {
                return Err(io::Error::other("ffmpeg wrote nothing"));
            }
            self.draft.publish()
        })
    }
}
