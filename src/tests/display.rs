//! The displayed picture: its exposure, its colour, and what a sensor adds.

use crate::frame::Timeline;
use crate::render::Wanted;
use glam::DVec3;

use super::support::{assert_near, deviation, image, luminance, mean, render, scene, sun};

const WIDTH: usize = 64;
const HEIGHT: usize = 36;
/// Only sky, with the sun behind.
const UP: &str = "camera = { altitude_deg = 30, azimuth_deg = 180 }; output.quality = 'draft'";

fn codes_of_frame(settings: &str, frame: u32) -> Vec<DVec3> {
    let timeline =
        Timeline::new(scene(&format!("{settings}; output.width = {WIDTH}; output.height = {HEIGHT}")));
    let picture = render(&timeline, frame, Wanted { display: true, ..Default::default() });
    let codes: Vec<f64> = picture.display_rows().flatten().map(|&code| code.into()).collect();
    codes.chunks(3).map(DVec3::from_slice).collect()
}

fn codes(settings: &str) -> Vec<DVec3> {
    codes_of_frame(settings, 1)
}

fn greys(settings: &str) -> Vec<f64> {
    codes(settings).into_iter().map(luminance).collect()
}

fn mean_colour(settings: &str) -> DVec3 {
    codes(settings).into_iter().sum::<DVec3>() / (WIDTH * HEIGHT) as f64
}

#[test]
fn the_meter_reads_within_a_stop_of_what_the_camera_sees() {
    let weathers = [
        "",
        "ground.albedo = 0.85",
        "weather.cloud_cover = 1",
        "weather.cloud_cover = 1; ground.albedo = 0.85",
        "weather.visibility_m = 200",
    ];
    let days = weathers.into_iter().flat_map(|weather| [(weather, 40.0), (weather, 5.0)]);
    let nights = [("", -7.0), ("", -30.0), ("sky.bortle = 8; weather.cloud_cover = 1", -30.0)];
    for (index, (weather, sun_deg)) in days.chain(nights).enumerate() {
        let settings =
            format!("{}; {UP}; {weather}; camera.azimuth_deg = {}", sun(sun_deg), 60 + index * 50 % 120);
        let roots: Vec<f64> = image(&settings, 16, 9).luminances().iter().map(|cd_m2| cd_m2.cbrt()).collect();
        let read_cd_m2 = Timeline::new(scene(&settings)).frame(1).exposure.luminance_cd_m2;
        let stops = (read_cd_m2 / mean(&roots).powi(3)).log2();
        assert!(stops.abs() < 1.0, "{settings}: {stops}");
    }
}

#[test]
fn a_storm_is_dark_an_overcast_grey_and_fog_light() {
    let [storm, overcast, fog] =
        ["weather.metar = '4000 +TSRA OVC015CB'", "weather.cloud_cover = 1", "weather.visibility_m = 100"]
            .map(|weather| mean(&greys(&format!("{}; {UP}; {weather}", sun(40.0)))));
    assert!(
        storm > 70.0 && overcast > storm + 25.0 && fog > overcast && fog < 215.0,
        "{storm} {overcast} {fog}"
    );
}

#[test]
fn a_pan_past_the_sun_and_a_tilt_to_the_ground_have_no_step() {
    for weather in ["", "weather.cloud_cover = 0.5; water = [{}]"] {
        for key in ["azimuth_deg", "altitude_deg"] {
            let ev100 = |angle_deg: i32| {
                let settings = format!("{}; {weather}; camera.{key} = {angle_deg}", sun(15.0));
                Timeline::new(scene(&format!("camera.azimuth_deg = 0; {settings}"))).frame(1).exposure.ev100
            };
            let stops: Vec<f64> = (-80..80).map(ev100).collect();
            let worst = stops
                .windows(3)
                .map(|three| (three[0] - 2.0 * three[1] + three[2]).abs())
                .fold(0.0, f64::max);
            assert!(worst < 0.08, "{weather} {key}: {worst}");
        }
    }
}

#[test]
fn a_photograph_grows_no_lighter_after_sunset() {
    for azimuth_deg in [0, 180] {
        let grey = |sun_deg: f64| {
            let camera = format!("camera = {{ altitude_deg = 20, azimuth_deg = {azimuth_deg} }}");
            mean(&greys(&format!("{}; {camera}; exposure.mode = 'photo'", sun(sun_deg))))
        };
        let dusk = [0.0, -3.0, -6.0, -9.0, -12.0, -15.0, -20.0].map(grey);
        assert!(
            dusk.windows(2).all(|pair| pair[1] < pair[0] + 4.0) && dusk[6] > 30.0,
            "{azimuth_deg}: {dusk:?}"
        );
    }
}

