//! Stars, and planets too small to be discs.

use std::sync::Arc;

use rayon::prelude::*;

use super::Plate;
use crate::astro::planets::Planet;
use crate::astro::stars::{self, STARS};
use crate::frame::{TimeSample, View, World};
use crate::gpu::{Buffer, Gpu, Recorder};
use crate::light::sources;
use crate::render::layout::pack;
use crate::render::shaders::celestial::{Star, Starfield};
use crate::render::shaders::expose::StarsKernel;
use crate::render::shaders::film::WIDEST_SPLAT_PX;
use crate::scene::MoreStars;

/// A thread draws no more than this of a trail.
const PIECE_PX: f64 = 24.0;
const MOST_PIECES: f64 = 4096.0;
/// A star spread over more than this times the root of its lux is lost in the darkest sky.
const REACH_RAD: f64 = 200.0;
const WIDEST_RAD: f64 = 0.3;

impl Star {
    pub fn new(star: &stars::Star) -> Self {
        let lux = sources::point_source_lux(star.magnitude, star.colour_index);
        Self {
            lux: pack(lux),
            direction: star.j2000.as_vec3(),
            magnitude: star.magnitude as f32,
            motion_rad_per_year: star.motion_rad_per_year.as_vec3(),
            reach_rad: (REACH_RAD * lux.luminance().sqrt()).min(WIDEST_RAD) as f32,
        }
    }

    /// As a star that stands still.
    pub fn of_planet(planet: &Planet) -> Self {
        Self::new(&stars::Star::new(
            planet.astrometric,
            Default::default(),
            planet.magnitude,
            Some(planet.kind.colour_index),
        ))
    }
}

/// A few pixels, unless they are so wide that each would have to try hundreds of stars.
pub(super) fn least_reach_rad(view: &View) -> f64 {
    (3.0 / view.focal_length_px).min(0.06)
}

/// The stars that are on the device, the brightest first.
struct Catalogue {
    more: Arc<MoreStars>,
    stars: Buffer<Star>,
    magnitudes: Vec<f32>,
}

#[derive(Default)]
pub(super) struct Stars {
    catalogue: Option<Catalogue>,
}

impl Catalogue {
    fn new(gpu: &Gpu, more: &Arc<MoreStars>) -> Self {
        let mut all: Vec<Star> = STARS.par_iter().chain(&more.stars).map(Star::new).collect();
        all.par_sort_by(|a, b| a.magnitude.total_cmp(&b.magnitude));
        let magnitudes = all.iter().map(|star| star.magnitude).collect();
        Self { more: more.clone(), stars: Buffer::new(gpu, &all), magnitudes }
    }

    fn has(&self, more: &Arc<MoreStars>) -> bool {
        Arc::ptr_eq(&self.more, more) || (self.more.stars.is_empty() && more.stars.is_empty())
    }
}

impl Stars {
    pub fn draw_catalogue(&mut self, recorder: &mut Recorder, world: &World, plate: Plate) {
        let more = &world.sky.more_stars;
        self.catalogue.take_if(|held| !held.has(more));
        let catalogue = self.catalogue.get_or_insert_with(|| Catalogue::new(&recorder.gpu, more));
        let faintest = world.faintest_magnitude(plate.sample) as f32;
        let (stars, count) =
            (catalogue.stars.clone(), catalogue.magnitudes.partition_point(|&one| one < faintest));
        if count > 0 {
            self.draw(recorder, plate, &stars, count);
        }
    }

    pub fn draw_planets(&mut self, recorder: &mut Recorder, planets: &[&Planet], plate: Plate) {
        let points: Vec<Star> = planets.iter().copied().map(Star::of_planet).collect();
        if !points.is_empty() {
            self.draw(recorder, plate, &Buffer::new(&recorder.gpu, &points), points.len());
        }
    }

    fn draw(&mut self, recorder: &mut Recorder, plate: Plate, stars: &Buffer<Star>, count: usize) {
        let Plate { base, atmosphere, celestial, camera, film, splat_sums, .. } = plate;
        for pass_number in 0..2 {
            recorder.run(
                [count as u32, celestial.starfield.pieces, WIDEST_SPLAT_PX],
                StarsKernel { base, atmosphere, celestial, camera, film, stars, splat_sums, pass_number },
            );
        }
    }
}

/// How many threads share each trail.
fn pieces(sample: &TimeSample) -> u32 {
    let (view, heavens, (end, end_view)) = (&sample.view, &sample.heavens, &sample.end);
    let turn =
        view.axes.transpose() * heavens.local_from_icrs - end_view.axes.transpose() * end.local_from_icrs;
    let turn_rad = [0, 1, 2].map(|axis| turn.col(axis).length()).into_iter().fold(0.0, f64::max);
    (turn_rad / view.smallest_pixel_sr().sqrt() / PIECE_PX).ceil().clamp(1.0, MOST_PIECES) as u32
}

pub(super) fn starfield(world: &World, sample: &TimeSample) -> Starfield {
    let (heavens, (end, end_view)) = (&sample.heavens, &sample.end);
    Starfield {
        local_from_icrs: [heavens, end].map(|sky| sky.local_from_icrs.as_mat3()),
        end_axes: end_view.axes.as_mat3(),
        aberration: heavens.aberration.as_vec3(),
        years: heavens.years_from_j2000() as f32,
        moon_direction: heavens.moon.direction.as_vec3(),
        moon_radius_rad: if world.sky.moon { heavens.moon.angular_radius_rad() as f32 } else { 0.0 },
        pieces: pieces(sample),
        least_reach_rad: least_reach_rad(&sample.view) as f32,
    }
}
