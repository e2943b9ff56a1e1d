//! Clouds go where they are put, and stay when something else changes.

use glam::DVec2;
use image::{GrayImage, Luma};

use super::support::*;
use crate::scene::Script;

const SIDE_M: f64 = 12_800.0;
const SIDE_PX: usize = 64;

/// Cloud seen from above, with north at the top.
struct Plan(Image);

impl Plan {
    fn of(settings: &str) -> Self {
        let camera = format!(
            "camera = {{ projection = 'orthographic', width_m = {SIDE_M}, position_m = [0, 0, 15000] }}"
        );
        let view =
            format!("{}; {camera}; ground.albedo = 0.2; output.layers = ['cloud']; {settings}", sun(40.0));
        Self(image(&view, SIDE_PX, SIDE_PX))
    }

    fn opacities(&self) -> Vec<f64> {
        self.0.layers.iter().map(|layers| f64::from(layers[0])).collect()
    }

    fn points_m() -> impl Iterator<Item = DVec2> {
        let across_m = |index: usize| ((index as f64 + 0.5) / SIDE_PX as f64 - 0.5) * SIDE_M;
        (0..SIDE_PX * SIDE_PX)
            .map(move |index| DVec2::new(across_m(index % SIDE_PX), -across_m(index / SIDE_PX)))
    }

    fn cover_where(&self, is_within: impl Fn(DVec2) -> bool) -> f64 {
        let within = Self::points_m().zip(self.opacities()).filter(|&(point_m, _)| is_within(point_m));
        mean(&within.map(|(_, opacity)| opacity).collect::<Vec<_>>())
    }

    fn centroid_m(weights: &[f64]) -> DVec2 {
        Self::points_m().zip(weights).map(|(point_m, weight)| point_m * *weight).sum::<DVec2>()
            / weights.iter().sum::<f64>()
    }
}

fn mean_difference(a: &[f64], b: &[f64]) -> f64 {
    mean(&a.iter().zip(b).map(|(a, b)| (a - b).abs()).collect::<Vec<_>>())
}

#[test]
fn a_small_change_of_a_layers_number_is_a_small_change_of_its_clouds() {
    let with =
        |keys: &str| Plan::of(&format!("seed = 5; clouds = [{{ kind = 'cumulus', {keys} }}]")).opacities();
    let usual = with("");
    for keys in ["size_m = 951", "offset_m = [4, -3]", "streets = 0.005", "wind_from_deg = 270.05"] {
        let change = mean_difference(&with(keys), &usual);
        assert!(change > 0.0 && change < 0.02, "{keys}: {change}");
    }
    let slid = with("offset_m = [1000, 0]");
    for (slid, usual) in slid.chunks(SIDE_PX).zip(usual.chunks(SIDE_PX)) {
        assert!(mean_difference(&slid[5..], usual) < 0.02);
    }
    // A layer's own seed stands for the scene's.
    assert!(mean_difference(&with("seed = 6"), &usual) > 0.15);
    assert_eq!(Plan::of("seed = 9; clouds = [{ kind = 'cumulus', seed = 5 }]").opacities(), usual);
}

#[test]
fn streets_lie_along_the_wind() {
    let opacities = Plan::of("clouds = [{ kind = 'cumulus', streets = 1 }]").opacities();
    let likeness = |step: usize| correlation(&opacities[..opacities.len() - step], &opacities[step..]);
    let (along, across) = (likeness(7), likeness(7 * SIDE_PX));
    assert!(along > 0.3 && across < 0.0, "{along} {across}");
}

#[test]
fn the_sun_is_clear_hidden_or_at_an_edge_as_asked() {
    let clear_lux = light(&sun(25.0)).direct_normal_lux();
    for (word, shares) in [("clear", 0.95..1.01), ("hidden", 0.0..0.01), ("edge", 0.15..0.5)] {
        for seed in [21, 22] {
            let settings =
                format!("{}; seed = {seed}; weather = {{ cloud_cover = 0.45, sun = '{word}' }}", sun(25.0));
            let share = light(&settings).direct_normal_lux() / clear_lux;
            assert!(shares.contains(&share), "{word}, seed {seed}: {share}");
        }
    }
}

