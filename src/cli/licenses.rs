//! `elements licenses`.

macro_rules! with_names {
    ($($path:literal),+ $(,)?) => {
        [$(($path, include_str!(concat!("../../", $path)))),+]
    };
}

const FILES: [(&str, &str); 15] = with_names![
    "catalog/NOTICE.md",
    "LICENSE-MIT",
    "LICENSE-APACHE",
    "catalog/stars/ReadMe.txt",
    "catalog/moon/LICENSE",
    "catalog/moon/LICENSE-globe.gl",
    "catalog/sky/LICENSE-d3-celestial",
    "catalog/sky/LICENSE-zodi",
    "catalog/time/LICENSE-astropy-iers-data",
    "catalog/time/LICENSE-skyfield",
    "catalog/water/NOTICE",
    "catalog/water/LICENSE",
    "catalog/dependencies/LICENSE-sofars",
    "catalog/dependencies/LICENSE-tzf-data",
    "catalog/dependencies/LICENSE-ubuntu-font",
];

pub fn text() -> String {
    let heading = "elements is under the MIT licence or the Apache License 2.0, at your choice.\n";
    FILES.iter().fold(heading.to_owned(), |text, (name, terms)| format!("{text}\n======== {name}\n\n{terms}"))
}
