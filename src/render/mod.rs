//! The passes that turn a [`Frame`] into pixels. docs/architecture.md has a diagram of them.
//!
//! Each pass takes the bindings of those before it, and returns its own. The struct that it is a method of only keeps
//! memory on the device from one frame to the next.

mod atmosphere;
mod base;
mod camera;
mod celestial;
mod changing_air;
mod clouds;
mod correction;
mod display;
mod drops;
mod film;
mod land;
mod layout;
mod lightning;
mod media;
mod mips;
mod picture;
mod probe;
mod reference;
mod shaders;
mod sky;
mod surface;
#[cfg(test)]
mod tests;
mod water;

use std::ops::Range;

pub use picture::{PendingPicture, Picture, Wanted};
pub use probe::{Lamp, Metered};

use crate::frame::{Frame, TimeSample, World};
use crate::gpu::{Buffer, DiskCache, Gpu, GpuError, Mapped, Recorder, Timings, Unused};
use crate::scene::{Projection, Quality};
use shaders::film::Tile;

/// A 1080p frame is one tile. Larger ones would risk a driver's limits on time and buffer size.
const TILE_PIXELS: u32 = 1 << 21;
/// The world on the device at one time sample: what each folder of shaders is given.
struct Instant {
    base: shaders::base::Bindings,
    atmosphere: shaders::atmosphere::Bindings,
    terrain: shaders::terrain::Bindings,
    sky: shaders::sky::Bindings,
    celestial: shaders::celestial::Bindings,
    clouds: shaders::clouds::Bindings,
    media: shaders::media::Bindings,
    water: shaders::water::Bindings,
    camera: shaders::camera::Bindings,
    surface: shaders::surface::Bindings,
    sparks: lightning::Sparks,
    /// The rows above this one see only sky.
    first_surface_row: u32,
}

#[derive(Default)]
struct Passes {
    atmosphere: atmosphere::Atmosphere,
    land: land::Landscape,
    sky: sky::Sky,
    celestial: celestial::Celestial,
    clouds: clouds::Clouds,
    media: media::Media,
    water: water::Water,
    light_meter: probe::LightMeter,
    path_tracer: reference::PathTracer,
    surface: surface::Surface,
    film: film::Film,
    darkroom: display::Darkroom,
}

/// Renders frames on one device, keeping what they share.
pub struct Renderer {
    recorder: Recorder,
    cache: DiskCache,
    passes: Passes,
    tile_pixels: u32,
}

impl Renderer {
    /// Compiles nothing yet: a scene pays only for the kernels that it needs.
    pub fn new(gpu: Gpu) -> Self {
        Self {
            recorder: Recorder::new(gpu),
            cache: DiskCache::for_user(),
            passes: Passes::default(),
            tile_pixels: TILE_PIXELS,
        }
    }

    /// The device that it renders on.
    pub(crate) fn adapter_name(&self) -> String {
        self.recorder.gpu.info().name.clone()
    }

    /// Times every later kernel.
    pub(crate) fn start_timing(&mut self) {
        self.recorder.start_timing();
    }

    /// Waits for the device, and returns the time spent so far.
    pub(crate) fn timings(&mut self) -> Result<Timings, GpuError> {
        self.recorder.timings()
    }

    /// Calls `watcher` now and then with the share of a frame's paths that have been traced.
    pub(crate) fn watch_tracing(&mut self, watcher: impl Fn(f64) + Send + Sync + 'static) {
        self.passes.path_tracer.watcher = Some(Box::new(watcher));
    }

    /// Starts a frame. The device works on while the caller goes on to the next.
    pub fn render(&mut self, frame: &Frame, wanted: Wanted) -> Result<PendingPicture, GpuError> {
        let (stock, view) = (&frame.world.film, &frame.samples[0].view);
        let (has_picture, is_cube) =
            (wanted.radiance || wanted.display, view.projection == Projection::Cubemap);
        let pixels = u64::from(view.size.element_product()) * frame.samples.len() as u64;
        self.passes.path_tracer.plan(
            pixels * u64::from(reference::paths_per_pixel(stock) * u32::from(has_picture))
                + probe::traced_paths(&self.recorder.gpu, stock) * u64::from(wanted.light),
        );
        let correction = match (stock.quality == Quality::Final && has_picture, is_cube) {
            (false, _) => Unused::unused(),
            (true, false) => self.find_correction(frame, false)?,
            // A cube's faces share the correction of one panorama, so that they meet with no seam.
            (true, true) => self.find_correction(&frame.level_panorama(), true)?,
        };
        if is_cube {
            self.render_cube(frame, wanted, &correction)
        } else {
            self.render_flat(frame, wanted, &correction)
        }
    }

