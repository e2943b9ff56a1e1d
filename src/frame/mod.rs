//! From a [`Script`] and a frame number to plain data: all that the GPU needs to know.

mod channel;
mod development;
mod expected;
mod flashes;
mod lens;
mod lights;
mod meter;
mod sea_state;
mod sensor;
mod shutter;
mod subject;
mod view;
mod waves;
mod world;
mod zones;

use std::sync::{Arc, OnceLock};

use chrono::{DateTime, Utc};
use rayon::prelude::*;

pub use meter::Exposed;
pub use view::View;

pub use crate::astro::{Body, Heavens};
pub(crate) use channel::Channel;
pub(crate) use development::Development;
pub(crate) use flashes::Flash;
pub(crate) use lens::Lens;
pub(crate) use lights::{Light, Lighting};
pub(crate) use sea_state::{PatchWaves, SeaState};
pub(crate) use view::PixelBox;
pub(crate) use waves::{CASCADE_SIZES_M, CASCADES, WAVE_PERIOD_S, WaveSpectrum};
pub(crate) use world::{FilmStock, World};

use crate::astro::planets::PLANETS;
pub use crate::astro::planets::{Planet, PlanetKind};
use crate::astro::{self, Epoch, Site};
use crate::constants::{BEND_NODES, MOST_FLASHES};
use crate::light::refraction::AltitudeMap;
use crate::scene::{Clock, Scene, SceneError, Script, Sequence, SunCover};
use meter::Meter;

/// The world at one instant within a frame, which stands for a span of time from then on.
#[derive(Clone, Debug)]
pub struct TimeSample {
    /// The instant.
    pub utc: DateTime<Utc>,
    /// By which clouds and waves move.
    pub(crate) clock: Clock,
    /// The bodies and the frame of the stars.
    pub heavens: Heavens,
    /// None if the scene leaves them out.
    pub planets: Vec<Planet>,
    /// The camera.
    pub view: View,
    /// Refraction at the camera's height.
    pub(crate) altitudes: Arc<AltitudeMap>,
    /// The sun and the moon as lights.
    pub(crate) lighting: Lighting,
    /// Its share of the time that the shutter is open.
    pub span_s: f64,
    /// The sky and the camera at the end of that.
    pub(crate) end: (Heavens, View),
    /// If it has any, they are its only light.
    pub(crate) flashes: Vec<Flash>,
}

/// One picture's worth of the scene.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Counted from 1.
    pub number: u32,
    /// What is in it.
    pub scene: Arc<Scene>,
    /// Averaged with equal weights. The first is at the frame's own time.
    pub samples: Vec<TimeSample>,
    /// Lit by lightning alone, and added to that mean.
    pub(crate) flashlit: Vec<TimeSample>,
    /// How the displayed picture is exposed.
    pub exposure: Exposed,
    /// And how it is shown.
    pub(crate) development: Development,
    /// What the passes need of its scene.
    pub(crate) world: Arc<World>,
}

impl Frame {
    /// A cubemap's directions, as a panorama that faces north.
    pub(crate) fn level_panorama(&self) -> Self {
        let mut frame = self.clone();
        for sample in &mut frame.samples {
            (sample.view, sample.end.1) = (sample.view.level_panorama(), sample.end.1.level_panorama());
        }
        frame
    }

    /// One of a cubemap's six squares, as a frame of its own.
    pub(crate) fn cube_face(&self, face: usize) -> Self {
        let mut frame = self.clone();
        frame.development.blemishes.iter_mut().for_each(|blemishes| blemishes.seed ^= face as u32);
        for sample in frame.samples.iter_mut().chain(&mut frame.flashlit) {
            (sample.view, sample.end.1) = (sample.view.cube_face(face), sample.end.1.cube_face(face));
        }
        frame
    }
}

/// A script with what is chosen once for all its frames.
pub struct Timeline {
    /// Its scenes.
    pub script: Script,
    /// The sky by which a camera with no aim of its own is aimed.
    middle: Heavens,
    /// Of frame 1, which most frames share.
    altitudes: Arc<AltitudeMap>,
    meter: Meter,
    opening: OnceLock<Arc<(World, TimeSample)>>,
}

