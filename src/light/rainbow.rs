//! The phase function of raindrops, without their diffraction: rays through a sphere, with Airy's waves at both bows.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use super::spectrum::Spectrum;
use crate::constants::{DROPS_EXPONENT, DROPS_SLOPE_PER_MM, RAIN_PHASE_CELLS, SUN_RADIUS_RAD};
use crate::table::{self, smoothstep};

const CELLS: usize = RAIN_PHASE_CELLS as usize;
const CELL_RAD: f64 = PI / CELLS as f64;
const RAYS: u32 = 800;
/// A ray of order p crosses the drop p times. The last two make the primary bow and the secondary.
const ORDERS: [u32; 4] = [0, 1, 2, 3];
/// A bow moves with the wavelength, so each of the eight samples is a mean over these.
const FINE_NM: std::ops::RangeInclusive<u32> = 400..=700;
const FINE_STEP_NM: usize = 12;
const RADII: u32 = 24;
/// The deviation of the logarithm of the size, among drops that the wind has sorted.
const SORTED_SPREAD: f64 = 0.08;
/// Airy's function is followed from this far into the dark. Between the other two, its fringes give way to their mean.
const DARKEST_Z: f64 = -4.0;
const FADING_Z: [f64; 2] = [7.0, 11.0];
const Z_STEP: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drops {
    /// Marshall and Palmer's, at a rate.
    Mixed { rain_mm_h: f64 },
    /// Nearly all of one size.
    Sorted { diameter_mm: f64 },
}

impl Drops {
    /// Radii, each with its share of the drops' area.
    fn radii_mm(self) -> Vec<(f64, f64)> {
        let sample = |index: u32| {
            let along = (f64::from(index) + 0.5) / f64::from(RADII);
            match self {
                Self::Mixed { rain_mm_h } => {
                    // In diameters over which drops grow rarer by e, from 0.4 to 10.
                    let widths = 0.4 * 25_f64.powf(along);
                    let diameter_mm = widths * rain_mm_h.powf(DROPS_EXPONENT) / DROPS_SLOPE_PER_MM;
                    (diameter_mm / 2.0, widths.powi(3) * (-widths).exp())
                }
                Self::Sorted { diameter_mm } => {
                    let deviations = 6.0 * along - 3.0;
                    (
                        diameter_mm / 2.0 * (SORTED_SPREAD * deviations).exp(),
                        (-0.5 * deviations.powi(2)).exp(),
                    )
                }
            }
        };
        let total: f64 = (0..RADII).map(|index| sample(index).1).sum();
        (0..RADII).map(sample).map(|(radius_mm, area)| (radius_mm, area / total)).collect()
    }
}

/// Ai(-z)², from `DARKEST_Z` on. It follows from Ai'' = x Ai, and the value and slope at 0.
static AIRY_SQUARED: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let follow = |end_z: f64| {
        let step = Z_STEP.copysign(end_z);
        let mut values = vec![0.355_028_053_9, 0.355_028_053_9 + 0.258_819_403_8 * step];
        for index in 1..(end_z / step).round() as usize {
            values.push((2.0 - step.powi(3) * index as f64) * values[index] - values[index - 1]);
        }
        values
    };
    let dark = follow(DARKEST_Z).into_iter().skip(1).rev();
    dark.chain(follow(FADING_Z[1] + 1.0)).map(|value| value * value).collect()
});

/// A sphere of water in light of one wavelength.
struct Sphere {
    wavelength_nm: f64,
    index: f64,
    /// The share of its rays' light that is turned into each cell.
    ray_shares: Vec<f64>,
}

impl Sphere {
    fn new(wavelength_nm: f64) -> Self {
        // Cauchy's form, for water at 15 °C.
        let index = 1.3242 + 3090.0 / wavelength_nm.powi(2);
        let mut sphere = Self { wavelength_nm, index, ray_shares: vec![0.0; CELLS] };
        let miss_of = |ray: u32| (PI / 2.0 * f64::from(ray) / f64::from(RAYS)).sin();
        for (order, ray) in ORDERS.into_iter().flat_map(|order| (0..RAYS).map(move |ray| (order, ray))) {
            let misses = [miss_of(ray), miss_of(ray + 1)];
            let share =
                (misses[1].powi(2) - misses[0].powi(2)) * sphere.passed(order, misses[0].midpoint(misses[1]));
            let [one, other] = misses.map(|miss| sphere.turn_rad(order, miss) / CELL_RAD);
            let (from, to) = (one.min(other), one.max(other) + 1e-9);
            for (cell, sum) in
                sphere.ray_shares.iter_mut().enumerate().take(to as usize + 1).skip(from as usize)
            {
                *sum += share * (to.min(cell as f64 + 1.0) - from.max(cell as f64)) / (to - from);
            }
        }
        sphere
    }