#[test]
fn the_slide_for_the_sun_holds_through_a_sequence() {
    let weather = "weather = { cloud_cover = 0.45, sun = 'edge' }";
    let beam_lux = |interval: &str| {
        let settings =
            format!("{}; {weather}; sequence = {{ frames = 2, interval = '{interval}' }}", sun(25.0));
        let wanted = crate::render::Wanted { light: true, ..Default::default() };
        render(&crate::frame::Timeline::new(scene(&settings)), 2, wanted).light.unwrap().direct_normal_lux()
    };
    let first_lux = light(&format!("{}; {weather}", sun(25.0))).direct_normal_lux();
    assert_near(beam_lux("1ms"), first_lux, 0.02);
    // The edge drifts on, and is not found again for each frame.
    assert!((beam_lux("5m") / first_lux - 1.0).abs() > 0.5);
}

#[test]
fn a_placed_cloud_has_its_place_its_width_its_shadow_and_its_drift() {
    // The second is far out of view.
    let placed = "placed_clouds = [{ kind = 'cumulus', azimuth_deg = 135, distance_m = 2000, width_m = 2400 }, \
        { kind = 'cumulus', center_m = [90000, 0] }]";
    let plan = Plan::of(placed);
    let (opacities, center_m) = (plan.opacities(), DVec2::new(1414.0, -1414.0));
    assert!(Plan::centroid_m(&opacities).distance(center_m) < 300.0);
    assert_near(2.0 * SIDE_M * (mean(&opacities) / std::f64::consts::PI).sqrt(), 2400.0, 0.2);

    let lit = plan.0.luminances()[0];
    let shade: Vec<f64> = plan.0.luminances().iter().map(|&seen| f64::from(seen < 0.6 * lit)).collect();
    let cast_m = Plan::centroid_m(&shade) - center_m;
    assert!(cast_m.x.abs() < 400.0 && (-2600.0..-1400.0).contains(&cast_m.y), "{cast_m}");

    let later = Plan::of(&format!("{placed}; weather.wind_speed_m_s = 20; {}", after(100))).opacities();
    assert!(Plan::centroid_m(&later).distance(center_m + 2000.0 * DVec2::X) < 300.0);
    assert!(mean_difference(&later[10..], &opacities) > 1e-3, "it does not evolve");
}

#[test]
fn placed_clouds_hide_each_other_in_any_order_of_the_file() {
    let clouds = [[0, 0, 3000, 1000], [300, 0, 1500, 1500], [0, 500, 2000, 4000]].map(|[east, north, width, base]| {
        format!("{{ kind = 'cumulus', seed = 1, center_m = [{east}, {north}], width_m = {width}, base_m = {base} }}")
    });
    let seen = |order: [usize; 3]| {
        Plan::of(&format!("placed_clouds = [{}]", order.map(|index| &*clouds[index]).join(",")))
            .0
            .luminances()
    };
    let first = seen([0, 1, 2]);
    assert!(mean_difference(&first, &seen([2, 0, 1])) < 1e-4 * mean(&first));
}

#[test]
fn a_map_a_front_and_a_clearing_say_where_a_layer_is_and_drift_with_it() {
    let folder = Folder::with("");
    let path = folder.path("cover.png");
    GrayImage::from_fn(16, 16, |_, y| Luma([if y < 10 { 255 } else { 0 }])).save(&path).unwrap();
    let settings = format!(
        "clouds = [{{ kind = 'stratocumulus', cover = 1, wind_speed_m_s = 20, \
            front = {{ distance_m = -2500, width_m = 500 }}, map = {{ file = {path:?}, size_m = [20000, 16000] }} }}]; \
        placed_clouds = [{{ kind = 'clearing', center_m = [-3000, 3000], width_m = 4000 }}]"
    );
    for seconds in [0, 100] {
        let plan = Plan::of(&format!("{settings}; {}", after(seconds)));
        let cover = |is_within: &dyn Fn(DVec2) -> bool| {
            plan.cover_where(|point_m| is_within(point_m - 20.0 * seconds as f64 * DVec2::X))
        };
        let hole_m = DVec2::new(-3000.0, 3000.0);
        assert!(cover(&|at| at.x < 1300.0 && at.y > -600.0 && at.distance(hole_m) > 3200.0) > 0.9);
        assert!(cover(&|at| at.y < -3400.0 || at.x > 3700.0) < 0.01);
        assert!(cover(&|at| at.distance(hole_m) < 900.0) < 0.01);
    }
}

