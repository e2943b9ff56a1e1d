//! A cloud from a grid of extinction is where its keys say, and a bad file gets a clear error.

use npyz::{Order, WriterBuilder};

use super::support::*;
use crate::scene::Script;

fn npy<Value: npyz::AutoSerialize>(shape: &[u64], order: Order, values: Vec<Value>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let options = npyz::WriteOptions::new().default_dtype().shape(shape).order(order);
    let mut writer = options.writer(&mut bytes).begin_nd().unwrap();
    writer.extend(values).unwrap();
    writer.finish().unwrap();
    bytes
}

fn placed(folder: &Folder, bytes: Vec<u8>) -> String {
    folder.write("cloud.npy", bytes);
    let path = folder.path("cloud.npy");
    format!("placed_clouds = [{{ grid = {path:?}, size_m = [4000, 4000, 500], center_m = [1000, 0] }}]")
}

/// Optical depths from above, 500 m to a pixel.
fn depths(bytes: Vec<u8>) -> Vec<f64> {
    let folder = Folder::with("");
    let camera = "ground.albedo = 0.2; camera = { projection = 'orthographic', width_m = 8000, position_m = [0, 0, 5000] }";
    let seen = image(
        &format!("{}; {}; {camera}; output.layers = ['cloud']", sun(50.0), placed(&folder, bytes)),
        16,
        16,
    );
    seen.layers.iter().map(|layers| -f64::from(1.0 - layers[0]).ln()).collect()
}

#[test]
fn a_grid_has_its_optical_depth_where_it_is_placed() {
    // South-west, south-east, north-west and north-east.
    let seen = depths(npy(&[1, 2, 2], Order::C, vec![0.001_f32, 0.002, 0.003, 0.004]));
    for (column, row, depth) in [(6, 11, 0.5), (13, 11, 1.0), (6, 4, 1.5), (13, 4, 2.0)] {
        assert_near(seen[row * 16 + column], depth, 0.05);
    }
    assert_eq!([seen[8 * 16 + 4], seen[2 * 16 + 10]], [0.0; 2]);
    assert_eq!(seen, depths(npy(&[1, 2, 2], Order::Fortran, vec![0.001_f64, 0.003, 0.002, 0.004])));
}

#[test]
fn a_bad_grid_is_refused_with_its_cause() {
    let mut cut_short = npy(&[2, 2, 2], Order::C, vec![0.0_f32; 8]);
    cut_short.pop();
    for (bytes, cause) in [
        (b"not numbers".to_vec(), "not a .npy file"),
        (cut_short, "ends before"),
        (npy(&[2, 2], Order::C, vec![0.0_f32; 4]), "[up, north, east]"),
        (npy(&[1, 1, 3000], Order::C, vec![0.0_f32; 3000]), "2048 cells on a side"),
        (npy(&[1, 1, 1], Order::C, vec![1_i32]), "float32"),
        (npy(&[1, 1, 1], Order::C, vec![f32::NAN]), "holds NaN"),
        (npy(&[1, 1, 1], Order::C, vec![-0.5_f32]), "holds -0.5"),
    ] {
        let folder = Folder::with("");
        let text = format!("{SCENE}{}", placed(&folder, bytes));
        let error = Script::parse(&text, &folder.path("scene.toml"), &[]).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
