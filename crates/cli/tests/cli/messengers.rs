//! Messengers' exports, tables of messages, and mem0's rows.

use serde_json::{Value, json};

use crate::support::User;

fn user() -> User {
    User::new().with("TZ", "CET-1")
}

/// Each stored message as `thread time speaker: text`.
fn stored(user: &User) -> Vec<String> {
    let describe = |line: &str| {
        let line: Value = serde_json::from_str(line).unwrap();
        let [thread, time, speaker, text] = ["thread", "time", "speaker", "text"]
            .map(|key| line[key].as_str().unwrap_or("-").to_owned());
        format!("{thread} {time} {speaker}: {text}")
    };
    user.text(&["export", "--kind", "episode"])
        .lines()
        .map(describe)
        .collect()
}

fn refusal(user: &User, arguments: &[&str]) -> String {
    let ran = user.run(arguments);
    assert_ne!(ran.code, 0);
    ran.stderr
}

#[test]
fn telegram_keeps_formatted_words_and_credits_forwards_to_their_author() {
    let message = |id: u8, from: &str, text: Value| json!({"id": id, "type": "message", "date": "2026-03-01T12:30:00", "date_unixtime": "1772357400", "from": from, "from_id": format!("user{}", from.len()), "text": text});
    let mut forward = message(3, "Yara", json!("I keep goats"));
    forward["forwarded_from"] = "Farm news".into();
    let chat = json!({"name": "Piotr", "id": 77, "messages": [
        message(1, "Yara", json!(["I do ", {"type": "italic", "text": "not"}, " drive"])),
        message(2, "Piotr", json!("I do")),
        forward,
        {"id": 4, "type": "service", "date": "2026-03-01T12:31:00", "actor_id": "user4", "text": ""},
    ]});
    let expected = [
        "77 2026-03-01T12:30:00+03:00 -: I do not drive",
        "77 2026-03-01T12:30:00+03:00 Piotr: I do",
        "77 2026-03-01T12:30:00+03:00 Farm news: I keep goats",
    ];
    let one_chat = user();
    one_chat.file("result.json", chat.to_string());
    assert!(
        refusal(&one_chat, &["import", "result.json", "--me", "Yarra"])
            .contains(r#""Piotr", "Yara""#)
    );
    assert!(stored(&one_chat).is_empty());
    one_chat.text(&["import", "result.json", "--me", "yara"]);
    assert_eq!(stored(&one_chat), expected);

    let account = user();
    let export = format!(
        r#"{{"personal_information":{{"user_id":4}},"chats":{{"about":"","list":[{chat}]}},"other":1}}"#
    );
    account.file("export/result.json", export);
    account.text(&["import", "export"]);
    assert_eq!(stored(&account), expected);
}

#[test]
fn messenger_names_the_sender_and_spells_accents_right() {
    let user = user();
    let chat = r#"{"participants":[{"name":"Ren\u00c3\u00a9"},{"name":"Yara"}],"messages":[
        {"sender_name":"Ren\u00c3\u00a9","timestamp_ms":1772357400000,"content":"I am allergic to p\u00c3\u00a2t\u00c3\u00a9"},
        {"sender_name":"Yara","timestamp_ms":1772357300000,"photos":[{"uri":"a.jpg"}]}
    ],"title":"Ren\u00c3\u00a9","thread_path":"inbox/rene_1"}"#;
    user.file("facebook/messages/inbox/rene_1/message_1.json", chat);
    user.file("facebook/ads.json", r#"{"text":"Buy boots"}"#);
    user.text(&["import", "facebook"]);
    assert_eq!(
        stored(&user),
        ["inbox/rene_1 2026-03-01T10:30:00+01:00 René: I am allergic to pâté"]
    );
}

