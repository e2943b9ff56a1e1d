//! `elements devices`.

use std::io::{self, Write};

use super::Failure;

pub fn run() -> Result<(), Failure> {
    for adapter in elements_sky::gpu::adapters()? {
        let info = adapter.get_info();
        writeln!(
            io::stdout(),
            "{} ({:?}, {}, {})",
            info.name,
            info.device_type,
            info.backend,
            info.driver_info
        )?;
    }
    Ok(())
}
