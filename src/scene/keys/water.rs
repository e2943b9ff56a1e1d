//! `[[water]]`: a sea, and patches with outlines.

use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::swell::{self, Swell, SwellWave};
use crate::light::spectrum::Spectrum;
use crate::light::water::Clarity;
use crate::scene::values::outline::Outline;
use crate::scene::values::{Checked, Clock, Colour, Numbers, Problem, Section, Wind, choice};

const MAX_PATCHES: usize = 1024;
/// Of all polygons and paths together.
const MAX_CORNERS: usize = 16_384;
/// How far from the origin anything can be placed.
pub const REACH_M: f64 = 100_000.0;
const FASTEST_M_S: f64 = 20.0;
const USUAL_FLOW_M_S: f64 = 0.8;

choice!(Kind { Ocean = "ocean", Lake = "lake", River = "river", Pool = "pool" });
choice!(Jerlov { I = "I", Ia = "IA", Ib = "IB", Ii = "II", Iii = "III", C1 = "1C", C3 = "3C", C5 = "5C", C7 = "7C", C9 = "9C" });

/// What a kind of water is like, unless the scene says otherwise.
struct Typical {
    depth_m: f64,
    clarity: Jerlov,
    bed_albedo: f64,
    /// The colour of a natural bed, at luminance 1.
    bed_tint: [f64; 3],
    fetch_m: f64,
    /// Of its bed, from the shore out.
    slope: f64,
}

impl Kind {
    fn typical(self) -> Typical {
        let (sand, silt, tile) = ([1.14, 0.99, 0.72], [1.22, 0.98, 0.58], [1.0; 3]);
        let (depth_m, clarity, bed_albedo, bed_tint, fetch_m, slope) = match self {
            Self::Ocean => (30.0, Jerlov::Ii, 0.3, sand, f64::INFINITY, 0.04),
            Self::Lake => (8.0, Jerlov::C5, 0.15, silt, 2000.0, 0.12),
            Self::River => (1.5, Jerlov::C7, 0.15, silt, 60.0, 0.25),
            Self::Pool => (1.8, Jerlov::I, 0.7, tile, 20.0, 50.0),
        };
        Typical { depth_m, clarity, bed_albedo, bed_tint, fetch_m, slope }
    }
}

/// A body of water.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    /// Its shore.
    pub outline: Outline,
    /// The height of its surface.
    pub level_m: f64,
    /// From the surface to the bed, where no heightmap gives that.
    pub depth_m: f64,
    /// How far from the shore the bed reaches that depth.
    pub shelf_m: f64,
    /// Its optics.
    pub clarity: Clarity,
    /// The bed's mean.
    pub bed_albedo: Spectrum,
    /// Whether the bed is mottled and the shore a little uneven.
    pub is_natural: bool,
    /// How far the wind blows over it, which limits its waves.
    pub fetch_m: f64,
    /// East and north. In a river, the first is the speed in mid-stream, along its path.
    pub flow_m_s: DVec2,
    /// On top of the wind's waves.
    pub swell: Option<Swell>,
    /// How much farther its water has gone than it would have by always flowing as now.
    pub lead_m: DVec2,
    /// Its place in the file.
    pub place: usize,
}

impl Patch {
    /// The one that reaches the horizon.
    pub fn sea_among(patches: &[Self]) -> Option<&Self> {
        patches.first().filter(|patch| patch.outline == Outline::Unbounded)
    }

    /// Whether its waves are laid out along its path, and not east and north.
    pub fn is_river(&self) -> bool {
        matches!(self.outline, Outline::River(..))
    }

    /// How far its water has gone, in the terms of `flow_m_s`.
    pub fn drift_m(&self, clock: Clock) -> DVec2 {
        let usual_m_s = if self.is_river() { DVec2::X * USUAL_FLOW_M_S } else { DVec2::ZERO };
        usual_m_s * clock.start_s + self.flow_m_s * clock.elapsed_s + self.lead_m
    }

