//! `elements golden`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::batch::render_frames;
use crate::compare::{Case, CompareError, Difference, Outcome, Report, Sameness};
use crate::frame::Timeline;
use crate::output::{FilePattern, Format, Stamp, Writer, check_places, copy_file, resolved};
use crate::render::Renderer;
use crate::scene::Script;
use walkdir::WalkDir;

use super::Failure;
use super::adapter_args::AdapterArgs;
use super::compare::Threshold;
use super::scene_args::Overrides;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Action {
    /// Fail if a file differs from its golden or has none, or if a golden has no scene
    Check,
    /// Write each golden that is missing or not the same
    Update,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  elements golden update scenes golden --size 256x144\n  \
    elements golden check scenes golden --size 256x144 --report report")]
pub struct Args {
    action: Action,
    /// A folder of scenes. A sequence is tested by its middle frame
    scenes: PathBuf,
    /// A folder with a PNG file for each scene, and the EXR and JSON files that it writes
    golden: PathBuf,
    /// A folder for index.html and junit.xml
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    #[command(flatten)]
    limit: Threshold,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    adapter: AdapterArgs,
}

const EXTENSIONS: [&str; 3] = ["png", "exr", "json"];

/// The files with an extension in a folder and those under it, as paths within it. Hidden ones are left out.
fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>, walkdir::Error> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let shown = walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let paths: Vec<PathBuf> =
        shown.map(|entry| Ok(entry?.into_path())).collect::<Result<_, walkdir::Error>>()?;
    let is_wanted = |path: &&PathBuf| {
        path.is_file() && path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
    };
    Ok(paths
        .iter()
        .filter(is_wanted)
        .filter_map(|path| Some(path.strip_prefix(folder).ok()?.to_owned()))
        .collect())
}

/// A scene's picture is always held, and its other files if it writes them.
fn held_extensions(script: &Script) -> Vec<&'static str> {
    let written: Vec<_> = script.first().output.files.iter().map(|name| Format::of(name)).collect();
    let is_held = |extension: &&str| {
        let format = Format::of(&Path::new("golden").with_extension(extension));
        format == Some(Format::Png) || written.contains(&format)
    };
    EXTENSIONS.into_iter().filter(is_held).collect()
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let report = args.report.as_deref().map(Report);
    let write = |cases: &[Case]| report.as_ref().map_or(Ok(()), |report| report.write(cases));
    let unfinished = |why: String| [Case::bare("elements golden".into(), Outcome::Unfinished, why)];
    // However this run ends, the report of the last one does not stay.
    write(&unfinished("it was stopped before its end".into()))?;
    let cases = args.cases().inspect_err(|failure| _ = write(&unfinished(failure.to_string())))?;
    write(&cases)?;
    if let Some(report) = &report {
        note!("the report is {}", report.page().display());
    }
    match args.action == Action::Check && cases.iter().any(|case| case.outcome != Outcome::Passed) {
        true => Err(Failure::Different),
        false => Ok(()),
    }
}

fn print(word: &str, case: &Case) {
    // The verdict must stand even if the reader has gone.
    _ = writeln!(io::stdout(), "{word:<8}{}: {}", case.name.escape_debug(), case.summary);
}

impl Args {
    fn cases(&self) -> Result<Vec<Case>, Failure> {
        let names = files_in(&self.scenes, "toml").map_err(|cause| Failure::Usage(cause.to_string()))?;
        if names.is_empty() {
            let message = format!("{} is not a folder that holds .toml scenes", self.scenes.display());
            return Err(Failure::Usage(message));
        }
        // Every scene is checked before any is rendered, and read again then, so that only one is held at a time.
        let load = |name: &PathBuf| Script::load(&self.scenes.join(name), &self.overrides.settings());
        let (mut goldens, mut others) = (Vec::new(), Vec::new());
        for name in &names {
            let script = load(name)?;
            goldens.extend(
                held_extensions(&script)
                    .iter()
                    .map(|extension| self.golden.join(name).with_extension(extension)),
            );
            others.extend(script.inputs());
        }
        check_places(goldens.iter().cloned(), &others).map_err(Failure::Usage)?;

        let mut renderer = Renderer::new(self.adapter.open()?);
        let test = |name: &PathBuf| self.test(name, load(name)?, &mut renderer);
        let mut cases: Vec<Case> = names.iter().map(test).collect::<Result<_, _>>()?;
        let known: HashSet<PathBuf> = goldens.iter().chain(&others).map(|path| resolved(path)).collect();
        for name in
            EXTENSIONS.iter().flat_map(|extension| files_in(&self.golden, extension).unwrap_or_default())
        {
            let path = self.golden.join(&name);
            // A folder of goldens may hold other JSON files, such as a schema.
            if !known.contains(&resolved(&path))
                && (Format::of(&path) != Some(Format::Json) || Stamp::of_json(&path).is_some())
            {
                let summary = "no scene writes it; delete it if that is meant".into();
                cases.push(Case::bare(name.display().to_string(), Outcome::Orphaned, summary));
                print(Outcome::Orphaned.word(), &cases[cases.len() - 1]);
            }
        }
        Ok(cases)
    }

