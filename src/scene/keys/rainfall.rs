//! `[[showers]]`, and all the rain and snow of a scene.

use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::clouds::Surroundings;
use super::cloudscape::Cloudscape;
use crate::constants::{
    AMPLE_DEPTH, INTO_CLOUD_SHARE, LEAST_SHEDDING_DEPTH, MOST_INTO_CLOUD_M, MOST_SHOWERS, SHEDDING_SHARE,
    SOAKING_DEPTH,
};
use crate::light::precipitation::Precipitation;
use crate::light::rainbow::Drops;
use crate::scene::values::cloud_layer::{CloudLayer, HIGHEST_M, THINNEST_M};
use crate::scene::values::spot::Spot;
use crate::scene::values::{Checked, Numbers, Problem, Section};
use crate::table::{mix, smoothstep};

pub const HEAVIEST: Precipitation = Precipitation { rain_mm_h: 300.0, snow_mm_h: 30.0 };
const SHOWER_MM_H: f64 = 10.0;
/// Of a shower, in a scene with no cloud.
const CLOUDLESS_HEIGHT_M: f64 = 2000.0;
/// Lighter rain than this has the same drops.
const LIGHTEST_MM_H: f64 = 0.05;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// East and north, where it meets the ground at frame 1; by default [0, 0].
    center_m: Option<Numbers<2>>,
    /// With `distance_m`, in place of `center_m`: from the camera at frame 1.
    azimuth_deg: Option<f64>,
    /// Along the ground.
    distance_m: Option<f64>,
    /// From 10 to 50,000; by default 1,000. The rate is even within 0.8 of it, and fades to nothing at 1.2.
    radius_m: Option<f64>,
    /// By default just inside the thickest cloud, or else 2,000 above the ground.
    top_m: Option<f64>,
    /// Up to 300; by default 10, unless it has snow.
    rain_mm_h: Option<f64>,
    /// As water, up to 30; by default 0.
    snow_mm_h: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Shower {
    /// At frame 1.
    pub center_m: DVec2,
    pub radius_m: f64,
    /// Above the floor.
    pub top_m: f64,
    pub rates: Precipitation,
}

/// All that falls.
#[derive(Clone, Debug, Default)]
pub struct Rainfall {
    /// Under the clouds that are thick enough.
    pub rates: Precipitation,
    /// At the origin: 1 makes it fall there, -1 keeps it off, and 0 leaves that to the clouds.
    pub at_place: f64,
    /// The optical depth of the thickest cloud, and the height above the floor from which its rain falls.
    pub thickest_depth: f64,
    pub top_m: f64,
    /// No cloud sheds from higher.
    pub ceiling_m: f64,
    pub showers: Vec<Shower>,
    pub drop_size_mm: Option<f64>,
}

/// A table's `rain_mm_h` and `snow_mm_h`.
pub fn rates(
    section: &Section,
    [rain, snow]: [Option<f64>; 2],
    usual: Precipitation,
) -> Checked<Precipitation> {
    Ok(Precipitation {
        rain_mm_h: section.number(
            "rain_mm_h",
            rain,
            usual.rain_mm_h.min(HEAVIEST.rain_mm_h),
            0.0..=HEAVIEST.rain_mm_h,
        )?,
        snow_mm_h: section.number(
            "snow_mm_h",
            snow,
            usual.snow_mm_h.min(HEAVIEST.snow_mm_h),
            0.0..=HEAVIEST.snow_mm_h,
        )?,
    })
}

impl Written {
    fn resolve(&self, section: &Section, usual_top_m: f64, around: Surroundings) -> Checked<Shower> {
        let (&Self { center_m, azimuth_deg, distance_m, .. }, floor_m) = (self, around.ground.floor_m);
        let usual =
            Precipitation { rain_mm_h: SHOWER_MM_H * f64::from(self.snow_mm_h.is_none()), snow_mm_h: 0.0 };
        Ok(Shower {
            center_m: Spot { center_m, azimuth_deg, distance_m }.resolve(section, around.camera_m)?,
            radius_m: section.number("radius_m", self.radius_m, 1000.0, 10.0..=50_000.0)?,
            top_m: section.number("top_m", self.top_m, usual_top_m, floor_m + THINNEST_M..=HIGHEST_M)?
                - floor_m,
            rates: rates(section, [self.rain_mm_h, self.snow_mm_h], usual)?,
        })
    }
}