/// One frame's scene, and where its camera looks.
struct Shot<'a> {
    timeline: &'a Timeline,
    number: u32,
    scene: Arc<Scene>,
    altitudes: Arc<AltitudeMap>,
}

/// The sky from the camera, with the sun where the scene puts it.
fn heavens(scene: &Scene, utc: DateTime<Utc>) -> Heavens {
    let site = Site { elevation_m: scene.site.elevation_m + scene.camera.position_m.z, ..scene.site };
    let mut heavens = Heavens::at(Epoch::of(utc), &site);
    heavens.sun = scene.sun_direction.map_or(heavens.sun, Body::sun_toward);
    heavens
}

/// All that refraction depends on.
fn refracting(scene: &Scene) -> (f64, f64, bool) {
    (scene.above_floor_m(scene.camera.position_m.z), scene.air.elevation_m, scene.air.refraction)
}

fn altitudes(scene: &Scene) -> Arc<AltitudeMap> {
    Arc::new(AltitudeMap::new(&scene.air, refracting(scene).0, BEND_NODES as usize))
}

impl Shot<'_> {
    fn time(&self, open_s: f64) -> DateTime<Utc> {
        astro::seconds_after(self.scene.time_of(self.number), open_s)
    }

    fn sample(
        &self,
        open_s: f64,
        span_s: f64,
        (heavens, view): (Heavens, View),
        end: (Heavens, View),
    ) -> TimeSample {
        let (scene, utc) = (&*self.scene, self.time(open_s));
        TimeSample {
            utc,
            clock: scene.clock_at(utc),
            planets: PLANETS.iter().filter(|_| scene.sky.planets).map(|kind| heavens.planet(kind)).collect(),
            lighting: Lighting::new(scene, &heavens, &self.altitudes),
            altitudes: self.altitudes.clone(),
            heavens,
            view,
            span_s,
            end,
            flashes: Vec::new(),
        }
    }

    /// The instants of its lightning, with a few flashes in each.
    fn flashlit(&self) -> Vec<TimeSample> {
        let instant = |flashes: &[Flash]| {
            let open_s = flashes[0].start_s.min(self.scene.exposure.shutter_s);
            let seen = self.after(open_s);
            let sample = self.sample(open_s, 0.0, seen, seen);
            TimeSample { lighting: sample.lighting.put_out(), flashes: flashes.to_vec(), ..sample }
        };
        flashes::gathered(&self.scene, self.number).chunks(MOST_FLASHES as usize).map(instant).collect()
    }

    /// As it is when the shutter opens.
    fn at_once(&self) -> Arc<(World, TimeSample)> {
        let start = self.after(0.0);
        Arc::new((World::new(&self.scene), self.sample(0.0, 0.0, start, start)))
    }

    /// The sky and the camera, once the shutter has been open for a time.
    fn after(&self, open_s: f64) -> (Heavens, View) {
        let (scene, heavens) = (&*self.scene, heavens(&self.scene, self.time(open_s)));
        let mut camera = self.timeline.script.camera_after(self.number, open_s).unwrap_or(scene.camera);
        // Refraction is found for one height in each frame.
        camera.position_m.z = scene.camera.position_m.z;
        let aimed_by = if scene.sequence.as_ref().is_some_and(Sequence::is_table) {
            &heavens
        } else {
            &self.timeline.middle
        };
        (
            heavens,
            View::new(scene, &camera, aimed_by, self.altitudes.horizon_rad).tracking(
                &camera,
                &heavens,
                &self.altitudes,
            ),
        )
    }
}

impl Timeline {
    /// Aims the camera, by the middle frame's sky where the scene leaves that open.
    pub fn new(script: Script) -> Self {
        let (first, middle) = (script.first(), script.first().middle_frame());
        let halfway = script.scene(middle);
        Self {
            middle: heavens(&halfway, halfway.time_of(middle)),
            altitudes: altitudes(first),
            meter: Meter::new(first),
            opening: OnceLock::new(),
            script,
        }
    }

