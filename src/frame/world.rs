//! What a frame's passes need of its scene. Heights count from the floor: the sea, or else the lowest land.

use std::f64::consts::PI;
use std::sync::Arc;

use super::TimeSample;
use crate::light::air::{Air, Fog};
use crate::light::spectrum::Spectrum;
use crate::light::{night, refraction, sources};
use crate::scene::{
    AirChanges, Cloudscape, ColorSpace, Finish, Media, Patch, Projection, Quality, Scene, Sky, Terrain, Wind,
};

/// From this far above it, the camera's sky is not the one that the water reflects.
const SHARED_SKY_M: f64 = 10.0;
/// With the sun this far down, the night's own light adds a thousandth to the sky. So it does by day, from this high.
const NIGHT_SHOWS_DEG: f64 = 4.0;
const THIN_AIR_M: f64 = 20_000.0;
const STARS_SHOW_IN_WATER_DEG: f64 = 2.0;

/// The light of the night that the air, the clouds and the ground receive.
#[derive(Clone, Copy, Debug, Default)]
pub struct NightLight {
    /// Of all natural sources: their mean over all directions within the air, and their illuminance on the level.
    pub mean_cd_m2: Spectrum,
    pub level_lux: Spectrum,
    /// What towns send upward, and what a clear sky returns of that to the ground.
    pub town_lux: Spectrum,
    pub town_glow_lux: Spectrum,
}

