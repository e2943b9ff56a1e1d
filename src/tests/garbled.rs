//! Good input, garbled: each of our parsers reads it or refuses it, and never panics.

use std::path::Path;

use crate::batch::{Chunk, FrameRange};
use crate::frame::Timeline;
use crate::output::{Almanacs, FilePattern, describe};
use crate::scene::{MAX_FRAMES, Script, Setting};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::support::SCENE;
use super::support::seeded;

const PIECES: [&str; 40] = [
    "",
    "",
    "",
    "0",
    "1",
    "9",
    "24",
    "60",
    "-",
    "+",
    ".",
    ",",
    ";",
    ":",
    "/",
    "///",
    " ",
    "\n",
    "\r",
    "\t",
    "\"",
    "'",
    "°",
    "é",
    "ß",
    "−",
    "#",
    "%",
    "%d",
    "x",
    "Z",
    "T",
    "e308",
    "e-320",
    "nan",
    "inf",
    "4294967295",
    "99999999999999999999",
    "years",
    "\u{feff}",
];

/// One of the samples, with a few stretches replaced.
fn garbled(samples: &[&str]) -> impl Strategy<Value = String> + use<> {
    let samples: Vec<Vec<char>> = samples.iter().map(|sample| sample.chars().collect()).collect();
    let edits = prop::collection::vec((any::<Index>(), 0..4_usize, select(&PIECES)), 1..4);
    (select(samples), edits).prop_map(|(mut letters, edits)| {
        for (place, length, piece) in edits {
            let start = place.index(letters.len() + 1);
            letters.splice(start..(start + length).min(letters.len()), piece.chars());
        }
        letters.into_iter().collect()
    })
}

/// What is read must give numbers, and what is refused a reason.
fn try_scene(key: &str, value: &str) -> Result<(), TestCaseError> {
    let mut settings = vec![Setting::new(key, value)];
    settings.extend(
        key.strip_prefix("sequence.")
            .filter(|&key| key != "table")
            .map(|_| Setting::new("sequence.frames", 2)),
    );
    match Script::parse(SCENE, Path::new("scene.toml"), &settings) {
        Ok(script) => {
            let last = script.first().frame_count();
            let facts = describe(&Timeline::new(script).frame(last), &Almanacs::default());
            prop_assert!(
                facts["exposure"]["ev100"].is_number() && facts["bodies"]["sun"]["altitude_deg"].is_number()
            );
        }
        Err(error) => prop_assert!(error.to_string().contains(key.split('.').next().unwrap()), "{error}"),
    }
    Ok(())
}

fn try_file(key: &str, name: &str, text: &str) -> Result<(), TestCaseError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    try_scene(key, path.to_str().unwrap())
}

fn hipparcos_line() -> String {
    format!(
        "{:15}{:<14}{:<22}{:<9}{:<69}{:<23}{}",
        "1", "0.0000159148", "0.0190068680", "-4.55", "-1.19", "9.2043", "0.482 "
    )
}

const DATES: [&str; 5] = [
    "2026-06-21T21:30:59.5+02:00",
    "1600/01/01 9:30 pm",
    "2400-12-31 23:59:60Z",
    "2026-03-29 civil_dusk -1h 20m",
    "2026-06-21 moonset +300days",
];
const WEATHER: &str = "LOCATION,A,0,0,1.0,9\n1986,6,21,20,0,,,,,,,,,,,,,,,,350,2.5,4,,10\n1986,6,21,21,0,,,,,,,,,,,,,,,,10,0,99,,777.7\n";

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn dates(text in garbled(&DATES), key in select(&["date", "sequence.until"])) {
        try_scene(key, &text)?;
    }

    #[test]
    fn intervals(text in garbled(&["1m 30s", "100years", "1ns"])) {
        try_scene("sequence.interval", &text)?;
    }

    #[test]
    fn angles(text in garbled(&["43°28'48\"N", "S 12,5", "-89:59:59.9"])) {
        try_scene("location.latitude", &text)?;
    }

    #[test]
    fn reports(text in garbled(&["KXYZ 121651Z 32012G20KT 1 1/2SM SCT020CB OVC100 A2990", "00000MPS 0000 VV/// FEW001 BKN999"])) {
        try_scene("weather.metar", &text)?;
    }

    #[test]
    fn weather_files(text in garbled(&[WEATHER])) {
        try_file("weather.epw", "site.epw", &text)?;
    }

    #[test]
    fn tables(text in garbled(&["date;seed;weather.cloud_cover\n2026-06-21 12:00;1;0,5\n", "water.1.depth_m,camera.position_m\n2,\"[0, 0, 9]\"\n"])) {
        try_file("sequence.table", "rows.csv", &text)?;
    }

    #[test]
    fn star_catalogues(sheet in garbled(&["ra_deg,dec_deg,mag,b_v\n10.5,-90,7,0.3\n"]), line in garbled(&[&hipparcos_line()])) {
        try_file("sky.star_catalog", "stars.csv", &sheet)?;
        try_file("sky.star_catalog", "hip2.dat", &line)?;
    }

    #[test]
    fn ranges_and_names(range in garbled(&["2,4,10-20x2", "3/8"]), name in garbled(&["a/####/b_%04d.png"])) {
        if let Ok(Ok(frames)) = range.parse::<FrameRange>().map(|range| range.frames(MAX_FRAMES)) {
            prop_assert!(frames[0] >= 1 && frames.is_sorted_by(|a, b| a < b));
        }
        if let Ok(chunk) = range.parse::<Chunk>() {
            prop_assert!(chunk.of(&[1, 2, 3]).len() <= 3);
        }
        if let Ok(pattern) = FilePattern::new(Path::new(""), Path::new(&name)) {
            prop_assert_eq!(pattern.is_numbered(), pattern.path(1) != pattern.path(2));
        }
    }
}

#[test]
fn the_samples_are_good_before_they_are_garbled() {
    let folder = tempfile::tempdir().unwrap();
    for (key, name, text) in
        [("weather.epw", "site.epw", WEATHER), ("sky.star_catalog", "hip2.dat", &hipparcos_line())]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
        Script::parse(SCENE, &folder.path().join("scene.toml"), &[Setting::new(key, name)]).unwrap();
    }
}
