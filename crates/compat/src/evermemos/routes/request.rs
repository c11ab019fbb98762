//! The fields that both versions of the API have.

use heirloom::{Error, Method, Time};
use md5::{Digest, Md5};
use serde_json::Value;

use super::{Call, Fields, Refusal, Result};
use crate::evermemos::MemoryType;
use crate::search::Search;

pub(super) const WILDCARD: &str = "__all__";
const MAX_RESULTS: i64 = 100;

/// Builds the search for a request, without filters. A `top_k` of -1 means the maximum.
pub(super) fn search(
    call: &Call,
    method_field: &str,
    method: &str,
    usual_count: i64,
) -> Result<Search> {
    let method = match method {
        "keyword" => Method::Keyword,
        "vector" => Method::Vector,
        "agentic" if call.app.has_llm() => Method::Agentic,
        "hybrid" | "rrf" | "agentic" => Method::Hybrid,
        _ => {
            let fault = "must be keyword, vector, hybrid, rrf or agentic";
            return Err(Error::invalid(method_field, fault).into());
        }
    };
    let wanted = match call.fields.integer("top_k") {
        Ok(Some(-1)) => MAX_RESULTS as usize,
        _ => count(&call.fields, "top_k", usual_count, 1, MAX_RESULTS)?,
    };
    Ok(Search {
        query: call.fields.text("query")?.unwrap_or_default(),
        wanted,
        method,
        ..Search::default()
    })
}

/// The minimum cosine.
pub(super) fn radius(fields: &Fields) -> Result<Option<f64>> {
    match fields.number("radius") {
        Ok(radius) if radius.is_none_or(|radius| (0.0..=1.0).contains(&radius)) => Ok(radius),
        _ => Err(out_of_range("radius", 0, 1)),
    }
}

/// Returns the requested types that are known, or `usual` if none was requested.
pub(super) fn memory_types(fields: &Fields, usual: &[MemoryType]) -> Vec<MemoryType> {
    let names: Vec<&str> = texts(fields, "memory_types")
        .flat_map(|list| list.split(|char: char| !char.is_alphabetic() && char != '_'))
        .filter(|name| !name.is_empty())
        .collect();
    if names.is_empty() {
        return usual.to_vec();
    }
    names.into_iter().filter_map(MemoryType::named).collect()
}

/// A field that is one string or a list of them.
pub(super) fn texts<'a>(fields: &'a Fields, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let values = match fields.values.get(name) {
        Some(Value::Array(values)) => values.as_slice(),
        Some(value) => std::slice::from_ref(value),
        None => &[],
    };
    values.iter().filter_map(Value::as_str)
}

pub(super) fn required(fields: &Fields, name: &str) -> Result<String> {
    let text = fields.required_text(name)?;
    if text.trim().is_empty() {
        return Err(Error::invalid(name, "is empty").into());
    }
    Ok(text)
}

/// The first bytes of the name's MD5 in hexadecimal, from which EverMemOS names a user's own group.
pub(super) fn short_md5(name: &str, bytes: usize) -> String {
    let hash = Md5::digest(name);
    hash[..bytes]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

pub(super) fn given(fields: &Fields, name: &str) -> Result<Option<String>> {
    Ok(fields.text(name)?.filter(|text| !text.is_empty()))
}

pub(super) fn narrowing(fields: &Fields, name: &str) -> Result<Option<String>> {
    Ok(given(fields, name)?.filter(|text| text != WILDCARD))
}

pub(super) fn time(fields: &Fields, name: &str) -> Result<Option<Time>> {
    // In a query string, the plus of an offset that was not escaped arrives as a space.
    let read = |text: String| {
        text.parse::<Time>()
            .or_else(|cause| text.replace(' ', "+").parse::<Time>().map_err(|_| cause))
    };
    Ok(given(fields, name)?
        .map(read)
        .transpose()
        .map_err(|cause| Error::invalid(name, format_args!("is no time: {cause}")))?)
}

pub(super) fn count(
    fields: &Fields,
    name: &str,
    usual: i64,
    least: i64,
    most: i64,
) -> Result<usize> {
    match fields.integer(name).map(|given| given.unwrap_or(usual)) {
        Ok(count) if (least..=most).contains(&count) => Ok(count as usize),
        _ => Err(out_of_range(name, least, most)),
    }
}

pub(super) fn out_of_range(name: &str, least: i64, most: i64) -> Refusal {
    let fault = format!("must be a number from {least} to {most}");
    Error::invalid(name, fault).into()
}
