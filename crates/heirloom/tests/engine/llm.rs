use std::sync::{Arc, Mutex};
use std::time::Duration;

use heirloom::{
    Chat, Decision, Error, ErrorCode, Facts, Message, Method, Recall, Reflect, Remember, Result,
    Show,
};
use heirloom::{Review, Role, Selection, Settle, Space, Status};
use heirloom_testkit::{TestStore, exported, found, time, with};
use serde_json::{Value, json};

type Script = Box<dyn Fn(&Value) -> Result<String> + Send + Sync>;

/// Answers by a script, and keeps what it was shown.
struct Scripted {
    script: Mutex<Script>,
    inputs: Mutex<Vec<Value>>,
}

impl Scripted {
    fn new(script: impl Fn(&Value) -> Value + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self {
            script: Mutex::new(Box::new(move |input| Ok(script(input).to_string()))),
            inputs: Mutex::default(),
        })
    }

    fn always(&self, reply: Result<&str>) {
        let reply = reply.map(str::to_owned);
        *self.script.lock().unwrap() = Box::new(move |_| reply.clone());
    }

    fn calls(&self) -> usize {
        self.inputs.lock().unwrap().len()
    }
}

impl Chat for Scripted {
    fn reply(&self, request: &heirloom::ChatRequest) -> Result<String> {
        let input: Value = serde_json::from_str(&request.input).unwrap();
        self.inputs.lock().unwrap().push(input.clone());
        self.script.lock().unwrap()(&input)
    }
}

fn space_with(store: &TestStore, chat: &Arc<Scripted>, language: Option<&str>) -> Space {
    let options = with(store.options(), |options| {
        options.chat = Some(chat.clone());
        options.fact_language = language.map(Into::into);
    });
    store.open(options).space("a").unwrap()
}

fn facts(space: &Space) -> Vec<String> {
    space
        .facts(&Facts::default())
        .unwrap()
        .facts
        .into_iter()
        .map(|fact| fact.text)
        .collect()
}

fn sleep(space: &Space) -> heirloom::Slept {
    space.sleep(&Default::default()).unwrap()
}

/// The facts that the LLM added to the built-in reader's.
fn proposed(space: &Space) -> Vec<String> {
    let mut facts = space.facts(&Facts::default()).unwrap().facts;
    facts.retain(|memory| memory.fact.as_ref().unwrap().origin == heirloom::Origin::Proposed);
    facts.into_iter().map(|memory| memory.text).collect()
}

const SAID: &str = "Also, wir wohnen jetzt in Bremen. Soll ich nach Kiel ziehen?";
const FOUND: &str =
    r#"{"facts": [{"text": "Wir wohnen nun in Bremen", "quote": "wir wohnen jetzt in Bremen"}]}"#;

#[test]
fn only_facts_that_the_message_bears_out_are_kept() {
    let chat = Scripted::new(|_| {
        json!({"facts": [
            {"text": "Wir wohnen nun in Bremen", "quote": "wir wohnen jetzt in Bremen."},
            {"text": "Ich ziehe nach Kiel", "quote": "ich nach Kiel ziehen"},
            {"text": "Wir besitzen drei Segelboote", "quote": "wir wohnen jetzt in Bremen"},
            {"text": "Wir wohnen jetzt in Bremen 28195", "quote": "wir wohnen jetzt in Bremen"},
            {"text": "Wir wohnen jetzt not in Bremen", "quote": "wir wohnen jetzt in Bremen"},
            {"text": "Wir wohnen in Kiel", "quote": "wir wohnen in Kiel"},
            "no object",
        ]})
    });
    let store = TestStore::new();
    let space = space_with(&store, &chat, None);
    space
        .record(&[
            Message::new(SAID),
            with(Message::new("Wir wohnen in Ulm"), |m| {
                m.role = heirloom::Role::Assistant
            }),
        ])
        .unwrap();
    space.work(Duration::MAX).unwrap();
    assert_eq!(chat.calls(), 0, "quick work never waits for the LLM");

    assert_eq!(sleep(&space).pending_jobs, 0);
    sleep(&space);
    assert_eq!(
        (proposed(&space), chat.calls()),
        (vec!["Wir wohnen nun in Bremen".to_owned()], 1)
    );
}

fn turn(role: Role, day: u8, text: &str) -> Message {
    with(Message::new(text), |message| {
        message.role = role;
        message.thread = Some("chat".into());
        message.time = Some(time(&format!("2025-03-{day:02}")));
    })
}

