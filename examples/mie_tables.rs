//! Writes the tables of `catalog/phase/` from Mie theory: phase functions at 550 nm, and finer ones by wavelength.
//!
//!     cargo run --release --example mie_tables

use std::f64::consts::{PI, TAU};

use num_complex::Complex64;
use rayon::prelude::*;

const ANGLES: usize = 256;
const FINE_ANGLES: usize = 512;
/// The renderer's eight.
const WAVELENGTHS_NM: [f64; 8] = [415.0, 460.0, 505.0, 550.0, 580.0, 610.0, 640.0, 685.0];
const RADII_PER_MODE: usize = 3000;

/// A log-normal mode: median radius by volume in µm, spread of its logarithm, share of the volume.
type Mode = (f64, f64, f64);

/// Refractive indices and sizes typical of each kind.
const POPULATIONS: [(&str, (f64, f64), &[Mode]); 6] = [
    ("continental", (1.41, 0.003), &[(0.15, 0.42, 0.55), (2.9, 0.72, 0.45)]),
    ("maritime", (1.36, 0.0015), &[(0.16, 0.48, 0.25), (2.7, 0.68, 0.75)]),
    ("urban", (1.47, 0.014), &[(0.14, 0.43, 0.55), (2.9, 0.63, 0.45)]),
    ("desert", (1.53, 0.003), &[(0.12, 0.40, 0.07), (2.3, 0.60, 0.93)]),
    ("droplets", (1.335, 0.0), &[(9.5, 0.33, 1.0)]),
    ("even_droplets", (1.335, 0.0), &[(7.5, 0.1, 1.0)]),
];

/// The series' electric and magnetic coefficients for a sphere of size parameter `x`.
fn coefficients(x: f64, index: Complex64) -> Vec<(Complex64, Complex64)> {
    let terms = (x + 4.0 * x.cbrt() + 2.0) as usize;
    // The logarithmic derivative inside the sphere is stable only downward.
    let start = 2 * terms + 16;
    let mut derivative = vec![Complex64::ZERO; start + 1];
    for n in (1..=start).rev() {
        let ratio = n as f64 / (index * x);
        derivative[n - 1] = ratio - 1.0 / (derivative[n] + ratio);
    }
    // The Riccati-Hankel function, whose real part is the Riccati-Bessel one.
    let mut before = Complex64::cis(x);
    let mut last = before * -Complex64::I;
    (1..=terms)
        .map(|n| {
            let hankel = last * ((2 * n - 1) as f64 / x) - before;
            let [electric, magnetic] = [derivative[n] / index, derivative[n] * index].map(|inner| {
                let factor = inner + n as f64 / x;
                (factor * hankel.re - last.re) / (factor * hankel - last)
            });
            (before, last) = (last, hankel);
            (electric, magnetic)
        })
        .collect()
}

/// Unpolarised intensity at a scattering angle.
fn intensity(series: &[(Complex64, Complex64)], cosine: f64) -> f64 {
    let (mut across, mut along) = (Complex64::ZERO, Complex64::ZERO);
    let (mut pi_before, mut pi) = (0.0, 1.0);
    for (n, (a, b)) in (1..).map(f64::from).zip(series) {
        let tau = n * cosine * pi - (n + 1.0) * pi_before;
        let weight = (2.0 * n + 1.0) / (n * (n + 1.0));
        across += (a * pi + b * tau) * weight;
        along += (a * tau + b * pi) * weight;
        (pi_before, pi) = (pi, ((2.0 * n + 1.0) * cosine * pi - (n + 1.0) * pi_before) / n);
    }
    (across.norm_sqr() + along.norm_sqr()) / 2.0
}

fn phase_function((real, imaginary): (f64, f64), modes: &[Mode], nm: f64, cosines: &[f64]) -> Vec<f64> {
    // All are taken to disperse as water does.
    let index = Complex64::new(real + 3090.0 * (nm.powi(-2) - 550_f64.powi(-2)), imaginary);
    let (mut phase, mut total) = (vec![0.0; cosines.len()], 0.0);
    for &(median_um, spread, volume) in modes {
        for step in 0..RADII_PER_MODE {
            let deviations = 8.0 * (step as f64 + 0.5) / RADII_PER_MODE as f64 - 4.5;
            let radius_um = median_um * (deviations * spread).exp();
            let number = volume * (-0.5 * deviations * deviations).exp() / radius_um.powi(3);
            let series = coefficients(TAU * radius_um * 1000.0 / nm, index);
            for (n, (a, b)) in (1..).map(f64::from).zip(&series) {
                total += number * 2.0 * PI * (2.0 * n + 1.0) * (a.norm_sqr() + b.norm_sqr());
            }
            for (value, &cosine) in phase.iter_mut().zip(cosines) {
                *value += number * intensity(&series, cosine);
            }
        }
    }
    phase.iter().map(|value| value / total).collect()
}

fn write(name: &str, columns: &[(String, Vec<f64>)], decimals: usize) -> std::io::Result<()> {
    let line = |cells: Vec<String>| cells.join(",") + "\n";
    let row = |angle: usize| {
        line(columns.iter().map(|(_, column)| format!("{:.decimals$e}", column[angle])).collect())
    };
    let header = line(columns.iter().map(|(title, _)| title.clone()).collect());
    std::fs::write(
        format!("catalog/phase/{name}.csv"),
        header + &String::from_iter((0..columns[0].1.len()).map(row)),
    )
}

fn main() -> std::io::Result<()> {
    let shares = |count: usize| (0..count).map(move |angle| angle as f64 / (count - 1) as f64);
    let cosines = Vec::from_iter(shares(ANGLES).map(|share| 1.0 - 2.0 * share.powi(4)));
    let grey = POPULATIONS[..5]
        .par_iter()
        .map(|&(name, index, modes)| (name.into(), phase_function(index, modes, 550.0, &cosines)));
    write("mie", &grey.collect::<Vec<_>>(), 4)?;
    // These crowd toward both ends, for the corona and the glory.
    let cosines =
        &Vec::from_iter(shares(FINE_ANGLES).map(|share| (PI * (PI / 2.0 * share).sin().powi(2)).cos()));
    let fine = POPULATIONS.par_iter().flat_map_iter(|&(name, index, modes)| {
        WAVELENGTHS_NM.map(|nm| (format!("{name}_{nm}"), phase_function(index, modes, nm, cosines)))
    });
    write("spectral", &fine.collect::<Vec<_>>(), 2)
}
