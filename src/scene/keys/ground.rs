//! `[ground]`: the colour and the shape of the land.

use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::rainfall::Rainfall;
use super::water::{Patch, REACH_M};
use super::weather::Weather;
use crate::astro::Site;
use crate::constants::SNOWY_ALBEDO;
use crate::light::precipitation::Precipitation;
use crate::light::spectrum::Spectrum;
use crate::scene::inputs::files::{Files, has_extension};
use crate::scene::inputs::terrain::{Stated, Terrain};
use crate::scene::values::{Checked, Colour, Numbers, Section};
use crate::table;

const USUAL_ALBEDO: f64 = 0.1;
/// Snow that falls at this rate has covered the ground.
const COVERING_MM_H: f64 = 0.1;
/// Roughly where snow lies all year, above the sea, by degrees of latitude.
const SNOW_LINES_M: [(f64, f64); 6] =
    [(0.0, 4800.0), (28.0, 5400.0), (46.0, 2900.0), (61.0, 1600.0), (70.0, 1000.0), (82.0, 200.0)];

/// How the land is coloured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    /// One albedo everywhere.
    Even,
    /// Mottled and rough, around one albedo.
    Mottled,
    /// Grass, forest, rock and snow, by slope and height.
    Natural,
}

/// The land.
#[derive(Clone, Debug)]
pub struct Ground {
    /// Its mean.
    pub albedo: Spectrum,
    /// How it varies.
    pub finish: Finish,
    /// Snow lies above this height, and forest ends some way below it.
    pub snow_line_m: f64,
    /// Absent where it is flat.
    pub terrain: Option<Arc<Terrain>>,
    /// The height of the surface that reaches the horizon: the sea, or else the lowest land.
    pub floor_m: f64,
    /// The height of the land or water at the origin, from which the weather's heights count. It is 0 on flat land.
    pub place_m: f64,
    /// From 0 to 1.
    pub snow_cover: f64,
    /// Absent where it follows the rain.
    pub wetness: Option<f64>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// The mean of the matt land, to the curved horizon: a number or `[r, g, b]`; by default 0.1.
    albedo: Option<Colour>,
    /// Grass and scrub, or on a heightmap forest, rock and snow; with an `albedo`, a mottle around it. It is
    /// on unless the albedo is one number.
    texture: Option<bool>,
    /// On a heightmap; by default from the latitude. Forest ends 900 m below it.
    snow_line_m: Option<f64>,
    /// The share of level land that is under snow. By default 1 if snow falls on the camera, and otherwise 0.
    snow_cover: Option<f64>,
    /// From 0 to 1, as water darkens the land. By default it is wet wherever rain is falling.
    wetness: Option<f64>,
    /// A GeoTIFF, an SRTM .hgt tile, or a 16-bit grey PNG with north at the top.
    pub heightmap: Option<PathBuf>,
    /// The width and height that a PNG heightmap covers, which it needs.
    size_m: Option<Numbers<2>>,
    /// East and north of a PNG heightmap's middle; by default the origin.
    center_m: Option<Numbers<2>>,
    /// A PNG heightmap's heights at black and at white, which it needs.
    height_range_m: Option<Numbers<2>>,
}

/// The bed of a sea in a grid's gaps. It goes by steps, so that a tide does not have the grid read for every frame.
fn sea_bed_m(sea: &Patch) -> f64 {
    const STEP_M: f64 = 10.0;
    (sea.level_m / STEP_M).floor() * STEP_M - sea.depth_m
}

