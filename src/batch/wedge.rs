//! Wedges: one picture for each combination of some keys' values, on a sheet that is labelled with them.

use std::str::FromStr;

use glam::UVec2;

use super::BatchError;
use crate::frame::Timeline;
use crate::output::{ContactSheet, Still};
use crate::render::{Renderer, Wanted};
use crate::scene::Setting;

const MOST_PICTURES: usize = 144;
/// The last key's values run along the rows, if there are no more of them than this.
const MOST_COLUMNS: usize = 12;

/// `KEY=a,b,c`, `KEY=1..12` or `KEY=0..1x0.25`.
#[derive(Clone, Debug)]
pub struct Wedge {
    key: String,
    /// As `--set` takes them.
    values: Vec<String>,
}

/// The parts between those commas that are outside brackets and quotes.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quote) = (0, None);
    let is_separator = move |letter: char| {
        match (letter, quote) {
            (_, Some(open)) => quote = quote.filter(|_| letter != open),
            ('"' | '\'', _) => quote = Some(letter),
            ('[' | '{', _) => depth += 1,
            (']' | '}', _) => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0 && quote.is_none()
    };
    list.split(is_separator).map(str::trim)
}

/// The numbers of a range, with as many decimals as it is written with. None if it is no range.
fn range(item: &str) -> Option<Result<Vec<String>, String>> {
    let (first, rest) = item.split_once("..")?;
    let (last, step) = rest.split_once('x').unwrap_or((rest, "1"));
    let decimals = [first, step].map(|text| text.trim().split_once('.').map_or(0, |(_, after)| after.len()));
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let (first, last, step) = (number(first)?, number(last)?, number(step)?);
    let steps = ((last - first).abs() / step + 1e-9).floor();
    Some(if step <= 0.0 || (steps == 0.0 && first != last) {
        Err(format!("`{item}` needs a step above 0 that fits in it, as in 0.2..0.8x0.2"))
    } else if steps >= MOST_PICTURES as f64 {
        Err(format!("`{item}` has more than {MOST_PICTURES} values"))
    } else {
        let value = |count: u32| first + f64::from(count) * step.copysign(last - first);
        Ok((0..=steps as u32)
            .map(|count| format!("{:.*}", decimals[0].max(decimals[1]), value(count)))
            .collect())
    })
}

impl FromStr for Wedge {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, list) = text.split_once('=').ok_or("expected KEY=a,b,c or KEY=1..12, as in seed=1..12")?;
        let values = items(list).map(|item| match item {
            "" => Err("one of its values is empty".to_owned()),
            _ => range(item).unwrap_or_else(|| Ok(vec![item.to_owned()])),
        });
        Ok(Self { key: key.trim().to_owned(), values: values.collect::<Result<Vec<_>, _>>()?.concat() })
    }
}

/// One value of each wedge.
#[derive(Clone, Default)]
pub struct Combination {
    pub settings: Vec<Setting>,
    /// One line for each.
    pub caption: Vec<String>,
}

/// The last wedge changes fastest.
pub fn combinations(wedges: &[Wedge]) -> Result<Vec<Combination>, String> {
    let mut all = vec![Combination::default()];
    for (place, Wedge { key, values }) in wedges.iter().enumerate() {
        if wedges[..place].iter().any(|other| other.key == *key) {
            return Err(format!("two wedges have the key `{key}`"));
        }
        if all.len() * values.len() > MOST_PICTURES {
            return Err(format!(
                "the wedges make more than {MOST_PICTURES} pictures, which is all that a sheet holds"
            ));
        }
        let with = |before: &Combination, value: &String| Combination {
            settings: [&before.settings[..], &[Setting::new(key, Setting::value_of(value))]].concat(),
            caption: [&before.caption[..], &[format!("{key} = {value}")]].concat(),
        };
        all = all.iter().flat_map(|before| values.iter().map(move |value| with(before, value))).collect();
    }
    Ok(all)
}

/// An empty sheet for the combinations of some wedges.
pub fn wedge_sheet(wedges: &[Wedge], frame_size: UVec2) -> ContactSheet {
    let count = wedges.iter().map(|wedge| wedge.values.len()).product();
    let along_rows = wedges[1..].last().map(|last| last.values.len());
    let columns = along_rows.filter(|columns| (2..=MOST_COLUMNS).contains(columns));
    ContactSheet::new(frame_size, count, columns, wedges.len())
}

/// Renders one frame of a scene onto the sheet.
pub fn add_to_sheet(
    sheet: &mut ContactSheet,
    renderer: &mut Renderer,
    (timeline, number): (&Timeline, u32),
    caption: &[String],
) -> Result<(), BatchError> {
    let frame = timeline.try_frame(number).map_err(|cause| BatchError::Input(number, cause))?;
    let picture = renderer.render(&frame, Wanted { radiance: false, display: true, light: false });
    let picture =
        picture.and_then(|pending| pending.wait()).map_err(|cause| BatchError::Device(number, cause))?;
    sheet.push(caption, &Still::of(&frame, &picture));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(list: &str) -> Result<Vec<String>, String> {
        format!("key={list}").parse().map(|wedge: Wedge| wedge.values)
    }

    #[test]
    fn a_wedge_takes_lists_and_ranges() {
        for (list, wanted) in [
            ("1..3, 7", &["1", "2", "3", "7"][..]),
            ("0.1..0.3x0.1", &["0.1", "0.2", "0.3"]),
            ("1..-1", &["1", "0", "-1"]),
            ("clear,'a, b',../up.png", &["clear", "'a, b'", "../up.png"]),
            ("[0,0],[1, 2],{a=[1,2],b=3}", &["[0,0]", "[1, 2]", "{a=[1,2],b=3}"]),
        ] {
            assert_eq!(values(list).unwrap(), wanted);
        }
        for (list, cause) in
            [("1,,2", "empty"), ("0.2..0.8", "step"), ("1..2x0", "step"), ("1..1e12", "more than")]
        {
            assert!(values(list).unwrap_err().contains(cause), "{list}");
        }
    }

    #[test]
    fn the_last_wedge_changes_fastest_and_a_sheet_has_a_limit() {
        let combine = |texts: [&str; 2]| combinations(&texts.map(|text| text.parse().unwrap()));
        let captions: Vec<_> =
            combine(["a=1,2", "b=x,y"]).unwrap().iter().map(|one| one.caption.join(" ")).collect();
        assert_eq!(captions, ["a = 1 b = x", "a = 1 b = y", "a = 2 b = x", "a = 2 b = y"]);
        assert!(combine(["a=1..13", "b=1..12"]).is_err() && combine(["a=1", "a=2"]).is_err());
    }
}
