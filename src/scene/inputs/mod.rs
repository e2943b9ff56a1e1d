//! The files and reports that a scene names.

pub mod cloud_grid;
pub mod cloud_map;
pub mod daylight;
pub mod epw;
mod epw_text;
pub mod files;
pub mod metar;
mod metar_layers;
pub mod observed;
pub mod sheet;
pub mod sheet_dates;
pub mod star_catalog;
pub mod terrain;
pub mod text;
