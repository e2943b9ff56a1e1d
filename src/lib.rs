//! A headless renderer of sky and water, in physical units.
//!
//! Data flows one way, and no module imports one to its right:
//! [`astro`], [`light`] → [`scene`] → [`frame`] → [`render`] (on [`gpu`]) → [`output`] → [`batch`], [`compare`].

#![warn(missing_docs)]

pub mod astro;
pub mod batch;
pub mod compare;
pub mod frame;
pub mod gpu;
pub mod light;
pub mod output;
pub mod random;
pub mod render;
pub mod scene;
mod table;
