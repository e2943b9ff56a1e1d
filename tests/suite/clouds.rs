//! Cloud hides the sky that its cover says, and passes the light that radiative transfer says.

use crate::support::*;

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
    assert_near(looking(&overcast, -45.0, 0.0).y / looking(&sun(45.0), -45.0, 0.0).y, 0.25, 0.25);
    let starlight = |cover: u32| {
        panorama(&format!("sky.airglow = false; weather.cloud_cover = {cover}; {DRAFT}"), 32).horizontal_lux()
    };
    assert!(starlight(1) < 0.01 * starlight(0));
}
