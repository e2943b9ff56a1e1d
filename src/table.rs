//! Embedded tables of numbers, and interpolation in them.

use serde::de::DeserializeOwned;

/// The rows of an embedded CSV file with a header line.
pub fn rows<Row: DeserializeOwned>(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes())
        .deserialize()
        .collect::<Result<_, _>>()
        .expect("embedded tables are well formed")
}

/// The line through the two points nearest to `x`, continued past the table's ends.
/// `point` gives a row's (x, y), with x rising.
pub fn extrapolate<Row>(rows: &[Row], x: f64, point: impl Fn(&Row) -> (f64, f64)) -> f64 {
    let upper = rows.partition_point(|row| point(row).0 < x).clamp(1, rows.len() - 1);
    let ((x0, y0), (x1, y1)) = (point(&rows[upper - 1]), point(&rows[upper]));
    y0 + (y1 - y0) * (x - x0) / (x1 - x0)
}

/// Linear interpolation that holds the first and last values.
pub fn interpolate<Row>(rows: &[Row], x: f64, point: impl Fn(&Row) -> (f64, f64)) -> f64 {
    let held = x.clamp(point(&rows[0]).0, point(&rows[rows.len() - 1]).0);
    extrapolate(rows, held, point)
}

/// The weight of each node in the polynomial through all of them, at `x`.
pub fn lagrange_weights<const N: usize>(nodes: [f64; N], x: f64) -> [f64; N] {
    nodes.map(|node| {
        let others = nodes.iter().filter(|&&other| other != node);
        others.map(|other| (x - other) / (node - other)).product()
    })
}

/// 0 up to `from`, 1 from `to` on, and smooth between. `from` may be the greater.
pub fn smoothstep(from: f64, to: f64, x: f64) -> f64 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Where in a range a rising function reaches a value, or the end at which it comes nearest.
pub fn solve_rising([mut low, mut high]: [f64; 2], wanted: f64, function: impl Fn(f64) -> f64) -> f64 {
    const HALVINGS: u32 = 40;
    for _ in 0..HALVINGS {
        let middle = (low + high) / 2.0;
        *(if function(middle) < wanted { &mut low } else { &mut high }) = middle;
    }
    (low + high) / 2.0
}

/// From `from` at 0 to `to` at 1.
pub fn mix(from: f64, to: f64, share: f64) -> f64 {
    from * (1.0 - share) + to * share
}
