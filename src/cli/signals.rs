//! Ctrl-C, a closed terminal or a scheduler's signal ends a run at once, and leaves only whole files.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

const WATCH_EVERY: Duration = Duration::from_millis(20);

/// The others that end a process, less those that it was told to ignore, as by `nohup`.
#[cfg(unix)]
fn other_signals() -> impl Iterator<Item = c_int> {
    use libc::{SIGALRM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
    [SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU, SIGXFSZ].into_iter().filter(|&signal| {
        // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only reads the present one.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction != libc::SIG_IGN
        }
    })
}

#[cfg(not(unix))]
fn other_signals() -> impl Iterator<Item = c_int> {
    std::iter::empty()
}

pub fn stop_cleanly() {
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM].into_iter().chain(other_signals()) {
        signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)
            .expect("these signals can be caught");
    }
    std::thread::spawn(move || {
        while caught.load(Ordering::Relaxed) == 0 {
            std::thread::sleep(WATCH_EVERY);
        }
        crate::output::abandon_unfinished();
        // Dying of the signal tells a shell or a scheduler what happened.
        _ = signal_hook::low_level::emulate_default_handler(caught.load(Ordering::Relaxed) as i32);
    });
}
