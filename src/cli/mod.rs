//! The command line: the only place that prints.

mod devices;
mod info;
mod render;
mod scene_args;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use elements_sky::batch::BatchError;
use elements_sky::gpu::GpuError;
use elements_sky::output::WriteError;
use elements_sky::scene::SceneError;

/// Renders sky and water for any date and place, in physical units.
#[derive(Parser)]
#[command(name = "elements", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Render a scene to PNG, EXR or JSON files
    Render(render::Args),
    /// Check a scene and print its time, bodies, events and exposure; needs no GPU
    Info(info::Args),
    /// List the adapters that can render, fastest first
    Devices,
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
    #[error("cannot print: {0}")]
    Print(#[from] io::Error),
}

pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Render(args) => render::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Devices => devices::run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(Failure::Print(cause)) if cause.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("error: {failure}");
            ExitCode::from(if matches!(failure, Failure::Usage(_) | Failure::Scene(_)) { 2 } else { 3 })
        }
    }
}
