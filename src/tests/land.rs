//! Heightmaps: where they lie, what they hide and shade, and how they flood.

use std::f64::consts::PI;
use std::fs::File;
use std::path::Path;

use glam::DVec2;
use tempfile::TempDir;
use tiff::encoder::{TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

use super::support::*;
use crate::scene::Script;

const SIDE: u32 = 100;
const GEOGRAPHIC: [u16; 8] = [1024, 0, 1, 2, 2048, 0, 1, 4326];

/// The middle of each cell, from -0.5 to 0.5 east and north.
fn cells() -> impl Iterator<Item = DVec2> {
    (0..SIDE * SIDE).map(|index| {
        (DVec2::new((index % SIDE).into(), (SIDE - 1 - index / SIDE).into()) + 0.5) / f64::from(SIDE) - 0.5
    })
}

/// A square kilometre whose heights, from 0 to 500 m, are a function of metres east and north.
fn png_ground(folder: &TempDir, height_m: impl Fn(DVec2) -> f64) -> String {
    let path = folder.path().join("land.png");
    let mut encoder = png::Encoder::new(File::create(&path).unwrap(), SIDE, SIDE);
    encoder.set_depth(png::BitDepth::Sixteen);
    let codes =
        cells().flat_map(|cell| ((height_m(cell * 1000.0) / 500.0 * 65_535.0).round() as u16).to_be_bytes());
    encoder.write_header().unwrap().write_image_data(&codes.collect::<Vec<_>>()).unwrap();
    format!(
        "ground = {{ heightmap = {path:?}, size_m = [1000, 1000], height_range_m = [0, 500], albedo = 0.2 }}"
    )
}

fn write_geotiff(path: &Path, keys: &[u16], centre: DVec2, size: DVec2, value: impl Fn(DVec2) -> f64) {
    let mut encoder = TiffEncoder::new(File::create(path).unwrap()).unwrap();
    let mut image = encoder.new_image::<Gray32Float>(SIDE, SIDE).unwrap();
    let (corner, cell) = (centre + size * DVec2::new(-0.5, 0.5), size / f64::from(SIDE));
    let tags = image.encoder();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &[&[1, 1, 0, keys.len() as u16 / 4], keys].concat()[..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner.x, corner.y, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelPixelScaleTag, &[cell.x, cell.y, 0.0][..]).unwrap();
    tags.write_tag(Tag::GdalNodata, "-9999").unwrap();
    image.write_data(&cells().map(|cell| value(cell) as f32).collect::<Vec<_>>()).unwrap();
}

/// A ridge 100 m high and 200 m wide that runs east, 200 m north of the origin.
fn ridge_m(point_m: DVec2) -> f64 {
    (100.0 - (point_m.y - 205.0).abs()).max(0.0)
}

#[test]
fn a_geotiff_is_placed_by_its_tags() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("land.tif");
    // Each grid's middle is 46.5 N, 11 E. In UTM zone 32, the grid's north is 1.451 degrees east of true north.
    let utm = [1024, 0, 1, 1, 3072, 0, 1, 32632];
    for (keys, centre, size, turn_deg) in [
        (GEOGRAPHIC, [11.0, 46.5], [1000.0 / 76_762.0, 1000.0 / 111_161.0], 0.0),
        (utm, [653_462.19, 5_151_546.61], [999.9, 999.9], -1.451_f64),
    ] {
        let bowl_m = |cell: DVec2| 300.0 * cell.x + 500.0 * cell.y * cell.y;
        let has_void = |cell: DVec2| cell.distance(DVec2::new(0.2, 0.0)) < 0.012;
        write_geotiff(&path, &keys, centre.into(), size.into(), |cell| {
            if has_void(cell) { -9999.0 } else { 900.0 + bowl_m(cell) }
        });
        let place = "location = { latitude = 46.5, longitude = 11, elevation_m = 900 }";
        let seen = map(&format!("{place}; ground.heightmap = {path:?}"), 700.0, 64);
        for point_m in points_m(&seen, 700.0) {
            let cell = DVec2::from_angle(-turn_deg.to_radians()).rotate(point_m.truncate()) / 1000.0;
            let allowed_m = if cell.distance(DVec2::new(0.2, 0.0)) < 0.04 { 3.0 } else { 0.5 };
            assert!((point_m.z - bowl_m(cell)).abs() < allowed_m, "{keys:?}: {point_m} for {}", bowl_m(cell));
        }
    }
}

