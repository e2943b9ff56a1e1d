//! The wind, visibility, weather and cloud of a METAR report (WMO code FM 15, and the US form of it).

use super::metar_layers::{self, Convection, Falling, Group};
use super::observed::{DRIZZLES_MM_H, Observed, RAINS_MM_H, SNOWS_MM_H, Storm, THUNDER_PER_MIN, Visibility};
use crate::light::precipitation::Precipitation;
use crate::scene::values::FOOT_M;

const MILE_M: f64 = 1609.344;
/// Reports stop counting at 10 km, or at 10 miles in the US.
const UNLIMITED_M: f64 = 9999.0;
const UNLIMITED_MILES: f64 = 10.0;
/// What follows these is a forecast or a remark.
const ENDINGS: [&str; 6] = ["RMK", "TEMPO", "BECMG", "NOSIG", "INTER", "PROB"];
/// The middle of each word's range of eighths. An unknown amount is taken to be scattered.
const AMOUNTS: [(&str, f64); 6] =
    [("FEW", 1.5), ("SCT", 3.5), ("BKN", 6.0), ("OVC", 8.0), ("VV", 8.0), ("///", 3.5)];
/// For a layer whose height the station could not measure: in a hidden sky, and otherwise.
const UNKNOWN_BASES_M: [f64; 2] = [30.0, 600.0];
const HIGHEST_BASE_M: f64 = 15_000.0;
/// Stations of the US, its territories and Canada report each layer's amount together with those beneath it.
const SUMMING_STATIONS: [&str; 5] = ["K", "P", "C", "TI", "TJ"];
const FALLING: [&str; 8] = ["DZ", "RA", "SN", "SG", "PL", "GR", "GS", "UP"];

fn digits(text: &str, lengths: std::ops::RangeInclusive<usize>) -> Option<f64> {
    text.parse()
        .ok()
        .filter(|_| lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit()))
}

/// As in `27015G25KT`. A variable or calm wind has no direction.
fn wind(group: &str) -> Option<(f64, Option<f64>)> {
    let units = [("KT", 1852.0 / 3600.0), ("MPS", 1.0), ("KMH", 1.0 / 3.6)];
    let (numbers, unit_m_s) =
        units.into_iter().find_map(|(unit, m_s)| Some((group.strip_suffix(unit)?, m_s)))?;
    let (from, speed) = numbers.split('G').next()?.split_at_checked(3)?;
    let speed_m_s = digits(speed.trim_start_matches('P'), 2..=3)? * unit_m_s;
    Some((speed_m_s, digits(from, 3..=3).filter(|_| speed_m_s > 0.0)))
}

/// As in `0800`, `4000NDV`, `5KM` or `M1/4SM`; `before` holds the whole miles of `1 1/2SM`, which is also written
/// `11/2SM`. It is infinite if unlimited.
fn visibility_m(group: &str, before: &str) -> Option<f64> {
    let Some(miles) = group.strip_suffix("SM") else {
        let metres = match group.strip_suffix("KM") {
            _ if group == "CAVOK" => UNLIMITED_M,
            Some(km) => 1000.0 * digits(km, 1..=2)?,
            None => digits(group.trim_end_matches(|letter| "NESWDVM".contains(letter)), 4..=4)?,
        };
        return Some(if metres < UNLIMITED_M { metres } else { f64::INFINITY });
    };
    let number = miles.trim_start_matches(['M', 'P']);
    let found = match number.split_once('/') {
        Some((above, below)) => {
            let (above, below) = (digits(above, 1..=2)?, digits(below, 1..=2)?.max(1.0));
            let joined_miles = if above > below { (above / 10.0).floor() } else { 0.0 };
            digits(before, 1..=1).unwrap_or(joined_miles) + (above - 10.0 * joined_miles) / below
        }
        None => digits(number, 1..=3)?,
    };
    Some(if found == UNLIMITED_MILES || miles.starts_with('P') { f64::INFINITY } else { found * MILE_M })
}

