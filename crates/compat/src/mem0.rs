//! The rows that mem0's `get_all` returns.

use heirloom::extension::{USER_SPACE, Verbatim, space_name};
use heirloom::{AGENT_WORDED_TAG, Error, ImportOptions, Kind, Memory, Result, Role, Time};
use serde_json::{Map, Value};

use crate::migration::{Row, id_of};

const SOURCE: &str = "mem0";
const KEPT_FIELDS: &[&str] = &[
    "user_id",
    "actor_id",
    "attributed_to",
    "created_at",
    "updated_at",
];
/// If one of these verbs comes second, the first word is a name.
const OTHERS_VERBS: &[&str] = &[
    "lives", "works", "likes", "loves", "hates", "plays", "prefers", "takes", "owns", "wants",
];
const ADVERBS: &[&str] = &[
    "also",
    "always",
    "currently",
    "never",
    "often",
    "rarely",
    "really",
    "recently",
    "sometimes",
    "still",
    "usually",
];

/// The exported line for one row. `None` if it is not mem0's.
pub(crate) fn read_row(
    fields: &Map<String, Value>,
    options: &ImportOptions,
) -> Option<Result<Map<String, Value>>> {
    let is_row = fields.get("memory").is_some_and(Value::is_string)
        && fields.contains_key("id")
        && !["text", "content"]
            .iter()
            .any(|key| fields.contains_key(*key));
    is_row.then(|| line(&Row(fields.clone()), options))
}

fn line(row: &Row, options: &ImportOptions) -> Result<Map<String, Value>> {
    let id = row.text("id").unwrap_or_default();
    let user = row.text("user_id");
    // Use the update time, since the text is from the last update.
    let time = time(row, "updated_at")?.or(time(row, "created_at")?);
    let time = time.ok_or_else(|| Error::invalid("created_at", "is missing"))?;
    let mut metadata = row.get("metadata").as_object().cloned().unwrap_or_default();
    metadata.insert(SOURCE.into(), row.pick(KEPT_FIELDS).into());
    let text = row.text("memory").unwrap_or_default();
    // Without inference a row is a message and has its role. With it, an LLM says whose words it is from.
    let said_by = row.text("role").or(row.text("attributed_to"));
    let (kind, role) = match said_by.as_deref() {
        Some("assistant") => (Kind::Episode, Role::Assistant),
        _ => (Kind::Fact, Role::User),
    };
    let mut memory = Memory::new(id_of(SOURCE, &id), kind, text, time, time);
    memory.role = role;
    memory.reference = Some(id);
    memory.source = Some(SOURCE.into());
    memory.agent = row.text("agent_id");
    memory.thread = row.text("run_id");
    memory.tags = row.texts("categories");
    if kind == Kind::Fact && row.text("role").is_none() {
        memory.tags.push(AGENT_WORDED_TAG.into());
    }
    memory.expires_at = expiry(row)?;
    memory.metadata = metadata;
    if !options.space_per_user && kind == Kind::Fact {
        // In a shared space, the speaker distinguishes the users.
        memory.speaker = user.clone().filter(|user| !options.is_own_user(user));
    }
    let mut fact = Verbatim::new(memory)?;
    if kind == Kind::Fact
        && user.is_some()
        && let Some(text) = in_first_person(&fact.memory.text)
    {
        fact.understand_as(text);
    }
    let mut line = fact.into_line();
    if options.space_per_user
        && let Some(user) = user
    {
        space_name("user_id", &user)?;
        line.insert(USER_SPACE.into(), user.into());
    }
    Ok(line)
}

fn time(row: &Row, field: &str) -> Result<Option<Time>> {
    let parsed = row.text(field).map(|text| text.parse()).transpose();
    parsed.map_err(|cause| Error::invalid(field, format_args!("is not usable: {cause}")))
}

/// mem0 shows a memory until the end of its last day.
fn expiry(row: &Row) -> Result<Option<Time>> {
    Ok(time(row, "expiration_date")?.map(|day| day.plus_seconds(24 * 60 * 60)))
}

/// Rewrites mem0's "Is vegan" or "User likes tea" in the first person, which is the form that the reader understands.
fn in_first_person(text: &str) -> Option<String> {
    let text = text.trim();
    let named = ["The user", "User"]
        .iter()
        .find_map(|name| text.strip_prefix(name));
    if let Some(owned) =
        named.and_then(|rest| rest.strip_prefix("'s ").or(rest.strip_prefix("’s ")))
    {
        return Some(format!("My {owned}"));
    }
    let predicate = named
        .and_then(|rest| rest.strip_prefix(' '))
        .unwrap_or(text);
    let (first, rest) = predicate.split_once(' ')?;
    let first = first.to_lowercase();
    if ADVERBS.contains(&first.as_str()) {
        let said = in_first_person(rest)?;
        return Some(format!("I {first} {}", said.strip_prefix("I ")?));
    }
    let has_own_verb = ["is ", "are ", "has ", "have ", "was ", "were "]
        .iter()
        .any(|verb| rest.starts_with(verb));
    let second = rest.split(' ').next().unwrap_or_default();
    let verb = match first.as_str() {
        "name" | "favorite" | "favourite" | "birthday" => {
            return Some(format!("My {first} {rest}"));
        }
        _ if has_own_verb => return None,
        "is" => "am",
        "isn't" => "am not",
        "has" => "have",
        "doesn't" => "don't",
        "allergic" => "am allergic",
        "was" | "had" | "went" | "got" | "bought" | "made" | "met" | "took" | "can" | "cannot"
        | "can't" | "will" => &first,
        word if word.ends_with("ies") && word.len() > 4 => {
            return Some(format!("I {}y {rest}", &word[..word.len() - 3]));
        }
        word if ["ches", "shes", "sses", "xes", "oes"]
            .iter()
            .any(|end| word.ends_with(end)) =>
        {
            &word[..word.len() - 2]
        }
        word if word.ends_with("ed") => word,
        // "Lars plays chess" names its subject.
        _ if OTHERS_VERBS.contains(&second) => return None,
        word => word.strip_suffix('s')?,
    };
    Some(format!("I {verb} {rest}"))
}
