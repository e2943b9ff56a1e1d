//! The discs of the sun and moon, and the stars.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};
use std::ops::Range;

use glam::{DVec2, DVec3, IVec2, UVec4, Vec2, Vec3};

use super::world::{Packed, pack};
use crate::frame::{Light, Lighting, SeenStar, StarImage, TimeSample, star_images, stars_within};
use crate::gpu::{Shape, Workspace, shader_constant, shader_struct};
use crate::light::sources;
use crate::light::spectrum::Spectrum;
use crate::scene::Scene;

const RIM_POINTS: u32 = 32;
/// The side of the star kernel's workgroup.
const STAR_CELL_PX: i32 = 8;

shader_struct!(
    pub(super) struct Disc {
        radiance_cd_m2: Packed,
        darkening: Packed,
        true_direction: Vec3,
        radius_rad: f32,
        to_sun: Vec3,
        apparent_direction: Vec3,
        box_start: Vec2,
        box_end: Vec2,
    }
);
shader_struct!(
    struct Star {
        pixel: Vec2,
        true_sine: f32,
        apparent_sine: f32,
        lux: Packed,
    }
);
shader_struct!(
    struct MirroredStar {
        direction: Vec3,
        true_sine: f32,
        lux: Packed,
        reach_rad: f32,
    }
);

impl Disc {
    /// `peak` is its radiance over that of an even disc with the same light.
    fn new(light: &Light, peak: Spectrum, darkening: Spectrum, to_sun: DVec3) -> Self {
        let radius_rad = light.body.angular_radius_rad();
        Self {
            radiance_cd_m2: pack(light.lux * peak * (1.0 / (PI * radius_rad * radius_rad))),
            darkening: pack(darkening),
            true_direction: light.body.direction.as_vec3(),
            radius_rad: radius_rad as f32,
            to_sun: to_sun.as_vec3(),
            apparent_direction: light.apparent.as_vec3(),
            ..Default::default()
        }
    }

    pub fn sun(sample: &TimeSample) -> Self {
        let darkening = sources::limb_darkening();
        Self::new(
            &sample.lighting.sun,
            darkening.map(|exponent| 1.0 + exponent / 2.0),
            darkening,
            DVec3::ZERO,
        )
    }

    pub fn moon(sample: &TimeSample) -> Self {
        let peak = 1.0 / sources::lommel_seeliger_phase(sample.heavens.moon_phase_angle_rad());
        Self::new(
            &sample.lighting.moon,
            Spectrum::flat(peak),
            Spectrum::default(),
            sample.heavens.moon_to_sun,
        )
    }
}

pub(super) fn set_bends(workspace: &mut Workspace, sample: &TimeSample) {
    let bends: Vec<f32> = sample.altitudes.nodes.iter().map(|&(_, bend_rad)| bend_rad as f32).collect();
    workspace.set_texture(
        "bend_table",
        Shape::flat(bends.len() as u32, 1).scalar(),
        bytemuck::cast_slice(&bends),
    );
}

/// The discs of the lights, for calm water.
pub(super) fn set_mirrored_discs(workspace: &mut Workspace, sample: &TimeSample) {
    let Lighting { sun, active, .. } = &sample.lighting;
    let disc =
        |light: &Light| if light.apparent == sun.apparent { Disc::sun(sample) } else { Disc::moon(sample) };
    workspace.set("water_discs", &[0, active.len() - 1].map(|index| disc(&active[index])));
}

/// Lists each star in the cells of the sky from which water may smear it visibly.
pub(super) fn set_mirrored_stars(workspace: &mut Workspace, scene: &Scene, sample: &TimeSample) {
    /// A star spread over more than this times the root of its lux is lost in the darkest sky.
    const REACH_RAD: f64 = 200.0;
    const WIDEST_RAD: f64 = 0.3;
    let side = shader_constant("STAR_GRID") as usize;
    let mut cells: Vec<Vec<u32>> = vec![Vec::new(); side * side];
    let mut stars = vec![MirroredStar::default()];
    for star in stars_within(scene, sample, DVec3::Z, PI / 2.0) {
        let reach_rad =
            (REACH_RAD * star.lux.luminance().sqrt()).max(3.0 / sample.view.focal_length_px).min(WIDEST_RAD);
        // The stereographic plane has this many units to the radian.
        let scale = 1.0 / (1.0 + star.apparent.z.max(0.0));
        let [first, last] = [-reach_rad, reach_rad].map(|reach_rad| {
            let place = 0.5 + 0.5 * (star.apparent.truncate() + reach_rad) * scale;
            (place * side as f64).to_array().map(|cell| (cell as usize).min(side - 1))
        });
        for row in first[1]..=last[1] {
            cells[row * side..][first[0]..=last[0]].iter_mut().for_each(|cell| cell.push(stars.len() as u32));
        }
        stars.push(MirroredStar {
            direction: star.apparent.as_vec3(),
            true_sine: star.true_sine as f32,
            lux: pack(star.lux),
            reach_rad: reach_rad as f32,
        });
    }
    let mut lists = vec![cells.len() as u32 + 1];
    cells.iter().enumerate().for_each(|(index, cell)| lists.push(lists[index] + cell.len() as u32));
    lists.extend(cells.into_iter().flatten());
    workspace.set_bytes("water_star_lists", bytemuck::cast_slice(&lists));
    workspace.set("water_stars", &stars);
}

