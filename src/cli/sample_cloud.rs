//! `elements sample-cloud`, which `benches/fit_cloud_light.py` runs. It is hidden from users.

use super::adapter_args::AdapterArgs;
use super::scene_args::SceneArgs;
use super::{Failure, print};
use crate::render::Renderer;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    adapter: AdapterArgs,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (timeline, frames) = args.scene.load()?;
    let mut renderer = Renderer::new(args.adapter.open()?);
    for number in frames {
        let frame = timeline.try_frame(number)?;
        if frame.world.clouds.layers.len() != 1 {
            return Err(Failure::Usage("the scene must have one layer of cloud".into()));
        }
        print(bytemuck::cast_slice::<_, u8>(renderer.sample_cloud(&frame)?.texels()))?;
    }
    Ok(())
}
