//! `elements devices`.

use std::io::{self, Write};

use super::Failure;

pub fn run() -> Result<(), Failure> {
    for (number, adapter) in (0..).zip(crate::gpu::adapters()?) {
        let info = adapter.get_info();
        writeln!(
            io::stdout(),
            "{number}: {} ({:?}, {}, {})",
            info.name,
            info.device_type,
            info.backend,
            info.driver_info
        )?;
    }
    Ok(())
}
