//! The displayed picture as a PNG file.

use std::io::{self, Write};

use crate::render::Picture;

const CHUNK_BYTES: usize = 1 << 18;

pub(super) fn write(sink: impl Write, picture: &Picture) -> io::Result<()> {
    let mut encoder = png::Encoder::new(sink, picture.size.x, picture.size.y);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    // On dithered skies and seas this one is within a few percent of trying all five.
    encoder.set_filter(png::Filter::Avg);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(CHUNK_BYTES)?;
    picture.display_rows().try_for_each(|row| stream.write_all(row))?;
    stream.finish()?;
    Ok(writer.finish()?)
}
