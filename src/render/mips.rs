//! Mip levels.

use super::shaders::base::HalveKernel;
use crate::gpu::{Recorder, Texture};

/// Fills each level of a stacked texture from the one before.
pub(super) fn make_mips(recorder: &mut Recorder, texture: &Texture) {
    for level in 1..texture.level_count() {
        let target = texture.level(level);
        recorder.run(
            target.size(),
            HalveKernel { mip_source: &texture.level(level - 1), mip_target_out: &target },
        );
    }
}
