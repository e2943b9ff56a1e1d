//! The Milky Way and the zodiacal light.

use std::sync::LazyLock;

use glam::{DMat3, DVec2, UVec2};

use crate::frame::{TimeSample, World};
use crate::gpu::{Gpu, Texture};
use crate::light::night;
use crate::render::layout::pack;
use crate::render::shaders::celestial::{DeepSky, ZODIACAL_LATITUDES, ZODIACAL_LONGITUDES};

/// The map's codes are the root of the luminance over this.
const MAP_WHITE_CD_M2: f64 = 1024.0 * night::S10_CD_M2;
/// Stars bright enough for a catalogue are near, so this share of their light is even over the sky. The rest follows the map.
const EVEN_SHARE: f64 = 0.75;

pub(super) fn milky_way(gpu: &Gpu) -> Texture {
    super::load_picture(gpu, include_bytes!("../../../catalog/sky/milky-way.jpg"), false)
}

/// Its nodes crowd toward the sun, as the square of their index.
pub(super) static ZODIACAL_LOGARITHMS: LazyLock<[f32; (ZODIACAL_LONGITUDES * ZODIACAL_LATITUDES) as usize]> =
    LazyLock::new(|| {
        let last = UVec2::new(ZODIACAL_LONGITUDES, ZODIACAL_LATITUDES).as_dvec2() - 1.0;
        std::array::from_fn(|index| {
            let node = UVec2::new(index as u32 % ZODIACAL_LONGITUDES, index as u32 / ZODIACAL_LONGITUDES);
            night::zodiacal_cd_m2((node.as_dvec2() / last).powf(2.0) * DVec2::new(180.0, 90.0)).ln() as f32
        })
    });

/// None if it would not show.
pub(super) fn deep_sky(world: &World, sample: &TimeSample) -> Option<DeepSky> {
    if !sample.shows_night_sky() || !(world.sky.milky_way || world.sky.zodiacal_light) {
        return None;
    }
    let (heavens, (end, end_view)) = (&sample.heavens, &sample.end);
    let sun = heavens.sun.direction;
    let pole = heavens.ecliptic_pole().reject_from(sun).normalize_or(sun.any_orthonormal_vector());
    let turned = end_view.axes * sample.view.axes.transpose();
    Some(DeepSky {
        milky_way_cd_m2: pack(night::starlight() * (MAP_WHITE_CD_M2 * f64::from(world.sky.milky_way))),
        zodiacal: pack(night::zodiacal() * f64::from(world.sky.zodiacal_light)),
        icrs_from_local: [heavens.local_from_icrs.transpose(), end.local_from_icrs.transpose() * turned]
            .map(|axes| axes.as_mat3()),
        resolved_share: (world.sky.resolved_cd_m2() * (1.0 - EVEN_SHARE) / night::MILKY_WAY_MEAN_CD_M2)
            as f32,
        resolved_even: (world.sky.resolved_cd_m2() * EVEN_SHARE / MAP_WHITE_CD_M2) as f32,
        ecliptic_from_local: DMat3::from_cols(sun, pole.cross(sun), pole).transpose().as_mat3(),
    })
}
