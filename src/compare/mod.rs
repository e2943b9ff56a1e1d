//! How different two files are: in their look, by NVIDIA's FLIP (Andersson et al. 2020, 2021), and in what they
//! hold. And reports of that.

mod bands;
mod gaps;
mod linear;
mod report;

use std::path::{Path, PathBuf};

use flip_rs::{ErrorMap, FlipError};
use glam::UVec2;
use rayon::prelude::*;

pub use report::{Case, Outcome, Report};

use crate::output::{Format, Still};
use gaps::Gap;
use linear::{Channels, LinearImage};

/// The mean FLIP that passes unless the user says otherwise.
pub const DEFAULT_THRESHOLD: f32 = 0.0125;
/// A spot may be this many times as different as the mean may.
const SPOT_OVER_MEAN: f32 = 16.0;
const SPOT_SIDE_PX: usize = 3;

/// Why two files could not be compared.
#[derive(Debug, thiserror::Error)]
pub enum CompareError {
    /// One of them is missing or damaged.
    #[error("cannot read {path}: {1}", path = .0.display())]
    Unreadable(PathBuf, Box<dyn std::error::Error + Send + Sync>),
    /// They are not of one kind.
    #[error("{0}")]
    Unlike(&'static str),
    /// They hold values that FLIP is not defined for, or too many.
    #[error("cannot compare them: {0}")]
    Flip(#[from] FlipError),
}

/// How different two pictures look: from 0 where they are the same, to 1.
pub struct Look {
    /// Over the whole picture.
    pub mean: f32,
    /// The mean of the worst few pixels square, which finds a lost star or a moved sun.
    pub worst_spot: f32,
    map: ErrorMap,
}

/// All that sets two files apart.
#[derive(Default)]
pub struct Difference {
    /// None unless both have pictures of one size.
    pub look: Option<Look>,
    gaps: Vec<Gap>,
    /// What no threshold lets pass.
    mismatches: Vec<String>,
}

/// What must be the same in two EXR files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sameness {
    /// Their light in cd/m², and their layers.
    Light,
    /// Also the numbers that stand for it, which is what programs that ignore `whiteLuminance` see.
    Encoding,
}

fn worst_spot(map: &ErrorMap) -> f32 {
    let (width, [across, down]) =
        (map.width(), [map.width(), map.height()].map(|side| side.min(SPOT_SIDE_PX)));
    let worst_in_band = |top: usize| {
        let column = |x| (top..top + down).map(|y| map.pixels()[y * width + x]).sum();
        let columns: Vec<f32> = (0..width).map(column).collect();
        columns.windows(across).map(|spot| spot.iter().sum()).fold(0.0, f32::max)
    };
    (0..=map.height() - down).into_par_iter().map(worst_in_band).reduce(|| 0.0, f32::max)
        / (across * down) as f32
}

impl Look {
    fn new(map: ErrorMap) -> Self {
        let sum: f64 = map.pixels().iter().copied().map(f64::from).sum();
        Self { mean: (sum / map.pixels().len() as f64) as f32, worst_spot: worst_spot(&map), map }
    }

    /// From black where they are the same, through purple and orange, to pale yellow.
    pub fn heat_map(&self) -> Result<Still, CompareError> {
        let colours = self.map.colorize()?;
        let codes = |rgb: &[f32; 3]| rgb.map(|value| (255.0 * value).round() as u8);
        let size = UVec2::new(self.map.width() as u32, self.map.height() as u32);
        Ok(Still { size, pixels: colours.pixels().as_chunks().0.iter().map(codes).collect(), stamp: None })
    }
}

/// Reads both side by side.
fn read_both<Read: Send, Cause: Into<Box<dyn std::error::Error + Send + Sync>>>(
    [reference, test]: [&Path; 2],
    read: impl Fn(&Path) -> Result<Read, Cause> + Sync,
) -> Result<[Read; 2], CompareError> {
    let named = |path: &Path| read(path).map_err(|cause| CompareError::Unreadable(path.into(), cause.into()));
    let (reference, test) = rayon::join(|| named(reference), || named(test));
    Ok([reference?, test?])
}

/// Sets samples that are not finite to 0, and returns where they were.
fn clear_non_finite(pixels: &mut [[f32; 3]]) -> Vec<usize> {
    let samples = pixels.as_flattened_mut().iter_mut().enumerate();
    let cleared = samples.filter(|(_, value)| !value.is_finite()).map(|(place, value)| {
        *value = 0.0;
        place
    });
    cleared.collect()
}

impl Difference {
    /// Of two PNG, EXR or JSON files.
    pub fn of_files(reference: &Path, test: &Path, sameness: Sameness) -> Result<Self, CompareError> {
        let paths = [reference, test];
        match paths.map(Format::of) {
            [Some(Format::Png), Some(Format::Png)] => {
                Self::of_stills(read_both(paths, Still::read_with_opacity)?)
            }
            [Some(Format::Exr), Some(Format::Exr)] => {
                Self::of_linear(read_both(paths, LinearImage::read)?, sameness)
            }
            [Some(Format::Json), Some(Format::Json)] => {
                let read =
                    |path: &Path| Ok::<_, std::io::Error>(serde_json::from_slice(&std::fs::read(path)?)?);
                let [reference, test] = read_both(paths, read)?;
                Ok(Self { gaps: vec![Gap::in_facts(&reference, &test)], ..Default::default() })
            }
            _ => Err(CompareError::Unlike("give two .png files, two .exr files or two .json files")),
        }
    }

