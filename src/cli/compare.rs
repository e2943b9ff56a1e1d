//! `elements compare`.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::compare::{DEFAULT_THRESHOLD, Difference, Sameness};
use crate::output::{Format, check_places};
use serde_json::json;

use super::Failure;

#[derive(clap::Args)]
pub struct Threshold {
    /// The mean difference that still passes; the limit on the worst spot scales with it
    #[arg(long, value_name = "X", default_value_t = DEFAULT_THRESHOLD, value_parser = parse_threshold)]
    pub threshold: f32,
}

fn parse_threshold(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  elements compare old.png new.png --diff heat.png\n  \
    elements compare old.exr new.exr --json")]
pub struct Args {
    /// The reference, a .png, .exr or .json file
    #[arg(value_name = "A")]
    reference: PathBuf,
    /// The image to test, in the same format
    #[arg(value_name = "B")]
    test: PathBuf,
    #[command(flatten)]
    limit: Threshold,
    /// A .png file for the heat map
    #[arg(long, value_name = "FILE")]
    diff: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    if let Some(path) = args.diff.as_ref().filter(|path| Format::of(path) != Some(Format::Png)) {
        return Err(Failure::Usage(format!(
            "the heat map is a PNG file, so {} must end in .png",
            path.display()
        )));
    }
    check_places(args.diff.iter().cloned(), &[args.reference.clone(), args.test.clone()])
        .map_err(Failure::Usage)?;
    let (difference, threshold) =
        (Difference::of_files(&args.reference, &args.test, Sameness::Light)?, args.limit.threshold);
    if let Some((path, look)) = args.diff.as_ref().zip(difference.look.as_ref()) {
        look.heat_map()?.write(path)?;
    }
    let (has_passed, summary) = (difference.score() <= threshold, difference.summary(threshold));
    let printed = if args.json {
        let (mean, worst_spot) = difference.look.map(|look| (look.mean, look.worst_spot)).unzip();
        json!({ "passed": has_passed, "mean": mean, "worst_spot": worst_spot, "summary": summary })
            .to_string()
    } else {
        format!("{}: {summary}", if has_passed { "same" } else { "different" })
    };
    let printing = writeln!(io::stdout(), "{printed}");
    if has_passed { Ok(printing?) } else { Err(Failure::Different) }
}
