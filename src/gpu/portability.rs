//! Holds a variant of a kernel, as a driver is given it, against what other adapters than this one need.

use naga::back::pipeline_constants::process_overrides;
use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, ImageClass, Module, TypeInner};

use super::Program;

/// With no capability beyond WebGPU's own.
fn checked(program: &Program, values: &[u32]) -> (Module, ModuleInfo) {
    let (module, _) = program.specialised(values);
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();
    let values =
        program.switches.iter().zip(values).map(|(&name, &value)| (name.to_owned(), value.into())).collect();
    let (module, info) = process_overrides(&module, &info, None, &values).unwrap();
    (module.into_owned(), info.into_owned())
}

pub fn assert_translates_for_metal_and_direct3d(program: &Program, values: &[u32]) {
    let (module, info) = checked(program, values);
    let metal = msl::Options { lang_version: (2, 0), fake_missing_bindings: true, ..Default::default() };
    let (_, translated) = msl::write_string(&module, &info, &metal, &Default::default()).unwrap();
    assert!(translated.entry_point_names[0].is_ok(), "{}", program.name);
    let (mut text, direct3d, pipeline) = (String::new(), hlsl::Options::default(), Default::default());
    let translated = hlsl::Writer::new(&mut text, &direct3d, &pipeline).write(&module, &info, None).unwrap();
    assert!(translated.entry_point_names[0].is_ok(), "{}", program.name);
}

/// Each kernel leaves room for so many more, so that a feature can be added without first making room.
const SPARE_TEXTURES: u32 = 4;
const SPARE_BUFFERS: u32 = 2;
/// lavapipe corrupts its heap when a shader branches on one more.
const MOST_UNIFORM_BUFFERS: u32 = 3;

/// Before anything is cut, so that it holds for every variant.
pub fn assert_fits_the_default_limits(program: &Program) {
    let (limits, module) = (wgpu::Limits::default(), naga::front::wgsl::parse_str(program.source).unwrap());
    let (mut sampled, mut written, mut buffers, mut uniform_bytes, mut shared_bytes) = (0, 0, 0, 0, 0);
    for (_, global) in module.global_variables.iter() {
        let kind = &module.types[global.ty].inner;
        match (global.space, kind) {
            (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => written += 1,
            (_, TypeInner::Image { .. }) => sampled += 1,
            (AddressSpace::Storage { .. }, _) => buffers += 1,
            (AddressSpace::Uniform, _) => uniform_bytes += kind.size(module.to_ctx()),
            (AddressSpace::WorkGroup, _) => shared_bytes += kind.size(module.to_ctx()),
            _ => {}
        }
    }
    let uniforms = module.global_variables.iter().filter(|(_, global)| global.space == AddressSpace::Uniform);
    for (what, count, most) in [
        ("sampled textures", sampled, limits.max_sampled_textures_per_shader_stage - SPARE_TEXTURES),
        ("storage textures", written, limits.max_storage_textures_per_shader_stage),
        ("storage buffers", buffers, limits.max_storage_buffers_per_shader_stage - SPARE_BUFFERS),
        ("uniform buffers", uniforms.count() as u32, MOST_UNIFORM_BUFFERS),
        ("uniform bytes", uniform_bytes, limits.max_uniform_buffer_binding_size as u32),
        ("workgroup bytes", shared_bytes, limits.max_compute_workgroup_storage_size),
        ("threads", program.workgroup.iter().product(), limits.max_compute_invocations_per_workgroup),
    ] {
        assert!(count <= most, "{} has {count} {what}", program.name);
    }
}
