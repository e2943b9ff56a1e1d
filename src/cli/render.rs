//! `elements render`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::batch::wedge::Wedge;
use crate::batch::{BatchError, Chunk, Stages, join_into_video, render_frames};
use crate::frame::Timeline;
use crate::gpu::Timings;
use crate::output::{Extent, Ffmpeg, FilePattern, Format, Video, Writer, check_places};
use crate::render::Renderer;
use crate::scene::Scene;

use super::Failure;
use super::adapter_args::AdapterArgs;
use super::progress::Progress;
use super::scene_args::SceneArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  elements render sunset.toml\n  \
    elements render sunset.toml -o sky.exr -o sky.json --set 'camera={projection=\"equirect\"}'\n  \
    elements render day.toml -o frames/####.png --frames 1-10\n  \
    elements render day.toml -o frames/####.png -o day.mp4 --resume\n  \
    elements render sunset.toml --wedge seed=1,2 --wedge exposure.compensation_ev=-1..1")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// A .png, .exr, .json or .mp4 file to write; #### or %04d stands for the frame's number
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Render each value, as in seed=1..12 or weather.sun=clear,edge, onto one labelled sheet; repeat it to combine keys
    #[arg(long, value_name = "KEY=VALUES", conflicts_with_all = ["chunk", "resume", "timings"])]
    wedge: Vec<Wedge>,
    /// Only the Ith of N equal runs of the frames, as in 3/8
    #[arg(long, value_name = "I/N")]
    chunk: Option<Chunk>,
    /// Keep good frames, and render those that are missing, damaged or stale
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    adapter: AdapterArgs,
    /// Report where the time goes
    #[arg(long)]
    timings: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    if !args.wedge.is_empty() {
        return super::wedge::run(&args.scene, &args.wedge, &args.output, &args.adapter);
    }
    let started = Instant::now();
    let (timeline, asked) = args.scene.load()?;
    let scene = timeline.script.first();
    let mut files = args.files(scene).map_err(Failure::Usage)?;
    args.check_names(&files, asked.len()).map_err(Failure::Usage)?;
    let frames = args.chunk.map_or(&asked[..], |chunk| chunk.of(&asked));
    let Some(&first) = frames.first() else {
        note!("this chunk has no frames: there are only {} in all", asked.len());
        return Ok(());
    };
    check_places(paths(&files, frames, scene.frame_count()), &timeline.script.inputs())
        .map_err(Failure::Usage)?;
    let extent = if frames.len() == scene.frame_count() as usize { Extent::Whole } else { Extent::Part };
    let videos = videos(&mut files, extent)?;

    let writer = Writer::new(&timeline, &files);
    let pngs = files.iter().find(|file| file.format == Format::Png);
    if args.resume && (videos.is_empty() || pngs.is_some()) {
        let unfinished = writer.unfinished(frames);
        note!("{} of {} frames are kept", frames.len() - unfinished.len(), frames.len());
        if !unfinished.is_empty() {
            args.render(&timeline, &unfinished, &writer, Vec::new(), started)?;
        }
        for ((ffmpeg, path), pngs) in videos.iter().zip(pngs.into_iter().cycle()) {
            let progress = Progress::new(frames.len());
            join_into_video(pngs, frames, (ffmpeg, path, extent), None, || progress.advance())?;
        }
    } else {
        if args.resume {
            note!("a video can be resumed only from PNG frames, so all frames are rendered");
        }
        let videos =
            videos.iter().map(|(ffmpeg, path)| ffmpeg.start(path, scene.output.size, scene.fps(), extent));
        args.render(&timeline, frames, &writer, videos.collect::<Result<_, _>>()?, started)?;
    }

    for file in &files {
        let [first, last] = [first, frames[frames.len() - 1]].map(|frame| file.path(frame));
        match first == last {
            true => writeln!(io::stdout(), "{}", first.display())?,
            false => {
                writeln!(io::stdout(), "{} to {} ({} frames)", first.display(), last.display(), frames.len())?
            }
        }
    }
    Ok(())
}

/// All that must not meet: this run's files, and those of other runs' frames where two names could give one file.
fn paths<'a>(files: &'a [FilePattern], frames: &'a [u32], count: u32) -> impl Iterator<Item = PathBuf> + 'a {
    files.iter().flat_map(move |file| {
        let has_rival = files.iter().any(|other| other != file && other.format == file.format);
        let numbers = match (file.is_numbered(), has_rival) {
            (false, _) => vec![1],
            (true, false) => frames.to_vec(),
            (true, true) => (1..=count).collect(),
        };
        numbers.into_iter().map(|frame| file.path(frame))
    })
}

