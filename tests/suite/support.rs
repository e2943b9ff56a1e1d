//! Scenes from a few lines of TOML, and measurements of their pictures.

use std::f64::consts::PI;
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use elements_sky::frame::Timeline;
use elements_sky::gpu::Gpu;
use elements_sky::light::spectrum::LUMINANCE;
use elements_sky::render::{Metered, Picture, Renderer, Wanted};
use elements_sky::scene::Scene;
use glam::{DVec3, Vec4};

/// One renderer for all tests, so that each kernel is compiled once.
static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| {
    Renderer::new(Gpu::open(&Default::default()).unwrap_or_else(|error| panic!("{error}"))).into()
});

/// A moonless midnight at the equator, changed by `--set` settings separated by semicolons.
pub fn scene(settings: &str) -> Scene {
    let text = "date = 2026-01-18T00:00:00Z\nlocation = { latitude = 0, longitude = 0, timezone = 'UTC' }";
    let settings: Vec<_> =
        settings.split(';').filter(|one| !one.trim().is_empty()).map(|one| one.parse().unwrap()).collect();
    Scene::parse(text, Path::new("test.toml"), &settings).unwrap_or_else(|error| panic!("{error}"))
}

pub fn sun(altitude_deg: f64) -> String {
    format!("sun = {{ altitude_deg = {altitude_deg}, azimuth_deg = 0 }}")
}

pub fn render(timeline: &Timeline, frame: u32, wanted: Wanted) -> Picture {
    let mut renderer = RENDERER.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    renderer.render(&timeline.scene, &timeline.frame(frame), wanted).unwrap().wait().unwrap()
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

pub fn image(settings: &str, width: usize, height: usize) -> Image {
    let timeline =
        Timeline::new(scene(&format!("{settings}; output.width = {width}; output.height = {height}")));
    let picture = render(&timeline, 1, Wanted { radiance: true, ..Default::default() });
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

pub fn luminance(rgb: DVec3) -> f64 {
    rgb.dot(LUMINANCE)
}

impl Image {
    pub fn mean(&self) -> DVec3 {
        self.rgb.iter().sum::<DVec3>() / self.rgb.len() as f64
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

#[track_caller]
pub fn assert_near(found: f64, wanted: f64, share: f64) {
    assert!((found / wanted - 1.0).abs() <= share, "{found} is not within {share} of {wanted}");
}