#[test]
fn a_manual_exposure_shows_iso_12232s_grey_as_118() {
    let settings = format!("{}; {UP}; camera.fov_deg = 5; weather.visibility_m = 50", sun(40.0));
    let cd_m2 = luminance(image(&settings, 8, 8).mean());
    // Grey is 10 lux-seconds over the ISO, and a lens passes 0.65 of the luminance over its f-number squared.
    let iso = 10.0 * 16.0 * 16.0 / (0.65 * cd_m2 * 0.001);
    let manual = format!("exposure = {{ mode = 'manual', iso = {iso}, f_number = 16, shutter_s = 0.001 }}");
    assert_near(mean(&greys(&format!("{settings}; {manual}"))), 118.0, 0.02);
}

#[test]
fn a_higher_white_balance_is_warmer_and_leaves_the_light_alone() {
    let settings = |kelvin: u32| {
        format!("{}; {UP}; weather.cloud_cover = 1; exposure.white_balance_k = {kelvin}", sun(40.0))
    };
    let [cold, warm] = [3200, 9000].map(|kelvin| mean_colour(&settings(kelvin)));
    assert!(cold.z > cold.x + 40.0 && warm.x > warm.z + 20.0, "{cold} {warm}");
    assert_eq!(image(&settings(3200), 8, 8).rgb, image(&settings(9000), 8, 8).rgb);
}

#[test]
fn a_sensors_noise_grows_as_the_root_of_the_iso_and_is_new_in_each_frame() {
    let fog = format!(
        "{}; {UP}; weather.visibility_m = 50; sequence = {{ frames = 2, interval = '1s' }}",
        sun(40.0)
    );
    let settings = |sensor: &str, iso: f64| {
        let shutter_s = 0.4 / iso;
        format!(
            "{fog}; exposure = {{ mode = 'manual', iso = {iso}, f_number = 11, shutter_s = {shutter_s}, sensor = '{sensor}' }}"
        )
    };
    let noise = |settings: &str| {
        let [first, second] = [1, 2].map(|frame| codes_of_frame(settings, frame));
        deviation(&first.iter().zip(second).map(|(first, second)| first.y - second.y).collect::<Vec<_>>())
    };
    assert_near(noise(&settings("phone", 1600.0)) / noise(&settings("phone", 400.0)), 2.0, 0.15);
    assert!(noise(&settings("phone", 1600.0)) > 2.0 * noise(&settings("full_frame", 1600.0)));
    assert_eq!(codes(&settings("phone", 400.0)), codes(&settings("phone", 400.0)));
}

#[test]
fn a_sensors_lens_darkens_the_corners_of_the_displayed_picture_alone() {
    let fog = format!("{}; {UP}; weather.visibility_m = 50", sun(40.0));
    let webcam = format!("{fog}; exposure.sensor = 'webcam'");
    let (clean, dimmed) = (greys(&fog), greys(&webcam));
    let share = |start: usize| mean(&dimmed[start..][..4]) / mean(&clean[start..][..4]);
    assert!(share(0) < 0.8 && share(WIDTH * HEIGHT / 2 + WIDTH / 2) > 0.96);
    assert_eq!(image(&fog, 8, 8).rgb, image(&webcam, 8, 8).rgb);
}

#[test]
fn a_wide_gamut_keeps_the_setting_suns_red_and_its_luminance() {
    let disc = |space: &str| {
        let settings = format!(
            "{}; camera = {{ track = 'sun', fov_deg = 0.1 }}; output = {{ width = 2, height = 2, color_space = '{space}' }}",
            sun(0.0)
        );
        let picture =
            render(&Timeline::new(scene(&settings)), 1, Wanted { radiance: true, ..Default::default() });
        glam::Vec4::from(picture.radiance_rows()[0][0]).truncate().as_dvec3()
    };
    let (narrow, wide) = (disc("rec709"), disc("acescg"));
    assert!(narrow.min_element() >= 0.0 && wide.z < -0.01 * wide.x, "{narrow} {wide}");
    assert_near(luminance(wide), luminance(narrow), 1e-3);
}
