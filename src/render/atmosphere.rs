//! The tables of an atmosphere.

use glam::{DVec4, Vec2, Vec4};
use rayon::prelude::*;

use super::changing_air::Anchors;
use super::layout::pack;
use super::shaders::atmosphere::{
    AIR_TABLE_ROWS, AirOptics, Bindings, DIFFUSE_AZIMUTHS, DIFFUSE_HEIGHTS, DIFFUSE_LIGHTS, DIFFUSE_ROWS,
    GATHER_ROWS, GatherOrderKernel, MakeTransmittanceKernel, PROFILE_NODES, ScatterOrderKernel,
    TRANSMITTANCE_ALTITUDES, TRANSMITTANCE_HEIGHTS,
};
use crate::frame::World;
use crate::gpu::{Buffer, DiskCache, Gpu, GpuError, Kernel, Recorder, Shape, Texture};
use crate::light::air::{AIR_TOP_M, Air};
use crate::light::phase::{Particles, Phase};
use crate::light::refraction::{self, AltitudeMap};
use crate::scene::AirChanges;

const DROPLETS: Phase = Phase::Mie(Particles::Droplets);
pub(super) const RAYS_PER_HEIGHT: usize = 160;

/// The air whose tables are on the device.
#[derive(Default)]
pub(super) struct Atmosphere {
    present: Option<((Air, AirChanges), Bindings)>,
    anchors: Anchors,
}

/// All that is tabulated of one air.
pub(super) struct Tables {
    /// The beam's and the diffuse light's.
    pub textures: [Texture; 2],
    /// Of the horizon's true altitude, at each node of the profile.
    pub horizon_sines: Vec<f64>,
}

impl Atmosphere {
    pub fn prepare(
        &mut self,
        recorder: &mut Recorder,
        cache: &DiskCache,
        world: &World,
    ) -> Result<Bindings, GpuError> {
        let (air, changes) = (&world.air, world.air_changes);
        let bindings = match self.present.take() {
            Some((present, bindings)) if present == (*air, changes) => bindings,
            _ => {
                let Tables { textures, horizon_sines } = if changes == AirChanges::default() {
                    Tables::load(recorder, cache, air)?
                } else {
                    self.anchors.blend(recorder, cache, air, changes)?
                };
                Constituents::new(air, &horizon_sines).bind(&recorder.gpu, textures)
            }
        };
        self.present = Some(((*air, changes), bindings.clone()));
        Ok(bindings)
    }
}

/// The heights of a table's nodes, which crowd toward the ground.
pub(super) fn node_heights_m(count: u32) -> Vec<f64> {
    (0..count).map(|node| AIR_TOP_M * (f64::from(node) / f64::from(count - 1)).powi(2)).collect()
}

fn row_texture(gpu: &Gpu, texels: &[[f64; 4]]) -> Texture {
    let floats: Vec<f32> = texels.iter().flatten().map(|&value| value as f32).collect();
    Texture::new(gpu, Shape::flat(texels.len() as u32, 1), &floats)
}

fn diffuse_shape(rows: u32) -> Shape {
    Shape::flat(DIFFUSE_LIGHTS, DIFFUSE_HEIGHTS).deep(2 * DIFFUSE_AZIMUTHS * rows)
}

impl Tables {
    pub fn shapes() -> [Shape; 2] {
        [Shape::flat(TRANSMITTANCE_ALTITUDES, TRANSMITTANCE_HEIGHTS), diffuse_shape(DIFFUSE_ROWS)]
    }

    pub fn load(recorder: &mut Recorder, cache: &DiskCache, air: &Air) -> Result<Self, GpuError> {
        let horizon_sine = |height_m| refraction::true_horizon_rad(air, height_m).sin();
        let horizon_sines: Vec<f64> =
            node_heights_m(PROFILE_NODES).into_par_iter().map(horizon_sine).collect();
        let constituents = Constituents::new(air, &horizon_sines);
        let described = format!("{:?} {air:?} {}", constituents.optics, order_count(air));
        let inputs = [described.as_bytes(), bytemuck::cast_slice(&constituents.nodes)].concat();
        let programs =
            [MakeTransmittanceKernel::program(), GatherOrderKernel::program(), ScatterOrderKernel::program()];
        let textures =
            cache.textures(recorder, Self::shapes(), (&programs, &inputs), |recorder, textures| {
                let atmosphere = constituents.bind(&recorder.gpu, textures.clone());
                make_transmittance_table(recorder, air, &atmosphere);
                make_diffuse_table(recorder, air, &atmosphere);
            })?;
        Ok(Self { textures, horizon_sines })
    }
}

/// What the air holds, and how that scatters.
struct Constituents {
    optics: AirOptics,
    /// Of the profile, and then of the phase functions.
    nodes: Vec<[f64; 4]>,
    aerosol: Phase,
}

