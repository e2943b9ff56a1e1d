//! The arguments of every command that reads a scene.

use std::path::PathBuf;

use crate::batch::FrameRange;
use crate::frame::Timeline;
use crate::scene::{Script, Setting};

use super::Failure;

#[derive(clap::Args)]
pub struct SceneArgs {
    /// The scene, a TOML file
    pub scene: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// Only these frames, as in 7, 1-240 or 2,4,10-20x2
    #[arg(long, value_name = "RANGE")]
    frames: Option<FrameRange>,
}

#[derive(clap::Args)]
pub struct Overrides {
    /// Replace a value of the scene, as in weather.cloud_cover=0.5 or water.1.depth_m=2
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Setting>,
    /// The image's size in pixels, as in 1920x1080
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<(u32, u32)>,
    /// How much work goes into a frame: draft, standard, final or reference
    #[arg(long, value_name = "Q")]
    quality: Option<String>,
}

fn parse_size(text: &str) -> Result<(u32, u32), &'static str> {
    let sides = text.split_once(['x', 'X', '×']);
    let size =
        sides.and_then(|(width, height)| Some((width.trim().parse().ok()?, height.trim().parse().ok()?)));
    size.ok_or("expected a width and a height, as in 1920x1080")
}

/// Paths on the command line count from the present folder.
fn typed_here(settings: &[Setting]) -> Vec<Setting> {
    let here = std::env::current_dir().unwrap_or_default();
    settings.iter().map(|setting| setting.clone().with_paths_from(&here)).collect()
}

impl SceneArgs {
    /// With `more` over the other settings.
    pub fn script(&self, more: &[Setting]) -> Result<Script, Failure> {
        Ok(Script::load(&self.scene, &[self.overrides.settings(), typed_here(more)].concat())?)
    }

    /// The frame that was asked for, or else the first.
    pub fn one_frame(&self, script: &Script) -> Result<u32, String> {
        let asked =
            self.frames.as_ref().map(|range| range.frames(script.first().frame_count())).transpose()?;
        match asked.as_deref() {
            None => Ok(1),
            Some(&[number]) => Ok(number),
            Some(_) => Err("a wedge shows one frame, so `--frames` takes one number".into()),
        }
    }

    /// The scene, and the frames of it that were asked for.
    pub fn load(&self) -> Result<(Timeline, Vec<u32>), Failure> {
        let script = self.script(&[])?;
        let scene = script.first();
        for note in script.notes() {
            note!("{note}");
        }
        let frames = match &self.frames {
            Some(range) => range.frames(scene.frame_count()).map_err(Failure::Usage)?,
            None => (1..=scene.frame_count()).collect(),
        };
        Ok((Timeline::new(script), frames))
    }
}

impl Overrides {
    pub fn settings(&self) -> Vec<Setting> {
        let mut settings = typed_here(&self.set);
        if let Some((width, height)) = self.size {
            settings.extend([Setting::new("output.width", width), Setting::new("output.height", height)]);
        }
        settings.extend(self.quality.as_deref().map(|quality| Setting::new("output.quality", quality)));
        settings
    }
}
