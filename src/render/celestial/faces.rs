//! Pictures of the moon and the planets as they are lit and turned, for their discs to show.

use glam::{DMat3, DVec3, Vec4};

use crate::astro::Body;
use crate::astro::planets::{PLANETS, Planet};
use crate::frame::TimeSample;
use crate::gpu::{Buffer, Gpu, Recorder, Shape, Texture, Unused};
use crate::render::layout::pack;
use crate::render::mips::make_mips;
use crate::render::shaders::celestial::{Globe, MakeMoonKernel, MakePlanetKernel, RINGS_RADII};

const FACE_TEXELS: [f64; 2] = [64.0, 2048.0];

/// The radius of all that is drawn of a planet, over that of its globe.
pub(super) fn extent(planet: &Planet) -> f64 {
    if planet.kind.name == "saturn" { RINGS_RADII } else { 1.0 }
}

fn face_shape(globe: &Globe, body: &Body, sample: &TimeSample) -> Shape {
    let diameter_px = 2.0 * body.angular_radius_rad() * f64::from(globe.extent) * sample.view.focal_length_px;
    let side = ((1.5 * diameter_px).clamp(FACE_TEXELS[0], FACE_TEXELS[1]) as u32).next_power_of_two();
    Shape::flat(side, side).stacked(1).mipped(u32::MAX)
}

/// The logarithm of what the Earth's shadow leaves of the moon's light, by the distance from its axis.
pub(super) fn earth_shadow(gpu: &Gpu, sample: &TimeSample) -> Buffer<[Vec4; 2]> {
    sample.lighting.moonlight.shadow.as_ref().map_or(Buffer::unused(), |shadow| {
        let logarithms: Vec<_> =
            shadow.shares.iter().map(|share| pack(share.map(|share| share.max(1e-20).ln()))).collect();
        Buffer::new(gpu, &logarithms)
    })
}

#[derive(Default)]
pub(super) struct Faces {
    /// Its albedo and its heights.
    moon_maps: Option<[Texture; 2]>,
    moon: Texture,
    planet: Texture,
}

impl Faces {
    pub fn moon(&mut self, recorder: &mut Recorder, sample: &TimeSample) -> Texture {
        let [moon_albedo, moon_heights] = self.moon_maps.get_or_insert_with(|| {
            [
                super::load_picture(&recorder.gpu, include_bytes!("../../../catalog/moon/albedo.jpg"), true),
                super::load_picture(&recorder.gpu, include_bytes!("../../../catalog/moon/heights.jpg"), true),
            ]
        });
        let (heavens, body_from_local) = (&sample.heavens, sample.heavens.moon_axes().transpose());
        let globe = Globe {
            body_from_local: body_from_local.as_mat3(),
            direction: heavens.moon.direction.as_vec3(),
            extent: 1.0,
            to_sun: (body_from_local * heavens.moon_to_sun).as_vec3(),
            ..Default::default()
        };
        let face = self.moon.fit(&recorder.gpu, face_shape(&globe, &heavens.moon, sample));
        recorder
            .run(face.size(), MakeMoonKernel { globe, moon_albedo, moon_heights, face_out: &face.level(0) });
        make_mips(recorder, &face);
        face
    }

    /// It lasts until the next planet's is made.
    pub fn planet(&mut self, recorder: &mut Recorder, planet: &Planet, sample: &TimeSample) -> Texture {
        let east: DVec3 = planet.pole.any_orthonormal_vector();
        let body_from_local = DMat3::from_cols(east, planet.pole.cross(east), planet.pole).transpose();
        let globe = Globe {
            body_from_local: body_from_local.as_mat3(),
            direction: planet.body.direction.as_vec3(),
            extent: extent(planet) as f32,
            to_sun: (body_from_local * planet.to_sun).as_vec3(),
            roundness: planet.kind.roundness as f32,
            planet: PLANETS.iter().take_while(|kind| kind.name != planet.kind.name).count() as u32,
        };
        let face = self.planet.fit(&recorder.gpu, face_shape(&globe, &planet.body, sample));
        recorder.run(face.size(), MakePlanetKernel { globe, face_out: &face.level(0) });
        make_mips(recorder, &face);
        face
    }
}