/// The videos to make. One that has more than this run would give it is taken out of `files`.
fn videos(files: &mut Vec<FilePattern>, extent: Extent) -> Result<Vec<(Ffmpeg, PathBuf)>, Failure> {
    let mut videos = Vec::new();
    for file in files.clone().into_iter().filter(|file| file.format == Format::Mp4) {
        let path = file.path(1);
        let ffmpeg = Ffmpeg::find(&path)?;
        if !ffmpeg.would_lose_frames(&path, extent) {
            videos.push((ffmpeg, path));
            continue;
        }
        files.retain(|other| *other != file);
        if files.is_empty() {
            return Err(Failure::part_over_whole(&path));
        }
        note!(
            "{} is left as it is, as these are only some of its frames. Run with --resume and without --frames to make it again",
            path.display()
        );
    }
    Ok(videos)
}

impl Args {
    fn render(
        &self,
        timeline: &Timeline,
        frames: &[u32],
        writer: &Writer,
        videos: Vec<Video>,
        started: Instant,
    ) -> Result<(), Failure> {
        let gpu = self.adapter.open()?;
        writer.check(frames[0]).map_err(|cause| BatchError::File(frames[0], cause))?;
        let mut renderer = Renderer::new(gpu);
        if self.timings {
            renderer.start_timing();
        }
        let progress = Progress::new(frames.len());
        renderer.watch_tracing(progress.tracing_watcher());
        let start_up = started.elapsed();
        let stages = render_frames(&mut renderer, timeline, frames, writer, videos, || progress.advance())?;
        drop(progress);
        if self.timings {
            print_timings(&renderer.timings()?, stages, frames.len() as u32, [start_up, started.elapsed()]);
        }
        Ok(())
    }

    /// `count` is that of all chunks' frames, which must not overwrite each other either.
    fn check_names(&self, files: &[FilePattern], count: usize) -> Result<(), String> {
        files.iter().try_for_each(|file| {
            let name = file.path(1).display().to_string();
            match (file.format, file.is_numbered()) {
                (Format::Mp4, true) => Err(format!("a video is one file, so its name takes no frame number: {name}")),
                (Format::Mp4, _) if self.chunk.is_some() => Err(format!(
                    "each chunk would overwrite {name}: write frames with -o frames/####.png, and join them with `elements encode`"
                )),
                (Format::Mp4, _) => Ok(()),
                (_, false) if count > 1 => Err(format!(
                    "all {count} frames would be written to {name}: put #### in the name, or pick one with --frames"
                )),
                _ => Ok(()),
            }
        })
    }

    /// The files named on the command line, or else in the scene, or else after the scene.
    fn files(&self, scene: &Scene) -> Result<Vec<FilePattern>, String> {
        let (folder, names) = if self.output.is_empty() {
            (scene.output.folder.as_path(), &scene.output.files)
        } else {
            (Path::new(""), &self.output)
        };
        let stem = self.scene.scene.file_stem().unwrap_or_default().to_string_lossy();
        match (names.is_empty(), &scene.sequence) {
            (false, _) => {
                let once = names.iter().enumerate().filter(|&(place, name)| !names[..place].contains(name));
                once.map(|(_, name)| FilePattern::new(folder, name)).collect()
            }
            (true, None) => Ok(vec![FilePattern::plain_png(&stem)]),
            (true, Some(_)) => Ok(vec![FilePattern::new(Path::new(&*stem), Path::new("####.png"))?]),
        }
    }
}

fn print_timings(timings: &Timings, stages: Stages, frames: u32, [start_up, whole]: [Duration; 2]) {
    let per_frame = |name: &str, time: Duration| {
        say!("{name:<36} {:>10.3} ms per frame", (time / frames).as_secs_f64() * 1e3)
    };
    for (kernel, time) in &timings.kernels {
        per_frame(kernel, *time);
    }
    per_frame("all kernels", timings.kernels.values().sum());
    for (stage, time) in stages.times() {
        per_frame(&format!("host: {stage}"), time);
    }
    say!("start-up {start_up:.2?}, waiting for compiles {:.2?}, whole run {whole:.2?}", timings.compiling);
}
