//! A layer's `front` and `map`, which say where it is.

use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::scene::inputs::cloud_map::CloudMap;
use crate::scene::inputs::files::Files;
use crate::scene::values::cloud_layer::{CloudLayer, Front};
use crate::scene::values::spot::{FARTHEST_M, Spot, heading};
use crate::scene::values::{Checked, Numbers, Section};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WrittenFront {
    /// The azimuth toward which the layer lies; by default the one that its wind blows from.
    from_deg: Option<f64>,
    /// From the camera at frame 1; by default 20,000. If it is negative, the edge has already passed.
    distance_m: Option<f64>,
    /// Over which the layer thins out; by default 5,000.
    width_m: Option<f64>,
}

impl WrittenFront {
    pub fn resolve(&self, section: &Section, layer: &CloudLayer, camera_m: DVec2) -> Checked<Front> {
        section.assume("from_deg", layer.wind.from_deg);
        Ok(Front {
            inward: section.turn_deg("from_deg", self.from_deg)?.map(heading),
            camera_m,
            distance_m: section.number("distance_m", self.distance_m, 20_000.0, -FARTHEST_M..=FARTHEST_M)?,
            width_m: section.number("width_m", self.width_m, 5000.0, 0.0..=FARTHEST_M)?,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WrittenMap {
    /// A PNG or JPEG file of up to 8,192 pixels on a side, with north up. White has the layer's cover. Black, or
    /// transparent, has none.
    file: PathBuf,
    /// East and north, each from 100 to 2,000,000.
    size_m: Numbers<2>,
    /// East and north, at frame 1; by default [0, 0].
    center_m: Option<Numbers<2>>,
    /// With `distance_m`, in place of `center_m`: from the camera at frame 1.
    azimuth_deg: Option<f64>,
    /// Along the ground.
    distance_m: Option<f64>,
    /// The grey outside the picture, from 0 to 1; by default 0.
    beyond: Option<f64>,
}

/// A picture that says where a layer is.
#[derive(Clone, Debug)]
pub struct LayerMap {
    /// That of its layer in the file.
    pub place: usize,
    pub map: Arc<CloudMap>,
    pub size_m: DVec2,
    /// At frame 1.
    pub center_m: DVec2,
    pub beyond: f64,
}

impl WrittenMap {
    pub fn resolve(
        &self,
        section: &Section,
        files: &Files,
        place: usize,
        camera_m: DVec2,
    ) -> Checked<LayerMap> {
        let Self { center_m, azimuth_deg, distance_m, .. } = *self;
        Ok(LayerMap {
            place,
            size_m: section.numbers("size_m", self.size_m, 100.0..=2.0 * FARTHEST_M)?.into(),
            center_m: Spot { center_m, azimuth_deg, distance_m }.resolve(section, camera_m)?,
            beyond: section.number("beyond", self.beyond, 0.0, 0.0..=1.0)?,
            map: files.load((section, "file"), &self.file, "", |input| CloudMap::read(input))?,
        })
    }
}
