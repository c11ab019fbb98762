//! Random turns through the hooks, in a project and the personal space, and a model that knows only statements.

use std::path::PathBuf;

use fastrand::Rng;
use heirloom::{Context, Engine, List, Memory, Recall, Space};
use heirloom_testkit::with;

use crate::host::{self, Chat, all_bytes, folder, json_in};
use crate::setting;
use crate::support::User;

const STEPS: usize = 25;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Topic {
    /// Personal, and each replaces the last.
    Home,
    /// Personal, and all hold.
    Allergy,
    /// The project's, and each replaces the last.
    BatchSize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    Forgotten,
    Erased,
}

#[derive(Debug)]
struct Statement {
    topic: Topic,
    /// No other text has it.
    word: String,
    /// The word of the chore that was asked for in the same message. Nothing ever selects it.
    chore: String,
    fate: Fate,
    is_replaced: bool,
    /// The space and the id of its fact. The reader may miss a statement that has a made-up word.
    fact: Option<(String, String)>,
}

impl Statement {
    fn said(&self) -> String {
        match self.topic {
            Topic::Home => format!("I now live in {}.", self.word),
            Topic::Allergy => format!("I have a severe allergy to {}.", self.word),
            Topic::BatchSize => format!("The batch size is {}.", self.word),
        }
    }

    fn echo(&self) -> String {
        format!(
            "Right, {}",
            self.said()
                .replace("I have", "you have")
                .replace("I now", "you")
                .replace("The", "the")
        )
    }
}

struct Run {
    user: User,
    project: PathBuf,
    rng: Rng,
    statements: Vec<Statement>,
    transcripts: Vec<PathBuf>,
    log: Vec<String>,
}

impl Drop for Run {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.log.join("\n"));
        }
    }
}

impl Run {
    fn new(seed: u64) -> Self {
        let user = host::user();
        Self {
            project: folder(&user, "mill"),
            user,
            rng: Rng::with_seed(seed),
            statements: Vec::new(),
            transcripts: Vec::new(),
            log: vec![format!("HEIRLOOM_TEST_SEED={seed} fails after:")],
        }
    }

    fn step(&mut self) {
        let kept = self
            .statements
            .iter()
            .enumerate()
            .filter(|(_, it)| it.fate != Fate::Erased);
        let chosen = self.rng.choice(Vec::from_iter(kept.map(|(at, _)| at)));
        match (self.rng.u8(..12), chosen) {
            (0..=3, _) | (_, None) => self.state(),
            (4, Some(at)) if self.statements[at].fact.is_some() => self.repeat(at),
            (5 | 6, Some(at)) => self.change(at, "forget", Fate::Forgotten),
            (7 | 8, Some(at)) => self.change(at, "restore", Fate::Kept),
            (9 | 10, Some(at)) => self.change(at, "erase", Fate::Erased),
            _ => self.import_fork(),
        }
    }

    fn turn(&mut self, prompt: &str, reply: &str) {
        self.log.push(format!("{prompt} / {reply}"));
        let mut chat = Chat::new(&self.user, &self.project);
        chat.turn(prompt, reply);
        self.transcripts.push(chat.transcript);
    }

    fn state(&mut self) {
        let topic = self
            .rng
            .choice([Topic::Home, Topic::Allergy, Topic::BatchSize])
            .unwrap();
        let number = self.statements.len();
        let name = super::unique_word(number);
        let word = match topic {
            Topic::BatchSize => format!("907{number:02}43"),
            _ => format!("Zu{name}k"),
        };
        let mut new = Statement {
            topic,
            word,
            chore: format!("xa{name}k"),
            fate: Fate::Kept,
            is_replaced: false,
            fact: None,
        };
        let prompt = format!("{} Could you sweep the {} yard?", new.said(), new.chore);
        self.turn(
            &prompt,
            &format!("{} The {} yard is swept.", new.echo(), new.chore),
        );
        let is_its_fact =
            |memory: &Memory| memory.fact.is_some() && memory.text.contains(&new.word);
        new.fact = self.spaces().iter().find_map(|space| {
            let fact = listed(space, true).into_iter().find(is_its_fact)?;
            Some((space.name().to_owned(), fact.id.to_string()))
        });
        if new.fact.is_some() && topic != Topic::Allergy {
            for earlier in self.statements.iter_mut().filter(|it| it.topic == topic) {
                earlier.is_replaced = earlier.fact.is_some();
            }
        }
        self.statements.push(new);
    }

    /// The assistant says it again in another conversation.
    fn repeat(&mut self, at: usize) {
        self.turn("What did I tell you before?", &self.statements[at].echo());
    }

    fn change(&mut self, at: usize, verb: &str, fate: Fate) {
        if fate == Fate::Erased && self.rng.u8(..3) == 0 {
            return self.erase_during_a_turn(at);
        }
        let statement = &self.statements[at];
        let mut args = match (self.rng.u8(..3), &statement.fact) {
            (0, Some((space, id))) => vec![verb, "--space", space, id],
            (1, Some((space, _))) => vec![verb, "--space", space, "--about", &statement.word],
            _ => vec![verb, "--project", "--about", &statement.word],
        };
        if fate == Fate::Erased {
            args.push("--yes");
        }
        self.log.push(format!("{args:?} of {}", statement.word));
        json_in(&self.user, &self.project, &args);
        self.statements[at].fate = fate;
    }

