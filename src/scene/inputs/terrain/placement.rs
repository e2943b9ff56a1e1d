//! Where a point of the local axes falls on a grid.

use glam::{DMat2, DVec2, UVec2};

/// A quadratic in east and north, which over a landscape stands in for any map projection.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// The place of the origin.
    pub origin: DVec2,
    /// Its columns are the change of place per metre east, and north.
    pub per_m: DMat2,
    /// The coefficients of east², east × north and north².
    pub per_m2: [DVec2; 3],
}

impl Placement {
    /// A grid with north at its top, whose cells cover a rectangle.
    pub(super) fn level(centre_m: DVec2, size_m: DVec2, size: UVec2) -> Self {
        let per_m = DMat2::from_diagonal(size.as_dvec2() / size_m * DVec2::new(1.0, -1.0));
        Self { origin: (size.as_dvec2() - 1.0) / 2.0 - per_m * centre_m, per_m, per_m2: [DVec2::ZERO; 3] }
    }

    /// The Taylor series of a mapping about the origin.
    pub(super) fn following<Error>(exact: impl Fn(DVec2) -> Result<DVec2, Error>) -> Result<Self, Error> {
        const STEP_M: f64 = 500.0;
        let origin = exact(DVec2::ZERO)?;
        let derivatives = |heading: DVec2| {
            let (ahead, behind) = (exact(heading * STEP_M)?, exact(-heading * STEP_M)?);
            Ok(((ahead - behind) / (2.0 * STEP_M), (ahead + behind - 2.0 * origin) / (2.0 * STEP_M * STEP_M)))
        };
        let (east, north, both) = (derivatives(DVec2::X)?, derivatives(DVec2::Y)?, derivatives(DVec2::ONE)?);
        let per_m2 = [east.1, both.1 - east.1 - north.1, north.1];
        Ok(Self { origin, per_m: DMat2::from_cols(east.0, north.0), per_m2 })
    }

    /// For a grid with so many times as many nodes to the metre, along each of its axes.
    pub(super) fn scaled(&self, scale: DVec2) -> Self {
        Self {
            origin: self.origin * scale,
            per_m: DMat2::from_diagonal(scale) * self.per_m,
            per_m2: self.per_m2.map(|term| term * scale),
        }
    }

    /// A point's column and row.
    pub fn place(&self, point_m: DVec2) -> DVec2 {
        let ([xx, xy, yy], DVec2 { x, y }) = (self.per_m2, point_m);
        self.origin + self.per_m * point_m + xx * (x * x) + xy * (x * y) + yy * (y * y)
    }

    /// The same mapping, for points measured from a new origin.
    pub fn about(&self, origin_m: DVec2) -> Self {
        let ([xx, xy, yy], DVec2 { x, y }) = (self.per_m2, origin_m);
        let per_m = self.per_m + DMat2::from_cols(xx * (2.0 * x) + xy * y, xy * x + yy * (2.0 * y));
        Self { origin: self.place(origin_m), per_m, ..*self }
    }

    /// The point at a column and row, by Newton's method.
    pub fn point_m(&self, place: DVec2) -> DVec2 {
        (0..4).fold(DVec2::ZERO, |point_m, _| {
            let here = self.about(point_m);
            point_m + here.per_m.inverse() * (place - here.origin)
        })
    }

    /// The least distance in which the column or the row changes by one.
    pub fn cell_m(&self) -> f64 {
        1.0 / self.per_m.row(0).length().max(self.per_m.row(1).length())
    }
}
