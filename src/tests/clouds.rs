//! Cloud hides the sky that its cover says, and passes the light that radiative transfer says.

use super::support::*;
use crate::scene::CloudKind;

const DRAFT: &str = "output.quality = draft";

#[test]
fn overcast_hides_the_sun_and_the_stars_and_passes_a_quarter_of_the_light() {
    let overcast = format!("{}; weather.cloud_cover = 1; {DRAFT}", sun(45.0));
    assert_eq!(light(&overcast).direct_normal_lux(), 0.0);
    assert_near(
        panorama(&overcast, 32).horizontal_lux() / panorama(&sun(45.0), 32).horizontal_lux(),
        0.25,
        0.25,
    );
    let card = |settings: &str| looking(&format!("{settings}; ground.albedo = 0.1"), -45.0, 0.0).y;
    assert_near(card(&overcast) / card(&sun(45.0)), 0.25, 0.25);
    let night = |cover: u32| {
        let upward = "camera = { altitude_deg = 90, fov_deg = 40 }";
        image(&format!("{upward}; weather.cloud_cover = {cover}; {DRAFT}"), 96, 96)
    };
    let sharpest =
        |cover| night(cover).luminances().chunks(2).map(|pair| pair[1] / pair[0]).fold(0.0, f64::max);
    assert!(sharpest(0) > 10.0 && sharpest(1) < 1.5);
}

fn slab(optical_depth: f64) -> String {
    let layer = format!(
        "kind = 'stratus', variation = 0, base_m = 1000, top_m = 2000, optical_depth = {optical_depth}"
    );
    format!("atmosphere.aerosol_asymmetry = 0.7; clouds = [{{ {layer} }}]; {DRAFT}")
}

#[test]
fn uniform_slabs_pass_what_discrete_ordinates_say() {
    // The sun's altitude and the optical depth; then DISORT's lux on the ground and zenith luminance.
    for (sun_deg, optical_depth, lux, zenith_cd_m2) in
        [(60.0, 10.0, 59_649.0, 23_791.0), (30.0, 20.0, 17_038.0, 6759.0), (30.0, 50.0, 8674.0, 3442.0)]
    {
        let sky = panorama(&format!("{}; {}", sun(sun_deg), slab(optical_depth)), 32);
        assert_near(sky.horizontal_lux(), lux, 0.1);
        assert_near(luminance(sky.rgb[16]), zenith_cd_m2, 0.15);
    }
}

#[test]
fn a_thin_slab_has_its_optical_depth() {
    let beam = |clouds: &str| light(&format!("{}; {clouds}", sun(30.0))).direct_normal_lux();
    assert_near(beam(&slab(1.0)) / beam("atmosphere.aerosol_asymmetry = 0.7"), (-2.0_f64).exp(), 0.02);
}

#[test]
fn cover_is_the_share_of_the_sky_that_is_hidden() {
    for (kind, cover) in [("cumulus", 0.3), ("altocumulus", 0.6), ("stratocumulus", 0.8)] {
        let hidden_share = |seed: u32| {
            let sky = panorama(
                &format!(
                    "{}; seed = {seed}; clouds = [{{ kind = '{kind}', cover = {cover} }}]; output.layers = ['cloud']; {DRAFT}",
                    sun(45.0)
                ),
                36,
            );
            let high = || sky.layers.iter().zip(sky.sphere()).filter(|(_, (_, sine))| *sine > 0.342);
            high().map(|(layers, (area_sr, _))| f64::from(layers[0] > 0.5) * area_sr).sum::<f64>()
                / high().map(|(_, (area_sr, _))| area_sr).sum::<f64>()
        };
        // One seed's share scatters by up to 0.2.
        let mean = (0..40).map(hidden_share).sum::<f64>() / 40.0;
        assert!((mean - cover).abs() < 0.1, "{kind}: {mean}");
    }
}

