//! Trees of boxes, by which a pixel finds its patch and its nearest shore without trying them all.

use glam::DVec2;

use crate::gpu::{Buffer, Gpu};
use crate::render::shaders::water::{BvhNode, Edge, NO_ITEM};
use crate::scene::{Outline, Patch};

/// The tree of all the patches, and then of each one's edges.
pub(super) struct Outlines {
    pub tree: Buffer<BvhNode>,
    /// Of each patch's tree of edges, or 0 if it has none.
    pub roots: Vec<u32>,
}

/// The point that a patch's edges are measured from, and its radius or half its width.
pub(super) fn centre_and_radius_m(outline: &Outline) -> (DVec2, f64) {
    let mean = |points: &[DVec2]| points.iter().sum::<DVec2>() / points.len() as f64;
    match outline {
        Outline::Unbounded => (DVec2::ZERO, 0.0),
        Outline::Circle(centre_m, radius_m) => (*centre_m, *radius_m),
        Outline::Polygon(corners) => (mean(corners), 0.0),
        Outline::River(line, width_m) => (mean(line), width_m / 2.0),
    }
}

/// The width of the bare ground around a patch, which is also the scale of its shore's unevenness.
pub(super) fn bank_m(patch: &Patch) -> f64 {
    (0.35 * patch.outline.half_width_m().sqrt()).min(0.15 * patch.outline.half_width_m()).min(12.0)
        * f64::from(patch.is_natural)
}

/// Appends the tree over some leaves, depth first, halving them along their longer side.
fn grow(tree: &mut Vec<BvhNode>, leaves: &mut [BvhNode]) {
    let join = |a: BvhNode, b: BvhNode| BvhNode {
        lowest_m: a.lowest_m.min(b.lowest_m),
        highest_m: a.highest_m.max(b.highest_m),
        item: NO_ITEM,
        ..Default::default()
    };
    let Some(whole) = leaves.iter().copied().reduce(join) else { return };
    let index = tree.len();
    tree.push(whole);
    if leaves.len() > 1 {
        let axis = (whole.highest_m - whole.lowest_m).truncate().max_position();
        let middle = |leaf: &BvhNode| (leaf.lowest_m + leaf.highest_m)[axis];
        leaves.select_nth_unstable_by(leaves.len() / 2, |a, b| middle(a).total_cmp(&middle(b)));
        let (first, second) = leaves.split_at_mut(leaves.len() / 2);
        grow(tree, first);
        grow(tree, second);
    }
    tree[index].skip = tree.len() as u32;
}

fn edges_of(outline: &Outline) -> Vec<Edge> {
    let (centre_m, _) = centre_and_radius_m(outline);
    let ends: Vec<(DVec2, DVec2)> = outline.edges().collect();
    let heading = |index: usize| ends.get(index).map_or(DVec2::ZERO, |(a, b)| (b - a).normalize_or_zero());
    let between =
        |before: usize, after: usize| (heading(before) + heading(after)).normalize_or(DVec2::X).as_vec2();
    let mut along_m = -ends.iter().map(|(a, b)| a.distance(*b)).sum::<f64>() / 2.0;
    let edge = |(index, &(start_m, end_m)): (usize, &(DVec2, DVec2))| {
        let before_m = along_m;
        along_m += start_m.distance(end_m);
        Edge {
            start_m: (start_m - centre_m).as_vec2(),
            end_m: (end_m - centre_m).as_vec2(),
            start_heading: between(index.saturating_sub(1), index),
            end_heading: between(index, index + 1),
            along_m: DVec2::new(before_m, along_m).as_vec2(),
        }
    };
    ends.iter().enumerate().map(edge).collect()
}

/// Around a patch and its bank. Sunken water is seen through a hole in the floor, which is in the box too.
fn patch_leaf((item, patch): (u32, &Patch)) -> BvhNode {
    let (centre_m, radius_m) = centre_and_radius_m(&patch.outline);
    let points = || patch.outline.edges().flat_map(|(a, b)| [a, b]);
    let margin_m = radius_m + 2.0 * bank_m(patch) + 0.1 * patch.shelf_m + 0.05;
    BvhNode {
        lowest_m: (points().fold(centre_m, DVec2::min) - margin_m).extend(patch.level_m).as_vec3(),
        highest_m: (points().fold(centre_m, DVec2::max) + margin_m).extend(patch.level_m.max(0.0)).as_vec3(),
        item,
        ..Default::default()
    }
}

pub(super) fn load(gpu: &Gpu, patches: &[Patch]) -> Outlines {
    let mut tree = Vec::new();
    let outlined = (0..).zip(patches).filter(|(_, patch)| patch.outline != Outline::Unbounded);
    grow(&mut tree, &mut outlined.map(patch_leaf).collect::<Vec<_>>());
    let root = |patch: &Patch| {
        let own = edges_of(&patch.outline);
        let leaf = |(item, edge): (u32, &Edge)| BvhNode {
            lowest_m: edge.start_m.min(edge.end_m).extend(0.0),
            highest_m: edge.start_m.max(edge.end_m).extend(0.0),
            item,
            skip: 0,
            edge: *edge,
        };
        let root = if own.is_empty() { 0 } else { tree.len() as u32 };
        grow(&mut tree, &mut (0..).zip(&own).map(leaf).collect::<Vec<_>>());
        root
    };
    let roots = patches.iter().map(root).collect();
    // A buffer cannot be empty.
    tree.push(BvhNode::default());
    Outlines { tree: Buffer::new(gpu, &tree), roots }
}
