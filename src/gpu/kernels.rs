//! A compute kernel: its program, which the build links from `shaders/`, and what it is given.

use std::borrow::Cow;

use encase::ShaderType;
use encase::internal::WriteInto;
use wgpu::naga;
use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};

use super::prune::prune;
use super::resources::{Resource, encoded};
use super::{Buffer, Gpu, Sampler, Texture};

/// Of each uniform within the one buffer that a kernel has for them.
const UNIFORM_ALIGNMENT: usize = 16;

/// A linked compute shader with one entry point.
pub(crate) struct Program {
    /// Its path under `shaders/`, without the extension.
    pub name: &'static str,
    pub source: &'static str,
    /// Its `override` constants.
    pub switches: &'static [&'static str],
    pub workgroup: [u32; 3],
}

/// A program with all that one run of it is given. The build writes a struct for each.
pub(crate) trait Kernel {
    fn program() -> &'static Program;

    /// In the program's own order.
    fn give(&self, inputs: &mut Inputs);
}

/// What a kernel has been given.
#[derive(Default)]
pub(crate) struct Inputs {
    pub(super) resources: Vec<Resource>,
    pub(super) uniform_bytes: Vec<u8>,
    pub(super) switches: Vec<u32>,
}

impl Inputs {
    pub fn texture(&mut self, texture: &Texture, dimension: wgpu::TextureViewDimension) {
        self.resources.push(texture.resource(dimension));
    }

    pub fn buffer<Element>(&mut self, buffer: &Buffer<Element>) {
        self.resources.push(buffer.resource());
    }

    pub fn sampler(&mut self, sampler: &Sampler) {
        self.resources.push(Resource::Sampler(*sampler));
    }

    pub fn uniform(&mut self, value: &(impl ShaderType + WriteInto)) {
        self.uniform_bytes.extend(encoded(value));
        self.uniform_bytes.resize(self.uniform_bytes.len().next_multiple_of(UNIFORM_ALIGNMENT), 0);
    }

    pub fn switch(&mut self, value: &(impl Into<u32> + Copy)) {
        self.switches.push((*value).into());
    }
}

/// A program with values for its switches.
pub(super) struct Compiled {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    /// The numbers of those that it still uses.
    pub bindings: Vec<u32>,
}

impl Program {
    /// Given a value for each of its switches; with the numbers of the bindings that it then uses.
    pub(super) fn specialised(&self, values: &[u32]) -> (naga::Module, Vec<u32>) {
        let source = prune(self.source, &self.switches.iter().copied().zip(values.iter().copied()).collect());
        let module = naga::front::wgsl::parse_str(&source).expect("the shaders are well formed");
        let mut analyser = Validator::new(ValidationFlags::empty(), Capabilities::all());
        let uses = analyser.validate(&module).expect("the shaders are valid");
        let used =
            module.global_variables.iter().filter(|&(global, _)| !uses.get_entry_point(0)[global].is_empty());
        let bindings = used.filter_map(|(_, global)| Some(global.binding?.binding)).collect();
        (module, bindings)
    }

    pub(super) fn compile(&self, gpu: &Gpu, values: &[u32]) -> Compiled {
        let (module, bindings) = self.specialised(values);
        let constants: &Vec<_> =
            &self.switches.iter().copied().zip(values.iter().map(|&value| value.into())).collect();
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(self.name),
            source: wgpu::ShaderSource::Naga(Cow::Owned(module)),
        };
        let checks =
            wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: every loop in `shaders/` has a counter with a finite limit. wgpu's own counters
        // would keep drivers from unrolling them. Bounds checks stay on.
        let module = unsafe { gpu.device.create_shader_module_trusted(descriptor, checks) };
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(self.name),
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                constants,
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        });
        Compiled { layout: pipeline.get_bind_group_layout(0), pipeline, bindings }
    }
}
