//! `CUDA_VISIBLE_DEVICES`, by which schedulers hand out NVIDIA's GPUs. Their Vulkan driver does not heed it.

const NVIDIA: u32 = 0x10de;

/// What the variable can name a GPU by.
#[derive(Clone, PartialEq)]
pub(super) struct Identity {
    /// The same for one GPU under each graphics API.
    bus: String,
    /// In hexadecimal, with no dashes.
    uuid: Option<String>,
}

impl Identity {
    /// None for other makers' adapters.
    pub fn of(adapter: &wgpu::Adapter) -> Option<Self> {
        let info = adapter.get_info();
        (info.vendor == NVIDIA).then(|| Self { bus: info.device_pci_bus_id, uuid: uuid(adapter) })
    }
}

#[cfg(any(target_os = "linux", windows))]
fn uuid(adapter: &wgpu::Adapter) -> Option<String> {
    let mut id = ash::vk::PhysicalDeviceIDProperties::default();
    // SAFETY: nothing is made or destroyed, and wgpu asks for Vulkan 1.1 or later wherever NVIDIA's driver runs.
    unsafe {
        let vulkan = adapter.as_hal::<wgpu::hal::api::Vulkan>()?;
        let mut properties = ash::vk::PhysicalDeviceProperties2::default().push_next(&mut id);
        let instance = vulkan.shared_instance().raw_instance();
        instance.get_physical_device_properties2(vulkan.raw_physical_device(), &mut properties);
    }
    Some(format!("{:032x}", u128::from_be_bytes(id.device_uuid)))
}

#[cfg(not(any(target_os = "linux", windows)))]
fn uuid(_: &wgpu::Adapter) -> Option<String> {
    None
}

/// NVIDIA's adapters that `list` names, in its order, and then all others. `adapters` are in the order of their buses,
/// which is how `nvidia-smi` numbers them. As in CUDA, the list ends at the first entry that names no GPU.
pub(super) fn among<Adapter>(
    adapters: Vec<Adapter>,
    list: &str,
    identify: impl Fn(&Adapter) -> Option<Identity>,
) -> Vec<Adapter> {
    let adapters: Vec<_> = adapters.into_iter().map(|adapter| (identify(&adapter), adapter)).collect();
    let is_same = |a: &Identity, b: &Identity| if a.bus.is_empty() { a == b } else { a.bus == b.bus };
    let mut gpus: Vec<Identity> = adapters.iter().filter_map(|(identity, _)| identity.clone()).collect();
    gpus.dedup_by(|a, b| is_same(a, b));
    let named = |entry: &str| match entry.trim().strip_prefix("GPU-") {
        Some(start) => {
            let start = start.replace('-', "").to_lowercase();
            gpus.iter().find(|gpu| gpu.uuid.as_ref().is_some_and(|uuid| uuid.starts_with(&start)))
        }
        None => gpus.get(entry.trim().parse::<usize>().ok()?),
    };
    let visible: Vec<&Identity> = list.split(',').map_while(named).collect();
    let rank = |identity: Option<Identity>| match identity {
        Some(identity) => visible.iter().position(|gpu| is_same(gpu, &identity)),
        None => Some(visible.len()),
    };
    let mut ranked: Vec<_> =
        adapters.into_iter().filter_map(|(identity, adapter)| Some((rank(identity)?, adapter))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, adapter)| adapter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_picks_and_orders_identical_gpus() {
        let identify = |name: &&str| {
            (*name != "cpu")
                .then(|| Identity { bus: name.to_string(), uuid: Some(format!("{name}0f1e2d3c4")) })
        };
        for (list, wanted) in [
            ("1", &["b", "cpu"][..]),
            ("2, 0", &["c", "a", "cpu"]),
            ("GPU-B0F1E2D3-c4,0", &["b", "a", "cpu"]),
            ("0,7,1", &["a", "cpu"]),
            ("", &["cpu"]),
            ("-1", &["cpu"]),
        ] {
            assert_eq!(among(vec!["cpu", "a", "b", "c"], list, identify), wanted, "{list}");
        }
    }
}
