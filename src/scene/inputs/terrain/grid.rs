//! Numbers on a rectangular grid, in which NaN marks a gap.

use glam::{DVec2, IVec2, UVec2};
use rayon::prelude::*;

/// Nodes in rows. Node (i, j) is at place (i, j).
#[derive(Clone)]
pub struct Grid {
    /// Columns and rows.
    pub size: UVec2,
    /// Row after row.
    pub values: Vec<f32>,
}

impl std::fmt::Debug for Grid {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Grid{}", self.size)
    }
}

/// Halfway between the middle two of four values, on a cubic that stays between those two
/// (Fritsch and Butland 1984).
fn halfway([a, b, c, d]: [f32; 4]) -> f32 {
    let tangent = |before: f32, after: f32| {
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    };
    (b + c) / 2.0 + (tangent(b - a, c - b) - tangent(c - b, d - c)) / 8.0
}

impl Grid {
    /// Evaluates a function at each node.
    pub fn from_fn(size: UVec2, value: impl Fn(IVec2) -> f32 + Sync) -> Self {
        let mut values = vec![0.0; size.element_product() as usize];
        values.par_chunks_mut(size.x as usize).enumerate().for_each(|(y, row)| {
            (0..).zip(row).for_each(|(x, slot)| *slot = value(IVec2::new(x, y as i32)));
        });
        Self { size, values }
    }

    /// The value at a node, or at the nearest one within the grid.
    pub fn at(&self, node: IVec2) -> f32 {
        let node = node.clamp(IVec2::ZERO, self.size.as_ivec2() - 1).as_uvec2();
        self.values[(node.y * self.size.x + node.x) as usize]
    }

    /// Bilinear.
    pub fn between(&self, place: DVec2) -> f64 {
        let (first, within) = (place.floor().as_ivec2(), place.fract_gl());
        let row = |y: i32| {
            let [left, right] = [0, 1].map(|x| f64::from(self.at(first + IVec2::new(x, y))));
            left + (right - left) * within.x
        };
        row(0) + (row(1) - row(0)) * within.y
    }

    /// The four nodes that make one node of a grid half as fine.
    pub fn block(&self, coarse: IVec2) -> [f32; 4] {
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| self.at(2 * coarse + step))
    }

    /// With a node added between each two. No new value lies outside its neighbours'.
    pub(super) fn refined(&self) -> Self {
        let along = |grid: &Self, axis: IVec2| {
            let size = grid.size + (grid.size - 1) * axis.as_uvec2();
            Self::from_fn(size, |node| {
                let first = node / (axis + 1);
                let nearby = [-1, 0, 1, 2].map(|step| grid.at(first + axis * step));
                if node.dot(axis) % 2 == 0 { nearby[1] } else { halfway(nearby) }
            })
        };
        along(&along(self, IVec2::X), IVec2::Y)
    }

    /// Gives one value to the gaps that are open to the grid's edge.
    pub(super) fn fill_outer_gaps(&mut self, value: f32) {
        let last = self.size.as_ivec2() - 1;
        let top_and_bottom = (0..=last.x).flat_map(|x| [IVec2::new(x, 0), IVec2::new(x, last.y)]);
        let sides = (0..=last.y).flat_map(|y| [IVec2::new(0, y), IVec2::new(last.x, y)]);
        let mut front: std::collections::VecDeque<IVec2> = top_and_bottom.chain(sides).collect();
        while let Some(node) = front.pop_front() {
            let slot = &mut self.values[(node.y * (last.x + 1) + node.x) as usize];
            if slot.is_nan() {
                *slot = value;
                let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
                front.extend(steps.map(|step| (node + step).clamp(IVec2::ZERO, last)));
            }
        }
    }

    /// Fills each gap smoothly from around it, by way of ever coarser grids. Some node must have a value.
    pub(super) fn bridge_gaps(&mut self) {
        if !self.values.iter().any(|value| value.is_nan()) {
            return;
        }
        let mut coarse = Self::from_fn((self.size + 1) / 2, |node| {
            let known = self.block(node).into_iter().filter(|value| !value.is_nan());
            known.clone().sum::<f32>() / known.count() as f32
        });
        coarse.bridge_gaps();
        *self = Self::from_fn(self.size, |node| match self.at(node) {
            gap if gap.is_nan() => coarse.between((node.as_dvec2() - 0.5) / 2.0) as f32,
            known => known,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refining_keeps_the_nodes_and_makes_no_new_pits() {
        let cliff = Grid::from_fn(UVec2::splat(6), |node| if node.x + node.y < 5 { 10.0 } else { 90.0 });
        let fine = cliff.refined();
        assert_eq!((fine.size.x, fine.at(IVec2::new(4, 4)), fine.at(IVec2::new(4, 6))), (11, 10.0, 90.0));
        assert!(fine.values.iter().all(|value| (10.0..=90.0).contains(value)));
    }

    #[test]
    fn a_void_is_bridged_and_an_open_gap_is_sea() {
        let is_gap = |node: IVec2| node.x < 2 || node.distance_squared(IVec2::splat(16)) < 9;
        let mut slope =
            Grid::from_fn(UVec2::splat(32), |node| if is_gap(node) { f32::NAN } else { node.x as f32 });
        slope.fill_outer_gaps(-30.0);
        slope.bridge_gaps();
        assert_eq!(slope.at(IVec2::new(1, 9)), -30.0);
        assert!((slope.at(IVec2::splat(16)) - 16.0).abs() < 1.0);
    }
}
