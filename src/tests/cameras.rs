//! Projections and lenses.

use std::f64::consts::PI;

use crate::frame::Timeline;
use glam::{DVec2, DVec3};

use super::support::{Image, assert_near, image, light, looking, luminance, panorama, scene};

const SUN: &str = "sun = { altitude_deg = 30, azimuth_deg = 70 }; atmosphere.refraction = false";

fn sun_direction() -> DVec3 {
    crate::astro::direction(30.0, 70.0)
}

/// Of what `with` adds, with pixel centres at whole numbers.
fn centroid(with: &Image, without: &Image) -> DVec2 {
    let added = with.luminances().into_iter().zip(without.luminances()).map(|(with, without)| with - without);
    let place = |index: usize| DVec3::new((index % with.width) as f64, (index / with.width) as f64, 1.0);
    let sum: DVec3 = added.enumerate().map(|(index, light)| place(index) * light).sum();
    sum.truncate() / sum.z
}

#[track_caller]
fn assert_sun_at(camera: &str, (width, height): (usize, usize), wanted: DVec2) {
    let settings = format!("{SUN}; {camera}");
    let found = centroid(
        &image(&settings, width, height),
        &image(&format!("{settings}; sky.sun_disc = false"), width, height),
    );
    let timeline =
        Timeline::new(scene(&format!("{settings}; output.width = {width}; output.height = {height}")));
    let stated = timeline.frame(1).samples[0].view.pixel_of(sun_direction()).unwrap();
    assert!(
        found.distance(wanted) < 0.25 && stated.distance(wanted) < 0.01,
        "{found} and {stated}, not {wanted}"
    );
}

#[test]
fn an_all_sky_fisheye_is_equidistant_with_east_on_the_left_and_black_corners() {
    let (sine, cosine) = 70_f64.to_radians().sin_cos();
    assert_sun_at("camera.projection = fisheye", (600, 600), 299.5 - 200.0 * DVec2::new(sine, cosine));
    let dome = image(&format!("{SUN}; camera.projection = fisheye; sky.sun_disc = false"), 33, 33);
    assert_eq!(dome.rgb[0], DVec3::ZERO);
    assert_near(luminance(dome.rgb[16 * 33 + 16]), luminance(looking(SUN, 90.0, 0.0)), 0.01);
}

#[test]
fn a_cubemap_has_the_layout_of_openexr() {
    // Its +Z is ahead and +Y up, so east is -X: the second face, whose columns run toward -Z.
    let on_face = DVec2::new(-sun_direction().y, -sun_direction().z) / sun_direction().x;
    assert_sun_at(
        "camera.projection = cubemap",
        (400, 2400),
        (on_face + 1.0) * 399.0 / 2.0 + DVec2::Y * 400.0,
    );
    let cube = image(
        &format!("{SUN}; camera.projection = cubemap; ground.albedo = 0.2; sky.sun_disc = false"),
        65,
        390,
    )
    .luminances();
    let at = |face: usize, x: usize, y: usize| cube[(face * 65 + y) * 65 + x];
    for along in [5, 20] {
        assert_near(at(4, 64, along), at(1, 0, along), 0.01);
        assert_near(at(4, along, 0), at(2, 64 - along, 0), 0.01);
    }
}

#[test]
fn a_calibrated_camera_distorts_as_opencv_does() {
    let (k1, k2, p1, p2, k3) = (-0.28, 0.09, 0.004, -0.003, -0.01);
    let camera = format!(
        "camera = {{ azimuth_deg = 40, altitude_deg = 0, opencv = {{ fx = 800, fy = 780, cx = 630, cy = 590, \
         distortion = [{k1}, {k2}, {p1}, {p2}, {k3}], size_px = [1280, 960] }} }}"
    );
    let (x, y) = ((PI / 6.0).tan(), -(PI / 6.0).tan() / (PI / 6.0).cos());
    let r2 = x * x + y * y;
    let radial = 1.0 + k1 * r2 + k2 * r2 * r2 + k3 * r2 * r2 * r2;
    let full = DVec2::new(
        630.0 + 800.0 * (x * radial + 2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x)),
        590.0 + 780.0 * (y * radial + p1 * (r2 + 2.0 * y * y) + 2.0 * p2 * x * y),
    );
    assert_sun_at(&camera, (640, 480), (full + 0.5) / 2.0 - 0.5);
}

#[test]
fn rational_tilted_and_fisheye_lenses_land_where_opencv_puts_them() {
    let lens = "fx = 400, fy = 390, cx = 315, cy = 295, size_px = [640, 480]";
    let rational = "2.1, 0.6, 0.004, -0.003, 0.02, 2.4, 1.2, 0.1";
    // From `cv2.projectPoints` and `cv2.fisheye.projectPoints`.
    for (more, wanted) in [
        (format!("distortion = [{rational}]"), [502.751, 83.786]),
        (format!("distortion = [{rational}, 0.01, -0.004, 0.008, 0.002, 0.05, -0.03]"), [502.641, 89.267]),
        ("model = 'fisheye', distortion = [0.03, -0.05, 0.02, -0.004]".into(), [505.123, 80.953]),
    ] {
        let camera =
            format!("camera = {{ azimuth_deg = 40, altitude_deg = 0, opencv = {{ {lens}, {more} }} }}");
        assert_sun_at(&camera, (640, 480), wanted.into());
    }
}

#[test]
fn parallel_rays_keep_sizes_at_any_height() {
    let pool =
        "water = [{ kind = 'pool', center_m = [10, 5], size_m = [20, 10] }]; output.layers = ['water']";
    for (height_m, altitude_deg) in [(5, -90.0_f64), (900, -90.0), (10, -30.0)] {
        let north_m = f64::from(height_m) / altitude_deg.to_radians().tan();
        let camera = format!(
            "camera = {{ projection = 'orthographic', width_m = 80, altitude_deg = {altitude_deg}, position_m = [0, {north_m}, {height_m}] }}"
        );
        let map = image(&format!("{SUN}; {pool}; {camera}"), 80, 80);
        assert_near(map.water_share() * 6400.0, -200.0 * altitude_deg.to_radians().sin(), 0.03);
        assert!(map.layers[37 * 80 + 50][2] > 0.99, "the pool is north-east of the middle");
    }
}

#[test]
fn every_projection_renders_at_odd_and_tiny_sizes() {
    let lens = "opencv = { fx = 300, fy = 300, cx = 320, cy = 240, distortion = [-0.5, 0, 0, 0], size_px = [640, 480] }";
    for camera in [
        "projection = 'fisheye', fov_deg = 360",
        "projection = 'orthographic', width_m = 50",
        "projection = 'equirect'",
        lens,
    ] {
        for (width, height) in [(1, 1), (33, 7)] {
            assert!(
                luminance(image(&format!("{SUN}; camera = {{ {camera} }}"), width, height).mean()) > 100.0,
                "{camera}"
            );
        }
    }
}

#[test]
fn a_lamp_puts_back_a_sun_that_is_seen_through_cloud() {
    for seed in 0..3 {
        let settings = format!(
            "{SUN}; seed = {seed}; clouds = [{{ kind = 'altocumulus', cover = 0.9, optical_depth = 1.5 }}]"
        );
        let [whole, dome] = ["true", "false"].map(|is_shown| {
            panorama(&format!("{settings}; sky.sun_disc = {is_shown}"), 64).integral(|_| 1.0)
        });
        let lamp = light(&format!("{settings}; camera.projection = equirect; output.width = 128"))
            .direct_normal_lux();
        assert_near(dome + lamp, whole, 0.01);
    }
}
