//! Spectra, colour, the optics of air and water, illuminance and exposure. Pure.

pub mod air;
pub mod aurora;
pub mod color_space;
pub mod eclipse;
pub mod exposure;
pub mod night;
pub mod phase;
pub mod precipitation;
pub mod quick_sky;
pub mod rainbow;
pub mod refraction;
pub mod slab;
pub mod sources;
pub mod spectrum;
pub mod srgb;
pub mod water;
