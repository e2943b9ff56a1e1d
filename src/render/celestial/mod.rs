//! Everything beyond the air: discs, stars and the diffuse light of the night.

mod deep_sky;
mod discs;
mod faces;
mod mirrored;
mod stars;

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, Vec2};

use super::Instant;
use super::shaders::celestial::{Bindings, Disc, Star};
use super::shaders::{atmosphere, base, camera, film};
use crate::frame::TimeSample;
use crate::gpu::{Buffer, Gpu, Recorder, Shape, Texture, Unused};
use crate::scene::Scene;

/// What frames share on the device.
#[derive(Default)]
pub(super) struct Celestial {
    deep_maps: Option<[Texture; 2]>,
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
}

impl Celestial {
    pub fn prepare(&mut self, recorder: &mut Recorder, scene: &Scene, sample: &TimeSample) -> Bindings {
        let is_mirrored = scene.is_calm && !scene.water.is_empty() && sample.lighting.moon.apparent.z > 0.0;
        let shows_moon = (scene.sky.moon && is_mirrored) || drawn_moon(scene, sample).is_some();
        let disc_face = if shows_moon { self.faces.moon(recorder, sample) } else { Texture::unused() };
        let (gpu, deep_sky) = (&recorder.gpu, deep_sky::deep_sky(scene, sample));
        let [deep_milky_way, deep_zodiacal] = match deep_sky {
            Some(_) => self.deep_maps.get_or_insert_with(|| deep_sky::maps(gpu)).clone(),
            None => [Texture::unused(), Texture::unused()],
        };
        let has_mirrored_stars = sample.mirrors_stars(scene);
        let (water_stars, water_star_lists) = if has_mirrored_stars {
            self.mirrored.stars(gpu, scene, sample)
        } else {
            (Buffer::unused(), Buffer::unused())
        };
        Bindings {
            bend_table: Buffer::new(gpu, &bends_rad(sample)),
            has_deep_sky: deep_sky.is_some(),
            deep_sky: deep_sky.unwrap_or_default(),
            deep_milky_way,
            deep_zodiacal,
            starfield: stars::starfield(scene, sample),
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
        (scene, sample): (&Scene, &TimeSample),
        instant: &Instant,
        film: &film::Bindings,
    ) {
        let Instant { base, atmosphere, celestial, camera, .. } = instant;
        let plate = Plate { sample, base, atmosphere, celestial, camera, film };
        let (sky, (end, _)) = (&scene.sky, &sample.end);
        if sky.sun_disc {
            Disc::sun(sample).draw(recorder, plate, end.sun.direction);
            if sample.lighting.eclipse.is_some() {
                Disc::corona(sample).draw(recorder, plate, end.sun.direction);
            }
        }
        if let Some(moon) = drawn_moon(scene, sample) {
            moon.draw(recorder, plate, end.moon.direction);
        }
        let (resolved, points): (Vec<_>, Vec<_>) =
            sample.planets.iter().partition(|planet| discs::is_resolved(planet, &sample.view));
        for planet in resolved {
            let disc = Disc::planet(planet, scene, sample);
            if disc.is_in_view(sample) {
                let celestial =
                    &Bindings { disc_face: self.faces.planet(recorder, planet, sample), ..celestial.clone() };
                disc.draw(recorder, Plate { celestial, ..plate }, end.seen(planet.astrometric));
            }
        }
        self.stars.draw_planets(recorder, &points, plate);
        if sky.stars {
            self.stars.draw_catalogue(recorder, scene, plate);
        }
    }
}

fn drawn_moon(scene: &Scene, sample: &TimeSample) -> Option<Disc> {
    (scene.sky.moon && scene.sky.moon_disc).then(|| Disc::moon(sample)).filter(|moon| moon.is_in_view(sample))
}

/// A ray's whole bend: by its apparent altitude, and by its true one.
fn bends_rad(sample: &TimeSample) -> Vec<Vec2> {
    let (map, count) = (&sample.altitudes, sample.altitudes.nodes.len());
    let lowest_rad = map.nodes[0].0 - map.nodes[0].1;
    let true_rad =
        |node: usize| lowest_rad + (FRAC_PI_2 - lowest_rad) * (node as f64 / (count - 1) as f64).powi(3);
    let by_true = (0..count).map(true_rad).map(|true_rad| map.apparent_rad(true_rad) - true_rad);
    map.nodes.iter().zip(by_true).map(|(node, bend_rad)| DVec2::new(node.1, bend_rad).as_vec2()).collect()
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