impl Written {
    pub fn resolve(&self, section: &Section, files: &Files, site: &Site, water: &[Patch]) -> Checked<Ground> {
        let finish = match (self.texture.unwrap_or(Colour::wants_texture(self.albedo)), self.albedo) {
            (false, _) => Finish::Even,
            (true, Some(_)) => Finish::Mottled,
            (true, None) => Finish::Natural,
        };
        if self.snow_line_m.is_some() && (finish != Finish::Natural || self.heightmap.is_none()) {
            return Err(
                section.problem("snow_line_m", "it needs a `heightmap`, with texture and no `albedo`")
            );
        }
        let usual_snow_m = table::interpolate(&SNOW_LINES_M, site.latitude_deg.abs(), |&row| row);
        let sea = Patch::sea_among(water);
        let terrain = self.terrain(section, files, site, sea.map(sea_bed_m))?;
        let lowest_m = terrain.as_ref().map_or(0.0, |terrain| terrain.range_m[0]);
        section.assume("albedo", USUAL_ALBEDO);
        section.assume("wetness", 0.0);
        let mut ground = Ground {
            albedo: section.albedo("albedo", self.albedo.unwrap_or(Colour::Grey(USUAL_ALBEDO)))?,
            finish,
            snow_line_m: section.number(
                "snow_line_m",
                self.snow_line_m,
                usual_snow_m - site.elevation_m,
                -2e4..=2e4,
            )?,
            terrain,
            floor_m: sea.map_or(lowest_m, |sea| sea.level_m),
            place_m: 0.0,
            snow_cover: 0.0,
            wetness: section.optional("wetness", self.wetness, 0.0..=1.0)?,
        };
        if ground.terrain.is_some() {
            ground.place_m = ground.surface_m(DVec2::ZERO, water);
        }
        Ok(ground)
    }

    pub fn snow_cover(
        &self,
        section: &Section,
        weather: &Weather,
        rainfall: &Rainfall,
        camera_m: DVec2,
    ) -> Checked<f64> {
        let covering = |rates: Precipitation| table::smoothstep(0.0, COVERING_MM_H, rates.snow_mm_h);
        let by_showers = rainfall.showers_at(camera_m).map(|shower| covering(shower.rates));
        let by_clouds = covering(rainfall.on_ground()).min(weather.snow_onset);
        let usual = by_showers.fold(by_clouds.max(weather.observed_snow_cover), f64::max);
        section.number("snow_cover", self.snow_cover, usual, 0.0..=1.0)
    }

    fn terrain(
        &self,
        section: &Section,
        files: &Files,
        site: &Site,
        sea_bed_m: Option<f64>,
    ) -> Checked<Option<Arc<Terrain>>> {
        let is_png = self.heightmap.as_ref().is_some_and(|path| has_extension(path, "png"));
        let stated =
            [("size_m", self.size_m), ("height_range_m", self.height_range_m), ("center_m", self.center_m)];
        if let Some((key, _)) = stated.into_iter().find(|(_, value)| value.is_some() && !is_png) {
            return Err(section
                .problem(key, "it is for a PNG `heightmap`; other kinds say for themselves where they lie"));
        }
        let Some(path) = &self.heightmap else { return Ok(None) };
        let key = (section, "heightmap");
        let stated = is_png.then(|| self.stated(section)).transpose()?;
        let read = |input: &mut _| Terrain::read(input, stated.as_ref(), site, sea_bed_m);
        files.load(key, path, &format!("{stated:?} {site:?} {sea_bed_m:?}"), read).map(Some)
    }

    fn stated(&self, section: &Section) -> Checked<Stated> {
        let (Some(size_m), Some(range_m)) = (self.size_m, self.height_range_m) else {
            let needs =
                "a PNG needs `size_m = [width, height]` and `height_range_m = [black, white]` beside it";
            return Err(section.problem("heightmap", needs));
        };
        let centre_m = self.center_m.unwrap_or(Numbers([0.0; 2]));
        Ok(Stated {
            centre_m: section.numbers("center_m", centre_m, -REACH_M..=REACH_M)?.into(),
            size_m: DVec2::from(section.numbers("size_m", size_m, 0.1..=4.0 * REACH_M)?),
            range_m: section.numbers("height_range_m", range_m, -12_000.0..=12_000.0)?,
        })
    }
}

impl Ground {
    /// With its snow.
    pub fn mean_albedo(&self) -> Spectrum {
        self.albedo.map(|bare| table::mix(bare, SNOWY_ALBEDO, self.snow_cover))
    }

    /// The height of the land, or of the water on it, at a point. Beyond a grid, the land's is the floor's.
    pub fn surface_m(&self, point_m: DVec2, water: &[Patch]) -> f64 {
        let land_m =
            self.terrain.as_ref().and_then(|terrain| terrain.height_m(point_m)).unwrap_or(self.floor_m);
        water
            .iter()
            .filter(|patch| patch.outline.contains(point_m))
            .map(|patch| patch.level_m)
            .fold(land_m, f64::max)
    }

    /// How far the place is above the floor.
    pub fn rise_to_place_m(&self) -> f64 {
        if self.terrain.is_some() { (self.place_m - self.floor_m).max(0.0) } else { 0.0 }
    }
}
