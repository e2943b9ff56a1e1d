//! What each genus and species of cloud looks like. The values are in `forms.toml`.

use std::sync::LazyLock;

use serde::Deserialize;
use toml::{Table, Value};

use crate::scene::CloudLayer;

/// Moisture and its excess are in standard deviations. `shaders/clouds/layer.wesl` explains the fields that share
/// a name with its own.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Form {
    /// Of the weather map, from 64 km down to 640 m.
    pub octaves: [f32; 8],
    pub map_stretch: f32,
    /// How far the noise is drawn out along the wind, and upward, at each scale.
    pub along: [f64; 4],
    pub tall: [f64; 4],
    pub billows: [f32; 4],
    /// Of the three finer scales.
    pub wisps: [f32; 3],
    /// Noise seldom changes by more than its strength in this share of its width.
    pub skip_widths: f64,
    /// The shortest steps of a ray, in widths of the second scale.
    pub step_widths: f64,
    pub plateau: f32,
    pub cellularity: f32,
    /// In widths.
    pub bend: f64,
    pub softness: [f32; 2],
    pub tearing: f32,
    pub crisp_excess: f32,
    pub rise: f32,
    pub steepness: f32,
    pub hang: f64,
    pub base_depth_m: f64,
    pub lid_depth_m: f64,
    pub thinning: f32,
    pub shear_m: f64,
    /// How fast billows roll upward.
    pub updraft_m_s: f64,
    pub waves: f32,
    pub wavelength_m: f64,
    pub anvil: f32,
    pub ice: f32,
    pub evenness: f32,
}

static FORMS: LazyLock<Table> =
    LazyLock::new(|| include_str!("forms.toml").parse().expect("the forms are TOML"));

impl Form {
    pub fn of(layer: &CloudLayer) -> Self {
        Self::named([layer.kind.word()].into_iter().chain(layer.species.map(|species| species.word())))
    }

    /// Each name changes what those before it have.
    pub fn named(names: impl IntoIterator<Item = &'static str>) -> Self {
        let names = ["usual"].into_iter().chain(names);
        let values: Table = names.filter_map(|name| FORMS[name].as_table()).flat_map(Table::clone).collect();
        Value::Table(values).try_into().expect("every form is whole")
    }
}
