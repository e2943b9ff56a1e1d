//! The command line: the only place that prints.

/// A line on stderr. A log that cannot be written to must not end a command.
macro_rules! say {
    ($($text:tt)*) => {
        _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("{}\n", format!($($text)*)))
    };
}

macro_rules! note {
    ($($text:tt)*) => {
        say!("note: {}", format_args!($($text)*))
    };
}

mod adapter_args;
mod compare;
mod devices;
mod encode;
mod golden;
mod info;
mod init;
mod licenses;
mod progress;
mod render;
mod sample_cloud;
mod scene_args;
mod signals;
mod wedge;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use crate::batch::BatchError;
use crate::compare::CompareError;
use crate::gpu::GpuError;
use crate::output::WriteError;
use crate::scene::SceneError;
use clap::{CommandFactory, Parser, Subcommand};

/// Renders sky and water for any date and place, in physical units.
#[derive(Parser)]
#[command(name = "elements", version)]
#[command(after_help = "Examples:\n  elements init > sunset.toml\n  elements render sunset.toml\n  \
    elements render --help")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Render a scene to PNG, EXR, JSON or MP4 files
    Render(render::Args),
    /// Check a scene and print its time, bodies, events and exposure; needs no GPU
    Info(info::Args),
    /// Join finished frames into a video or a contact sheet
    Encode(encode::Args),
    /// Measure how different two images are
    Compare(compare::Args),
    /// Render a folder of scenes against a folder of golden images
    Golden(golden::Args),
    /// Print a commented scene to start from
    #[command(after_help = "Example:\n  elements init hdri > sky.toml")]
    Init {
        #[arg(default_value = "sunset", ignore_case = true)]
        preset: init::Preset,
    },
    /// Print the JSON Schema of a scene, for an editor
    #[command(after_help = "Example:\n  elements schema > elements.schema.json")]
    Schema {
        /// Print a table of the keys instead
        #[arg(long)]
        markdown: bool,
    },
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(elements completions bash)")]
    Completions { shell: clap_complete::Shell },
    /// List the adapters that can render, fastest first
    #[command(after_help = "Example:\n  elements devices")]
    Devices,
    /// Print the program's licence, and the credits and terms of the data in it
    #[command(after_help = "Example:\n  elements licenses", alias = "licences")]
    Licenses,
    /// Print examples of the light in a cloud, as raw floats
    #[command(hide = true)]
    SampleCloud(sample_cloud::Args),
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error(transparent)]
    Device(#[from] GpuError),
    #[error(transparent)]
    File(#[from] WriteError),
    #[error(transparent)]
    Batch(#[from] BatchError),
    #[error(transparent)]
    Compare(#[from] CompareError),
    #[error("cannot make a temporary folder: {0}")]
    Scratch(io::Error),
    #[error("the images differ")]
    Different,
    #[error("cannot print: {0}")]
    Print(#[from] io::Error),
}

impl Failure {
    fn part_over_whole(video: &std::path::Path) -> Self {
        let advice = "write them to another name, or delete it first";
        Self::Usage(format!(
            "some of a sequence's frames would replace the whole video {}; {advice}",
            video.display()
        ))
    }
}

fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    Ok(io::stdout().write_all(text.as_ref())?)
}

/// The library turns wgpu's panic over a lost device into an error, which says it better.
fn hush_lost_devices() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic
            .payload()
            .downcast_ref::<String>()
            .is_some_and(|said| said.starts_with("Error in Device::poll"))
        {
            usual(panic);
        }
    }));
}

/// Runs the command that the process was given, and returns its exit status.
pub fn run() -> ExitCode {
    hush_lost_devices();
    signals::stop_cleanly();
    let outcome = match Cli::parse().command {
        Command::Render(args) => render::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Encode(args) => encode::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Golden(args) => golden::run(&args),
        Command::Init { preset } => print(preset.text()),
        Command::Schema { markdown: true } => print(crate::scene::key_reference()),
        Command::Schema { markdown: false } => print(format!("{:#}\n", crate::scene::schema())),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "elements", &mut script);
            print(script)
        }
        Command::SampleCloud(args) => sample_cloud::run(&args),
        Command::Devices => devices::run(),
        Command::Licenses => print(licenses::text()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(Failure::Print(cause)) if cause.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(Failure::Different) => ExitCode::FAILURE,
        Err(failure) => {
            say!("error: {failure}");
            let is_bad_input = matches!(
                failure,
                Failure::Usage(_)
                    | Failure::Scene(_)
                    | Failure::Compare(_)
                    | Failure::Batch(BatchError::Unusable(..) | BatchError::Input(..))
            );
            ExitCode::from(if is_bad_input { 2 } else { 3 })
        }
    }
}
