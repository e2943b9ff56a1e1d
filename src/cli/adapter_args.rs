//! The arguments of every command that renders.

use crate::gpu::{AdapterChoice, Gpu, GpuError};

#[derive(clap::Args)]
pub struct AdapterArgs {
    /// The adapter to render on: gpu, cpu, or a number or part of a name from `elements devices`
    #[arg(long, value_name = "NAME")]
    adapter: Option<AdapterChoice>,
}

impl AdapterArgs {
    pub fn open(&self) -> Result<Gpu, GpuError> {
        let gpu = Gpu::open(&self.adapter.clone().unwrap_or_default())?;
        if gpu.is_software() && self.adapter.is_none() {
            note!("there is no GPU, so the software adapter {} is used", gpu.info().name);
        }
        Ok(gpu)
    }
}
