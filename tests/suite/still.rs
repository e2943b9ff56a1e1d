//! PNG files, as any other program would read them.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use glam::UVec2;
use png::text_metadata::ITXtChunk;

pub struct Still {
    pub size: UVec2,
    pub pixels: Vec<[u8; 3]>,
    pub texts: Vec<ITXtChunk>,
}

impl Still {
    /// Of 16 bits, it keeps the high 8.
    pub fn read(path: &Path) -> Result<Self, png::DecodingError> {
        let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
        decoder.set_transformations(png::Transformations::STRIP_16);
        let mut reader = decoder.read_info()?;
        let size = UVec2::from(reader.info().size());
        let mut pixels = vec![[0; 3]; size.element_product() as usize];
        reader.next_frame(pixels.as_flattened_mut())?;
        reader.finish()?;
        Ok(Self { size, pixels, texts: reader.info().utf8_text.clone() })
    }

    pub fn write(&self, path: &Path) {
        let mut encoder = png::Encoder::new(File::create(path).unwrap(), self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().unwrap();
        self.texts.iter().for_each(|text| writer.write_text_chunk(text).unwrap());
        writer.write_image_data(self.pixels.as_flattened()).unwrap();
    }
}
