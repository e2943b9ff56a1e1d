//! Constellations and a grid of altitude and azimuth, drawn over the displayed picture.

use std::borrow::Cow;
use std::sync::LazyLock;

use glam::{DVec2, DVec3};
use tiny_skia::{Mask, PathBuilder, Stroke};

use super::letters::{self, Letters};
use crate::astro::{self, equatorial};
use crate::frame::{Frame, TimeSample};
use crate::render::Picture;
use crate::scene::{Overlay, Projection};
use crate::table;

/// Right ascension and declination of each line's two ends; and of each name.
static FIGURES: LazyLock<Vec<[f64; 4]>> =
    LazyLock::new(|| table::rows(include_str!("../../catalog/sky/constellation-lines.csv")));
static NAMES: LazyLock<Vec<(String, f64, f64)>> =
    LazyLock::new(|| table::rows(include_str!("../../catalog/sky/constellation-names.csv")));

/// The picture's longer side, over the height of its letters and the width of its lines.
const LETTERS_PER_SIDE: f32 = 85.0;
const LINES_PER_SIDE: f32 = 1500.0;
const OPACITY: f32 = 0.7;
const GRID_STEPS_DEG: [f64; 9] = [30.0, 15.0, 10.0, 5.0, 2.0, 1.0, 0.5, 0.1, 0.02];
/// The grid is the coarsest with at least this many lines across the frame.
const FEWEST_GRID_LINES: f64 = 5.0;

/// Each overlay's coverage and colour.
pub(super) struct Overlays(Vec<(Mask, [u8; 3])>);

/// One overlay's paths, in pixels.
struct Drawing<'a> {
    sample: &'a TimeSample,
    lines: PathBuilder,
    letters: Letters,
}

