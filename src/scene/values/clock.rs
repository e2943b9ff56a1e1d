//! The time by which clouds and waves move.

/// How far anything has moved by frame 1 depends on the date alone: it has gone at its usual pace until then.
/// So a slight change of a wind or a period changes a still only slightly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    /// From 1970 to frame 1.
    pub start_s: f64,
    /// Since frame 1.
    pub elapsed_s: f64,
}

impl Clock {
    /// From 1970.
    pub fn seconds(self) -> f64 {
        self.start_s + self.elapsed_s
    }

    /// The time within a period, as a share of 2³². Whole multiples of it wrap around exactly.
    pub fn phase(self, period_s: f64) -> u32 {
        ((self.seconds() / period_s).rem_euclid(1.0) * 2_f64.powi(32)) as u32
    }
}
