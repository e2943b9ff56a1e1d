//! A column of dates that a spreadsheet has written with the year last, as in `21/06/2026 14:00`.

/// Which of the first two numbers is the day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DayOrder {
    DayFirst,
    MonthFirst,
}

struct YearLast<'a> {
    numbers: (u32, u32),
    separator: char,
    /// The year, and the time after it.
    year: &'a str,
    rest: &'a str,
}

fn year_last(cell: &str) -> Option<YearLast<'_>> {
    let separator =
        cell.chars().find(|letter| !letter.is_ascii_digit()).filter(|mark| "/.-".contains(*mark))?;
    let mut parts = cell.splitn(3, separator);
    let mut number = || parts.next().filter(|digits| digits.len() <= 2)?.parse().ok();
    let numbers = (number()?, number()?);
    let last = parts.next()?;
    let (year, rest) =
        last.split_at(last.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(last.len()));
    (year.len() == 4).then_some(YearLast { numbers, separator, year, rest })
}

impl DayOrder {
    /// The one order in which all of a column's dates make sense. Each cell comes with its line.
    pub fn of<'a>(cells: impl Iterator<Item = (u64, &'a str)>) -> Result<Self, String> {
        let (mut day_first, mut month_first, mut doubtful) = (None, None, None);
        for (line, cell) in cells {
            let witness = match year_last(cell) {
                Some(YearLast { numbers: (_, 13..), .. }) => &mut month_first,
                // No country writes the month first with points.
                Some(YearLast { numbers: (13.., _), .. } | YearLast { separator: '.', .. }) => &mut day_first,
                Some(YearLast { numbers: (first, second), .. }) if first != second => &mut doubtful,
                _ => continue,
            };
            witness.get_or_insert((line, cell));
        }
        let advice = "write the year first, as in 2026-06-21 14:00";
        match (day_first, month_first, doubtful) {
            (Some((line, cell)), Some((other_line, other)), _) => Err(format!(
                "line {line} has the day first, in `{cell}`, and line {other_line} the month, in `{other}`; {advice}"
            )),
            (None, None, Some((line, cell))) => {
                Err(format!("line {line}: in `{cell}` either the day or the month may be first; {advice}"))
            }
            (_, Some(_), _) => Ok(Self::MonthFirst),
            _ => Ok(Self::DayFirst),
        }
    }

    /// None if the cell does not have its year last.
    pub fn year_first(self, cell: &str) -> Option<String> {
        let YearLast { numbers: (first, second), year, rest, .. } = year_last(cell)?;
        let (day, month) = if self == Self::DayFirst { (first, second) } else { (second, first) };
        Some(format!("{year}-{month:02}-{day:02}{rest}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(cells: &[&str]) -> Result<String, String> {
        Ok(DayOrder::of((2..).zip(cells.iter().copied()))?.year_first(cells[0]).unwrap())
    }

    #[test]
    fn the_whole_column_settles_the_order() {
        for cells in [
            &["03/04/2026 12:00", "21/06/2026 12:00"][..],
            &["4/3/2026 12:00", "2026-01-02 12:00", "6/21/2026 12:00"],
            &["03.04.2026 12:00"],
            &["3-4-2026 12:00", "13-4-2026 sunset"],
        ] {
            assert_eq!(first(cells).unwrap(), "2026-04-03 12:00");
        }
        assert_eq!(first(&["05/05/2026 12:00"]).unwrap(), "2026-05-05 12:00");
        assert!(
            first(&["05/05/2026 1:00", "03/04/2026 1:00"]).unwrap_err().contains("line 3: in `03/04/2026")
        );
        assert!(first(&["21/06/2026 1:00", "06/21/2026 1:00"]).unwrap_err().contains("line 3 the month"));
    }
}