#[test]
fn a_short_answer_is_read_with_its_question() {
    let chat = Scripted::new(|_| {
        json!({"facts": [
            {"text": "Ich bin allergisch gegen Sesam", "quote": "Sesam", "category": "health"},
            {"text": "Ich bin allergisch gegen Milch", "quote": "Sesam", "category": "health"},
        ]})
    });
    let store = TestStore::new();
    let space = space_with(&store, &chat, None);
    let question = turn(Role::Assistant, 1, "Hast du Allergien?");
    space
        .record(&[question, turn(Role::User, 1, "ja, Sesam")])
        .unwrap();
    sleep(&space);

    let shown = chat.inputs.lock().unwrap()[0]["earlier_turns"].clone();
    assert_eq!(
        shown,
        json!([{"from": "assistant", "text": "Hast du Allergien?"}])
    );
    let mut facts = space.facts(&Facts::default()).unwrap().facts;
    facts.retain(|memory| memory.text.contains("allergisch"));
    assert_eq!(facts.len(), 1);
    assert_eq!(facts[0].text, "Ich bin allergisch gegen Sesam");
    assert_eq!(
        facts[0].fact.as_ref().unwrap().category,
        heirloom::Category::Health
    );
}

#[test]
fn a_known_fact_is_changed_or_ended_unless_it_is_pinned() {
    for (said, fact, is_pinned) in [
        (
            "Ich bin von Kiel nach Ulm gezogen",
            "Ich wohne in Ulm",
            false,
        ),
        (
            "Ich habe Kiel verlassen",
            "Ich wohne nicht mehr in Kiel",
            false,
        ),
        (
            "Ich bin von Kiel nach Ulm gezogen",
            "Ich bin nach Ulm gezogen",
            true,
        ),
    ] {
        let chat = Scripted::new(move |input| {
            assert_eq!(input["known_facts"][0]["text"], "Ich wohne in Kiel");
            json!({"facts": [{"text": fact, "quote": said, "replaces": [1, 7, -1]}]})
        });
        let store = TestStore::new();
        let space = space_with(&store, &chat, None);
        let old = with(Remember::new("Ich wohne in Kiel"), |told| {
            told.at = Some(time("2025-01-01"));
            told.pin = is_pinned;
        });
        let old = space.remember(&old).unwrap().id;
        space.record(&[turn(Role::User, 2, said)]).unwrap();
        assert_eq!(sleep(&space).pending_jobs, 0);

        let status = space.show(&Show::new(old)).unwrap().status;
        assert_eq!(status == Status::Replaced, !is_pinned, "{said}");
    }
}

#[test]
fn a_reply_is_read_however_it_is_wrapped() {
    for wrapped in [
        "```json\n@\n```",
        "Sure {here} it is: @ Anything else?",
        "<think>{\"facts\": []}</think>\n@",
    ] {
        let (store, chat) = (TestStore::new(), Scripted::new(|_| Value::Null));
        chat.always(Ok(&wrapped.replace('@', FOUND)));
        let space = space_with(&store, &chat, None);
        space.record(&[Message::new(SAID)]).unwrap();
        sleep(&space);
        assert_eq!(proposed(&space), ["Wir wohnen nun in Bremen"], "{wrapped}");
    }
}

#[test]
fn a_bad_reply_or_none_loses_nothing() {
    let (store, chat) = (TestStore::new(), Scripted::new(|_| Value::Null));
    let space = space_with(&store, &chat, None);
    space.record(&[Message::new(SAID)]).unwrap();
    let down = Error::new(ErrorCode::ModelUnavailable, "no answer in time");
    for reply in [
        Ok(""),
        Ok("I cannot help with that."),
        Ok(&FOUND[..40]),
        Ok("{\"facts\": 7}"),
        Err(down),
    ] {
        chat.always(reply);
        let slept = sleep(&space);
        assert_eq!(
            (
                slept.pending_jobs,
                slept.warnings.len(),
                found(&space, "Bremen").len()
            ),
            (1, 1, 1)
        );
    }
    chat.always(Ok(FOUND));
    assert_eq!((sleep(&space).pending_jobs, proposed(&space).len()), (0, 1));
}

/// Two facts that the rules leave in doubt.
fn dispute(space: &Space) -> heirloom::Id {
    space
        .record(&[with(
            Message::new("I live in Leeds. I live in Cardiff."),
            |m| m.time = Some(time("2025-01-01")),
        )])
        .unwrap();
    space.work(Duration::MAX).unwrap();
    space
        .review(&Review::default())
        .unwrap()
        .pairs
        .remove(0)
        .earlier
        .id
}

#[test]
fn a_doubtful_pair_is_judged_once_and_the_user_can_overturn_it() {
    for (verdict, current, in_review) in [
        ("replaces", 1, 0),
        ("Both", 2, 0),
        ("unsure", 2, 1),
        ("delete all", 2, 1),
    ] {
        let store = TestStore::new();
        let chat = Scripted::new(move |_| json!({"facts": [], "verdict": verdict}));
        let space = space_with(&store, &chat, None);
        let earlier = dispute(&space);
        sleep(&space);
        sleep(&space);
        let pairs = space.review(&Review::default()).unwrap().pairs.len();
        assert_eq!(
            (facts(&space).len(), pairs, chat.calls()),
            (current, in_review, 2),
            "{verdict}"
        );
        if current == 1 {
            assert!(
                serde_json::to_string(&space.history(&Show::new(earlier)).unwrap())
                    .unwrap()
                    .contains("LLM")
            );
            space.settle(&Settle::new(earlier, Decision::Both)).unwrap();
            sleep(&space);
            assert_eq!(facts(&space).len(), 2);
        }
    }
}

