//! Single drops and flakes near the camera.

use glam::{DVec2, DVec3};

use super::Instant;
use super::shaders::expose::{DropsKernel, SplatDropsKernel};
use super::shaders::film::{self, DROP_SIZES, DropClass, Drops};
use super::shaders::media::{RAIN_KIND, SNOW_KIND};
use crate::frame::{TimeSample, View, World};
use crate::gpu::{Buffer, Recorder};
use crate::scene::Projection;
use crate::table::solve_rising;

/// For rain and for snow: the edges of the classes of size, and the side of a class's cells over its diameter.
const DIAMETERS_MM: [[f64; DROP_SIZES as usize + 1]; 2] =
    [[0.5, 0.9, 1.5, 2.5, 4.5], [1.2, 2.2, 4.0, 7.0, 13.0]];
const CELL_DIAMETERS: [f64; 2] = [170.0, 85.0];
/// A class is drawn until its drops are this share of a pixel wide, and never farther than this.
const FINEST_PX: f64 = 0.3;
const FARTHEST_M: f64 = 30.0;
/// In a class. A wide view of many pixels would need more, and so draws less far.
const MOST_CELLS: f64 = 2e6;
/// The wind that carries them, over that at 10 m.
const WIND_SHARE: f64 = 0.75;
/// With no shutter they are streaked for the first of these. No streak is longer than the second.
const STREAKS_S: [f64; 2] = [1.0 / 125.0, 1.0 / 20.0];
/// No flake sways farther than this from its cell.
const SWAY_M: f64 = 0.15;

/// Rain's is after Atlas, Srivastava and Sekhon 1973, and snow's after Locatelli and Hobbs 1974.
fn fall_speed_m_s(kind: u32, diameter_mm: f64) -> f64 {
    if kind == SNOW_KIND { 0.8 * diameter_mm.powf(0.16) } else { 9.65 - 10.3 * (-0.6 * diameter_mm).exp() }
}

/// The corners, from the camera, of a box around all that it sees within a distance.
fn seen_box_m(view: &View, range_m: f64) -> [DVec3; 2] {
    let reach = view.lens.centre_px.max(view.size.as_dvec2() - view.lens.centre_px) / view.lens.focal_px;
    let [near, far] = match view.projection {
        Projection::Perspective if !view.lens.distorts() => [DVec2::ZERO, reach * range_m],
        Projection::Orthographic => [reach; 2],
        _ => return [DVec3::splat(-range_m), DVec3::splat(range_m)],
    };
    let aside = |half_m: DVec2| view.axes.x_axis.abs() * half_m.x + view.axes.z_axis.abs() * half_m.y;
    let ahead_m = view.axes.y_axis * range_m;
    let limit_m = aside(near) + range_m;
    [
        (-aside(near)).min(ahead_m - aside(far)).max(-limit_m),
        aside(near).max(ahead_m + aside(far)).min(limit_m),
    ]
}

impl DropClass {
    fn new(world: &World, sample: &TimeSample, number: u32, streak_s: f64) -> Self {
        let (view, kind) = (&sample.view, number / DROP_SIZES);
        let diameters_mm = DVec2::from_slice(&DIAMETERS_MM[kind as usize][(number % DROP_SIZES) as usize..]);
        let diameter_mm = diameters_mm.element_product().sqrt();
        let cell_m = 1e-3 * diameter_mm * CELL_DIAMETERS[kind as usize];
        let fall_m_s = fall_speed_m_s(kind, diameter_mm);
        let travel_m = (world.wind.velocity_m_s() * WIND_SHARE).extend(-fall_m_s) * streak_s;
        let box_m = |range_m: f64| {
            let [least_m, most_m] = seen_box_m(view, range_m);
            [least_m - travel_m.max(DVec3::ZERO) - SWAY_M, most_m - travel_m.min(DVec3::ZERO) + SWAY_M]
        };
        let cells = |range_m: f64| (box_m(range_m)[1] - box_m(range_m)[0]) / cell_m + 2.0;
        let wanted_m = (1e-3 * diameter_mm * view.lens.focal_px.x / FINEST_PX).min(FARTHEST_M);
        let range_m = solve_rising([0.0, wanted_m], MOST_CELLS, |range_m| cells(range_m).element_product());
        let moved_m =
            (world.wind.drift_m(sample.clock) * WIND_SHARE).extend(-fall_m_s * sample.clock.seconds());
        let camera = (view.position_m - moved_m) / cell_m;
        let first = (camera + box_m(range_m)[0] / cell_m).floor();
        Self {
            first_cell: first.rem_euclid(DVec3::splat(2_f64.powi(32))).as_uvec3(),
            cell_m: cell_m as f32,
            corner_m: ((first - camera) * cell_m).as_vec3(),
            range_m: if range_m > cell_m { range_m as f32 } else { 0.0 },
            cells: cells(range_m).as_uvec3(),
            kind,
            travel_m: travel_m.as_vec3(),
            seed: (world.seed as u32).wrapping_mul(2 * DROP_SIZES) ^ number,
            diameters_mm: diameters_mm.as_vec2(),
        }
    }
}

/// Adds those of one time sample to a tile.
pub(super) fn draw(
    recorder: &mut Recorder,
    (world, sample): (&World, &TimeSample),
    instant: &Instant,
    film: &film::Bindings,
    splat_sums: &Buffer<u32>,
) {
    let Instant { base, atmosphere, terrain, clouds, media, camera, .. } = instant;
    if !media.has_scattering_media || sample.view.position_m.z > media.thin_media.top_m.into() {
        return;
    }
    let streak_s = if sample.span_s > 0.0 { sample.span_s.min(STREAKS_S[1]) } else { STREAKS_S[0] };
    let drops = Drops {
        classes: std::array::from_fn(|number| DropClass::new(world, sample, number as u32, streak_s)),
        streak_s: streak_s as f32,
        contrast: (streak_s / sample.span_s.max(streak_s)).sqrt() as f32,
    };
    for (pass_number, class) in (0..).zip(drops.classes) {
        if class.range_m > 0.0 && if class.kind == RAIN_KIND { media.has_rain } else { media.has_snow } {
            let kernel = SplatDropsKernel {
                base,
                terrain,
                clouds,
                media,
                camera,
                film,
                drops,
                splat_sums,
                pass_number,
            };
            recorder.run(class.cells, kernel);
        }
    }
    let kernel = DropsKernel { base, atmosphere, terrain, clouds, media, camera, film, drops, splat_sums };
    recorder.run([camera.camera.size.x, film.tile.rows, 1], kernel);
}
