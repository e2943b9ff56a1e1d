//! The Milky Way and the zodiacal light.

use glam::{DMat3, DVec2};

use crate::frame::TimeSample;
use crate::gpu::{Gpu, Shape, Texture};
use crate::light::night;
use crate::render::shaders::celestial::DeepSky;
use crate::render::world::pack;
use crate::scene::Scene;

/// The map's codes are the root of the luminance over this.
const MAP_WHITE_CD_M2: f64 = 1024.0 * night::S10_CD_M2;
/// Stars bright enough for a catalogue are near, so this share of their light is even over the sky. The rest follows the map.
const EVEN_SHARE: f64 = 0.75;
const ZODIACAL_TEXELS: [u32; 2] = [96, 64];
/// With the sun higher than this, neither adds a thousandth to the sky, unless there is little air above.
const OUTSHONE_DEG: f64 = 4.0;
const THIN_AIR_M: f64 = 20_000.0;

/// The Milky Way's, and the zodiacal light's.
pub(super) fn maps(gpu: &Gpu) -> [Texture; 2] {
    // Nodes crowd toward the sun, as the square of their index.
    let [width, height] = ZODIACAL_TEXELS;
    let place_deg = |node: u32| {
        (DVec2::new((node % width).into(), (node / width).into())
            / DVec2::new((width - 1).into(), (height - 1).into()))
        .powf(2.0)
            * DVec2::new(180.0, 90.0)
    };
    let logarithms: Vec<f32> =
        (0..width * height).map(|node| night::zodiacal_cd_m2(place_deg(node)).ln() as f32).collect();
    [
        super::load_picture(gpu, include_bytes!("../../../catalog/sky/milky-way.jpg"), false),
        Texture::new(gpu, Shape::flat(width, height).scalar(), &logarithms),
    ]
}

/// None if it would not show.
pub(super) fn deep_sky(scene: &Scene, sample: &TimeSample) -> Option<DeepSky> {
    let is_dark = sample.lighting.is_dark(OUTSHONE_DEG) || sample.view.position_m.z > THIN_AIR_M;
    if !is_dark || !(scene.sky.milky_way || scene.sky.zodiacal_light) {
        return None;
    }
    let (heavens, (end, end_view)) = (&sample.heavens, &sample.end);
    let sun = heavens.sun.direction;
    let pole = heavens.ecliptic_pole().reject_from(sun).normalize_or(sun.any_orthonormal_vector());
    let turned = end_view.axes * sample.view.axes.transpose();
    Some(DeepSky {
        milky_way_cd_m2: pack(night::starlight() * (MAP_WHITE_CD_M2 * f64::from(scene.sky.milky_way))),
        zodiacal: pack(night::zodiacal() * f64::from(scene.sky.zodiacal_light)),
        icrs_from_local: [heavens.local_from_icrs.transpose(), end.local_from_icrs.transpose() * turned]
            .map(|axes| axes.as_mat3()),
        resolved: (DVec2::new(
            (1.0 - EVEN_SHARE) / night::MILKY_WAY_MEAN_CD_M2,
            EVEN_SHARE / MAP_WHITE_CD_M2,
        ) * scene.sky.resolved_cd_m2())
        .as_vec2(),
        ecliptic_from_local: DMat3::from_cols(sun, pole.cross(sun), pole).transpose().as_mat3(),
    })
}