    /// Of a ray that misses the centre by a share of the radius.
    fn turn_rad(&self, order: u32, miss: f64) -> f64 {
        let refracted_rad = (miss / self.index).asin();
        let whole_rad =
            2.0 * (miss.asin() - refracted_rad) + (f64::from(order) - 1.0) * (PI - 2.0 * refracted_rad);
        PI - (PI - whole_rad.rem_euclid(TAU)).abs()
    }

    /// The share of its light that leaves that way, by Fresnel's equations.
    fn passed(&self, order: u32, miss: f64) -> f64 {
        let [outer, inner] = [miss, miss / self.index].map(|sine| (1.0 - sine * sine).sqrt());
        let polarised = |(near, far): (f64, f64)| {
            let reflectance = ((near - self.index * far) / (near + self.index * far)).powi(2);
            if order == 0 {
                reflectance
            } else {
                (1.0 - reflectance).powi(2) * reflectance.powi(order as i32 - 1)
            }
        };
        polarised((outer, inner)).midpoint(polarised((inner, outer)))
    }

    /// Rays pile up at a bow as one over the root of the angle. This puts Airy's fringes in the place of that.
    fn add_waves(&self, shares: &mut [f64], order: u32, radii_mm: &[(f64, f64)]) {
        const NUDGE: f64 = 1e-4;
        let miss = (1.0 - (self.index.powi(2) - 1.0) / f64::from(order * order - 1)).sqrt();
        let [before, bow_rad, after] = [-NUDGE, 0.0, NUDGE].map(|nudge| self.turn_rad(order, miss + nudge));
        let bend = (before + after - 2.0 * bow_rad) / (NUDGE * NUDGE);
        let strength = 4.0 * miss * self.passed(order, miss) / (2.0 * bend.abs()).sqrt();
        for &(radius_mm, area) in radii_mm {
            let z_per_rad = (2.0 * (TAU * 1e6 * radius_mm / self.wavelength_nm).powi(2) / bend.abs()).cbrt();
            let [one, other] = [DARKEST_Z, FADING_Z[1]]
                .map(|z| ((bow_rad + bend.signum() * z / z_per_rad) / CELL_RAD) as usize);
            for (cell, share) in shares.iter_mut().enumerate().take(one.max(other) + 1).skip(one.min(other)) {
                let inside_rad = bend.signum() * ((cell as f64 + 0.5) * CELL_RAD - bow_rad);
                let [near, far] = [-0.5, 0.5].map(|side| (inside_rad + side * CELL_RAD).max(0.0).sqrt());
                let z = inside_rad * z_per_rad;
                let airy = AIRY_SQUARED.get(((z - DARKEST_Z) / Z_STEP).round() as usize).unwrap_or(&0.0);
                let change = TAU * z_per_rad.sqrt() * airy * CELL_RAD - 2.0 * (far - near);
                *share += area * strength * change * smoothstep(FADING_Z[1], FADING_Z[0], z);
            }
        }
    }

    fn shares(&self, radii_mm: &[(f64, f64)]) -> Vec<f64> {
        let mut shares = self.ray_shares.clone();
        ORDERS[2..].iter().for_each(|&order| self.add_waves(&mut shares, order, radii_mm));
        let total: f64 = shares.iter().sum();
        shares.into_iter().map(|share| share.max(0.0) / total).collect()
    }
}

fn cell_sr(cell: usize) -> f64 {
    TAU * ((cell as f64 * CELL_RAD).cos() - ((cell + 1) as f64 * CELL_RAD).cos())
}

