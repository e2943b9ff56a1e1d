//! The displayed picture as a PNG file.

use std::io::{self, Write};

use super::overlay::Overlays;
use crate::render::Picture;

const CHUNK_BYTES: usize = 1 << 18;

pub(super) fn write(sink: impl Write, picture: &Picture, overlays: Overlays) -> io::Result<()> {
    let mut encoder = png::Encoder::new(sink, picture.size.x, picture.size.y);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    // On dithered skies and seas this one is within a few percent of trying all five.
    encoder.set_filter(png::Filter::Avg);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(CHUNK_BYTES)?;
    for (index, row) in picture.display_rows().enumerate() {
        stream.write_all(&overlays.over(index, row))?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}
