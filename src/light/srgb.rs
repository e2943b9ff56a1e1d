//! The sRGB transfer function (IEC 61966-2-1), for pictures that are read back from files.

use std::sync::LazyLock;

use glam::Vec3;

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|code| match code as f32 / 255.0 {
        signal if signal <= 0.04045 => signal / 12.92,
        signal => ((signal + 0.055) / 1.055).powf(2.4),
    })
});

/// Linear light, in which white is 1.
pub fn decode(codes: [u8; 3]) -> Vec3 {
    codes.map(|code| LINEAR[usize::from(code)]).into()
}

/// The nearest codes.
pub fn encode(linear: Vec3) -> [u8; 3] {
    let signal =
        |value: f32| if value <= 0.003_130_8 { 12.92 * value } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
    linear.to_array().map(|value| (255.0 * signal(value)).round() as u8)
}
