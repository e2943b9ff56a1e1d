//! From a report's cloud groups and present weather to layers of cloud.

use crate::scene::values::cloud_layer::{CloudKind, CloudLayer, MAX_LAYERS, Species};

/// Layers that are higher than these are of the middle and the high genera; those below the first are stratus.
const STRATUS_BELOW_M: f64 = 300.0;
const MIDDLE_FROM_M: f64 = 2500.0;
const HIGH_FROM_M: f64 = 6000.0;
const BROKEN: f64 = 0.75;
/// A layer that is reported at all has this much of its own: three quarters of an eighth.
const LEAST_COVER: f64 = 0.09375;
/// Thicknesses in metres, and optical depths. All are typical values, set by eye.
const ALTOSTRATUS: (f64, f64) = (1000.0, 20.0);
const BROKEN_ALTOCUMULUS: (f64, f64) = (350.0, 8.0);
const CIRROSTRATUS: (f64, f64) = (1500.0, 1.5);
/// By intensity.
const DRIZZLING: [(f64, f64); 3] = [(700.0, 30.0), (900.0, 40.0), (1100.0, 50.0)];
const NIMBOSTRATUS: [(f64, f64); 3] = [(1800.0, 50.0), (2800.0, 80.0), (4000.0, 120.0)];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Convection {
    None,
    Towering,
    Thunderhead,
}

/// One cloud group.
#[derive(Clone, Copy)]
pub struct Group {
    pub cover: f64,
    pub base_m: f64,
    pub convection: Convection,
}

/// What falls at the station or near it, or thunder.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Falling {
    pub convection: Convection,
    /// 0 is light, 1 moderate and 2 heavy.
    pub intensity: usize,
    pub is_drizzle: bool,
}

fn sized(kind: CloudKind, (thickness_m, optical_depth): (f64, f64)) -> CloudLayer {
    let typical = CloudLayer::typical(kind);
    CloudLayer { top_m: typical.base_m + thickness_m, optical_depth, ..typical }
}

impl Group {
    /// Its kind, thickness and optical depth. `falling` is what steadily falls from it.
    fn shape(self, falling: Option<Falling>) -> CloudLayer {
        let is_closed = self.cover == 1.0;
        match (self.convection, falling, self.base_m) {
            (Convection::Thunderhead, ..) => CloudLayer::typical(CloudKind::Cumulonimbus),
            (Convection::Towering, ..) => {
                CloudLayer::typical(CloudKind::Cumulus).of_species(Species::Congestus)
            }
            (_, Some(falling), _) => {
                let (sheet, sizes) = if falling.is_drizzle {
                    (CloudKind::Stratus, DRIZZLING)
                } else {
                    (CloudKind::Nimbostratus, NIMBOSTRATUS)
                };
                sized(if self.cover >= BROKEN { sheet } else { CloudKind::Cumulus }, sizes[falling.intensity])
            }
            (.., HIGH_FROM_M..) if is_closed => sized(CloudKind::Cirrostratus, CIRROSTRATUS),
            (.., HIGH_FROM_M..) => CloudLayer::typical(CloudKind::Cirrus),
            (.., MIDDLE_FROM_M..) if is_closed => sized(CloudKind::Altostratus, ALTOSTRATUS),
            (.., MIDDLE_FROM_M..) if self.cover == BROKEN => {
                sized(CloudKind::Altocumulus, BROKEN_ALTOCUMULUS)
            }
            (.., MIDDLE_FROM_M..) => CloudLayer::typical(CloudKind::Altocumulus),
            (.., base_m) if base_m < STRATUS_BELOW_M || is_closed => CloudLayer::typical(CloudKind::Stratus),
            _ if self.cover == BROKEN => CloudLayer::typical(CloudKind::Stratocumulus),
            _ => CloudLayer::typical(CloudKind::Cumulus),
        }
    }
}

/// The group that precipitation comes from: the widest, and of those the lowest. Cirrus gives none, if there is other.
fn source(groups: &[Group]) -> Option<usize> {
    let rank = |&index: &usize| (groups[index].base_m < HIGH_FROM_M, (groups[index].cover * 16.0) as u8);
    (0..groups.len()).rev().max_by_key(rank)
}

/// Each group's cover of its own, from amounts that include those beneath.
fn unsummed(groups: &[Group]) -> Vec<f64> {
    let mut open = 1.0_f64;
    let own = |group: &Group| {
        let cover =
            if group.cover == 1.0 { 1.0 } else { (1.0 - (1.0 - group.cover) / open).max(LEAST_COVER) };
        open *= 1.0 - cover;
        cover
    };
    groups.iter().map(own).collect()
}

/// Joins the least telling layers to their nearest neighbours, until there is room for the rest.
fn merge_down(layers: &mut Vec<CloudLayer>) {
    let is_tower = |layer: &CloudLayer| {
        layer.kind == CloudKind::Cumulonimbus || layer.species == Some(Species::Congestus)
    };
    while layers.len() > MAX_LAYERS {
        let least = |rank: &dyn Fn(&CloudLayer) -> f64, layers: &[CloudLayer]| {
            let order = |a: &CloudLayer, b: &CloudLayer| {
                is_tower(a).cmp(&is_tower(b)).then(rank(a).total_cmp(&rank(b)))
            };
            (0..layers.len()).min_by(|&a, &b| order(&layers[a], &layers[b])).expect("there are layers")
        };
        let gone = layers.remove(least(&|layer| layer.cover * layer.optical_depth, layers));
        let nearest = least(&|layer| (layer.base_m - gone.base_m).abs(), layers);
        let cover = 1.0 - (1.0 - layers[nearest].cover) * (1.0 - gone.cover);
        layers[nearest] = layers[nearest].with_amount(cover, layers[nearest].optical_depth);
    }
}

/// `groups` run from the lowest up. If `is_summed`, each one's amount includes those beneath it.
pub fn layers(mut groups: Vec<Group>, is_summed: bool, falling: Option<Falling>) -> Vec<CloudLayer> {
    // No report has more, and merging takes time.
    groups.truncate(4 * MAX_LAYERS);
    let source = source(&groups);
    // Automatic stations report showers and thunder, but cannot tell the cloud that gives them.
    if let Some((source, falling)) = source.zip(falling)
        && groups.iter().all(|group| group.convection < falling.convection)
    {
        groups[source].convection = falling.convection;
    }
    let steady = falling.filter(|falling| falling.convection == Convection::None);
    let covers = if is_summed { unsummed(&groups) } else { groups.iter().map(|group| group.cover).collect() };
    let layer = |(index, (group, cover)): (usize, (&Group, f64))| {
        let shape = group.shape(steady.filter(|_| source == Some(index)));
        shape.based_at(group.base_m).with_amount(cover, shape.optical_depth)
    };
    let mut layers = groups.iter().zip(covers).enumerate().map(layer).collect();
    merge_down(&mut layers);
    layers
}
