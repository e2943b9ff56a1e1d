//! `[sky.aurora]`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::astro::Site;
use crate::light::aurora::{Aurora, AuroraForm};
use crate::scene::values::spot::heading;
use crate::scene::values::{Checked, Section, choice};

choice!(Form { Curtain = "curtain", Arc = "arc", Diffuse = "diffuse" });

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// Of the green line, for a look straight up through the brightest part, up to 5000; by default 100. At 1 it can
    /// just be seen.
    brightness_kr: Option<f64>,
    /// A curtain, the default, is folded and rayed. An arc is smooth. Diffuse is an even sheet over the whole sky.
    form: Option<Form>,
    /// The red line's brightness over the green's, up to 10; by default 0.3. Great storms have more.
    red_share: Option<f64>,
    /// From the origin; by default toward the nearer pole.
    azimuth_deg: Option<f64>,
    /// Along the ground, up to 1,500,000; by default 330,000, which puts its foot about 16° up. At 0 it is overhead.
    distance_m: Option<f64>,
}

impl Written {
    pub fn resolve(&self, section: &Section, site: &Site) -> Checked<Aurora> {
        let to_pole_deg = if site.latitude_deg < 0.0 { 180.0 } else { 0.0 };
        Ok(Aurora {
            brightness_kr: section.number("brightness_kr", self.brightness_kr, 100.0, 0.0..=5000.0)?,
            red_share: section.number("red_share", self.red_share, 0.3, 0.0..=10.0)?,
            form: match self.form.unwrap_or(Form::Curtain) {
                Form::Curtain => AuroraForm::Curtain,
                Form::Arc => AuroraForm::Arc,
                Form::Diffuse => AuroraForm::Diffuse,
            },
            heading: heading(section.angle_deg("azimuth_deg", self.azimuth_deg, to_pole_deg)?),
            distance_m: section.number("distance_m", self.distance_m, 330e3, 0.0..=1.5e6)?,
        })
    }
}
