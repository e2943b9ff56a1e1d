//! The uniforms that every pass shares.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, Vec4};

use super::layout::pack;
use super::shaders::base::{self, FilmResponse, Light, Viewpoint};
use crate::constants::AIR_TOP_M;
use crate::frame::{self, TimeSample, World};
use crate::light::eclipse::ShadowTable;
use crate::light::night;
use crate::light::spectrum::{FILM, Spectrum};
use crate::scene::ColorSpace;

/// The maps of shadows are finest within this distance of a camera on the ground.
const MAP_NEAR_M: f64 = 2000.0;

fn film_response(space: ColorSpace) -> FilmResponse {
    let [red, green, blue] = [0, 1, 2].map(|channel| pack(Spectrum(FILM.map(|colour| colour[channel]))));
    FilmResponse { red, green, blue, to_output: space.primaries().conversion().as_mat3() }
}

impl Light {
    fn new(light: &frame::Light) -> Self {
        Self {
            true_direction: light.body.direction.as_vec3(),
            radius_rad: light.body.angular_radius_rad() as f32,
            direction: light.apparent.as_vec3(),
            heading: light.apparent.truncate().normalize_or(DVec2::X).as_vec2(),
            lux: pack(light.lux),
        }
    }
}

impl Viewpoint {
    fn new(height_m: f64, radius_m: f64) -> Self {
        let grazing_rad = |level_m: f64| -((radius_m + level_m) / (radius_m + height_m)).acos();
        Self {
            height_m: height_m as f32,
            horizon_rad: grazing_rad(0.0) as f32,
            air_edge_rad: if height_m > AIR_TOP_M { grazing_rad(AIR_TOP_M) } else { FRAC_PI_2 } as f32,
            horizon_sine: grazing_rad(0.0).sin() as f32,
        }
    }
}

pub(super) fn prepare(world: &World, sample: &TimeSample) -> base::Bindings {
    let (height_m, active, night) = (sample.view.position_m.z, &sample.lighting.active, &world.night);
    let (eclipse_table, eclipse_offset, eclipse_per_m) = match &sample.lighting.eclipse {
        Some(eclipse) => {
            let ShadowTable { reach, shares } = ShadowTable::new(eclipse);
            let pair = |at: usize| Vec4::from((shares[2 * at].as_vec2(), shares[2 * at + 1].as_vec2()));
            (std::array::from_fn(pair), eclipse.offset / reach, eclipse.per_m / reach)
        }
        None => ([Vec4::ZERO; _], DVec3::ZERO, 0.0),
    };
    base::Bindings {
        world: base::World {
            lights: std::array::from_fn(|index| active.get(index).map(Light::new).unwrap_or_default()),
            viewpoints: [height_m, world.water_viewpoint_m.unwrap_or(height_m)]
                .map(|height_m| Viewpoint::new(height_m, world.radius_m)),
            night_cd_m2: pack(night.mean_cd_m2),
            night_lux: pack(night.level_lux),
            town_lux: pack(night.town_lux),
            town_glow_lux: pack(night.town_glow_lux),
            eclipse_offset: eclipse_offset.as_vec3(),
            eclipse_per_m: eclipse_per_m as f32,
            radius_m: world.radius_m as f32,
            key_weight: sample.lighting.key_weight as f32,
            fog_extinction_per_m: world.fog.map_or(0.0, |fog| fog.extinction_per_m as f32),
            fog_top_m: world.fog.map_or(0.0, |fog| fog.top_m() as f32),
            fog_depth_m: world.fog.map_or(0.0, |fog| fog.depth_m as f32),
            town_falloff_m: night::TOWN_FALLOFF_M as f32,
            town_lean: night::TOWN_LEAN as f32,
            town_heading: world.sky.town_heading.as_vec2(),
            camera_m: sample.view.position_m.truncate().as_vec2(),
            town_seed: world.seed as u32,
            map_near_m: MAP_NEAR_M.hypot(0.5 * height_m) as f32,
        },
        eclipse_table,
        film_response: film_response(world.film.color_space),
        has_wide_gamut: world.film.color_space != ColorSpace::Rec709,
        light_count: active.len() as u32,
        has_water_viewpoint: world.water_viewpoint_m.is_some(),
        has_town: world.sky.town_cd_m2 > 0.0,
        is_eclipsed: sample.lighting.eclipse.is_some(),
        is_smeared: sample.span_s > 0.0,
        has_fog: world.fog.is_some(),
    }
}
