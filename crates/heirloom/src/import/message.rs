//! Reads a message from a record's fields, under the names that chat programs give them.

use serde_json::{Map, Value};

use crate::{Message, Role, Time};

// Names match regardless of case and separators, so `created_at` equals `createdAt`. Earlier names take precedence.
const TEXT: &[&str] = &[
    "text",
    "content",
    "message",
    "body",
    "parts",
    "value",
    "messagetext",
    "messagebody",
    "messagecontent",
];
const ID: &[&str] = &["id", "ref", "messageid", "uuid"];
const THREAD: &[&str] = &[
    "thread",
    "threadid",
    "conversationid",
    "sessionid",
    "chatid",
    "conversation",
    "session",
    "threadname",
    "chatsession",
];
const SPEAKER: &[&str] = &[
    "speaker",
    "name",
    "author",
    "sender",
    "from",
    "username",
    "user",
    "speakername",
    "sendername",
    "authorname",
    "fromname",
    "sentby",
];
/// These name the speaker only where no role says whether the user is speaking.
const LIKELY_SPEAKER: &[&str] = &[
    "displayname",
    "nickname",
    "who",
    "person",
    "participant",
    "speakerid",
    "senderid",
    "authorid",
    "fromid",
];
/// The fields that hold the name when a speaker is an object.
const NAME: &[&str] = &[
    "name",
    "displayname",
    "realname",
    "fullname",
    "nickname",
    "username",
    "firstname",
    "email",
    "id",
];
const SPEAKER_OBJECT: &[&str] = &["author", "sender", "from", "speaker", "user"];
const TIME: &[&str] = &[
    "time",
    "timestamp",
    "createdat",
    "createtime",
    "created",
    "sentat",
    "datetime",
    "date",
    "ts",
    "timestampms",
    "timems",
    "timestamputc",
    "timeutc",
    "dateutc",
    "createdutc",
    "createdon",
    "createddate",
    "createdtime",
    "createddatetime",
    "unixtime",
    "dateunixtime",
    "sent",
    "senton",
    "sentdate",
    "senttime",
    "senddate",
    "sendtime",
    "datesent",
    "postedat",
    "messagedate",
    "messagetime",
    "originserverts",
];
/// Block types whose text is not speech, such as reasoning or a file's contents.
const UNSPOKEN_BLOCKS: &[&str] = &[
    "thinking",
    "reasoning",
    "summary",
    "tool",
    "function",
    "image",
    "file",
    "document",
    "audio",
    "injected",
    "refusal",
];
const TOOL_CALLS: &[&str] = &["toolcalls", "functioncall"];

type Fields = Map<String, Value>;

