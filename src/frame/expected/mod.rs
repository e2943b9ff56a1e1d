//! The light that a scene should have, in any direction, worked out roughly and with no device. It knows how much
//! cloud there is, but not its shapes. Its numbers are set against renders.

mod cloud;
mod fog;

use std::cell::OnceCell;
use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use self::cloud::Deck;
use super::zones::Zone;
use crate::astro::Body;
use crate::light::aurora::Aurora;
use crate::light::exposure::{self, usno_factor};
use crate::light::night;
use crate::light::quick_sky::{QuickSky, Sight};
use crate::light::spectrum::LUMINANCE;
use crate::scene::{Clock, Scene};
use crate::table::{mix, smoothstep};

/// From a moonless sky with no towns, and that sky's luminance overhead.
const NIGHT_LUX: f64 = 0.0007;
const NIGHT_CD_M2: f64 = 2.5e-4;
/// The night sky, and a town's, is this many times as bright at the horizon.
const NIGHT_HORIZON_GAIN: f64 = 2.7;
const TOWN_HORIZON_GAIN: f64 = 12.0;
/// The last twilight lies low, so it colours a picture this many times as much as it lights the ground.
const TWILIGHT_WEIGHT: f64 = 8.0;
/// The glow that the horizon keeps in a total eclipse, as a share of its usual light.
const ECLIPSED_GLOW: f64 = 0.0004;
/// No zone is taken to be nearer to a light than this, nor than so many of its own radii.
const NEAREST_RAD: f64 = 0.06;
const NEAREST_RADII: f64 = 2.0;
/// Rough water mirrors the sky from this much higher, and so at no less than this sine.
const WAVE_TILT: f64 = 0.17;
const WATER_BODY_ALBEDO: f64 = 0.02;
/// Seen from above, a long path of air is as bright as a card of this albedo.
const THICK_AIR_ALBEDO: f64 = 0.25;
/// The horizon is felt this many of a zone's radii away, so that a tilt changes the exposure gently.
const ZONE_BLUR: f64 = 3.0;
const SKYLINE_HEADINGS: usize = 24;

/// The sun or the moon.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub body: Body,
    /// Above the air.
    pub lux: f64,
    /// What an eclipse leaves of its beam, and of the sky's light.
    pub beam_share: f64,
    pub ambient_share: f64,
}

/// Sunlit cloud.
#[derive(Clone, Copy, Default)]
pub(super) struct Highlight {
    /// That it shows in a zone.
    pub likelihood: f64,
    pub cd_m2: f64,
}

/// What a zone is expected to show.
pub(super) struct Seen {
    /// Each kind of thing in it: its share of the zone, and its luminance.
    pub parts: Vec<(f64, f64)>,
    pub highlight: Highlight,
    /// The share of it that is fog.
    pub fog_share: f64,
}

pub(super) struct Expected<'a> {
    scene: &'a Scene,
    clock: Clock,
    sky: QuickSky,
    sources: [Source; 2],
    /// Above the floor.
    height_m: f64,
    horizon_rad: f64,
    /// From the highest down.
    decks: Vec<Deck>,
    /// On level ground: under a clear sky, and under the weather.
    pub clear_lux: f64,
    ground_lux: f64,
    /// Of the light of a clear sky.
    pub sun_share: f64,
    /// What a town sends up, and what comes back down.
    town_lux: f64,
    pub town_glow_lux: f64,
    skylines_rad: [OnceCell<f64>; SKYLINE_HEADINGS],
}

fn opacity(depth: f64) -> f64 {
    -(-depth).exp_m1()
}

impl Seen {
    fn plain(cd_m2: f64) -> Self {
        Self { parts: vec![(1.0, cd_m2)], highlight: Highlight::default(), fog_share: 0.0 }
    }

    fn mean_cd_m2(&self) -> f64 {
        self.parts.iter().map(|(share, cd_m2)| share * cd_m2).sum()
    }
}