    /// A program erases it through the library while a prompt that names it waits in the queue.
    fn erase_during_a_turn(&mut self, at: usize) {
        let word = self.statements[at].word.clone();
        self.log.push(format!("erase {word} during a turn"));
        let mut chat = Chat::new(&self.user, &self.project);
        chat.ask(&format!("Did I mention {word}? Lock the gate."));
        let [_, project] = self.spaces();
        project.erase(&heirloom::Selection::about(&word)).unwrap();
        chat.answer(&format!("Yes, {word}. The gate is locked."));
        self.statements[at].fate = Fate::Erased;
    }

    /// Imports a copy of a conversation that has lost a statement to erasure, under another session's id.
    fn import_fork(&mut self) {
        let erased = self.statements.iter().filter(|it| it.fate == Fate::Erased);
        let Some(statement) = self.rng.choice(Vec::from_iter(erased)) else {
            return;
        };
        let mut transcripts = self
            .transcripts
            .iter()
            .map(|file| std::fs::read_to_string(file).unwrap());
        let rows = transcripts
            .find(|rows| rows.contains(&statement.chore))
            .unwrap();
        let fork = format!("fork-{}", self.log.len());
        let file = self.user.file(
            &format!(".claude/projects/any/{fork}.jsonl"),
            rows.replace("id-", &fork),
        );
        self.log
            .push(format!("import a fork of {}", statement.word));
        json_in(
            &self.user,
            &self.project,
            &["import", file.to_str().unwrap()],
        );
    }

    fn spaces(&self) -> [Space; 2] {
        let engine = Engine::open(self.user.store.location(), Default::default()).unwrap();
        let project = engine
            .spaces()
            .unwrap()
            .into_iter()
            .find(|it| it.name != "default")
            .unwrap();
        ["default", &project.name].map(|name| engine.space(name).unwrap())
    }

    fn compare(&self) {
        let spaces = self.spaces();
        let mut standing = vec![Chat::new(&self.user, &self.project).start("startup")];
        for space in &spaces {
            standing.push(space.profile(&Default::default()).unwrap().text);
            standing.extend(
                listed(space, false)
                    .into_iter()
                    .filter(Memory::is_digest)
                    .map(|it| it.text),
            );
        }
        let messages = listed(&spaces[1], false)
            .into_iter()
            .filter(|it| it.kind == heirloom::Kind::Episode);
        let messages = Vec::from_iter(messages.map(|it| it.text)).join("\n");
        let facts = spaces
            .iter()
            .flat_map(|space| space.facts(&Default::default()).unwrap().facts);
        let facts = Vec::from_iter(facts.map(|it| it.text)).join("\n");
        let bytes = all_bytes(&self.user);
        for statement @ Statement {
            word,
            fate,
            is_replaced,
            chore,
            ..
        } in &self.statements
        {
            let query = format!("{} {chore}", statement.said());
            let found = spaces
                .iter()
                .flat_map(|space| [given(space, &query), given(space, word)])
                .flatten();
            let given = Vec::from_iter(standing.iter().cloned().chain(found)).join("\n");
            let mut lines = given.lines().filter(|line| line.contains(word));
            match (fate, is_replaced) {
                (Fate::Kept, false) => assert!(
                    lines.any(|line| !line.contains("replaced")),
                    "{word} in {given}"
                ),
                (Fate::Kept, true) => {
                    assert_eq!(lines.find(|line| !line.contains("replaced")), None)
                }
                _ => assert_eq!(lines.next(), None),
            }
            assert_eq!(
                facts.contains(word),
                *fate == Fate::Kept && !is_replaced && statement.fact.is_some(),
                "{word} in {facts}"
            );
            assert_eq!(
                messages.contains(&statement.said()),
                *fate == Fate::Kept,
                "{word} in {messages}"
            );
            assert_eq!(
                bytes.contains(&word.to_lowercase()),
                *fate != Fate::Erased,
                "the bytes of {word}"
            );
            for rest in [
                format!("sweep the {chore} yard?"),
                format!("The {chore} yard is swept."),
            ] {
                assert!(messages.contains(&rest), "{rest} in {messages}");
            }
        }
    }
}

fn listed(space: &Space, all: bool) -> Vec<Memory> {
    let request = with(List::default(), |list| {
        list.all = all;
        list.limit = 1000;
    });
    space.list(&request).unwrap().memories
}

/// The block and the hits for a query, each hit with its status.
fn given(space: &Space, query: &str) -> Vec<String> {
    let hits = space
        .recall(&with(Recall::new(query), |recall| recall.peek = true))
        .unwrap()
        .hits;
    let block = space
        .context(&with(Context::new(query), |context| context.peek = true))
        .unwrap();
    hits.iter()
        .map(|hit| format!("({}) {}", hit.status, hit.text))
        .chain([block.text])
        .collect()
}

#[test]
fn every_form_of_a_statement_shares_its_fate_and_nothing_else_does() {
    let (first, sequences) = (setting("SEED", 1), setting("SEQUENCES", 3));
    let mut homes = std::collections::BTreeSet::new();
    for seed in first..first + sequences {
        let mut run = Run::new(seed);
        for _ in 0..STEPS {
            run.step();
            run.compare();
        }
        let facts = run.statements.iter().filter_map(|it| it.fact.as_ref());
        homes.extend(facts.map(|(space, _)| space == "default"));
    }
    assert_eq!(homes.len(), 2, "both spaces got facts");
}
