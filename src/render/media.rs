//! The thin media, as the shaders have them.

use super::layout::pack;
use super::shaders::media::Bindings;
use crate::frame::{TimeSample, World};

pub(super) fn prepare(world: &World, sample: &TimeSample) -> Bindings {
    let has_airglow = world.media.airglow_cd_m2.luminance() > 0.0 && sample.shows_night_sky();
    Bindings {
        airglow_cd_m2: pack(world.media.airglow_cd_m2),
        has_airglow,
        has_thin_media: has_airglow,
        has_scattering_media: false,
    }
}
