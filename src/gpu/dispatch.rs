//! Kernels that wait to be sent, while their pipelines compile side by side.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use glam::UVec3;
use wgpu::BindingResource;

use super::kernels::{Compiled, Program};
use super::resources::Resource;
use super::uniforms::Uniforms;
use super::{Buffer, Gpu, Sampler, Shape, Texture};

type Compile = Box<dyn FnOnce() -> Compiled + Send>;

/// A kernel with values for its switches, compiled on a thread of its own.
#[derive(Clone)]
pub(super) struct Pipeline(Arc<LazyLock<Compiled, Compile>>);

impl Pipeline {
    pub fn start(gpu: &Gpu, program: &'static Program, switches: &[u32]) -> Self {
        let (gpu, values) = (gpu.clone(), switches.to_vec());
        let pipeline = Self(Arc::new(LazyLock::new(Box::new(move || program.compile(&gpu, &values)))));
        let ahead = pipeline.clone();
        // With no thread to spare, it is compiled when it is waited for.
        _ = std::thread::Builder::new().stack_size(COMPILER_STACK_BYTES).spawn(move || _ = ahead.wait());
        pipeline
    }

    pub fn wait(&self) -> &Compiled {
        &self.0
    }
}

/// Drivers' compilers recurse deeply, so they get as much as a main thread has.
const COMPILER_STACK_BYTES: usize = 8 << 20;

/// A kernel with all that it was given when it was recorded.
pub(super) struct Dispatch {
    pub program: &'static Program,
    pub pipeline: Pipeline,
    pub resources: Vec<Resource>,
    pub uniform_bytes: Range<u64>,
    pub threads: UVec3,
}

/// Samplers, and stand-ins for what is unused. Each binding has a buffer of its own, as some may be written.
#[derive(Default)]
pub(super) struct Fixtures {
    samplers: HashMap<Sampler, wgpu::Sampler>,
    buffers: HashMap<u32, Buffer<u32>>,
    textures: HashMap<wgpu::TextureViewDimension, wgpu::TextureView>,
}

impl Fixtures {
    /// Enough for any struct.
    const STAND_IN_WORDS: u32 = 1 << 14;

    fn provide(&mut self, gpu: &Gpu, binding: u32, resource: &Resource) {
        match *resource {
            Resource::Sampler(sampler) => {
                _ = self.samplers.entry(sampler).or_insert_with(|| sampler.create(gpu))
            }
            Resource::UnusedBuffer => {
                self.buffers.entry(binding).or_insert_with(|| Buffer::zeroed(gpu, Self::STAND_IN_WORDS));
            }
            Resource::UnusedTexture(dimension) => {
                self.textures.entry(dimension).or_insert_with(|| {
                    let texture = Texture::zeroed(gpu, Shape { dimension, ..Shape::flat(1, 1) });
                    texture.raw().0.create_view(&wgpu::TextureViewDescriptor {
                        dimension: Some(dimension),
                        ..Default::default()
                    })
                });
            }
            _ => {}
        }
    }

    fn binding<'a>(&'a self, binding: u32, resource: &'a Resource) -> BindingResource<'a> {
        match resource {
            Resource::Buffer(buffer) => buffer.as_entire_binding(),
            Resource::Texture(view) => BindingResource::TextureView(view),
            Resource::Sampler(sampler) => BindingResource::Sampler(&self.samplers[sampler]),
            Resource::UnusedBuffer => self.buffers[&binding].raw().as_entire_binding(),
            Resource::UnusedTexture(dimension) => BindingResource::TextureView(&self.textures[dimension]),
        }
    }
}

impl Dispatch {
    pub fn encode(
        &self,
        gpu: &Gpu,
        fixtures: &mut Fixtures,
        uniforms: &Uniforms,
        pass: &mut wgpu::ComputePass,
    ) {
        let Compiled { pipeline, layout, bindings: used } = self.pipeline.wait();
        let resource = |binding: u32| self.resources.get(binding as usize);
        for &binding in used {
            resource(binding).into_iter().for_each(|resource| fixtures.provide(gpu, binding, resource));
        }
        // The uniforms come after the rest.
        let entry = |&binding: &u32| wgpu::BindGroupEntry {
            binding,
            resource: resource(binding).map_or_else(
                || uniforms.binding(&self.uniform_bytes),
                |resource| fixtures.binding(binding, resource),
            ),
        };
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(self.program.name),
            layout,
            entries: &used.iter().map(entry).collect::<Vec<_>>(),
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        let workgroup = UVec3::from(self.program.workgroup);
        let groups = (self.threads + workgroup - 1) / workgroup;
        pass.dispatch_workgroups(groups.x, groups.y, groups.z);
    }
}
