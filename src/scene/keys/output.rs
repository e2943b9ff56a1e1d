//! `[output]`: the image's size, quality and files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glam::{DVec2, UVec2};
use schemars::JsonSchema;
use serde::Deserialize;

use super::camera::{Camera, Projection, WIDEST_MAP_M};
use super::optics::{Field, LONGEST_SIDE};
use crate::light::color_space::{self, Primaries};
use crate::scene::values::{Checked, Section, choice};

const CUBE_FACES_PX: std::ops::RangeInclusive<f64> = 4.0..=4096.0;

choice!(
    /// How much work goes into a frame.
    pub Quality { Draft = "draft", Standard = "standard", Final = "final", Reference = "reference" }
);
choice!(
    /// An extra EXR channel.
    pub Layer { Cloud = "cloud", Sky = "sky", Water = "water", Ground = "ground", Distance = "Z" }
);
choice!(
    /// The size of an EXR's colour samples.
    pub ExrPrecision { Float = "float", Half = "half" }
);
choice!(
    /// Lines and names drawn over a PNG, for planning.
    pub Overlay { Constellations = "constellations", Grid = "grid" }
);
choice!(
    /// The primaries of EXR and JSON colours.
    pub ColorSpace { Rec709 = "rec709", AcesCg = "acescg", Rec2020 = "rec2020" }
);

impl ColorSpace {
    /// What defines it.
    pub fn primaries(self) -> Primaries {
        match self {
            Self::Rec709 => color_space::REC_709,
            Self::AcesCg => color_space::ACES_CG,
            Self::Rec2020 => color_space::REC_2020,
        }
    }
}

choice!(NamedScale { Absolute = "absolute", Exposed = "exposed" });

/// What a value of 1 in an EXR means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExrScale {
    /// 1 cd/m² in floats; in halves, as little as holds the whole sequence.
    Absolute,
    /// Display white at the frame's exposure.
    Exposed,
    /// This many cd/m².
    Fixed(f64),
}

/// What is written for each frame.
#[derive(Clone, Debug)]
pub struct Output {
    /// Used when the command line names none.
    pub files: Vec<PathBuf>,
    /// The scene file's folder, to which `files` are relative.
    pub folder: PathBuf,
    /// Width and height.
    pub size: UVec2,
    /// How much work goes into a frame.
    pub quality: Quality,
    /// Paths per pixel, if the scene says.
    pub samples: Option<u32>,
    /// Extra EXR channels.
    pub layers: Vec<Layer>,
    /// Drawn over PNGs.
    pub overlays: Vec<Overlay>,
    /// The size of an EXR's colour samples.
    pub exr_precision: ExrPrecision,
    /// What a value of 1 in an EXR means.
    pub exr_scale: ExrScale,
    /// Of EXR and JSON colours.
    pub color_space: ColorSpace,
    /// In each of a PNG's samples: 1 or 2.
    pub png_bytes: u32,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected \"absolute\", \"exposed\" or a number of cd/m²")]
