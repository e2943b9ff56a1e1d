//! `[[water]]`: a sea, and patches with outlines.

use glam::DVec2;
use serde::Deserialize;

use super::values::{Checked, Colour, Numbers, Problem, Section, choice};
use crate::light::spectrum::Spectrum;
use crate::light::water::Clarity;

const MAX_PATCHES: usize = 1024;
/// Of all polygons together. With the patches, it keeps a pixel's loops within what drivers allow.
const MAX_CORNERS: usize = 16_384;
/// How far from the origin anything can be placed.
pub(super) const REACH_M: f64 = 100_000.0;

choice!(Kind { Ocean = "ocean", Lake = "lake", Pool = "pool" });
choice!(Jerlov { I = "I", Ia = "IA", Ib = "IB", Ii = "II", Iii = "III", C1 = "1C", C3 = "3C", C5 = "5C", C7 = "7C", C9 = "9C" });

/// The shore of a patch, in metres east and north.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    /// No shore: the water reaches the horizon.
    Unbounded,
    /// Its centre and radius.
    Circle(DVec2, f64),
    /// Its corners, in either order.
    Polygon(Vec<DVec2>),
}

impl Outline {
    fn edges(corners: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
        corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
    }

    fn area_m2(&self) -> f64 {
        match self {
            Self::Unbounded => f64::INFINITY,
            Self::Circle(_, radius_m) => std::f64::consts::PI * radius_m * radius_m,
            Self::Polygon(corners) => {
                Self::edges(corners).map(|(a, b)| a.perp_dot(b)).sum::<f64>().abs() / 2.0
            }
        }
    }

    pub(super) fn contains(&self, point_m: DVec2) -> bool {
        match self {
            Self::Unbounded => true,
            Self::Circle(centre_m, radius_m) => centre_m.distance(point_m) < *radius_m,
            Self::Polygon(corners) => {
                let turn_rad: f64 =
                    Self::edges(corners).map(|(a, b)| (a - point_m).angle_to(b - point_m)).sum();
                (turn_rad / std::f64::consts::TAU).round() % 2.0 != 0.0
            }
        }
    }
}

/// A body of water with a flat bed.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    /// Its shore.
    pub outline: Outline,
    /// The height of its surface.
    pub level_m: f64,
    /// From the surface to the bed.
    pub depth_m: f64,
    /// Its optics.
    pub clarity: Clarity,
    /// Of the bed.
    pub bed_albedo: Spectrum,
    /// How far the wind blows over it, which limits its waves.
    pub fetch_m: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    kind: Option<Kind>,
    center_m: Option<Numbers<2>>,
    radius_m: Option<f64>,
    size_m: Option<Numbers<2>>,
    polygon_m: Option<Vec<Numbers<2>>>,
    level_m: Option<f64>,
    depth_m: Option<f64>,
    clarity: Option<Jerlov>,
    absorption_per_m: Option<Colour>,
    scattering_per_m: Option<Colour>,
    bed_albedo: Option<Colour>,
}

impl Written {
    fn resolve(&self, section: &Section) -> Checked<Patch> {
        let (depth_m, jerlov, bed_albedo, fetch_m) = match self.kind.unwrap_or(Kind::Ocean) {
            Kind::Ocean => (30.0, Jerlov::Ii, 0.3, f64::INFINITY),
            Kind::Lake => (8.0, Jerlov::C5, 0.15, 2000.0),
            Kind::Pool => (1.8, Jerlov::I, 0.7, 20.0),
        };
        let mut clarity = Clarity::jerlov(self.clarity.unwrap_or(jerlov).word());
        for (key, given, spectrum) in [
            ("absorption_per_m", self.absorption_per_m, &mut clarity.absorption_per_m),
            ("scattering_per_m", self.scattering_per_m, &mut clarity.scattering_per_m),
        ] {
            if let Some(colour) = given {
                *spectrum = Spectrum::from_bands(section.colour(key, colour, 0.0..=1000.0)?);
            }
        }
        let is_all_by_hand = self.absorption_per_m.is_some() && self.scattering_per_m.is_some();
        section.at_most_one(&[("clarity", self.clarity.is_some()), ("absorption_per_m", is_all_by_hand)])?;
        let outline = self.outline(section)?;
        Ok(Patch {
            level_m: section.number("level_m", self.level_m, 0.0, -500.0..=500.0)?,
            depth_m: section.number("depth_m", self.depth_m, depth_m, 0.0..=11_000.0)?,
            clarity,
            bed_albedo: section.albedo("bed_albedo", self.bed_albedo, bed_albedo)?,
            fetch_m: fetch_m.min(outline.area_m2().sqrt()),
            outline,
        })
    }

