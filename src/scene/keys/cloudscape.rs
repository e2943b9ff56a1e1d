//! All of a scene's cloud: its layers, what is placed among them, and where they are kept away from.

use glam::DVec2;

use super::cloud_extent::LayerMap;
use super::clouds::{self, Surroundings};
use super::placed_clouds::{self, Clearing, PlacedCloud};
use super::weather::SunCover;
use crate::constants::CLOSED_COVER;
use crate::scene::values::cloud_layer::CloudLayer;
use crate::scene::values::{Checked, Clock, Problem, Section};
use crate::table::{mix, smoothstep};

/// A layer that is thinner than this hides no disc.
const HIDING_DEPTH: f64 = 1.5;

#[derive(Clone, Debug)]
pub struct Cloudscape {
    /// From the lowest up.
    pub layers: Vec<CloudLayer>,
    pub maps: Vec<LayerMap>,
    pub placed: Vec<PlacedCloud>,
    pub clearings: Vec<Clearing>,
    /// How the layers are to stand before the sun at frame 1.
    pub sun: SunCover,
}

impl Cloudscape {
    /// `observed` is what a report gives.
    pub fn resolve(
        root: &Section,
        (layers, placed): (&[clouds::Written], &[placed_clouds::Written]),
        observed: Vec<CloudLayer>,
        around: Surroundings,
    ) -> Checked<Self> {
        let (placed, clearings) = placed_clouds::resolve(root, placed, around)?;
        Ok(Self {
            layers: clouds::resolve(root, layers, observed, around)?,
            maps: clouds::maps(root, layers, around)?,
            placed,
            clearings,
            sun: around.weather.sun,
        })
    }

    /// Refuses a sun that no slide of the layers can give a camera at this height.
    pub fn check_sun(&self, height_m: f64) -> Checked<()> {
        let hiding = || {
            self.layers.iter().filter(|layer| layer.top_m > height_m && layer.optical_depth > HIDING_DEPTH)
        };
        let is_closed = |layer: &CloudLayer| layer.cover > CLOSED_COVER && !self.is_bounded(layer);
        let why = match self.sun {
            SunCover::Clear | SunCover::Edge if hiding().any(is_closed) => {
                format!(
                    "a layer with a cover over {CLOSED_COVER} has no gap for the sun; lower it, or place a clearing"
                )
            }
            SunCover::Hidden | SunCover::Edge if hiding().next().is_none() => {
                "no layer above the camera is thick enough to hide the sun".into()
            }
            _ => return Ok(()),
        };
        Err(Problem::new("weather.sun", why))
    }

    /// The layers, and then the placed clouds.
    pub fn all(&self) -> impl Iterator<Item = &CloudLayer> {
        self.layers.iter().chain(self.placed.iter().map(|cloud| &cloud.layer))
    }

    pub fn is_empty(&self) -> bool {
        self.all().next().is_none()
    }

    /// With its heights counted from another level.
    pub fn above(&self, floor_m: f64) -> Self {
        let mut lowered = self.clone();
        for layer in lowered.layers.iter_mut().chain(lowered.placed.iter_mut().map(|cloud| &mut cloud.layer))
        {
            (layer.base_m, layer.top_m) = (layer.base_m - floor_m, layer.top_m - floor_m);
        }
        lowered
    }

    pub fn map_of(&self, layer: &CloudLayer) -> Option<&LayerMap> {
        self.maps.iter().find(|map| map.place == layer.place)
    }

    /// Whether a map or a clearing shapes a layer.
    pub fn is_masked(&self, layer: &CloudLayer) -> bool {
        self.map_of(layer).is_some() || !self.clearings.is_empty()
    }

    /// Whether that or a front keeps it from anywhere.
    pub fn is_bounded(&self, layer: &CloudLayer) -> bool {
        layer.front.is_some() || self.is_masked(layer)
    }

    /// Roughly the share of its cover that a layer has within `blur_m` of a point.
    pub fn presence(&self, layer: &CloudLayer, point_m: DVec2, blur_m: f64, clock: Clock) -> f64 {
        let by_front =
            layer.front.zip(layer.past_front_m(point_m, clock)).map_or(1.0, |(front, (_, past_m))| {
                smoothstep(-1.0, 1.0, past_m / blur_m.hypot(front.width_m / 2.0))
            });
        let start_m = point_m - layer.wind.carried_m(clock);
        let by_map = self.map_of(layer).map_or(1.0, |map| {
            let offset_m = start_m - map.center_m;
            let place = (offset_m / map.size_m * DVec2::new(1.0, -1.0) + 0.5).clamp(DVec2::ZERO, DVec2::ONE);
            let within = smoothstep(-1.0, 1.0, (map.size_m / 2.0 - offset_m.abs()).min_element() / blur_m);
            mix(map.beyond, map.map.rough_share(place).unwrap_or(map.beyond), within)
        });
        let outside = |clearing: &Clearing| {
            smoothstep(-1.0, 1.0, (start_m.distance(clearing.center_m) - clearing.radius_m) / blur_m)
        };
        by_front * by_map * self.clearings.iter().map(outside).product::<f64>()
    }
}
