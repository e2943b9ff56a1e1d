//! Each patch as the shaders have it.

use glam::{DVec2, Vec2, Vec3};

use super::outlines::{bank_m, centre_and_radius_m};
use crate::frame::{CASCADE_SIZES_M, PatchWaves, SeaState, TimeSample, World};
use crate::light::spectrum::Spectrum;
use crate::render::layout::{on_axis, pack};
use crate::render::shaders::base::NOISE_CELLS;
use crate::render::shaders::water::{HIGHEST_CREST, LACE_M, LANES, Patch, Train, WARP_TILES};
use crate::scene::{Outline, Patch as WaterBody};

/// Between the waves that break on a shore with no swell.
const WIND_SURF_PERIOD_S: f64 = 4.5;

/// The nearest to zero of the values that are a whole number of periods from this one.
pub(super) fn wrapped(value: DVec2, period: f64) -> Vec2 {
    (value - (value / period).round() * period).as_vec2()
}

impl Patch {
    /// All that depends on neither the time nor the camera.
    pub fn at_rest(patch: &WaterBody, waves: &PatchWaves, root: u32) -> Self {
        let clarity = &patch.clarity;
        let spectra = [clarity.absorption_per_m, clarity.backscatter_per_m(), patch.bed_albedo];
        let [absorption_per_m, backscatter_per_m, bed_albedo] = match clarity.colour_absorption_per_m {
            Some(rgb) => [rgb, spectra[1].tint(), spectra[2].tint()]
                .map(|rgb| [rgb.as_vec3().max(Vec3::ZERO).extend(0.0); 2]),
            None => spectra.map(pack),
        };
        Self {
            absorption_per_m,
            backscatter_per_m,
            bed_albedo,
            is_per_colour: clarity.colour_absorption_per_m.is_some().into(),
            trains: waves.gains.map(|gain| Train { gain: gain as f32, ..Default::default() }),
            radius_m: centre_and_radius_m(&patch.outline).1 as f32,
            half_width_m: patch.outline.half_width_m().min(1e9) as f32,
            root,
            level_m: patch.level_m as f32,
            depth_m: patch.depth_m as f32,
            shelf_m: patch.shelf_m as f32,
            bank_m: bank_m(patch) as f32,
            scattering_per_m: patch.clarity.scattering_per_m.luminance() as f32,
            flow_m_s: patch.flow_m_s.length() as f32,
            swell_deviation_m: patch.swell.map_or(0.0, |swell| swell.height_m / 4.0) as f32,
            whitecap_cover: waves.whitecap_cover as f32,
            ..Default::default()
        }
    }

    /// The height that the shaders let its waves reach.
    pub fn crest_m(&self, state: &SeaState) -> f64 {
        let each = self.trains.iter().zip(state.variances);
        let wind_m2: f64 = each.map(|(train, drawn)| f64::from(train.gain).powi(2) * drawn.height_m2).sum();
        f64::from(HIGHEST_CREST) * (wind_m2 + f64::from(self.swell_deviation_m).powi(2)).sqrt()
    }
}

/// Moves the patches to where they are at an instant, as seen from the camera.
pub(super) fn moved(world: &World, sample: &TimeSample, at_rest: &[Patch]) -> Vec<Patch> {
    let [warp_tiles, lanes, lace_m, noise_cells] = [WARP_TILES, LANES, LACE_M, NOISE_CELLS].map(f64::from);
    let (camera_m, downwind) = (sample.view.position_m.truncate(), world.wind.axis);
    let moved = |(patch, &rest): (&WaterBody, &Patch)| {
        let (mut moved, drift_m) = (rest, patch.drift_m(sample.clock));
        let (in_water_m, lane_drift_m) = match patch.outline {
            Outline::River(..) => (DVec2::ZERO, drift_m / lanes),
            _ => (camera_m - drift_m, DVec2::ZERO),
        };
        let origin_m = on_axis(in_water_m, downwind);
        for (train, size_m) in moved.trains.iter_mut().zip(CASCADE_SIZES_M) {
            train.origin = wrapped(origin_m / size_m, warp_tiles);
            train.lane_drift = wrapped(lane_drift_m / size_m, warp_tiles).x;
        }
        moved.foam_origin_m = wrapped(origin_m, lace_m * noise_cells);
        moved.foam_lane_drift_m = wrapped(lane_drift_m, lace_m * noise_cells).x;
        moved.centre_m = (centre_and_radius_m(&patch.outline).0 - camera_m).as_vec2();
        let wind_surf_turns = sample.clock.seconds() / WIND_SURF_PERIOD_S;
        moved.surf_turns =
            patch.swell.map_or(wind_surf_turns, |swell| swell.surf_turns(sample.clock)).rem_euclid(1.0)
                as f32;
        if let Some((swell, waves)) = patch.swell.zip(patch.swell_waves()) {
            let phases = swell.phases_rad(&waves, camera_m, sample.clock, world.seed);
            moved.swell_east = pack(Spectrum(waves.map(|wave| wave.wavenumber_rad_m.x)));
            moved.swell_north = pack(Spectrum(waves.map(|wave| wave.wavenumber_rad_m.y)));
            moved.swell_phases = pack(Spectrum(phases));
        }
        moved
    };
    world.water.iter().zip(at_rest).map(moved).collect()
}
