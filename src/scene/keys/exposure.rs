//! `[exposure]`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::scene::values::{Checked, Section, choice};

pub const LONGEST_SHUTTER_S: f64 = 86_400.0;

const BALANCES_K: std::ops::RangeInclusive<f64> = 2000.0..=25_000.0;
/// A camera's white balance in sunlight.
pub const SUNLIGHT_K: f64 = 5450.0;

choice!(
    /// A kind of camera, whose noise, vignetting and flare the displayed picture has.
    pub Sensor { None = "none", FullFrame = "full_frame", Phone = "phone", Webcam = "webcam" }
);
choice!(Mode { Eye = "eye", Photo = "photo", Manual = "manual" });

/// What sets the exposure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Metering {
    /// As the eye adapts, so that night is dark and blue.
    Eye,
    /// As a photographer would expose.
    Photo,
    /// This EV100.
    Manual(f64),
}

/// How the displayed picture is exposed.
#[derive(Clone, Copy, Debug)]
pub struct Exposure {
    /// What sets it.
    pub metering: Metering,
    /// Positive brightens.
    pub compensation_ev: f64,
    /// How long the shutter stays open from the frame's time.
    pub shutter_s: f64,
    /// If it is given.
    pub iso: Option<f64>,
    /// Absent where the camera chooses.
    pub white_balance_k: Option<f64>,
    /// What kind of camera it is.
    pub sensor: Sensor,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// In eye, the default, night is dark and blue. Photo exposes as a photographer would, and shows the
    /// Milky Way. Manual takes `ev100`, or all of `iso`, `shutter_s` and `f_number`.
    mode: Option<Mode>,
    /// For manual mode.
    ev100: Option<f64>,
    /// For manual mode, with the shutter and the f-number.
    iso: Option<f64>,
    /// For manual mode.
    f_number: Option<f64>,
    /// In any mode, up to a day; by default 0. It opens at the frame's time, and blurs stars, clouds and
    /// water, in EXRs too. Each 4 minutes costs about one more frame's time; with clouds, up to 24.
    shutter_s: Option<f64>,
    /// Positive brightens.
    compensation_ev: Option<f64>,
    /// The colour of light that is shown as white, from 2000 to 25,000. Higher is warmer. By default 5450;
    /// up to 7200 at dusk; and by night, in photo and manual, 4300; and 3500 under the glow of a town.
    white_balance_k: Option<f64>,
    /// Adds that camera's noise, vignetting and flare to the displayed picture; by default none. The noise follows
    /// `iso`, or else the light.
    sensor: Option<Sensor>,
}

impl Written {
    pub fn resolve(&self, section: &Section) -> Checked<Exposure> {
        let shutter_s = section.number("shutter_s", self.shutter_s, 0.0, 0.0..=LONGEST_SHUTTER_S)?;
        let by_hand = [("ev100", self.ev100), ("iso", self.iso), ("f_number", self.f_number)];
        let metering =
            match (self.mode.unwrap_or(Mode::Eye), by_hand.iter().find(|(_, value)| value.is_some())) {
                (Mode::Manual, _) => Metering::Manual(self.manual_ev100(section, shutter_s)?),
                (_, Some((key, _))) => {
                    return Err(section.problem(key, "it needs `mode = \"manual\"` beside it"));
                }
                (Mode::Eye, None) => Metering::Eye,
                (Mode::Photo, None) => Metering::Photo,
            };
        let compensation_ev = section.number("compensation_ev", self.compensation_ev, 0.0, -20.0..=20.0)?;
        section.assume("white_balance_k", SUNLIGHT_K);
        let white_balance_k = section.optional("white_balance_k", self.white_balance_k, BALANCES_K)?;
        let sensor = self.sensor.unwrap_or(Sensor::None);
        Ok(Exposure { metering, compensation_ev, shutter_s, iso: self.iso, white_balance_k, sensor })
    }

    fn manual_ev100(&self, section: &Section, shutter_s: f64) -> Checked<f64> {
        match (self.ev100, self.iso, self.f_number) {
            (Some(ev100), None, None) => section.within("ev100", ev100, -20.0..=40.0),
            (None, Some(iso), Some(f_number)) if shutter_s > 0.0 => {
                let (iso, f_number) = (
                    section.within("iso", iso, 1.0..=4e6)?,
                    section.within("f_number", f_number, 0.5..=256.0)?,
                );
                Ok((f_number * f_number / shutter_s.max(1e-9) * 100.0 / iso).log2())
            }
            _ => Err(section.problem(
                "mode",
                "`manual` needs either `ev100`, or all of `iso`, `shutter_s` and `f_number`",
            )),
        }
    }
}
