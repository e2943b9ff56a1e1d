//! `elements render`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use elements_sky::batch::render_frames;
use elements_sky::gpu::{AdapterChoice, Gpu, Timings};
use elements_sky::output::{FilePattern, Writer};
use elements_sky::render::Renderer;
use elements_sky::scene::Scene;
use indicatif::{ProgressBar, ProgressStyle};

use super::Failure;
use super::scene_args::SceneArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  elements render sunset.toml\n  \
    elements render sunset.toml -o sky.exr -o sky.json --set camera.projection=equirect\n  \
    elements render day.toml -o frames/####.png --frames 1-240")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// A .png, .exr or .json file to write; #### or %04d stands for the frame's number
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// The adapter to render on: gpu, cpu, or part of a name from `elements devices`
    #[arg(long, value_name = "NAME")]
    adapter: Option<AdapterChoice>,
    /// Report the time that each kernel takes
    #[arg(long)]
    timings: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let started = Instant::now();
    let (timeline, frames) = args.scene.load()?;
    let files = args.files(&timeline.scene).map_err(Failure::Usage)?;
    if let Some(file) = files.iter().find(|file| frames.len() > 1 && !file.is_numbered()) {
        let (name, count) = (file.path(1), frames.len());
        return Err(Failure::Usage(format!(
            "all {count} frames would be written to {}: put #### in the name, or pick one with --frames",
            name.display()
        )));
    }

    let gpu = Gpu::open(&args.adapter.clone().unwrap_or_default())?;
    if gpu.is_software() && args.adapter.is_none() {
        eprintln!("note: there is no GPU, so the software adapter {} is used", gpu.info().name);
    }
    let writer = Writer::new(&timeline, files.clone(), &gpu.info().name);
    writer.check(frames[0])?;
    let mut renderer = Renderer::new(gpu);
    if args.timings {
        renderer.start_timing();
    }

    let progress =
        if frames.len() > 1 { ProgressBar::new(frames.len() as u64) } else { ProgressBar::hidden() };
    progress.set_style(
        ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {per_sec:.1}, {eta} left")
            .expect("the template is valid"),
    );
    let outcome = render_frames(&mut renderer, &timeline, &frames, &writer, || progress.inc(1));
    progress.finish_and_clear();
    outcome?;

    if args.timings {
        print_timings(&renderer.timings()?, frames.len() as u32, started.elapsed());
    }
    for file in &files {
        let [first, last] = [frames[0], frames[frames.len() - 1]].map(|frame| file.path(frame));
        match frames.len() {
            1 => writeln!(io::stdout(), "{}", first.display())?,
            count => writeln!(io::stdout(), "{} to {} ({count} frames)", first.display(), last.display())?,
        }
    }
    Ok(())
}

impl Args {
    /// The files named on the command line, or else in the scene, or else after the scene.
    fn files(&self, scene: &Scene) -> Result<Vec<FilePattern>, String> {
        let (folder, names) = if self.output.is_empty() {
            (scene.output.folder.as_path(), &scene.output.files)
        } else {
            (Path::new(""), &self.output)
        };
        let stem = self.scene.scene.file_stem().unwrap_or_default().to_string_lossy();
        match (names.is_empty(), &scene.sequence) {
            (false, _) => names.iter().map(|name| FilePattern::new(folder, name)).collect(),
            (true, None) => Ok(vec![FilePattern::plain_png(&stem)]),
            (true, Some(_)) => Ok(vec![FilePattern::new(Path::new(&*stem), Path::new("####.png"))?]),
        }
    }
}

fn print_timings(timings: &Timings, frames: u32, whole: Duration) {
    let per_frame = |name: &str, time: Duration| {
        eprintln!("{name:<36} {:>10.3} ms per frame", (time / frames).as_secs_f64() * 1e3)
    };
    for (kernel, time) in &timings.kernels {
        per_frame(kernel, *time);
    }
    per_frame("all kernels", timings.kernels.values().sum());
    eprintln!("compiling {:.2?}, whole run {whole:.2?}", timings.compiling);
}
