//! Air that changes from frame to frame. Its tables are blended from those of fixed airs around it, so a frame
//! costs little and still depends on no other.

use std::collections::VecDeque;

use glam::Vec4;

use super::atmosphere::Tables;
use super::shaders::atmosphere::BlendTablesKernel;
use crate::gpu::{DiskCache, GpuError, Recorder, Texture};
use crate::light::air::Air;
use crate::scene::AirChanges;

/// The fixed optical depths start from the first, each the second times the last.
const HAZE_LADDER: [f64; 2] = [0.004, 1.5];
const ELEVATION_STEP_M: f64 = 1000.0;
/// Each takes 9 MB.
const MOST_HELD: usize = 64;

#[derive(Default)]
pub(super) struct Anchors {
    /// Those that are on the device, the last used first.
    held: VecDeque<(Air, Tables)>,
    blended: [Texture; 2],
}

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
        recorder: &mut Recorder,
        cache: &DiskCache,
        air: &Air,
        changes: AirChanges,
    ) -> Result<Tables, GpuError> {
        let corners = corners(air, changes);
        let (mut horizon_sines, mut anchors) = (Vec::new(), Vec::new());
        for (fixed, weight) in corners {
            let known =
                self.held.iter().position(|(air, _)| *air == fixed).and_then(|index| self.held.remove(index));
            let tables =
                known.map_or_else(|| Tables::load(recorder, cache, &fixed), |(_, tables)| Ok(tables))?;
            horizon_sines.resize(tables.horizon_sines.len(), 0.0);
            horizon_sines.iter_mut().zip(&tables.horizon_sines).for_each(|(sum, sine)| *sum += weight * sine);
            anchors.push(tables.textures.clone());
            self.held.push_front((fixed, tables));
        }
        self.held.truncate(MOST_HELD);

        let textures = [0, 1].map(|table| self.blended[table].fit(&recorder.gpu, Tables::shapes()[table]));
        for (pass_number, table) in (0..).zip(&textures) {
            let kernel = BlendTablesKernel {
                anchor_transmittance_0: &anchors[0][0],
                anchor_transmittance_1: &anchors[1][0],
                anchor_transmittance_2: &anchors[2][0],
                anchor_transmittance_3: &anchors[3][0],
                anchor_diffuse_0: &anchors[0][1],
                anchor_diffuse_1: &anchors[1][1],
                anchor_diffuse_2: &anchors[2][1],
                anchor_diffuse_3: &anchors[3][1],
                anchor_weights: Vec4::from(corners.map(|(_, weight)| weight as f32)),
                blended_transmittance_out: &textures[0],
                blended_diffuse_out: &textures[1],
                pass_number,
            };
            recorder.run(table.size(), kernel);
        }
        Ok(Tables { textures, horizon_sines })
    }
}
