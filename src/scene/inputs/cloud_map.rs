//! A grey picture that says where a layer of cloud is.

use std::error::Error;
use std::fmt;
use std::io::{BufReader, Read, Seek};

use glam::{DVec2, UVec2};
use image::imageops::{self, FilterType};
use image::{DynamicImage, GrayImage, ImageDecoder, ImageReader, Luma};

const MOST_SIDE_PX: u32 = 8192;
/// A larger picture is reduced to this, as the clouds' own shapes are what shows at a finer scale.
const KEPT_SIDE_PX: u32 = 512;
const OUTLINE_SIDE_PX: u32 = 24;

pub struct CloudMap {
    /// With north at the top.
    picture: GrayImage,
    outline: GrayImage,
}

impl fmt::Debug for CloudMap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a map of {} pixels", self.size())
    }
}

impl CloudMap {
    /// What is transparent is clear.
    pub fn read(input: impl Read + Seek) -> Result<Self, Box<dyn Error>> {
        let reader = ImageReader::new(BufReader::new(input)).with_guessed_format()?;
        let mut decoder =
            reader.into_decoder().map_err(|cause| format!("it must be a PNG or JPEG picture: {cause}"))?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > MOST_SIDE_PX {
            return Err(format!(
                "it is {width}x{height}, and a map can have {MOST_SIDE_PX} pixels on a side"
            )
            .into());
        }
        let orientation = decoder.orientation()?;
        let mut decoded = DynamicImage::from_decoder(decoder)?;
        decoded.apply_orientation(orientation);
        let decoded = decoded.into_luma_alpha8();
        let whole = GrayImage::from_fn(decoded.width(), decoded.height(), |x, y| {
            let [grey, opacity] = decoded[(x, y)].0.map(u16::from);
            Luma([(grey * opacity / 255) as u8])
        });
        let reduced = |picture: &GrayImage, side: u32| {
            imageops::resize(
                picture,
                picture.width().min(side),
                picture.height().min(side),
                FilterType::Triangle,
            )
        };
        let picture = reduced(&whole, KEPT_SIDE_PX);
        Ok(Self { outline: reduced(&picture, OUTLINE_SIDE_PX), picture })
    }

    pub fn size(&self) -> UVec2 {
        self.picture.dimensions().into()
    }

    /// In rows from the north.
    pub fn greys(&self) -> &[u8] {
        &self.picture
    }

    /// Its blurred grey from 0 to 1, at shares of its sides from its north-west corner. None outside it.
    pub fn rough_share(&self, place: DVec2) -> Option<f64> {
        imageops::sample_bilinear(&self.outline, place.x as f32, place.y as f32)
            .map(|Luma([grey])| f64::from(grey) / 255.0)
    }
}