impl Constituents {
    fn new(air: &Air, horizon_sines: &[f64]) -> Self {
        let [rayleigh, ozone, aerosol] = air.extinctions_per_m().map(pack);
        let optics = AirOptics {
            rayleigh,
            ozone,
            aerosol,
            ground_albedo: pack(air.ground_albedo),
            aerosol_albedo: air.aerosol.albedo as f32,
            peak_share: air.aerosol.phase.peak_share() as f32,
            peak_floor: air.aerosol.phase.peak_floor() as f32,
            droplet_peak_share: DROPLETS.peak_share() as f32,
            droplet_peak_floor: DROPLETS.peak_floor() as f32,
            detail_height_m: (air.aerosol.scale_height_m / 2.0).min(1000.0) as f32,
        };

        let node = |(height_m, &horizon_sine): (f64, &f64)| {
            let [molecules, ozone, aerosol] = air.densities(height_m);
            [molecules, ozone, aerosol, horizon_sine]
        };
        let profile: Vec<_> =
            node_heights_m(horizon_sines.len() as u32).into_iter().zip(horizon_sines).map(node).collect();

        let [aerosol, droplets] = [air.aerosol.phase, DROPLETS].map(|phase| phase.tabulated());
        let phases: Vec<_> = aerosol
            .iter()
            .zip(droplets)
            .map(|(aerosol, droplets)| [aerosol.0, droplets.0, aerosol.1, droplets.1])
            .collect();
        Self { optics, nodes: [profile, phases].concat(), aerosol: air.aerosol.phase }
    }

    /// As `shaders/atmosphere/air.wesl` lays it out.
    fn table(&self, gpu: &Gpu) -> Texture {
        let mut texels: Vec<Vec4> = self.nodes.iter().map(|&node| DVec4::from(node).as_vec4()).collect();
        let spectral = [self.aerosol, DROPLETS, Phase::Mie(Particles::EvenDroplets)];
        for nodes in spectral.map(|phase| phase.spectral()) {
            texels
                .extend([0, 1].into_iter().flat_map(|half| nodes.iter().map(move |&node| pack(node)[half])));
            texels.resize(texels.len().next_multiple_of(self.nodes.len()), Vec4::ZERO);
        }
        Texture::new(gpu, Shape::flat(self.nodes.len() as u32, AIR_TABLE_ROWS), &texels)
    }

    fn bind(&self, gpu: &Gpu, [transmittance_table, diffuse_table]: [Texture; 2]) -> Bindings {
        Bindings { air: self.optics, air_table: self.table(gpu), transmittance_table, diffuse_table }
    }
}

/// The true altitudes of one row of the transmittance table.
pub(super) fn beam_altitudes_rad(air: &Air, height_m: f64, count: u32) -> impl Iterator<Item = f64> {
    let horizon_sine = refraction::true_horizon_rad(air, height_m).sin();
    (0..count).map(move |node| {
        (horizon_sine + (1.0 - horizon_sine) * (f64::from(node) / f64::from(count - 1)).powi(2))
            .min(1.0)
            .asin()
    })
}

fn make_transmittance_table(recorder: &mut Recorder, air: &Air, atmosphere: &Bindings) {
    let row = |height_m: f64| {
        let map = AltitudeMap::new(air, height_m, RAYS_PER_HEIGHT);
        beam_altitudes_rad(air, height_m, TRANSMITTANCE_ALTITUDES).map(move |true_rad| {
            Vec2::new(map.apparent_rad(true_rad) as f32, map.magnification(true_rad) as f32)
        })
    };
    let starts: Vec<Vec2> =
        node_heights_m(TRANSMITTANCE_HEIGHTS).into_par_iter().flat_map_iter(row).collect();
    let curvatures: Vec<_> = node_heights_m(PROFILE_NODES)
        .into_iter()
        .map(|height_m| refraction::refractivity(air, height_m))
        .map(|(value, fall_per_m)| [fall_per_m / (1.0 + value); 4])
        .collect();
    let kernel = MakeTransmittanceKernel {
        atmosphere,
        beam_starts: &Buffer::new(&recorder.gpu, &starts),
        curvature_table: &row_texture(&recorder.gpu, &curvatures),
        transmittance_table_out: &atmosphere.transmittance_table,
    };
    recorder.run(atmosphere.transmittance_table.size(), kernel);
}

/// Enough orders of scattering that the rest fall by a steady ratio.
fn order_count(air: &Air) -> u32 {
    (7.0 + 4.0 * air.aerosol.optical_depth).min(12.0) as u32
}

fn make_diffuse_table(recorder: &mut Recorder, air: &Air, atmosphere: &Bindings) {
    let (table, gathered) =
        (&atmosphere.diffuse_table, &Texture::zeroed(&recorder.gpu, diffuse_shape(GATHER_ROWS)));
    let order_sums = &Buffer::zeroed(&recorder.gpu, table.size().element_product());
    let orders = order_count(air);
    for order in 1..=orders {
        recorder.run(
            gathered.size().with_z(gathered.size().z / 2),
            GatherOrderKernel { atmosphere, gathered_out: gathered, is_first_order: order == 1 },
        );
        recorder.run(
            table.size().with_z(table.size().z / DIFFUSE_AZIMUTHS),
            ScatterOrderKernel {
                atmosphere,
                gathered,
                order_sums,
                diffuse_table_out: table,
                pass_number: orders - order,
            },
        );
    }
}
