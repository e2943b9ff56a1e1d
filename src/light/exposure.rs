//! From the light that a scene should have to an exposure. It never sees the picture.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use crate::table::smoothstep;

/// By ISO 12232, a camera saturates at this many cd/m² for each 2^EV100, and shows this share of that as 18% grey.
const SATURATION_CD_M2: f64 = 1.2;
const GREY_OVER_SATURATION: f64 = 10.0 / 78.0;
/// The time constant of the eye, in seconds of playback.
const LAG_S: f64 = 1.5;
const RAMP_S: f64 = 0.25;

/// The light on level ground from a body and the clear sky that it lights, over the body's
/// illuminance above the air (Janiczek and DeYoung 1987).
pub fn usno_factor(altitude_deg: f64) -> f64 {
    const X: f64 = 753.661_56;
    // The source drops refraction at -5/6 degrees, a step of 0.42 EV. Here it fades over 2 degrees.
    let refracted_deg = altitude_deg.max(-5.0 / 6.0);
    let refraction_deg = 1.0 / (60.0 * (refracted_deg + 8.6 / (refracted_deg + 4.42)).to_radians().tan());
    let h = altitude_deg + refraction_deg * smoothstep(-17.0 / 6.0, -5.0 / 6.0, altitude_deg);
    let (u, level) = h.to_radians().sin_cos();
    let cos_s = (X * level / (X + 1.0)).asin().cos();
    let air_mass = X * (cos_s - u) + cos_s;
    let sky = 0.0289 * (-0.042 * air_mass).exp() * (1.0 + (h + 90.0) * u / 57.296);
    (u * (-0.21 * air_mass).exp() + sky).max(0.0)
}

/// What smoke or soot leaves of the light, beyond what the usual clear sky loses. `absorbing_depth` is the aerosol's.
pub fn smoke_factor(absorbing_depth: f64, altitude_deg: f64) -> f64 {
    const USUAL_DEPTH: f64 = 0.05;
    /// Under a low sun, most light comes from the whole sky, along paths of about this sine.
    const LEAST_SINE: f64 = 0.5;
    (-(absorbing_depth - USUAL_DEPTH).max(0.0) / altitude_deg.to_radians().sin().max(LEAST_SINE)).exp()
}

/// The luminance of a grey card, to which the eye adapts.
pub fn adaptation_cd_m2(illuminance_lux: f64) -> f64 {
    0.18 * illuminance_lux / PI
}

/// The luminance at which a camera saturates, which it shows as nearly white.
pub fn white_cd_m2(ev100: f64) -> f64 {
    SATURATION_CD_M2 * ev100.exp2()
}

/// The luminance that it shows as mid grey.
pub fn grey_cd_m2(ev100: f64) -> f64 {
    GREY_OVER_SATURATION * white_cd_m2(ev100)
}

/// The exposure that shows a luminance as mid grey.
pub fn ev100_for_grey(cd_m2: f64) -> f64 {
    (cd_m2 / grey_cd_m2(0.0)).log2()
}

/// How much darker a picture is let grow as its light fails.
#[derive(Clone, Copy)]
pub struct Dimming {
    /// It begins below this luminance.
    onset_cd_m2: f64,
    /// The stops of the picture for each stop of light, from there down.
    slope: f64,
}

impl Dimming {
    /// A photographer lets dusk be a little dark, and keeps the night within two stops of the day.
    pub const PHOTO: Self = Self { onset_cd_m2: 2500.0, slope: 0.09 };
    /// The eye adds this, so that moonlight is four stops down, and starlight all but black.
    pub const EYE: Self = Self { onset_cd_m2: 8.0, slope: 0.29 };

    /// Of a scene with this luminance.
    pub fn stops(self, cd_m2: f64) -> f64 {
        self.slope * (1.0 + self.onset_cd_m2 / cd_m2).log2()
    }
}

/// The weight of each frame's reading, by how many frames ahead it is.
pub type Window = Vec<(i64, f64)>;

fn window(frames_ahead: RangeInclusive<i64>, weight: impl Fn(f64) -> f64) -> Window {
    let total: f64 = frames_ahead.clone().map(|ahead| weight(ahead as f64)).sum();
    frames_ahead.map(|ahead| (ahead, weight(ahead as f64) / total)).collect()
}

/// Of the eye's trailing exposure. It is fixed, so a frame's exposure does not depend on which frames are rendered.
pub fn lag_window(frames_per_s: f64) -> Window {
    let lag_frames = LAG_S * frames_per_s;
    window(-(5.0 * lag_frames) as i64..=0, |ahead| (ahead / lag_frames).exp())
}

/// The eye takes to light much faster than to the dark, so it trails a rising light by little.
pub fn undazzled_ev100(trailing_ev100: f64, ev100: f64) -> f64 {
    const MOST_DAZZLE_STOPS: f64 = 1.0;
    match ev100 - trailing_ev100 {
        ..=0.0 => trailing_ev100,
        stops => ev100 - MOST_DAZZLE_STOPS * (stops / MOST_DAZZLE_STOPS).tanh(),
    }
}

/// As [`lag_window`], for a photographer, who smooths the ramp afterward and so has no lag.
pub fn ramp_window(frames_per_s: f64) -> Window {
    let deviation = RAMP_S * frames_per_s;
    let reach = (3.0 * deviation) as i64;
    window(-reach..=reach, |ahead| (-0.5 * (ahead / deviation).powi(2)).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sunny_sixteen_shows_a_grey_card_as_about_mid_grey() {
        let ev100 = (16_f64.powi(2) * 100.0).log2();
        assert!((adaptation_cd_m2(80_000.0) / grey_cd_m2(ev100)).log2().abs() < 0.3);
        assert!((ev100_for_grey(grey_cd_m2(ev100)) - ev100).abs() < 1e-12);
    }

    #[test]
    fn illuminance_is_the_usno_table() {
        for (sun_deg, lux) in [(60.0, 103_000.0), (10.0, 11_200.0), (0.0, 984.0), (-4.0, 24.4), (-9.0, 0.116)]
        {
            assert!((133_775.0 * usno_factor(sun_deg) / lux - 1.0).abs() < 0.02, "{sun_deg}");
        }
    }

    #[test]
    fn the_lag_is_a_second_and_a_half() {
        let weights: Vec<f64> = lag_window(30.0).iter().rev().map(|(_, weight)| *weight).collect();
        assert!((weights.iter().sum::<f64>() - 1.0).abs() < 1e-12);
        assert!((weights[0] / weights[45] - std::f64::consts::E).abs() < 1e-9);
    }
}