#[test]
fn slack_resolves_members_channels_and_threads() {
    let user = user();
    let members = json!([{"id": "U1", "name": "yara", "profile": {"real_name": "Yara N"}}, {"id": "U2", "name": "piotr", "profile": {}}]);
    let day = json!([
        {"type": "message", "subtype": "channel_join", "user": "U2", "ts": "1772357300.000100", "text": "<@U2> has joined"},
        {"type": "message", "user": "U1", "ts": "1772357400.000000", "text": "<@U2> see <https://a.example|this> &amp; <#C1|looms>"},
        {"type": "message", "user": "U2", "ts": "1772357460.000000", "thread_ts": "1772357400.000000", "text": "Seen"},
    ]);
    user.file("slack/users.json", members.to_string());
    user.file("slack/channels.json", r#"[{"id":"C1","name":"looms"}]"#);
    user.file("slack/dyes/2026-03-01.json", day.to_string());
    user.text(&["import", "slack", "--me", "Yara N"]);
    let expected = [
        "dyes 2026-03-01T10:30:00+01:00 -: @piotr see this (https://a.example) & #looms",
        "dyes/1772357400.000000 2026-03-01T10:31:00+01:00 piotr: Seen",
    ];
    assert_eq!(stored(&user), expected);
}

#[test]
fn whatsapp_reads_the_same_from_every_phone() {
    for stamp in [
        "25/03/2026, 21:30 - ",
        "3/25/26, 9:30\u{202f}PM - ",
        "[25.03.26, 21:30:00] ",
        "25/3/26 9:30 p.\u{a0}m. - ",
        "25.3.2026 klo 21.30 - ",
        "[2026/3/25 下午9:30:00] ",
    ] {
        let user = user();
        let log = [
            "Messages and calls are end-to-end encrypted.",
            "Yara: Note: two lines\nof text <This message was edited>",
            "Piotr: <Media omitted>",
            "Piotr: \u{200e}image omitted",
            "Piotr changed the subject to \"Plan: boats\"",
            "~\u{202f}Piotr: Fine",
        ];
        user.file(
            "WhatsApp Chat with Piotr (2).txt",
            log.map(|line| format!("{stamp}{line}\r\n")).concat(),
        );
        user.text(&["import", ".", "--me", "Yara"]);
        let expected = [
            "WhatsApp Chat with Piotr 2026-03-25T21:30:00+01:00 -: Note: two lines\nof text",
            "WhatsApp Chat with Piotr 2026-03-25T21:30:00+01:00 Piotr: Fine",
        ];
        assert_eq!(stored(&user), expected, "{stamp}");
    }
}

#[test]
fn dates_that_could_go_either_way_need_an_order() {
    for log in [
        "01/02/2026, 09:30 - Piotr: Hello\n",
        "date,from,text\n01/02/2026 09:30,Piotr,Hello\n",
    ] {
        let user = user();
        user.file("chat", log);
        assert!(refusal(&user, &["import", "chat"]).contains("--date-order dmy"));
        user.text(&["import", "chat", "--date-order", "mdy"]);
        assert!(stored(&user)[0].contains("2026-01-02T09:30"));
    }
}

#[test]
fn a_table_reads_as_spreadsheets_save_it() {
    for table in [
        "time,speaker,text\n2026-03-01 09:30,Piotr,\"Tea, \"\"black\"\"\nplease\"\n2026-03-25 09:31,Yara,Yes\n",
        "\u{feff}sep=;\r\nOur chat;;\r\nDate;Sender Name;Message;\r\n01/03/2026 09:30;Piotr;\"Tea, \"\"black\"\"\r\nplease\";\r\n;;;\r\n25/03/2026 09:31;Yara;Yes;",
    ] {
        let user = user();
        user.file("chat.csv", table);
        user.text(&["import", "chat.csv"]);
        let expected = [
            "- 2026-03-01T09:30:00Z Piotr: Tea, \"black\"\nplease",
            "- 2026-03-25T09:31:00Z Yara: Yes",
        ];
        assert_eq!(stored(&user), expected);
    }
}

#[test]
fn what_is_there_but_not_understood_is_refused() {
    for (contents, words) in [
        (
            "from,text\n\nPiotr,Tea, please\n",
            "chat:3: the row has 3 cells",
        ),
        (
            "from,text\nPiotr,\"Tea\nYara,\"Coffee\"\n",
            "chat:2: a quote",
        ),
        (
            r#"{"text":["I do ",{"type":"bold","text":"not"}," ski"]}"#,
            r#"the kind "bold""#,
        ),
        (
            r#"{"text":"I ski","from":{"account":{"label":"Piotr"}}}"#,
            r#"field "from": it has no name"#,
        ),
        (
            r#"{"text":"I ski","sentDate":"last week"}"#,
            r#"field "sentDate""#,
        ),
    ] {
        let user = user();
        user.file("chat", contents);
        let message = refusal(&user, &["import", "chat"]);
        assert!(message.contains(words), "{message}");
        assert!(stored(&user).is_empty());
    }
}
