//! The `elements` command.

fn main() -> std::process::ExitCode {
    if std::env::var_os("MESA_VK_DEVICE_SELECT").is_none() {
        // Mesa's layer for picking a device looks for a display, and prints errors if there is none.
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    elements_sky::cli::run()
}