impl<'a> Expected<'a> {
    pub fn new(scene: &'a Scene, clock: Clock, sources: [Source; 2], horizon_rad: f64) -> Self {
        let (sky, height_m) = (QuickSky::new(&scene.air), scene.above_floor_m(scene.camera.position_m.z));
        let aerosol = scene.air.aerosol;
        let smoke_depth =
            aerosol.optical_depth * (1.0 - aerosol.albedo) * (-height_m / aerosol.scale_height_m).exp();
        let level_lux = |source: &Source| {
            /// The share of daylight that is not the beam's.
            const DIFFUSE_SHARE: f64 = 0.08;
            // From high up the sun sets later, by the horizon's dip.
            let altitude_deg = (source.body.altitude_deg() - horizon_rad.to_degrees()).min(90.0);
            source.lux
                * mix(source.beam_share, source.ambient_share, DIFFUSE_SHARE)
                * usno_factor(altitude_deg)
                * exposure::smoke_factor(smoke_depth, altitude_deg)
        };
        let aurora_lux =
            |aurora: Aurora| PI * aurora.column_cd_m2().luminance() * aurora.sky_means([1.0; 2])[0];
        let night_lux = NIGHT_LUX + scene.media.aurora.map_or(0.0, aurora_lux);
        let clear_lux = sources.iter().map(level_lux).sum::<f64>() + night_lux;
        let sun_lux = TWILIGHT_WEIGHT * level_lux(&sources[0]);
        let town_lux = night::town_lux(&scene.air, scene.sky.town_cd_m2).luminance();
        let mut expected = Self {
            scene,
            clock,
            sky,
            sources,
            height_m,
            horizon_rad,
            decks: Vec::new(),
            clear_lux,
            ground_lux: clear_lux,
            sun_share: sun_lux
                / (sun_lux + level_lux(&sources[1]) + night_lux + scene.sky.town_cd_m2 * night::TOWN_GLOW_SR),
            town_lux,
            town_glow_lux: scene.sky.town_cd_m2 * night::TOWN_GLOW_SR
                + town_lux * cloud::returned_share(scene, clock),
            skylines_rad: Default::default(),
        };
        expected.light_the_decks();
        expected
    }

    /// Of the surface that reaches the horizon.
    fn albedo(&self) -> f64 {
        self.scene.air.ground_albedo.tint().dot(LUMINANCE)
    }

    /// On a level surface at the camera.
    pub fn illuminance_lux(&self) -> f64 {
        let fog_share =
            self.scene.fog.map_or(0.0, |fog| ((fog.top_m() - self.height_m) / fog.depth_m).clamp(0.0, 1.0));
        let rain_share = 1.0 - self.height_m / self.scene.media.rainfall.top_m.max(1.0);
        let under_share =
            if self.scene.media.rainfall.is_dry() { fog_share } else { fog_share.max(rain_share) };
        mix(self.clear_lux * self.share_passed_overhead(), self.ground_lux, under_share) + self.town_glow_lux
    }

    /// The altitude of the land's edge. It is found at fixed headings, so that a pan meets no crag.
    fn skyline_rad(&self, heading: DVec2) -> f64 {
        let Some(terrain) = &self.scene.ground.terrain else { return self.horizon_rad };
        let place = heading.to_angle().rem_euclid(TAU) / TAU * SKYLINE_HEADINGS as f64;
        let [before, after] = [0, 1].map(|step| {
            let index = (place as usize + step) % SKYLINE_HEADINGS;
            let heading = DVec2::from_angle(TAU * index as f64 / SKYLINE_HEADINGS as f64);
            *self.skylines_rad[index]
                .get_or_init(|| terrain.skyline_rad(self.scene.camera.position_m, heading))
        });
        self.horizon_rad + mix(before, after, place.fract())
    }

    /// Of the angle from a zone to each source, as far as the zone can tell.
    fn cosines(&self, direction: DVec3, radius_rad: f64) -> [f64; 2] {
        let nearest_rad = NEAREST_RAD.hypot(NEAREST_RADII * radius_rad);
        self.sources
            .map(|source| direction.angle_between(source.body.direction).hypot(nearest_rad).min(PI).cos())
    }

