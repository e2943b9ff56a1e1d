//! How a frame's film becomes the displayed picture: its white balance, its contrast, and what its sensor adds.

use glam::{DMat3, DVec3};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::sensor::{Blemishes, Hardware};
use super::{Exposed, TimeSample};
use crate::light::exposure;
use crate::light::spectrum::{LUMINANCE, Spectrum};
use crate::scene::{Metering, SUNLIGHT_K, Scene};
use crate::table::{mix, smoothstep};

/// The rods take over as the adaptation luminance falls between these. They see less contrast, and what colour is
/// left needs strengthening to look as it does.
const TWILIGHT_CD_M2: [f64; 2] = [0.3, 0.01];
const MOST_ROD_SHARE: f64 = 0.92;
const ROD_CONTRAST: f64 = 0.7;
const ROD_SATURATION: f64 = 1.6;
/// The cones just see a bright aurora's green. They give up to this share, and half of that at this brightness.
const AURORA_CONE_SHARE: f64 = 0.45;
const HALF_GREEN_KR: f64 = 100.0;
/// An overcast sends this share of the ground's light back, and so takes on its tint. A camera balances that away.
const OVERCAST_REFLECTANCE: f64 = 0.7;
/// As the sun sinks between these altitudes, the light turns blue: under a clear sky, and under an overcast.
/// A camera follows it as far as this.
const CLEAR_DUSK_DEG: [f64; 2] = [-1.0, -10.0];
const OVERCAST_DUSK_DEG: [f64; 2] = [7.0, 0.0];
const DUSK_K: f64 = 7200.0;
/// At night a photographer goes down to this, which keeps the sky from looking brown, and takes out this much green,
/// which is the airglow's.
const NIGHT_K: f64 = 4300.0;
const NIGHT_TINT: DVec3 = DVec3::new(1.0, 1.1, 1.0);
/// Under a town's lamps it goes down to this, in any mode.
const TOWN_K: f64 = 3500.0;
/// The moon or a planet that fills the frame takes this much of that, as it looks grey to the eye.
const SUBJECT_BALANCE: f64 = 0.45;
/// As the adaptation luminance falls between these, a photographer adds this much contrast, for the Milky Way.
const STARLIGHT_CD_M2: [f64; 2] = [2e-3, 7e-5];
const STARLIGHT_CONTRAST: f64 = 1.45;
/// Bradford's cone responses to linear Rec. 709, by columns.
const CONES_FROM_RGB: DMat3 =
    DMat3::from_cols_array(&[0.4227, 0.0557, 0.0214, 0.4914, 0.9615, 0.0876, 0.0274, 0.0232, 0.9805]);

/// How one frame is shown.
#[derive(Clone, Copy, Debug)]
pub struct Development {
    /// On linear Rec. 709.
    pub white_balance: DMat3,
    /// The luminance that is shown as mid grey.
    pub grey_cd_m2: f64,
    /// From 0 by day to 1 by night.
    pub night: f64,
    /// How far the eye has gone over to its rods.
    pub rod_share: f64,
    /// Over the usual.
    pub contrast: f64,
    /// Likewise.
    pub saturation: f64,
    /// None with no sensor.
    pub blemishes: Option<Blemishes>,
}

/// Von Kries's adaptation, which turns a light white.
fn white_balance(light: DVec3) -> DMat3 {
    let gains = CONES_FROM_RGB * DVec3::ONE / (CONES_FROM_RGB * light) * light.dot(LUMINANCE);
    CONES_FROM_RGB.inverse() * DMat3::from_diagonal(gains) * CONES_FROM_RGB
}

/// The light that a camera takes for white when it is left to choose.
fn own_white(scene: &Scene, sun_deg: f64, exposed: &Exposed, night: f64, starlight: f64) -> DVec3 {
    let is_camera = f64::from(scene.exposure.metering != Metering::Eye);
    let night_balance =
        (night * (1.0 - exposed.sun_share) * is_camera).max(SUBJECT_BALANCE * exposed.subject_weight);
    let [clear_dusk, overcast_dusk] =
        [CLEAR_DUSK_DEG, OVERCAST_DUSK_DEG].map(|[from_deg, to_deg]| smoothstep(from_deg, to_deg, sun_deg));
    let dusk = mix(clear_dusk, overcast_dusk, exposed.overcast) * exposed.sun_share;
    let natural_k = mix(mix(SUNLIGHT_K, DUSK_K, dusk), NIGHT_K, night_balance);
    let temperature_k = mix(natural_k, TOWN_K, exposed.town_share * (1.0 - exposed.subject_weight));
    let returned = OVERCAST_REFLECTANCE * exposed.overcast * scene.air.ground_albedo.tint();
    Spectrum::black_body(temperature_k).rgb() * DVec3::ONE.lerp(NIGHT_TINT, night_balance * starlight)
        / (1.0 - returned)
}

impl Development {
    pub(super) fn new(scene: &Scene, number: u32, sample: &TimeSample, exposed: &Exposed) -> Self {
        let darkness = |[from, to]: [f64; 2]| smoothstep(from.ln(), to.ln(), exposed.adaptation_cd_m2.ln());
        let (night, metering) = (darkness(TWILIGHT_CD_M2), scene.exposure.metering);
        let aurora_kr = scene.media.aurora.map_or(0.0, |aurora| aurora.brightness_kr);
        let cone_share = AURORA_CONE_SHARE * aurora_kr / (aurora_kr + HALF_GREEN_KR);
        let rod_share =
            if metering == Metering::Eye { MOST_ROD_SHARE * night * (1.0 - cone_share) } else { 0.0 };
        let starlight = darkness(STARLIGHT_CD_M2) * (1.0 - exposed.sun_share);
        let light = match scene.exposure.white_balance_k {
            Some(temperature_k) => Spectrum::black_body(temperature_k).rgb(),
            None => own_white(scene, sample.heavens.sun.altitude_deg(), exposed, night, starlight),
        };
        let stretch = starlight * f64::from(metering == Metering::Photo);
        let seed = || xxh3_64_with_seed(format!("{number} {}", sample.utc).as_bytes(), scene.seed) as u32;
        let blemishes = Hardware::of(scene.exposure.sensor)
            .map(|hardware| hardware.blemishes(scene, exposed.ev100, seed()));
        Self {
            white_balance: white_balance(light),
            grey_cd_m2: exposure::grey_cd_m2(exposed.ev100),
            night,
            rod_share,
            contrast: mix(1.0, ROD_CONTRAST, rod_share) * mix(1.0, STARLIGHT_CONTRAST, stretch),
            saturation: mix(1.0, ROD_SATURATION, rod_share),
            blemishes,
        }
    }
}
