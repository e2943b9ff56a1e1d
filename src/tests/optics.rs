//! Haloes, coronas, glories, aurora, and the sun's green rim.

use glam::DVec3;

use super::support::*;

fn veil(crystals: &str) -> String {
    format!(
        "clouds = [{{ kind = 'cirrostratus', variation = 0, optical_depth = 0.2, crystals = {{ {crystals} }} }}]; output.quality = draft"
    )
}

/// A column of 64 pixels, each a tenth of a degree high, and the altitude of one of them.
fn column(
    settings: &str,
    altitude_deg: f64,
    azimuth_deg: f64,
) -> (Vec<DVec3>, impl Fn(usize) -> f64 + use<>) {
    let camera = format!(
        "camera.altitude_deg = {altitude_deg}; camera.azimuth_deg = {azimuth_deg}; camera.fov_deg = 0.1"
    );
    (image(&format!("{settings}; {camera}"), 1, 64).rgb, move |row| altitude_deg + (31.5 - row as f64) / 10.0)
}

fn brightest(pixels: &[DVec3], value: impl Fn(DVec3) -> f64) -> usize {
    (0..pixels.len()).max_by(|&a, &b| value(pixels[a]).total_cmp(&value(pixels[b]))).unwrap()
}

#[test]
fn tumbling_crystals_ring_the_sun_at_22_degrees_with_red_inside_and_keep_the_light() {
    let [smooth, rough] =
        ["random = 0.5", "random = 0.001"].map(|crystals| format!("{}; {}", sun(30.0), veil(crystals)));
    let (pixels, altitude_deg) = column(&smooth, 53.0, 0.0);
    let [red_deg, blue_deg] =
        [0, 2].map(|channel| altitude_deg(brightest(&pixels, |rgb| rgb[channel])) - 30.0);
    // The least deviations of a 60° prism are 21.7° and 22.3°, and the sun is half a degree wide.
    assert!(
        (21.9..22.6).contains(&red_deg) && (0.3..1.0).contains(&(blue_deg - red_deg)),
        "{red_deg} {blue_deg}"
    );
    assert_near(light(&smooth).diffuse_horizontal_lux, light(&rough).diffuse_horizontal_lux, 0.04);
}

#[test]
fn plates_give_parhelia_a_circumzenithal_arc_and_columns_a_tangent_arc() {
    const ICE_INDEX: f64 = 1.311;
    let plates = format!("{}; {}", sun(20.0), veil("random = 0, plates = 0.5"));
    let (pixels, altitude_deg) = column(&plates, 20.0, 25.3);
    let peak = brightest(&pixels, luminance);
    assert!((altitude_deg(peak) - 20.0).abs() < 0.6 && luminance(pixels[peak]) > 3.0 * luminance(pixels[0]));
    let arc_deg = (ICE_INDEX.powi(2) - 20_f64.to_radians().cos().powi(2)).sqrt().asin().to_degrees();
    let (pixels, altitude_deg) = column(&plates, arc_deg, 0.0);
    assert!((altitude_deg(brightest(&pixels, luminance)) - arc_deg).abs() < 0.8);
    let columns = format!("{}; {}", sun(20.0), veil("random = 0, columns = 0.5"));
    let (pixels, altitude_deg) = column(&columns, 42.0, 0.0);
    assert!((altitude_deg(brightest(&pixels, luminance)) - 42.4).abs() < 0.6);
}

#[test]
fn even_droplets_give_a_corona_and_a_glory_with_red_outside() {
    let slab = |depth: f64| {
        format!(
            "{}; clouds = [{{ kind = 'stratus', variation = 0, optical_depth = {depth} }}]; output.quality = draft",
            sun(40.0)
        )
    };
    // Droplets of 7.5 µm radius have their first bright ring at 3.4° in green, and the glory's at about 2°.
    let (corona, altitude_deg) = column(&slab(0.2), 45.6, 0.0);
    let bluest = brightest(&corona, |rgb| rgb.z / luminance(rgb));
    // Inside the ring lies the aureole's own red rim.
    let reddest = brightest(&corona[..bluest], |rgb| rgb.x / luminance(rgb));
    let [red_deg, blue_deg] = [reddest, bluest].map(|row| altitude_deg(row) - 40.0);
    assert!((3.8..5.2).contains(&red_deg) && (2.4..3.3).contains(&blue_deg), "{red_deg} {blue_deg}");
    let (glory, altitude_deg) =
        column(&format!("{}; camera.position_m = [0, 0, 2000]", slab(2.0)), -35.6, 180.0);
    let [red_deg, blue_deg] =
        [0, 2].map(|channel| altitude_deg(brightest(&glory, |rgb| rgb[channel])) + 40.0);
    assert!((1.9..2.8).contains(&red_deg) && blue_deg < red_deg - 0.3, "{red_deg} {blue_deg}");
}

#[test]
fn an_aurora_has_its_rayleighs_stands_toward_the_pole_and_is_red_above_green() {
    let added = |aurora: &str, more: &str, altitude_deg: f64, azimuth_deg: f64| {
        let dark = format!("sky = {{ stars = false, planets = false }}; {more}");
        looking(&format!("{dark}; sky.aurora = {{ {aurora} }}"), altitude_deg, azimuth_deg)
            - looking(&dark, altitude_deg, azimuth_deg)
    };
    // From above the air, 100 kR of the green line is 0.0193 cd/m². Nitrogen adds a little.
    let sheet = added("form = 'diffuse', red_share = 0", "camera.position_m = [0, 0, 60000]", 90.0, 0.0);
    assert_near(luminance(sheet), 0.0193, 0.04);
    let south = |altitude_deg, azimuth_deg| {
        added("form = 'arc', red_share = 2", "location.latitude = -60", altitude_deg, azimuth_deg)
    };
    let (low, high, behind) = (south(19.5, 180.0), south(32.0, 180.0), south(19.5, 0.0));
    assert!(low.y > 2.0 * low.x && high.x > high.y && low.y > 10.0 * behind.y, "{low} {high} {behind}");
}

#[test]
fn the_low_sun_has_a_green_rim_above_and_a_red_one_below() {
    let disc = image(
        &format!(
            "{}; atmosphere.aerosol_optical_depth = 0.1; camera = {{ track = 'sun', fov_deg = 0.05 }}",
            sun(1.0)
        ),
        40,
        440,
    );
    let lit: Vec<DVec3> =
        disc.rgb.iter().skip(20).step_by(40).copied().filter(|&rgb| luminance(rgb) > 2e5).collect();
    let greenness = |rgb: DVec3| rgb.y / rgb.x.max(1.0);
    let [top, middle, bottom] = [0, lit.len() / 2, lit.len() - 1].map(|row| greenness(lit[row]));
    assert!(top > 3.0 * middle && bottom < 0.4 * middle, "{top} {middle} {bottom}");
}

#[test]
fn a_town_is_brightest_toward_its_centre() {
    let toward = |azimuth_deg| {
        luminance(looking("sky = { bortle = 8, stars = false, town_azimuth_deg = 70 }", 5.0, azimuth_deg))
    };
    assert!(toward(70.0) > 2.0 * toward(250.0));
}