/// As in `BKN025CB`.
fn layer(group: &str) -> Option<Group> {
    let (rest, eighths) =
        AMOUNTS.into_iter().find_map(|(word, eighths)| Some((group.strip_prefix(word)?, eighths)))?;
    let (hundreds, form) = rest.split_at_checked(3)?;
    let base_m = match hundreds {
        // With neither an amount nor a height, the sensor has failed.
        "///" if group.starts_with('/') && !["CB", "TCU"].contains(&form) => return None,
        "///" => UNKNOWN_BASES_M[usize::from(!group.starts_with("VV"))],
        _ => digits(hundreds, 3..=3)? * 100.0 * FOOT_M,
    };
    let convection = match form {
        "CB" => Convection::Thunderhead,
        "TCU" => Convection::Towering,
        _ => Convection::None,
    };
    Some(Group { cover: eighths / 8.0, base_m: base_m.min(HIGHEST_BASE_M), convection })
}

fn is_falling(code: &[u8]) -> bool {
    FALLING.iter().any(|known| known.as_bytes() == code)
}

/// As in `-RA` or `+TSRAGR`. What is recent or blown about does not count.
fn falling(group: &str) -> Option<Falling> {
    let codes = group.trim_start_matches(['-', '+']);
    let (convection, codes) = match codes.split_at_checked(2)? {
        ("TS", rest) => (Convection::Thunderhead, rest),
        ("SH", rest) => (Convection::Towering, rest),
        ("FZ", rest) => (Convection::None, rest),
        _ => (Convection::None, codes),
    };
    let is_weather =
        codes.as_bytes().chunks(2).all(is_falling) && (convection != Convection::None || !codes.is_empty());
    let intensity = if group.starts_with('-') { 0 } else { 1 + usize::from(group.starts_with('+')) };
    is_weather.then_some(Falling { convection, intensity, is_drizzle: codes == "DZ" })
}

