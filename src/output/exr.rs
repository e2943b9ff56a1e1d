//! Linear light as an OpenEXR file.

use std::io::{self, Seek, Write};

use exr::block::chunk::{Chunk, CompressedBlock, CompressedScanLineBlock};
use exr::block::writer::ChunksWriter;
use exr::block::{BlockIndex, UncompressedBlock};
use exr::meta::attribute::{
    AttributeValue, ChannelDescription, Chromaticities, EnvironmentMap, LineOrder, SampleType, Text,
};
use exr::meta::header::Header;
use exr::meta::{BlockDescription, MetaData};
use exr::prelude::{Compression, Vec2, f16};
use glam::{Mat3, Vec3};
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

use super::stamp::{self, Stamp};
use crate::frame::Frame;
use crate::render::Picture;
use crate::scene::{ExrPrecision, Layer, Projection};

/// The attribute that names the colour space.
pub(crate) const INTEROP_KEY: &str = "colorInteropID";
/// Blocks that are compressed side by side before they are written in order.
const BLOCKS_AT_ONCE: usize = 64;

#[derive(Clone, Copy)]
enum Source {
    Colour(usize),
    Layer(Layer),
}

/// Blender and Nuke list a channel as a layer only if its name has a dot.
fn channel_name(layer: Layer) -> String {
    if layer == Layer::Distance { "depth.Z".into() } else { format!("{}.Y", layer.word()) }
}

/// The unit nearest to `wanted_cd_m2`, by powers of two, in which halves hold all of a picture's light.
fn white_for_halves_cd_m2(wanted_cd_m2: f32, rows: &[&[[f32; 4]]], conversion: Mat3) -> f32 {
    /// A half has 7 bits here, and is 0 not far below. All but the dimmest tenth of a picture stay above it.
    const DIMMEST: f32 = 1.0 / (1 << 17) as f32;
    const SAMPLES_ACROSS: usize = 64;
    let level = |texel: &[f32; 4]| (conversion * Vec3::from_slice(texel)).max_element();
    let peak = rows.par_iter().map(|row| row.iter().map(level).fold(0.0, f32::max)).reduce(|| 0.0, f32::max);
    let sampled = rows.iter().step_by(rows.len().div_ceil(SAMPLES_ACROSS));
    let sampled = sampled.flat_map(|row| row.iter().step_by(row.len().div_ceil(SAMPLES_ACROSS)));
    let mut levels: Vec<f32> = sampled.map(level).filter(|&level| level > 0.0).collect();
    levels.sort_by(f32::total_cmp);
    let Some(dim) = levels.get(levels.len() / 10) else {
        return wanted_cd_m2.max(peak / f16::MAX.to_f32_const());
    };
    let least_stops = (peak / f16::MAX.to_f32_const() / wanted_cd_m2).log2().ceil();
    let most_stops = (dim / DIMMEST / wanted_cd_m2).log2().floor();
    wanted_cd_m2 * most_stops.min(0.0).max(least_stops).exp2()
}

fn layer_value(layer: Layer, [cloud, sky, water, distance_m]: [f32; 4]) -> f32 {
    match layer {
        Layer::Cloud => cloud,
        Layer::Sky => sky,
        Layer::Water => water,
        Layer::Ground if distance_m < 0.0 => 0.0,
        Layer::Ground => (1.0 - sky - water).max(0.0),
        Layer::Distance => distance_m.max(0.0),
    }
}

/// OpenEXR's standard attributes, and the stamp.
fn describe(header: &mut Header, frame: &Frame, white_cd_m2: f32, stamp: &Stamp) {
    let (scene, own) = (&frame.scene, &mut header.own_attributes);
    let (primaries, local) =
        (scene.output.color_space.primaries(), scene.timezone.local(frame.samples[0].utc));
    let [red, green, blue, white] = primaries.chromaticities.map(|[x, y]| Vec2(x, y));
    header.shared_attributes.chromaticities = Some(Chromaticities { red, green, blue, white });
    own.layer_name = None;
    own.white_luminance = Some(white_cd_m2);
    own.adopted_neutral = Some(white);
    own.environment_map = match scene.camera.projection {
        Projection::Equirect => Some(EnvironmentMap::LatitudeLongitude),
        Projection::Cubemap => Some(EnvironmentMap::Cube),
        _ => None,
    };
    own.capture_date = Some(local.format("%Y:%m:%d %H:%M:%S").to_string().as_str().into());
    own.utc_offset = Some(local.offset().utc_minus_local() as f32);
    own.latitude = Some(scene.site.latitude_deg as f32);
    own.longitude = Some(scene.site.longitude_deg as f32);
    own.altitude = Some((scene.site.elevation_m + scene.camera.position_m.z) as f32);
    own.exposure = Some(scene.exposure.shutter_s as f32).filter(|&seconds| seconds > 0.0);
    own.software_name = Some(stamp::SOFTWARE.into());
    own.comments = Some(Text::from_slice_unchecked(stamp.unsealed().to_string().as_bytes()));
    // The library writes these in no fixed order, so a second one would make files differ from run to run.
    own.other.insert(INTEROP_KEY.into(), AttributeValue::Text(primaries.interop_id.into()));
}

