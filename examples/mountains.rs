//! Makes the invented range in `scenes/mountains.png`: land that rises as fast as its streams wear it down.
//!
//! `cargo run --release --example mountains > scenes/mountains.png`

#[allow(dead_code)]
#[path = "../src/scene/inputs/terrain/grid.rs"]
mod grid;
#[path = "../src/random.rs"]
mod random;

use glam::{DVec2, IVec2, UVec2};
use grid::Grid;
use random::random_share;

const SIDE_M: f64 = 12_000.0;
const WHITE_M: f32 = 3000.0;
const SIDES: [u32; 5] = [64, 128, 256, 512, 1024];
const STEPS: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

/// From -1 to 1, with features of about one size.
fn noise(side: u32, size_m: f64, seed: u64) -> Grid {
    let cells = (SIDE_M / size_m) as u32 + 2;
    let coarse = Grid::from_fn(UVec2::splat(cells), |node| {
        2.0 * random_share(seed, node.y as u32 * cells + node.x as u32) as f32 - 1.0
    });
    Grid::from_fn(UVec2::splat(side), |node| {
        coarse.between((node.as_dvec2() + 0.5) / f64::from(side) * SIDE_M / size_m) as f32
    })
}

/// How far a point lies outside the valley's floor, which winds north and narrows.
fn off_valley_m(point_m: DVec2) -> f64 {
    let north_m = point_m.y.min(-300.0);
    let middle_m = DVec2::new(330.0 * (north_m / 700.0).sin(), north_m);
    point_m.distance(middle_m) - (160.0 - 0.13 * north_m)
}

/// From 0 to 1: the land rises fastest beyond the valley's head.
fn uplift(point_m: DVec2) -> f64 {
    let massif =
        (-((point_m - DVec2::new(-1200.0, 1900.0)) / DVec2::new(3600.0, 3000.0)).length_squared()).exp();
    (0.2 + off_valley_m(point_m) / 1500.0).min(1.0) * (0.17 + 0.83 * massif)
}

/// Lets each node drain to a lower one, then gives it the slope at which a stream of its size keeps pace.
fn wear(heights_m: &mut Grid, off_valley_m: &Grid, hardness: &Grid, uplift: &Grid, round: u64) {
    let side = heights_m.size.x as i32;
    let (cell_m, node) =
        (SIDE_M as f32 / side as f32, |index: usize| IVec2::new(index as i32 % side, index as i32 / side));
    let drain = |index: usize| {
        let fall = |step: &[i32; 2]| {
            let luck = random_share(round, (9 * index as i32 + 3 * step[1] + step[0] + 4) as u32) as f32;
            (heights_m.values[index] - heights_m.at(node(index) + IVec2::from(*step)))
                / IVec2::from(*step).as_vec2().length()
                * (0.5 + luck)
        };
        let step = IVec2::from(STEPS.into_iter().max_by(|a, b| fall(a).total_cmp(&fall(b))).unwrap());
        let next = (node(index) + step).clamp(IVec2::ZERO, IVec2::splat(side - 1));
        ((next.y * side + next.x) as usize, step.as_vec2().length() * cell_m)
    };
    let drains: Vec<(usize, f32)> = (0..heights_m.values.len()).map(drain).collect();
    let mut order: Vec<usize> = (0..drains.len()).collect();
    order.sort_by(|&a, &b| heights_m.values[a].total_cmp(&heights_m.values[b]));
    let mut areas_km2 = vec![(cell_m / 1000.0).powi(2); drains.len()];
    order.iter().rev().for_each(|&index| areas_km2[drains[index].0] += areas_km2[index]);
    for index in order.into_iter().filter(|&index| off_valley_m.values[index] > 0.0) {
        let (below_m, run_m) = (heights_m.values[drains[index].0], drains[index].1);
        let steepest = (0.45 + below_m / 2000.0).min(1.1) * hardness.values[index];
        let slope = (0.62 * uplift.values[index] * hardness.values[index] * areas_km2[index].powf(-0.4))
            .min(steepest);
        heights_m.values[index] += 0.6 * (below_m + slope * run_m - heights_m.values[index]);
    }
}

fn main() -> Result<(), png::EncodingError> {
    let mut heights_m: Option<Grid> = None;
    for side in SIDES {
        let point_m =
            |node: IVec2| ((node.as_dvec2() + 0.5) / f64::from(side) - 0.5) * SIDE_M * DVec2::new(1.0, -1.0);
        let [broad, fine, finest] =
            [(900.0, 1), (230.0, 2), (60.0, 3)].map(|(size_m, seed)| noise(side, size_m, seed));
        let size = UVec2::splat(side);
        let off_valley_m = Grid::from_fn(size, |node| {
            off_valley_m(point_m(node)) as f32
                + 110.0 * broad.at(node)
                + 45.0 * fine.at(node)
                + 10.0 * finest.at(node)
        });
        let hardness = Grid::from_fn(size, |node| {
            (0.3 * broad.at(node) + 0.35 * fine.at(node) + 0.3 * finest.at(node)).exp()
        });
        let uplift = Grid::from_fn(size, |node| uplift(point_m(node)) as f32);
        let mut grid = Grid::from_fn(size, |node| match (&heights_m, off_valley_m.at(node)) {
            (_, off_m @ ..=0.0) => (40.0 + 0.15 * off_m).max(0.0),
            (Some(coarse), _) => coarse.between((node.as_dvec2() - 0.5) / 2.0).max(40.0) as f32,
            (None, off_m) => 40.0 + 0.3 * off_m,
        });
        (0..(1500 / side).max(4))
            .for_each(|round| wear(&mut grid, &off_valley_m, &hardness, &uplift, round.into()));
        heights_m = Some(grid);
    }
    let heights_m = heights_m.expect("there is at least one side");
    // Steps of a third of a metre compress better, and do not show.
    let code = |height_m: &f32| ((height_m / WHITE_M * 65_535.0) as u16 & !7).to_be_bytes();
    let mut encoder = png::Encoder::new(std::io::stdout().lock(), heights_m.size.x, heights_m.size.y);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_compression(png::Compression::High);
    encoder.write_header()?.write_image_data(&heights_m.values.iter().flat_map(code).collect::<Vec<_>>())
}