/// The groups that tell of weather, each as it is written: those at the station, and those in its vicinity.
fn present_weather<'a>(groups: &[&'a str]) -> [Vec<(Falling, &'a str)>; 2] {
    let read = |group: &'a str| Some((falling(group)?, group));
    let near =
        groups.iter().filter_map(|group| read(group.trim_start_matches(['-', '+']).strip_prefix("VC")?));
    // Thunder with nothing falling is from a storm nearby.
    let (thunder, here): (Vec<_>, _) =
        groups.iter().filter_map(|group| read(group)).partition(|(_, group)| group.ends_with("TS"));
    [here, near.chain(thunder).collect()]
}

/// Each kind in a group takes an even share of its intensity. Hail and ice pellets count as rain.
fn rates(groups: &[(Falling, &str)]) -> Precipitation {
    let mut total = Precipitation::default();
    for (Falling { intensity, is_drizzle, .. }, group) in groups {
        let codes = group.trim_start_matches(['-', '+']).as_bytes().chunks(2);
        let kinds: Vec<_> = codes.filter(|code| is_falling(code)).collect();
        let snows = kinds.iter().filter(|code| matches!(**code, b"SN" | b"SG")).count();
        let snow_share = snows as f64 / kinds.len().max(1) as f64;
        let rain_mm_h = if *is_drizzle { DRIZZLES_MM_H } else { RAINS_MM_H }[*intensity];
        total.rain_mm_h = total.rain_mm_h.max(rain_mm_h * (1.0 - snow_share));
        total.snow_mm_h = total.snow_mm_h.max(SNOWS_MM_H[*intensity] * snow_share);
    }
    total
}

/// Groups that say nothing of these, such as runway states, are passed over.
pub fn parse(report: &str) -> Result<Observed, String> {
    let report = report.to_uppercase();
    let words = report.split_whitespace().map(|group| group.trim_end_matches('='));
    let is_time = |group: &&str| group.strip_suffix('Z').is_some_and(|time| digits(time, 6..=6).is_some());
    // The pressure is the last of the observation, and a bare FMhhmm starts a trend.
    let is_numbered = |group: &str, letters: &str| {
        group.strip_prefix(letters).and_then(|rest| digits(rest, 4..=6)).is_some()
    };
    let is_ending = |group: &str| {
        ENDINGS.iter().any(|ending| group.starts_with(ending))
            || ["Q", "A", "FM"].iter().any(|letters| is_numbered(group, letters))
    };
    // A station's name may look like any of those.
    let words: Vec<&str> = words.collect();
    let start = words.iter().take(6).position(is_time).map_or(0, |time| time + 1);
    let groups: Vec<&str> = words[start..].iter().copied().take_while(|group| !is_ending(group)).collect();
    let wind = groups.iter().find_map(|group| wind(group));
    let visibility_m =
        (0..groups.len()).find_map(|index| visibility_m(groups[index], groups[index.saturating_sub(1)]));
    let reported: Vec<_> = groups.iter().filter_map(|group| layer(group)).collect();
    let is_clear = groups.iter().any(|group| ["CLR", "SKC", "NSC", "NCD"].contains(group));
    if wind.is_none() && visibility_m.is_none() && reported.is_empty() && !is_clear {
        return Err("it holds no wind, visibility or cloud; a report is like \"LFBZ 211930Z 29008KT 9999 FEW030 18/12 Q1018\"".into());
    }

    let is_summed = match start.checked_sub(2).map(|station| words[station]) {
        Some(station) => SUMMING_STATIONS.iter().any(|letters| station.starts_with(letters)),
        None => groups.iter().any(|group| group.ends_with("SM")),
    };
    let [here, near] = present_weather(&groups);
    let falling = here.iter().chain(&near).map(|(falling, _)| *falling).max();
    let storm = Storm {
        precipitation: match visibility_m {
            _ if here.is_empty() => rates(&near),
            // The visibility is measured, and the intensity only judged.
            Some(metres) => rates(&here).within(metres.min(UNLIMITED_M)),
            None => rates(&here),
        },
        at_place: if here.is_empty() { -f64::from(!near.is_empty()) } else { 1.0 },
        lightning_per_min: THUNDER_PER_MIN
            * f64::from(falling.is_some_and(|one| one.convection == Convection::Thunderhead)),
    };
    Ok(Observed {
        wind_speed_m_s: wind.map(|wind| wind.0),
        wind_from_deg: wind.and_then(|wind| wind.1),
        visibility: visibility_m.filter(|metres| metres.is_finite()).map(Visibility::of),
        layers: metar_layers::layers(reported, is_summed, falling),
        storm,
        ..Default::default()
    })
}

#[cfg(test)]
mod tests {
    use crate::scene::Scene;
    use crate::scene::values::cloud_layer::CloudKind;

    fn reported(report: &str) -> Scene {
        Scene::example(&format!("weather.metar = '{report}'"))
    }

    #[test]
    fn a_report_gives_wind_visibility_and_layers() {
        let scene = reported(
            "METAR KXYZ 121651Z AUTO 32012G20KT 280V350 1 1/2SM R04/2000FT -RA SCT020 OVC100 12/10 A2990 RMK BKN005",
        );
        assert!((scene.wind.speed_m_s - 6.173).abs() < 1e-3 && scene.wind.from_deg == 320.0);
        assert!(
            (scene.fog.unwrap().extinction_per_m
                - (scene.air.extinction_short_of_per_m(2414.0, 0.0)
                    - scene.media.rainfall.rates.extinction_per_m()))
            .abs()
                < 1e-7
        );
        let layers: Vec<_> =
            scene.clouds.layers.iter().map(|layer| (layer.kind, layer.base_m.round(), layer.cover)).collect();
        assert_eq!(layers, [(CloudKind::Cumulus, 610.0, 0.4375), (CloudKind::Nimbostratus, 3048.0, 1.0)]);
    }

    #[test]
    fn automatic_and_national_forms_are_read() {
        let kinds =
            |report| reported(report).clouds.layers.iter().map(|layer| layer.kind).collect::<Vec<_>>();
        assert_eq!(
            kinds("YSSY 211930Z 9999 FEW030 18/12 Q1018 FM2000 MOD TURB OVC010"),
            [CloudKind::Cumulus]
        );
        assert_eq!(kinds("9999 OVC///"), [CloudKind::Stratus]);
        assert_eq!(kinds("0300 FG VV///"), [CloudKind::Stratus]);
        assert_eq!(kinds("9999 ///015CB"), [CloudKind::Cumulonimbus]);
        assert_eq!(kinds("9999 ////// 18/12"), []);
        assert_eq!(reported("5KM NSC").fog, reported("5000M NSC").fog);
        assert!(reported("5KM NSC").fog.is_some());
    }

    #[test]
    fn whole_miles_may_touch_their_fraction() {
        for (joined, miles) in
            [("11/2", 1.5), ("23/4", 2.75), ("11/16", 0.6875), ("M1/4", 0.25), ("1 1/4", 1.25)]
        {
            let (before, group) = joined.rsplit_once(' ').unwrap_or(("", joined));
            assert_eq!(
                super::visibility_m(&format!("{group}SM"), before),
                Some(miles * super::MILE_M),
                "{joined}"
            );
        }
    }

    #[test]
    fn amounts_are_summed_only_in_north_america() {
        let joint = |start: &str| {
            let layers = reported(&format!("{start} SCT020 SCT040 BKN060")).clouds.layers;
            1.0 - layers.iter().map(|layer| 1.0 - layer.cover).product::<f64>()
        };
        for start in ["KBOS 211200Z 9999", "METAR CYVR 211200Z 15SM", "10SM"] {
            assert!((joint(start) - 0.75).abs() < 1e-9, "{start}");
        }
        for start in ["EGLL 211200Z 9999", "MMMX 211200Z 7SM", "9999"] {
            assert!((joint(start) - (1.0 - 0.5625 * 0.5625 * 0.25)).abs() < 1e-9, "{start}");
        }
    }

    #[test]
    fn towers_are_kept_and_stand_tall() {
        for layers in ["FEW005 SCT010 SCT020 FEW025CB BKN100", "FEW005 SCT010 SCT020 BKN030 FEW040CB OVC100"]
        {
            let layers = reported(&format!("EGLL 211200Z 9999 {layers}")).clouds.layers;
            assert_eq!(layers.iter().filter(|layer| layer.kind == CloudKind::Cumulonimbus).count(), 1);
        }
        let top_m = |report| reported(report).clouds.layers[0].top_m;
        assert!(top_m("9999 SCT020TCU") > top_m("9999 SCT020") + 2000.0);
        assert_eq!(top_m("9999 SHRA SCT020"), top_m("9999 SCT020TCU"));
        assert_eq!(top_m("9999 -TSRA SCT020"), top_m("9999 SCT020CB"));
    }

    #[test]
    fn what_falls_here_needs_thick_cloud() {
        let depth =
            |weather: &str| reported(&format!("9999 {weather} FEW010 OVC090")).clouds.layers[1].optical_depth;
        assert!(depth("") >= 15.0 && depth("-RA") > 2.0 * depth("") && depth("+SN") > depth("FZRA"));
        assert!(["VCFG", "RERA", "BLSN", "BR"].iter().all(|weather| depth(weather) == depth("")));
    }

    #[test]
    fn present_weather_falls_and_its_visibility_is_the_total() {
        let used = |report| {
            let scene = reported(report);
            let rates = scene.media.rainfall.on_ground();
            ([rates.rain_mm_h, rates.snow_mm_h, scene.lightning.per_min], scene.media.rainfall.at_place)
        };
        assert_eq!(used("1500 +TSRA OVC020"), ([20.0, 0.0, 3.0], 1.0));
        assert_eq!(used("0400 RASN BR OVC010"), ([2.5, 0.6, 0.0], 1.0));
        assert_eq!(used("3000 -FZDZ OVC005"), ([0.1, 0.0, 0.0], 1.0));
        assert_eq!(used("9999 VCSH SCT020"), ([5.0, 0.0, 0.0], -1.0));
        assert_eq!(used("9999 TS FEW030CB"), ([5.0, 0.0, 3.0], -1.0));
        assert_eq!(used("9999 RESN BLSN VCFG FEW030"), ([0.0; 3], 0.0));
        for (report, seen_m) in
            [("6000 +RA OVC010", 6000.0), ("0800 +SN VV004", 800.0), ("0300 -RA FG OVC002", 300.0)]
        {
            assert!((reported(report).visibility_m() / seen_m - 1.0).abs() < 0.01, "{report}");
        }
    }

    #[test]
    fn a_trend_is_not_weather_and_keys_beside_a_report_win() {
        let fine = reported("lfbz 211930z vrb02mps cavok 18/12 q1018 tempo 0800 ovc002=");
        assert!(fine.fog.is_none() && fine.clouds.layers.is_empty() && fine.wind.speed_m_s == 2.0);
        let changed = Scene::example(
            "weather = { metar = '27030KT 9999 OVC010', wind_speed_m_s = 1, cloud_cover = 0 }",
        );
        assert!(changed.clouds.layers.is_empty() && changed.wind.speed_m_s == 1.0);
    }
}
