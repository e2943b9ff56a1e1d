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

fn open(path: &Path) -> io::Result<png::Reader<BufReader<File>>> {
    let mut options = png::DecodeOptions::default();
    options.set_skip_ancillary_crc_failures(false);
    let mut decoder = png::Decoder::new_with_options(BufReader::new(File::open(path)?), options);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    Ok(decoder.read_info()?)
}

fn stamp_in(info: &png::Info) -> Option<Stamp> {
    let text = info.utf8_text.iter().find(|text| text.keyword == stamp::KEY)?;
    serde_json::from_str(&text.get_text().ok()?).ok()
}

impl Stamp {
    /// From the head of a PNG file alone. None if another program made it, or it cannot be read.
    pub fn of_png(path: &Path) -> Option<Self> {
        stamp_in(open(path).ok()?.info())
    }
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
        Ok(Self::read_with_opacity(path)?.0)
    }

    /// The opacities are None if the file has none.
    pub(crate) fn read_with_opacity(path: &Path) -> io::Result<(Self, Option<Vec<u8>>)> {
        let mut reader = open(path)?;
        let size = UVec2::from(reader.info().size());
        let is_affordable = u64::from(size.x) * u64::from(size.y) <= MOST_PIXELS;
        let length = reader.output_buffer_size().filter(|_| is_affordable);
        let mut bytes = vec![0; length.ok_or_else(|| io::Error::other("it is larger than 16384x16384"))?];
        let channels = reader.next_frame(&mut bytes)?.color_type.samples();
        reader.finish()?;
        let rgb = |pixel: &[u8]| if channels < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] };
        let still = Self {
            size,
            pixels: bytes.chunks_exact(channels).map(rgb).collect(),
            stamp: stamp_in(reader.info()),
        };
        let opacities = (channels % 2 == 0)
            .then(|| bytes.chunks_exact(channels).map(|pixel| pixel[channels - 1]).collect());
        Ok((still, opacities))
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
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        write(&mut bytes, self.size, 1, self.rows(), self.stamp.as_ref())
            .expect("a vector has room for any picture");
        bytes
    }

    /// Writes it as a PNG file, whole or not at all.
    pub fn write(&self, path: &Path) -> Result<(), super::WriteError> {
        super::write_file(path, &self.encode())
    }
}
