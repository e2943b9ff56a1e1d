//! `elements init`.

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Preset {
    /// A still of the sea under a low sun
    Sunset,
    /// A panorama to light a shot with
    Hdri,
    /// A video from afternoon to dusk, with keyframes
    Timelapse,
    /// The Milky Way over a lake
    Night,
    /// A fisheye that looks straight up, with a cloud mask
    AllSky,
    /// A camera from an OpenCV calibration
    Calibrated,
}

impl Preset {
    pub fn text(self) -> &'static str {
        match self {
            Self::Sunset => include_str!("../../presets/sunset.toml"),
            Self::Hdri => include_str!("../../presets/hdri.toml"),
            Self::Timelapse => include_str!("../../presets/timelapse.toml"),
            Self::Night => include_str!("../../presets/night.toml"),
            Self::AllSky => include_str!("../../presets/all-sky.toml"),
            Self::Calibrated => include_str!("../../presets/calibrated.toml"),
        }
    }
}