impl NightLight {
    fn new(Scene { sky, air, media, .. }: &Scene) -> Self {
        /// The airglow's layer is deeper along slant rays. These are its means over its zenith's value, through the air.
        const AIRGLOW_OVER_HEMISPHERE: f64 = 2.0;
        const AIRGLOW_ON_LEVEL: f64 = 1.45;
        /// What reaches the ground of light from beyond the air, scattered or not.
        const BEYOND_ON_LEVEL: f64 = 0.85;
        /// The mean over all directions within the air, as a share of that over the upper half outside it.
        const ALL_ROUND: f64 = 0.5;
        let stars_cd_m2 = (night::STARS_MEAN_CD_M2 + sky.more_stars.mean_cd_m2) * f64::from(sky.stars);
        let milky_way_cd_m2 =
            (night::MILKY_WAY_MEAN_CD_M2 - sky.resolved_cd_m2()).max(0.0) * f64::from(sky.milky_way);
        let beyond_cd_m2 = night::starlight() * (milky_way_cd_m2 + stars_cd_m2)
            + night::zodiacal() * (night::ZODIACAL_MEAN_CD_M2 * f64::from(sky.zodiacal_light));
        let town_lux = night::town_lux(air, sky.town_cd_m2);
        let of_shell = [AIRGLOW_ON_LEVEL, AIRGLOW_OVER_HEMISPHERE];
        let [on_level, over_hemisphere] = [0, 1].map(|part| {
            let aurora = media.aurora.map(|aurora| aurora.column_cd_m2() * aurora.sky_means(of_shell)[part]);
            media.airglow_cd_m2 * of_shell[part] + aurora.unwrap_or_default()
        });
        Self {
            mean_cd_m2: (over_hemisphere + beyond_cd_m2) * ALL_ROUND,
            level_lux: (on_level + beyond_cd_m2 * BEYOND_ON_LEVEL) * PI,
            town_lux,
            town_glow_lux: town_lux
                * (night::TOWN_GLOW_SR * sky.town_cd_m2 / town_lux.luminance().max(1e-30)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Land {
    /// Bare, and with its snow.
    pub albedo: Spectrum,
    pub mean_albedo: Spectrum,
    pub snow_cover: f64,
    /// Absent where it follows the rain.
    pub wetness: Option<f64>,
    pub finish: Finish,
    pub snow_line_m: f64,
    /// Its own heights are the scene's.
    pub terrain: Option<Arc<Terrain>>,
    /// Of the ground or the water at the origin.
    pub place_m: f64,
}

/// How a frame is made and kept.
#[derive(Clone, Copy, Debug)]
pub struct FilmStock {
    pub quality: Quality,
    /// If the scene says.
    pub paths_per_pixel: Option<u32>,
    pub color_space: ColorSpace,
    pub has_layers: bool,
    /// In each sample of the displayed picture.
    pub sample_bytes: u32,
    /// Of the whole picture. A cubemap's faces are each a perspective.
    pub projection: Projection,
}

/// All that is the same in each of a frame's time samples.
#[derive(Clone, Debug)]
pub struct World {
    pub seed: u64,
    /// On the scene's own scale of heights.
    pub floor_m: f64,
    pub air: Air,
    pub air_changes: AirChanges,
    /// Larger than the Earth's, so that straight rays have the horizon that bent ones have.
    pub radius_m: f64,
    pub fog: Option<Fog>,
    /// At the place.
    pub visibility_m: f64,
    /// As the scene has them.
    pub media: Media,
    pub clouds: Cloudscape,
    /// Frame 1, if the clouds are slid to suit its sun.
    pub opening: Option<Arc<(World, TimeSample)>>,
    pub sky: Sky,
    pub night: NightLight,
    pub land: Land,
    pub water: Vec<Patch>,
    /// The level of the water beneath the camera, if that is so far down that it sees a sky of its own.
    pub water_viewpoint_m: Option<f64>,
    pub wind: Wind,
    /// Whether water may mirror sharply.
    pub is_calm: bool,
    pub film: FilmStock,
}

impl World {
    pub(super) fn new(scene: &Scene) -> Self {
        let (ground, output, height_m) =
            (&scene.ground, &scene.output, scene.above_floor_m(scene.camera.position_m.z));
        let patch = |patch: &Patch| Patch { level_m: scene.above_floor_m(patch.level_m), ..patch.clone() };
        let water: Vec<Patch> = scene.water.iter().map(patch).collect();
        let beneath_m =
            water.iter().map(|patch| patch.level_m.max(0.0)).filter(|&level_m| level_m <= height_m);
        Self {
            seed: scene.seed,
            floor_m: ground.floor_m,
            air: scene.air,
            air_changes: scene.air_changes,
            radius_m: refraction::effective_radius_m(&scene.air, height_m),
            fog: scene.fog,
            visibility_m: scene.visibility_m(),
            media: scene.media.clone(),
            clouds: scene.clouds.above(ground.floor_m),
            opening: None,
            sky: scene.sky.clone(),
            night: NightLight::new(scene),
            land: Land {
                albedo: ground.albedo,
                mean_albedo: ground.mean_albedo(),
                snow_cover: ground.snow_cover,
                wetness: ground.wetness,
                finish: ground.finish,
                snow_line_m: scene.above_floor_m(ground.snow_line_m),
                terrain: ground.terrain.clone(),
                place_m: scene.above_floor_m(ground.place_m),
            },
            water_viewpoint_m: beneath_m.reduce(f64::max).filter(|level_m| height_m - level_m > SHARED_SKY_M),
            water,
            wind: scene.wind,
            is_calm: scene.is_calm,
            film: FilmStock {
                quality: output.quality,
                paths_per_pixel: output.samples,
                color_space: output.color_space,
                has_layers: !output.layers.is_empty(),
                sample_bytes: output.png_bytes,
                projection: scene.camera.projection,
            },
        }
    }

    /// With no light of its own, for lightning to shine on. The path tracer knows nothing of that.
    pub fn unlit(&self) -> Self {
        Self {
            media: Media { airglow_cd_m2: Spectrum::default(), aurora: None, ..self.media.clone() },
            sky: self.sky.unlit(),
            night: NightLight::default(),
            film: FilmStock { quality: self.film.quality.min(Quality::Standard), ..self.film },
            ..self.clone()
        }
    }

    /// The water that reaches the horizon.
    pub fn sea(&self) -> Option<&Patch> {
        Patch::sea_among(&self.water)
    }

    /// Whether there is water, and it is dark enough for stars or planets to show in it.
    pub fn mirrors_stars(&self, sample: &TimeSample) -> bool {
        !self.water.is_empty()
            && (self.sky.stars || self.sky.planets)
            && sample.lighting.is_dark(STARS_SHOW_IN_WATER_DEG)
    }

    /// By day, a star fainter than this adds under a thousandth to any pixel.
    pub fn faintest_magnitude(&self, sample: &TimeSample) -> f64 {
        /// No part of a clear sky at sea level is darker while the sun is up.
        const DARKEST_DAY_CD_M2: f64 = 40.0;
        /// The most of a star's light that one pixel takes.
        const CORE_SHARE: f64 = 0.57;
        let TimeSample { lighting, view, .. } = sample;
        if lighting.eclipse.is_some() || lighting.sun.body.altitude_deg() < 0.0 {
            return f64::INFINITY;
        }
        let sky_cd_m2 = DARKEST_DAY_CD_M2 * self.air.densities(view.position_m.z)[0];
        // A panorama's pixels narrow toward its poles, but no eye sees them one by one.
        let pixel_sr = if view.wraps() { view.focal_length_px.powi(-2) } else { view.smallest_pixel_sr() };
        2.5 * (CORE_SHARE * sources::starlight_lux(0.0) / (1e-3 * sky_cd_m2 * pixel_sr)).log10()
    }
}

impl TimeSample {
    /// Whether the airglow, the Milky Way and the zodiacal light can be seen.
    pub(crate) fn shows_night_sky(&self) -> bool {
        self.lighting.is_dark(NIGHT_SHOWS_DEG) || self.view.position_m.z > THIN_AIR_M
    }
}