#[test]
fn a_geotiff_is_read_in_its_own_units() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("land.tif");
    let utm = [1024, 0, 1, 1, 3072, 0, 1, 32631];
    for (more_keys, centre, height_m) in [
        ([4096, 0, 1, 5703], 500_000.0, 1000.0),
        ([4096, 0, 1, 8052], 500_000.0, 304.8),
        ([4099, 0, 1, 9002], 500_000.0, 304.8),
        ([4096, 0, 1, 6357], 500_000.0, -1000.0),
        ([3076, 0, 1, 9002], 500_000.0 / 0.3048, 1000.0),
    ] {
        write_geotiff(
            &path,
            &[&utm[..], &more_keys].concat(),
            DVec2::new(centre, 0.0),
            DVec2::splat(900.0),
            |_| 1000.0,
        );
        let script = super::support::scene(&format!("location.longitude = 3; ground.heightmap = {path:?}"));
        let found_m = script.first().ground.terrain.as_ref().unwrap().height_m(DVec2::ZERO).unwrap();
        assert!((found_m - height_m).abs() < 0.01, "{more_keys:?}: {found_m}");
    }
}

fn height_m(settings: &str, point_m: DVec2) -> f64 {
    scene(settings).first().ground.terrain.as_ref().unwrap().height_m(point_m).unwrap()
}

#[test]
fn a_gap_is_bridged_however_it_is_marked() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("land.tif");
    let middle_m = |gap: f64, around_m: f64| {
        let value = |cell: DVec2| if cell.length() < 0.1 { gap } else { around_m };
        write_geotiff(&path, &GEOGRAPHIC, DVec2::ZERO, DVec2::splat(0.01), value);
        height_m(&format!("ground.heightmap = {path:?}"), DVec2::ZERO)
    };
    assert_eq!([-32768.0, -999.0, f32::MIN.into()].map(|gap| middle_m(gap, 700.0)), [700.0; 3]);
    assert_eq!(middle_m(-999.0, -990.0), -999.0, "among such depths it is one of them");

    assert_eq!(middle_m(0.0, 700.0), 0.0);
    let mask: Vec<u8> = cells().map(|cell| if cell.length() < 0.1 { 0 } else { 255 }).collect();
    let mut sidecar = TiffEncoder::new(File::create(folder.path().join("land.tif.msk")).unwrap()).unwrap();
    sidecar.write_image::<tiff::encoder::colortype::Gray8>(SIDE, SIDE, &mask).unwrap();
    assert_eq!(middle_m(0.0, 700.0), 700.0);
}

/// Made by GDAL: 40 by 40 cells, 700 m high, with ZSTD, and a hole of zeros that only its internal mask marks.
#[test]
fn a_zstd_grid_with_an_internal_mask_is_read() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/masked-zstd.tif");
    assert_eq!(height_m(&format!("ground.heightmap = {path:?}"), DVec2::ZERO), 700.0);
}

#[test]
fn an_srtm_tile_is_placed_by_its_name() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("s34w071.SRTMGL1.hgt");
    let node = |index: i16| if index == 5000 { i16::MIN } else { 10 * (index % 121) + index / 121 };
    std::fs::write(&path, (0..121 * 121).flat_map(|index| node(index).to_be_bytes()).collect::<Vec<u8>>())
        .unwrap();
    let settings =
        format!("location = {{ latitude = -33.25, longitude = -70.5 }}; ground.heightmap = {path:?}");
    assert_near(height_m(&settings, DVec2::ZERO), 600.0 + 30.0, 1e-4);
}

#[test]
fn a_grid_too_wide_for_a_texture_keeps_its_place() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("wide.png");
    let mut encoder = png::Encoder::new(File::create(&path).unwrap(), 10_812, 2);
    encoder.set_depth(png::BitDepth::Sixteen);
    let codes: Vec<u8> = (0..2 * 10_812_u16).flat_map(|index| (index % 10_812).to_be_bytes()).collect();
    encoder.write_header().unwrap().write_image_data(&codes).unwrap();
    let ground =
        format!("ground = {{ heightmap = {path:?}, size_m = [10812, 900], height_range_m = [0, 6553.5] }}");
    assert_near(height_m(&ground, DVec2::X * 4000.5), 940.6, 1e-5);
    assert!(image(&format!("{ground}; {}", sun(40.0)), 8, 8).mean().y > 100.0);
}

