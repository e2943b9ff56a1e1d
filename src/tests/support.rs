//! Scenes from a few lines of TOML, and measurements of their pictures.

use std::f64::consts::PI;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

pub use super::near::assert_near;
use crate::frame::Timeline;
use crate::gpu::Gpu;
use crate::light::spectrum::LUMINANCE;
use crate::render::{Metered, Picture, Renderer, Wanted};
use crate::scene::Script;
use glam::{DVec3, Vec4};
use proptest::test_runner::{Config as ProptestConfig, RngSeed};

pub const SCENE: &str = "date = 2026-06-21T21:30:00\nlocation = { latitude = 43.5, longitude = -1.5 }\n";
pub const CALM: &str = "weather.wind_speed_m_s = 0";
pub const BLACK: &str = "water = [{ absorption_per_m = 5, scattering_per_m = 0 }]";

/// One renderer for all tests, so that each kernel is compiled once.
static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| {
    Renderer::new(Gpu::open(&Default::default()).unwrap_or_else(|error| panic!("{error}"))).into()
});

/// A moonless midnight at the equator, changed by `--set` settings separated by semicolons.
pub fn scene(settings: &str) -> Script {
    let text = "date = 2026-01-18T00:00:00Z\nlocation = { latitude = 0, longitude = 0, timezone = 'UTC' }";
    let settings: Vec<_> =
        settings.split(';').filter(|one| !one.trim().is_empty()).map(|one| one.parse().unwrap()).collect();
    Script::parse(text, Path::new("test.toml"), &settings).unwrap_or_else(|error| panic!("{error}"))
}

/// Holds `scene.toml`, and the files that that names.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(scene: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("scene.toml", scene);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }
}

pub fn sun(altitude_deg: f64) -> String {
    format!("sun = {{ altitude_deg = {altitude_deg}, azimuth_deg = 0 }}")
}

pub fn render(timeline: &Timeline, frame: u32, wanted: Wanted) -> Picture {
    let mut renderer = RENDERER.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    renderer.render(&timeline.frame(frame), wanted).unwrap().wait().unwrap()
}

pub fn light(settings: &str) -> Metered {
    render(&Timeline::new(scene(settings)), 1, Wanted { light: true, ..Default::default() }).light.unwrap()
}

pub struct Image {
    pub width: usize,
    pub rgb: Vec<DVec3>,
    /// Cloud, sky, water and distance, if the scene has any layer.
    pub layers: Vec<[f32; 4]>,
}

/// Makes [`image`] show a scene some time after its date.
pub fn after(seconds: u64) -> String {
    format!("sequence = {{ frames = {}, interval = '{}s' }}", 1 + seconds.min(1), seconds.max(1))
}

/// Of a scene's last frame.
pub fn image(settings: &str, width: usize, height: usize) -> Image {
    let timeline =
        Timeline::new(scene(&format!("{settings}; output.width = {width}; output.height = {height}")));
    let picture = render(
        &timeline,
        timeline.script.first().frame_count(),
        Wanted { radiance: true, ..Default::default() },
    );
    let rgb: Vec<DVec3> = picture
        .radiance_rows()
        .concat()
        .into_iter()
        .map(|texel| Vec4::from(texel).truncate().as_dvec3())
        .collect();
    assert!(rgb.iter().all(|colour| colour.is_finite() && colour.min_element() >= 0.0), "{settings}");
    Image { width, rgb, layers: picture.layer_rows().concat() }
}

/// The mean colour of a narrow view in one direction.
pub fn looking(settings: &str, altitude_deg: f64, azimuth_deg: f64) -> DVec3 {
    let camera = format!(
        "camera.altitude_deg = {altitude_deg}; camera.azimuth_deg = {azimuth_deg}; camera.fov_deg = 0.2"
    );
    image(&format!("{settings}; {camera}"), 2, 2).mean()
}

pub fn panorama(settings: &str, height: usize) -> Image {
    image(&format!("{settings}; camera.projection = equirect"), 2 * height, height)
}

