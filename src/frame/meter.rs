//! A scene's exposure, frame by frame, as a matrix meter would set it. It meters the light that is expected, and
//! takes nothing from the picture.

use std::sync::OnceLock;

use super::expected::{Expected, Seen, Source};
use super::lights::{Moonlight, solar_eclipse};
use super::zones::{Zone, zones};
use super::{Shot, View, flashes, subject};
use crate::light::exposure::{self, Dimming, Window};
use crate::light::{eclipse, sources};
use crate::scene::{Metering, Scene};
use crate::table::{mix, smoothstep};

/// By day, the frame's mean light is shown this many stops above mid grey. These are all set by eye.
const KEY_STOPS: f64 = 0.5;
/// Sunlit cloud is shown no higher than this.
const HIGHLIGHT_STOPS: f64 = 2.75;
/// A frame with much sunlit cloud is shown up to this much lighter, so that the cloud is white.
const SUNLIT_STOPS: f64 = 0.55;
/// A frame that faces the sun is shown this much lighter, and lets the glare burn out.
const BACKLIGHT_STOPS: f64 = 0.6;
/// A frame full of fog is shown this much lighter.
const FOG_STOPS: f64 = 0.8;
/// So is snow under an overcast, where there is nothing darker to meter.
const SNOW_STOPS: f64 = 0.6;
/// Weather that passes the usual share of daylight is shown at the key. Each stop less darkens it by the second, and
/// each stop more, as over snow, lightens it likewise.
const OVERCAST_SHARE: f64 = 0.25;
const GLOOM_SLOPE: f64 = 0.36;
/// The meter knows snow from asphalt. It reads a surface as this albedo, times its own over that to this power.
const METERED_ALBEDO: f64 = 0.2;
const ALBEDO_POWER: f64 = 0.3;
/// The sky is the subject, so the surface counts for this much of its area.
const SURFACE_WEIGHT: f64 = 0.5;
/// No zone reads as darker than this share of a grey card, or a look into space would open the camera without end.
const DARKEST_ZONE: f64 = 0.3;
/// The mean of a face that fills the frame is shown this many stops above mid grey.
const SUBJECT_STOPS: f64 = 1.1;
/// Over water it is shown this much higher still, so that its glitter shows. That takes this share of the frame.
const GLITTER_STOPS: f64 = 2.2;
const GLITTER_SHARE: f64 = 0.1;
/// The cloud around a flash of lightning is shown no higher than this.
const FLASH_STOPS: f64 = 0.7;
/// The eye sees that in colour, as if it had adapted to this.
const FLASH_ADAPTATION_CD_M2: f64 = 1.0;

/// How a frame's displayed picture is exposed.
#[derive(Clone, Copy, Debug)]
pub struct Exposed {
    /// With the scene's compensation.
    pub ev100: f64,
    /// Expected on a level surface at the camera.
    pub illuminance_lux: f64,
    /// What the meter reads of the frame.
    pub luminance_cd_m2: f64,
    /// The luminance that the eye, or the camera's white balance, has adapted to.
    pub(crate) adaptation_cd_m2: f64,
    /// From 0 to 1, as the moon or a planet fills the frame by night.
    pub(crate) subject_weight: f64,
    /// From 0 to 1, as cloud or fog closes over the camera.
    pub(crate) overcast: f64,
    /// The shares of the light that began as the sun's, and as a town's.
    pub(crate) sun_share: f64,
    pub(crate) town_share: f64,
}

/// Takes each frame's reading when it is first needed.
pub(super) struct Meter {
    readings: Vec<OnceLock<Exposed>>,
    /// How readings are smoothed: as the eye trails them, and as a photographer evens them out.
    lag: Window,
    ramp: Window,
}

/// What the zones come to.
#[derive(Default)]
struct Matrix {
    weight: f64,
    /// Weighted sums: of the cube root of luminance, which is how light it looks; of sunlit cloud's
    /// luminance, and of how likely that is to show; of the share of fog; and of how backlit the zone is.
    root_sum: f64,
    highlight_sum: f64,
    highlight_weight: f64,
    fog_sum: f64,
    backlight_sum: f64,
    /// The weight of the land and water.
    surface_sum: f64,
}

