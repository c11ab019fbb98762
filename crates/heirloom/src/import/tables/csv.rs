//! A table of messages, whose header names the same fields as JSON would.

use csv::{ReaderBuilder, StringRecord};
use serde_json::{Map, Value};

use super::dates::{self, NumericDate};
use crate::Result;
use crate::import::message::{is_text_field, is_time_field};
use crate::import::stream::InputParser;
use crate::import::{DateOrder, Fault, Record};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// A title and notes may stand above the header.
const MOST_LINES_ABOVE: usize = 20;

#[derive(Clone, Copy)]
pub(in crate::import) struct CsvLayout {
    delimiter: u8,
    lines_above: usize,
}

impl CsvLayout {
    /// Finds the header: the first row that has a column for the text.
    pub(super) fn of(lines: &[&str]) -> Option<Self> {
        let mut layouts = (0..lines.len().min(MOST_LINES_ABOVE)).flat_map(|lines_above| {
            DELIMITERS.map(|delimiter| Self {
                delimiter,
                lines_above,
            })
        });
        let is_header = |layout: &Self, fewest_columns| {
            let header = layout.rows(lines[layout.lines_above]).next();
            header.is_some_and(|(_, header)| {
                header.len() >= fewest_columns && header.iter().any(is_text_field)
            })
        };
        let with_columns = layouts.clone().find(|layout| is_header(layout, 2));
        with_columns.or_else(|| layouts.next().filter(|layout| is_header(layout, 1)))
    }

    /// The rows that are not blank, each with its offset in the text.
    fn rows(self, text: &str) -> impl Iterator<Item = (usize, StringRecord)> {
        let mut builder = ReaderBuilder::new();
        builder
            .delimiter(self.delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All);
        // Neither reading from memory nor decoding a `str` can fail.
        let rows = builder
            .from_reader(text.as_bytes())
            .into_records()
            .flatten();
        let rows = rows.filter(|row| row.len() > 1 || !row.as_slice().starts_with("```"));
        let has_content = |cell: &str| cell.contains(|char| !"-=_ ".contains(char));
        let offset = |row: &StringRecord| row.position().map_or(0, |at| at.byte() as usize);
        rows.filter(move |row| row.iter().any(has_content))
            .map(move |row| (offset(&row), row))
    }
}

impl InputParser<'_> {
    pub(super) fn csv(&mut self, text: &str, layout: CsvLayout) -> Result<()> {
        let above: usize = text
            .split_inclusive('\n')
            .take(layout.lines_above)
            .map(str::len)
            .sum();
        let text = &text[above..];
        let mut rows = layout.rows(text).peekable();
        let Some((_, header)) = rows.next() else {
            return Ok(());
        };
        let time_columns: Vec<usize> = (0..header.len())
            .filter(|at| is_time_field(&header[*at]))
            .collect();
        let mut times = Vec::new();
        for (_, row) in layout.rows(text) {
            let cells = time_columns.iter().filter_map(|at| row.get(*at));
            let dates = cells.filter(|cell| NumericDate::read(cell).is_some());
            times.extend(dates.map(str::to_owned));
        }
        let shown_order = dates::order_of(times.iter().filter_map(|time| NumericDate::read(time)));
        let table = CsvTable {
            header,
            time_columns,
            stated_order: self.options.date_order,
            shown_order,
        };
        let mut line = 1 + layout.lines_above as u64;
        let mut counted = 0;
        while let Some((start, row)) = rows.next() {
            let end = rows.peek().map_or(text.len(), |(next, _)| *next);
            let source = text[start..end].trim_start_matches('\n');
            line += text[counted..end - source.len()].matches('\n').count() as u64;
            counted = end - source.len();
            let fields = if has_broken_quotes(source, layout.delimiter) {
                Err("a quote in this row is not closed where its cell ends; write a quote inside a cell as \"\"".into())
            } else {
                table.fields(&row)
            };
            match fields {
                Ok(fields) => self.message(Record { line, fields })?,
                Err(cause) => self.sink.fault(Fault { line, cause }),
            }
        }
        Ok(())
    }
}

struct CsvTable {
    header: StringRecord,
    time_columns: Vec<usize>,
    stated_order: Option<DateOrder>,
    shown_order: Option<DateOrder>,
}

impl CsvTable {
    fn fields(&self, row: &StringRecord) -> Result<Map<String, Value>, String> {
        let is_blank_from = |cells: &StringRecord, at| cells.iter().skip(at).all(str::is_empty);
        if !is_blank_from(row, self.header.len()) || !is_blank_from(&self.header, row.len()) {
            let cells = row.len();
            let columns = self.header.len();
            return Err(format!(
                "the row has {cells} cells and the header {columns}; put quotes around a text that has the delimiter in it"
            ));
        }
        let mut fields = Map::new();
        for (at, (name, cell)) in self.header.iter().zip(row).enumerate() {
            let date = NumericDate::read(cell);
            let cell = match (date, self.stated_order, self.shown_order) {
                _ if !self.time_columns.contains(&at) => cell.to_owned(),
                (None, ..) => cell.to_owned(),
                (Some(date), Some(order), _) => date.rewritten(order),
                // With two digits, the year might be the first number.
                (Some(date), None, Some(order)) if date.has_whole_year() => date.rewritten(order),
                _ => return Err(dates::unclear(cell)),
            };
            let name = if name.is_empty() || fields.contains_key(name) {
                format!("column {}", at + 1)
            } else {
                name.to_owned()
            };
            fields.insert(name, cell.into());
        }
        Ok(fields)
    }
}

/// The parser lets a quoted cell that is never closed run on through the following rows.
fn has_broken_quotes(row: &str, delimiter: u8) -> bool {
    let ends_cell = |byte: u8| byte == delimiter || byte == b'\n';
    let mut bytes = row.bytes().peekable();
    let mut starts_cell = true;
    let mut is_quoted = false;
    while let Some(byte) = bytes.next() {
        if byte == b'"' && !is_quoted {
            is_quoted = starts_cell;
        } else if byte == b'"' && bytes.next_if_eq(&b'"').is_none() {
            is_quoted = false;
            while bytes.next_if_eq(&b' ').is_some() {}
            if !bytes.peek().copied().is_none_or(ends_cell) {
                return true;
            }
        }
        starts_cell = !is_quoted && ends_cell(byte);
    }
    is_quoted
}