    fn outline(&self, section: &Section) -> Checked<Outline> {
        let polygon = ("polygon_m", self.polygon_m.is_some());
        section.at_most_one(&[
            ("radius_m", self.radius_m.is_some()),
            ("size_m", self.size_m.is_some()),
            polygon,
        ])?;
        section.at_most_one(&[("center_m", self.center_m.is_some()), polygon])?;
        let point = |key, point| section.numbers(key, point, -REACH_M..=REACH_M).map(DVec2::from);
        let centre_m = point("center_m", self.center_m.unwrap_or(Numbers([0.0; 2])))?;
        if let Some(radius_m) = self.radius_m {
            return Ok(Outline::Circle(centre_m, section.within("radius_m", radius_m, 0.01..=REACH_M)?));
        }
        if let Some(size_m) = self.size_m {
            let half_m = DVec2::from(section.numbers("size_m", size_m, 0.01..=REACH_M)?) / 2.0;
            let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
            return Ok(Outline::Polygon(
                corners.map(|corner| centre_m + half_m * DVec2::from(corner)).into(),
            ));
        }
        match &self.polygon_m {
            Some(corners) => {
                let corners =
                    corners.iter().map(|&corner| point("polygon_m", corner)).collect::<Checked<_>>()?;
                let outline = Outline::Polygon(corners);
                let problem =
                    || section.problem("polygon_m", "it needs at least three points that enclose an area");
                Some(outline).filter(|outline| outline.area_m2() > 0.0).ok_or_else(problem)
            }
            None if self.center_m.is_some() => {
                Err(section.problem("center_m", "it needs `radius_m` or `size_m` beside it"))
            }
            None => Ok(Outline::Unbounded),
        }
    }
}

/// The water that reaches the horizon.
pub(super) fn sea(patches: &[Patch]) -> Option<&Patch> {
    patches.first().filter(|patch| patch.outline == Outline::Unbounded)
}

/// The patches in painting order, which their order in the file does not affect:
/// the sea, then from low to high and from large to small.
pub(super) fn resolve(written: &[Written]) -> Checked<Vec<Patch>> {
    let corners: usize = written.iter().filter_map(|patch| patch.polygon_m.as_ref()).map(Vec::len).sum();
    if written.len() > MAX_PATCHES || corners > MAX_CORNERS {
        return Err(Problem::new(
            "water",
            format!("a scene can have {MAX_PATCHES} patches and {MAX_CORNERS} polygon points at most"),
        ));
    }
    let (mut patches, mut has_sea) = (Vec::new(), false);
    for (place, patch) in (1..).zip(written) {
        let patch = patch.resolve(&Section::new(format!("water.{place}")))?;
        if patch.outline == Outline::Unbounded && std::mem::replace(&mut has_sea, true) {
            return Err(Problem::new(
                format!("water.{place}"),
                "only one patch can reach the horizon: give this one an outline",
            ));
        }
        patches.push(patch);
    }
    patches.sort_by_cached_key(|patch| {
        let is_bounded = patch.outline != Outline::Unbounded;
        (
            is_bounded,
            (patch.level_m * 1e6) as i64,
            -(patch.outline.area_m2().min(1e12) * 1e4) as i64,
            format!("{patch:?}"),
        )
    });
    Ok(patches)
}
