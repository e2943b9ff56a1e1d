//! The haloes of each layer of ice, from rays that are traced through its crystals.

use glam::{DVec3, UVec4};

use super::extent::mask_slice;
use crate::frame::{TimeSample, World};
use crate::gpu::{Buffer, Recorder, Texture, Unused};
use crate::light::spectrum::{Spectrum, WAVELENGTHS_NM};
use crate::render::layout::pack;
use crate::render::shaders::base;
use crate::render::shaders::clouds::{
    HALO_RINGS, HALO_SIDE, MakeHaloesKernel, TUMBLING, TraceCrystalsKernel,
};
use crate::scene::{Cloudscape, Quality};

/// At each wavelength: in a draft, at standard quality, and above that.
const RAYS: [u32; 3] = [1 << 16, 1 << 19, 1 << 21];
/// Tumbling crystals make the same rings at any height of the light, and rings need few rays.
const TUMBLING_RAYS: u32 = 1 << 17;

type Sums = Buffer<[UVec4; 2]>;

/// By habit: the last rays that were traced, with their count and the sine of their light's altitude.
#[derive(Default)]
pub(super) struct Haloes([Option<((u32, f32), Sums)>; 3]);

/// The first of the two slices beside the weather maps that hold a layer's haloes, if it has any.
pub(super) fn slice(clouds: &Cloudscape, index: usize) -> Option<u32> {
    let first = mask_slice(clouds, clouds.layers.len()) + 2 * index as u32;
    (clouds.layers[index].crystals != DVec3::ZERO).then_some(first)
}

impl Haloes {
    fn sums(&mut self, recorder: &mut Recorder, crystal_habit: u32, wanted: (u32, f32)) -> Sums {
        let (rays, light_sine) = if crystal_habit == TUMBLING { (TUMBLING_RAYS, 0.0) } else { wanted };
        let held = &mut self.0[crystal_habit as usize];
        held.take_if(|(traced, _)| *traced != (rays, light_sine));
        let (_, sums) = held.get_or_insert_with(|| {
            let cells = if crystal_habit == TUMBLING { HALO_RINGS } else { HALO_SIDE.pow(2) * 4 / 3 };
            let sums = Sums::zeroed(&recorder.gpu, 1 + cells);
            let wavelengths_nm = pack(Spectrum(WAVELENGTHS_NM));
            let kernel = TraceCrystalsKernel {
                halo_sums_out: &sums.cast(),
                crystal_habit,
                light_sine,
                wavelengths_nm,
            };
            recorder.run([rays, WAVELENGTHS_NM.len() as u32, 1], kernel);
            ((rays, light_sine), sums)
        });
        sums.clone()
    }

    pub fn make(
        &mut self,
        recorder: &mut Recorder,
        (world, sample): (&World, &TimeSample),
        base: &base::Bindings,
        weather: &Texture,
    ) {
        let quality = world.film.quality;
        let rays = RAYS[usize::from(quality > Quality::Draft) + usize::from(quality > Quality::Standard)];
        let wanted = (rays, sample.lighting.active[0].apparent.z as f32);
        for (index, layer) in world.clouds.layers.iter().enumerate() {
            let Some(first) = slice(&world.clouds, index) else { continue };
            let [tumbling_sums, plate_sums, column_sums] =
                &[0, 1, 2].map(|habit| match layer.crystals[habit as usize] > 0.0 {
                    true => self.sums(recorder, habit, wanted),
                    false => Sums::unused(),
                });
            let haloes_out = &weather.layers(first..first + 2);
            let kernel = MakeHaloesKernel {
                base,
                tumbling_sums,
                plate_sums,
                column_sums,
                haloes_out,
                crystal_shares: layer.crystals.as_vec3(),
                has_level_crystals: layer.crystals.y + layer.crystals.z > 0.0,
            };
            recorder.run(haloes_out.size().with_z(1), kernel);
        }
    }
}
