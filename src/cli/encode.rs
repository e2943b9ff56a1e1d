//! `elements encode`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::batch::{FrameRange, Series, join_into_sheet, join_into_video};
use crate::output::{Extent, Ffmpeg, FilePattern, Format, check_places};
use crate::scene::{FPS_RANGE, MAX_FRAMES};

use super::Failure;
use super::progress::Progress;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  elements encode frames/####.png -o day.mp4\n  \
    elements encode frames -o sheet.png")]
pub struct Args {
    /// Numbered PNG files, as in frames/####.png, or a folder that holds one such series
    #[arg(value_name = "FRAMES")]
    source: PathBuf,
    /// An .mp4 video, or a .png contact sheet
    #[arg(short, long, value_name = "FILE", required = true)]
    output: Vec<PathBuf>,
    /// Frames per second; by default the scene's own
    #[arg(long, value_parser = parse_fps)]
    fps: Option<f64>,
    /// Only these frames, as in 1-240 or 1-999x2
    #[arg(long, value_name = "RANGE")]
    frames: Option<FrameRange>,
    /// Join the files even if they are from different renders, or only a part of one
    #[arg(long)]
    mixed: bool,
}

fn parse_fps(text: &str) -> Result<f64, String> {
    let fps = text.parse().ok().filter(|fps| FPS_RANGE.contains(fps));
    fps.ok_or_else(|| format!("expected a number from {} to {}", FPS_RANGE.start(), FPS_RANGE.end()))
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let pngs = args.pattern().map_err(Failure::Usage)?;
    let found = pngs.existing_frames();
    let frames = args.choose_frames(&pngs, &found).map_err(Failure::Usage)?;
    let inputs: Vec<PathBuf> = found.iter().map(|&frame| pngs.path(frame)).collect();
    check_places(args.output.iter().cloned(), &inputs).map_err(Failure::Usage)?;
    let extent = args
        .check_series(&Series::read(&pngs, &frames), frames.len() < found.len())
        .map_err(Failure::Usage)?;
    let ffmpeg_for = |path: &PathBuf| match Format::of(path) {
        Some(Format::Mp4) => match Ffmpeg::find(path)? {
            ffmpeg if ffmpeg.would_lose_frames(path, extent) => Err(Failure::part_over_whole(path)),
            ffmpeg => Ok(Some(ffmpeg)),
        },
        Some(Format::Png) => Ok(None),
        _ => Err(Failure::Usage(format!(
            "{} must end in .mp4 for a video, or .png for a contact sheet",
            path.display()
        ))),
    };
    let encoders: Vec<_> = args.output.iter().map(ffmpeg_for).collect::<Result<_, _>>()?;
    for (path, ffmpeg) in args.output.iter().zip(encoders) {
        match ffmpeg {
            Some(ffmpeg) => {
                let progress = Progress::new(frames.len());
                join_into_video(&pngs, &frames, (&ffmpeg, path, extent), args.fps, || progress.advance())?;
            }
            None => join_into_sheet(&pngs, &frames)?.write(path)?,
        }
    }
    Ok(args.output.iter().try_for_each(|path| writeln!(io::stdout(), "{}", path.display()))?)
}

impl Args {
    fn pattern(&self) -> Result<FilePattern, String> {
        let pngs = match self.source.is_dir() || self.source.extension().is_none() {
            true => FilePattern::series_in(&self.source)?,
            false => FilePattern::new(Path::new(""), &self.source)?,
        };
        if pngs.format != Format::Png || !pngs.is_numbered() {
            return Err(format!(
                "{} is neither a folder nor numbered PNG files, as in frames/####.png",
                self.source.display()
            ));
        }
        Ok(pngs)
    }

    fn choose_frames(&self, pngs: &FilePattern, found: &[u32]) -> Result<Vec<u32>, String> {
        let (Some(&first), Some(&last)) = (found.first(), found.last()) else {
            return Err(format!("there are no frames such as {}", pngs.path(1).display()));
        };
        let frames = match &self.frames {
            Some(range) => range.frames(MAX_FRAMES)?,
            None => (first..=last).take(found.len() + 1).collect(),
        };
        if let Some(&missing) = frames.iter().find(|frame| found.binary_search(frame).is_err()) {
            return Err(format!(
                "frame {missing} is missing: there is no {}. Render it with --resume, or choose frames with --frames",
                pngs.path(missing).display()
            ));
        }
        Ok(frames)
    }

    fn check_series(&self, series: &Series, leaves_files_out: bool) -> Result<Extent, String> {
        let shortfall = series.shortfall();
        let fault = series.seam().or(shortfall.clone().filter(|_| self.frames.is_none()));
        if let Some(fault) = fault.filter(|_| !self.mixed) {
            return Err(format!(
                "{fault}. Render the scene with --resume, choose frames with --frames, or join them as they are with --mixed"
            ));
        }
        let is_part = shortfall.is_some() || (leaves_files_out && !series.is_stamped());
        Ok(if is_part { Extent::Part } else { Extent::Whole })
    }
}