    fn render_flat(
        &mut self,
        frame: &Frame,
        wanted: Wanted,
        correction: &shaders::correction::Bindings,
    ) -> Result<PendingPicture, GpuError> {
        let (world, size) = (&*frame.world, frame.samples[0].view.size);
        let mut picture = PendingPicture::new(size, world.film.sample_bytes);
        let mut instant = self.prepare(world, &frame.samples[0])?;
        if wanted.light {
            let Passes { light_meter, path_tracer, .. } = &mut self.passes;
            let light =
                light_meter.measure(&mut self.recorder, (world, &frame.samples[0]), &instant, path_tracer)?;
            picture.light = Some(light);
        }
        if !wanted.radiance && !wanted.display {
            return Ok(picture);
        }

        let developing = wanted.display.then(|| self.passes.darkroom.begin(&self.recorder.gpu, frame));
        let bands = film::bands(size, self.tile_pixels);
        for rows in &bands {
            let film = self.expose(frame, &mut instant, rows, (correction, true))?;
            if let Some(developing) = &developing {
                developing.gather(&mut self.recorder, &instant.camera, &film);
            }
            if wanted.radiance || bands.len() > 1 {
                picture.radiance.push(self.recorder.read(&film.film, size.x * film.tile.rows));
            }
            if wanted.radiance && world.film.has_layers {
                picture.layers.push(self.recorder.read(&film.film_layers, size.x * film.tile.rows));
            }
        }
        if let Some(developing) = developing {
            self.develop(&developing, &instant, &bands, &mut picture)?;
        }
        Ok(picture)
    }

    /// Examples to fit the light of clouds to, from a frame that has one layer.
    pub(crate) fn sample_cloud(&mut self, frame: &Frame) -> Result<Mapped, GpuError> {
        let instant = self.prepare(&frame.world, &frame.samples[0])?;
        reference::sample_cloud(&mut self.recorder, &instant)
    }

    /// The light is measured on the face that holds the key light.
    fn render_cube(
        &mut self,
        frame: &Frame,
        wanted: Wanted,
        correction: &shaders::correction::Bindings,
    ) -> Result<PendingPicture, GpuError> {
        let lit_face = frame.samples[0].view.cube_face_toward(frame.samples[0].lighting.active[0].apparent);
        let mut render = |face| {
            let wanted = Wanted { light: wanted.light && face == lit_face, ..wanted };
            self.render_flat(&frame.cube_face(face), wanted, correction)
        };
        let mut cube = render(0)?;
        for face in 1..6 {
            cube.append(render(face)?)?;
        }
        Ok(cube)
    }

    /// The passes that run once for each time sample.
    fn prepare(&mut self, world: &World, sample: &TimeSample) -> Result<Instant, GpuError> {
        let Self { recorder, cache, passes, .. } = self;
        let base = base::prepare(world, sample);
        let atmosphere = passes.atmosphere.prepare(recorder, cache, world)?;
        let clouds = passes.clouds.prepare(recorder, cache, (world, sample), &base, &atmosphere)?;
        let terrain = passes.land.prepare(recorder, world, sample, &base);
        let mut media = passes.media.prepare(recorder, (world, sample), &base, &clouds);
        let sparks = lightning::Sparks::strike(recorder, (world, sample), &base, &clouds, &mut media)?;
        let sky = passes.sky.prepare(recorder, world, &base, &atmosphere, &terrain, &media);
        let celestial = passes.celestial.prepare(recorder, world, sample);
        let (water, crests_rad) = passes.water.prepare(recorder, world, sample, &base);
        let camera = camera::prepare(&sample.view);
        let surface = surface::prepare(&terrain, &celestial, &water);
        let first_surface_row = surface::first_row(&sample.view, &terrain, crests_rad);
        let instant = Instant {
            base,
            atmosphere,
            terrain,
            sky,
            celestial,
            clouds,
            media,
            water,
            camera,
            surface,
            sparks,
            first_surface_row,
        };
        if instant.water.has_water {
            probe::fill_for_water(recorder, &instant);
        }
        Ok(instant)
    }

