//! CSV files as spreadsheets save them: with commas, semicolons or tabs, decimal commas, titles and empty rows.

use std::error::Error;

use csv::StringRecord;

const DELIMITERS: [u8; 3] = *b";,\t";
/// The header is looked for among so many rows.
const MOST_TITLE_ROWS: usize = 30;
/// A row of a hundred million cells would take gigabytes just to look at.
const LONGEST_LINE_BYTES: usize = 4 << 20;

/// A table with a header.
pub struct Sheet {
    /// The names of its columns, in lower case, as spreadsheets capitalise what is typed.
    pub header: Vec<String>,
    /// Each row that is not empty, with its line in the file.
    pub rows: Vec<(u64, StringRecord)>,
    /// Those of `.` and `,` that may stand for thousands in it.
    doubtful_marks: Vec<char>,
}

/// The rows that are not empty, each with its line.
pub fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<(u64, StringRecord)>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let with_line = move |record: StringRecord| {
        // A record's position is before the empty lines that lead up to it.
        let line = record.position().map_or(0, |start| {
            let breaks =
                text.as_bytes()[start.byte() as usize..].iter().take_while(|byte| b"\r\n".contains(byte));
            start.line() + breaks.filter(|&&byte| byte == b'\n').count() as u64
        });
        (line, record)
    };
    let records = builder.from_reader(text.as_bytes()).into_records();
    records
        .filter(|record| record.as_ref().map_or(true, |record| record.iter().any(|cell| !cell.is_empty())))
        .map(move |record| record.map(with_line))
}

/// The delimiter, and how many rows come before the header: the row in which most cells name a column.
pub fn find_header(text: &str, is_column: impl Fn(&str) -> bool) -> (u8, usize) {
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        let rows = rows(text, delimiter).take(MOST_TITLE_ROWS).map_while(Result::ok).enumerate();
        rows.map(move |(place, (_, row))| (delimiter, place, row))
    });
    let best = candidates.min_by_key(|(_, place, row)| {
        let known = row.iter().filter(|cell| is_column(&cell.to_lowercase())).count();
        (std::cmp::Reverse(known), *place, std::cmp::Reverse(row.len()))
    });
    best.map_or((DELIMITERS[0], 0), |(delimiter, place, _)| (delimiter, place))
}

impl Sheet {
    /// `is_column` knows the names that a header may hold, in lower case.
    pub fn parse(
        text: &str,
        is_column: impl Fn(&str) -> bool,
        most_rows: usize,
    ) -> Result<Self, Box<dyn Error>> {
        let lines = || text.split(['\r', '\n']).filter(|line| !line.is_empty());
        if lines().any(|line| line.len() > LONGEST_LINE_BYTES) {
            return Err(format!("it has a line of more than {} MiB", LONGEST_LINE_BYTES >> 20).into());
        }
        let (delimiter, titles) = find_header(text, is_column);
        let body = || rows(text, delimiter).skip(titles);
        // Counted first, so that a refusal takes no memory.
        if lines().nth(most_rows).is_some() && body().nth(most_rows + 1).is_some() {
            return Err(format!("it has more than {most_rows} rows").into());
        }
        let mut rows = body();
        let (_, names) = rows.next().ok_or("it is empty")??;
        let header: Vec<String> = names.iter().map(str::to_lowercase).collect();
        let named = header.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let rows: Vec<_> = rows.collect::<Result<_, _>>()?;
        if let Some((line, row)) = rows.iter().find(|(_, row)| row.len() < named) {
            let advice = "is the file cut short? A cell that is left empty still needs its separator";
            return Err(
                format!("line {line} has {} of the header's {named} cells: {advice}", row.len()).into()
            );
        }

        let cells = || rows.iter().flat_map(|(_, row)| row);
        let is_proven = |mark| {
            cells().any(|cell| cell.contains(mark) && !could_be_grouped(cell, mark) && number(cell).is_some())
        };
        let (has_points, has_commas) = (is_proven('.'), is_proven(','));
        // Semicolons are what a spreadsheet writes where the comma is taken.
        let usual_mark = if delimiter == b';' && header.len() > 1 { ',' } else { '.' };
        let doubtful_marks = match (has_points, has_commas) {
            (true, true) => vec!['.', ','],
            (true, false) => vec![','],
            (false, true) => vec!['.'],
            (false, false) => ['.', ','].into_iter().filter(|&mark| mark != usual_mark).collect(),
        };
        Ok(Self { header, rows, doubtful_marks })
    }

