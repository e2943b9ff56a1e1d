//! `sequence.table`: one independent frame for each row of a CSV file.

use std::collections::HashSet;
use std::error::Error;
use std::sync::LazyLock;

use toml::Value;

use super::document::Setting;
use crate::scene::inputs::files::Input;
use crate::scene::inputs::sheet::{self, Sheet};
use crate::scene::inputs::sheet_dates::DayOrder;
use crate::scene::inputs::text;
use crate::scene::keys::sequence::MAX_FRAMES;

const MAX_BYTES: u64 = 256 << 20;
/// No row can hold a key of these.
pub const FIXED_SECTIONS: [&str; 3] = ["output", "sequence", "keyframe"];
pub const DATE_KEYS: [&str; 2] = ["date", "weather.date"];

pub struct Rows {
    sheet: Sheet,
    /// Of each column that holds dates.
    day_orders: Vec<Option<DayOrder>>,
}

fn section_of(key: &str) -> &str {
    key.split('.').next().unwrap_or_default()
}

fn is_key(name: &str) -> bool {
    static SCHEMA: LazyLock<serde_json::Value> = LazyLock::new(crate::scene::keys::schema::schema);
    SCHEMA["properties"].get(section_of(name)).is_some()
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte))
}

/// A cell as a spreadsheet writes it, or else as `--set` takes it.
fn value_of(cell: &str) -> Value {
    match (cell.parse::<i64>(), sheet::number(cell), cell.to_lowercase().parse::<bool>()) {
        (Ok(whole), ..) => whole.into(),
        (_, Some(number), _) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        (_, Some(number), _) => number.into(),
        (.., Ok(switch)) => switch.into(),
        _ => Setting::value_of(cell),
    }
}

fn check_header(header: &[String]) -> Result<(), String> {
    let mut seen = HashSet::new();
    for name in header.iter().filter(|name| !name.is_empty()) {
        if FIXED_SECTIONS.contains(&section_of(name)) {
            return Err(format!("`{name}` must be the same in every frame, so it cannot be a column"));
        }
        if !seen.insert(name) {
            return Err(format!("two columns are named `{name}`"));
        }
    }
    Ok(())
}

impl Rows {
    pub fn read(input: &mut Input) -> Result<Self, Box<dyn Error>> {
        let sheet = Sheet::parse(&text::read(input, MAX_BYTES)?, is_key, MAX_FRAMES as usize)?;
        if sheet.rows.is_empty() {
            return Err("it has a header and no rows".into());
        }
        check_header(&sheet.header)?;
        for (line, row) in &sheet.rows {
            for (column, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
                if sheet.header.get(column).is_none_or(String::is_empty) {
                    let advice = "a cell that holds the separator needs quotes";
                    return Err(format!("line {line}: `{cell}` is in no named column; {advice}").into());
                }
                sheet.check_mark(*line, cell)?;
            }
        }
        let day_order = |(column, name): (usize, &String)| {
            let cells = sheet.rows.iter().map(|(line, row)| (*line, &row[column]));
            DATE_KEYS.contains(&name.as_str()).then(|| DayOrder::of(cells)).transpose()
        };
        let day_orders = sheet.header.iter().enumerate().map(day_order).collect::<Result<_, _>>()?;
        Ok(Self { sheet, day_orders })
    }

    pub fn count(&self) -> u32 {
        self.sheet.rows.len() as u32
    }

    /// The keys of its columns.
    pub fn keys(&self) -> &[String] {
        &self.sheet.header
    }

    /// The file's line that holds a frame.
    pub fn line(&self, frame: u32) -> u64 {
        self.sheet.rows[frame as usize - 1].0
    }

    /// An empty cell leaves the scene's own value.
    pub fn settings(&self, frame: u32) -> Vec<Setting> {
        let cells =
            self.sheet.header.iter().zip(&self.day_orders).zip(&self.sheet.rows[frame as usize - 1].1);
        let setting = |((key, day_order), cell): ((&String, &Option<DayOrder>), &str)| {
            let date = day_order.and_then(|order| order.year_first(cell));
            Setting::new(key, date.map_or_else(|| value_of(cell), Value::from))
        };
        cells.filter(|(_, cell)| !cell.is_empty()).map(setting).collect()
    }
}
