//! Limits the number of JSON values in a request.
//!
//! A value can be sent in a byte or two, but takes up to several hundred once parsed. Values are therefore counted
//! first, in a pass that allocates nothing.

use std::cell::Cell;
use std::fmt;

use heirloom::{Error, ErrorCode};
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// Enough for the largest batch of messages, with a dozen fields and some metadata each.
const MAX_VALUES: usize = 500_000;
/// An object counts as so many values, since even a small one takes a whole node of a tree.
const OBJECT_WEIGHT: usize = 5;

/// Refuses a document with too many values. Its other faults are left to whoever parses it.
pub fn check_value_count<'de>(document: impl Deserializer<'de>) -> Result<(), Error> {
    let count = Cell::new(0);
    let _ = Counter(&count).deserialize(document);
    if count.get() <= MAX_VALUES {
        return Ok(());
    }
    let message = format!(
        "the body has more than {MAX_VALUES} values, where an object counts as {OBJECT_WEIGHT}"
    );
    let mut error = Error::new(ErrorCode::TooLarge, message)
        .with_hint("send it in parts, or stream it to /import");
    error.field = Some("body".into());
    Err(error)
}

/// Whether a document of this length could have too many values.
pub(crate) fn may_have_too_many_values(bytes: usize) -> bool {
    bytes * OBJECT_WEIGHT > MAX_VALUES
}

#[derive(Clone, Copy)]
struct Counter<'a>(&'a Cell<usize>);

impl Counter<'_> {
    fn add<E: de::Error>(self, weight: usize) -> Result<(), E> {
        self.0.set(self.0.get() + weight);
        if self.0.get() > MAX_VALUES {
            return Err(E::custom("too many values"));
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Counter<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Counter<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.add(1)
    }

    fn visit_bool<E: de::Error>(self, _: bool) -> Result<(), E> {
        self.add(1)
    }

    fn visit_i64<E: de::Error>(self, _: i64) -> Result<(), E> {
        self.add(1)
    }

    fn visit_u64<E: de::Error>(self, _: u64) -> Result<(), E> {
        self.add(1)
    }

    fn visit_f64<E: de::Error>(self, _: f64) -> Result<(), E> {
        self.add(1)
    }

    fn visit_str<E: de::Error>(self, _: &str) -> Result<(), E> {
        self.add(1)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.add(1)?;
        while items.next_element_seed(self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        self.add(OBJECT_WEIGHT)?;
        while fields.next_key::<IgnoredAny>()?.is_some() {
            fields.next_value_seed(self)?;
        }
        Ok(())
    }
}
