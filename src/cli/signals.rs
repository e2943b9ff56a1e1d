//! Ctrl-C and SIGTERM end a run at once, and leave only whole files.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

const WATCH_EVERY: Duration = Duration::from_millis(20);

pub fn stop_cleanly() {
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)
            .expect("these signals can be caught");
    }
    std::thread::spawn(move || {
        while caught.load(Ordering::Relaxed) == 0 {
            std::thread::sleep(WATCH_EVERY);
        }
        elements_sky::output::abandon_unfinished();
        // Dying of the signal tells a shell or a scheduler what happened.
        _ = signal_hook::low_level::emulate_default_handler(caught.load(Ordering::Relaxed) as i32);
    });
}
