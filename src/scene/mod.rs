//! From a file or values to a [`Script`], which holds a checked [`Scene`] for each frame.

// Each of these imports only those above it.
mod values;

mod inputs;

mod keys;

mod timeline;

pub use keys::camera::Projection;
pub use keys::scene::Scene;
pub use timeline::document::{SceneError, Setting};
pub use timeline::script::Script;

pub(crate) use inputs::cloud_grid::CloudGrid;
pub(crate) use inputs::cloud_map::CloudMap;
pub(crate) use inputs::terrain::{Grid, Terrain};
pub(crate) use keys::atmosphere::AirChanges;
pub(crate) use keys::camera::{Camera, Target};
pub(crate) use keys::cloudscape::Cloudscape;
pub(crate) use keys::exposure::{Metering, SUNLIGHT_K, Sensor};
pub(crate) use keys::ground::Finish;
pub(crate) use keys::optics::{Calibration, Distortion, Field, LensModel};
pub(crate) use keys::output::{ColorSpace, ExrPrecision, ExrScale, Layer, Output, Overlay, Quality};
pub(crate) use keys::placed_clouds::{PlacedCloud, PlacedShape, grids};
pub(crate) use keys::scene::Media;
pub(crate) use keys::schema::{key_reference, schema};
pub(crate) use keys::sequence::{DEFAULT_FPS, FPS_RANGE, MAX_FRAMES, Sequence};
pub(crate) use keys::sky::{MoreStars, Sky};
pub(crate) use keys::water::Patch;
pub(crate) use keys::weather::SunCover;
#[cfg(test)]
pub(crate) use values::cloud_layer::CloudKind;
pub(crate) use values::cloud_layer::CloudLayer;
pub(crate) use values::date::local_day;
pub(crate) use values::outline::Outline;
pub(crate) use values::{Clock, Wind, Zone};

#[cfg(test)]
impl Scene {
    /// The first of [`Script::example`].
    pub(crate) fn example(extra: &str) -> Self {
        Script::example(extra).first().clone()
    }
}
