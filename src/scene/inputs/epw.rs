//! A year of hourly weather from an EnergyPlus file, at any time between its hours.

use std::error::Error;

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, TimeDelta, Timelike, Utc};
use glam::DVec2;

use super::daylight::{Daylight, Light};
use super::epw_text::{EpwText, LEAP_YEAR, Reading, hour_of_year};
use super::files::Input;
use super::observed::{Observed, Storm, THUNDER_PER_MIN, Visibility};
use super::text;
use crate::astro::{self, Body, Epoch, Heavens, Site};
use crate::light::precipitation::Precipitation;
use crate::light::slab::ClearSky;
use crate::light::sources;
use crate::table::{self, mix, smoothstep};

const MAX_BYTES: u64 = 64 << 20;
const YEAR_H: f64 = 366.0 * 24.0;
/// A file may skip the leap day.
const LONGEST_GAP_H: f64 = 25.0;
const UNLIMITED_KM: f64 = 777.7;
/// Stations that count in miles stop at 10 of them.
const TEN_MILES_KM: [f64; 2] = [15.95, 16.15];
/// Others stop at 10 km or at 7 miles: those that see farther in under this share of their hours.
const OTHER_LIMITS_KM: [[f64; 2]; 2] = [[9.85, 10.05], [11.15, 11.35]];
const RARE_SHARE: f64 = 0.05;
const CLEAREST_KM: f64 = 100.0;
/// Dimmer hours tell too little of their sky.
const DIMMEST_W_M2: f64 = 30.0;
/// Measured light counts more and more as the sun rises between these.
const LOW_SUN_DEG: [f64; 2] = [2.0, 7.0];
/// And less and less from this long after a reading to this long.
const STALE_H: [f64; 2] = [0.5, 1.5];
/// The beam's lumens per watt by the sun's altitude, and the sky's: medians of TMY3 and IWEC files.
const BEAM_EFFICACIES_LM_W: [(f64, f64); 5] =
    [(5.0, 50.0), (9.5, 69.0), (16.0, 87.0), (27.0, 97.0), (50.0, 102.0)];
const SKY_EFFICACY_LM_W: f64 = 125.0;
/// The factor by which a beam or a sky may be changed, so that they make up the global light.
const MOST_MENDING: f64 = 1.6;
/// Some files count their illuminances in hundreds, or make them up.
const LIKELY_EFFICACIES_LM_W: std::ops::Range<f64> = 30.0..160.0;

/// Snow of this depth hides the ground.
const COVERING_SNOW_CM: f64 = 5.0;

/// The hour of the year and a value, for each hour that has one.
type Series = Vec<(f64, f64)>;

/// An hour in which light was measured.
#[derive(Clone, Copy)]
struct LitHour {
    /// Of the year.
    middle_h: f64,
    /// Global, beam and diffuse.
    irradiances_w_m2: [Option<f64>; 3],
    illuminances_lux: [Option<f64>; 3],
}

pub struct Epw {
    pub station: Site,
    /// Of its standard time.
    utc_offset_h: f64,
    /// Those of the year that it has a line for.
    hours: Vec<f64>,
    wind_m_s: Series,
    /// East and north of the wind's line, weighted by its speed.
    upwind: [Series; 2],
    total_cover: Series,
    opaque_cover: Series,
    /// 1 where the visibility is measured, and 0 where it is unlimited; and that times its logarithm in metres.
    visibility: [Series; 2],
    lit_hours: Vec<LitHour>,
    /// Rain and snow, over the hour before.
    rates_mm_h: [Series; 2],
    thunder: Series,
    snow_depth_cm: Series,
}

/// Reads a file's visibilities, in km. They are infinite where the station has stopped counting.
fn visibility_reader(readings: &[&Reading]) -> impl Fn(&Reading) -> Option<f64> + use<> {
    // Missing values are runs of nines.
    let given = |reading: &Reading| reading.visibility.filter(|&value| value != 9999.0 && value < 99_999.0);
    let share_above = |least: f64| {
        let is_above =
            |reading: &&&Reading| given(reading).is_some_and(|value| value > least && value != UNLIMITED_KM);
        readings.iter().filter(is_above).count() as f64 / readings.len() as f64
    };
    // Some widely used files have metres there, though the format has kilometres.
    let km_per_unit = if share_above(800.0) > 0.01 { 1e-3 } else { 1.0 };
    let mut limits_km = vec![TEN_MILES_KM];
    limits_km
        .extend(OTHER_LIMITS_KM.into_iter().filter(|[_, most]| share_above(most / km_per_unit) < RARE_SHARE));
    move |reading| {
        let (value, km) = (given(reading)?, given(reading)? * km_per_unit);
        let is_unlimited =
            value == UNLIMITED_KM || limits_km.iter().any(|&[least, most]| (least..most).contains(&km));
        if is_unlimited { Some(f64::INFINITY) } else { (km <= 800.0).then_some(km.clamp(0.02, CLEAREST_KM)) }
    }
}

