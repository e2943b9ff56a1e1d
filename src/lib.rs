//! A headless renderer of sky and water, in physical units.
//!
//! [`Script`](scene::Script) loads a scene, [`Timeline`](frame::Timeline) works out its frames,
//! [`Renderer`](render::Renderer) renders them, and [`Picture`](render::Picture) holds the pixels:
//!
#![doc = concat!("```\n", include_str!("../examples/pixels.rs"), "```")]
#![warn(missing_docs, unnameable_types)]
// These panic if their reader has gone.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod astro;
pub mod batch;
pub mod cli;
mod compare;
mod constants;
pub mod frame;
pub mod gpu;
mod light;
pub mod output;
mod random;
pub mod render;
pub mod scene;
mod table;
#[cfg(test)]
mod tests;
