//! The linear RGB spaces that results are given in.

use glam::DMat3;

/// Three primaries and a white.
pub struct Primaries {
    /// CIE xy of red, green, blue and white.
    pub chromaticities: [[f32; 2]; 4],
    /// Its name in the Color Interop Forum's list.
    pub interop_id: &'static str,
    /// By rows.
    from_rec709: [[f64; 3]; 3],
}

const D65: [f32; 2] = [0.3127, 0.329];

/// ITU-R BT.709, which sRGB shares.
pub const REC_709: Primaries = Primaries {
    chromaticities: [[0.64, 0.33], [0.3, 0.6], [0.15, 0.06], D65],
    interop_id: "lin_rec709_scene",
    from_rec709: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
};
/// ITU-R BT.2020, with the matrix of BT.2087.
pub const REC_2020: Primaries = Primaries {
    chromaticities: [[0.708, 0.292], [0.17, 0.797], [0.131, 0.046], D65],
    interop_id: "lin_rec2020_scene",
    from_rec709: [
        [0.627404, 0.329283, 0.043313],
        [0.069097, 0.919541, 0.011362],
        [0.016391, 0.088013, 0.895596],
    ],
};
/// ACES AP1. D65 is adapted to its white by Bradford's transform, as in OpenColorIO's ACES configs.
pub const ACES_CG: Primaries = Primaries {
    chromaticities: [[0.713, 0.293], [0.165, 0.83], [0.128, 0.044], [0.32168, 0.33767]],
    interop_id: "lin_ap1_scene",
    from_rec709: [
        [0.613097, 0.339523, 0.047380],
        [0.070194, 0.916354, 0.013452],
        [0.020616, 0.109570, 0.869814],
    ],
};

impl Primaries {
    /// Takes linear Rec. 709 to this space.
    pub fn conversion(&self) -> DMat3 {
        DMat3::from_cols_array_2d(&self.from_rec709).transpose()
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, Vec2};

    use super::*;

    #[test]
    fn each_matrix_follows_from_its_chromaticities() {
        let bradford = DMat3::from_cols_array(&[
            0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296,
        ]);
        // To cone responses in which the space's own white is 1.
        let to_cones = |space: &Primaries| {
            let [red, green, blue, white] = space.chromaticities.map(|xy| {
                let xy = Vec2::from(xy).as_dvec2();
                bradford * DVec3::new(xy.x, xy.y, 1.0 - xy.x - xy.y)
            });
            let primaries = DMat3::from_cols(red / white, green / white, blue / white);
            primaries * DMat3::from_diagonal(primaries.inverse() * DVec3::ONE)
        };
        for space in [REC_2020, ACES_CG] {
            assert!(space.conversion().abs_diff_eq(to_cones(&space).inverse() * to_cones(&REC_709), 1e-5));
        }
    }
}
