use std::io::{self, Read};

use super::*;

/// Hands out one byte at a time, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

/// Each record as `line:text@thread`, and each fault as `line!cause`.
fn summary(input: impl Read) -> Vec<String> {
    let describe = |item: Result<Record, Fault>| match item {
        Ok(Record { line, fields }) => {
            let field = |name| fields.get(name).and_then(Value::as_str);
            format!(
                "{line}:{}{}",
                field("text").unwrap_or("?"),
                field("thread").map_or(String::new(), |id| format!("@{id}"))
            )
        }
        Err(Fault { line, cause }) => format!("{line}!{cause}"),
    };
    records(input).map(describe).collect()
}

/// In the input, ' stands for ". A fault matches by its line and some words of its cause.
#[track_caller]
fn assert_reads(input: &str, expected: &[&str]) {
    for line_end in ["\n", "\r\n", "\r"] {
        let input = input.replace('\'', "\"").replace('\n', line_end);
        let found = summary(input.as_bytes());
        let matches = |(found, expected): (&String, &&str)| match expected.split_once('!') {
            Some((line, words)) => found.starts_with(&format!("{line}!")) && found.contains(words),
            None => found == expected,
        };
        assert!(
            found.len() == expected.len() && found.iter().zip(expected).all(matches),
            "{found:#?}"
        );
        if input.len() < 1000 {
            assert_eq!(summary(Trickle(input.as_bytes())), found);
        }
    }
}

#[test]
fn every_shape_is_read() {
    assert_reads("", &[]);
    assert_reads("[ ]\n{'messages': []}", &[]);
    assert_reads(
        "\u{feff}{'text':'a'}\n\n \n\u{feff}{'text':'b'}{'text':'c'}",
        &["1:a", "4:b", "4:c"],
    );
    assert_reads(
        "[{'text':'a'},{'text':'b'}]\n[\n  {\n    'text': 'c'\n  },\n]",
        &["1:a", "1:b", "3:c"],
    );
    assert_reads(
        "{\n  'text': 'a'\n}\n{\n  'text': 'b'\n}\n",
        &["1:a", "4:b"],
    );
    assert_reads(
        "{'model':{'messages':[1]},\n'messages':[\n{'text':'a'}],'usage':[{}]}",
        &["3:a"],
    );
    assert_reads("{'text':'a','messages':[1]}", &["1:a"]);
    assert_reads(
        r"{'text':'\\ud83d \ud83d\ude00 \ud83d'}",
        &["1:\\ud83d 😀 \u{fffd}"],
    );
}

#[test]
fn slips_with_one_meaning_are_forgiven() {
    assert_reads(
        "```json\n// mine\n{'text':'a',}\n# {'text':'b'}\n```",
        &["3:a"],
    );
    assert_reads(
        r"{'text':'NaN \',]','thread':NaN,'x':[-Infinity, ]}",
        &["1:NaN \",]"],
    );
    assert_reads(
        "{'text':'a','x':None}\n{'text':}",
        &["1!invalid JSON", "2!expected value"],
    );
}

#[test]
fn a_conversation_lends_its_id() {
    let one = "{'id':'x','messages':[{'text':'a'},{'text':'b','thread':'own'}]}";
    let other = "{'messages':[{'text':'c'}],'session_id':'y'}";
    assert_reads(
        &format!("{one}\n{other}\n{{'text':'d'}}"),
        &["1:a@x", "1:b@own", "2:c@y", "3:d"],
    );
    assert_reads(
        &format!("{{'conversations':[{one},{other}]}}"),
        &["1:a@x", "1:b@own", "1:c@y"],
    );
}

#[test]
fn utf16_is_read_by_its_mark() {
    let units = || "\u{feff}{\"text\":\"猫😀\"}".encode_utf16();
    let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    for bytes in [little, big] {
        assert_eq!(summary(Trickle(&bytes)), ["1:猫😀"]);
        assert!(summary(&bytes[2..])[0].contains("saving as UTF-8"));
    }
}

#[test]
fn a_line_cut_anywhere_spares_the_next() {
    for line in [
        r#"{"id":1,"text":"a \"b\"","tags":[true,{"x":[]}]}"#,
        r#"{"id":"c","messages":[{"n":1},{"n":[2]}],"z":1}"#,
    ] {
        for end in 1..line.len() {
            let input = format!(
                "{}\n{{\"id\":\"y\",\"messages\":[{{\"text\":\"b\"}}]}}\n{{\"text\":\"c\"}}\n",
                &line[..end]
            );
            let found: Vec<_> = summary(input.as_bytes())
                .into_iter()
                .filter(|item| !item.starts_with("1:?"))
                .collect();
            assert!(
                found[0].starts_with("1!") && found[1..] == ["2:b@y", "3:c"],
                "{input} {found:?}"
            );
        }
    }
}

