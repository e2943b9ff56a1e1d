//! Patches of water: their outlines, shores and currents.

use std::f64::consts::PI;

use super::support::*;

fn chart(water: &str, side_m: f64) -> Image {
    map(&format!("{}; {CALM}; ground.albedo = 0.06; water = [{water}]", sun(40.0)), side_m, 200)
}

#[test]
fn outlines_cover_their_areas() {
    for (outline, area_m2) in [
        ("center_m = [10, 5], radius_m = 20", PI * 400.0),
        ("center_m = [-10, 5], size_m = [30, 50]", 1500.0),
        ("polygon_m = [[0, 0], [0, 40], [20, 40], [20, 20], [40, 20], [40, 0]]", 1200.0),
        ("polygon_m = [[-20, -20], [30, 30], [30, -30], [-20, 20]]", 1300.0),
        ("path_m = [[-30, 0], [0, 0], [30, 0]], width_m = 10", 600.0 + PI * 25.0),
    ] {
        assert_near(chart(&format!("{{ {outline} }}"), 100.0).water_share() * 1e4, area_m2, 0.01);
    }
}

#[test]
fn the_order_of_patches_changes_nothing() {
    let (pool, lake) = (
        "{ kind = 'pool', center_m = [0, 9], radius_m = 4 }",
        "{ kind = 'lake', center_m = [2, 12], size_m = [9, 9] }",
    );
    let picture = |first: &str, second: &str| {
        image(&format!("{}; camera.altitude_deg = -10; water = [{first}, {second}]", sun(40.0)), 64, 36).rgb
    };
    assert!(picture(pool, lake) == picture(lake, pool));
}

#[test]
fn each_of_many_patches_is_drawn_at_its_level() {
    let pool = |index: i32| {
        let (east_m, north_m, level_m) =
            (6 * (index % 16) - 45, 6 * (index / 16) - 33, f64::from(index % 7) / 10.0);
        format!("{{ kind = 'pool', center_m = [{east_m}, {north_m}], size_m = [4, 4], level_m = {level_m} }}")
    };
    let pools: Vec<String> = (0..192).map(pool).collect();
    let [forward, backward] =
        [pools.clone(), pools.into_iter().rev().collect()].map(|pools| chart(&pools.join(","), 100.0));
    assert!(forward.rgb == backward.rgb);
    assert_near(forward.water_share() * 1e4, 192.0 * 16.0, 0.01);
    let highest_m = points_m(&forward, 100.0).iter().map(|point_m| point_m.z).fold(0.0, f64::max);
    assert!((highest_m - 0.6).abs() < 0.01, "{highest_m}");
}

#[test]
fn water_fades_in_between_three_millimetres_and_three_centimetres() {
    for (depth_m, share) in [(0.003, 0.0), (0.0165, 0.5), (0.03, 1.0)] {
        let found = chart(&format!("{{ radius_m = 50, depth_m = {depth_m} }}"), 10.0).water_share();
        assert!((found - share).abs() < 1e-3, "{depth_m}: {found}");
    }
}

#[test]
fn a_bed_shelves_from_the_shore_to_its_depth() {
    let water = "depth_m = 2, shelf_m = 20, bed_albedo = 0.5, absorption_per_m = 0.5, scattering_per_m = 0";
    let [lake, flat] =
        ["radius_m = 45,", ""].map(|outline| chart(&format!("{{ {outline} {water} }}"), 100.0).luminances());
    let along_radius = &lake[100 * 200 + 100..][..88];
    assert_near(along_radius[45], flat[100 * 200 + 145], 0.005);
    assert!(along_radius[52..].is_sorted() && along_radius[87] > 3.0 * along_radius[52]);
}

#[test]
fn full_foam_hides_the_bed() {
    let seen = |flow_m_s: f64, albedo: f64| {
        luminance(
            chart(&format!("{{ depth_m = 0.5, flow_m_s = [{flow_m_s}, 0], bed_albedo = {albedo} }}"), 20.0)
                .mean(),
        )
    };
    assert!(seen(1.3, 0.06) > 1.3 * seen(1.3, 0.02));
    assert_near(seen(1.7, 0.06), seen(1.7, 0.02), 0.01);
    assert!(seen(1.7, 0.02) > 10.0 * seen(1.3, 0.02));
}

/// Rows of a map, 10 cm to the pixel, some seconds into a sequence. The water is black and glitters.
fn ripples(water: &str, wind_m_s: f64, seconds: u64) -> Vec<f64> {
    let water = format!(
        "water = [{{ {water}, absorption_per_m = 9, scattering_per_m = 0 }}]; weather.wind_speed_m_s = {wind_m_s}"
    );
    map(&format!("{}; {water}; {}", sun(30.0), after(seconds)), 20.0, 200).luminances()
}

#[test]
fn a_current_carries_foam_unchanged_at_any_hour() {
    for (early, late) in [(0, 2), (63_067, 63_069)] {
        let [before, after] = [early, late].map(|seconds| ripples("flow_m_s = [1.5, 0]", 0.0, seconds));
        assert_eq!(shift(&before, &after, 40), 30);
        assert!(correlation(&before[..170], &after[30..200]) > 0.95);
    }
}

#[test]
fn a_river_carries_its_foam_round_a_bend_and_fastest_in_midstream() {
    // It comes from the south, turns, and crosses the map from east to west.
    let river = "path_m = [[40, -90], [40, 0], [-90, 0]], width_m = 18, flow_m_s = 1.5";
    let [before, after] = [32_400, 32_402].map(|seconds| ripples(river, 0.0, seconds));
    let moved = |rows: std::ops::Range<usize>| {
        shift(&before[200 * rows.start..200 * rows.end], &after[200 * rows.start..200 * rows.end], 40)
    };
    assert_eq!(moved(90..110), -30);
    assert!((-24..-5).contains(&moved(26..34)), "{}", moved(26..34));
}