impl LitHour {
    fn light(&self, station: &Site, sun: &Body) -> Light {
        let altitude_deg = sun.altitude_deg().max(LOW_SUN_DEG[1] / 2.0);
        let (sine, above_air_lux) = (altitude_deg.to_radians().sin(), sources::sunlight_lux(sun).luminance());
        let clean = ClearSky { elevation_m: station.elevation_m, sine, haze: 0.0 };
        let efficacy_lm_w = |part: usize, usual: f64| {
            let own =
                self.illuminances_lux[part].zip(self.irradiances_w_m2[part]).map(|(lux, w_m2)| lux / w_m2);
            own.filter(|own| LIKELY_EFFICACIES_LM_W.contains(own)).unwrap_or(usual)
        };
        let beam_lm_w = efficacy_lm_w(1, table::interpolate(&BEAM_EFFICACIES_LM_W, altitude_deg, |&row| row));
        let sky_lm_w = efficacy_lm_w(2, SKY_EFFICACY_LM_W);
        let global_w_m2 = self.irradiances_w_m2[0].unwrap_or_default();
        let (beam_w_m2, diffuse_w_m2) = match self.irradiances_w_m2 {
            // The parts miss the whole where a file's clock is off. They are made to add up, within reason.
            [_, Some(beam), Some(sky)] => {
                let beam = ((global_w_m2 - sky) / sine).clamp(beam / MOST_MENDING, beam * MOST_MENDING);
                (beam, (global_w_m2 - beam * sine).clamp(sky / MOST_MENDING, sky * MOST_MENDING))
            }
            [_, Some(beam), None] => (beam, (global_w_m2 - beam * sine).max(0.1 * global_w_m2)),
            [_, None, sky] => {
                let clearness =
                    global_w_m2 * SKY_EFFICACY_LM_W / (above_air_lux * sine * clean.global_share());
                let sky = sky.unwrap_or(global_w_m2 * mix(1.0, 0.15, smoothstep(0.35, 1.1, clearness)));
                ((global_w_m2 - sky).max(0.0) / sine, sky)
            }
        };
        Light {
            sine,
            beam_share: (beam_w_m2 * beam_lm_w / (above_air_lux * clean.beam_share())).min(1.0),
            diffuse_share: diffuse_w_m2 * sky_lm_w / (above_air_lux * sine),
        }
    }
}

impl Epw {
    pub fn read(input: &mut Input) -> Result<Self, Box<dyn Error>> {
        // Stations' names come in any encoding, and are not needed.
        Self::parse(&text::read_lossy(input, MAX_BYTES)?.0)
    }

    fn parse(text: &str) -> Result<Self, Box<dyn Error>> {
        let EpwText { station, utc_offset_h, readings } = EpwText::parse(text)?;
        let series = |value: &dyn Fn(&Reading) -> Option<f64>| -> Series {
            let mut series: Series =
                readings.iter().filter_map(|(&hour, reading)| Some((hour.into(), value(reading)?))).collect();
            // The year's last hour comes before its first.
            if let Some(&(hour, value)) = series.last() {
                series.insert(0, (hour - YEAR_H, value));
            }
            series
        };
        let upwind = |reading: &Reading| {
            Some(
                astro::direction(0.0, reading.from_deg?)
                    * reading.speed_m_s.filter(|&speed| speed >= 0.01)?,
            )
        };
        let visibility_km = visibility_reader(&Vec::from_iter(readings.values()));
        let measured = |of: fn(f64) -> f64| {
            series(&|reading| {
                visibility_km(reading).map(|km| if km.is_finite() { of(1000.0 * km) } else { 0.0 })
            })
        };
        let lit_hour = |(&hour, reading): (&u32, &Reading)| {
            let Reading { irradiances_w_m2, illuminances_lux, .. } = *reading;
            let lit = LitHour { middle_h: f64::from(hour) - 0.5, irradiances_w_m2, illuminances_lux };
            (irradiances_w_m2[0]? >= DIMMEST_W_M2).then_some(lit)
        };
        Ok(Self {
            station,
            utc_offset_h,
            hours: readings.keys().map(|&hour| hour.into()).collect(),
            wind_m_s: series(&|reading| reading.speed_m_s),
            upwind: [0, 1].map(|axis| series(&|reading| Some(upwind(reading)?[axis]))),
            total_cover: series(&|reading| reading.total_cover.or(reading.opaque_cover)),
            // Files made by hand often leave it at 0. No closed sky is wholly thin, so that is taken as not given.
            opaque_cover: match readings.values().any(|reading| reading.opaque_cover > Some(0.0)) {
                true => series(&|reading| reading.opaque_cover.or(reading.total_cover)),
                false => series(&|reading| reading.total_cover.or(reading.opaque_cover)),
            },
            visibility: [measured(|_| 1.0), measured(f64::ln)],
            lit_hours: readings.iter().filter_map(lit_hour).collect(),
            rates_mm_h: [
                series(&|reading| Some(reading.precipitation.rain_mm_h)),
                series(&|reading| Some(reading.precipitation.snow_mm_h)),
            ],
            thunder: series(&|reading| Some(reading.has_thunder.into())),
            snow_depth_cm: series(&|reading| reading.snow_depth_cm),
        })
    }