    /// The passes that add each time sample to one tile of film, with the discs, stars, drops and lightning if it `is_whole`.
    /// `instant` starts as the frame's first.
    fn expose(
        &mut self,
        frame: &Frame,
        instant: &mut Instant,
        rows: &Range<u32>,
        (correction, is_whole): (&shaders::correction::Bindings, bool),
    ) -> Result<shaders::film::Bindings, GpuError> {
        let (world, width) = (&*frame.world, frame.samples[0].view.size.x);
        let has_layers = world.film.has_layers || correction.is_corrected;
        let mut film = self.passes.film.load(&self.recorder.gpu, width, rows, has_layers);
        for (index, sample) in frame.samples.iter().enumerate() {
            if frame.samples.len() + frame.flashlit.len() > 1 && (index > 0 || rows.start > 0) {
                self.recorder.submit();
                *instant = self.prepare(world, sample)?;
            }
            film.tile = Tile::for_sample(rows, instant.first_surface_row, index, frame.samples.len());
            let Self { recorder, passes, .. } = self;
            let traced = passes.path_tracer.trace_tile(recorder, (world, instant), &film.tile)?;
            let shaded = passes.surface.shade(recorder, world, instant, &film);
            film::expose(recorder, instant, &film, shaded, (&traced, correction));
            if is_whole {
                let splat_sums = &passes.film.splat_sums(&recorder.gpu, width, rows);
                passes.celestial.draw(recorder, (world, sample), instant, (&film, splat_sums));
                drops::draw(recorder, (world, sample), instant, &film, splat_sums);
            }
        }
        if is_whole && !frame.flashlit.is_empty() {
            self.add_flashes(frame, rows, &film)?;
        }
        Ok(film)
    }

    /// The same passes again for each instant of lightning, with no other light.
    fn add_flashes(
        &mut self,
        frame: &Frame,
        rows: &Range<u32>,
        film: &shaders::film::Bindings,
    ) -> Result<(), GpuError> {
        let world = &frame.world.unlit();
        for sample in &frame.flashlit {
            self.recorder.submit();
            let instant = &self.prepare(world, sample)?;
            let tile = Tile { keep: 1.0, ..Tile::for_sample(rows, instant.first_surface_row, 0, 1) };
            let film = &shaders::film::Bindings { tile, has_film_layers: false, ..film.clone() };
            let Self { recorder, passes, .. } = self;
            let shaded = passes.surface.shade(recorder, world, instant, film);
            film::expose(recorder, instant, film, shaded, (&Unused::unused(), &Unused::unused()));
            let splat_sums = &passes.film.splat_sums(&recorder.gpu, sample.view.size.x, rows);
            instant.sparks.draw(recorder, sample, instant, film, splat_sums);
        }
        Ok(())
    }

    /// The passes that make the displayed picture. A frame of several tiles has waited on the host for its glare.
    fn develop(
        &mut self,
        developing: &display::Developing,
        instant: &Instant,
        bands: &[Range<u32>],
        picture: &mut PendingPicture,
    ) -> Result<(), GpuError> {
        let Self { recorder, passes, .. } = self;
        let glare = developing.spread(recorder);
        if bands.len() > 1 {
            picture.wait_for_radiance()?;
        }
        for (place, rows) in bands.iter().enumerate() {
            let mut film = passes.film.load(&recorder.gpu, instant.camera.camera.size.x, rows, false);
            if let Some(strip) = picture.arrived_radiance.get(place) {
                film.film = Buffer::from_bytes(&recorder.gpu, strip);
            }
            picture.display.push(passes.darkroom.develop(
                recorder,
                developing,
                &glare,
                &instant.camera,
                &film,
            ));
        }
        Ok(())
    }
}
