//! Air that changes from frame to frame. Its tables are blended from those of fixed airs around it, so a frame
//! costs little and still depends on no other.

use std::collections::VecDeque;

use glam::Vec4;

use super::atmosphere;
use crate::gpu::{DiskCache, GpuError, Resource, Workspace};
use crate::light::air::Air;
use crate::scene::AirChanges;

/// The fixed optical depths start from the first, each the second times the last.
const HAZE_LADDER: [f64; 2] = [0.004, 1.5];
const ELEVATION_STEP_M: f64 = 1000.0;
/// Each takes 9 MB.
const MOST_HELD: usize = 64;
const BEAM_NAMES: [&str; 4] = ["anchor_beam_0", "anchor_beam_1", "anchor_beam_2", "anchor_beam_3"];
const DIFFUSE_NAMES: [&str; 4] =
    ["anchor_diffuse_0", "anchor_diffuse_1", "anchor_diffuse_2", "anchor_diffuse_3"];

struct Anchor {
    air: Air,
    tables: [Resource; 2],
    horizon_sines: Vec<f64>,
}

/// Those that are on the device, the last used first.
#[derive(Default)]
pub(super) struct Anchors(VecDeque<Anchor>);

/// The two whole steps around a place, each with its weight.
fn around(place: f64, value: impl Fn(f64) -> f64) -> [(f64, f64); 2] {
    let (below, share) = (place.floor(), place - place.floor());
    [(value(below), 1.0 - share), (value(place.ceil()), share)]
}

fn corners(air: &Air, changes: AirChanges) -> [(Air, f64); 4] {
    let [least, ratio] = HAZE_LADDER;
    let depths = match changes.haze {
        true => {
            around((air.aerosol.optical_depth / least).max(1.0).log(ratio), |rung| least * ratio.powf(rung))
        }
        false => around(0.0, |_| air.aerosol.optical_depth),
    };
    let elevations = match changes.elevation {
        true => around(air.elevation_m / ELEVATION_STEP_M, |step| step * ELEVATION_STEP_M),
        false => around(0.0, |_| air.elevation_m),
    };
    std::array::from_fn(|corner| {
        let ((depth, by_depth), (elevation_m, by_elevation)) = (depths[corner % 2], elevations[corner / 2]);
        let mut anchor = Air { elevation_m, ..*air };
        anchor.aerosol.optical_depth = depth;
        (anchor, by_depth * by_elevation)
    })
}

impl Anchors {
    pub fn blend(
        &mut self,
        workspace: &mut Workspace,
        cache: &DiskCache,
        air: &Air,
        changes: AirChanges,
    ) -> Result<(), GpuError> {
        let corners = corners(air, changes);
        let mut horizon_sines = Vec::new();
        for (corner, (fixed, weight)) in corners.iter().enumerate() {
            let known =
                self.0.iter().position(|anchor| anchor.air == *fixed).and_then(|index| self.0.remove(index));
            let anchor = match known {
                Some(anchor) => anchor,
                None => {
                    let horizon_sines = atmosphere::load_tables(workspace, cache, fixed)?;
                    Anchor {
                        air: *fixed,
                        tables: ["beam_table", "diffuse_table"].map(|name| workspace.held(name)),
                        horizon_sines,
                    }
                }
            };
            workspace.put(BEAM_NAMES[corner], &anchor.tables[0]);
            workspace.put(DIFFUSE_NAMES[corner], &anchor.tables[1]);
            horizon_sines.resize(anchor.horizon_sines.len(), 0.0);
            horizon_sines.iter_mut().zip(&anchor.horizon_sines).for_each(|(sum, sine)| *sum += weight * sine);
            self.0.push_front(anchor);
        }
        self.0.truncate(MOST_HELD);

        atmosphere::set_medium(workspace, air, &horizon_sines);
        workspace.set("anchor_weights", &Vec4::from(corners.map(|(_, weight)| weight as f32)));
        let (names, tables) = (["blended_beam", "blended_diffuse"], atmosphere::table_shapes());
        names.into_iter().zip(tables).for_each(|(name, (_, shape))| workspace.texture(name, shape));
        for (pass, (name, (table, shape))) in (0..).zip(names.into_iter().zip(tables)) {
            workspace.run_pass("atmosphere/blend_tables", shape.size, pass);
            workspace.alias(table, name);
        }
        Ok(())
    }
}