#[test]
fn weather_counts_from_the_ground_at_the_place() {
    let folder = TempDir::new().unwrap();
    let plateau = png_ground(&folder, |point_m| if point_m.x < -450.0 { 0.0 } else { 500.0 });
    let flat = "location.elevation_m = 500; ground.albedo = 0.2";
    for weather in ["metar = '9999 OVC003'", "metar = '0200 NSC'", "cloud_cover = 1"] {
        let [high, level] =
            [&plateau, flat].map(|ground| light(&format!("{ground}; {}; weather.{weather}", sun(60.0))));
        assert!((high.direct_normal_lux() - level.direct_normal_lux()).abs() < 1500.0, "{weather}");
        assert_near(high.diffuse_horizontal_lux, level.diffuse_horizontal_lux, 0.1);
    }
    assert_eq!(
        scene(&format!("{plateau}; clouds = [{{ kind = 'stratus' }}]")).first().clouds.layers[0].base_m,
        900.0
    );
}

#[test]
fn a_heightmap_that_cannot_be_used_says_why() {
    let folder = TempDir::new().unwrap();
    let grid = |name: &str, keys: &[u16], longitude_deg: f64, value: f64| {
        write_geotiff(
            &folder.path().join(name),
            keys,
            DVec2::new(longitude_deg, 0.0),
            DVec2::splat(0.01),
            |_| value,
        )
    };
    grid("custom.tif", &[1024, 0, 1, 1, 3072, 0, 1, 32767], 0.0, 0.0);
    grid("unknown.tif", &[1024, 0, 1, 1, 3072, 0, 1, 9], 0.0, 0.0);
    grid("far.tif", &GEOGRAPHIC, 40.0, 0.0);
    grid("untagged.tif", &GEOGRAPHIC, 0.0, -20000.0);
    std::fs::write(folder.path().join("N00E000.hgt"), [0; 1000]).unwrap();
    std::fs::write(folder.path().join("land.hgt"), [0; 18]).unwrap();
    grid("empty.tif", &GEOGRAPHIC, 0.0, -9999.0);
    std::fs::write(folder.path().join("text.tif"), "not a picture").unwrap();
    for (name, cause) in [
        ("custom.tif", "has no EPSG code"),
        ("unknown.tif", "EPSG:9, is not supported"),
        ("far.tif", "longitude 40.0000"),
        ("untagged.tif", "-20000, which is no height"),
        ("N00E000.hgt", "not a whole tile"),
        ("land.hgt", "placed by its name"),
        ("empty.tif", "having no data"),
        ("text.tif", "TIFF signature"),
        ("missing.tif", "missing.tif"),
        ("land.png", "needs `size_m"),
    ] {
        let scene = format!(
            "date = 2026-01-01T12:00:00Z\nlocation = {{ latitude = 0, longitude = 0 }}\nground.heightmap = '{name}'"
        );
        std::fs::write(folder.path().join("scene.toml"), scene).unwrap();
        let message = Script::load(&folder.path().join("scene.toml"), &[]).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_level_floods_the_ground_below_it_and_a_sea_goes_on_past_the_grid() {
    let folder = TempDir::new().unwrap();
    let ground = png_ground(&folder, |point_m| 50.0 + point_m.x / 10.0);
    for (water, is_wet) in [
        (
            "{ level_m = 60 }",
            (|east_m, north_m| !(100.0..=500.0).contains(&east_m) || north_m > 500.0) as fn(f64, f64) -> bool,
        ),
        ("{ level_m = 60, size_m = [800, 600] }", |east_m, north_m| {
            (-400.0..100.0).contains(&east_m) && north_m < 300.0
        }),
    ] {
        let seen = map(&format!("{CALM}; {ground}; water = [{water}]"), 1400.0, 100);
        let mut checked = 0;
        for (point_m, layers) in points_m(&seen, 1400.0).into_iter().zip(&seen.layers) {
            let around = [-20.0, 20.0].map(|step_m| is_wet(point_m.x + step_m, point_m.y.abs() + step_m));
            if around[0] == around[1]
                && (point_m.y.abs() - 500.0).abs() > 20.0
                && (point_m.y.abs() - 300.0).abs() > 20.0
            {
                assert_eq!(layers[2], f32::from(around[0]), "{water} at {point_m}");
                assert!(!around[0] || (point_m.z - 60.0).abs() < 0.15, "{point_m}");
                checked += 1;
            }
        }
        assert!(checked > 7000);
    }
    // On this slope, 3 mm and 3 cm of depth lie 3 cm and 30 cm from the water's edge.
    let edge = map(
        &format!("{CALM}; {ground}; water = [{{ level_m = 50.1 }}]; camera.position_m = [0, 0, 66]"),
        4.0,
        200,
    );
    assert!((4.0 * edge.water_share() - (2.0 + 1.0 - 0.165)).abs() < 0.05, "{}", edge.water_share());
}

#[test]
fn a_ridge_hides_the_sky_the_sun_and_the_stars() {
    let folder = TempDir::new().unwrap();
    let ground = png_ground(&folder, ridge_m);
    let skyline_deg = (98.0_f64 / 205.0).atan().to_degrees();
    let camera = format!(
        "camera = {{ altitude_deg = {skyline_deg}, azimuth_deg = 0, fov_deg = 2 }}; output.layers = ['sky']"
    );
    let sky = image(&format!("{ground}; {camera}"), 16, 16)
        .layers
        .iter()
        .map(|layer| f64::from(layer[1]))
        .collect::<Vec<_>>();
    assert_near(mean(&sky), 0.5, 0.05);

    let behind = format!("{ground}; {}", sun(20.0));
    assert!(
        light(&behind).direct_normal_lux() == 0.0
            && light(&format!("{ground}; {}", sun(30.0))).direct_normal_lux() > 5e4
    );
    assert!(luminance(looking(&behind, 20.0, 0.0)) < 2000.0);
    let at_night = image(
        &format!("{ground}; camera = {{ altitude_deg = 12, azimuth_deg = 0, fov_deg = 20 }}"),
        128,
        128,
    );
    assert!(at_night.contrast() < 0.2, "{}", at_night.contrast());
}

#[test]
fn a_ridge_casts_a_shadow_as_long_as_the_sun_is_low() {
    let folder = TempDir::new().unwrap();
    let settings =
        format!("{}; {}; atmosphere.aerosol_optical_depth = 0", png_ground(&folder, ridge_m), sun(15.0));
    let seen = map(&settings, 500.0, 100);
    let column: Vec<_> =
        points_m(&seen, 500.0).into_iter().zip(seen.luminances()).skip(50).step_by(100).collect();
    let (lit, shaded) = (column[99].1, column[50].1);
    let (edge_m, _) = column[50..].iter().find(|(_, seen)| *seen > (lit + shaded) / 2.0).unwrap();
    assert!(
        lit > 3.0 * shaded && (205.0 - edge_m.y - 100.0 / 15_f64.to_radians().tan()).abs() < 10.0,
        "{edge_m}"
    );
}

#[test]
fn calm_water_mirrors_the_land() {
    let folder = TempDir::new().unwrap();
    let ground = png_ground(&folder, ridge_m);
    let settings = format!(
        "{ground}; {CALM}; {BLACK}; water.1.level_m = 1; sun = {{ altitude_deg = 40, azimuth_deg = 180 }}"
    );
    assert_near(
        luminance(looking(&settings, -10.0, 0.0)) / luminance(looking(&settings, 10.0, 0.0)),
        0.348,
        0.03,
    );
}

#[test]
fn ground_with_texture_keeps_its_mean_albedo() {
    let settings = format!("{}; atmosphere.aerosol_optical_depth = 0", sun(60.0));
    let metered = light(&format!("{settings}; ground.albedo = 0.2"));
    let lux = metered.direct_normal_lux() * 60_f64.to_radians().sin() + metered.diffuse_horizontal_lux;
    let card = map(&format!("{settings}; ground.albedo = 0.2"), 5.0, 16);
    assert_near(luminance(card.mean()), 0.2 * lux / PI, 0.01);
    let wide = "camera = { position_m = [0, 0, 1500], altitude_deg = -90, fov_deg = 130 }";
    let [even, textured] = [false, true].map(|is_on| {
        image(&format!("{settings}; {wide}; ground = {{ albedo = 0.2, texture = {is_on} }}"), 128, 128)
    });
    assert_near(luminance(textured.mean()), luminance(even.mean()), 0.04);
    assert!(card.contrast() < 1e-3 && textured.contrast() > 0.08);
}

#[test]
fn a_mountain_shades_the_cloud_that_lies_against_it() {
    let folder = tempfile::tempdir().unwrap();
    let wall = png_ground(&folder, |point_m| if (point_m.y - 300.0).abs() < 60.0 { 500.0 } else { 0.0 });
    let slab = "clouds = [{ kind = 'stratus', variation = 0, base_m = 20, top_m = 100 }]";
    let seen = map(&format!("{}; {wall}; {slab}", sun(45.0)), 1000.0, 20).luminances();
    // The wall's shadow on the cloud's top reaches from 240 m north to 160 m south.
    let [shaded, lit] = [9, 18].map(|row| seen[row * 20 + 10]);
    assert!(shaded < 0.5 * lit && shaded > 0.05 * lit, "{shaded} {lit}");
}