    /// Refuses a number such as `1,200`, unless the sheet shows that its mark stands for decimals.
    pub fn check_mark(&self, line: u64, cell: &str) -> Result<(), String> {
        match self.doubtful_marks.iter().any(|&mark| could_be_grouped(cell, mark)) {
            true => Err(format!(
                "line {line}: in `{cell}` the mark may stand for decimals or thousands; write 1200 or 1.2"
            )),
            false => Ok(()),
        }
    }
}

fn could_be_grouped(cell: &str, mark: char) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    cell.trim_start_matches(['+', '-', '−']).split_once(mark).is_some_and(|(before, after)| {
        (1..=3).contains(&before.len())
            && after.len() == 3
            && !before.starts_with('0')
            && is_digits(before)
            && is_digits(after)
    })
}

/// A cell's number, with a decimal point or comma.
pub fn number(cell: &str) -> Option<f64> {
    let plain = cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse());
    plain.ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(text: &str) -> Result<Vec<f64>, String> {
        let sheet =
            Sheet::parse(text, |name| ["a", "b"].contains(&name), 3).map_err(|error| error.to_string())?;
        assert_eq!(sheet.header[0], "a", "{text}");
        let cells = sheet.rows.iter().flat_map(|(line, row)| row.iter().map(|cell| (*line, cell)));
        cells.map(|(line, cell)| sheet.check_mark(line, cell).map(|()| number(cell).unwrap())).collect()
    }

    #[test]
    fn a_sheet_reads_the_same_from_any_spreadsheet() {
        for text in [
            "a,b\n1.5,-2\n",
            "\u{feff}A;b\r\n;\r\n1,5; −2\r\n\r\n",
            "a\tb\n1,5\t-2",
            "\n\"a\",\"b\"\n\"1,5\",-2",
            "sep=;\r\na;b\r\n1,5;-2",
            "Skies, of March; draft\nMade 2026,\n\na;b\n1,5;-2",
            "A title\na\n1,5\n-2",
        ] {
            assert_eq!(numbers(text), Ok(vec![1.5, -2.0]), "{text}");
        }
    }

    #[test]
    fn thousands_are_never_taken_for_decimals() {
        for text in ["a\n1.200", "a,b\n1.200,7", "a;b\n1,200;7", "a;b\n1.200;0.5", "a\tb\n1,200\t0,5"] {
            assert_eq!(numbers(text).unwrap()[0], 1.2, "{text}");
        }
        for text in [
            "a\n\"1,200\"",
            "a\n1,200",
            "a,b\n0.5,\"1,200\"",
            "a\tb\n-1,200\t7",
            "a;b\n25.000;7",
            "a;b\n0,5;1.200",
            "a;b\n0.5;1,200",
            "a\tb\n0,5\t−1.200",
        ] {
            assert!(numbers(text).unwrap_err().contains("decimals or thousands"), "{text}");
        }
    }

    #[test]
    fn a_row_cut_short_and_a_row_too_many_are_refused() {
        assert!(numbers("a,b\n1,2\n\n3").unwrap_err().contains("line 4 has 1 of the header's 2 cells"));
        assert_eq!(numbers("title\na\n1\n2\n\n3\n").map(|found| found.len()), Ok(3));
        assert!(numbers("a\n1\n2\n3\n4").unwrap_err().contains("more than 3 rows"));
    }
}
