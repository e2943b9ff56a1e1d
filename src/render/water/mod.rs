//! The patches of water, their waves, and what they reflect.

mod outlines;
mod patches;
mod waves;

use crate::frame::{SeaState, TimeSample};
use crate::gpu::{Shape, Workspace};
use crate::scene::{self, Outline, Scene, Wind};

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
    source: (Vec<scene::Patch>, Wind, u64),
    state: SeaState,
    patches: Vec<patches::Patch>,
    is_drawn: bool,
}

/// The water that is on the device.
#[derive(Default)]
pub(super) struct Water(Option<Loaded>);

/// What the surface passes must allow for.
#[derive(Clone, Copy, Default)]
pub(super) struct WaterNeeds {
    /// If the sea's waves stand up from the floor: the greatest altitude at which they are seen.
    pub crests_rad: Option<f64>,
    pub mirror_pass: bool,
}

impl Water {
    pub fn prepare(&mut self, workspace: &mut Workspace, scene: &Scene, sample: &TimeSample) -> WaterNeeds {
        let any = |test: fn(&scene::Patch) -> bool| scene.water.iter().any(test);
        let has_outlines = any(|patch| patch.outline != Outline::Unbounded);
        let has_terrain = scene.ground.terrain.is_some();
        workspace.switch("HAS_WATER", !scene.water.is_empty());
        workspace.switch("HAS_SEA", scene.sea().is_some());
        workspace.switch("HAS_OUTLINES", has_outlines);
        if scene.water.is_empty() {
            return WaterNeeds::default();
        }

        let Loaded { state, patches, is_drawn, .. } = self.load(workspace, scene);
        let has_shores = has_outlines || has_terrain;
        let has_shallows = has_shores || any(|patch| patch.depth_m < SHALLOW_M);
        let has_whitecaps = state.patches.iter().any(|patch| patch.whitecap_cover > 0.0);
        let has_caustics = has_shallows && state.has_waves() && sample.lighting.active[0].apparent.z > 0.0;
        let crest_m = patches.iter().map(|patch| patch.crest_m(state)).fold(0.0, f64::max);
        let has_crests = crest_m > LEAST_CREST_M && sample.view.position_m.z < CRESTS_SEEN_M;
        let is_calm = scene.is_calm;
        let has_stars = sample.mirrors_stars(scene);
        let is_flowing = any(|patch| patch.flow_m_s.length() > 0.0);
        for (name, is_on) in [
            ("HAS_RIVERS", any(scene::Patch::is_river)),
            ("HAS_SUNKEN_WATER", scene.water.iter().any(|patch| patch.level_m < scene.ground.floor_m)),
            ("HAS_PER_COLOUR_WATER", any(|patch| patch.clarity.colour_absorption_per_m.is_some())),
            ("HAS_SWELL", any(|patch| patch.swell.is_some())),
            ("HAS_WAVES", state.has_waves()),
            ("HAS_CRESTS", has_crests),
            ("HAS_SHALLOWS", has_shallows),
            ("HAS_CAUSTICS", has_caustics),
            ("HAS_WHITECAPS", has_whitecaps),
            ("HAS_FOAM", has_whitecaps || is_flowing || (has_shallows && crest_m > LEAST_CREST_M)),
            ("HAS_CALM_WATER", is_calm),
            ("HAS_MIRRORED_STARS", has_stars),
        ] {
            workspace.switch(name, is_on);
        }

        patches::set(workspace, scene, sample, patches);
        waves::set(workspace, scene, sample, state);
        if state.has_waves() {
            if !std::mem::replace(is_drawn, true) {
                waves::draw(workspace, scene, &state.drawn);
            }
            waves::transform(workspace, has_whitecaps);
        }
        if has_caustics {
            waves::focus_light(workspace);
        }
        make_probe(workspace);
        let crests_rad = if crest_m > sample.view.position_m.z { STEEPEST_SIGHT_RAD } else { 0.0 };
        WaterNeeds {
            crests_rad: (has_crests && scene.sea().is_some()).then_some(crests_rad),
            mirror_pass: is_calm || has_stars || has_terrain,
        }
    }

    fn load(&mut self, workspace: &mut Workspace, scene: &Scene) -> &mut Loaded {
        // The floor can change beneath the same patches, so levels are compared as the device has them.
        let lowered = |patch: &scene::Patch| scene::Patch {
            level_m: scene.above_floor_m(patch.level_m),
            ..patch.clone()
        };
        let source = (scene.water.iter().map(lowered).collect(), scene.wind, scene.seed);
        self.0.take_if(|loaded| loaded.source != source);
        self.0.get_or_insert_with(|| {
            let state = SeaState::new(&source.0, scene.wind.speed_m_s);
            let roots = outlines::set(workspace, &source.0);
            let patches = source.0.iter().zip(&state.patches).zip(roots);
            let patches =
                patches.map(|((patch, waves), root)| patches::Patch::at_rest(patch, waves, root)).collect();
            Loaded { source, state, patches, is_drawn: false }
        })
    }
}

/// Gives the uniforms that only switched-off code names a value of the right size.
pub(super) fn set_unused(workspace: &mut Workspace) {
    workspace.set("sea", &waves::Sea::default());
}

/// The sky that rough water reflects.
fn make_probe(workspace: &mut Workspace) {
    let probe = Shape::flat(PROBE_SIZE[0], PROBE_SIZE[1]).stacked(1).mipped(PROBE_LEVELS);
    workspace.texture("water_probe", probe);
    workspace.name_level("probe", "water_probe", 0);
    workspace.switch("IS_FOR_ROUGH_WATER", true);
    workspace.run_pass("camera/probe", probe.size, 1);
    workspace.switch("IS_FOR_ROUGH_WATER", false);
    workspace.make_mips("water_probe");
}