/// The height at which a cloud's rain starts.
fn source_m(layer: &CloudLayer) -> f64 {
    layer.base_m + (INTO_CLOUD_SHARE * (layer.top_m - layer.base_m)).min(MOST_INTO_CLOUD_M)
}

impl Rainfall {
    pub fn resolve(
        root: &Section,
        showers: &[Written],
        clouds: &Cloudscape,
        around: Surroundings,
    ) -> Checked<Self> {
        if showers.len() > MOST_SHOWERS as usize {
            let why = format!("a scene can have {MOST_SHOWERS} showers at most");
            return Err(Problem::new(format!("showers.{}", MOST_SHOWERS + 1), why));
        }
        // A mean that the thickest rules, so that it does not jump as another cloud takes over.
        let (mut weight, mut sum_m) = (0.0, 0.0);
        for layer in clouds.all() {
            let own = layer.cover * (layer.optical_depth / SOAKING_DEPTH).powi(4);
            weight += own;
            sum_m += own * source_m(layer);
        }
        let cloudless_m = around.ground.place_m + CLOUDLESS_HEIGHT_M;
        let top_m = mix(cloudless_m, sum_m / weight.max(1e-30), smoothstep(0.0, 1e-4, weight));
        let shower = |(place, shower): (usize, &Written)| {
            shower.resolve(&root.inner(format!("showers.{place}")), top_m, around)
        };
        let thickest_depth = clouds.all().map(|layer| layer.optical_depth).fold(0.0, f64::max);
        let shedding = clouds
            .all()
            .filter(|layer| layer.optical_depth > AMPLE_DEPTH.min(SHEDDING_SHARE * thickest_depth));
        Ok(Self {
            rates: around
                .weather
                .storm
                .precipitation
                .scaled(f64::from(thickest_depth > LEAST_SHEDDING_DEPTH)),
            at_place: around.weather.storm.at_place,
            thickest_depth,
            top_m: top_m - around.ground.floor_m,
            ceiling_m: shedding.map(source_m).fold(top_m, f64::max) - around.ground.floor_m,
            showers: (1..).zip(showers).map(shower).collect::<Checked<_>>()?,
            drop_size_mm: around.weather.drop_size_mm,
        })
    }

    /// Those under the clouds, and then the showers'.
    pub fn all_rates(&self) -> impl Iterator<Item = Precipitation> {
        [self.rates].into_iter().chain(self.showers.iter().map(|shower| shower.rates))
    }

    pub fn is_dry(&self) -> bool {
        self.all_rates().all(Precipitation::is_dry)
    }

    /// Under the thick clouds. Thin ones give only virga.
    pub fn on_ground(&self) -> Precipitation {
        self.rates.scaled(smoothstep(SOAKING_DEPTH / 2.0, SOAKING_DEPTH, self.thickest_depth))
    }

    /// At the origin, if a thick cloud is over it.
    pub fn at_origin(&self) -> Precipitation {
        self.on_ground().scaled(1.0 + self.at_place.min(0.0))
    }

    /// Each shower's rates at a point of the ground, as it is at frame 1.
    pub fn showers_at(&self, point_m: DVec2) -> impl Iterator<Item = Shower> {
        self.showers.iter().map(move |shower| {
            let share = smoothstep(1.2, 0.8, shower.center_m.distance(point_m) / shower.radius_m);
            Shower { rates: shower.rates.scaled(share), ..*shower }
        })
    }

    /// Those of the heaviest rain make all the bows.
    pub fn drops(&self) -> Drops {
        let rain_mm_h = self.all_rates().map(|rates| rates.rain_mm_h).fold(LIGHTEST_MM_H, f64::max);
        self.drop_size_mm.map_or(Drops::Mixed { rain_mm_h }, |diameter_mm| Drops::Sorted { diameter_mm })
    }
}