impl Matrix {
    fn read(expected: &Expected, view: &View) -> Self {
        let least_cd_m2 = DARKEST_ZONE * exposure::adaptation_cd_m2(expected.illuminance_lux());
        let mut matrix = Self::default();
        let mut add = |zone: &Zone, share: f64, look: &dyn Fn() -> Seen| {
            let weight = zone.weight * share;
            let Some(Seen { parts, highlight, fog_share }) = (weight > 0.0).then(look) else { return };
            matrix.weight += weight;
            matrix.root_sum += weight
                * parts.iter().map(|(share, cd_m2)| share * cd_m2.hypot(least_cd_m2).cbrt()).sum::<f64>();
            matrix.highlight_sum += weight * highlight.likelihood * highlight.cd_m2;
            matrix.highlight_weight += weight * highlight.likelihood;
            matrix.fog_sum += weight * fog_share;
            matrix.backlight_sum += weight * expected.backlight(zone);
        };
        let judged = |albedo: f64| METERED_ALBEDO * (albedo / METERED_ALBEDO).powf(ALBEDO_POWER);
        let mut surface_sum = 0.0;
        for zone in zones(view) {
            let sky_share = expected.sky_share(&zone);
            surface_sum += zone.weight * (1.0 - sky_share) * SURFACE_WEIGHT;
            add(&zone, sky_share, &|| expected.sky(&zone));
            add(&zone, (1.0 - sky_share) * SURFACE_WEIGHT, &|| expected.surface(&zone, judged));
        }
        Self { surface_sum, ..matrix }
    }

    fn mean_cd_m2(&self) -> f64 {
        self.share(self.root_sum).powi(3)
    }

    fn share(&self, sum: f64) -> f64 {
        sum / self.weight
    }

    /// It counts in full once it may show in a good part of the frame.
    fn highlight_cd_m2(&self) -> f64 {
        const GOOD_PART: f64 = 0.15;
        self.highlight_sum / self.highlight_weight.hypot(GOOD_PART * self.weight)
    }
}

/// The greater of two, with no kink for a time-lapse to show.
fn soft_max(one: f64, other: f64) -> f64 {
    (one.powi(4) + other.powi(4)).powf(0.25)
}

/// A long exposure is metered halfway through.
fn read(shot: &Shot) -> Exposed {
    let scene = &*shot.scene;
    let (heavens, view) = shot.after(scene.exposure.shutter_s / 2.0);
    let [beam_share, ambient_share] = solar_eclipse(scene, &heavens).map_or([1.0; 2], |shadow| {
        let (apart, beam_share) =
            (shadow.offset.length(), |apart| eclipse::uncovered_share(shadow.cover, apart));
        [beam_share(apart), eclipse::ambient_share(&shadow, apart, beam_share)]
    });
    let moon = Moonlight::new(scene, &heavens);
    let sources = [
        Source {
            body: heavens.sun,
            lux: sources::sunlight_lux(&heavens.sun).luminance(),
            beam_share,
            ambient_share,
        },
        Source { body: heavens.moon, lux: moon.lux.luminance(), beam_share: 1.0, ambient_share: 1.0 },
    ];
    let expected = Expected::new(scene, scene.clock_at(shot.time(0.0)), sources, shot.altitudes.horizon_rad);
    let (matrix, illuminance_lux) = (Matrix::read(&expected, &view), expected.illuminance_lux());
    let (open_share, fog_share) = (expected.open_share(), matrix.share(matrix.fog_sum));

    let passed = (illuminance_lux / expected.clear_lux).min(1.0);
    let gloom_stops = GLOOM_SLOPE * (OVERCAST_SHARE / passed).log2() * (1.0 - open_share);
    let backlight_stops =
        BACKLIGHT_STOPS * matrix.share(matrix.backlight_sum) * open_share * (1.0 - fog_share);
    let contrast = (matrix.share(matrix.highlight_sum) / matrix.mean_cd_m2()).powi(2);
    let sunlit_stops =
        SUNLIT_STOPS * contrast / (1.0 + contrast) * open_share * (1.0 - matrix.share(matrix.backlight_sum));
    let snow_stops =
        SNOW_STOPS * scene.ground.snow_cover * (1.0 - open_share) * f64::from(scene.sea().is_none());
    let key_stops =
        KEY_STOPS + (FOG_STOPS * fog_share).max(snow_stops) + backlight_stops + sunlit_stops - gloom_stops;
    let for_mean_cd_m2 = matrix.mean_cd_m2() / key_stops.exp2();
    let by_day_cd_m2 = soft_max(for_mean_cd_m2, matrix.highlight_cd_m2() / HIGHLIGHT_STOPS.exp2());
    let dimming_stops = Dimming::PHOTO.stops(by_day_cd_m2)
        + Dimming::EYE.stops(by_day_cd_m2) * f64::from(scene.exposure.metering == Metering::Eye);
    let for_scene = exposure::ev100_for_grey(by_day_cd_m2) + dimming_stops;

    let subject = subject::find(scene, &heavens, &view, &moon, smoothstep(1e-4, 0.0, beam_share));
    let toward = |scene: f64, face: f64| scene + subject.weight * (face - scene).max(0.0);
    let face_cd_m2 = (subject.luminance_cd_m2 * open_share).max(1e-12);
    let water_share = matrix.share(matrix.surface_sum) * f64::from(!scene.water.is_empty());
    let glitter_stops = GLITTER_STOPS * smoothstep(0.0, GLITTER_SHARE, water_share);
    let flash = flashes::awaited(scene, shot.number, view.position_m);
    let braced = |calm: f64, struck: f64| calm + flash.weight * (struck - calm).max(0.0);
    let ev100 = toward(for_scene, exposure::ev100_for_grey(face_cd_m2) - SUBJECT_STOPS - glitter_stops);
    let adaptation = toward(exposure::adaptation_cd_m2(illuminance_lux).ln(), face_cd_m2.ln());
    Exposed {
        ev100: braced(ev100, exposure::ev100_for_grey(flash.glow_cd_m2) - FLASH_STOPS),
        illuminance_lux,
        luminance_cd_m2: matrix.mean_cd_m2(),
        adaptation_cd_m2: braced(adaptation, FLASH_ADAPTATION_CD_M2.ln()).exp(),
        subject_weight: subject.weight * smoothstep(0.0, -6.0, heavens.sun.altitude_deg()),
        overcast: mix(1.0 - open_share, 1.0, fog_share),
        sun_share: expected.sun_share,
        town_share: expected.town_glow_lux / illuminance_lux,
    }
}