    /// Those of its swell.
    pub fn swell_waves(&self) -> Option<[SwellWave; 8]> {
        let flow_m_s = if self.is_river() { DVec2::ZERO } else { self.flow_m_s };
        self.swell.map(|swell| swell.waves(self.depth_m, flow_m_s))
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected [east, north], or one number for a river")]
enum Flow {
    Downstream(f64),
    Even(Numbers<2>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// Sets the other keys' defaults. It is river with a path, and otherwise ocean.
    kind: Option<Kind>,
    /// East and north of a circle's or a rectangle's middle.
    center_m: Option<Numbers<2>>,
    /// Makes a circle.
    radius_m: Option<f64>,
    /// Makes a rectangle of this width and height.
    size_m: Option<Numbers<2>>,
    /// Makes a polygon through these points, east and north.
    polygon_m: Option<Vec<Numbers<2>>>,
    /// Makes a river, which flows from the first point. Its corners are rounded into bends.
    path_m: Option<Vec<Numbers<2>>>,
    /// Of a river.
    width_m: Option<f64>,
    /// The surface's height; by default 0. On a heightmap the water fills the ground that lies 3 mm or more
    /// below it.
    level_m: Option<f64>,
    /// Of the basin that it digs in flat ground. On a heightmap the grid is the bed, and this is the sea's
    /// depth beyond it.
    depth_m: Option<f64>,
    /// From the shore to the full depth. By default the kind's slope sets it, up to 0.3 of the patch's width.
    shelf_m: Option<f64>,
    /// A Jerlov type. The deep blue of the open ocean is I or IA.
    clarity: Option<Jerlov>,
    /// A number or `[r, g, b]`, in place of the clarity's.
    absorption_per_m: Option<Colour>,
    /// A number or `[r, g, b]`, in place of the clarity's.
    scattering_per_m: Option<Colour>,
    /// A number for an even bed and an exact shore, or `[r, g, b]` for the mean of a natural one.
    bed_albedo: Option<Colour>,
    /// How far the wind blows over it, which limits its waves. By default the root of its area, up to the
    /// kind's.
    fetch_m: Option<f64>,
    /// East and north; by default none. A river takes its speed in mid-stream; by default 0.8. Water turns
    /// white from 1.35 to 1.65 m/s.
    flow_m_s: Option<Flow>,
    /// Long waves from far away; by default none.
    swell: Option<swell::Written>,
}

impl Written {
    fn resolve(&self, section: &Section, wind: Wind, levels_m: f64) -> Checked<Patch> {
        let kind = self.kind.unwrap_or(if self.path_m.is_some() { Kind::River } else { Kind::Ocean });
        let typical = kind.typical();
        let outline = self.outline(section)?;
        let depth_m = section.number("depth_m", self.depth_m, typical.depth_m, 0.0..=11_000.0)?;
        let shelf_m = (depth_m / typical.slope).min(0.6 * outline.half_width_m());
        let usual_bed = typical.bed_tint.map(|tint| tint * typical.bed_albedo);
        section.assume("bed_albedo", usual_bed.to_vec());
        Ok(Patch {
            level_m: section.number("level_m", self.level_m, 0.0, -levels_m..=levels_m)?,
            depth_m,
            shelf_m: section.number("shelf_m", self.shelf_m, shelf_m.min(REACH_M), 0.0..=REACH_M)?.max(1e-3),
            clarity: self.clarity(section, typical.clarity)?,
            bed_albedo: section
                .albedo("bed_albedo", self.bed_albedo.unwrap_or(Colour::Rgb(Numbers(usual_bed))))?,
            is_natural: kind != Kind::Pool && Colour::wants_texture(self.bed_albedo),
            fetch_m: section
                .optional("fetch_m", self.fetch_m, 1.0..=1e7)?
                .unwrap_or(typical.fetch_m.min(outline.area_m2().sqrt())),
            flow_m_s: self.flow_m_s(section)?,
            swell: self.swell.as_ref().map(|swell| swell.resolve(section, wind)).transpose()?,
            outline,
            lead_m: DVec2::ZERO,
            place: 0,
        })
    }

    fn clarity(&self, section: &Section, usual: Jerlov) -> Checked<Clarity> {
        let mut clarity = Clarity::jerlov(self.clarity.unwrap_or(usual).word());
        for (key, given, spectrum) in [
            ("absorption_per_m", self.absorption_per_m, &mut clarity.absorption_per_m),
            ("scattering_per_m", self.scattering_per_m, &mut clarity.scattering_per_m),
        ] {
            if let Some(colour) = given {
                *spectrum = Spectrum::from_bands(section.colour(key, colour, 0.0..=1000.0)?);
            }
        }
        if let Some(Colour::Rgb(rgb)) = self.absorption_per_m {
            clarity.colour_absorption_per_m = Some(rgb.0.into());
        }
        let is_all_by_hand = self.absorption_per_m.is_some() && self.scattering_per_m.is_some();
        section.at_most_one(&[("clarity", self.clarity.is_some()), ("absorption_per_m", is_all_by_hand)])?;
        Ok(clarity)
    }

    fn flow_m_s(&self, section: &Section) -> Checked<DVec2> {
        let flow_m_s = match (self.flow_m_s, self.path_m.is_some()) {
            (None, false) => [0.0; 2],
            (None, true) => [USUAL_FLOW_M_S, 0.0],
            (Some(Flow::Downstream(speed_m_s)), true) => [speed_m_s, 0.0],
            (Some(Flow::Even(flow_m_s)), false) => flow_m_s.0,
            (Some(_), true) => {
                return Err(section.problem("flow_m_s", "a river takes one number, along its path"));
            }
            (Some(_), false) => {
                return Err(section.problem("flow_m_s", "with no `path_m` it must be [east, north]"));
            }
        };
        section.assume(
            "flow_m_s",
            if self.path_m.is_some() { flow_m_s[0].into() } else { toml::Value::from(flow_m_s.to_vec()) },
        );
        section.numbers("flow_m_s", Numbers(flow_m_s), -FASTEST_M_S..=FASTEST_M_S).map(DVec2::from)
    }

    fn outline(&self, section: &Section) -> Checked<Outline> {
        let (polygon, path) = (("polygon_m", self.polygon_m.is_some()), ("path_m", self.path_m.is_some()));
        let (circle, rectangle) = (("radius_m", self.radius_m.is_some()), ("size_m", self.size_m.is_some()));
        section.at_most_one(&[circle, rectangle, polygon, path])?;
        section.at_most_one(&[("center_m", self.center_m.is_some()), polygon, path])?;
        if self.path_m.is_some() != self.width_m.is_some() {
            return Err(section
                .problem(if path.1 { "path_m" } else { "width_m" }, "`path_m` and `width_m` go together"));
        }
        let point = |key, point| section.numbers(key, point, -REACH_M..=REACH_M).map(DVec2::from);
        let points = |key, written: &[Numbers<2>]| {
            let mut points: Vec<DVec2> =
                written.iter().map(|&one| point(key, one)).collect::<Checked<_>>()?;
            points.dedup_by(|next, last| next.distance(*last) < 0.01);
            Ok(points)
        };
        section.assume("center_m", vec![0.0; 2]);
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
        if let (Some(path_m), Some(width_m)) = (&self.path_m, self.width_m) {
            let path_m = points("path_m", path_m)?;
            if path_m.len() < 2 {
                return Err(section.problem("path_m", "it needs at least two different points"));
            }
            return Ok(Outline::river(&path_m, section.within("width_m", width_m, 0.01..=REACH_M)?));
        }
        match &self.polygon_m {
            Some(corners) => {
                let outline = Outline::Polygon(points("polygon_m", corners)?);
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

/// The patches in painting order, which their order in the file does not affect:
/// the sea, then from low to high and from large to small.
pub fn resolve(root: &Section, written: &[Written], wind: Wind, has_heightmap: bool) -> Checked<Vec<Patch>> {
    let lists = written.iter().flat_map(|patch| [&patch.polygon_m, &patch.path_m]).flatten();
    if written.len() > MAX_PATCHES || lists.map(Vec::len).sum::<usize>() > MAX_CORNERS {
        return Err(Problem::new(
            "water",
            format!(
                "a scene can have {MAX_PATCHES} patches and {MAX_CORNERS} points of polygons and paths at most"
            ),
        ));
    }
    let levels_m = if has_heightmap { 12_000.0 } else { 500.0 };
    let (mut patches, mut has_sea) = (Vec::new(), false);
    for (place, patch) in (1..).zip(written) {
        let patch = patch.resolve(&root.inner(format!("water.{place}")), wind, levels_m)?;
        if patch.outline == Outline::Unbounded && std::mem::replace(&mut has_sea, true) {
            return Err(Problem::new(
                format!("water.{place}"),
                "only one patch can reach the horizon: give this one an outline",
            ));
        }
        patches.push(Patch { place, ..patch });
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
