//! Tests from outside: through the real binary, and through what the library makes public.
//! They need an adapter, and fail without one.

mod batch;
mod command_line;
mod compare;
mod formats;
mod golden;
mod layers;
mod library;
#[cfg(unix)]
mod limits;
#[cfg(unix)]
mod manual;
mod near;
mod project;
mod still;
mod tables;
mod video;
