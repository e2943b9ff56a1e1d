//! Kinds of value that many keys and files share, and their checks.

mod choice;
mod clock;
pub mod cloud_layer;
pub mod date;
mod numbers;
pub mod outline;
mod section;
pub mod spot;
mod wind;
mod zone;

pub(crate) use choice::{choice, one_of, suggestion};
pub use clock::Clock;
pub use numbers::{Colour, Numbers};
pub use section::{Checked, Defaults, Problem, Section};
pub use wind::Wind;
pub use zone::Zone;

pub const FOOT_M: f64 = 0.3048;
/// Of any place on land.
pub const ELEVATIONS_M: std::ops::RangeInclusive<f64> = -500.0..=9000.0;