enum WrittenScale {
    Named(NamedScale),
    Fixed(f64),
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Written {
    /// Names that end in .png, .exr, .json or .mp4, relative to the scene file; #### stands for the frame's
    /// number.
    files: Vec<PathBuf>,
    /// In pixels, up to 16,384; by default 1920, or a calibration's. A cubemap is from 4 to 4096 wide; by
    /// default 1024.
    width: Option<u64>,
    /// By default 16:9; 2:1 for equirect, and square for fisheye. A cubemap is six times as high as it is
    /// wide.
    height: Option<u64>,
    /// By default standard. Draft lights and marches clouds more coarsely. Final has the path tracer's light
    /// without its grain. Reference is path traced, and not filtered.
    quality: Option<Quality>,
    /// Paths per pixel: by default 256 at reference quality, and at final quality as many as its noise calls for.
    samples: Option<u64>,
    /// Extra EXR channels: the opacity of cloud; the coverage of sky, water and ground; and Z, in metres
    /// along the ray and 0 for sky. They are named `cloud.Y` and so on, and `depth.Z`.
    layers: Vec<Layer>,
    /// Drawn over PNGs only. The grid is of apparent altitude and azimuth.
    overlays: Vec<Overlay>,
    /// By default float.
    exr_precision: Option<ExrPrecision>,
    /// What 1 means in an EXR: by default absolute; exposed, where it is display white; or a number of cd/m².
    exr_scale: Option<WrittenScale>,
    /// Of EXR and JSON colours; by default rec709.
    color_space: Option<ColorSpace>,
    /// 8, the default, or 16.
    png_bits: Option<u64>,
}

impl Written {
    fn size(&self, section: &Section, camera: &Camera) -> Checked<UVec2> {
        let (width, height) =
            (self.width.map(|pixels| pixels as f64), self.height.map(|pixels| pixels as f64));
        let usual = match (camera.projection, camera.field) {
            (_, Field::Calibrated(calibration)) => calibration.size_px.as_dvec2(),
            (Projection::Perspective | Projection::Orthographic, _) => DVec2::new(1920.0, 1080.0),
            (Projection::Equirect, _) => DVec2::new(1920.0, 960.0),
            (Projection::Fisheye, _) => DVec2::splat(1920.0),
            (Projection::Cubemap, _) => DVec2::new(1024.0, 6.0 * 1024.0),
        };
        let is_cube = camera.projection == Projection::Cubemap;
        let heights = 1.0..=if is_cube { 6.0 * CUBE_FACES_PX.end() } else { LONGEST_SIDE };
        let widths = if is_cube { CUBE_FACES_PX } else { 1.0..=LONGEST_SIDE };
        section.optional("width", width, widths.clone())?;
        section.optional("height", height, heights.clone())?;
        let width =
            width.unwrap_or(height.map_or(usual.x, |height| (height * usual.x / usual.y).round().max(1.0)));
        let width = section.within("width", width, widths)?;
        let height = section.within(
            "height",
            height.unwrap_or((width * usual.y / usual.x).round().max(1.0)),
            heights,
        )?;
        if is_cube && height != 6.0 * width {
            return Err(section.problem(
                "height",
                format!("a cubemap is six squares, one above another, as in {width}x{}", 6.0 * width),
            ));
        }
        if matches!(camera.field, Field::WidthM(width_m) if width_m * height / width > WIDEST_MAP_M) {
            return Err(section
                .problem("height", format!("an orthographic view can be {WIDEST_MAP_M} m high at most")));
        }
        Ok(UVec2::new(width as u32, height as u32))
    }

    pub fn resolve(&self, section: &Section, camera: &Camera, folder: &Path) -> Checked<Output> {
        let layers: BTreeSet<Layer> = self.layers.iter().copied().collect();
        Ok(Output {
            files: self.files.clone(),
            folder: folder.to_owned(),
            size: self.size(section, camera)?,
            color_space: self.color_space.unwrap_or(ColorSpace::Rec709),
            png_bytes: match self.png_bits {
                None | Some(8) => 1,
                Some(16) => 2,
                Some(_) => return Err(section.problem("png_bits", "it must be 8 or 16")),
            },
            quality: self.quality.unwrap_or(Quality::Standard),
            samples: section
                .optional("samples", self.samples.map(|count| count as f64), 1.0..=65_536.0)?
                .map(|count| count as u32),
            layers: layers.into_iter().collect(),
            overlays: self.overlays.clone(),
            exr_precision: self.exr_precision.unwrap_or(ExrPrecision::Float),
            exr_scale: match self.exr_scale {
                None | Some(WrittenScale::Named(NamedScale::Absolute)) => ExrScale::Absolute,
                Some(WrittenScale::Named(NamedScale::Exposed)) => ExrScale::Exposed,
                Some(WrittenScale::Fixed(cd_m2)) => {
                    ExrScale::Fixed(section.within("exr_scale", cd_m2, 1e-9..=1e12)?)
                }
            },
        })
    }
}