/// Cloud opacity straight down on 8 km of broken cumulus, 100 m to a pixel.
fn from_above(settings: &str) -> Vec<f32> {
    let camera = "camera = { position_m = [0, 0, 4000], altitude_deg = -90, azimuth_deg = 0, fov_deg = 90 }";
    let scene = format!(
        "{}; weather.cloud_cover = 0.5; {camera}; output.layers = ['cloud']; {DRAFT}; {settings}",
        sun(45.0)
    );
    image(&scene, 80, 80).layers.iter().map(|layers| layers[0]).collect()
}

fn change(before: &[f32], after: &[f32]) -> f32 {
    before.iter().zip(after).map(|(a, b)| (a - b).abs()).sum::<f32>() / before.len() as f32
}

#[test]
fn clouds_drift_with_the_wind() {
    let windy = |settings: &str| from_above(&format!("weather.wind_speed_m_s = 40; {settings}"));
    let (start, later) = (windy(""), after(10));
    assert!(change(&start, &windy(&later)) > 0.15);
    assert!(change(&start, &windy(&format!("{later}; camera.position_m = [400, 0, 4000]"))) < 0.03);
}

#[test]
fn clouds_change_over_minutes_and_never_at_once_in_any_year() {
    for year in [2026, 2399] {
        let at = |seconds| from_above(&format!("{CALM}; date = {year}-01-18T00:00:00Z; {}", after(seconds)));
        let start = at(0);
        assert!((1e-5..0.01).contains(&change(&start, &at(1))), "{year}");
        assert!(change(&start, &at(1200)) > 0.2, "{year}");
    }
}

#[test]
fn a_little_more_cover_is_a_little_more_cloud() {
    let [less, more] = [0.5, 0.51].map(|cover| from_above(&format!("weather.cloud_cover = {cover}")));
    assert!(more.iter().sum::<f32>() > less.iter().sum() && change(&less, &more) < 0.03);
}

#[test]
fn high_cloud_is_still_pink_when_low_cloud_has_turned_blue() {
    let redness = |base_m: u32| {
        let veil = format!(
            "clouds = [{{ kind = 'stratus', cover = 0.5, base_m = {base_m}, optical_depth = 2 }}]; {DRAFT}"
        );
        let picture = image(
            &format!(
                "{}; {veil}; camera = {{ altitude_deg = 50, azimuth_deg = 90, fov_deg = 80 }}",
                sun(-2.0)
            ),
            32,
            32,
        );
        picture.rgb.iter().map(|rgb| rgb.x / rgb.z).fold(0.0, f64::max)
    };
    assert!(redness(9000) > 1.5 && redness(500) < 1.0);
}

#[test]
fn a_high_layer_shades_a_low_one() {
    let top_of_low_layer = |others: &str| {
        let layers = format!("clouds = [{{ kind = 'stratus', variation = 0 }}, {others}]; {DRAFT}");
        luminance(looking(&format!("{}; {layers}; camera.position_m = [0, 0, 1500]", sun(50.0)), -90.0, 0.0))
    };
    // Two-stream slabs of depths 40 and 20, with the light that passes back and forth between them.
    assert_near(
        top_of_low_layer("{ kind = 'stratus', variation = 0, base_m = 3000, optical_depth = 40 }")
            / top_of_low_layer(""),
        0.45,
        0.2,
    );
}

#[test]
fn rays_skip_through_no_clouds_edge() {
    let view =
        "weather.cloud_cover = 0.4; camera = { altitude_deg = 25, fov_deg = 8 }; output.layers = ['cloud']";
    let seen =
        (0..6).flat_map(|seed| image(&format!("{}; {view}; seed = {seed}", sun(40.0)), 192, 16).layers);
    let opacities: Vec<f32> = seen.map(|layers| layers[0]).collect();
    assert!(opacities.iter().filter(|opacity| (0.1..0.9).contains(*opacity)).count() > 500);
    let holes = opacities.chunks(192).flat_map(|row| row.windows(3));
    assert_eq!(holes.filter(|three| three[0].min(three[2]) - three[1] > 0.4).count(), 0);
}