    fn of_sizes(reference: UVec2, test: UVec2) -> Option<Self> {
        let mismatch = format!("one is {}x{} and the other {}x{}", reference.x, reference.y, test.x, test.y);
        (reference != test).then(|| Self { mismatches: vec![mismatch], ..Default::default() })
    }

    fn of_stills(stills: [(Still, Option<Vec<u8>>); 2]) -> Result<Self, CompareError> {
        let [(reference, _), (test, _)] = &stills;
        if let Some(sizes) = Self::of_sizes(reference.size, test.size) {
            return Ok(sizes);
        }
        let look = Look::new(bands::displayed(test.size, [&reference.pixels, &test.pixels])?);
        let layers = stills.each_ref().map(|(_, opacities)| {
            let shares = |codes: &Vec<u8>| codes.iter().map(|&code| f32::from(code) / 255.0).collect();
            opacities.iter().map(|codes| ("A".to_owned(), shares(codes))).collect()
        });
        Ok(Self { look: Some(look), ..Default::default() }.with_layers(test.size, layers))
    }

    fn of_linear([reference, test]: [LinearImage; 2], sameness: Sameness) -> Result<Self, CompareError> {
        if let Some(sizes) = Self::of_sizes(reference.size, test.size) {
            return Ok(sizes);
        }
        if !reference.has_primaries_of(&test) {
            return Err(CompareError::Unlike("they are in different colour spaces"));
        }
        let (size, scale, mut found) = (test.size, test.white_cd_m2 / reference.white_cd_m2, Self::default());
        let mut note =
            |is_so: bool, mismatch: &str| found.mismatches.extend(is_so.then(|| mismatch.to_owned()));
        note(reference.windows != test.windows, "their data or display windows differ");
        note(reference.pixels.is_some() != test.pixels.is_some(), "only one has a picture");
        if sameness == Sameness::Encoding {
            note(reference.is_half != test.is_half, "one has halves and the other floats");
            found.gaps.push(Gap {
                name: "whiteLuminance".into(),
                mean: 1.0 - scale.min(1.0 / scale),
                worst: 0.0,
            });
        }
        if let Some((mut reference, mut test)) = reference.pixels.zip(test.pixels) {
            if clear_non_finite(&mut reference) != clear_non_finite(&mut test) {
                found.mismatches.push("they have NaN or infinite values in different places".into());
            }
            test.as_flattened_mut().iter_mut().for_each(|value| *value *= scale);
            found.gaps.push(Gap::in_light(size, [&reference, &test]));
            found.look = Some(Look::new(bands::linear(size, [&reference, &test])?));
        }
        Ok(found.with_layers(size, [reference.layers, test.layers]))
    }

    fn with_layers(mut self, size: UVec2, mut layers: [Channels; 2]) -> Self {
        // A picture with no opacity is opaque.
        if layers.iter().any(|channels| channels.contains_key("A")) {
            for channels in &mut layers {
                channels.entry("A".into()).or_insert_with(|| vec![1.0; size.element_product() as usize]);
            }
        }
        let [reference, test] = &layers;
        for (own, other, which) in [(reference, test, "first"), (test, reference, "second")] {
            let alone = own.keys().filter(|name| !other.contains_key(*name));
            self.mismatches.extend(alone.map(|name| format!("only the {which} has the channel {name:?}")));
        }
        let both = reference
            .iter()
            .filter_map(|(name, own)| Some(Gap::in_layer(name, size, [own, test.get(name)?])));
        self.gaps.extend(both);
        self
    }

    /// How far it goes toward failing: it passes up to `threshold`, which is 1 at most.
    pub fn score(&self) -> f32 {
        let figures = self.gaps.iter().map(|gap| (gap.mean, gap.worst));
        let figures = figures.chain(self.look.iter().map(|look| (look.mean, look.worst_spot)));
        let least = if self.mismatches.is_empty() { 0.0 } else { f32::INFINITY };
        figures.map(|(mean, worst)| mean.max(worst / SPOT_OVER_MEAN)).fold(least, f32::max)
    }

    /// Its figures beside their limits. Of many layers, only the worst and those that fail are named.
    pub fn summary(&self, threshold: f32) -> String {
        let spot_limit = threshold * SPOT_OVER_MEAN;
        let look = self.look.iter().map(|Look { mean, worst_spot, .. }| {
            format!(
                "mean FLIP {mean:.4} (limit {threshold}), worst spot {worst_spot:.3} (limit {spot_limit:.3})"
            )
        });
        let score = |gap: &Gap| gap.mean.max(gap.worst / SPOT_OVER_MEAN);
        let worst = self.gaps.iter().map(score).fold(f32::MIN_POSITIVE, f32::max);
        let gaps = self.gaps.iter().filter(|gap| score(gap) == worst || score(gap) > threshold).map(|gap| {
            format!(
                "{} is off by {:.4} in all, and {:.3} in its worst part",
                gap.name.escape_debug(),
                gap.mean,
                gap.worst
            )
        });
        let parts: Vec<String> = self.mismatches.iter().cloned().chain(look).chain(gaps).collect();
        if parts.is_empty() { "no value differs".into() } else { parts.join("; ") }
    }
}
