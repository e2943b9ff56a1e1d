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

/// It is the same whether or not this very frame has a flash, so the exposure does not jump.
pub(super) fn awaited(scene: &Scene, number: u32, camera_m: DVec3) -> Awaited {
    /// That cloud is as bright as a white card this far from the flash. Farther off than the second, it looks fainter.
    const GLOW_M: f64 = 2600.0;
    const FADING_M: f64 = 25_000.0;
    let (lightning, shutter_s) = (&scene.lightning, scene.exposure.shutter_s);
    let glow_cd_m2 = |distance_m: f64, count: f64| {
        let dimming = (1.0 + distance_m / FADING_M) * (1.0 + distance_m / scene.visibility_m()).sqrt();
        FLASH_CD_S * count.max(1.0).sqrt() / (shutter_s.max(FLASH_S) * PI * GLOW_M.powi(2) * dimming)
    };
    let mut weight = lightning.onset;
    let by_chance =
        glow_cd_m2(camera_m.length().hypot(FLASH_REACH_M / 2.0), lightning.per_min * shutter_s / 60.0);
    let (mut total, mut log_sum) = (weight, weight * by_chance.ln());
    let is_film = scene.sequence.as_ref().is_some_and(|sequence| !sequence.is_table());
    for strike in &lightning.strikes {
        let apart_s = f64::from(strike.frame.abs_diff(number)) / scene.fps();
        let own =
            if is_film { smoothstep(BRACED_S[1], BRACED_S[0], apart_s) } else { f64::from(apart_s == 0.0) };
        (weight, total) = (weight.max(own), total + own);
        log_sum += own * glow_cd_m2(strike.center_m.extend(0.0).distance(camera_m), 1.0).ln();
    }
    Awaited { weight, glow_cd_m2: (log_sum / total.max(1e-30)).exp() }
}
