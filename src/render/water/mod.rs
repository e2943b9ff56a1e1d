//! The patches of water, their waves, and what they reflect.

mod outlines;
mod patches;
mod waves;

use super::shaders::base;
use super::shaders::water::{Bindings, Patch};
use crate::frame::{SeaState, TimeSample, World};
use crate::gpu::{Buffer, Gpu, Recorder, Shape, Texture, Unused};
use crate::scene::{Outline, Patch as WaterBody, Wind};

const PROBE_SIZE: [u32; 2] = [256, 128];
const PROBE_LEVELS: u32 = 6;
/// No bed deeper than this shows its pattern or its caustics.
const SHALLOW_M: f64 = 20.0;
/// From higher than this, rounding in a ray's height is larger than the waves.
const CRESTS_SEEN_M: f64 = 10_000.0;
/// Lower waves than this hide nothing.
const LEAST_CREST_M: f64 = 0.01;
/// No wave stands higher than this over the horizon, as the shader holds down those near the camera.
const STEEPEST_SIGHT_RAD: f64 = 0.085;

/// What frames share, and what it was made from.
struct Loaded {
    source: (Vec<WaterBody>, Wind, u64),
    state: SeaState,
    outlines: outlines::Outlines,
    patches: Vec<Patch>,
    is_drawn: bool,
}

impl Loaded {
    /// What is in `slot`, loaded anew if it was for other water.
    fn of<'a>(slot: &'a mut Option<Self>, gpu: &Gpu, world: &World) -> &'a mut Self {
        let source = (world.water.clone(), world.wind, world.seed);
        slot.take_if(|loaded| loaded.source != source);
        slot.get_or_insert_with(|| {
            let (state, outlines) =
                (SeaState::new(&source.0, world.wind.speed_m_s), outlines::load(gpu, &source.0));
            let patches = source.0.iter().zip(&state.patches).zip(&outlines.roots);
            let patches = patches.map(|((patch, waves), &root)| Patch::at_rest(patch, waves, root)).collect();
            Self { source, state, outlines, patches, is_drawn: false }
        })
    }
}

/// The water that is on the device.
#[derive(Default)]
pub(super) struct Water {
    loaded: Option<Loaded>,
    waves: waves::Waves,
    probe: Texture,
}

impl Water {
    /// Also gives the greatest altitude at which the sea's waves are seen. The probe is left to be filled.
    pub fn prepare(
        &mut self,
        recorder: &mut Recorder,
        world: &World,
        sample: &TimeSample,
        base: &base::Bindings,
    ) -> (Bindings, f64) {
        if world.water.is_empty() {
            return (Bindings::unused(), 0.0);
        }
        let any = |test: fn(&WaterBody) -> bool| world.water.iter().any(test);
        let gpu = &recorder.gpu;
        let Loaded { state, outlines, patches, is_drawn, .. } = Loaded::of(&mut self.loaded, gpu, world);
        let has_outlines = any(|patch| patch.outline != Outline::Unbounded);
        let has_shallows =
            has_outlines || world.land.terrain.is_some() || any(|patch| patch.depth_m < SHALLOW_M);
        let has_whitecaps = state.patches.iter().any(|patch| patch.whitecap_cover > 0.0);
        let crest_m = patches.iter().map(|patch| patch.crest_m(state)).fold(0.0, f64::max);
        let is_flowing = any(|patch| patch.flow_m_s.length() > 0.0);
        let [first_tall_cascade, tall_cascades] = waves::tall_cascades(sample, state);
        let mut water = Bindings {
            sea: waves::sea(world, sample, state),
            water_patches: Buffer::new(gpu, &patches::moved(world, sample, patches)),
            water_tree: outlines.tree.clone(),
            water_probe: self
                .probe
                .fit(gpu, Shape::flat(PROBE_SIZE[0], PROBE_SIZE[1]).stacked(1).mipped(PROBE_LEVELS)),
            water_waves: Texture::unused(),
            water_caustics: Texture::unused(),
            first_tall_cascade,
            tall_cascades,
            has_water: true,
            has_sea: world.sea().is_some(),
            has_outlines,
            has_rivers: any(WaterBody::is_river),
            has_sunken_water: any(|patch| patch.level_m < 0.0),
            has_per_colour_water: any(|patch| patch.clarity.colour_absorption_per_m.is_some()),
            has_swell: any(|patch| patch.swell.is_some()),
            has_waves: state.has_waves(),
            has_crests: crest_m > LEAST_CREST_M && sample.view.position_m.z < CRESTS_SEEN_M,
            has_shallows,
            has_caustics: has_shallows && state.has_waves() && sample.lighting.active[0].apparent.z > 0.0,
            has_whitecaps,
            has_foam: has_whitecaps || is_flowing || (has_shallows && crest_m > LEAST_CREST_M),
            has_calm_water: world.is_calm,
        };
        if water.has_waves {
            if !std::mem::replace(is_drawn, true) {
                self.waves.draw(recorder, world, state, &water);
            }
            water.water_waves = self.waves.transform(recorder, base, &water);
        }
        if water.has_caustics {
            water.water_caustics = self.waves.focus_light(recorder, &water);
        }
        let is_overlooked = water.has_crests && water.has_sea && crest_m > sample.view.position_m.z;
        (water, if is_overlooked { STEEPEST_SIGHT_RAD } else { 0.0 })
    }
}
