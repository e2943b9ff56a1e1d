//! Linear light as an OpenEXR file.

use std::io::{self, Seek, Write};

use exr::block::writer::ChunksWriter;
use exr::block::{BlockIndex, UncompressedBlock};
use exr::meta::attribute::{AttributeValue, ChannelDescription, Chromaticities, LineOrder, SampleType, Text};
use exr::meta::header::Header;
use exr::meta::{BlockDescription, MetaData};
use exr::prelude::{Compression, Vec2, f16};
use rayon::prelude::*;

use super::stamp::{self, Stamp};
use crate::frame::Frame;
use crate::render::Picture;
use crate::scene::{ExrPrecision, Layer};

/// Blocks that are compressed side by side before they are written in order.
const BLOCKS_AT_ONCE: usize = 64;

const REC_709: Chromaticities = Chromaticities {
    red: Vec2(0.64, 0.33),
    green: Vec2(0.3, 0.6),
    blue: Vec2(0.15, 0.06),
    white: Vec2(0.3127, 0.329),
};

#[derive(Clone, Copy)]
enum Source {
    Colour(usize),
    Layer(Layer),
}

fn layer_value(layer: Layer, [cloud, sky, water, distance_m]: [f32; 4]) -> f32 {
    match layer {
        Layer::Cloud => cloud,
        Layer::Sky => sky,
        Layer::Water => water,
        Layer::Ground => (1.0 - sky - water).max(0.0),
        Layer::Distance => distance_m,
    }
}

pub(super) fn write(
    sink: impl Write + Seek,
    frame: &Frame,
    picture: &Picture,
    white_cd_m2: f32,
    stamp: &Stamp,
) -> io::Result<()> {
    let output = &frame.scene.output;
    let is_half = output.exr_precision == ExrPrecision::Half;
    let mut channels = vec![("R", Source::Colour(0)), ("G", Source::Colour(1)), ("B", Source::Colour(2))];
    channels.extend(output.layers.iter().map(|&layer| (layer.word(), Source::Layer(layer))));
    channels.sort_by_key(|&(name, _)| name);
    // Distances outrun a half's range.
    let kind = |source| {
        if is_half && !matches!(source, Source::Layer(Layer::Distance)) {
            SampleType::F16
        } else {
            SampleType::F32
        }
    };

    let descriptions = channels.iter().map(|&(name, source)| ChannelDescription::named(name, kind(source)));
    // Floats' low bits are noise that no coder shrinks much, and storing them is many times faster.
    let compression = if is_half { Compression::PIZ } else { Compression::Uncompressed };
    let mut header =
        Header::new("rgb".into(), (picture.size.x as usize, picture.size.y as usize), descriptions.collect())
            .with_encoding(compression, BlockDescription::ScanLines, LineOrder::Increasing);
    header.own_attributes.layer_name = None;
    header.own_attributes.white_luminance = Some(white_cd_m2);
    header.own_attributes.software_name = Some(stamp::SOFTWARE.into());
    let stamp = Text::from_slice_unchecked(stamp.unsealed().to_string().as_bytes());
    header.own_attributes.other.insert(stamp::KEY.into(), AttributeValue::Text(stamp));
    header.shared_attributes.chromaticities = Some(REC_709);

    let (radiance, layers) = (picture.radiance_rows(), picture.layer_rows());
    let block = |index: BlockIndex| {
        let mut data = Vec::with_capacity(index.pixel_size.area() * channels.len() * 4);
        let mut line = Vec::new();
        for row in (index.pixel_position.y()..).take(index.pixel_size.y()) {
            for &(_, source) in &channels {
                line.clear();
                match source {
                    Source::Colour(channel) => {
                        line.extend(radiance[row].iter().map(|texel| texel[channel] / white_cd_m2))
                    }
                    Source::Layer(layer) => {
                        line.extend(layers[row].iter().map(|&texel| layer_value(layer, texel)))
                    }
                }
                match kind(source) {
                    SampleType::F16 => data.extend(
                        line.iter().flat_map(|value| f16::from_f32(value.min(f16::MAX.into())).to_ne_bytes()),
                    ),
                    _ => data.extend_from_slice(bytemuck::cast_slice(&line)),
                }
            }
        }
        UncompressedBlock { index, data }
    };
    let written = exr::block::write(sink, [header].into_iter().collect(), true, |meta: MetaData, writer| {
        let indices: Vec<_> = meta.enumerate_ordered_header_block_indices().collect();
        for batch in indices.chunks(BLOCKS_AT_ONCE) {
            let chunks: Vec<_> = batch
                .par_iter()
                .map(|&(place, index)| (place, block(index).compress_to_chunk(&meta.headers)))
                .collect();
            chunks.into_iter().try_for_each(|(place, chunk)| writer.write_chunk(place, chunk?))?;
        }
        Ok(())
    });
    written.map_err(io::Error::other)
}

pub(super) fn stamp(path: &std::path::Path) -> Option<Stamp> {
    let meta = MetaData::read_from_file(path, false).ok()?;
    match meta.headers.first()?.own_attributes.other.get(stamp::KEY.as_bytes())? {
        AttributeValue::Text(text) => serde_json::from_slice(text.as_slice()).ok(),
        _ => None,
    }
}