    fn sun_at(&self, hour: f64) -> Body {
        let new_year =
            NaiveDate::from_yo_opt(LEAP_YEAR, 1).expect("every year has one").and_time(NaiveTime::MIN);
        let utc = astro::seconds_after(new_year.and_utc(), (hour - self.utc_offset_h) * 3600.0);
        Heavens::at(Epoch::of(utc), &self.station).sun
    }

    /// Between the readings on either side: the light, its weight, and the cover that it suggests.
    fn light_at(&self, hour: f64) -> Option<(Light, f64, f64)> {
        let (last, next) =
            (self.lit_hours.len().checked_sub(1)?, self.lit_hours.partition_point(|lit| lit.middle_h < hour));
        let sides = [next.saturating_sub(1), next.min(last)].map(|index| self.lit_hours[index]);
        let [since_h, until_h] = sides.map(|side| (side.middle_h - hour).abs());
        let share = since_h / (since_h + until_h).max(1e-9);
        let [before, after] = sides.map(|side| side.light(&self.station, &self.sun_at(side.middle_h)));
        let between = |of: fn(Light) -> f64| mix(of(before), of(after), share);
        let light = Light {
            sine: between(|light| light.sine),
            beam_share: between(|light| light.beam_share),
            diffuse_share: between(|light| light.diffuse_share),
        };
        let weight = smoothstep(LOW_SUN_DEG[0], LOW_SUN_DEG[1], self.sun_at(hour).altitude_deg())
            * smoothstep(STALE_H[1], STALE_H[0], since_h.min(until_h));
        Some((light, weight, between(Light::implied_cover)))
    }

