//! The uniforms that every pass shares.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec2, DVec3, Vec2, Vec4};

use super::shaders::base::{self, FilmResponse, Light, Viewpoint, World};
use crate::astro::eclipse::SolarEclipse;
use crate::frame::{self, TimeSample};
use crate::gpu::{Buffer, Gpu, Unused};
use crate::light::air::AIR_TOP_M;
use crate::light::spectrum::{FILM, Spectrum};
use crate::light::{eclipse, night, refraction};
use crate::scene::{ColorSpace, Scene};
use crate::table;

/// From this far above it, the camera's sky is not the one that the water reflects.
const SHARED_SKY_M: f64 = 10.0;

/// The airglow's layer is deeper along slant rays. These are its means over its zenith's value, through the air.
const AIRGLOW_OVER_HEMISPHERE: f64 = 2.0;
const AIRGLOW_ON_LEVEL: f64 = 1.45;
/// What reaches the ground of light from beyond the air, scattered or not.
const BEYOND_ON_LEVEL: f64 = 0.85;
/// The mean over all directions within the air, as a share of that over the upper half outside it.
const NIGHT_ALL_ROUND: f64 = 0.5;

pub(super) fn pack(spectrum: Spectrum) -> [Vec4; 2] {
    bytemuck::cast(spectrum.0.map(|value| value as f32))
}

/// A vector along a heading, and to the left of it.
pub(super) fn on_axis(vector: DVec2, axis: DVec2) -> DVec2 {
    DVec2::new(axis.dot(vector), axis.perp_dot(vector))
}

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

/// The table of the moon's shadow; and the eclipse's offset and its change per metre, over the table's reach.
fn tabulate_eclipse(gpu: &Gpu, shadow: &SolarEclipse) -> (Buffer<Vec2>, DVec3, f64) {
    const NODES: u32 = 512;
    // A little past the penumbra, for the blur of diffuse light.
    let reach = 1.2 + shadow.cover;
    let aparts = (0..NODES).map(|node| reach * (f64::from(node) / f64::from(NODES - 1)).powi(2));
    let beams: Vec<(f64, f64)> =
        aparts.map(|apart| (apart, eclipse::uncovered_share(shadow.cover, apart))).collect();
    let ambient =
        |apart| eclipse::ambient_share(shadow, apart, |near| table::interpolate(&beams, near, |&row| row));
    let shares: Vec<Vec2> =
        beams.iter().map(|&(apart, beam)| DVec2::new(beam, ambient(apart)).as_vec2()).collect();
    (Buffer::new(gpu, &shares), shadow.offset / reach, shadow.per_m / reach)
}

pub(super) fn prepare(gpu: &Gpu, scene: &Scene, sample: &TimeSample) -> base::Bindings {
    let (height_m, active) = (sample.view.position_m.z, &sample.lighting.active);
    let radius_m = refraction::effective_radius_m(&scene.air, height_m);
    let levels_m = scene.water.iter().map(|patch| scene.above_floor_m(patch.level_m).max(0.0));
    let water_m = levels_m.filter(|&level_m| level_m <= height_m).reduce(f64::max).unwrap_or(height_m);
    let has_water_viewpoint = height_m - water_m > SHARED_SKY_M;
    let sky = &scene.sky;
    let airglow_cd_m2 = night::airglow() * sky.airglow_cd_m2;
    let stars_cd_m2 = (night::STARS_MEAN_CD_M2 + sky.more_stars.mean_cd_m2) * f64::from(sky.stars);
    let beyond_cd_m2 = night::starlight()
        * ((night::MILKY_WAY_MEAN_CD_M2 - sky.resolved_cd_m2()).max(0.0) * f64::from(sky.milky_way)
            + stars_cd_m2)
        + night::zodiacal() * (night::ZODIACAL_MEAN_CD_M2 * f64::from(sky.zodiacal_light));
    let town_lux = night::town_lux(&scene.air, sky.town_cd_m2);
    let eclipse = sample.lighting.eclipse.as_ref();
    let (eclipse_table, eclipse_offset, eclipse_per_m) =
        eclipse.map_or((Buffer::unused(), DVec3::ZERO, 0.0), |eclipse| tabulate_eclipse(gpu, eclipse));
    let world = World {
        lights: [0, active.len() - 1].map(|index| Light::new(&active[index])),
        viewpoints: [height_m, if has_water_viewpoint { water_m } else { height_m }]
            .map(|height_m| Viewpoint::new(height_m, radius_m)),
        airglow_cd_m2: pack(airglow_cd_m2),
        night_cd_m2: pack((airglow_cd_m2 * AIRGLOW_OVER_HEMISPHERE + beyond_cd_m2) * NIGHT_ALL_ROUND),
        night_lux: pack((airglow_cd_m2 * AIRGLOW_ON_LEVEL + beyond_cd_m2 * BEYOND_ON_LEVEL) * PI),
        town_lux: pack(town_lux),
        town_glow_lux: pack(
            town_lux * (night::TOWN_GLOW_SR * sky.town_cd_m2 / town_lux.luminance().max(1e-30)),
        ),
        eclipse_offset: eclipse_offset.as_vec3(),
        eclipse_per_m: eclipse_per_m as f32,
        radius_m: radius_m as f32,
        key_weight: sample.lighting.key_weight as f32,
        fog_extinction_per_m: scene.fog.map_or(0.0, |fog| fog.extinction_per_m as f32),
        fog_top_m: scene.fog.map_or(0.0, |fog| fog.top_m() as f32),
        fog_depth_m: scene.fog.map_or(0.0, |fog| fog.depth_m as f32),
        town_falloff_m: night::TOWN_FALLOFF_M as f32,
        town_lean: night::TOWN_LEAN as f32,
    };
    base::Bindings {
        world,
        eclipse_table,
        film_response: film_response(scene.output.color_space),
        has_wide_gamut: scene.output.color_space != ColorSpace::Rec709,
        has_second_light: active.len() > 1,
        has_water_viewpoint,
        has_town: sky.town_cd_m2 > 0.0,
        is_eclipsed: eclipse.is_some(),
        is_smeared: sample.span_s > 0.0,
        has_fog: scene.fog.is_some(),
    }
}