#[test]
fn a_far_front_leaves_the_exposure_of_a_clear_sky() {
    let lux = |clouds: &str| {
        let timeline = crate::frame::Timeline::new(scene(&format!("{}; {clouds}", sun(40.0))));
        timeline.frame(1).exposure.illuminance_lux
    };
    let with_front = |distance_m: i32| {
        lux(&format!("clouds = [{{ kind = 'nimbostratus', front = {{ distance_m = {distance_m} }} }}]"))
    };
    assert_near(with_front(30_000), lux(""), 0.01);
    assert_near(with_front(-30_000), lux("clouds = [{ kind = 'nimbostratus' }]"), 0.01);
}

#[test]
fn a_bearing_counts_from_the_camera_of_the_first_frame() {
    let script = scene(
        "camera.position_m = [100, 0, 2]; sequence.frames = 3; \
        placed_clouds = [{ kind = 'cumulus', azimuth_deg = 0, distance_m = 500 }]; \
        keyframe = [{ frame = 3, camera.position_m = [900, 0, 2] }]",
    );
    assert!(script.scene(3).clouds.placed[0].center_m.abs_diff_eq(DVec2::new(100.0, 500.0), 1e-9));
}

#[test]
fn what_cannot_be_directed_is_refused_with_its_cause() {
    let folder = Folder::with("");
    folder.write("words.png", "not a picture");
    GrayImage::new(8193, 1).save(folder.path("wide.png")).unwrap();
    let map = |name: &str| {
        format!("clouds = [{{ kind = 'stratus', map = {{ file = '{name}', size_m = [900, 900] }} }}]")
    };
    let placed = |keys: &str| format!("placed_clouds = [{{ {keys} }}]");
    for (text, cause) in [
        (map("missing.png"), "missing.png"),
        (map("words.png"), "PNG or JPEG"),
        (map("wide.png"), "8192 pixels on a side"),
        (placed("width_m = 900"), "either `kind` or `grid`"),
        (placed("kind = 'clearing', top_m = 900"), "a clearing has no `top_m`"),
        (placed("kind = 'contrail', species = 'uncinus'"), "contrail is never uncinus"),
        (placed("kind = 'cumulus', azimuth_deg = 9"), "needs `distance_m`"),
        (placed("kind = 'cumulus', center_m = [0, 0], distance_m = 9"), "not both"),
        (format!("placed_clouds = [{}]", "{ kind = 'cumulus' },".repeat(101)), "100 placed clouds"),
        ("weather = { cloud_cover = 1, sun = 'clear' }".into(), "no gap"),
        ("weather.sun = 'hidden'".into(), "thick enough"),
    ] {
        let error = Script::parse(&format!("{SCENE}{text}"), &folder.path("scene.toml"), &[]).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn every_map_is_an_input_of_its_frames() {
    let folder = Folder::with("");
    let text = format!(
        "{SCENE}clouds = [{{ kind = 'cirrus' }}, {{ kind = 'stratus', map = {{ file = 'a.png', size_m = [900, 900] }} }}]"
    );
    let [dark, light] = [0, 255].map(|grey| {
        GrayImage::from_pixel(2, 2, Luma([grey])).save(folder.path("a.png")).unwrap();
        Script::parse(&text, &folder.path("scene.toml"), &[]).unwrap()
    });
    assert_ne!(dark.fingerprint(1), light.fingerprint(1));
    assert!(dark.inputs().contains(&folder.path("a.png")));
}
