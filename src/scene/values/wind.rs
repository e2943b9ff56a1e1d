//! A wind, and how far it carries things.

use glam::DVec2;

use super::spot::heading;
use super::{Checked, Clock, Section};

/// A wind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wind {
    /// Its speed.
    pub speed_m_s: f64,
    /// The azimuth that it blows from.
    pub from_deg: f64,
    /// The heading that what it carries is laid out along. It stays put when the wind turns.
    pub axis: DVec2,
    /// How much farther it has carried things than it would have by always blowing as now.
    pub lead_m: DVec2,
}

impl Default for Wind {
    fn default() -> Self {
        Self::steady(4.0, 270.0)
    }
}

impl Wind {
    pub fn steady(speed_m_s: f64, from_deg: f64) -> Self {
        Self { speed_m_s, from_deg, axis: -heading(from_deg), lead_m: DVec2::ZERO }
    }

    /// The unit vector (east, north) that it blows toward.
    pub fn heading(&self) -> DVec2 {
        -heading(self.from_deg)
    }

    /// East and north.
    pub fn velocity_m_s(&self) -> DVec2 {
        self.heading() * self.speed_m_s
    }

    /// How far it has carried things.
    pub fn drift_m(&self, clock: Clock) -> DVec2 {
        self.earlier_drift_m(clock) + self.carried_m(clock)
    }

    /// The part of that before frame 1.
    pub fn earlier_drift_m(&self, clock: Clock) -> DVec2 {
        self.axis * Self::default().speed_m_s * clock.start_s
    }

    /// The part since frame 1.
    pub fn carried_m(&self, clock: Clock) -> DVec2 {
        self.velocity_m_s() * clock.elapsed_s + self.lead_m
    }

    /// This wind with a section's own `wind_speed_m_s` and `wind_from_deg`, where given.
    pub fn overridden(
        self,
        section: &Section,
        speed: Option<f64>,
        from: Option<f64>,
        most_m_s: f64,
    ) -> Checked<Self> {
        let speed_m_s = section.number("wind_speed_m_s", speed, self.speed_m_s, 0.0..=most_m_s)?;
        Ok(Self::steady(speed_m_s, section.angle_deg("wind_from_deg", from, self.from_deg)?))
    }
}