/// OpenEXR's ZIP, at deflate's fastest level, which the library does not offer. The device's bytes, and so the block's, are little-endian.
fn zipped(block: UncompressedBlock) -> Chunk {
    let (pairs, _) = block.data.as_chunks::<2>();
    let mut steps = vec![0; block.data.len()];
    let (low, high) = steps.split_at_mut(pairs.len());
    // Low bytes, then high ones, each less the one before.
    let step = |byte: u8, before: u8| byte.wrapping_sub(before) ^ 128;
    (low[0], high[0]) = (pairs[0][0], step(pairs[0][1], pairs[pairs.len() - 1][0]));
    for ((low, high), (pair, before)) in
        low[1..].iter_mut().zip(&mut high[1..]).zip(pairs[1..].iter().zip(pairs))
    {
        (*low, *high) = (step(pair[0], before[0]), step(pair[1], before[1]));
    }
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&steps, 1);
    let lines = CompressedScanLineBlock {
        y_coordinate: block.index.pixel_position.y() as i32,
        // Readers take a block that has not shrunk to be raw.
        compressed_pixels_le: if packed.len() < block.data.len() { packed } else { block.data },
    };
    Chunk { layer_index: block.index.layer, compressed_block: CompressedBlock::ScanLine(lines) }
}

pub(super) fn write(
    sink: impl Write + Seek,
    frame: &Frame,
    picture: &Picture,
    wanted_white_cd_m2: f32,
    stamp: &Stamp,
) -> io::Result<()> {
    let output = &frame.scene.output;
    let is_half = output.exr_precision == ExrPrecision::Half;
    let (radiance, layers) = (picture.radiance_rows(), picture.layer_rows());
    let conversion = output.color_space.primaries().conversion().as_mat3();
    let white_cd_m2 = if is_half {
        white_for_halves_cd_m2(wanted_white_cd_m2, &radiance, conversion)
    } else {
        wanted_white_cd_m2
    };
    let colours = (0..).zip(["R", "G", "B"]).map(|(colour, name)| (name.to_owned(), Source::Colour(colour)));
    let mut channels: Vec<_> = colours
        .chain(output.layers.iter().map(|&layer| (channel_name(layer), Source::Layer(layer))))
        .collect();
    channels.sort_by(|a, b| a.0.cmp(&b.0));
    // Distances outrun a half's range.
    let kind = |source| {
        if is_half && !matches!(source, Source::Layer(Layer::Distance)) {
            SampleType::F16
        } else {
            SampleType::F32
        }
    };

    let descriptions =
        channels.iter().map(|(name, source)| ChannelDescription::named(name.as_str(), kind(*source)));
    // Floats' low bits are noise that no coder shrinks much, and storing them is many times faster.
    let compression = if is_half { Compression::ZIP16 } else { Compression::Uncompressed };
    let mut header =
        Header::new("rgb".into(), (picture.size.x as usize, picture.size.y as usize), descriptions.collect())
            .with_encoding(compression, BlockDescription::ScanLines, LineOrder::Increasing);
    describe(&mut header, frame, white_cd_m2, stamp);
    let weights = conversion.transpose() / white_cd_m2;

    let block = |index: BlockIndex| {
        let mut data = Vec::with_capacity(index.pixel_size.area() * channels.len() * 4);
        let (mut line, mut halves) = (Vec::new(), vec![f16::ZERO; index.pixel_size.x()]);
        for row in (index.pixel_position.y()..).take(index.pixel_size.y()) {
            for &(_, source) in &channels {
                line.clear();
                match source {
                    Source::Colour(channel) => {
                        let [red, green, blue] = weights.col(channel).to_array();
                        line.extend(
                            radiance[row]
                                .iter()
                                .map(|texel| (red * texel[0] + green * texel[1] + blue * texel[2]).max(0.0)),
                        )
                    }
                    Source::Layer(layer) => {
                        line.extend(layers[row].iter().map(|&texel| layer_value(layer, texel)))
                    }
                }
                match kind(source) {
                    SampleType::F16 => {
                        halves.convert_from_f32_slice(&line);
                        data.extend_from_slice(bytemuck::cast_slice(halves.reinterpret_cast()));
                    }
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
                .map(|&(place, index)| {
                    (
                        place,
                        if is_half {
                            Ok(zipped(block(index)))
                        } else {
                            block(index).compress_to_chunk(&meta.headers)
                        },
                    )
                })
                .collect();
            chunks.into_iter().try_for_each(|(place, chunk)| writer.write_chunk(place, chunk?))?;
        }
        Ok(())
    });
    written.map_err(io::Error::other)
}

pub(super) fn stamp(path: &std::path::Path) -> Option<Stamp> {
    let meta = MetaData::read_from_file(path, false).ok()?;
    serde_json::from_slice(meta.headers.first()?.own_attributes.comments.as_ref()?.as_slice()).ok()
}