impl Drawing<'_> {
    /// Where an apparent direction lands, if it is above the horizon and not far off the picture.
    fn pixel(&self, apparent: DVec3) -> Option<DVec2> {
        let size = self.sample.view.size.as_dvec2();
        let is_up = astro::altitude_rad(apparent) >= self.sample.altitudes.horizon_rad;
        self.sample
            .view
            .project(apparent)
            .filter(|pixel| is_up && (pixel - size / 2.0).abs().cmplt(size * 50.0).all())
    }

    /// A curve of apparent directions, broken where it crosses a panorama's seam.
    fn curve(&mut self, steps: u32, direction: impl Fn(f64) -> DVec3) {
        let (view, mut last) = (self.sample.view, None::<DVec2>);
        for step in 0..=steps {
            let pixel = self.pixel(direction(f64::from(step) / f64::from(steps)));
            match (last, pixel) {
                (Some(from), Some(to))
                    if view.projection == Projection::Perspective
                        || from.distance(to) < f64::from(view.size.min_element()) / 4.0 =>
                {
                    self.lines.line_to(to.x as f32, to.y as f32)
                }
                (_, Some(to)) => self.lines.move_to(to.x as f32, to.y as f32),
                _ => {}
            }
            last = pixel;
        }
    }

    /// Text that starts just above and to the right of a direction.
    fn label(&mut self, apparent: DVec3, text: &str) {
        let Some(pixel) = self.pixel(apparent) else { return };
        let height_px = (self.sample.view.size.max_element() as f32 / LETTERS_PER_SIDE).max(9.0);
        self.letters.write(text, pixel.as_vec2() + glam::Vec2::new(0.25, -0.3) * height_px, height_px);
    }

    fn constellations(&mut self) {
        let sample = self.sample;
        let seen = |icrs: DVec3| sample.altitudes.apparent(sample.heavens.seen(icrs.normalize()));
        // Lines stop short of their stars.
        let gap_rad = f64::from(sample.view.size.max_element()) / 300.0 / sample.view.focal_length_px;
        for &[from_ra_deg, from_dec_deg, to_ra_deg, to_dec_deg] in FIGURES.iter() {
            let (from, to) = (equatorial(from_ra_deg, from_dec_deg), equatorial(to_ra_deg, to_dec_deg));
            let gap = (gap_rad / from.distance(to)).min(0.3);
            self.curve(24, |share| seen(from.lerp(to, gap + share * (1.0 - 2.0 * gap))));
        }
        NAMES
            .iter()
            .for_each(|(name, ra_deg, dec_deg)| self.label(seen(equatorial(*ra_deg, *dec_deg)), name));
    }

    fn grid(&mut self) {
        let view = self.sample.view;
        let frame_deg = (f64::from(view.size.max_element()) / view.focal_length_px).to_degrees();
        let step_deg = GRID_STEPS_DEG
            .into_iter()
            .find(|step_deg| frame_deg >= FEWEST_GRID_LINES * step_deg)
            .unwrap_or(0.01);
        let middle_deg = DVec2::new(
            astro::azimuth_deg(view.axes.y_axis),
            astro::altitude_rad(view.axes.y_axis).to_degrees(),
        );
        let nearest_deg = (middle_deg / step_deg).round() * step_deg;
        // Meridians crowd toward the zenith, so more of them are in view, and fewer are drawn.
        let top_deg = (middle_deg.y.abs() + frame_deg).min(90.0);
        let reach_deg = DVec2::new((frame_deg / top_deg.to_radians().cos()).min(180.0), frame_deg);
        let across_deg = GRID_STEPS_DEG
            .into_iter()
            .rfind(|&across_deg| across_deg >= step_deg.max(reach_deg.x / 40.0))
            .unwrap_or(step_deg);
        let lines = |middle_deg: f64, reach_deg: f64, step_deg: f64| {
            (((middle_deg - reach_deg) / step_deg).ceil() as i32
                ..((middle_deg + reach_deg) / step_deg).ceil() as i32)
                .map(move |line| f64::from(line) * step_deg)
        };
        let text = |degrees: f64| format!("{}°", (degrees * 100.0).round() / 100.0);
        let low_deg = (middle_deg.y - reach_deg.y).max(0.0);
        let labelled_deg = if view.pixel_of(astro::direction(0.0, middle_deg.x)).is_some() {
            0.0
        } else {
            nearest_deg.y - step_deg / 2.0
        };
        for azimuth_deg in lines(middle_deg.x, reach_deg.x, across_deg) {
            self.curve(90, |share| {
                astro::direction(low_deg + share * (top_deg.min(90.0 - step_deg) - low_deg), azimuth_deg)
            });
            self.label(astro::direction(labelled_deg, azimuth_deg), &text(azimuth_deg.rem_euclid(360.0)));
        }
        for altitude_deg in
            lines(middle_deg.y, reach_deg.y, step_deg).filter(|degrees| (0.0..90.0).contains(degrees))
        {
            self.curve(360, |share| {
                astro::direction(altitude_deg, middle_deg.x + (2.0 * share - 1.0) * reach_deg.x)
            });
            if altitude_deg > 0.0 {
                self.label(astro::direction(altitude_deg, nearest_deg.x), &text(altitude_deg));
            }
        }
    }

    fn into_mask(self) -> Mask {
        let size = self.sample.view.size;
        let stroke =
            Stroke { width: (size.max_element() as f32 / LINES_PER_SIDE).max(0.6), ..Default::default() };
        let lines = self.lines.finish().and_then(|path| path.stroke(&stroke, 1.0));
        letters::coverage(size, lines.into_iter().chain(self.letters.path.finish()))
    }
}

impl Overlays {
    pub fn draw(frame: &Frame) -> Self {
        let (wanted, sample) = (&frame.scene.output.overlays, &frame.samples[0]);
        let draw = |overlay: Overlay| {
            let mut drawing = Drawing { sample, lines: PathBuilder::new(), letters: Letters::default() };
            let colour = match overlay {
                Overlay::Grid => {
                    drawing.grid();
                    [225, 150, 70]
                }
                Overlay::Constellations => {
                    drawing.constellations();
                    [150, 200, 255]
                }
            };
            (drawing.into_mask(), colour)
        };
        Self(
            [Overlay::Grid, Overlay::Constellations]
                .into_iter()
                .filter(|overlay| wanted.contains(overlay))
                .map(draw)
                .collect(),
        )
    }

    /// The picture's rows, with the overlays on them.
    pub fn over<'a>(&'a self, picture: &'a Picture) -> impl Iterator<Item = Cow<'a, [u8]>> {
        picture.display_rows().enumerate().map(|(index, row)| {
            let mut row = Cow::Borrowed(row);
            for (mask, colour) in &self.0 {
                letters::ink(
                    row.to_mut().iter_mut().step_by(picture.sample_bytes as usize),
                    &mask.data()[index * mask.width() as usize..],
                    *colour,
                    OPACITY,
                );
            }
            row
        })
    }
}