#[test]
fn reading_goes_on_after_a_fault() {
    assert_reads(
        "Notes\n{'text':'a'}\n42\n{text:1}\n{'text':'b'}",
        &["1!not a JSON object", "2:a", "3!not", "4!quotes", "5:b"],
    );
    assert_reads(
        "{'text':'a\\q'}\n{'text':'b'}",
        &["1!invalid escape", "2:b"],
    );
    assert_reads(
        "[{'text':'a' 'x':1},7,{'text':'b'}]",
        &["1!expected `,`", "1!not a JSON object", "1:b"],
    );
    assert_reads(
        "[{'text':'5' nail'},{'text':'b'}]\n{'text':'c'}",
        &["1!rest of this line was not read", "2:c"],
    );
    assert_reads(
        "[\n  {\n    'id': 1,\n    'text': 'a\n  },\n  {\n    'text': 'b'\n  }\n]",
        &["4!inside a string", "6:b"],
    );
    assert_reads("[\n  {'text':'a'},\n  {'text':\n]", &["2:a", "3!cut off"]);
    assert_reads(
        "{\n  'text' 'a',\n  'tags': [\n    {}\n  ]\n}\n{\n  'text': 'b'\n}",
        &["2!colon", "7:b"],
    );
    assert_reads("[{'text':'a'},", &["1:a", "1!cut off"]);
    let found = summary(&b"{\"text\":\"caf\xE9\"}\n{\"text\":\"b\"}"[..]);
    assert_eq!(
        found,
        [
            "1!the text is not valid UTF-8; save the file as UTF-8",
            "2:b"
        ]
    );
}

#[test]
fn a_file_of_another_kind_is_one_fault() {
    assert_reads(&"time,place\n".repeat(9000), &["1!not JSON"]);
    assert_reads(&"\u{89}PNG\n\0\0{\n\u{1}".repeat(9000), &["1!binary"]);
    assert_reads("[1, 2, 3]", &["1!not a list of JSON objects"]);
    assert_eq!(summary("{x}\n".repeat(9000).as_bytes()).len(), 101);
}

#[test]
fn limits_are_kept() {
    let nested = |depth: usize| {
        format!(
            "{{'text':'a','x':{}{}}}",
            "[".repeat(depth - 1),
            "]".repeat(depth - 1)
        )
    };
    assert_reads(
        &format!("{}\n{}\n{}", nested(128), nested(127), nested(9999)),
        &["1!too deeply", "2:a", "3!too deeply"],
    );
    let large = (&b"[{\"text\":\""[..])
        .chain(io::repeat(b'x').take(8 << 20))
        .chain(&b"\"},{\"text\":\"b\"}]"[..]);
    assert_eq!(
        summary(large),
        ["1!the record is larger than 8 MiB; split it", "1:b"]
    );
}

#[test]
fn a_conversation_may_be_endless() {
    let message = format!("{{\"text\":\"{}\"}},", "x".repeat(1 << 20));
    let start = format!("{{\"id\":\"c\",\"messages\":[{}", message.repeat(9));
    let endless = start.as_bytes().chain(io::repeat(b' '));
    assert_eq!(
        records(endless)
            .take(9)
            .filter(|record| record.as_ref().unwrap().fields["thread"] == "c")
            .count(),
        9
    );
}

#[test]
fn damaged_input_always_ends() {
    let clean = b"[{\"id\":1,\"messages\":[{\"text\":\"a\\\"\"},\n {\"t\":[1]}],\"b\":2},\n{\n \"text\": \"c\"\n}]\n{\"a\":null}";
    let mut seed = 5_u64;
    let mut pick = |count: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
        (seed >> 33) as usize % count
    };
    for _ in 0..5000 {
        let mut bytes = clean.to_vec();
        for _ in 0..3 {
            bytes[pick(clean.len())] = b"{}[]\",:\\\n x\xFF"[pick(12)];
        }
        assert!(
            records(&bytes[..]).take(100).count() < 100,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_record_of_countless_tiny_values_is_refused_and_the_next_is_read() {
    let dense = format!("{{'mapping':{{'x':[{}0]}}}}", "{},".repeat(400_000));
    let input = format!("[{dense},{{'text':'b'}}]").replace('\'', "\"");
    let found = summary(input.as_bytes());
    assert!(
        found[0].contains("so many values") && found[1] == "1:b",
        "{found:?}"
    );
}
