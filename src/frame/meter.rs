//! A scene's exposure, frame by frame.

use std::sync::OnceLock;

use super::lights::{Moonlight, solar_eclipse};
use super::{Shot, subject};
use crate::astro::Body;
use crate::light::air::Fog;
use crate::light::spectrum::SUN_LUX;
use crate::light::{eclipse, exposure, glow, night};
use crate::scene::{CloudLayer, Metering, Scene};
use crate::table::smoothstep;

/// Fog lies low and thin, so it takes less from the meter than a cloud of its depth.
const FOG_COVER: f64 = 0.9;
/// The eye holds the moon's glow this much lower than the sun's, so that night stays dark.
const MOON_GLOW_WEIGHT: f64 = 7.0;
/// A closed deck of cloud adds this many times a town's glow under a clear sky.
const TOWN_CLOUD_GAIN: f64 = 7.0;
/// A town's sky counts as a glow of this many cd/m² for each lux, so that it is shown well below white.
const TOWN_GLOW_PER_LUX: f64 = 2.6;
/// The share of daylight that has been scattered more than once; and the glow that the horizon keeps in totality.
const DIFFUSE_SHARE: f64 = 0.08;
const ECLIPSED_GLOW: f64 = 0.002;
/// Display white over the mean of a face that fills the frame.
const SUBJECT_HEADROOM: f64 = 1.3;

/// How a frame's displayed picture is exposed.
#[derive(Clone, Copy, Debug)]
pub struct Exposed {
    /// With the scene's compensation.
    pub ev100: f64,
    /// What the meter reads.
    pub illuminance_lux: f64,
    /// The luminance that the eye, or the camera's white balance, has adapted to.
    pub adaptation_cd_m2: f64,
    /// From 0 to 1, as the moon or a planet fills the frame by night.
    pub subject_weight: f64,
}

#[derive(Clone, Copy)]
struct Reading {
    ev100: f64,
    illuminance_lux: f64,
    adaptation_cd_m2: f64,
    subject_weight: f64,
}

/// Takes each frame's reading when it is first needed.
pub(super) struct Meter {
    readings: Vec<OnceLock<Reading>>,
    /// By how many frames a reading is ahead of the frame that it counts for, and its weight.
    window: Vec<(i64, f64)>,
}

/// Hills hide the brightest of the glow beneath a body. This is about what shows above them.
fn over_skyline(scene: &Scene, body: &Body) -> f64 {
    const HALVING_DEG: f64 = 7.0;
    let heading = body.direction.truncate().normalize_or_zero();
    let terrain = scene.ground.terrain.as_ref();
    let skyline_deg =
        terrain.map_or(0.0, |terrain| terrain.skyline_rad(scene.camera.position_m, heading).to_degrees());
    1.0 / (1.0 + (skyline_deg / HALVING_DEG).powi(2))
}

/// What the cloud and fog over the camera pass of daylight, and how much of the sky they leave open.
fn overcast(scene: &Scene) -> (f64, f64) {
    let height_m = scene.camera.position_m.z;
    let overhead = || scene.clouds.iter().filter(|layer| layer.top_m > height_m);
    // Within a layer the light comes from all round, and is dim only near the base.
    let share_overhead =
        |layer: &CloudLayer| ((layer.top_m - height_m) / (layer.top_m - layer.base_m)).min(1.0);
    let passed: f64 =
        overhead().map(|layer| layer.metered_share.powf(share_overhead(layer).powi(2))).product();
    (
        passed,
        overhead().map(|layer| 1.0 - layer.cover.powi(3) * -(-layer.optical_depth / 4.0).exp_m1()).product(),
    )
}

