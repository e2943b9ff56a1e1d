//! The shaders as Rust sees them. `build/` writes a module for each of their folders, which holds:
//!
//! - its structs, and those of its constants that are plain numbers;
//! - `Bindings`, the resources and switches that its files share with other kernels;
//! - a struct for each of its kernels, with a field for each folder's `Bindings` that it needs, and for each argument.

use crate::gpu::{Buffer, Inputs, Kernel, Program, Sampler, Texture, Unused};

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