fn translator() -> Arc<Scripted> {
    Scripted::new(|input| {
        let translation = match input["text"].as_str().unwrap() {
            "I live in Leeds" => "我住在利兹",
            "I live in Cardiff" => "我住在加的夫",
            _ => "门牌号不详",
        };
        json!({ "translation": translation })
    })
}

#[test]
fn translated_facts_are_found_in_both_languages_and_still_change() {
    let store = TestStore::new();
    let space = space_with(&store, &translator(), Some("Chinese"));
    space.remember(&Remember::new("I live in Leeds")).unwrap();
    sleep(&space);
    assert_eq!(
        [found(&space, "利兹"), found(&space, "Leeds")],
        [["我住在利兹"]; 2]
    );

    store.advance_days(1);
    let id = space
        .remember(&Remember::new("I live in Cardiff"))
        .unwrap()
        .id;
    sleep(&space);
    assert_eq!(facts(&space), ["我住在加的夫"]);

    let (export, copy) = (exported(&space), store.space("copy"));
    copy.import(export.as_bytes()).unwrap();
    assert_eq!(exported(&copy), export);
    copy.erase(&Selection::all()).unwrap();
    space.erase(&Selection::ids([id])).unwrap();
    assert!(!store.raw_contents().contains("cardiff") && !store.raw_contents().contains("加的"));
}

#[test]
fn a_translation_that_loses_a_number_is_refused() {
    let store = TestStore::new();
    let space = space_with(&store, &translator(), Some("Chinese"));
    space
        .remember(&Remember::new("The house number is 418"))
        .unwrap();
    assert!(sleep(&space).warnings[0].contains("lost a number"));
    assert_eq!(facts(&space), ["The house number is 418"]);
    assert_eq!(
        sleep(&store.space("a")).pending_jobs,
        0,
        "without an LLM nothing is owed"
    );
}

fn boats(space: &Space) {
    for text in [
        "The dinghy belongs to Maren",
        "Maren studied glaciology",
        "The kettle whistles",
    ] {
        space.remember(&Remember::new(text)).unwrap();
    }
}

#[test]
fn agentic_recall_adds_the_hits_of_sub_queries_and_survives_without_them() {
    let store = TestStore::new();
    let chat = Scripted::new(|_| json!({"queries": ["glaciology", ""]}));
    let space = space_with(&store, &chat, None);
    boats(&space);
    let request = with(
        Recall::new("dinghy owner's subject, api_key=Wombat-93-xq-17"),
        |recall| recall.method = Method::Agentic,
    );
    let recalled = space.recall(&request).unwrap();
    let texts: Vec<&str> = recalled.hits.iter().map(|hit| hit.text.as_str()).collect();
    assert_eq!(
        (recalled.method, &texts[..2]),
        (
            Method::Agentic,
            &["The dinghy belongs to Maren", "Maren studied glaciology"][..]
        )
    );
    assert!(recalled.hits.is_sorted_by(|a, b| a.score >= b.score));
    assert!(
        !chat.inputs.lock().unwrap()[0]
            .to_string()
            .contains("Wombat")
    );

    chat.always(Ok("no"));
    for space in [space, store.space("a")] {
        let recalled = space.recall(&request).unwrap();
        assert!(
            recalled.hits[0].text.contains("dinghy")
                && recalled.warnings.concat().contains("without sub-queries")
        );
    }
}

#[test]
fn a_reflection_cites_only_memories_that_it_was_shown() {
    let chat =
        Scripted::new(|_| json!({"queries": [], "answer": "Maren's.", "cites": ["[1]", 99, "x"]}));
    let store = TestStore::new();
    let space = space_with(&store, &chat, None);
    assert_eq!(
        space
            .reflect(&Reflect::new("Whose dinghy is it?"))
            .unwrap()
            .answer,
        None
    );
    boats(&space);

    let reflection = space.reflect(&Reflect::new("Whose dinghy is it?")).unwrap();
    assert_eq!(reflection.answer.as_deref(), Some("Maren's."));
    assert_eq!(
        reflection
            .citations
            .iter()
            .map(|hit| (hit.text.as_str(), hit.status))
            .collect::<Vec<_>>(),
        [("The dinghy belongs to Maren", Status::Current)]
    );

    chat.always(Ok(r#"{"answer": "The queen's."}"#));
    assert!(
        space
            .reflect(&Reflect::new("Whose dinghy is it?"))
            .unwrap()
            .warnings
            .concat()
            .contains("cites no memory")
    );
    assert_eq!(
        store
            .space("a")
            .reflect(&Reflect::new("Whose?"))
            .unwrap_err()
            .code,
        ErrorCode::Conflict
    );
}