#[test]
fn far_cloudlets_are_averaged_over_their_pixels() {
    let grain = |quality: &str| {
        let far = "clouds = [{ kind = 'altocumulus' }]; camera = { altitude_deg = 12, fov_deg = 20 }; output.layers = ['cloud']";
        let seen = image(&format!("{}; {far}; output.quality = {quality}", sun(40.0)), 48, 24);
        seen.layers.windows(2).map(|pair| f64::from(pair[0][0] - pair[1][0]).abs()).sum::<f64>()
    };
    assert!(grain("standard") < 0.75 * grain("draft"));
}

#[test]
fn the_faintest_wisp_adds_little_to_a_towns_sky() {
    let town = "sky = { bortle = 8, stars = false }; clouds = [{ kind = 'stratocumulus', cover = 0.6 }]; output.layers = ['cloud']";
    let seen = image(&format!("{town}; camera = {{ altitude_deg = 50, fov_deg = 60 }}"), 160, 90);
    let (lights, is_wisp) = (seen.luminances(), |opacity: f32| (0.005..0.02).contains(&opacity));
    let edges = (1..lights.len()).filter(|&at| seen.layers[at - 1][0] < 0.003 && is_wisp(seen.layers[at][0]));
    let steps: Vec<f64> = edges.map(|at| lights[at] / lights[at - 1]).collect();
    assert!(steps.len() > 10 && super::support::mean(&steps) < 1.1, "{steps:?}");
}

#[test]
fn every_genus_and_species_makes_cloud() {
    let genera = "cumulus stratocumulus stratus altocumulus cirrus cumulonimbus nimbostratus altostratus cirrostratus cirrocumulus";
    for kind in genera.split(' ').map(|word| CloudKind::try_from(word.to_owned()).unwrap()) {
        let named = kind.species().iter().map(|species| format!("species = '{}',", species.word()));
        for species in named.chain([String::new()]) {
            let layer = format!("{{ {species} kind = '{}', cover = 0.5, optical_depth = 10 }}", kind.word());
            let camera =
                "camera = { projection = 'orthographic', width_m = 100000, position_m = [0, 0, 12000] }";
            let seen = image(
                &format!("{}; clouds = [{layer}]; {camera}; output.layers = ['cloud']; {DRAFT}", sun(50.0)),
                24,
                24,
            );
            let hidden = seen.layers.iter().filter(|layers| layers[0] > 0.5).count() as f64 / 576.0;
            assert!((0.2..0.7).contains(&hidden), "{layer}: {hidden}");
        }
    }
}

#[test]
fn the_lamp_behind_a_clouds_edge_is_the_same_for_any_size_of_map() {
    let field = |seed: u32| {
        format!("{}; weather.cloud_cover = 0.45; seed = {seed}; camera.projection = equirect", sun(20.0))
    };
    let lamp = |seed: u32, width: u32| {
        light(&format!("{}; output.width = {width}; output.height = {}", field(seed), width / 2))
            .direct_normal_lux()
    };
    let seed = (0..40).find(|&seed| (5000.0..45_000.0).contains(&lamp(seed, 64))).unwrap();
    assert_near(lamp(seed, 8192), lamp(seed, 64), 1e-4);
}

#[test]
fn thick_fog_under_cloud_has_no_horizon() {
    let fog = "weather.metar = '27003KT 0100 FG VV001'; water = [{}]; camera = { altitude_deg = 0, fov_deg = 1, position_m = [0, 0, 6] }";
    let rows = image(&format!("{}; {fog}", sun(40.0)), 8, 8).luminances();
    for row in 1..8 {
        assert_near(rows[8 * row], rows[8 * (row - 1)], 0.02);
    }
}