/// A long exposure is metered halfway through.
fn read(shot: &Shot) -> Reading {
    let scene = &*shot.scene;
    let (heavens, view) = shot.after(scene.exposure.shutter_s / 2.0);
    let height_m = scene.above_floor_m(scene.camera.position_m.z);
    // From high up the sun sets later, by the horizon's dip.
    let sun_altitude_deg = heavens.sun.altitude_deg();
    let seen_sun_deg = (sun_altitude_deg - shot.altitudes.horizon_rad.to_degrees()).min(90.0);
    let [beam, ambient] = solar_eclipse(scene, &heavens).map_or([1.0; 2], |shadow| {
        let (apart, beam_share) =
            (shadow.offset.length(), |apart| eclipse::uncovered_share(shadow.cover, apart));
        [beam_share(apart), eclipse::ambient_share(&shadow, apart, beam_share)]
    });
    let moon = Moonlight::new(scene, &heavens);
    let (moon_deg, moon_lux) = (heavens.moon.altitude_deg(), moon.lux.luminance());

    let fog = scene.fog.filter(|fog| fog.top_m() > height_m);
    let fog = fog.map(|fog| Fog { depth_m: fog.top_m() - height_m, ..fog });
    let (passed, open_sky) = overcast(scene);
    let passed = passed * exposure::layer_factor(FOG_COVER, fog.map_or(0.0, |fog| fog.optical_depth()));
    let aerosol = scene.air.aerosol;
    let smoke_depth =
        aerosol.optical_depth * (1.0 - aerosol.albedo) * (-height_m / aerosol.scale_height_m).exp();
    let passed = passed * exposure::smoke_factor(smoke_depth, seen_sun_deg);
    let cover = scene
        .clouds
        .iter()
        .map(|layer| layer.cover * -(-layer.optical_depth / 8.0).exp_m1())
        .fold(0.0, f64::max);
    let town_lux = scene.sky.town_cd_m2 * night::TOWN_GLOW_SR * (1.0 + TOWN_CLOUD_GAIN * cover);
    let sun_share = beam + (ambient - beam) * DIFFUSE_SHARE;
    let illuminance_lux =
        exposure::illuminance_lux(seen_sun_deg, sun_share, moon_deg, moon_lux, passed) + town_lux;

    let is_eye = scene.exposure.metering == Metering::Eye;
    let glow_per_lux = |altitude_deg: f64, body: &Body| {
        glow::luminance_cd_m2(&scene.air, fog, altitude_deg) * open_sky * over_skyline(scene, body) / *SUN_LUX
    };
    let sun_glow_cd_m2 =
        glow_per_lux(seen_sun_deg, &heavens.sun) * *SUN_LUX * (ambient + ECLIPSED_GLOW).min(1.0);
    let moon_glow_cd_m2 = if moon_lux > 0.0 { glow_per_lux(moon_deg, &heavens.moon) * moon_lux } else { 0.0 };
    // The eye has stopped opening up by then.
    let afterglow_cd_m2 = if is_eye {
        0.0
    } else {
        glow::afterglow_cd_m2(seen_sun_deg) * open_sky * over_skyline(scene, &heavens.sun)
    };
    let glow_cd_m2 = sun_glow_cd_m2.hypot(afterglow_cd_m2)
        + town_lux * TOWN_GLOW_PER_LUX
        + moon_glow_cd_m2 * if is_eye { MOON_GLOW_WEIGHT } else { 2.0 };
    let white_cd_m2 =
        if is_eye { exposure::eye_white_cd_m2 } else { exposure::photo_white_cd_m2 }(illuminance_lux);
    let for_scene = exposure::ev100(white_cd_m2, glow_cd_m2);

    let subject = subject::find(scene, &heavens, &view, &moon, smoothstep(1e-4, 0.0, beam));
    let toward = |scene: f64, face: f64| scene + subject.weight * (face - scene).max(0.0);
    let face_cd_m2 = (subject.luminance_cd_m2 * open_sky).max(1e-12);
    Reading {
        ev100: toward(for_scene, exposure::ev100(SUBJECT_HEADROOM * face_cd_m2, 0.0)),
        illuminance_lux,
        adaptation_cd_m2: toward(exposure::adaptation_cd_m2(illuminance_lux).ln(), face_cd_m2.ln()).exp(),
        subject_weight: subject.weight * smoothstep(0.0, -6.0, sun_altitude_deg),
    }
}

impl Meter {
    pub fn new(scene: &Scene) -> Self {
        let window = match (
            scene.sequence.as_ref().filter(|sequence| !sequence.is_table()),
            scene.exposure.metering,
        ) {
            (None, _) => vec![(0, 1.0)],
            (Some(sequence), Metering::Eye) => exposure::lag_window(sequence.fps),
            (Some(sequence), _) => exposure::ramp_window(sequence.fps),
        };
        Self { readings: vec![OnceLock::new(); scene.frame_count() as usize], window }
    }

    /// Before the first frame and after the last, the light is taken to be theirs.
    fn reading(&self, shot: &Shot, ahead: i64) -> Reading {
        let number = (i64::from(shot.number) + ahead).clamp(1, self.readings.len() as i64) as u32;
        let take = || if number == shot.number { read(shot) } else { read(&shot.timeline.shot(number)) };
        // No thread waits for another here: finding a frame's scene may itself wait on the pool.
        let slot = &self.readings[number as usize - 1];
        slot.get().copied().unwrap_or_else(|| {
            let reading = take();
            *slot.get_or_init(|| reading)
        })
    }

    pub fn expose(&self, shot: &Shot) -> Exposed {
        let smoothed = |value: fn(Reading) -> f64| -> f64 {
            self.window.iter().map(|&(ahead, weight)| weight * value(self.reading(shot, ahead))).sum()
        };
        let ev100 = match shot.scene.exposure.metering {
            Metering::Manual(ev100) => ev100,
            _ => smoothed(|reading| reading.ev100),
        };
        Exposed {
            ev100: ev100 - shot.scene.exposure.compensation_ev,
            illuminance_lux: self.reading(shot, 0).illuminance_lux,
            adaptation_cd_m2: smoothed(|reading| reading.adaptation_cd_m2.ln()).exp(),
            subject_weight: smoothed(|reading| reading.subject_weight),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Timeline;
    use crate::scene::Script;

    fn ev100(extra: &str, number: u32) -> f64 {
        Timeline::new(Script::example(extra)).frame(number).exposure.ev100
    }

    #[test]
    fn a_sequence_trails_the_falling_light() {
        let dusk = "sequence = { frames = 600, interval = '1m' }";
        assert!((ev100(dusk, 1) - ev100("", 1)).abs() < 1e-9);
        assert!(ev100(dusk, 520) > read(&Timeline::new(Script::example(dusk)).shot(520)).ev100 + 2.0);
    }

    #[test]
    fn overcast_has_no_glow_to_cap() {
        let reading = read(
            &Timeline::new(Script::example(
                "sun = { altitude_deg = 0, azimuth_deg = 0 }\nweather.cloud_cover = 1",
            ))
            .shot(1),
        );
        assert!(
            (reading.ev100 - exposure::ev100(exposure::eye_white_cd_m2(reading.illuminance_lux), 0.0)).abs()
                < 0.01
        );
    }

    #[test]
    fn the_meter_reads_more_the_higher_it_is_in_a_deck() {
        let at = |height_m: u32| {
            ev100(&format!("weather.cloud_cover = 1\ncamera.position_m = [0, 0, {height_m}]"), 1)
        };
        assert!(at(1600) > at(900) + 1.0 && at(2500) > at(1600));
    }

    #[test]
    fn compensation_brightens() {
        assert!((ev100("exposure.compensation_ev = 1", 1) - ev100("", 1) + 1.0).abs() < 1e-9);
    }
}
