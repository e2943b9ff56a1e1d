//! How far a run has come: a bar in a terminal, and plain lines in a log.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

/// Log lines come this often at first, then at a tenth of the time so far, up to the slowest.
const LINE_GAPS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(60)];

pub struct Progress {
    bar: ProgressBar,
    next_line: Option<Mutex<Instant>>,
}

fn pace(frames_per_s: f64, left: Duration) -> String {
    let decimals = (2.0 - frames_per_s.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{frames_per_s:.decimals$} frames/s, {} left", HumanDuration(left))
}

impl Progress {
    pub fn new(frames: usize) -> Self {
        let bar = if frames > 1 { ProgressBar::new(frames as u64) } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {pace}")
            .expect("the template is valid");
        bar.set_style(style.with_key("pace", |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            _ = out.write_str(&pace(state.per_sec(), state.eta()));
        }));
        let is_logged = frames > 1 && !io::stderr().is_terminal();
        Self { bar, next_line: is_logged.then(|| Mutex::new(Instant::now() + LINE_GAPS[0])) }
    }

    pub fn advance(&self) {
        self.bar.inc(1);
        let next_line = self.next_line.as_ref().and_then(|next| next.try_lock().ok());
        if let Some(mut next) = next_line.filter(|next| Instant::now() >= **next) {
            let (done, all) = (self.bar.position(), self.bar.length().unwrap_or_default());
            say!("{done}/{all} frames, {}", pace(self.bar.per_sec(), self.bar.eta()));
            *next = Instant::now() + (self.bar.elapsed() / 10).clamp(LINE_GAPS[0], LINE_GAPS[1]);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
