//! How many instants stand for the time that the shutter is open.

use super::View;
use crate::scene::{Quality, Scene};

/// Trails are drawn straight over this much of the sky's turn, and the light is taken to be steady.
const LONGEST_SPAN_S: f64 = 240.0;
/// Each sample is smeared over its span, with noise that this many pixels of it keep fine.
const CLOUD_STEP_PX: f64 = 3.0;
/// Waves that move within a span turn into roughness, so a few samples do for them.
const WAVE_STEP_S: f64 = 0.1;
const MOST_FOR_WAVES: f64 = 6.0;
/// An aurora's rays shift by their own width in about this time.
const AURORA_STEP_S: f64 = 3.0;

pub(super) fn sample_count(scene: &Scene, view: &View, closing: &View) -> u32 {
    let shutter_s = scene.exposure.shutter_s;
    let cloud_px = scene.clouds.all().map(|layer| {
        let distance_m = 2.0 * (layer.base_m - scene.camera.position_m.z).abs().max(300.0);
        layer.wind.speed_m_s.max(1.0) * shutter_s / distance_m * view.focal_length_px
    });
    let for_waves = (shutter_s / WAVE_STEP_S).min(MOST_FOR_WAVES) * f64::from(!scene.water.is_empty());
    let for_aurora = shutter_s / AURORA_STEP_S * f64::from(scene.media.aurora.is_some());
    // A camera that moves or turns blurs the land and the clouds. The sky alone is drawn smeared.
    let moved_rad = view.position_m.distance(closing.position_m) / (2.0 * view.position_m.z.max(1.0));
    let turned_rad =
        view.axes.y_axis.distance(closing.axes.y_axis) + view.axes.x_axis.distance(closing.axes.x_axis) / 2.0;
    let has_near_things =
        view.first_row_below(0.0) < view.size.y || !scene.clouds.is_empty() || scene.ground.terrain.is_some();
    let for_camera = (moved_rad + turned_rad) * view.focal_length_px * f64::from(has_near_things);
    let most = if scene.output.quality == Quality::Draft { 6.0 } else { 24.0 };
    let for_weather = cloud_px
        .map(|pixels| pixels / CLOUD_STEP_PX)
        .fold(for_waves.max(for_camera).max(for_aurora), f64::max)
        .min(most);
    for_weather.max(shutter_s / LONGEST_SPAN_S).ceil().max(1.0) as u32
}
