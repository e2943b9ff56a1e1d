//! From a file or values to the scene of each frame, by way of settings, keyframes and rows.

pub mod document;
pub mod fingerprint;
mod keyframes;
mod rows;
pub mod script;
mod steady;
