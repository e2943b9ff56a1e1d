//! Finding an adapter and opening it.

use std::convert::Infallible;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use wgpu::{AdapterInfo, DeviceType, Features};

use super::visible;

/// A failure of the graphics device or its driver.
#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    /// The machine has no usable adapter at all.
    #[error(
        "no graphics adapter was found. Without a GPU, install Mesa's software Vulkan driver:\n  \
         Debian, Ubuntu: sudo apt-get install mesa-vulkan-drivers libvulkan1\n  \
         Fedora: sudo dnf install mesa-vulkan-drivers vulkan-loader\n  \
         Arch: sudo pacman -S vulkan-swrast vulkan-icd-loader"
    )]
    NoAdapter,
    /// It has some, and may use none.
    #[error("CUDA_VISIBLE_DEVICES hides every GPU, and there is no software adapter")]
    AllHidden,
    /// None of the machine's adapters is the one asked for.
    #[error("no adapter matches `{wanted}`; this machine has: {present}")]
    NoSuchAdapter {
        /// What was asked for.
        wanted: String,
        /// The names of those that there are.
        present: String,
    },
    /// The device refused some work, or was lost.
    #[error("the graphics device failed: {0}")]
    Device(String),
}

impl GpuError {
    pub(super) fn device(cause: impl ToString) -> Self {
        Self::Device(cause.to_string())
    }
}

/// Which adapter to use: `gpu`, `cpu`, its number in [`adapters`], or part of a name. The default is the fastest.
#[derive(Clone, Debug, Default)]
pub struct AdapterChoice(String);

impl FromStr for AdapterChoice {
    type Err = Infallible;
    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self(text.to_lowercase()))
    }
}

impl AdapterChoice {
    /// Among adapters that are listed fastest first.
    fn pick(&self, adapters: &[AdapterInfo]) -> Option<usize> {
        let allows = |info: &AdapterInfo| match self.0.as_str() {
            "gpu" => info.device_type != DeviceType::Cpu,
            "cpu" => info.device_type == DeviceType::Cpu,
            name => info.name.to_lowercase().contains(name),
        };
        match self.0.parse::<usize>() {
            // Longer numbers are parts of names, such as 4090.
            Ok(number) if self.0.len() == 1 || number < adapters.len() => {
                (number < adapters.len()).then_some(number)
            }
            _ => adapters.iter().position(allows),
        }
    }
}

/// The adapters that can render, fastest first, less those that `CUDA_VISIBLE_DEVICES` hides.
pub fn adapters() -> Result<Vec<wgpu::Adapter>, GpuError> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
    adapters.retain(|adapter| adapter.features().contains(Features::FLOAT32_FILTERABLE));
    adapters.sort_by_cached_key(|adapter| adapter.get_info().device_pci_bus_id);
    let count = adapters.len();
    if let Ok(list) = std::env::var("CUDA_VISIBLE_DEVICES") {
        adapters = visible::among(adapters, &list, visible::Identity::of);
    }
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    match (adapters.is_empty(), count) {
        (false, _) => Ok(adapters),
        (true, 0) => Err(GpuError::NoAdapter),
        (true, _) => Err(GpuError::AllHidden),
    }
}

/// An open device.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    info: AdapterInfo,
    /// wgpu reports errors through callbacks. The first one fails every later readback.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the fastest adapter that `choice` allows.
    pub fn open(choice: &AdapterChoice) -> Result<Self, GpuError> {
        let adapters = adapters()?;
        let infos: Vec<AdapterInfo> = adapters.iter().map(wgpu::Adapter::get_info).collect();
        let adapter = &adapters[choice.pick(&infos).ok_or_else(|| {
            let names: Vec<_> =
                (0..).zip(&infos).map(|(number, info)| format!("{number}: {}", info.name)).collect();
            GpuError::NoSuchAdapter { wanted: choice.0.clone(), present: names.join(", ") }
        })?];
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: Features::FLOAT32_FILTERABLE
                | (adapter.features() & Features::TIMESTAMP_QUERY),
            // WebGPU's defaults, which nearly every adapter has; but wide images need wide textures.
            required_limits: wgpu::Limits::default()
                .or_worse_values_from(&adapter.limits())
                .using_resolution(adapter.limits()),
            ..Default::default()
        });
        let (device, queue) = pollster::block_on(request).map_err(GpuError::device)?;
        let failure = Arc::new(OnceLock::new());
        let (refused, lost) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = refused.set(error.to_string())));
        device.set_device_lost_callback(move |_, message| _ = lost.set(format!("it was lost: {message}")));
        Ok(Self { device, queue, info: adapter.get_info(), failure })
    }

    /// The adapter's name and driver.
    pub(crate) fn info(&self) -> &AdapterInfo {
        &self.info
    }

    /// Whether the adapter runs on the CPU.
    pub(crate) fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    #[cfg(test)]
    pub(crate) fn lose(&self) {
        self.device.destroy();
    }

    pub(super) fn check(&self) -> Result<(), GpuError> {
        self.failure.get().map_or(Ok(()), |message| Err(GpuError::device(message)))
    }
}
