//! Differences that FLIP does not see: in the amount of light, in layers, and in a JSON file's numbers.

use glam::{DVec3, UVec2, Vec3};
use rayon::prelude::*;
use serde_json::Value;

/// Light and layers are summed over squares of this side, which forgives a glint or an edge that moves by a pixel.
const BLOCK_PX: usize = 16;
/// A colour with less than this share of the strongest one's light is held as if it had that much.
const FAINTEST_COLOUR: f64 = 0.1;
/// A JSON file's light may differ by so many times the threshold, as it is that of single rays through cloud.
const LAMP_LEEWAY: f64 = 4.0;
/// Its other numbers come from no adapter, and are held this many times closer.
const FACT_STRICTNESS: f64 = 1000.0;

/// How far one quantity differs, from 0 to 1: over all the picture, and in its worst part.
pub(super) struct Gap {
    pub name: String,
    pub mean: f32,
    pub worst: f32,
}

/// Of a function of each pixel's index, with how many pixels each block has.
fn block_sums<Sum: Default + Clone + Send + std::ops::AddAssign>(
    size: UVec2,
    value: impl Fn(usize) -> Sum + Sync,
) -> Vec<(Sum, usize)> {
    let (width, height) = (size.x as usize, size.y as usize);
    let band = |top: usize| {
        let mut sums = vec![(Sum::default(), 0); width.div_ceil(BLOCK_PX)];
        for (y, x) in (top..height.min(top + BLOCK_PX)).flat_map(|y| (0..width).map(move |x| (y, x))) {
            sums[x / BLOCK_PX].0 += value(y * width + x);
            sums[x / BLOCK_PX].1 += 1;
        }
        sums
    };
    (0..height).into_par_iter().step_by(BLOCK_PX).flat_map_iter(band).collect()
}

impl Gap {
    /// In the sum of each colour. A sun of one pixel can hold most of a map's light, and look like little.
    pub fn in_light(size: UVec2, pictures: [&[[f32; 3]]; 2]) -> Self {
        let blocks = pictures.map(|pixels| block_sums(size, |index| Vec3::from(pixels[index]).as_dvec3()));
        let totals = blocks.each_ref().map(|sums| sums.iter().map(|block| block.0).sum::<DVec3>());
        let apart = |own: DVec3, other: DVec3, least: f64| {
            let larger = own.abs().max(other.abs());
            ((own - other).abs()
                / larger.max(DVec3::splat(least.max(FAINTEST_COLOUR * larger.max_element()))))
            .max_element()
        };
        let mean_block =
            totals[0].min(totals[1]).max_element().max(f64::MIN_POSITIVE) / blocks[0].len() as f64;
        let worst = blocks[0].iter().zip(&blocks[1]).map(|(own, other)| apart(own.0, other.0, mean_block));
        Self {
            name: "light".into(),
            mean: apart(totals[0], totals[1], f64::MIN_POSITIVE) as f32,
            worst: worst.fold(0.0, f64::max) as f32,
        }
    }

    /// As a share of the larger value, or of 1 for coverages and others that stay under that.
    pub fn in_layer(name: &str, size: UVec2, [own, other]: [&[f32]; 2]) -> Self {
        let apart = |index: usize| match (own[index], other[index]) {
            (own, other) if own == other || (own.is_nan() && other.is_nan()) => 0.0,
            // `min` also turns NaN into 1.
            (own, other) => f64::from(((own - other).abs() / own.abs().max(other.abs()).max(1.0)).min(1.0)),
        };
        let blocks = block_sums(size, apart);
        Self {
            name: name.into(),
            mean: (blocks.iter().map(|block| block.0).sum::<f64>() / own.len() as f64) as f32,
            worst: blocks.iter().map(|&(sum, count)| sum / count as f64).fold(0.0, f64::max) as f32,
        }
    }

    /// The worst of a reference's values. A test may have more keys, as later versions add them.
    pub fn in_facts(reference: &Value, test: &Value) -> Self {
        // Less light than the sky's own hardly matters beside it.
        let least_light =
            reference["light"]["diffuse_horizontal_lux"].as_f64().unwrap_or(0.0) / std::f64::consts::PI;
        let (name, apart) = worst_fact("", reference, test, least_light);
        Self { name: name.trim_start_matches('.').into(), mean: apart.min(1.0) as f32, worst: 0.0 }
    }
}

fn worst_fact(key: &str, own: &Value, other: &Value, least_light: f64) -> (String, f64) {
    let worst = |found: &mut dyn Iterator<Item = (String, f64)>| {
        found.reduce(|worst, next| if next.1 > worst.1 { next } else { worst }).unwrap_or((key.into(), 0.0))
    };
    match (own, other) {
        _ if [".adapter", ".elements"].contains(&key) => (key.into(), 0.0),
        (Value::Object(own), Value::Object(_)) => worst(
            &mut own
                .iter()
                .map(|(name, own)| worst_fact(&format!("{key}.{name}"), own, &other[name], least_light)),
        ),
        (Value::Array(own), Value::Array(other)) if own.len() == other.len() => {
            worst(&mut own.iter().zip(other).map(|(own, other)| worst_fact(key, own, other, least_light)))
        }
        _ => {
            let is_light = key.starts_with(".light") && (key.ends_with("_lux") || key.ends_with("_rgb"));
            let (least, weight) =
                if is_light { (least_light, 1.0 / LAMP_LEEWAY) } else { (1.0, FACT_STRICTNESS) };
            let apart = |(own, other): (f64, f64)| {
                weight * (own - other).abs() / own.abs().max(other.abs()).max(least)
            };
            (key.into(), if own == other { 0.0 } else { own.as_f64().zip(other.as_f64()).map_or(1.0, apart) })
        }
    }
}