/// Per steradian, in cells of the angle turned through. It is for the light of the whole disc of the sun or moon.
pub fn phase_function(drops: Drops) -> Vec<Spectrum> {
    static SPHERES: LazyLock<Vec<Sphere>> =
        LazyLock::new(|| FINE_NM.step_by(FINE_STEP_NM).map(|nm| Sphere::new(nm.into())).collect());
    let radii_mm = drops.radii_mm();
    let (mut sums, mut weights) = (vec![Spectrum::default(); CELLS], Spectrum::default());
    for sphere in SPHERES.iter() {
        // Each wavelength is shared between the samples on either side, so a bow passes evenly from one to the next.
        let weight = Spectrum::line(sphere.wavelength_nm);
        sums.iter_mut().zip(sphere.shares(&radii_mm)).for_each(|(sum, share)| *sum = *sum + weight * share);
        weights = weights + weight;
    }
    let chords = [-2, -1, 0, 1, 2]
        .map(|step| (step, (1.0 - (step as f64 * CELL_RAD / SUN_RADIUS_RAD).powi(2)).max(0.0).sqrt()));
    let scale = weights.map(|weight| 1.0 / (weight * chords.iter().map(|(_, chord)| chord).sum::<f64>()));
    let blurred = |cell: usize| {
        chords.iter().fold(Spectrum::default(), |sum, &(step, chord)| {
            let near = cell.saturating_add_signed(step).min(CELLS - 1);
            sum + sums[near] * (chord / cell_sr(near))
        })
    };
    (0..CELLS).map(|cell| blurred(cell) * scale).collect()
}

/// The cosine within which each of as many even shares of that light is scattered.
pub fn drawn_cosines(phases: &[Spectrum]) -> Vec<f64> {
    let mut running = vec![(0.0, 1.0)];
    for (cell, phase) in phases.iter().enumerate() {
        running.push((
            running[cell].0 + phase.luminance() * cell_sr(cell),
            ((cell + 1) as f64 * CELL_RAD).cos(),
        ));
    }
    let share = |cell: usize| (cell as f64 + 0.5) / CELLS as f64 * running[CELLS].0;
    (0..CELLS).map(|cell| table::interpolate(&running, share(cell), |&row| row)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constants::RAIN_ASYMMETRY;

    fn cell_at(turn_deg: f64) -> usize {
        (turn_deg.to_radians() / CELL_RAD) as usize
    }

    /// From `miepython` 3, for the same sizes at 550 nm. Its mean is 1, and half of its light is diffracted.
    /// Toward the middle of the bow, waves that creep round the drop add a fifth, which rays leave out.
    #[test]
    fn sorted_drops_scatter_as_mie_theory_says() {
        let shares = Sphere::new(550.0).shares(&Drops::Sorted { diameter_mm: 0.5 }.radii_mm());
        let (refracted, secondary, band) =
            ([(20.06, 4.22), (60.06, 0.241)], [(127.56, 0.126), (128.31, 0.113)], (133.06, 0.0123));
        let (primary, fringe, inside) =
            ([(138.06, 0.396), (138.44, 0.924), (138.81, 0.876)], (139.44, 0.287), [(145.06, 0.192)]);
        for (turn_deg, mie) in [&refracted[..], &secondary, &[band, fringe], &primary, &inside].concat() {
            let ours = 2.0 * PI * shares[cell_at(turn_deg)] / cell_sr(cell_at(turn_deg));
            assert!((ours / mie - 1.0).abs() < 0.15, "{ours} at {turn_deg}°, and not {mie}");
        }
        // The dark fringe before the first supernumerary bow.
        assert!(shares[cell_at(139.19)] < 0.25 * shares[cell_at(138.44)]);
    }

    #[test]
    fn rain_keeps_all_the_light_and_its_bow_runs_evenly_through_the_colours() {
        let phases = phase_function(Drops::Mixed { rain_mm_h: 10.0 });
        let mean_cosine = drawn_cosines(&phases).iter().sum::<f64>() / CELLS as f64;
        assert!((mean_cosine - RAIN_ASYMMETRY).abs() < 0.01, "{mean_cosine}");
        let bow = cell_at(136.0)..cell_at(141.0);
        let mut last_peak = CELLS;
        for samples in (0..8).map(|sample| Vec::from_iter(phases.iter().map(|phase| phase.0[sample]))) {
            let at = |cell: usize| samples[cell];
            assert!(((0..CELLS).map(|cell| at(cell) * cell_sr(cell)).sum::<f64>() - 1.0).abs() < 0.005);
            let peak = bow.clone().max_by(|&a, &b| at(a).total_cmp(&at(b))).unwrap();
            assert!(peak <= last_peak);
            last_peak = peak;
        }
        // Eight sharp bows side by side would each make a ridge.
        let luminances: Vec<f64> = phases[bow].iter().map(Spectrum::luminance).collect();
        assert_eq!(luminances.array_windows().filter(|[a, b, c]| b > a && b > c).count(), 1);
    }
}
