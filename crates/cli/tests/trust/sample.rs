//! A store that has some of everything, and all that can be read of one.

use std::sync::Arc;

use heirloom::{
    Access, Decision, EmbedError, Embedder, Embedding, Engine, MergeEntities, Message, Method,
    NewToken, NotebookMode, Purpose, Recall, Relate, Remember, Role, Selection, Settle, Show,
    Space, Supersede, Token,
};
use heirloom_testkit::{TestStore, exported, said, time, with};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Gives the same vectors, for texts and for words, with every compiler. Fixtures hold them.
pub struct Hashed;

impl Embedder for Hashed {
    fn id(&self) -> &str {
        "hashed"
    }

    fn embed(&self, texts: &[&str], _purpose: Purpose) -> Result<Vec<Embedding>, EmbedError> {
        let embed = |text: &&str| {
            let mut embedding = Embedding::new(vec![0.0; 64]);
            for word in text
                .split(|char: char| !char.is_alphanumeric())
                .filter(|word| !word.is_empty())
            {
                let hash = Sha256::digest(word.to_lowercase());
                let vector: Vec<f32> = hash
                    .iter()
                    .chain(&Sha256::digest(hash))
                    .map(|x| f32::from(*x) - 127.5)
                    .collect();
                embedding
                    .vector
                    .iter_mut()
                    .zip(&vector)
                    .for_each(|(sum, x)| *sum += x);
                let start = word.as_ptr().addr() - text.as_ptr().addr();
                embedding
                    .tokens
                    .push(Token::new(start..start + word.len(), true, vector));
            }
            embedding
        };
        Ok(texts.iter().map(embed).collect())
    }
}

pub fn options(store: &TestStore) -> heirloom::Options {
    with(store.options(), |options| {
        options.embedder = Some(Arc::new(Hashed))
    })
}

pub const PENDING: &str = "I work at Ferrovia.";

/// Puts rows in every table. Only [`PENDING`], in the space `büro`, has its jobs left.
pub fn fill(engine: &Engine) {
    let home = engine.space("home").unwrap();
    let ids = home.record(&conversation()).unwrap().ids;
    home.record(&[with(conversation().remove(0), |twin| {
        (twin.id, twin.source) = (Some("x".into()), Some("hook".into()))
    })])
    .unwrap();
    home.sleep(&Default::default()).unwrap();
    home.erase(&Selection::ids(ids[3])).unwrap();
    home.forget(&Selection::ids(ids[4])).unwrap();
    decide(&home);

    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("notes")).unwrap();
    std::fs::write(
        folder.path().join("notes/glaze.md"),
        "# Glaze\n\nCeladon wants a reducing flame.\n",
    )
    .unwrap();
    home.index_folder(&folder.path().join("notes"), |_, _| {})
        .unwrap();
    home.init_notebook(
        &folder.path().join("notebook"),
        NotebookMode::Personal,
        None,
    )
    .unwrap();
    home.sleep(&Default::default()).unwrap();
    home.recall(&Recall::new("thermocouple")).unwrap();

    // A fact moves to another space, and words are erased from a turn that has no reply yet.
    let office = engine.space("büro").unwrap();
    let turn = office
        .record_turn(&[said(
            "desk",
            "1",
            "I am allergic to soot. Where is Ulverby?",
        )])
        .unwrap();
    office.sleep(&Default::default()).unwrap();
    assert_eq!(
        office.move_personal_facts("home").unwrap().ids.len(),
        turn.len()
    );
    office.erase(&Selection::about("Ulverby")).unwrap();
    home.sleep(&Default::default()).unwrap();
    office.sleep(&Default::default()).unwrap();

    engine
        .create_token(&NewToken::new("ines", Access::Write, ["home"]))
        .unwrap();
    let lost = engine
        .create_token(&NewToken::for_all_spaces("bram", Access::Admin))
        .unwrap();
    engine.revoke_token(&lost.info.id).unwrap();
    engine
        .space("büro")
        .unwrap()
        .acting_as("bram")
        .unwrap()
        .record(&[said("t", "1", PENDING)])
        .unwrap();
}

fn conversation() -> Vec<Message> {
    let long =
        "The kiln log lists every firing of the year. ".repeat(40) + "It ends with the raku.";
    let texts = [
        "I live in Ghent.",
        "I moved to Porto.",
        "The thermocouple reads 'low' \\ by 20°.",
        "The safe is behind the Vexmoor print.",
        "Is the ferry late?",
        "我把护照放在抽屉里",
        &long,
    ];
    let message = |(n, text): (usize, &&str)| {
        with(said("studio", &n.to_string(), text), |message| {
            message.time = Some(time(&format!("2026-02-0{}T09:30:00+01:00", n + 1)));
            (message.speaker, message.agent) = (Some("Ines".into()), Some("potter".into()));
            (message.tags, message.role) = (
                vec![format!("day{}", n % 2)],
                if n == 2 { Role::Tool } else { Role::User },
            );
            message.metadata.insert("n".into(), json!([n, null]));
        })
    };
    texts.iter().enumerate().map(message).collect()
}

