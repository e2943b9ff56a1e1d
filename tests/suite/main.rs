//! Tests from outside: through the library and through the real binary.
//! They need an adapter, and fail without one.

mod astronomy;
mod clouds;
mod command_line;
mod golden;
mod reference;
mod sky;
mod support;
mod water;