/// The ground from so high that the picture is a square map, north up, with every layer.
pub fn map(settings: &str, side_m: f64, side_px: usize) -> Image {
    let (height_m, fov_deg) = (MAP_HEIGHTS * side_m, 2.0 * (0.5 / MAP_HEIGHTS).atan().to_degrees());
    let camera = format!(
        "camera = {{ position_m = [0, 0, {height_m}], altitude_deg = -90, azimuth_deg = 0, fov_deg = {fov_deg} }}"
    );
    image(&format!("{camera}; output.layers = ['Z']; {settings}"), side_px, side_px)
}

/// A map's camera is this many times as high as the map is wide.
const MAP_HEIGHTS: f64 = 4.0;

/// Where each of a map's pixels meets the surface.
pub fn points_m(map: &Image, side_m: f64) -> Vec<DVec3> {
    let across = |index: usize| (index as f64 + 0.5) / map.width as f64 - 0.5;
    let point_m = |(index, layers): (usize, &[f32; 4])| {
        let direction =
            DVec3::new(across(index % map.width), -across(index / map.width), -MAP_HEIGHTS).normalize();
        DVec3::Z * MAP_HEIGHTS * side_m + direction * f64::from(layers[3])
    };
    map.layers.iter().enumerate().map(point_m).collect()
}

/// The same few cases on every run, unless proptest's own variables ask for others.
pub fn seeded(cases: u32) -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, max_shrink_iters: 0, ..Default::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn deviation(values: &[f64]) -> f64 {
    covariance(values, values).sqrt()
}

fn covariance(a: &[f64], b: &[f64]) -> f64 {
    let means = (mean(a), mean(b));
    a.iter().zip(b).map(|(a, b)| (a - means.0) * (b - means.1)).sum::<f64>() / a.len().min(b.len()) as f64
}

pub fn correlation(a: &[f64], b: &[f64]) -> f64 {
    covariance(a, b) / (deviation(a) * deviation(b))
}

/// By how many places a pattern has moved toward the end of the list, up to `most` either way.
pub fn shift(before: &[f64], after: &[f64], most: i32) -> i32 {
    let likeness = |shift: &i32| correlation(&before[most as usize..], &after[(most + shift) as usize..]);
    (-most..=most).max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap()
}

pub fn luminance(rgb: DVec3) -> f64 {
    rgb.dot(LUMINANCE)
}

impl Image {
    pub fn mean(&self) -> DVec3 {
        self.rgb.iter().sum::<DVec3>() / self.rgb.len() as f64
    }

    pub fn luminances(&self) -> Vec<f64> {
        self.rgb.iter().copied().map(luminance).collect()
    }

    /// The standard deviation of luminance, over its mean.
    pub fn contrast(&self) -> f64 {
        deviation(&self.luminances()) / luminance(self.mean())
    }

    pub fn water_share(&self) -> f64 {
        self.layers.iter().map(|layer| f64::from(layer[2])).sum::<f64>() / self.layers.len() as f64
    }

    /// Each pixel's solid angle and the sine of its altitude, in a panorama.
    pub fn sphere(&self) -> impl Iterator<Item = (f64, f64)> {
        let (width, height) = (self.width, self.rgb.len() / self.width);
        let edge = move |row: usize| (PI * row as f64 / height as f64).cos();
        (0..self.rgb.len()).map(move |i| i / width).map(move |row| {
            (2.0 * PI / width as f64 * (edge(row) - edge(row + 1)), (edge(row) + edge(row + 1)) / 2.0)
        })
    }

    /// A panorama's luminance over the sphere, weighted by a function of the altitude's sine.
    pub fn integral(&self, weight: impl Fn(f64) -> f64) -> f64 {
        self.rgb
            .iter()
            .zip(self.sphere())
            .map(|(&rgb, (area_sr, sine))| luminance(rgb) * area_sr * weight(sine))
            .sum()
    }

    pub fn horizontal_lux(&self) -> f64 {
        self.integral(|sine| sine.max(0.0))
    }
}
