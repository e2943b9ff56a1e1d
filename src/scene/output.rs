//! `[output]`: the image's size, quality and files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glam::UVec2;
use serde::Deserialize;

use super::camera::Projection;
use super::values::{Checked, Section, choice};

const LONGEST_SIDE: f64 = 16_384.0;

choice!(
    /// How much work goes into a frame.
    pub Quality { Draft = "draft", Standard = "standard", Reference = "reference" }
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
    /// Paths per pixel, at reference quality.
    pub samples: u32,
    /// Extra EXR channels.
    pub layers: Vec<Layer>,
    /// Drawn over PNGs.
    pub overlays: Vec<Overlay>,
    /// The size of an EXR's colour samples.
    pub exr_precision: ExrPrecision,
    /// What a value of 1 in an EXR means.
    pub exr_scale: ExrScale,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected \"absolute\", \"exposed\" or a number of cd/m²")]
enum WrittenScale {
    Named(NamedScale),
    Fixed(f64),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Written {
    files: Vec<PathBuf>,
    width: Option<u64>,
    height: Option<u64>,
    quality: Option<Quality>,
    samples: Option<u64>,
    layers: Vec<Layer>,
    overlays: Vec<Overlay>,
    exr_precision: Option<ExrPrecision>,
    exr_scale: Option<WrittenScale>,
}

impl Written {
    pub fn resolve(&self, projection: Projection, folder: &Path) -> Checked<Output> {
        let section = Section::new("output");
        let side = |key, pixels: Option<u64>| {
            section.optional(key, pixels.map(|pixels| pixels as f64), 1.0..=LONGEST_SIDE)
        };
        let aspect = match projection {
            Projection::Perspective => 16.0 / 9.0,
            Projection::Equirect => 2.0,
        };
        let (width, height) = (side("width", self.width)?, side("height", self.height)?);
        let width = width.unwrap_or(height.map_or(1920.0, |height| (height * aspect).round()));
        let width = section.within("width", width, 1.0..=LONGEST_SIDE)?;
        let height = height.unwrap_or((width / aspect).round().max(1.0));
        let layers: BTreeSet<Layer> = self.layers.iter().copied().collect();
        Ok(Output {
            files: self.files.clone(),
            folder: folder.to_owned(),
            size: UVec2::new(width as u32, height as u32),
            quality: self.quality.unwrap_or(Quality::Standard),
            samples: section.number(
                "samples",
                self.samples.map(|count| count as f64),
                256.0,
                1.0..=65_536.0,
            )? as u32,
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
