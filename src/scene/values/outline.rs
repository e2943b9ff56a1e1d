//! The shapes of patches of water.

use glam::DVec2;

/// A river's bends are cut into stretches that turn by no more than this.
const BEND_STEP_RAD: f64 = 0.12;

/// The shore of a patch, in metres east and north.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    /// No shore: the water reaches the horizon.
    Unbounded,
    /// Its centre and radius.
    Circle(DVec2, f64),
    /// Its corners, in either order.
    Polygon(Vec<DVec2>),
    /// Its middle line, going downstream, and its width.
    River(Vec<DVec2>, f64),
}

impl Outline {
    /// A river along a path, whose corners become bends that stay within half a width of them.
    pub fn river(path_m: &[DVec2], width_m: f64) -> Self {
        let mut line_m = vec![path_m[0]];
        for corner in path_m.windows(3) {
            let (inward, before_m) = (corner[1] - corner[0]).normalize_and_length();
            let (outward, after_m) = (corner[2] - corner[1]).normalize_and_length();
            let turn_rad = inward.angle_to(outward).abs();
            let cut_m = (0.9 * width_m / (turn_rad / 2.0).sin()).min(before_m / 2.0).min(after_m / 2.0);
            let steps = (turn_rad / BEND_STEP_RAD).ceil().max(1.0);
            // A quadratic Bézier curve.
            line_m.extend(
                (0..=steps as u32).map(|step| f64::from(step) / steps).map(|share| {
                    corner[1] + (outward * share.powi(2) - inward * (1.0 - share).powi(2)) * cut_m
                }),
            );
        }
        line_m.extend(path_m.last());
        line_m.dedup_by(|next, last| next.distance(*last) < 1e-3);
        Self::River(line_m, width_m)
    }

    /// The sides of a polygon, or the stretches of a river.
    pub fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let (points, count): (&[DVec2], _) = match self {
            Self::Polygon(corners) => (corners, corners.len()),
            Self::River(line, _) => (line, line.len() - 1),
            Self::Unbounded | Self::Circle(..) => (&[], 0),
        };
        (0..count).map(|index| (points[index], points[(index + 1) % points.len()]))
    }

    fn edges_m(&self) -> f64 {
        self.edges().map(|(a, b)| a.distance(b)).sum()
    }

    pub fn area_m2(&self) -> f64 {
        match self {
            Self::Unbounded => f64::INFINITY,
            Self::Circle(_, radius_m) => std::f64::consts::PI * radius_m * radius_m,
            Self::Polygon(_) => self.edges().map(|(a, b)| a.perp_dot(b)).sum::<f64>().abs() / 2.0,
            Self::River(_, width_m) => self.edges_m() * width_m,
        }
    }

    /// About how far the middle of the water is from the shore.
    pub fn half_width_m(&self) -> f64 {
        match self {
            Self::Unbounded => f64::INFINITY,
            Self::Circle(_, radius_m) => *radius_m,
            Self::Polygon(_) => 1.5 * self.area_m2() / self.edges_m(),
            Self::River(_, width_m) => width_m / 2.0,
        }
    }

    pub fn contains(&self, point_m: DVec2) -> bool {
        let mut edges = self.edges().map(|(a, b)| (a - point_m, b - point_m));
        match self {
            Self::Unbounded => true,
            Self::Circle(centre_m, radius_m) => centre_m.distance(point_m) < *radius_m,
            Self::Polygon(_) => {
                (edges.map(|(a, b)| a.angle_to(b)).sum::<f64>() / std::f64::consts::TAU).round() % 2.0 != 0.0
            }
            Self::River(_, width_m) => edges.any(|(a, b)| {
                a.lerp(b, (a.dot(a - b) / a.distance_squared(b)).clamp(0.0, 1.0)).length() < width_m / 2.0
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_of_a_path_lies_in_its_river() {
        let path_m = [[0.0, 0.0], [90.0, 0.0], [90.0, 70.0], [95.0, 300.0], [20.0, 90.0]].map(DVec2::from);
        let river = Outline::river(&path_m, 8.0);
        assert!(path_m.into_iter().all(|point_m| river.contains(point_m)));
        assert!(!river.contains(DVec2::new(40.0, 4.1)));
    }
}
