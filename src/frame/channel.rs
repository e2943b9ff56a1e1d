//! The shape of a flash: a crooked trunk, and the branches that did not get through. All its numbers are set by eye.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::flashes::{Flash, FlashKind};
use crate::random::random_share;

/// The trunk is halved this many times.
const TRUNK_HALVINGS: u32 = 8;
/// A bend strays by up to this share of the length that it halves: the first bend, and the last.
const CROOKEDNESS: [f64; 2] = [0.13, 0.2];
/// How far aside of its foot the trunk starts, over its height.
const LEAN: f64 = 0.3;
const CRAWLER_LENGTH_M: f64 = 7000.0;
/// Of the trunk, and of each order of branch: how many branches it has.
const BRANCH_COUNTS: [u32; 3] = [8, 4, 2];
/// A branch's length over what is left of its parent, and its light for each metre over its parent's.
const BRANCH_LENGTHS: [f64; 2] = [0.2, 0.75];
const BRANCH_BRIGHTNESSES: [[f64; 2]; 3] = [[0.002, 0.016], [0.25, 0.6], [0.4, 0.7]];
/// The gradient at which a branch leaves the trunk. Twigs keep closer to their branch.
const SPLAYS: [f64; 2] = [0.6, 1.5];

/// A straight piece of a channel.
#[derive(Clone, Copy, Debug)]
pub struct Spark {
    pub ends_m: [DVec3; 2],
    /// Its light for each metre, over the trunk's.
    pub brightness: f64,
}

/// Points are east and north of the flash's centre, and up from the floor.
pub struct Channel {
    /// From the cloud outward. It is empty if the flash stays in the cloud.
    pub trunk_m: Vec<DVec3>,
    pub sparks: Vec<Spark>,
    /// The ends of its part within the cloud.
    pub glow_m: [DVec3; 2],
}

struct Draws {
    seed: u64,
    count: u32,
}

impl Draws {
    fn between(&mut self, [least, most]: [f64; 2]) -> f64 {
        self.count += 1;
        least + (most - least) * random_share(self.seed, self.count)
    }

    fn level(&mut self) -> DVec3 {
        DVec2::from_angle(self.between([0.0, TAU])).extend(0.0)
    }

    fn in_cube(&mut self) -> DVec3 {
        DVec3::from_array([[-1.0, 1.0]; 3].map(|range| self.between(range)))
    }

    fn crooked(&mut self, ends_m: [DVec3; 2], halvings: u32) -> Vec<DVec3> {
        let mut points_m = ends_m.to_vec();
        for halving in 0..halvings {
            let fineness = f64::from(TRUNK_HALVINGS - halvings + halving) / f64::from(TRUNK_HALVINGS);
            let crookedness = CROOKEDNESS[0] + (CROOKEDNESS[1] - CROOKEDNESS[0]) * (3.0 * fineness).min(1.0);
            let halve = |&[from_m, to_m]: &[DVec3; 2]| {
                let aside = self.in_cube() * DVec3::new(1.0, 1.0, 0.6);
                [from_m, from_m.midpoint(to_m) + aside * crookedness * from_m.distance(to_m)]
            };
            points_m = points_m.array_windows().flat_map(halve).chain([ends_m[1]]).collect();
        }
        points_m
    }
}

impl Channel {
    /// `base_m` is where it leaves the cloud, and `ground_m` the height of the ground.
    pub fn new(flash: &Flash, [ground_m, base_m]: [f64; 2]) -> Self {
        /// Within the cloud, it starts this far above the base and runs this far.
        const GLOW_RISE_M: f64 = 500.0;
        const GLOW_RUN_M: DVec2 = DVec2::new(2200.0, 900.0);
        let draws = &mut Draws { seed: !flash.seed, count: 0 };
        let (height_m, along) = ((base_m - ground_m).max(GLOW_RISE_M), draws.level());
        let top_m = DVec3::Z * (ground_m + height_m);
        let ends_m = match flash.kind {
            FlashKind::Crawler => {
                [-0.5, 0.5].map(|side| top_m + along * side * CRAWLER_LENGTH_M - DVec3::Z * 0.3 * height_m)
            }
            _ => [top_m + along * height_m * draws.between([0.0, LEAN]), DVec3::Z * ground_m],
        };
        let start_m = ends_m[0].with_z(top_m.z + GLOW_RISE_M);
        let run_m = match flash.kind {
            FlashKind::Crawler => ends_m[1] - ends_m[0],
            _ => (draws.level() * GLOW_RUN_M.x).with_z(GLOW_RUN_M.y) * draws.between([0.5, 1.5]),
        };
        let mut channel =
            Self { trunk_m: Vec::new(), sparks: Vec::new(), glow_m: [start_m, start_m + run_m] };
        if flash.kind != FlashKind::InCloud {
            channel.trunk_m = draws.crooked(ends_m, TRUNK_HALVINGS);
            channel.grow(draws, &channel.trunk_m.clone(), 0, 1.0);
            // It goes on up into the cloud, which hides it.
            let root_m = draws.crooked([ends_m[0], start_m + DVec3::Z * GLOW_RISE_M], TRUNK_HALVINGS - 2);
            channel.grow(draws, &root_m, BRANCH_COUNTS.len(), 0.3);
        }
        channel
    }

    /// Adds a limb and all its branches. Any but the trunk fades toward its tip.
    fn grow(&mut self, draws: &mut Draws, limb_m: &[DVec3], order: usize, brightness: f64) {
        let (last, tip_m) = (limb_m.len() - 1, limb_m[limb_m.len() - 1]);
        let brightness_at = |node: usize| {
            brightness * if order == 0 { 1.0 } else { (1.0 - node as f64 / last as f64).powf(1.3) }
        };
        let sparks = limb_m.array_windows().enumerate();
        self.sparks.extend(sparks.map(|(node, &ends_m)| Spark { ends_m, brightness: brightness_at(node) }));
        for _ in 0..BRANCH_COUNTS.get(order).copied().unwrap_or(0) {
            let node = (draws.between([0.05, 0.65]) * last as f64) as usize;
            let (left_m, share) = (tip_m - limb_m[node], draws.between(BRANCH_LENGTHS));
            let heading = (left_m.normalize()
                + draws.level() * draws.between(SPLAYS) / (1.0 + 0.7 * order as f64))
                .normalize();
            let ends_m = [
                limb_m[node],
                limb_m[node] + heading * left_m.length() * (share + 0.2 * f64::from(order > 0)),
            ];
            let branch_m = draws.crooked(ends_m, (((last - node) as f64 * share) as u32).max(2).ilog2() + 1);
            let [faintest, brightest] = BRANCH_BRIGHTNESSES[order];
            let dimming = faintest * (brightest / faintest).powf(share / BRANCH_LENGTHS[1]);
            self.grow(draws, &branch_m, order + 1, brightness_at(node) * dimming);
        }
    }
}
