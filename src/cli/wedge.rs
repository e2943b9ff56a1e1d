//! `elements render --wedge`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::batch::wedge::{Combination, Wedge, add_to_sheet, combinations, wedge_sheet};
use crate::frame::Timeline;
use crate::output::{FilePattern, Format, check_places};
use crate::render::Renderer;
use crate::scene::Setting;

use super::Failure;
use super::adapter_args::AdapterArgs;
use super::progress::Progress;
use super::scene_args::SceneArgs;

fn sheet_path(scene: &Path, outputs: &[PathBuf]) -> Result<PathBuf, String> {
    let file = match outputs {
        [] => FilePattern::plain_png(&format!(
            "{}-wedge",
            scene.file_stem().unwrap_or_default().to_string_lossy()
        )),
        [name, ..] => FilePattern::new(Path::new(""), name)?,
    };
    if outputs.len() > 1 || file.format != Format::Png || file.is_numbered() {
        return Err("a wedge is one sheet, so it takes one .png file with no frame number".into());
    }
    Ok(file.path(1))
}

pub fn run(
    scene: &SceneArgs,
    wedges: &[Wedge],
    outputs: &[PathBuf],
    adapter: &AdapterArgs,
) -> Result<(), Failure> {
    let path = sheet_path(&scene.scene, outputs).map_err(Failure::Usage)?;
    let combinations = combinations(wedges).map_err(Failure::Usage)?;
    // All are checked before any is rendered. They are not kept, as each may hold a heightmap.
    let (mut sizes, mut notes) = (Vec::new(), Vec::new());
    for Combination { settings, .. } in &combinations {
        let script = scene.script(settings)?;
        check_places([path.clone()].into_iter(), &script.inputs()).map_err(Failure::Usage)?;
        scene.one_frame(&script).map_err(Failure::Usage)?;
        sizes.push(script.first().output.size);
        notes.extend_from_slice(script.notes());
    }
    notes.sort();
    notes.dedup();
    notes.iter().for_each(|note| note!("{note}"));

    let mut sheet = wedge_sheet(wedges, sizes[0]);
    let (mut renderer, progress) = (Renderer::new(adapter.open()?), Progress::new(combinations.len()));
    renderer.watch_tracing(progress.tracing_watcher());
    for (Combination { settings, caption }, size) in combinations.iter().zip(sizes) {
        let size = sheet.sufficient_size(size);
        let sized = [Setting::new("output.width", size.x), Setting::new("output.height", size.y)];
        let script = scene.script(&[settings, &sized[..]].concat())?;
        let number = scene.one_frame(&script).map_err(Failure::Usage)?;
        add_to_sheet(&mut sheet, &mut renderer, (&Timeline::new(script), number), caption)?;
        progress.advance();
    }
    drop(progress);
    sheet.finish().write(&path)?;
    Ok(writeln!(io::stdout(), "{}", path.display())?)
}