/// Decisions that no rule would make again.
fn decide(home: &Space) {
    let tell = |text: &str, day: u8| {
        let at = time(&format!("2026-02-{day}T10:00:00Z"));
        home.remember(&with(Remember::new(text), |told| {
            (told.at, told.speaker) = (Some(at), Some("Bram".into()))
        }))
        .unwrap()
    };
    let (first, second) = (tell("I live in Leiden", 10), tell("I live in Tartu", 11));
    assert_eq!(second.replaced, [first.id]);
    home.settle(&with(Settle::new(second.id, Decision::Both), |settle| {
        settle.other = Some(first.id.to_string())
    }))
    .unwrap();
    home.supersede(&Supersede::new(
        tell("The van is teal", 12).id,
        "Deliveries go by bicycle",
    ))
    .unwrap();
    home.pin(&Selection::ids([
        tell("Always answer in metric units", 13).id
    ]))
    .unwrap();
    tell("Always answer in metric units", 14);
    home.relate(&Relate::new("Odile", "owns", "Kiln Works"))
        .unwrap();
    home.relate(&Relate::new("Odile Marsh", "knows", "Anouk"))
        .unwrap();
    home.merge_entities(&MergeEntities::new("Odile", "Odile Marsh"))
        .unwrap();
    tell("The blue apron was a present for Anouk", 15);
    home.remember(&with(Remember::new("Draft three is open"), |item| {
        (item.working, item.thread) = (true, Some("studio".into()));
    }))
    .unwrap();
}

/// What was stored and decided, which no version may read differently.
pub fn contents(engine: &Engine) -> Value {
    let space = |name: &str| {
        let space = engine.space(name).unwrap();
        let lines: Vec<Value> = exported(&space)
            .lines()
            .map(|line| {
                let mut line: Value = serde_json::from_str(line).unwrap();
                line.as_object_mut().unwrap().remove("export");
                line
            })
            .collect();
        json!({ "export": lines, "graph": space.graph(&Default::default()).unwrap() })
    };
    let spaces: Vec<Value> = engine
        .spaces()
        .unwrap()
        .iter()
        .map(|it| json!([it, space(&it.name)]))
        .collect();
    json!({ "spaces": spaces, "tokens": engine.tokens().unwrap() })
}

pub fn hits(space: &Space, method: Method, query: &str) -> Vec<String> {
    let request = with(Recall::new(query), |recall| {
        (recall.method, recall.peek) = (method, true)
    });
    space
        .recall(&request)
        .unwrap()
        .hits
        .into_iter()
        .map(|hit| hit.text)
        .collect()
}

/// Asks for something that each derived table gives.
pub fn assert_answers(engine: &Engine) {
    assert_eq!(engine.check_integrity().unwrap(), [""; 0]);
    let home = engine.space("home").unwrap();
    for (query, part) in [
        ("thermocouple", "20°"),
        ("护照", "抽屉"),
        ("raku", "raku"),
        ("celadon", "reducing"),
    ] {
        assert!(
            hits(&home, Method::Keyword, query)[0].contains(part),
            "{query}"
        );
    }
    assert!(hits(&home, Method::Vector, "deliveries go by bicycle")[0].contains("bicycle"));
    assert_eq!(hits(&home, Method::Keyword, "Vexmoor ferry teal"), [""; 0]);

    let tagged = with(heirloom::List::default(), |list| {
        (list.filter.tags, list.filter.kinds) =
            (vec!["day1".into()], vec![heirloom::Kind::Episode]);
    });
    assert_eq!(home.list(&tagged).unwrap().memories.len(), 2);
    let facts = home.facts(&Default::default()).unwrap().facts;
    let fact = |part: &str| facts.iter().find(|fact| fact.text.contains(part));
    assert!(
        fact("Leiden").and(fact("Tartu")).is_some()
            && fact("Ghent").is_none()
            && fact("metric").unwrap().pinned
    );
    assert_eq!(
        home.history(&Show::new(fact("Porto").unwrap().id))
            .unwrap()
            .versions
            .len(),
        2
    );
    let profile = with(heirloom::Profile::default(), |profile| {
        profile.speaker = Some("Ines".into())
    });
    assert!(home.profile(&profile).unwrap().text.contains("Porto"));
    assert_eq!(home.notebooks().unwrap().len(), 1);
}

/// What is stored still guards against repeats, and bears on what is new.
pub fn assert_takes_writes(engine: &Engine) {
    let (home, office) = (engine.space("home").unwrap(), engine.space("büro").unwrap());
    let again = home.record(&conversation()).unwrap();
    assert_eq!((again.stored, again.skipped), (0, 1));
    let moved = with(Remember::new("I live in Oslo"), |told| {
        told.speaker = Some("Ines".into())
    });
    assert_eq!(home.remember(&moved).unwrap().replaced.len(), 1);
    assert_eq!(office.sleep(&Default::default()).unwrap().pending_jobs, 0);
    assert_eq!(office.facts(&Default::default()).unwrap().facts.len(), 1);
    assert!(
        home.erase(&Selection::about("thermocouple"))
            .unwrap()
            .erased
            > 0
    );
    assert_eq!(hits(&home, Method::Keyword, "thermocouple"), [""; 0]);
}

/// The names of a file's tables, or of the things of another type in it.
pub fn names(file: &rusqlite::Connection, kind: &str) -> Vec<String> {
    let sql =
        "SELECT name FROM sqlite_schema WHERE type = ? AND name NOT LIKE 'sqlite%' ORDER BY name";
    let mut query = file.prepare(sql).unwrap();
    query
        .query_map([kind], |row| row.get(0))
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

pub fn rows(file: &rusqlite::Connection, table: &str) -> i64 {
    file.query_row(&format!("SELECT COUNT(*) FROM {table}"), [], |row| {
        row.get(0)
    })
    .unwrap()
}
