//! The noise, vignetting and flare of three kinds of camera.

use glam::DVec3;

use crate::scene::{Projection, Scene, Sensor};

/// What a lux-second of daylight frees in a square micrometre under one colour's filter.
const ELECTRONS_PER_LUX_S_UM2: f64 = 1700.0;
/// By ISO 12232, mid grey is this many lux-seconds over the ISO.
const GREY_LUX_S: f64 = 10.0;
/// A lens's coating reflects mostly green.
const GHOST_TINT: DVec3 = DVec3::new(0.35, 1.0, 0.7);

/// Typical values for a kind of camera.
pub(super) struct Hardware {
    /// After any binning.
    pixel_um: f64,
    read_electrons: f64,
    f_number: f64,
    /// Beyond this it raises its ISO, unless the scene gives a shutter.
    longest_shutter_s: f64,
    isos: [f64; 2],
    corner_stops: f64,
    /// Its glare over that of a clean lens, and its ghost over its glare.
    flare: f64,
    ghost_share: f64,
}

impl Hardware {
    pub fn of(sensor: Sensor) -> Option<Self> {
        let (pixel_um, read_electrons, f_number, longest_shutter_s, isos, corner_stops, flare, ghost_share) =
            match sensor {
                Sensor::None => return None,
                Sensor::FullFrame => (6.0, 3.0, 2.8, 1.0 / 60.0, [100.0, 6400.0], 0.6, 1.5, 0.001),
                Sensor::Phone => (2.0, 2.0, 1.8, 1.0 / 30.0, [50.0, 3200.0], 0.35, 3.0, 0.004),
                Sensor::Webcam => (1.75, 5.0, 2.4, 1.0 / 30.0, [100.0, 1600.0], 1.0, 6.0, 0.006),
            };
        Some(Self {
            pixel_um,
            read_electrons,
            f_number,
            longest_shutter_s,
            isos,
            corner_stops,
            flare,
            ghost_share,
        })
    }

    pub fn blemishes(&self, scene: &Scene, ev100: f64, seed: u32) -> Blemishes {
        let has_lens = matches!(scene.camera.projection, Projection::Perspective | Projection::Fisheye);
        Blemishes {
            grey_electrons: ELECTRONS_PER_LUX_S_UM2 * self.pixel_um.powi(2) * GREY_LUX_S
                / self.iso(scene, ev100),
            read_electrons: self.read_electrons,
            seed,
            corner_share: if has_lens { (-self.corner_stops).exp2() } else { 1.0 },
            flare: self.flare,
            ghost_share: GHOST_TINT * self.ghost_share * f64::from(has_lens),
        }
    }

    /// What it would set for an exposure.
    fn iso(&self, scene: &Scene, ev100: f64) -> f64 {
        let exposure = &scene.exposure;
        let shutter_s = if exposure.shutter_s > 0.0 { exposure.shutter_s } else { self.longest_shutter_s };
        let needed = 100.0 * self.f_number.powi(2) / (shutter_s * ev100.exp2());
        exposure
            .iso
            .map_or(needed.clamp(self.isos[0], self.isos[1]), |iso| iso * exposure.compensation_ev.exp2())
    }
}

/// What a real camera adds to one frame.
#[derive(Clone, Copy, Debug)]
pub struct Blemishes {
    /// In one pixel at mid grey.
    pub grey_electrons: f64,
    /// The deviation that reading a pixel adds.
    pub read_electrons: f64,
    /// Picks the noise.
    pub seed: u32,
    /// The share of light that reaches the corners.
    pub corner_share: f64,
    /// Its glare over that of a clean lens.
    pub flare: f64,
    /// Its ghost over its glare.
    pub ghost_share: DVec3,
}
