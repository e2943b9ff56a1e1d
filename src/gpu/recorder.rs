//! Records kernels, sends them to the device, and asks for their results.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use encase::internal::WriteInto;
use encase::{ShaderSize, ShaderType};
use glam::UVec3;

use super::dispatch::{Dispatch, Fixtures, Pipeline};
use super::readback::Pool;
use super::timings::{QUERY_PAIRS, Stopwatch};
use super::uniforms::Uniforms;
use super::{Buffer, Gpu, GpuError, Inputs, Kernel, Program, Readback, Texture, Timings};

/// A device with its compiled kernels, and the work that has not yet been sent to it.
pub(crate) struct Recorder {
    pub gpu: Gpu,
    /// By a program's name, and the values of its switches.
    pipelines: HashMap<(&'static str, Vec<u32>), Pipeline>,
    recorded: Vec<Dispatch>,
    fixtures: Fixtures,
    uniforms: Uniforms,
    encoder: wgpu::CommandEncoder,
    pool: Pool,
    stopwatch: Option<Stopwatch>,
    timings: Timings,
}

impl Recorder {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            pipelines: HashMap::new(),
            recorded: Vec::new(),
            fixtures: Fixtures::default(),
            uniforms: Uniforms::new(&gpu),
            encoder: gpu.device.create_command_encoder(&Default::default()),
            pool: Pool::default(),
            stopwatch: None,
            timings: Timings::default(),
            gpu,
        }
    }

    /// Records a kernel over at least this many threads. Each set of switches that it meets is compiled once.
    pub fn run<Given: Kernel>(&mut self, threads: impl Into<UVec3>, kernel: Given) {
        let mut inputs = Inputs::default();
        kernel.give(&mut inputs);
        self.record(Given::program(), inputs, threads.into());
    }

    /// Each program's name, with the values of its switches, as it has been run.
    #[cfg(test)]
    pub fn variants(&self) -> impl Iterator<Item = &(&'static str, Vec<u32>)> {
        self.pipelines.keys()
    }

    fn record(&mut self, program: &'static Program, inputs: Inputs, threads: UVec3) {
        let pipeline = self
            .pipelines
            .entry((program.name, inputs.switches))
            .or_insert_with_key(|(_, values)| Pipeline::start(&self.gpu, program, values))
            .clone();
        if self
            .stopwatch
            .as_ref()
            .is_some_and(|stopwatch| stopwatch.unread.len() + self.recorded.len() == QUERY_PAIRS as usize)
        {
            // A failed device also fails the next readback, which reports it.
            _ = self.timings();
        }
        if self.uniforms.is_full() {
            self.submit();
        }
        let uniform_bytes = self.uniforms.keep(&inputs.uniform_bytes);
        self.recorded.push(Dispatch {
            program,
            pipeline,
            resources: inputs.resources,
            uniform_bytes,
            threads,
        });
    }

    /// Comes before any other use of the encoder.
    fn encode_recorded(&mut self) {
        let started = Instant::now();
        self.recorded.iter().for_each(|dispatch| _ = dispatch.pipeline.wait());
        self.timings.compiling += started.elapsed();
        // A pass costs the host more than a dispatch does, but only a pass can be timed.
        let per_pass = if self.stopwatch.is_some() { 1 } else { usize::MAX };
        for dispatches in std::mem::take(&mut self.recorded).chunks(per_pass) {
            let timestamp_writes =
                self.stopwatch.as_mut().map(|stopwatch| stopwatch.around(dispatches[0].program.name));
            let mut pass = self
                .encoder
                .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
            dispatches.iter().for_each(|dispatch| {
                dispatch.encode(&self.gpu, &mut self.fixtures, &self.uniforms, &mut pass)
            });
        }
    }

    /// Sends what has been recorded. Drivers reset a device that spends seconds on one submission.
    pub fn submit(&mut self) -> Option<wgpu::SubmissionIndex> {
        self.encode_recorded();
        let encoded =
            std::mem::replace(&mut self.encoder, self.gpu.device.create_command_encoder(&Default::default()));
        self.uniforms.flush(&self.gpu);
        self.gpu.queue.submit([encoded.finish()])
    }

    /// Submits, and asks for a buffer's first elements.
    pub fn read<Element>(&mut self, buffer: &Buffer<Element>, count: u32) -> Readback
    where
        Element: ShaderType + ShaderSize + WriteInto,
    {
        let size = Buffer::<Element>::byte_count(count);
        self.read_with(size, |encoder, target| {
            encoder.copy_buffer_to_buffer(buffer.raw(), 0, target, 0, size)
        })
    }

    /// Submits, and asks for a texture's first level. Its rows must be a multiple of 256 bytes.
    pub fn read_texture(&mut self, texture: &Texture) -> Readback {
        let (texture, shape) = texture.raw();
        self.read_with(shape.byte_count().into(), |encoder, buffer| {
            let target = wgpu::TexelCopyBufferInfo { buffer, layout: shape.layout() };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        })
    }

    fn read_with(
        &mut self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Readback {
        let target = self.pool.take(&self.gpu, size);
        self.encode_recorded();
        copy(&mut self.encoder, &target);
        let submission = self.submit();
        Readback::new(&self.gpu, target, &self.pool, submission)
    }

    /// Times every later dispatch, if the adapter can.
    pub fn start_timing(&mut self) {
        self.stopwatch = Stopwatch::new(&self.gpu.device);
    }

    /// Waits for the device, and returns the time spent so far.
    pub fn timings(&mut self) -> Result<Timings, GpuError> {
        self.encode_recorded();
        if let Some(stopwatch) = self.stopwatch.as_mut().filter(|stopwatch| !stopwatch.unread.is_empty()) {
            let (kernels, resolved) = (std::mem::take(&mut stopwatch.unread), stopwatch.resolved.clone());
            self.encoder.resolve_query_set(&stopwatch.queries, 0..2 * kernels.len() as u32, &resolved, 0);
            let copy = |encoder: &mut wgpu::CommandEncoder, target: &_| {
                encoder.copy_buffer_to_buffer(&resolved, 0, target, 0, None)
            };
            let ticks = self.read_with(resolved.size(), copy).wait()?;
            let tick_s = f64::from(self.gpu.queue.get_timestamp_period()) * 1e-9;
            for (kernel, [start, end]) in
                kernels.into_iter().zip(bytemuck::cast_slice::<u8, [u64; 2]>(&ticks))
            {
                *self.timings.kernels.entry(kernel).or_default() +=
                    Duration::from_secs_f64(end.saturating_sub(*start) as f64 * tick_s);
            }
        }
        Ok(self.timings.clone())
    }
}
