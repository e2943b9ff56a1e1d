//! The flashes of lightning that a frame gathers, and how bright they are in it.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::constants::FLASH_REACH_M;
use crate::random::random_share;
use crate::scene::Scene;
use crate::table::smoothstep;

/// A usual flash gives about a megajoule of light (Guo and Krider 1982), at 100 lm/W.
const FLASH_CD_S: f64 = 1e8 / (4.0 * PI);
/// A flash is a few strokes within this time. Each fills one of so many even parts of it.
const FLASH_S: f64 = 0.3;
const PARTS: u32 = 8;
/// The light of one that is left to chance is gathered over this time at least.
const GLANCE_S: f64 = 1.0 / 24.0;
/// At most one starts in each such span of the weather's clock.
const SLOT_S: f64 = 0.1;
/// The rest stay in the cloud, and some of those crawl along its base.
const GROUND_SHARE: f64 = 0.4;
const CRAWLER_SHARE: f64 = 0.2;
/// The brightest has this many times the light of a usual one, and the faintest as many times less.
const BRIGHTNESS_RANGE: f64 = 2.0;
/// In the film, the exposure is set for a placed flash this long before it and after, and lets go over the rest.
const BRACED_S: [f64; 2] = [3.0, 9.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FlashKind {
    ToGround,
    Crawler,
    InCloud,
}

#[derive(Clone, Copy, Debug)]
pub struct Flash {
    pub kind: FlashKind,
    pub seed: u64,
    /// East and north of the origin.
    pub center_m: DVec2,
    /// Whether it is to move to a thick cloud instead.
    pub seeks_cloud: bool,
    /// From the frame's time.
    pub start_s: f64,
    /// Its mean over the exposure.
    pub intensity_cd: f64,
}

/// The share of a flash's light that it has given by a time after its start.
fn given_share(seed: u64, after_s: f64) -> f64 {
    let stroke = |part: u32| if part == 0 { 1.0 } else { random_share(seed, 16 + part).powi(4) + 0.03 };
    let given =
        |part: u32| stroke(part) * (after_s / FLASH_S * f64::from(PARTS) - f64::from(part)).clamp(0.0, 1.0);
    (0..PARTS).map(given).sum::<f64>() / (0..PARTS).map(stroke).sum::<f64>()
}

/// From the earliest on.
pub(super) fn gathered(scene: &Scene, number: u32) -> Vec<Flash> {
    let (lightning, shutter_s) = (&scene.lightning, scene.exposure.shutter_s);
    let strikes = (0_u32..).zip(&lightning.strikes).filter(|(_, strike)| strike.frame == number);
    let placed = strikes.map(|(place, strike)| Flash {
        kind: FlashKind::ToGround,
        seed: strike.seed.unwrap_or_else(|| xxh3_64_with_seed(&place.to_le_bytes(), scene.seed)),
        center_m: strike.center_m,
        seeks_cloud: false,
        start_s: 0.0,
        intensity_cd: FLASH_CD_S / shutter_s.max(FLASH_S),
    });
    let (now_s, open_s) = (scene.clock_at(scene.time_of(number)).seconds(), shutter_s.max(GLANCE_S));
    let by_chance = |slot: i64| {
        let seed = xxh3_64_with_seed(&slot.to_le_bytes(), scene.seed);
        let draw = |index: u32| random_share(seed, index);
        if draw(0) >= lightning.per_min / 60.0 * SLOT_S {
            return None;
        }
        let start_s = (slot as f64 + draw(1)) * SLOT_S - now_s;
        let share = given_share(seed, open_s - start_s) - given_share(seed, -start_s);
        (share > 0.0).then(|| Flash {
            kind: match draw(2) {
                ..GROUND_SHARE => FlashKind::ToGround,
                chance if chance < GROUND_SHARE + CRAWLER_SHARE => FlashKind::Crawler,
                _ => FlashKind::InCloud,
            },
            seed,
            center_m: DVec2::from_angle(TAU * draw(3)) * FLASH_REACH_M * draw(4).sqrt(),
            seeks_cloud: true,
            start_s: start_s.max(0.0),
            intensity_cd: FLASH_CD_S * BRIGHTNESS_RANGE.powf(2.0 * draw(5) - 1.0) * share / open_s,
        })
    };
    let [first, last] = [now_s - FLASH_S, now_s + open_s].map(|time_s| (time_s / SLOT_S).floor() as i64);
    placed.chain((first..=last).take_while(|_| lightning.per_min > 0.0).filter_map(by_chance)).collect()
}

/// What a photographer who is waiting for lightning exposes for.
pub(super) struct Awaited {
    /// From 0 to 1, as there is some to wait for.
    pub weight: f64,
    /// Of the cloud around a flash.
    pub glow_cd_m2: f64,
}

/// The flashes of a film are awaited in every frame, so its exposure does not jump. Each is its weight, its intensity
/// and its place, if that is known.
fn awaited_in_film(scene: &Scene, number: u32) -> Vec<(f64, f64, Option<DVec2>)> {
    let (lightning, shutter_s) = (&scene.lightning, scene.exposure.shutter_s);
    let intensity_cd = FLASH_CD_S / shutter_s.max(FLASH_S);
    let placed = lightning.strikes.iter().map(|strike| {
        let apart_s = f64::from(strike.frame.abs_diff(number)) / scene.fps();
        (smoothstep(BRACED_S[1], BRACED_S[0], apart_s), intensity_cd, Some(strike.center_m))
    });
    let count = (lightning.per_min * shutter_s / 60.0).max(1.0);
    placed.chain([(lightning.onset, intensity_cd * count.sqrt(), None)]).collect()
}

pub(super) fn awaited(scene: &Scene, number: u32, camera_m: DVec3) -> Awaited {
    /// That cloud is as bright as a white card this far from the flash, when it is seen from the second distance.
    /// It fills more of the picture from nearer, and less from farther.
    const GLOW_M: f64 = 2600.0;
    const FADING_M: f64 = 8000.0;
    const FADING_POWER: f64 = 0.7;
    const LEAST_DIMMING: f64 = 0.05;
    let flashes = if scene.sequence.as_ref().is_some_and(|sequence| !sequence.is_table()) {
        awaited_in_film(scene, number)
    } else {
        let flashes = gathered(scene, number);
        let intensity_cd = flashes.iter().map(|flash| flash.intensity_cd).fold(0.0, f64::hypot);
        flashes
            .iter()
            .map(|flash| (1.0, intensity_cd, (!flash.seeks_cloud).then_some(flash.center_m)))
            .collect()
    };
    let (mut weight, mut total, mut log_sum) = (0.0_f64, 1e-30, 0.0);
    for (own, intensity_cd, center_m) in flashes.into_iter().filter(|&(own, ..)| own > 0.0) {
        let usual_m = camera_m.length().hypot(FLASH_REACH_M / 2.0);
        let distance_m = center_m.map_or(usual_m, |center_m| center_m.extend(0.0).distance(camera_m));
        let haze = (1.0 + distance_m / scene.visibility_m()).sqrt();
        let dimming = (LEAST_DIMMING + distance_m / FADING_M).powf(FADING_POWER) * haze;
        (weight, total) = (weight.max(own), total + own);
        log_sum += own * (intensity_cd / (PI * GLOW_M.powi(2) * dimming)).ln();
    }
    Awaited { weight, glow_cd_m2: (log_sum / total).exp() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Timeline;
    use crate::scene::Script;

    fn light_cd_s(scene: &Scene, number: u32) -> f64 {
        gathered(scene, number).iter().map(|flash| flash.intensity_cd * scene.exposure.shutter_s).sum()
    }

    #[test]
    fn flashes_come_at_their_rate_and_no_light_is_lost_between_frames() {
        let storm = |shutter: &str| Scene::example(&format!("weather.lightning_per_min = 30\n{shutter}"));
        let count = gathered(&storm("exposure.shutter_s = 1800"), 1).len();
        assert!((810..990).contains(&count), "{count}");
        let whole = light_cd_s(&storm("exposure.shutter_s = 20"), 1);
        let film = storm("sequence = { frames = 200, interval = '100ms', shutter_fraction = 1 }");
        let in_parts: f64 = (1..=200).map(|number| light_cd_s(&film, number)).sum();
        assert!(whole > FLASH_CD_S && (in_parts / whole - 1.0).abs() < 1e-4, "{in_parts} {whole}");
    }

    #[test]
    fn a_film_is_exposed_for_its_flashes_with_no_jump_and_a_still_only_if_it_has_one() {
        let ev100s = |extra: &str, frames: u32| -> Vec<f64> {
            let night = format!("sun = {{ altitude_deg = -30, azimuth_deg = 0 }}\nsky.moon = false\n{extra}");
            let timeline = Timeline::new(Script::example(&night));
            (1..=frames).map(|number| timeline.frame(number).exposure.ev100).collect()
        };
        let film = ev100s(
            "lightning = [{ distance_m = 5000, azimuth_deg = 0, frame = 260 }]\nsequence.frames = 270",
            270,
        );
        assert!(film[259] > film[0] + 5.0 && (film[259] - film[258]).abs() < 0.01);
        assert!(film.array_windows().all(|[before, after]| (after - before).abs() < 0.15));
        let cloud = "clouds = [{ kind = 'cumulonimbus' }]";
        assert_eq!(ev100s(&format!("{cloud}\nweather.lightning_per_min = 0.01"), 1), ev100s(cloud, 1));
    }
}