    /// Renders one scene as `render` would, and holds each file against its golden.
    fn test(&self, name: &Path, script: Script, renderer: &mut Renderer) -> Result<Case, Failure> {
        let scratch = tempfile::tempdir().map_err(Failure::Scratch)?;
        let (extensions, frame) = (held_extensions(&script), script.first().middle_frame());
        let pair = |extension: &str| {
            [self.golden.join(name), scratch.path().join("new")].map(|path| path.with_extension(extension))
        };
        let pattern =
            |extension: &&str| FilePattern::new(scratch.path(), &Path::new("new").with_extension(extension));
        let files: Vec<_> =
            extensions.iter().map(pattern).collect::<Result<_, _>>().map_err(Failure::Usage)?;
        let timeline = Timeline::new(script);
        render_frames(renderer, &timeline, &[frame], &Writer::new(&timeline, &files), Vec::new(), || {})?;

        let [golden_png, new_png] = pair("png");
        let mut case =
            Case::bare(name.with_extension("").display().to_string(), Outcome::Passed, String::new());
        if self.report.is_some() {
            [case.golden, case.new] = [&golden_png, &new_png].map(|path| std::fs::read(path).ok());
        }
        // Version 0.1 kept a PNG file alone.
        let is_png_alone =
            golden_png.is_file() && Stamp::of_png(&golden_png).is_none_or(|stamp| stamp.series.is_none());
        let (mut summaries, mut is_written) = (Vec::new(), false);
        for extension in &extensions {
            let [golden, new] = pair(extension);
            if self.action == Action::Check && is_png_alone && !golden.exists() {
                note!(
                    "{} is not there, so that file is not checked; `golden update` adds it",
                    golden.display()
                );
                continue;
            }
            let (is_same, summary) = self.judge(&golden, &new, &mut case)?;
            summaries.push(if extensions.len() > 1 { format!("{extension}: {summary}") } else { summary });
            if self.action == Action::Update && (!is_same || (is_png_alone && extensions.len() > 1)) {
                copy_file(&new, &golden)?;
                is_written = true;
            }
        }
        case.summary = summaries.join(". ");
        match (self.action, is_written) {
            (Action::Check, _) => print(case.outcome.word(), &case),
            (Action::Update, true) => print("written", &case),
            (Action::Update, false) => print("kept", &case),
        }
        Ok(case)
    }

    /// Adds one file's verdict to a case. Returns whether it is just the same, and its summary.
    fn judge(&self, golden: &Path, new: &Path, case: &mut Case) -> Result<(bool, String), CompareError> {
        let threshold = self.limit.threshold;
        let (outcome, score, summary) = match Difference::of_files(golden, new, Sameness::Encoding) {
            Ok(difference) => {
                let score = difference.score();
                let is_shown =
                    self.report.is_some() && (case.heat_map.is_none() || score > case.score.max(threshold));
                if let Some(look) = difference.look.as_ref().filter(|_| is_shown) {
                    case.heat_map = Some(look.heat_map()?.encode());
                }
                (
                    if score <= threshold { Outcome::Passed } else { Outcome::Differs },
                    score,
                    difference.summary(threshold),
                )
            }
            Err(CompareError::Unreadable(..)) if self.action == Action::Update && !golden.exists() => {
                (Outcome::Missing, 1.0, "new".into())
            }
            Err(error @ CompareError::Unreadable(..)) => (Outcome::Missing, 1.0, error.to_string()),
            Err(error) => (Outcome::Differs, 1.0, error.to_string()),
        };
        (case.outcome, case.score) = (case.outcome.max(outcome), case.score.max(score));
        Ok((score == 0.0, summary))
    }
}
