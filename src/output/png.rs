//! Displayed pictures as PNG files.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;

use glam::UVec2;

use super::overlay::Overlays;
use super::stamp::{self, Stamp};
use crate::frame::Frame;
use crate::render::Picture;

const CHUNK_BYTES: usize = 1 << 18;
/// No picture of ours is larger.
pub(crate) const MOST_PIXELS: u64 = 1 << 28;

pub(super) fn write(
    sink: impl Write,
    size: UVec2,
    sample_bytes: u32,
    rows: impl Iterator<Item = impl AsRef<[u8]>>,
    stamp: Option<&Stamp>,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(sink, size.x, size.y);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_depth(if sample_bytes == 2 { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    // On dithered skies and seas this one is within a few percent of trying all five.
    encoder.set_filter(png::Filter::Avg);
    encoder.add_text_chunk("Software".into(), stamp::SOFTWARE.into())?;
    if let Some(stamp) = stamp {
        encoder.add_itxt_chunk(stamp::KEY.into(), serde_json::to_string(stamp)?)?;
    }
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(CHUNK_BYTES)?;
    for row in rows {
        stream.write_all(row.as_ref())?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}

/// A displayed picture, read from a file.
pub struct Still {
    /// Width and height.
    pub size: UVec2,
    /// 8-bit sRGB, in rows from the top.
    pub pixels: Vec<[u8; 3]>,
    /// None if another program made it.
    pub stamp: Option<Stamp>,
}

impl Still {
    /// Reads all of a PNG file, and so checks it. Opacity is left out.
    pub fn read(path: &Path) -> io::Result<Self> {
        let mut options = png::DecodeOptions::default();
        options.set_skip_ancillary_crc_failures(false);
        let mut decoder = png::Decoder::new_with_options(BufReader::new(File::open(path)?), options);
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let size = UVec2::from(reader.info().size());
        let is_affordable = u64::from(size.x) * u64::from(size.y) <= MOST_PIXELS;
        let length = reader.output_buffer_size().filter(|_| is_affordable);
        let mut bytes = vec![0; length.ok_or_else(|| io::Error::other("it is larger than 16384x16384"))?];
        let channels = reader.next_frame(&mut bytes)?.color_type.samples();
        reader.finish()?;
        let text = reader.info().utf8_text.iter().find(|text| text.keyword == stamp::KEY);
        let rgb = |pixel: &[u8]| if channels < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] };
        Ok(Self {
            size,
            pixels: bytes.chunks_exact(channels).map(rgb).collect(),
            stamp: text.and_then(|text| serde_json::from_str(&text.get_text().ok()?).ok()),
        })
    }

    /// Three bytes to a pixel.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.pixels.as_flattened().chunks(3 * self.size.x as usize)
    }

    /// A rendered frame as its PNG would show it, in 8 bits.
    pub fn of(frame: &Frame, picture: &Picture) -> Self {
        let mut pixels = Vec::with_capacity(picture.size.element_product() as usize);
        let step = picture.sample_bytes as usize;
        for row in Overlays::draw(frame).over(picture) {
            pixels.extend(row.chunks_exact(3 * step).map(|pixel| [pixel[0], pixel[step], pixel[2 * step]]));
        }
        Self { size: picture.size, pixels, stamp: None }
    }

    /// As the bytes of a PNG file.
    pub fn encode(&self, sink: impl Write) -> io::Result<()> {
        write(sink, self.size, 1, self.rows(), self.stamp.as_ref())
    }

    /// Writes it as a PNG file, whole or not at all.
    pub fn write(&self, path: &Path) -> Result<(), super::WriteError> {
        let fill = |sink: &mut io::BufWriter<&File>| self.encode(sink);
        super::naming(path, |path| super::atomic::write(path, fill))
    }
}