/// Adds everything beyond the air to a tile.
pub(super) fn draw(workspace: &mut Workspace, scene: &Scene, sample: &TimeSample, rows: &Range<u32>) {
    if scene.sky.sun_disc {
        draw_disc(workspace, sample, &sample.lighting.sun, Disc::sun(sample), rows);
    }
    if scene.sky.moon && scene.sky.moon_disc {
        draw_disc(workspace, sample, &sample.lighting.moon, Disc::moon(sample), rows);
    }
    if scene.sky.stars {
        draw_stars(workspace, sample, &star_images(scene, sample), rows);
    }
}

fn draw_disc(workspace: &mut Workspace, sample: &TimeSample, light: &Light, disc: Disc, rows: &Range<u32>) {
    let centre = light.body.direction;
    // A little wide, so that the polygon holds the circle.
    let edge = centre + centre.any_orthonormal_vector() * light.body.angular_radius_rad() * 1.02;
    let rim_point = |step| {
        sample.altitudes.apparent(edge.rotate_axis(centre, TAU * f64::from(step) / f64::from(RIM_POINTS)))
    };
    let rim: Vec<DVec3> = (0..RIM_POINTS).map(rim_point).collect();
    let is_up = rim.iter().any(|point| point.z > sample.altitudes.horizon_rad.sin());
    let Some(area) = sample.view.bound(&rim).filter(|_| is_up) else { return };
    let (first, end) = area.pixels();
    if first.y < rows.end as i32 && end.y > rows.start as i32 {
        workspace
            .set("drawn_disc", &Disc { box_start: area.from.as_vec2(), box_end: area.to.as_vec2(), ..disc });
        workspace.run("celestial/draw_disc", (end - first).as_uvec2().extend(1));
    }
}

fn draw_stars(workspace: &mut Workspace, sample: &TimeSample, images: &[StarImage], rows: &Range<u32>) {
    let (view, side) = (&sample.view, STAR_CELL_PX);
    let size = view.size.as_dvec2();
    let mut by_cell: BTreeMap<[i32; 2], Vec<Star>> = BTreeMap::new();
    let mut file = |image: &SeenStar, pixel: DVec2| {
        let first = (pixel.floor().as_ivec2() - 1).max(IVec2::new(0, rows.start as i32));
        let last = (pixel.floor().as_ivec2() + 1).min(IVec2::new(view.size.x as i32, rows.end as i32) - 1);
        if first.cmpgt(last).any() {
            return;
        }
        let star = Star {
            pixel: pixel.as_vec2(),
            true_sine: image.true_sine as f32,
            apparent_sine: image.apparent.z as f32,
            lux: pack(image.lux),
        };
        for y in first.y / side..=last.y / side {
            for x in first.x / side..=last.x / side {
                by_cell.entry([y * side, x * side]).or_default().push(star);
            }
        }
    };
    for (image, pixel) in images {
        file(image, *pixel);
        if view.wraps() {
            // What spills over a panorama's seam comes in at the other side, and over a pole folds back.
            for y in [pixel.y, -pixel.y, 2.0 * size.y - pixel.y] {
                let copies = [-size.x, 0.0, size.x].map(|shift| DVec2::new(pixel.x + shift, y));
                copies.into_iter().filter(|&copy| copy != *pixel).for_each(|copy| file(image, copy));
            }
        }
    }

    let (mut cells, mut stars) = (Vec::new(), Vec::new());
    for ([y, x], own) in by_cell {
        cells.push(UVec4::new(x as u32, y as u32, stars.len() as u32, (stars.len() + own.len()) as u32));
        stars.extend(own);
    }
    if !cells.is_empty() {
        workspace.set_bytes("star_cells", bytemuck::cast_slice(&cells));
        workspace.set("stars", &stars);
        workspace.run("celestial/draw_stars", [cells.len() as u32 * side as u32, side as u32, 1]);
    }
}
