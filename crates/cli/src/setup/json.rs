//! Edits JSON as text, so that all other bytes are preserved and removing an entry exactly undoes adding it.
//!
//! `jsonc_parser` finds the positions. Its own editor would split one line into several, which removal would not undo.

use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

/// Keys of objects and, as digits, indexes of arrays.
pub type Steps<'a> = &'a [&'a str];

/// The text of one valid JSON object.
pub struct JsonText(String);

/// A member of an object, or an element of an array.
struct Entry {
    key: String,
    start: usize,
    value: Range<usize>,
}

impl JsonText {
    /// A blank text is an empty object.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = if text.trim().is_empty() { "{}\n" } else { text };
        match serde_json::from_str(text) {
            Ok(Value::Object(_)) => Ok(Self(text.to_owned())),
            Ok(_) => Err("it does not hold a JSON object".into()),
            Err(cause) => Err(format!("it is not valid JSON: {cause}")),
        }
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn get(&self, path: Steps) -> Option<Value> {
        serde_json::from_str(&self.0[self.find(path)?]).ok()
    }

    /// Replaces the value, or adds it to its parent, which must be an object.
    pub fn set(&mut self, path: Steps, value: &Value) -> Result<(), String> {
        if let Some(old) = self.find(path) {
            self.0.replace_range(old, &value.to_string());
            return Ok(());
        }
        let (key, parent) = path.split_last().ok_or("there is no key")?;
        self.append(
            self.container(parent, '{')?,
            &format!("{}: ", Value::from(*key)),
            value,
        );
        Ok(())
    }

    pub fn push(&mut self, array: Steps, value: &Value) -> Result<(), String> {
        self.append(self.container(array, '[')?, "", value);
        Ok(())
    }

    pub fn remove(&mut self, path: Steps) {
        let Some((key, parent)) = path.split_last() else {
            return;
        };
        let Some(parent) = self.find(parent) else {
            return;
        };
        let entries = self.entries(parent.clone());
        let Some(at) = entries.iter().rposition(|entry| entry.key == *key) else {
            return;
        };
        let gone = match (at.checked_sub(1), entries.get(at + 1)) {
            (Some(before), _) => entries[before].value.end..entries[at].value.end,
            (None, Some(next)) => entries[at].start..next.start,
            (None, None) => parent.start + 1..parent.end - 1,
        };
        self.0.replace_range(gone, "");
    }

    fn container(&self, path: Steps, opening: char) -> Result<Range<usize>, String> {
        let kind = if opening == '{' {
            "an object"
        } else {
            "a list"
        };
        let found = self
            .find(path)
            .filter(|range| self.0[range.clone()].starts_with(opening));
        found.ok_or_else(|| format!("`{}` is not {kind}", path.join(".")))
    }

    /// Lays the new entry out like the one before it.
    fn append(&mut self, container: Range<usize>, label: &str, value: &Value) {
        let newline = if self.0.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        let (place, text) = match self.entries(container.clone()).pop() {
            Some(last) => {
                let lead = &self.0[self.0[..last.start].trim_end().len()..last.start];
                let value = match lead.rsplit_once('\n') {
                    Some((_, margin)) => self.pretty(value, &format!("{newline}{margin}")),
                    None => value.to_string(),
                };
                (
                    last.value.end..last.value.end,
                    format!(",{lead}{label}{value}"),
                )
            }
            None => {
                let line = self.0[..container.start]
                    .rsplit('\n')
                    .next()
                    .unwrap_or_default();
                let outer = format!("{newline}{}", margin(line));
                let inner = format!("{outer}{}", self.indent());
                (
                    container.start + 1..container.end - 1,
                    format!("{inner}{label}{}{outer}", self.pretty(value, &inner)),
                )
            }
        };
        self.0.replace_range(place, &text);
    }

    fn indent(&self) -> &str {
        self.0
            .lines()
            .map(margin)
            .find(|margin| !margin.is_empty())
            .unwrap_or("  ")
    }

    fn pretty(&self, value: &Value, line_break: &str) -> String {
        let mut bytes = Vec::new();
        let formatter = PrettyFormatter::with_indent(self.indent().as_bytes());
        match value.serialize(&mut Serializer::with_formatter(&mut bytes, formatter)) {
            Ok(()) => String::from_utf8_lossy(&bytes).replace('\n', line_break),
            Err(_) => value.to_string(),
        }
    }

    /// Of two equal keys the last counts, as it does for the hosts.
    fn find(&self, path: Steps) -> Option<Range<usize>> {
        let whole = self.0.len() - self.0.trim_start().len()..self.0.trim_end().len();
        path.iter().try_fold(whole, |range, step| {
            let entry = self
                .entries(range)
                .into_iter()
                .rfind(|entry| entry.key == *step);
            entry.map(|entry| entry.value)
        })
    }

    fn entries(&self, container: Range<usize>) -> Vec<Entry> {
        let base = container.start;
        let entry = |key: &str, start: usize, value: &ast::Value| Entry {
            key: key.to_owned(),
            start: base + start,
            value: base + value.start()..base + value.end(),
        };
        let parsed = jsonc_parser::parse_to_ast(
            &self.0[container],
            &Default::default(),
            &Default::default(),
        );
        match parsed.ok().and_then(|parsed| parsed.value) {
            Some(ast::Value::Object(object)) => object
                .properties
                .iter()
                .map(|member| entry(member.name.as_str(), member.start(), &member.value))
                .collect(),
            Some(ast::Value::Array(array)) => (0..)
                .zip(&array.elements)
                .map(|(index, value)| entry(&index.to_string(), value.start(), value))
                .collect(),
            _ => Vec::new(),
        }
    }
}

fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn removing_what_was_added_gives_the_same_bytes_in_any_layout() {
        for original in [
            r#"{"z":1.50,"list":[1e3,"]\"",{}],"a":"\u00e9"}"#,
            "{\r\n\t\"z\": null,\r\n\t\"list\": [\r\n\t\ttrue\r\n\t]\r\n}",
            " { \"list\" : 1, \"list\" : [] }\n\n",
        ] {
            let mut json = JsonText::parse(original).unwrap();
            let mut list = json.get(&["list"]).unwrap().as_array().unwrap().clone();
            json.push(&["list"], &json!({"b": [2]})).unwrap();
            json.set(&["new"], &json!({})).unwrap();
            json.set(&["new", "in\"ner"], &json!(["x"])).unwrap();

            let edited = serde_json::from_str::<Value>(json.text()).unwrap();
            let added = list.len().to_string();
            list.push(json!({"b": [2]}));
            assert_eq!(
                (&edited["list"], &edited["new"]),
                (&list.into(), &json!({"in\"ner": ["x"]}))
            );

            json.remove(&["list", &added]);
            json.remove(&["new"]);
            assert_eq!(json.text(), original);
        }
    }

    #[test]
    fn the_first_entry_can_go_and_a_wrong_type_is_named() {
        let mut json = JsonText::parse("{\n  \"a\": 1,\n  \"b\": 2\n}").unwrap();
        json.remove(&["a"]);
        assert_eq!(json.text(), "{\n  \"b\": 2\n}");
        assert_eq!(
            json.push(&["b"], &json!(1)),
            Err("`b` is not a list".into())
        );
    }
}