    /// On that day of any year, between the hours on either side.
    pub fn at(&self, utc: DateTime<Utc>) -> Result<Observed, String> {
        let standard = utc + TimeDelta::seconds((self.utc_offset_h * 3600.0) as i64);
        let seconds =
            f64::from(standard.num_seconds_from_midnight()) + f64::from(standard.nanosecond()) * 1e-9;
        let hour = hour_of_year(standard.month(), standard.day(), seconds / 3600.0)
            .expect("a leap year has every day");
        let next = self.hours.partition_point(|&listed| listed < hour);
        let since = next.checked_sub(1).map(|before| self.hours[before]);
        let is_covered =
            |&until: &f64| until - hour <= 1.0 || since.is_some_and(|since| until - since <= LONGEST_GAP_H);
        if !self.hours.get(next).is_some_and(is_covered) {
            return Err(format!("it has no weather for {}", standard.format("%-d %B at %H:%M")));
        }
        let value =
            |series: &Series| (!series.is_empty()).then(|| table::interpolate(series, hour, |&row| row));
        let upwind = value(&self.upwind[0]).zip(value(&self.upwind[1])).map(DVec2::from);
        let visibility =
            value(&self.visibility[0]).filter(|&weight| weight > 1e-9).zip(value(&self.visibility[1]));
        let measured = self.light_at(hour);
        let cover = |series| {
            value(series).or(measured.map(|(.., implied)| implied)).map(|cover| cover.clamp(0.0, 1.0))
        };
        let (light, weight, _) = measured.unwrap_or((Light { sine: 1.0, ..Default::default() }, 0.0, 0.0));
        let covers = cover(&self.opaque_cover).zip(cover(&self.total_cover));
        let [rain_mm_h, snow_mm_h] =
            self.rates_mm_h.each_ref().map(|series| table::interpolate(series, hour + 0.5, |&row| row));
        let precipitation = Precipitation { rain_mm_h, snow_mm_h };
        let storm = Storm {
            // A wet hour may have had only a short shower, so what is measured of the light and the visibility wins.
            precipitation: visibility.map_or(precipitation, |(weight, log_m)| {
                let within = precipitation.within((log_m / weight).exp());
                Precipitation {
                    rain_mm_h: mix(rain_mm_h, within.rain_mm_h, weight),
                    snow_mm_h: mix(snow_mm_h, within.snow_mm_h, weight),
                }
            }),
            at_place: 1.0 - 2.0 * weight * light.sunshine(),
            lightning_per_min: THUNDER_PER_MIN * value(&self.thunder).unwrap_or_default(),
        };
        Ok(Observed {
            storm,
            snow_cover: smoothstep(0.0, COVERING_SNOW_CM, value(&self.snow_depth_cm).unwrap_or_default()),
            wind_speed_m_s: value(&self.wind_m_s).map(|speed| speed.max(0.0)),
            wind_from_deg: upwind.map(|upwind| astro::azimuth_deg(upwind.extend(0.0))),
            visibility: visibility
                .map(|(weight, log_m)| Visibility { distance_m: (log_m / weight).exp(), weight }),
            cloud_cover: cover(&self.total_cover),
            daylight: covers.map(|(opaque_cover, total_cover)| Daylight {
                opaque_cover,
                total_cover,
                light,
                weight,
            }),
            layers: Vec::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHICAGO: &str =
        "LOCATION,Here,IL,USA,TMY3,1,41.9,-87.9,-6.0,201.0\r\nCOMMENTS 1,\"a lone quote\r\n";

    fn line(day: &str, hour: u32, [from_deg, speed_m_s, tenths, km]: [f64; 4]) -> String {
        format!("1986,{day},{hour},0,?9{},{from_deg},{speed_m_s},{tenths},0,{km},77777\r\n", ",0".repeat(14))
    }

    fn seen_m(epw: &Epw, time: &str) -> Option<f64> {
        epw.at(time.parse().unwrap()).unwrap().visibility.map(|seen| seen.distance_m.round())
    }

    #[test]
    fn an_hour_is_reported_at_its_end_in_standard_time() {
        let hours =
            [(12, [350.0, 2.0, 2.0, 8.0]), (13, [10.0, 2.0, 99.0, 9999.0]), (14, [90.0, 6.0, 8.0, 2.0])];
        let mut lines = hours.map(|(hour, values)| line("7,4", hour, values));
        lines[1] = lines[1].replace(",99,0,", ",99,99,");
        let epw = Epw::parse(&format!("{CHICAGO}{}", lines.concat())).unwrap();
        let at = |time: &str| epw.at(format!("2026-07-04T{time}Z").parse().unwrap());
        let (noon, half_past, one) =
            (at("18:00:00").unwrap(), at("18:30:00").unwrap(), at("19:00:00").unwrap());
        assert_eq!((noon.cloud_cover.map(|cover| cover as f32), one.cloud_cover), (Some(0.2), Some(0.5)));
        assert_eq!(seen_m(&epw, "2026-07-04T19:00:00Z"), Some(4000.0));
        assert!(half_past.wind_from_deg.unwrap().to_radians().cos() > 0.9999);
        assert!(at("21:00:00").is_err());
    }

    #[test]
    fn a_file_may_count_in_metres_and_half_hours_and_run_over_the_new_year() {
        let hours = [("12,31", 24, 4800.0), ("1,1", 1, 5.0), ("1,1", 1, 200.0), ("1,1", 2, 777.7)];
        let lines = hours.map(|(day, hour, seen)| line(day, hour, [0.0, 1.0, 0.0, seen])).concat();
        let text = format!("LOCATION,Here,0,0,0.0,1\n{lines}");
        let epw = Epw::parse(&text).unwrap();
        let seen = ["00", "01", "02"].map(|hour| seen_m(&epw, &format!("2026-01-01T{hour}:00:00Z")));
        assert_eq!(seen, [Some(4800.0), Some(200.0), None]);
        assert!(epw.at("2026-07-01T00:00:00Z".parse().unwrap()).is_err());
        assert!(
            Epw::parse(&format!("{text}{lines}")).err().unwrap().to_string().contains("one year at most")
        );
    }

    #[test]
    fn the_farthest_that_a_station_counts_is_no_haze() {
        let first_m = |kms: [f64; 2]| {
            let lines = [1, 2].map(|hour| line("1,1", hour, [0.0, 1.0, 0.0, kms[hour as usize - 1]]));
            seen_m(&Epw::parse(&format!("{CHICAGO}{}", lines.concat())).unwrap(), "2026-01-01T07:00:00Z")
        };
        assert_eq!([[16.1, 24.1], [16.0, 5.0], [9.9, 5.0], [11.3, 5.0]].map(first_m), [None; 4]);
        assert_eq!([[10.0, 30.0], [12.0, 5.0]].map(first_m), [Some(10_000.0), Some(12_000.0)]);
    }

    #[test]
    fn precipitation_is_measured_or_coded_and_freezes_in_the_cold() {
        let falling = |air_c: f64, rest: &str| {
            let line = |hour| {
                format!("1986,1,1,{hour},0,?9,{air_c}{},0,1,10,10,9999,77777,{rest}\n", ",0".repeat(13))
            };
            let epw = Epw::parse(&format!("{CHICAGO}{}{}", line(1), line(2))).unwrap();
            let storm = epw.at("2026-01-01T07:30:00Z".parse().unwrap()).unwrap().storm;
            [storm.precipitation.rain_mm_h, storm.precipitation.snow_mm_h, storm.lightning_per_min]
        };
        assert_eq!(falling(9.0, "9,999999999,0,0,0,88,0,12,6"), [2.0, 0.0, 0.0]);
        assert_eq!(falling(-4.0, "9,999999999,0,0,0,88,0,1.5,1"), [0.0, 1.5, 0.0]);
        assert_eq!(falling(9.0, "0,019999999,0,0,0,88,0,999,99"), [5.0, 0.0, 3.0]);
        assert_eq!(falling(9.0, "0,19999999,0,0,0,88,0,999,99"), [5.0, 0.0, 3.0]);
        assert_eq!(falling(-4.0, "0,999099999"), [0.0, 0.4, 0.0]);
        for dry in ["0,0,0,0,0,0,0,0,0", "9,999999999,999,.999,999,99,999,999,99", "0,999999999"] {
            assert_eq!(falling(9.0, dry), [0.0; 3], "{dry}");
        }
    }

    #[test]
    fn the_station_is_found_whatever_surrounds_it() {
        for header in [
            "LOCATION,Here,IL,USA,TMY3,1,41.9,-87.9,-6.0,201.0,",
            "LOCATION,Here,IL,USA,TMY3,1,41.9,-87.9,-6.0,201.0,0",
            "LOCATION,Here,IL,USA,TMY3,1,41.9,-87.9,-6.0,201.0,2004-2018,x",
            "LOCATION,Here, there,IL,USA,TMY3,725300,41.9,-87.9,-6.0,201.0",
            "LOCATION,Here, there,IL,USA,TMY3,1,41.9,-87.9,-6.0,201.0",
            "LOCATION,\"Here, there\",IL,USA,TMY3,1,41.9,-87.9,-6,201",
        ] {
            let epw = Epw::parse(&format!("{header}\n{}", line("1,1", 1, [0.0; 4]))).unwrap();
            let station = Site { latitude_deg: 41.9, longitude_deg: -87.9, elevation_m: 201.0 };
            assert_eq!((epw.station, epw.utc_offset_h), (station, -6.0), "{header}");
        }
    }

    #[test]
    fn decimal_commas_are_read_or_refused() {
        let plain = format!(
            "{CHICAGO}{}",
            line("1,1", 1, [90.0, 2.5, 7.5, 3.5]).replace("77777", "7,9,9,9,9,9,9,9,9,9")
        );
        let facts = |text: &str| {
            let epw = Epw::parse(text).map_err(|error| error.to_string())?;
            let seen = epw.at("2026-01-01T07:00:00Z".parse().unwrap())?;
            Ok::<_, String>((seen.wind_speed_m_s, seen.cloud_cover, seen.visibility))
        };
        let quoted = ["2", "7", "3"].iter().fold(plain.clone(), |text, whole| {
            text.replace(&format!("{whole}.5"), &format!("\"{whole},5\""))
        });
        assert_eq!(facts(&plain).unwrap().1, Some(0.75));
        assert_eq!(facts(&plain.replace(',', ";").replace('.', ",")), facts(&plain));
        assert_eq!(facts(&quoted), facts(&plain));
        assert!(facts(&plain.replace(".5", ",5")).unwrap_err().contains("decimal commas"));
    }
}
