//! Links each kernel in `shaders/` into plain WGSL, and writes the Rust types through which the host runs it.
//! docs/architecture.md says what is generated.

#[path = "../src/gpu/blocks.rs"]
mod blocks;
mod link;
mod rust;
mod sources;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use wesl::syntax;

type Built<Value> = Result<Value, Box<dyn Error>>;

/// The modules of the shaders, and their shared constants.
fn generate() -> Built<[String; 2]> {
    let sources = sources::Sources::read(Path::new("shaders"))?;
    let kernels = sources.kernels.iter().map(|name| link::link(name)).collect::<Built<Vec<_>>>()?;
    rust::modules(&sources, &kernels)
}

fn main() -> Built<()> {
    println!("cargo::rerun-if-changed=shaders");
    let [shaders, constants] =
        generate().inspect_err(|error| eprintln!("{error}")).map_err(|_| "the shaders have an error")?;
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("shaders.rs"), shaders)?;
    Ok(fs::write(folder.join("constants.rs"), constants)?)
}
