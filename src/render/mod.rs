//! The passes that turn a [`Frame`] into pixels.
//!
//! Once per air: its tables. Once per time sample: waves, clouds and their light, the sky table and
//! the water's probe. Per tile: surface, media, discs and stars. Per frame: glare and display.

mod atmosphere;
mod camera;
mod celestial;
mod changing_air;
mod cloud_kinds;
mod clouds;
mod display;
mod land;
mod meter;
mod picture;
mod reference;
mod surface;
#[cfg(test)]
mod tests;
mod water;
mod world;

use std::ops::Range;

pub use meter::{Lamp, Metered};
pub use picture::{PendingPicture, Picture, Wanted};

use crate::frame::{Frame, TimeSample};
use crate::gpu::{DiskCache, Gpu, GpuError, Timings, Workspace};
use crate::scene::{Projection, Quality, Scene};
use camera::Tile;

/// A 1080p frame is one tile. Larger ones would risk a driver's limits on time and buffer size.
const TILE_PIXELS: u32 = 1 << 21;

/// Renders frames on one device, keeping what they share.
pub struct Renderer {
    workspace: Workspace,
    cache: DiskCache,
    atmosphere: atmosphere::Tables,
    billows: clouds::Billows,
    celestial: celestial::Celestial,
    land: land::Landscape,
    water: water::Water,
    surface: surface::Surface,
    tile_pixels: u32,
}

impl Renderer {
    /// Compiles nothing yet: a scene pays only for the kernels that it needs.
    pub fn new(gpu: Gpu) -> Self {
        let mut workspace = Workspace::new(gpu);
        for feature in
            ["cloud", "deep", "disc", "eclipse", "water", "terrain", "surface", "film_layers", "journeys"]
        {
            workspace.do_without(feature);
        }
        for set_unused in [celestial::set_unused, land::set_unused, reference::set_unused, water::set_unused]
        {
            set_unused(&mut workspace);
        }
        Self {
            workspace,
            cache: DiskCache::for_user(),
            atmosphere: Default::default(),
            billows: Default::default(),
            celestial: Default::default(),
            land: Default::default(),
            water: Default::default(),
            surface: Default::default(),
            tile_pixels: TILE_PIXELS,
        }
    }

    /// The device that it renders on.
    pub fn adapter_name(&self) -> String {
        self.workspace.gpu.info().name.clone()
    }

    /// Times every later kernel, for [`Self::timings`].
    pub fn start_timing(&mut self) {
        self.workspace.start_timing();
    }

    /// Waits for the device, and returns the time spent so far.
    pub fn timings(&mut self) -> Result<Timings, GpuError> {
        self.workspace.timings()
    }

    /// Starts a frame. The device works on while the caller goes on to the next.
    pub fn render(&mut self, frame: &Frame, wanted: Wanted) -> Result<PendingPicture, GpuError> {
        if frame.samples[0].view.projection == Projection::Cubemap {
            return self.render_cube(frame, wanted);
        }
        let (scene, size) = (&*frame.scene, frame.samples[0].view.size);
        let mut picture = PendingPicture::new(size, scene.output.png_bytes);
        self.prepare(scene, &frame.samples[0])?;
        if wanted.light {
            picture.light = Some(meter::measure(&mut self.workspace, scene, &frame.samples[0]));
        }
        if !wanted.radiance && !wanted.display {
            return Ok(picture);
        }

        let has_layers = wanted.radiance && !scene.output.layers.is_empty();
        let glare = wanted.display.then(|| display::Glare::begin(&mut self.workspace, scene, frame));
        // A path's state takes several times the room of a pixel.
        let shrink = if scene.output.quality == Quality::Reference { 4 } else { 1 };
        let bands = camera::bands(size, self.tile_pixels / shrink);
        let is_one_tile = bands.len() == 1;
        for (place, rows) in bands.iter().enumerate() {
            let film_bytes = camera::load_film(&mut self.workspace, size.x, rows, has_layers);
            self.expose(scene, frame, rows, place == 0)?;
            if let Some(glare) = &glare {
                glare.gather(&mut self.workspace, rows);
            }
            if wanted.radiance || !is_one_tile {
                picture.radiance.push(self.workspace.read("film", film_bytes));
            }
            if has_layers {
                picture.layers.push(self.workspace.read("film_layers", film_bytes));
            }
        }

        if let Some(glare) = glare {
            glare.spread(&mut self.workspace);
            if !is_one_tile {
                picture.wait_for_radiance()?;
            }
            for (place, rows) in bands.iter().enumerate() {
                if let Some(strip) = picture.arrived_radiance.get(place) {
                    self.workspace.set_bytes("film", strip);
                    self.workspace.set("tile", &Tile::of_rows(rows));
                }
                picture.display.push(display::develop(
                    &mut self.workspace,
                    size.x,
                    rows,
                    scene.output.png_bytes,
                ));
            }
        }
        Ok(picture)
    }

    /// The light is measured on the face that holds the key light.
    fn render_cube(&mut self, frame: &Frame, wanted: Wanted) -> Result<PendingPicture, GpuError> {
        let lit_face = frame.samples[0].view.cube_face_toward(frame.samples[0].lighting.active[0].apparent);
        let mut render = |face| {
            self.render(&frame.cube_face(face), Wanted { light: wanted.light && face == lit_face, ..wanted })
        };
        let mut cube = render(0)?;
        for face in 1..6 {
            cube.append(render(face)?)?;
        }
        Ok(cube)
    }

    /// The passes that run once per time sample.
    fn prepare(&mut self, scene: &Scene, sample: &TimeSample) -> Result<(), GpuError> {
        let workspace = &mut self.workspace;
        world::set_film_response(workspace, scene.output.color_space);
        self.atmosphere.load(workspace, &self.cache, scene)?;
        let table_size = world::set(workspace, scene, sample);
        if !scene.clouds.is_empty() {
            self.billows.load(workspace, &self.cache)?;
            clouds::solve(workspace, scene, sample);
        }
        let terrain_rad = self.land.prepare(workspace, scene, sample);
        atmosphere::make_sky_table(workspace, table_size, !scene.clouds.is_empty() || terrain_rad.is_some());
        camera::set(workspace, &sample.view);
        self.celestial.prepare(workspace, scene, sample);
        let water = self.water.prepare(workspace, scene, sample);
        self.surface = surface::Surface::new(workspace, scene.output.quality, terrain_rad, water);
        Ok(())
    }

    /// Averages the frame's samples on one tile of film.
    fn expose(
        &mut self,
        scene: &Scene,
        frame: &Frame,
        rows: &Range<u32>,
        is_first_tile: bool,
    ) -> Result<(), GpuError> {
        for (index, sample) in frame.samples.iter().enumerate() {
            if frame.samples.len() > 1 && (index > 0 || !is_first_tile) {
                self.prepare(scene, sample)?;
            }
            let tile =
                Tile::for_sample(rows, self.surface.first_row(&sample.view), index, frame.samples.len());
            let is_path_traced = scene.output.quality == Quality::Reference;
            self.workspace.set("tile", &tile);
            self.workspace.switch("IS_PATH_TRACED", is_path_traced);
            if is_path_traced {
                reference::trace(&mut self.workspace, scene, &tile)?;
            }
            camera::expose(&mut self.workspace, &sample.view, &tile, &self.surface);
            self.celestial.draw(&mut self.workspace, scene, sample, rows);
            if frame.samples.len() > 1 {
                self.workspace.submit();
            }
        }
        Ok(())
    }
}
