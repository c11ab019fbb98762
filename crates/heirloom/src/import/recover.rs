//! Finds where reading can go on after a broken record.

use std::io::Read;

use super::window::Window;

/// Passes the broken record at the window's start, without holding it.
///
/// Brackets cannot be trusted in broken JSON, so the layout comes first: a line that is indented no further than the
/// record starts the next one. Within a line of an array, the record ends where its brackets balance or, after
/// `flaw_at`, where an object starts with the same name as it did.
pub(super) fn skip_record(window: &mut Window<impl Read>, in_array: bool, flaw_at: Option<usize>) {
    let column = window.column;
    let opening = opening(window);
    let flaw_at = flaw_at.map(|offset| window.passed + offset as u64);
    let mut brackets = Brackets::default();
    let mut is_pretty = None;
    let mut previous = b' ';
    while let Some(byte) = window.peek(0) {
        if matches!(byte, b'\n' | b'\r') {
            let is_pretty =
                *is_pretty.get_or_insert(matches!(previous, b'{' | b'[') && brackets.depth > 0);
            brackets.in_string = false;
            window.skip_blanks();
            let starts_next = match window.peek(0) {
                Some(b'{') => window.column <= column || !is_pretty && !in_array,
                Some(b']') => {
                    in_array && (window.column < column || !is_pretty && window.column == column)
                }
                Some(b'}') => false,
                _ => window.column <= column && !is_pretty && !in_array,
            };
            if starts_next {
                return;
            }
            continue;
        }
        let is_past_flaw = flaw_at.is_some_and(|at| window.passed >= at);
        let starts_sibling =
            previous == b',' && is_past_flaw && !opening.is_empty() && window.has_at(0, &opening);
        let ends_element = matches!(byte, b',' | b']')
            && brackets.depth <= 0
            && !brackets.in_string
            && previous != b' ';
        if in_array && (starts_sibling || ends_element && is_pretty.is_none()) {
            return;
        }
        brackets.pass(byte);
        previous = if byte == b' ' { previous } else { byte };
        window.advance(1);
    }
}

/// The record's start up to its first colon, such as `{"role":`.
fn opening(window: &mut Window<impl Read>) -> Vec<u8> {
    let start = window.first(64);
    let colon = start
        .iter()
        .position(|&byte| byte == b':')
        .filter(|_| start.starts_with(b"{\""));
    colon.map_or_else(Vec::new, |colon| start[..=colon].to_vec())
}

#[derive(Default)]
struct Brackets {
    depth: i64,
    in_string: bool,
    is_escaped: bool,
}

impl Brackets {
    fn pass(&mut self, byte: u8) {
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' => self.is_escaped = self.in_string,
            b'"' => self.in_string = !self.in_string,
            b'{' | b'[' if !self.in_string => self.depth += 1,
            b'}' | b']' if !self.in_string => self.depth -= 1,
            _ => {}
        }
    }
}
