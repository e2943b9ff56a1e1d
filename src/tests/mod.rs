//! Whole scenes, through the library. They need an adapter, and fail without one.

mod animation;
mod any_scene;
mod astronomy;
mod cameras;
mod cloud_grid;
mod clouds;
mod directing;
mod display;
mod eclipses;
mod garbled;
mod land;
#[path = "../../tests/suite/near.rs"]
mod near;
mod night;
mod optics;
mod patches;
mod reference;
mod sea;
mod sky;
mod storms;
mod support;
mod water;
mod weather;