impl Meter {
    pub(crate) fn new(scene: &Scene) -> Self {
        let film = scene.sequence.as_ref().filter(|sequence| !sequence.is_table());
        let [lag, ramp] = [exposure::lag_window, exposure::ramp_window]
            .map(|window| film.map_or(vec![(0, 1.0)], |sequence| window(sequence.fps)));
        Self { readings: vec![OnceLock::new(); scene.frame_count() as usize], lag, ramp }
    }

    /// Before the first frame and after the last, the light is taken to be theirs.
    fn reading(&self, shot: &Shot, ahead: i64) -> Exposed {
        let number = (i64::from(shot.number) + ahead).clamp(1, self.readings.len() as i64) as u32;
        let take = || if number == shot.number { read(shot) } else { read(&shot.timeline.shot(number)) };
        // No thread waits for another here: finding a frame's scene may itself wait on the pool.
        let slot = &self.readings[number as usize - 1];
        slot.get().copied().unwrap_or_else(|| {
            let reading = take();
            *slot.get_or_init(|| reading)
        })
    }

    pub(crate) fn expose(&self, shot: &Shot) -> Exposed {
        let over = |window: &Window, value: fn(Exposed) -> f64| -> f64 {
            window.iter().map(|&(ahead, weight)| weight * value(self.reading(shot, ahead))).sum()
        };
        let metering = shot.scene.exposure.metering;
        let smoothed = |value| over(if metering == Metering::Eye { &self.lag } else { &self.ramp }, value);
        let ev100 = match metering {
            Metering::Manual(ev100) => ev100,
            _ => exposure::undazzled_ev100(
                smoothed(|reading| reading.ev100),
                over(&self.ramp, |reading| reading.ev100),
            ),
        };
        Exposed {
            ev100: ev100 - shot.scene.exposure.compensation_ev,
            adaptation_cd_m2: smoothed(|reading| reading.adaptation_cd_m2.ln()).exp(),
            subject_weight: smoothed(|reading| reading.subject_weight),
            overcast: smoothed(|reading| reading.overcast),
            sun_share: smoothed(|reading| reading.sun_share),
            town_share: smoothed(|reading| reading.town_share),
            ..self.reading(shot, 0)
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
        let dusk = "camera.azimuth_deg = 0\nsequence = { frames = 600, interval = '1m' }";
        assert!((ev100(dusk, 1) - ev100("camera.azimuth_deg = 0", 1)).abs() < 1e-9);
        assert!(ev100(dusk, 520) > read(&Timeline::new(Script::example(dusk)).shot(520)).ev100 + 2.0);
    }

    #[test]
    fn a_fast_dawn_dazzles_by_about_a_stop() {
        let timeline = Timeline::new(Script::example("sequence = { frames = 1440, interval = '1m' }"));
        let dazzle = |number| read(&timeline.shot(number)).ev100 - timeline.frame(number).exposure.ev100;
        let worst = (1..1440).step_by(20).map(dazzle).fold(0.0, f64::max);
        assert!((0.9..1.2).contains(&worst), "{worst}");
    }

    #[test]
    fn the_meter_reads_more_the_higher_it_is_in_a_deck() {
        let at = |height_m: u32| {
            let scene = format!("weather.cloud_cover = 1\ncamera.position_m = [0, 0, {height_m}]");
            Timeline::new(Script::example(&scene)).frame(1).exposure.illuminance_lux
        };
        assert!(at(1600) > 2.0 * at(900) && at(2500) > at(1600));
    }

    #[test]
    fn compensation_brightens() {
        assert!((ev100("exposure.compensation_ev = 1", 1) - ev100("", 1) + 1.0).abs() < 1e-9);
    }
}
