//! Turns a request's scope into filters. A memory is in scope if it matches any of them.

use heirloom::{Error, Filter, Time};
use serde_json::{Map, Value};

use super::request::{WILDCARD, given, narrowing, texts, time};
use super::{Fields, Refusal, Result};
use crate::evermemos::session_tag;

/// Each filter costs a separate search.
const MAX_FILTERS: usize = 100;

/// From `user_id`, `group_id` or `group_ids`, `start_time` and `end_time`. Never empty.
pub(super) fn of_fields(fields: &Fields) -> Result<Vec<Filter>> {
    let mut filter = Filter::default();
    filter.speaker = narrowing(fields, "user_id")?;
    filter.thread = narrowing(fields, "group_id")?;
    filter.since = time(fields, "start_time")?;
    filter.until = time(fields, "end_time")?;
    // A date without a time includes the whole day.
    if given(fields, "end_time")?.is_some_and(|day| day.len() == 10 && day.contains('-')) {
        filter.until = filter
            .until
            .map(|day| shifted(day.plus_seconds(86_400), -1));
    }
    let groups: Vec<Filter> = texts(fields, "group_ids")
        .flat_map(|list| list.split(','))
        .filter(|group| !group.is_empty() && *group != WILDCARD)
        .map(|group| {
            let mut filter = filter.clone();
            filter.thread = Some(group.to_owned());
            filter
        })
        .collect();
    if groups.is_empty() || filter.thread.is_some() {
        return Ok(vec![filter]);
    }
    within_limit(groups)
}

/// From the later API's `filters`, with its `AND`, `OR`, `in` and comparisons of `timestamp`.
pub(super) fn of_expression(fields: &Fields) -> Result<Vec<Filter>> {
    let Some(Value::Object(conditions)) = fields.values.get("filters") else {
        return Err(fields.fault("filters", "dict_type", "`filters` must be an object"));
    };
    owned(all_of(conditions)?)
}

/// Refuses a filter that would reach every user's memories.
pub(super) fn owned(filters: Vec<Filter>) -> Result<Vec<Filter>> {
    if filters
        .iter()
        .any(|filter| filter.speaker.is_none() && filter.thread.is_none())
    {
        let message = "give at least one of `user_id` and `group_id`";
        return Err(Error::new(heirloom::ErrorCode::InvalidInput, message).into());
    }
    Ok(filters)
}

fn all_of(conditions: &Map<String, Value>) -> Result<Vec<Filter>> {
    let mut filters = vec![Filter::default()];
    for (name, value) in conditions {
        let parts = || {
            let list = value.as_array().ok_or_else(|| invalid(name, "a list"))?;
            let part = |part: &Value| match part {
                Value::Object(conditions) => all_of(conditions),
                _ => Err(invalid(name, "a list of objects")),
            };
            list.iter().map(part).collect::<Result<Vec<_>>>()
        };
        let requirements = match name.as_str() {
            "AND" => parts()?,
            "OR" => vec![parts()?.concat()],
            "timestamp" => vec![vec![time_range(value)?]],
            _ => vec![any_name(name, value)?],
        };
        for alternatives in requirements {
            let alternatives = within_limit(alternatives)?;
            let both = filters
                .iter()
                .flat_map(|a| alternatives.iter().filter_map(|b| intersection(a, b)));
            filters = within_limit(both.collect())?;
        }
    }
    Ok(filters)
}

fn any_name(field: &str, value: &Value) -> Result<Vec<Filter>> {
    let names = match value.get("in") {
        Some(Value::Array(names)) => names.as_slice(),
        _ => std::slice::from_ref(value.get("eq").unwrap_or(value)),
    };
    let filter = |name: &Value| {
        let name = name
            .as_str()
            .ok_or_else(|| invalid(field, r#"a string or {"in": [strings]}"#))?;
        let mut filter = Filter::default();
        match field {
            "user_id" | "group_id" | "session_id" if name == WILDCARD => {}
            "user_id" => filter.speaker = Some(name.to_owned()),
            "group_id" => filter.thread = Some(name.to_owned()),
            "session_id" => filter.tags = vec![session_tag(name)],
            _ => return Err(invalid(field, "user_id, group_id, session_id or timestamp")),
        }
        Ok(filter)
    };
    names.iter().map(filter).collect()
}

fn time_range(value: &Value) -> Result<Filter> {
    let unreadable = || invalid("timestamp", "a time, or gt, gte, lt or lte with one");
    let equal = Map::from_iter([("eq".to_owned(), value.clone())]);
    let mut filter = Filter::default();
    for (operator, bound) in value.as_object().unwrap_or(&equal) {
        let bound = instant(bound).ok_or_else(unreadable)?;
        match operator.as_str() {
            "gt" => filter.since = Some(shifted(bound, 1)),
            "gte" => filter.since = Some(bound),
            "lt" => filter.until = Some(shifted(bound, -1)),
            "lte" => filter.until = Some(bound),
            "eq" => {
                filter.since = Some(bound);
                filter.until = Some(bound);
            }
            _ => return Err(unreadable()),
        }
    }
    Ok(filter)
}

/// A time in ISO 8601, or in milliseconds or seconds since 1970.
pub(super) fn instant(value: &Value) -> Option<Time> {
    match value {
        Value::Number(number) => number.to_string().parse().ok(),
        _ => value.as_str()?.parse().ok(),
    }
}

/// `None` if no memory can meet both.
fn intersection(a: &Filter, b: &Filter) -> Option<Filter> {
    let name = |a: &Option<String>, b: &Option<String>| match (a, b) {
        (Some(a), Some(b)) if a != b => None,
        _ => Some(a.clone().or_else(|| b.clone())),
    };
    let mut both = Filter::default();
    both.speaker = name(&a.speaker, &b.speaker)?;
    both.thread = name(&a.thread, &b.thread)?;
    both.tags = [&a.tags[..], &b.tags].concat();
    both.since = a
        .since
        .into_iter()
        .chain(b.since)
        .max_by_key(|time| time.unix_micros());
    both.until = a
        .until
        .into_iter()
        .chain(b.until)
        .min_by_key(|time| time.unix_micros());
    match (both.since, both.until) {
        (Some(since), Some(until)) if since.unix_micros() > until.unix_micros() => None,
        _ => Some(both),
    }
}

fn shifted(time: Time, micros: i64) -> Time {
    Time::from_unix_micros(time.unix_micros() + micros)
}

fn within_limit(filters: Vec<Filter>) -> Result<Vec<Filter>> {
    if filters.len() > MAX_FILTERS {
        let fault =
            format!("name more than {MAX_FILTERS} combinations of users, groups and sessions");
        return Err(Error::invalid("filters", fault).into());
    }
    Ok(filters)
}

fn invalid(name: &str, expected: &str) -> Refusal {
    let fault = format!("has `{name:.40}`, which must be {expected}");
    Error::invalid("filters", fault).into()
}
