//! The uniforms that every pass shares.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, UVec2, Vec2, Vec3, Vec4};

use crate::frame::{self, TimeSample};
use crate::gpu::{Workspace, shader_struct};
use crate::light::air::AIR_TOP_M;
use crate::light::spectrum::{FILM, Spectrum};
use crate::light::{refraction, sources};
use crate::scene::Scene;

/// From this far above it, the camera's sky is not the one that the water reflects.
const SHARED_SKY_M: f64 = 10.0;

pub(super) type Packed = [Vec4; 2];

pub(super) fn pack(spectrum: Spectrum) -> Packed {
    bytemuck::cast(spectrum.0.map(|value| value as f32))
}

shader_struct!(
    struct FilmResponse {
        red: Packed,
        green: Packed,
        blue: Packed,
    }
);
shader_struct!(
    struct Light {
        true_direction: Vec3,
        radius_rad: f32,
        direction: Vec3,
        heading: Vec2,
        lux: Packed,
    }
);
shader_struct!(
    struct Viewpoint {
        height_m: f32,
        horizon_rad: f32,
        air_edge_rad: f32,
        horizon_sine: f32,
    }
);
shader_struct!(
    struct World {
        lights: [Light; 2],
        viewpoints: [Viewpoint; 2],
        airglow_cd_m2: Packed,
        radius_m: f32,
        key_weight: f32,
        fog_extinction_per_m: f32,
        fog_top_m: f32,
    }
);

pub(super) fn set_film_response(workspace: &mut Workspace) {
    let [red, green, blue] = [0, 1, 2].map(|channel| pack(Spectrum(FILM.map(|colour| colour[channel]))));
    workspace.set("film_response", &FilmResponse { red, green, blue });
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

/// Returns how many lights and viewpoints there are.
pub(super) fn set(workspace: &mut Workspace, scene: &Scene, sample: &TimeSample) -> UVec2 {
    let (height_m, active) = (sample.view.position_m.z, &sample.lighting.active);
    let radius_m = refraction::effective_radius_m(&scene.air, height_m);
    let levels_m = scene.water.iter().map(|patch| scene.above_floor_m(patch.level_m).max(0.0));
    let water_m = levels_m.filter(|&level_m| level_m <= height_m).reduce(f64::max).unwrap_or(height_m);
    let has_water_viewpoint = height_m - water_m > SHARED_SKY_M;
    let world = World {
        lights: [0, active.len() - 1].map(|index| Light::new(&active[index])),
        viewpoints: [height_m, if has_water_viewpoint { water_m } else { height_m }]
            .map(|height_m| Viewpoint::new(height_m, radius_m)),
        airglow_cd_m2: pack(sources::airglow_cd_m2() * f64::from(scene.sky.airglow)),
        radius_m: radius_m as f32,
        key_weight: sample.lighting.key_weight as f32,
        fog_extinction_per_m: scene.fog.map_or(0.0, |fog| fog.extinction_per_m as f32),
        fog_top_m: scene.fog.map_or(0.0, |fog| fog.top_m as f32),
    };
    workspace.set("world", &world);
    workspace.switch("HAS_SECOND_LIGHT", active.len() > 1);
    workspace.switch("HAS_WATER_VIEWPOINT", has_water_viewpoint);
    workspace.switch("HAS_FOG", scene.fog.is_some());
    workspace.switch("CLOUD_LAYERS", scene.clouds.len() as u32);
    UVec2::new(active.len() as u32, 1 + u32::from(has_water_viewpoint))
}
