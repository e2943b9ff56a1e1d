//! Linear light and its layers, read from an OpenEXR file.

use std::collections::BTreeMap;
use std::path::Path;

use exr::image::read::read_all_flat_layers_from_file;
use exr::prelude::{AttributeValue, FlatSamples, IntegerBounds, LayerAttributes, MetaData, Text, Vec2};
use glam::UVec2;

use crate::light::color_space::{ACES_CG, REC_709, REC_2020};
use crate::output::{INTEROP_KEY, MOST_PIXELS};

/// No file of ours has more channels than this at its largest size.
const MOST_SAMPLES: u64 = 16 * MOST_PIXELS;
/// Blender's name for the picture among a view layer's passes.
const BLENDER_PICTURE: &str = "Combined.";

/// By their full names, as in `depth.Z`. The picture's own opacity is `A`.
pub(super) type Channels = BTreeMap<String, Vec<f32>>;

pub(super) struct LinearImage {
    pub size: UVec2,
    /// The data window and the display window.
    pub windows: [IntegerBounds; 2],
    /// None in a file that holds only layers.
    pub pixels: Option<Vec<[f32; 3]>>,
    pub is_half: bool,
    pub layers: Channels,
    pub white_cd_m2: f32,
    chromaticities: [[f32; 2]; 4],
}

/// Version 0.1 wrote its layers with no dot.
fn full_name(part: &LayerAttributes, channel: &Text) -> String {
    let name = channel.to_string();
    match (part.layer_name.as_ref().filter(|_| !name.contains('.')), name.as_str()) {
        (None, "Z") => "depth.Z".into(),
        (None, "cloud" | "sky" | "water" | "ground") => format!("{name}.Y"),
        (Some(part), _) => format!("{part}.{name}"),
        _ => name,
    }
}

/// The names of the channels that are shown as red, green and blue, and what those begin with.
fn picture_names(channels: &BTreeMap<String, FlatSamples>) -> Option<(String, [String; 3])> {
    let prefixes = channels.keys().filter_map(|name| name.strip_suffix('R'));
    let colours = |prefix: &str| ["R", "G", "B"].map(|colour| format!("{prefix}{colour}"));
    let whole = prefixes.filter(|prefix| prefix.is_empty() || prefix.ends_with('.'));
    let whole = whole.filter(|prefix| colours(prefix).iter().all(|name| channels.contains_key(name)));
    match whole.min_by_key(|prefix| (!prefix.is_empty(), !prefix.ends_with(BLENDER_PICTURE))) {
        Some(prefix) if prefix.is_empty() || !channels.contains_key("Y") => {
            Some((prefix.into(), colours(prefix)))
        }
        _ => channels.contains_key("Y").then(|| (String::new(), ["Y"; 3].map(String::from))),
    }
}

fn floats(samples: FlatSamples) -> Vec<f32> {
    match samples {
        FlatSamples::F32(values) => values,
        other => other.values_as_f32().collect(),
    }
}

impl LinearImage {
    pub fn read(path: &Path) -> exr::error::Result<Self> {
        let unsupported = |what: &'static str| exr::error::Error::NotSupported(what.into());
        let headers = MetaData::read_from_file(path, false)?.headers;
        let samples =
            headers.iter().map(|header| header.layer_size.area() as u64 * header.channels.list.len() as u64);
        if headers[0].layer_size.area() as u64 > MOST_PIXELS || samples.sum::<u64>() > MOST_SAMPLES {
            return Err(unsupported("an image larger than 16384x16384 with 16 channels"));
        }
        if headers.iter().any(|header| header.data_window() != headers[0].data_window()) {
            return Err(unsupported("parts of different sizes"));
        }
        let (header, image) = (&headers[0], read_all_flat_layers_from_file(path)?);
        let mut channels = BTreeMap::new();
        for mut part in image.layer_data {
            // The name of a file's only part is not part of its channels'.
            part.attributes.layer_name.take_if(|_| headers.len() == 1);
            let named = part.channel_data.list.into_iter();
            channels.extend(
                named.map(|channel| (full_name(&part.attributes, &channel.name), channel.sample_data)),
            );
        }
        let (mut pixels, mut is_half) = (None, false);
        if let Some((prefix, names)) = picture_names(&channels) {
            is_half = matches!(channels[&names[0]], FlatSamples::F16(_));
            let [red, green, blue] = names.each_ref().map(|name| channels[name].values_as_f32());
            pixels = Some(red.zip(green).zip(blue).map(|((red, green), blue)| [red, green, blue]).collect());
            channels.retain(|name, _| !names.contains(name));
            let opacity = channels.remove(&format!("{prefix}A"));
            channels.extend(opacity.map(|samples| ("A".to_owned(), samples)));
        }

        let id = header.own_attributes.other.get(&Text::from(INTEROP_KEY));
        let named = [ACES_CG, REC_2020]
            .into_iter()
            .find(|space| id == Some(&AttributeValue::Text(space.interop_id.into())));
        Ok(Self {
            size: UVec2::new(header.layer_size.width() as u32, header.layer_size.height() as u32),
            windows: [header.data_window(), image.attributes.display_window],
            pixels,
            is_half,
            layers: channels.into_iter().map(|(name, samples)| (name, floats(samples))).collect(),
            white_cd_m2: header
                .own_attributes
                .white_luminance
                .filter(|white| white.is_normal())
                .unwrap_or(1.0),
            chromaticities: image
                .attributes
                .chromaticities
                .map_or(named.unwrap_or(REC_709).chromaticities, |all| {
                    [all.red, all.green, all.blue, all.white].map(|Vec2(x, y)| [x, y])
                }),
        })
    }

    pub fn has_primaries_of(&self, other: &Self) -> bool {
        self.chromaticities
            .as_flattened()
            .iter()
            .zip(other.chromaticities.as_flattened())
            .all(|(own, its)| (own - its).abs() < 1e-3)
    }
}