    fn clear_sky_cd_m2(&self, direction: DVec3, cosines: [f64; 2]) -> f64 {
        let (lowness, albedo) = ((1.0 - direction.z.abs()).powi(4), self.albedo());
        let from_source = |(source, cosine): (&Source, f64)| {
            // Most of the time, one of the two is of no account.
            if source.lux * usno_factor(source.body.altitude_deg() + 6.0) < 1e-4 * self.clear_lux {
                return 0.0;
            }
            let lux = source.lux * (source.ambient_share + ECLIPSED_GLOW * lowness).min(1.0);
            lux * self.sky.luminance_per_lux(self.height_m, direction, source.body.direction, cosine, albedo)
        };
        self.sources.iter().zip(cosines).map(from_source).sum::<f64>()
            + NIGHT_CD_M2 * mix(1.0, NIGHT_HORIZON_GAIN, lowness)
            + self.scene.media.aurora.map_or(0.0, |aurora| aurora.rough_cd_m2(direction))
            + self.scene.sky.town_cd_m2 * mix(1.0, TOWN_HORIZON_GAIN, lowness)
    }

    /// From 0 to 1, as a zone comes near a sun that is up.
    pub fn backlight(&self, zone: &Zone) -> f64 {
        let sun = self.sources[0].body;
        smoothstep(0.5, 1.0, zone.direction.dot(sun.direction)) * smoothstep(-2.5, 3.5, sun.altitude_deg())
    }

    /// How much of a zone is sky.
    pub fn sky_share(&self, zone: &Zone) -> f64 {
        let above_rad =
            zone.direction.z.clamp(-1.0, 1.0).asin() - self.skyline_rad(zone.direction.truncate());
        smoothstep(-ZONE_BLUR, ZONE_BLUR, above_rad / zone.radius_rad)
    }

    /// A zone's altitude, eased away from the horizon: above it if `side` is 1, and below it if that is -1.
    fn clear_of_horizon_rad(&self, zone: &Zone, side: f64) -> f64 {
        let beyond_rad = side * (zone.direction.z.clamp(-1.0, 1.0).asin() - self.horizon_rad);
        let eased_rad = (beyond_rad + beyond_rad.hypot(2.0 * zone.radius_rad)) / 2.0;
        (self.horizon_rad + side * eased_rad).clamp(-PI / 2.0, PI / 2.0)
    }

    /// A zone's direction, turned to an altitude.
    fn toward(zone: &Zone, sine: f64) -> DVec3 {
        (zone.direction.truncate().normalize_or(DVec2::X) * (1.0 - sine * sine).sqrt()).extend(sine)
    }

    fn look_up(&self, direction: DVec3, radius_rad: f64) -> Seen {
        let cosines = self.cosines(direction, radius_rad);
        let clear_cd_m2 = self.clear_sky_cd_m2(direction, cosines);
        let mut seen = Seen::plain(clear_cd_m2);
        self.add_clouds(&mut seen, direction, cosines, clear_cd_m2);
        self.add_fog(&mut seen, direction, cosines);
        seen
    }

    /// The part of a zone that is sky.
    pub fn sky(&self, zone: &Zone) -> Seen {
        let altitude_rad = self.clear_of_horizon_rad(zone, 1.0);
        self.look_up(Self::toward(zone, altitude_rad.sin()), zone.radius_rad)
    }

    /// The rest. `judged` gives the albedo that a surface is to be metered as.
    pub fn surface(&self, zone: &Zone, judged: impl Fn(f64) -> f64) -> Seen {
        let direction = Self::toward(zone, self.clear_of_horizon_rad(zone, -1.0).sin());
        let level_cd_m2 = (self.ground_lux + self.town_glow_lux) / PI;
        let surface_cd_m2 = if self.scene.sea().is_some() {
            let sine = direction.z.hypot(WAVE_TILT).min(1.0);
            let mirrored = self.look_up(Self::toward(zone, sine), zone.radius_rad.max(WAVE_TILT));
            // Schlick's form of Fresnel's law.
            let reflectance = mix(0.02, 1.0, (1.0 - sine).powi(5));
            judged(WATER_BODY_ALBEDO) * level_cd_m2 + reflectance * mirrored.mean_cd_m2()
        } else {
            judged(self.albedo()) * level_cd_m2
        };
        let cosines = self.cosines(direction, zone.radius_rad);
        let through =
            self.sky.transmittance_between(Sight { height_m: self.height_m, sine: direction.z }, 0.0);
        let air_cd_m2 = THICK_AIR_ALBEDO * self.clear_lux / PI;
        let mut seen = Seen::plain(mix(air_cd_m2, surface_cd_m2, through));
        self.add_fog(&mut seen, direction, cosines);
        self.add_clouds(&mut seen, direction, cosines, air_cd_m2);
        seen
    }
}
