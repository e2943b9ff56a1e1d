//! `[atmosphere]`: aerosol presets, and the fog that a visibility adds.

use schemars::JsonSchema;
use serde::Deserialize;

use super::ground::Ground;
use crate::astro::Site;
use crate::light::air::{Aerosol, Air, Fog};
use crate::light::phase::{Particles, Phase};
use crate::light::precipitation::Precipitation;
use crate::light::spectrum::Spectrum;
use crate::scene::inputs::observed::{VISIBILITIES_M, Visibility};
use crate::scene::values::{Checked, Section, choice};

/// The stratosphere's aerosol between eruptions, at 550 nm.
const BACKGROUND_STRATOSPHERIC_DEPTH: f64 = 0.005;

/// Which parts of the air differ from frame to frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AirChanges {
    /// The aerosol's optical depth.
    pub haze: bool,
    /// The ground's height.
    pub elevation: bool,
}

choice!(Preset { Continental = "continental", Maritime = "maritime", Urban = "urban", Desert = "desert" });

impl Preset {
    fn aerosol(self) -> Aerosol {
        let (particles, optical_depth, angstrom_exponent, albedo, scale_height_m) = match self {
            Self::Continental => (Particles::Continental, 0.1, 1.3, 0.95, 1200.0),
            Self::Maritime => (Particles::Maritime, 0.07, 0.6, 0.98, 1000.0),
            Self::Urban => (Particles::Urban, 0.3, 1.4, 0.88, 1200.0),
            Self::Desert => (Particles::Desert, 0.3, 0.3, 0.92, 2200.0),
        };
        let (phase, stratospheric_depth) = (Phase::Mie(particles), BACKGROUND_STRATOSPHERIC_DEPTH);
        Aerosol { optical_depth, stratospheric_depth, angstrom_exponent, albedo, scale_height_m, phase }
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// Sets the next four keys and a Mie phase function; by default continental.
    aerosol: Option<Preset>,
    /// At 550 nm, above the ground, from 0 to 3.
    aerosol_optical_depth: Option<f64>,
    /// From -0.5 to 3.
    angstrom_exponent: Option<f64>,
    /// Of a single scattering, from 0 to 1.
    aerosol_albedo: Option<f64>,
    /// From 200 to 10,000.
    aerosol_scale_height_m: Option<f64>,
    /// Henyey-Greenstein's g, from 0 to 0.95, in place of the Mie phase function.
    aerosol_asymmetry: Option<f64>,
    /// From 0 to 1000; by default 300.
    ozone_du: Option<f64>,
    /// Whether the air bends light; by default true.
    refraction: Option<bool>,
}

impl Written {
    /// Whether the scene says how much aerosol there is.
    pub fn gives_aerosol(&self) -> bool {
        self.aerosol.is_some() || self.aerosol_optical_depth.is_some()
    }

    /// The visibility is that at the place, through what is falling there.
    pub fn resolve(
        &self,
        root: &Section,
        site: &Site,
        ground: &Ground,
        ground_albedo: Spectrum,
        (visibility, falling): (Option<Visibility>, Precipitation),
        notes: &mut Vec<String>,
    ) -> Checked<(Air, Option<Fog>)> {
        let (section, height_m) = (&root.inner("atmosphere"), ground.rise_to_place_m());
        let mut air = Air {
            elevation_m: site.elevation_m + ground.floor_m,
            aerosol: self.aerosol(section)?,
            ozone_du: section.number("ozone_du", self.ozone_du, 300.0, 0.0..=1000.0)?,
            refraction: self.refraction.unwrap_or(true),
            ground_albedo,
        };
        let own_m = air.visibility_m(height_m);
        let visibility_m = visibility.map(|seen| {
            seen.distance_m * (falling.visibility_m(own_m) / seen.distance_m).powf(1.0 - seen.weight)
        });
        root.inner("weather").assume(
            "visibility_m",
            visibility_m.unwrap_or(falling.visibility_m(own_m)).min(VISIBILITIES_M[1]),
        );
        let Some(total_m) = visibility_m else { return Ok((air, None)) };
        let visibility_m = falling.dry_visibility_m(total_m);
        if falling.visibility_m(visibility_m) < 0.9 * total_m {
            let seen_m = falling.visibility_m(visibility_m);
            notes.push(format!("the rain or snow alone cuts the visibility to {seen_m:.0} m"));
        }
        let excess_per_m = -air.extinction_short_of_per_m(visibility_m, height_m);
        if excess_per_m > 0.0 {
            let scale_m = air.aerosol.scale_height_m;
            let thinner = air.aerosol.optical_depth - excess_per_m * scale_m * (height_m / scale_m).exp();
            if self.aerosol_optical_depth.is_none() {
                air.aerosol.optical_depth = thinner.max(0.0);
            } else {
                notes.push(
                    "`aerosol_optical_depth` alone gives less than `visibility_m`, so no haze is added"
                        .into(),
                );
            }
        }
        Ok((air, Fog::for_visibility(&air, visibility_m, height_m)))
    }

    fn aerosol(&self, section: &Section) -> Checked<Aerosol> {
        let preset = self.aerosol.unwrap_or(Preset::Continental).aerosol();
        let by_hand = [
            self.aerosol_optical_depth,
            self.angstrom_exponent,
            self.aerosol_albedo,
            self.aerosol_scale_height_m,
            self.aerosol_asymmetry,
        ];
        let asymmetry = section.optional("aerosol_asymmetry", self.aerosol_asymmetry, 0.0..=0.95)?;
        Ok(Aerosol {
            optical_depth: section.number(
                "aerosol_optical_depth",
                self.aerosol_optical_depth,
                preset.optical_depth,
                0.0..=3.0,
            )?,
            stratospheric_depth: if by_hand.iter().any(Option::is_some) {
                0.0
            } else {
                preset.stratospheric_depth
            },
            angstrom_exponent: section.number(
                "angstrom_exponent",
                self.angstrom_exponent,
                preset.angstrom_exponent,
                -0.5..=3.0,
            )?,
            albedo: section.number("aerosol_albedo", self.aerosol_albedo, preset.albedo, 0.0..=1.0)?,
            scale_height_m: section.number(
                "aerosol_scale_height_m",
                self.aerosol_scale_height_m,
                preset.scale_height_m,
                200.0..=10_000.0,
            )?,
            phase: asymmetry.map_or(preset.phase, Phase::HenyeyGreenstein),
        })
    }
}
