//! Everything beyond the air: discs, stars and the diffuse light of the night.

mod deep_sky;
mod discs;
mod faces;
mod mirrored;
mod stars;

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, Vec2};

use super::Instant;
use super::shaders::celestial::{Bindings, CelestialTables, Disc, Star};
use super::shaders::{atmosphere, base, camera, film};
use crate::constants::BEND_NODES;
use crate::frame::{TimeSample, World};
use crate::gpu::{Buffer, Gpu, Recorder, Shape, Texture, Unused};

/// What frames share on the device.
#[derive(Default)]
pub(super) struct Celestial {
    milky_way: Option<Texture>,
    faces: faces::Faces,
    stars: stars::Stars,
    mirrored: mirrored::Mirrored,
}

/// All that a disc or a star is drawn with.
#[derive(Clone, Copy)]
struct Plate<'a> {
    sample: &'a TimeSample,
    base: &'a base::Bindings,
    atmosphere: &'a atmosphere::Bindings,
    celestial: &'a Bindings,
    camera: &'a camera::Bindings,
    film: &'a film::Bindings,
    splat_sums: &'a Buffer<u32>,
    /// What hides a disc, if not the film's own pixels.
    screen: Option<&'a Texture>,
}

impl Celestial {
    pub fn prepare(&mut self, recorder: &mut Recorder, world: &World, sample: &TimeSample) -> Bindings {
        let is_mirrored = world.is_calm && !world.water.is_empty() && sample.lighting.moon.apparent.z > 0.0;
        let shows_moon = (world.sky.moon && is_mirrored) || drawn_moon(world, sample).is_some();
        let disc_face = if shows_moon { self.faces.moon(recorder, sample) } else { Texture::unused() };
        let (gpu, deep_sky) = (&recorder.gpu, deep_sky::deep_sky(world, sample));
        let mut tables = CelestialTables { bends_rad: bends_rad(sample), ..Default::default() };
        let mut deep_milky_way = Texture::unused();
        if deep_sky.is_some() {
            deep_milky_way = self.milky_way.get_or_insert_with(|| deep_sky::milky_way(gpu)).clone();
            tables.zodiacal = *deep_sky::ZODIACAL_LOGARITHMS;
        }
        let has_mirrored_stars = world.mirrors_stars(sample);
        let (water_stars, water_star_lists) = if has_mirrored_stars {
            self.mirrored.stars(gpu, world, sample)
        } else {
            (Buffer::unused(), Buffer::unused())
        };
        Bindings {
            celestial_tables: Buffer::new(gpu, &[tables]),
            has_deep_sky: deep_sky.is_some(),
            deep_sky: deep_sky.unwrap_or_default(),
            deep_milky_way,
            starfield: stars::starfield(world, sample),
            disc_face,
            disc_shadow: faces::earth_shadow(gpu, sample),
            has_mirrored_stars,
            water_stars,
            water_star_lists,
            water_planets: std::array::from_fn(|index| {
                sample.planets.get(index).map(Star::of_planet).unwrap_or_default()
            }),
            water_discs: mirrored::discs(sample),
        }
    }

    /// Adds the discs and the stars to a tile.
    pub fn draw(
        &mut self,
        recorder: &mut Recorder,
        (world, sample): (&World, &TimeSample),
        instant: &Instant,
        (film, splat_sums): (&film::Bindings, &Buffer<u32>),
    ) {
        let Instant { base, atmosphere, celestial, camera, .. } = instant;
        let plate = Plate { sample, base, atmosphere, celestial, camera, film, splat_sums, screen: None };
        let (sky, (end, _)) = (&world.sky, &sample.end);
        let draw_lamp = |recorder: &mut Recorder, disc: Disc, end: DVec3| {
            let is_screened = !world.clouds.is_empty() && disc.fits_a_screen(sample, end);
            let screen = is_screened.then(|| super::probe::screen(recorder, instant, disc));
            disc.draw(recorder, Plate { screen: screen.as_ref(), ..plate }, end);
        };
        if sky.sun_disc {
            draw_lamp(recorder, Disc::sun(sample), end.sun.direction);
            if sample.lighting.eclipse.is_some() {
                Disc::corona(sample).draw(recorder, plate, end.sun.direction);
            }
        }
        if let Some(moon) = drawn_moon(world, sample) {
            draw_lamp(recorder, moon, end.moon.direction);
        }
        let (resolved, points): (Vec<_>, Vec<_>) =
            sample.planets.iter().partition(|planet| discs::is_resolved(planet, &sample.view));
        for planet in resolved {
            let disc = Disc::planet(planet, world, sample);
            if disc.is_in_view(sample) {
                let celestial =
                    &Bindings { disc_face: self.faces.planet(recorder, planet, sample), ..celestial.clone() };
                disc.draw(recorder, Plate { celestial, ..plate }, end.seen(planet.astrometric));
            }
        }
        self.stars.draw_planets(recorder, &points, plate);
        if sky.stars {
            self.stars.draw_catalogue(recorder, world, plate);
        }
    }
}

fn drawn_moon(world: &World, sample: &TimeSample) -> Option<Disc> {
    (world.sky.moon && world.sky.moon_disc).then(|| Disc::moon(sample)).filter(|moon| moon.is_in_view(sample))
}

/// A ray's whole bend: by its apparent altitude, and by its true one.
fn bends_rad(sample: &TimeSample) -> [Vec2; BEND_NODES as usize] {
    let (map, count) = (&sample.altitudes, sample.altitudes.nodes.len());
    let lowest_rad = map.nodes[0].0 - map.nodes[0].1;
    let true_rad =
        |node: usize| lowest_rad + (FRAC_PI_2 - lowest_rad) * (node as f64 / (count - 1) as f64).powi(3);
    let by_true = |node: usize| map.apparent_rad(true_rad(node)) - true_rad(node);
    std::array::from_fn(|node| DVec2::new(map.nodes[node].1, by_true(node)).as_vec2())
}

/// Puts an embedded JPEG on the device.
fn load_picture(gpu: &Gpu, jpeg: &[u8], is_grey: bool) -> Texture {
    use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};
    let colours = if is_grey { ColorSpace::Luma } else { ColorSpace::RGBA };
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(
        ZCursor::new(jpeg),
        DecoderOptions::default().jpeg_set_out_colorspace(colours),
    );
    let bytes = decoder.decode().expect("embedded pictures are whole");
    let (width, height) = decoder.dimensions().expect("it has been decoded");
    Texture::new(gpu, Shape::flat(width as u32, height as u32).bytes(is_grey), &bytes)
}
