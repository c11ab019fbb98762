//! A row of another system's database, as JSON. A column that is absent reads as null.

use heirloom::Time;
use serde_json::{Map, Value};

pub(crate) struct Row(pub Map<String, Value>);

impl Row {
    /// The value, without the wrappers of MongoDB's Extended JSON.
    pub fn get(&self, column: &str) -> &Value {
        let mut value = self.0.get(column).unwrap_or(&Value::Null);
        while let Some(fields) = value.as_object().filter(|fields| fields.len() == 1)
            && let Some((_, inner)) = fields.iter().find(|(key, _)| key.starts_with('$'))
        {
            value = inner;
        }
        value
    }

    pub fn text(&self, column: &str) -> Option<String> {
        match self.get(column) {
            Value::String(text) => Some(text.replace('\0', "")).filter(|text| !text.is_empty()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    pub fn number(&self, column: &str) -> Option<f64> {
        self.text(column)?
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
    }

    pub fn count(&self, column: &str) -> u32 {
        self.number(column).unwrap_or(0.0) as u32
    }

    /// A number from 0 to 1.
    pub fn share(&self, column: &str) -> Option<f64> {
        self.number(column).map(|number| number.clamp(0.0, 1.0))
    }

    /// A bare number is milliseconds.
    pub fn time(&self, column: &str) -> Option<Time> {
        match self.number(column) {
            Some(millis) => Some(Time::from_unix_micros(
                (millis as i64).saturating_mul(1_000),
            )),
            None => self.text(column)?.parse().ok(),
        }
    }

    pub fn texts(&self, column: &str) -> Vec<String> {
        self.get(column)
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .map(Into::into)
            .collect()
    }

    /// Returns the given columns that are not empty.
    pub fn pick(&self, columns: &[&str]) -> Map<String, Value> {
        let says_something = |value: &Value| {
            !value.is_null()
                && *value != false
                && value.as_array().is_none_or(|list| !list.is_empty())
        };
        let values = columns
            .iter()
            .map(|column| ((*column).to_owned(), self.get(column).clone()));
        values.filter(|(_, value)| says_something(value)).collect()
    }
}