/// The message, or `None` if nothing was said in it. An error names the field and the fix.
pub(crate) fn message(mut fields: Fields) -> Result<Option<Message>, String> {
    let is_content =
        |key: &String| is_text_field(key) || TOOL_CALLS.iter().any(|name| is_named(key, name));
    if !fields.keys().any(is_content) {
        return Err(r#"there is no "text" or "content" field; add one with what was said"#.into());
    }
    let said = read(&mut fields, TEXT, text)?.filter(|text| !text.trim().is_empty());
    let (role, speaker) = match role_and_speaker(&mut fields) {
        // Tools and events have roles of their own.
        Err(_) if said.is_none() => Default::default(),
        who => who?,
    };
    let message = Message {
        text: said.unwrap_or_default(),
        role,
        speaker,
        id: read(&mut fields, ID, label)?,
        thread: read(&mut fields, THREAD, label)?,
        agent: read(&mut fields, &["agent", "agentid"], label)?,
        time: time(&mut fields)?,
        tags: read(&mut fields, &["tags", "tag"], tags)?.unwrap_or_default(),
        importance: read(&mut fields, &["importance"], importance)?,
        source: take(&mut fields, &["source"], Value::is_string)
            .and_then(|(_, source)| label(source).ok()),
        metadata: metadata(fields),
    };
    Ok((!message.text.is_empty()).then_some(message))
}

/// The conversation's id, from the fields around its list of messages.
pub(super) fn conversation_id(mut header: Fields) -> Option<Value> {
    let mut find = |names| take(&mut header, names, is_scalar).map(|(_, id)| id);
    find(THREAD).or_else(|| find(ID))
}

pub(super) fn set_default_thread(fields: &mut Fields, thread: &Value) {
    if !fields
        .iter()
        .any(|(key, value)| !is_absent(value) && THREAD.iter().any(|name| is_named(key, name)))
    {
        fields.insert("thread".into(), thread.clone());
    }
}

pub(super) fn is_text_field(key: &str) -> bool {
    TEXT.iter().any(|name| is_named(key, name))
}

pub(super) fn is_time_field(key: &str) -> bool {
    TIME.iter().any(|name| is_named(key, name))
}

pub(super) fn speaker_of(fields: &Fields) -> Option<String> {
    role_and_speaker(&mut fields.clone()).ok()?.1
}

pub(super) fn remove_speaker(fields: &mut Fields) {
    let names = SPEAKER.iter().chain(LIKELY_SPEAKER);
    fields.retain(|key, _| !names.clone().any(|name| is_named(key, name)));
}

fn is_named(key: &str, name: &str) -> bool {
    key.bytes()
        .filter(|byte| !b"_- /()".contains(byte))
        .map(|byte| byte.to_ascii_lowercase())
        .eq(name.bytes())
}

fn is_absent(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

fn is_scalar(value: &Value) -> bool {
    value.is_string() || value.is_number()
}

/// Removes and returns the first of these fields that has a suitable value. Empty ones before it are removed too.
fn take(
    fields: &mut Fields,
    names: &[&str],
    fits: impl Fn(&Value) -> bool,
) -> Option<(String, Value)> {
    names.iter().find_map(|name| {
        fields.retain(|key, value| !(is_absent(value) && is_named(key, name)));
        let is_wanted = |(key, value): &(&String, &Value)| is_named(key, name) && fits(value);
        let (key, _) = fields.iter().find(is_wanted)?;
        fields.remove_entry(&key.clone())
    })
}

fn read<T>(
    fields: &mut Fields,
    names: &[&str],
    convert: fn(Value) -> Result<T, String>,
) -> Result<Option<T>, String> {
    let field = take(fields, names, |_| true);
    field
        .map(|(key, value)| convert(value).map_err(|cause| format!("field {key:?}: {cause}")))
        .transpose()
}

fn text(value: Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(number) => Ok(number.to_string()),
        Value::Array(blocks) => match blocks.iter().find(|block| is_unknown_text(block)) {
            Some(block) => Err(format!(
                "a part of the kind {:.40} has text that would be lost; join the parts into one string",
                block["type"].to_string()
            )),
            None => Ok(text_of_blocks(&blocks)),
        },
        Value::Object(ref block) if block.contains_key("text") => text(Value::Array(vec![value])),
        _ => Err("it must be a string, or a list of text blocks".into()),
    }
}

/// Whether a block has text, but is of a type that is neither read nor known to be ignorable.
fn is_unknown_text(block: &Value) -> bool {
    let kind = block["type"]
        .as_str()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let has_words = ["text", "content", "value"].iter().any(|name| {
        block[name]
            .as_str()
            .is_some_and(|words| !words.trim().is_empty())
    });
    has_words
        && block["thought"] != true
        && !UNSPOKEN_BLOCKS.iter().any(|word| kind.contains(word))
        && text_of_blocks(std::slice::from_ref(block)).is_empty()
}

/// The text blocks, one to a line. Reasoning, tool calls, their results and pictures are left out.
pub(super) fn text_of_blocks(blocks: &[Value]) -> String {
    let texts = blocks.iter().filter_map(|block| {
        let kind = block["type"]
            .as_str()
            .unwrap_or("text")
            .to_ascii_lowercase();
        let is_speech =
            matches!(&*kind, "text" | "input_text" | "output_text") && block["thought"] != true;
        match block.as_str() {
            None if is_speech => block["text"].as_str().or(block["text"]["value"].as_str()),
            text => text,
        }
    });
    texts
        .filter(|text| !text.trim().is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

/// An id or a name. 7, 7.0 and "7" are the same.
fn label(value: Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.trim().to_owned()),
        Value::Number(number) => match number.as_f64() {
            Some(float) if number.is_f64() && float.abs() >= 2_f64.powi(53) => {
                Err("the number is too long to keep exactly; put it in quotes".into())
            }
            Some(float) if number.is_f64() => Ok(float.to_string()),
            _ => Ok(number.to_string()),
        },
        _ => Err("it must be a string or a number".into()),
    }
}

pub(super) fn role_named(name: &str) -> Option<Role> {
    match &*name.trim().to_lowercase() {
        "user" | "human" | "customer" | "用户" => Some(Role::User),
        "assistant" | "ai" | "model" | "bot" | "chatbot" | "agent" | "gpt" | "助手" => {
            Some(Role::Assistant)
        }
        "system" | "developer" => Some(Role::System),
        "tool" | "function" | "toolresult" | "tool_result" => Some(Role::Tool),
        _ => None,
    }
}

fn role_and_speaker(fields: &mut Fields) -> Result<(Role, Option<String>), String> {
    let role_of = |value: &Value| role_named(value.as_str()?);
    let stated = read(fields, &["role"], |value| {
        let advice = r#"use user, assistant, system or tool, and put a person's name in "speaker""#;
        value
            .as_str()
            .and_then(role_named)
            .ok_or_else(|| format!("{:.40} is not a role; {advice}", value.to_string()))
    })?;
    let author = take(fields, SPEAKER_OBJECT, Value::is_object);
    let role = stated
        .or_else(|| role_of(&author.as_ref()?.1["role"]))
        .or_else(|| {
            let names = ["sender", "author", "from", "type", "speaker"];
            // Ai is also a given name.
            let is_role = |value: &Value| role_of(value).is_some() && value != "Ai";
            let (_, value) = take(fields, &names, is_role)?;
            role_of(&value)
        });
    let mut named = take(fields, SPEAKER, is_scalar);
    if let (None, Some((key, object))) = (&named, &author) {
        // With a role, the object may describe an account, which needs no name.
        let names = if role.is_some() { &NAME[..1] } else { NAME };
        let mut object = object.as_object().cloned().unwrap_or_default();
        named = take(&mut object, names, is_scalar);
        if named.is_none() && role.is_none() {
            return Err(format!(
                r#"field {key:?}: it has no name; put the speaker's name in "speaker""#
            ));
        }
    }
    if named.is_none() && role.is_none() {
        named = take(fields, LIKELY_SPEAKER, is_scalar);
        if let (None, Some((key, _))) = (&named, take(fields, SPEAKER, Value::is_array)) {
            return Err(format!("field {key:?}: it must be one name"));
        }
    }
    let speaker = named
        .map(|(key, name)| label(name).map_err(|cause| format!("field {key:?}: {cause}")))
        .transpose()?;
    fields.extend(author);
    Ok((role.unwrap_or_default(), speaker))
}

fn time(fields: &mut Fields) -> Result<Option<Time>, String> {
    // Under another name, such as `created`, a flag is just metadata.
    if fields.get("time").is_some_and(Value::is_boolean) {
        return Err(r#"field "time": must be a date or a number"#.into());
    }
    let Some((key, value)) = take(fields, TIME, |value| !value.is_boolean()) else {
        return Ok(None);
    };
    let parsed = serde_json::from_value(value.clone()).or_else(|error| {
        // The day and the time of day may be in two fields.
        let (_, day) =
            take(fields, &["date"], Value::is_string).ok_or_else(|| error.to_string())?;
        let joined = format!(
            "{} {}",
            day.as_str().unwrap_or_default(),
            value.as_str().ok_or_else(|| error.to_string())?
        );
        joined.parse::<Time>().map_err(|error| error.to_string())
    });
    parsed
        .map(Some)
        .map_err(|cause| format!("field {key:?}: {cause}"))
}

fn tags(value: Value) -> Result<Vec<String>, String> {
    let items = match value {
        Value::Array(items) => items,
        Value::String(text) => text.split([',', ';', '，']).map(Value::from).collect(),
        single => vec![single],
    };
    let tags = items
        .into_iter()
        .filter(|item| !is_absent(item))
        .map(label)
        .collect::<Result<_, _>>();
    tags.map_err(|_| "it must be a list of strings, or one string with commas".into())
}

fn importance(value: Value) -> Result<f64, String> {
    let number = value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok());
    number
        .filter(|number| (0.0..=1.0).contains(number))
        .ok_or_else(|| "it must be a number from 0 to 1".into())
}

/// The stated metadata, and every field that was not understood.
fn metadata(mut fields: Fields) -> Fields {
    // It only chooses the space, and may hold a password.
    fields.remove("git_remote");
    let stated = take(&mut fields, &["metadata"], Value::is_object);
    fields.retain(|_, value| !is_absent(value));
    if let Some((_, Value::Object(stated))) = stated {
        fields.extend(stated);
    }
    fields
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(value: Value) -> Result<Option<Message>, String> {
        message(value.as_object().unwrap().clone())
    }

    #[test]
    fn other_names_give_the_same_message() {
        let clean = json!({
            "id": "7", "thread": "12", "role": "assistant", "speaker": "Ivy", "time": "2026-03-01T09:30:00Z",
            "text": "Prune in\nMarch.", "tags": ["garden", "roses"], "metadata": {"mood": "calm"},
        });
        let other = json!({
            "id": 7.0, "thread": null, "sessionId": 12, "Role": "AI", "name": "Ivy", "created_at": 1772357400,
            "text": "", "content": [{"type": "text", "text": "Prune in"}, {"type": "thinking", "text": "hm"}, "March."],
            "tags": "garden, roses", "mood": "calm", "agent": "", "tool_calls": null,
        });
        let expected = Ok(Some(serde_json::from_value(clean.clone()).unwrap()));
        assert_eq!(read(clean), expected);
        assert_eq!(read(other), expected);
    }

    #[test]
    fn a_role_is_found_where_other_programs_put_it() {
        for fields in [
            json!({"from": "gpt", "value": "Hi"}),
            json!({"author": {"role": "assistant"}, "text": "Hi"}),
        ] {
            let message = read(fields).unwrap().unwrap();
            assert_eq!((message.role, message.speaker), (Role::Assistant, None));
        }
    }

    #[test]
    fn day_and_time_may_be_apart() {
        let message = read(json!({"text": "Hi", "date": "2026-03-01", "time": "09:30"}))
            .unwrap()
            .unwrap();
        assert_eq!(message.time.unwrap().to_string(), "2026-03-01T09:30:00Z");
    }

    #[test]
    fn nothing_said_is_no_message() {
        for fields in [
            json!({"text": " "}),
            json!({"content": null}),
            json!({"tool_calls": []}),
            json!({"content": [{"type": "tool_use"}]}),
        ] {
            assert_eq!(read(fields), Ok(None));
        }
    }

    #[test]
    fn an_error_names_the_field_and_the_fix() {
        for (fields, words) in [
            (json!({"txt": "Hi"}), r#"no "text""#),
            (
                json!({"content": true}),
                r#"field "content": it must be a string"#,
            ),
            (json!({"text": "Hi", "role": "Dana"}), r#"in "speaker""#),
            (
                json!({"text": "Hi", "timestamp": "01/02/2026"}),
                r#"field "timestamp": cannot read "01/02/2026""#,
            ),
            (json!({"text": "Hi", "id": 1e30}), "put it in quotes"),
            (json!({"text": "Hi", "importance": 7}), "from 0 to 1"),
        ] {
            let error = read(fields).unwrap_err();
            assert!(error.contains(words), "{error}");
        }
    }
}
