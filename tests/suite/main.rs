//! Tests from outside: through the library and through the real binary.
//! They need an adapter, and fail without one.

mod animation;
mod any_scene;
mod astronomy;
mod batch;
mod cameras;
mod clouds;
mod command_line;
mod compare;
mod display;
mod eclipses;
mod garbled;
mod golden;
mod land;
#[cfg(unix)]
mod limits;
#[cfg(unix)]
mod manual;
mod night;
mod patches;
mod project;
mod reference;
mod sea;
mod sky;
mod support;
mod video;
mod water;
mod weather;
