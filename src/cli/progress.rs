//! How far a run has come: a bar in a terminal, and plain lines in a log.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

/// Log lines come this often at first, then at a tenth of the time so far, up to the slowest.
const LINE_GAPS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(60)];

/// A lone frame has a bar only once it has taken this long.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Progress(Arc<Shown>);

struct Shown {
    bar: ProgressBar,
    next_line: Option<Mutex<Instant>>,
}

fn pace(frames_per_s: f64, left: Duration) -> String {
    let decimals = (2.0 - frames_per_s.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{frames_per_s:.decimals$} frames/s, {} left", HumanDuration(left))
}

impl Shown {
    /// In a log, if it is time for another line.
    fn log(&self, line: impl FnOnce() -> String) {
        let next_line = self.next_line.as_ref().and_then(|next| next.try_lock().ok());
        if let Some(mut next) = next_line.filter(|next| Instant::now() >= **next) {
            say!("{}/{} frames, {}", self.bar.position(), self.bar.length().unwrap_or_default(), line());
            *next = Instant::now() + (self.bar.elapsed() / 10).clamp(LINE_GAPS[0], LINE_GAPS[1]);
        }
    }
}

impl Progress {
    pub fn new(frames: usize) -> Self {
        let target = if frames > 1 { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
        let bar = ProgressBar::with_draw_target(Some(frames as u64), target);
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames{pace}{msg}")
            .expect("the template is valid");
        bar.set_style(style.with_key("pace", |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            if state.pos() > 0 {
                _ = write!(out, ", {}", pace(state.per_sec(), state.eta()));
            }
        }));
        let next_line = (!io::stderr().is_terminal()).then(|| Mutex::new(Instant::now() + LINE_GAPS[0]));
        Self(Arc::new(Shown { bar, next_line }))
    }

    pub fn advance(&self) {
        let Shown { bar, .. } = &*self.0;
        bar.inc(1);
        if bar.length() > Some(1) {
            self.0.log(|| pace(bar.per_sec(), bar.eta()));
        }
    }

    /// Shows what share of the next frame's paths has been traced.
    pub fn tracing_watcher(&self) -> impl Fn(f64) + Send + Sync + 'static {
        let shown = self.0.clone();
        move |share| {
            let text = format!("{:.0}% of the next one's paths", 100.0 * share);
            if shown.bar.is_hidden() && shown.bar.elapsed() > PATIENCE {
                shown.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            shown.bar.set_message(format!(", {text}"));
            shown.log(|| text);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.bar.finish_and_clear();
    }
}