    fn shot(&self, number: u32) -> Shot<'_> {
        self.shot_of(number, self.script.scene(number))
    }

    fn shot_of(&self, number: u32, scene: Arc<Scene>) -> Shot<'_> {
        let altitudes = if refracting(&scene) == refracting(self.script.first()) {
            self.altitudes.clone()
        } else {
            altitudes(&scene)
        };
        Shot { timeline: self, number, scene, altitudes }
    }

    /// A frame, counted from 1. It depends on nothing but the script and its number.
    ///
    /// # Panics
    /// Where [`Self::try_frame`] gives an error.
    pub fn frame(&self, number: u32) -> Frame {
        self.frame_of(self.shot(number))
    }

    /// As [`Self::frame`]. A table that names many files reads them again, and it is an error if one has changed.
    pub fn try_frame(&self, number: u32) -> Result<Frame, SceneError> {
        Ok(self.frame_of(self.shot_of(number, self.script.try_scene(number)?)))
    }

    fn frame_of(&self, shot: Shot) -> Frame {
        let (scene, shutter_s) = (&*shot.scene, shot.scene.exposure.shutter_s);
        let mut start = shot.after(0.0);
        let count = if shutter_s > 0.0 {
            shutter::sample_count(scene, &start.1, &shot.after(shutter_s).1)
        } else {
            1
        };
        let span_s = shutter_s / f64::from(count);
        let sample = |index: u32| {
            let end = if span_s > 0.0 { shot.after(span_s * f64::from(index + 1)) } else { start };
            shot.sample(span_s * f64::from(index), span_s, std::mem::replace(&mut start, end), end)
        };
        let (samples, exposure): (Vec<_>, _) = ((0..count).map(sample).collect(), self.meter.expose(&shot));
        let development = Development::new(scene, shot.number, &samples[0], &exposure);
        let opening = (scene.clouds.sun != SunCover::Any).then(|| match &scene.sequence {
            Some(sequence) if sequence.is_table() => shot.at_once(),
            _ => self.opening.get_or_init(|| self.shot(1).at_once()).clone(),
        });
        let world = Arc::new(World { opening, ..World::new(scene) });
        Frame {
            number: shot.number,
            samples,
            flashlit: shot.flashlit(),
            exposure,
            development,
            world,
            scene: shot.scene,
        }
    }

    /// A luminance that no pixel of any frame exceeds in any colour.
    pub(crate) fn peak_cd_m2(&self) -> f64 {
        let numbers = (1..=self.script.first().frame_count()).into_par_iter();
        numbers.map(|number| self.shot(number).peak_cd_m2()).reduce(|| 0.0, f64::max)
    }
}

impl Shot<'_> {
    fn peak_cd_m2(&self) -> f64 {
        const SUN_CD_M2: f64 = 3.2e9;
        const MOON_AND_TWILIGHT_CD_M2: f64 = 3e4;
        const VENUS_LUX: f64 = 2.5e-4;
        /// The brightest stroke, from 500 m.
        const CHANNEL_LUX_PER_RAD: f64 = 300.0;
        const SUN_DEG_PER_S: f64 = 360.0 / 86_400.0;
        let (heavens, view) = self.after(0.0);
        let out_of_sight_deg = 2.0 * self.altitudes.horizon_rad.to_degrees() - 4.0;
        if heavens.sun.altitude_deg() + SUN_DEG_PER_S * self.scene.exposure.shutter_s > out_of_sight_deg {
            return SUN_CD_M2;
        }
        let has_lightning = self.scene.lightning.per_min > 0.0 || !self.scene.lightning.strikes.is_empty();
        let channel_cd_m2 = CHANNEL_LUX_PER_RAD * f64::from(has_lightning) / view.smallest_pixel_sr().sqrt();
        MOON_AND_TWILIGHT_CD_M2 + VENUS_LUX / view.smallest_pixel_sr() + channel_cd_m2
    }
}
