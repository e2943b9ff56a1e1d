//! The discs and the stars, laid out for water to reflect.

use std::f64::consts::TAU;

use super::stars::least_reach_rad;
use crate::astro::stars::STARS;
use crate::frame::{Light, TimeSample, World};
use crate::gpu::{Buffer, Gpu};
use crate::render::shaders::base::MOST_LIGHTS;
use crate::render::shaders::celestial::{Disc, STAR_GRID, Star};

const SIDEREAL_DAY_S: f64 = 86_164.0;
/// Lists are made for the middle of a century, in half of which no built-in star moves farther than this.
const CENTURY_MOTION_RAD: f32 = 2e-3;

/// All that the lists of stars depend on.
#[derive(Clone, Copy, PartialEq)]
struct Listing {
    has_stars: bool,
    years: f32,
    /// Powers of two, so that frames share them.
    least_reach_rad: f32,
    travel_rad: f32,
}

/// The stars, and their lists by cell.
pub(super) type Listed = (Buffer<Star>, Buffer<u32>);

/// The lists that are on the device.
#[derive(Default)]
pub(super) struct Mirrored(Option<(Listing, Listed)>);

/// Those of the lights.
pub(super) fn discs(sample: &TimeSample) -> [Disc; MOST_LIGHTS as usize] {
    let (sun, active) = (&sample.lighting.sun, &sample.lighting.active);
    let disc =
        |light: &Light| if light.apparent == sun.apparent { Disc::sun(sample) } else { Disc::moon(sample) };
    std::array::from_fn(|index| active.get(index).map(disc).unwrap_or_default())
}

impl Mirrored {
    pub fn stars(&mut self, gpu: &Gpu, world: &World, sample: &TimeSample) -> Listed {
        let rounded_up = |angle_rad: f64| angle_rad.log2().ceil().exp2() as f32;
        let listing = Listing {
            has_stars: world.sky.stars,
            years: (sample.heavens.years_from_j2000() / 100.0).round() as f32 * 100.0,
            least_reach_rad: rounded_up(least_reach_rad(&sample.view)),
            travel_rad: rounded_up(TAU * sample.span_s / SIDEREAL_DAY_S),
        };
        self.0.take_if(|(held, _)| *held != listing);
        let (_, listed) = self.0.get_or_insert_with(|| {
            let stars: Vec<Star> = STARS.iter().map(Star::new).collect();
            (listing, (Buffer::new(gpu, &stars), Buffer::new(gpu, &listing.lists(&stars))))
        });
        listed.clone()
    }
}

impl Listing {
    /// Lists each star in the cells of the sky from which water may smear it visibly.
    fn lists(&self, stars: &[Star]) -> Vec<u32> {
        let side = STAR_GRID as usize;
        let mut cells = vec![Vec::new(); 2 * side * side];
        for (index, star) in (0..).zip(stars).filter(|_| self.has_stars) {
            let direction = star.direction + star.motion_rad_per_year * self.years;
            let reach_rad = star.reach_rad.max(self.least_reach_rad) + self.travel_rad + CENTURY_MOTION_RAD;
            for (grid, pole) in cells.chunks_mut(side * side).zip([1.0, -1.0]) {
                if pole * direction.z < -reach_rad {
                    continue;
                }
                // Within reach, the plane has at most this many units to the radian.
                let (middle, scale) = (
                    direction.truncate() / (1.0 + pole * direction.z),
                    1.0 / (1.0 + pole * direction.z - reach_rad).max(0.3),
                );
                let [first, last] = [-reach_rad, reach_rad].map(|reach_rad| {
                    let place = 0.5 + 0.5 * (middle + reach_rad * scale);
                    (place * side as f32).to_array().map(|cell| (cell as usize).min(side - 1))
                });
                for row in first[1]..=last[1] {
                    grid[row * side..][first[0]..=last[0]].iter_mut().for_each(|cell| cell.push(index));
                }
            }
        }
        let mut lists = vec![cells.len() as u32 + 1];
        cells.iter().for_each(|cell| lists.push(lists[lists.len() - 1] + cell.len() as u32));
        lists.extend(cells.into_iter().flatten());
        lists
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Timeline;
    use crate::scene::Script;

    #[test]
    fn even_the_widest_pixels_try_only_a_small_part_of_the_stars() {
        let frame =
            Timeline::new(Script::example("camera.projection = 'cubemap'\noutput.width = 4")).frame(1);
        let least_reach_rad = least_reach_rad(&frame.samples[0].view) as f32;
        let listing = Listing { has_stars: true, years: 0.0, least_reach_rad, travel_rad: 0.0 };
        let lists = listing.lists(&Vec::from_iter(STARS.iter().map(Star::new)));
        let longest = lists[..lists[0] as usize].windows(2).map(|ends| ends[1] - ends[0]).max().unwrap();
        assert!((1..STARS.len() as u32 / 20).contains(&longest), "{longest}");
    }
}
