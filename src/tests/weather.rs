//! Weather as it was reported: METAR and EPW.

use crate::scene::Script;

use super::support::{Folder, SCENE};
use super::support::{assert_near, light, scene, sun};

/// A midsummer day at 43.5 N, 1.5 W, whose hours have these irradiances, covers and visibilities.
fn weather_file(folder: &Folder, hour: impl Fn(u32) -> [f64; 5]) -> String {
    let line = |number: u32| {
        let [global, beam, sky, tenths, km] = hour(number);
        let light = format!("{global},{beam},{sky},{}", "999999,".repeat(4));
        format!("1999,6,21,{number},0,?,{}{light}90,{number},{tenths},{tenths},{km},77777\n", "0,".repeat(7))
    };
    let header = "LOCATION,Here,,,,0,43.5,-1.5,1.0,0\nDATA PERIODS,1,1,Data,Sunday,6/21,6/21\n";
    folder.write("site.epw", (1..=24).map(line).fold(header.to_owned(), |text, line| text + &line));
    let path = folder.path("site.epw");
    format!("location = {{}}; date = 2026-06-21T13:30:00+01:00; weather.epw = {path:?}")
}

#[test]
fn a_weather_file_counts_hours_at_their_end_in_standard_time_and_gives_the_place() {
    let folder = Folder::with(&format!("{}[weather]\nepw = 'site.epw'\n", SCENE.replace("21:30", "14:30")));
    let settings = weather_file(&folder, |_| [0.0, 0.0, 0.0, 0.0, 50.0]);
    // 14:30 summer time is 13:30 standard time: halfway from the readings of hour 13 to those of hour 14.
    let script = Script::load(&folder.path("scene.toml"), &[]).unwrap();
    assert_near(script.first().wind.speed_m_s, 13.5, 1e-6);
    assert!(script.notes().is_empty() && scene(&settings).first().site == script.first().site);
    let far = Script::load(&folder.path("scene.toml"), &["location.longitude=-80".parse().unwrap()]).unwrap();
    assert!(far.notes().iter().any(|note| note.contains("km from `location`")));
}

#[test]
fn the_light_is_what_a_weather_file_measured() {
    let (folder, sine) = (Folder::with(""), 0.936);
    // Sun, haze, broken cloud and overcast; with the cover, and without it as PVGIS has it.
    for (beam, sky, tenths) in [
        (880.0, 110.0, 0.0),
        (600.0, 270.0, 0.0),
        (450.0, 330.0, 6.0),
        (450.0, 330.0, 99.0),
        (0.0, 130.0, 10.0),
        (0.0, 300.0, 99.0),
    ] {
        let settings = weather_file(&folder, |_| [beam * sine + sky, beam, sky, tenths, 16.1]);
        for seed in 0..2 {
            let metered = light(&format!("{settings}; seed = {seed}"));
            let direct_lux = metered.direct_normal_lux();
            assert!(
                (direct_lux - 102.0 * beam).abs() <= 0.2 * 102.0 * beam + 500.0,
                "{direct_lux} lx for {beam} W/m²"
            );
            assert_near(
                direct_lux * sine + metered.diffuse_horizontal_lux,
                102.0 * beam * sine + 125.0 * sky,
                0.25,
            );
        }
    }
}

#[test]
fn a_weather_files_sky_never_jumps() {
    let folder = Folder::with("");
    let settings = weather_file(&folder, |hour| match hour {
        ..6 | 21.. => [0.0, 0.0, 0.0, 4.0, 16.1],
        _ if hour % 2 == 0 => [500.0, 500.0, 150.0, 2.0, 16.1],
        _ => [120.0, 0.0, 120.0, 10.0, 3.0],
    });
    let script = scene(&format!(
        "{settings}; date = 2026-06-21T02:00:00+01:00; sequence = {{ frames = 7560, interval = '10s' }}"
    ));
    let state = |frame| {
        let scene = script.scene(frame);
        let sum = |of: fn(&crate::scene::CloudLayer) -> f64| {
            scene.clouds.layers.iter().map(|layer| layer.cover * of(layer)).sum()
        };
        let fog_depth = scene.fog.map_or(0.0, |fog| fog.optical_depth());
        [
            sum(|_| 1.0),
            sum(|layer| layer.at_sun) / 2.0,
            sum(|layer| layer.optical_depth.ln_1p()) / 3.0,
            fog_depth,
            scene.air.aerosol.optical_depth,
        ]
    };
    let states: Vec<[f64; 5]> = (1..=7560).map(state).collect();
    for (frame, pair) in states.windows(2).enumerate() {
        assert!((0..5).all(|part| (pair[0][part] - pair[1][part]).abs() < 0.1), "{frame}: {pair:?}");
    }
}

#[test]
fn a_reported_overcast_hides_the_sun() {
    for report in ["-RA OVC090", "OVC120", "SN BKN008 OVC030"] {
        let direct_lux =
            light(&format!("{}; weather.metar = '9999 {report}'", sun(50.0))).direct_normal_lux();
        assert!(direct_lux < 1000.0, "{report}: {direct_lux}");
    }
}
