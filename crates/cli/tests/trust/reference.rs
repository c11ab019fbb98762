//! Random operations, done to a store and to a model that is simple enough to be plainly right.

mod statements;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use heirloom::{
    Engine, ErrorCode, Id, Kind, List, Memory, Message, Method, Remember, Role, Selection, Space,
    Time,
};
use heirloom_testkit::{TestStore, exported, said, with};

use crate::sample::{hits, options};
use crate::setting;

const SPACES: [&str; 3] = ["ash", "birch", "cedar"];
const STEPS: usize = 80;

#[derive(Debug, Clone, PartialEq)]
struct Entry {
    /// It holds a word that no other text has.
    text: String,
    kind: Kind,
    said_at: Time,
    expires_at: Option<Time>,
    is_pinned: bool,
    is_forgotten: bool,
    /// It was replaced by a fact that has been erased.
    is_ended: bool,
}

impl Entry {
    fn new(text: String, kind: Kind, said_at: Time) -> Self {
        Self {
            text,
            kind,
            said_at,
            expires_at: None,
            is_pinned: false,
            is_forgotten: false,
            is_ended: false,
        }
    }

    fn of(memory: Memory) -> Self {
        let Memory {
            text,
            kind,
            time,
            expires_at,
            pinned,
            forgotten_at,
            fact,
            ..
        } = memory;
        Self {
            text,
            kind,
            said_at: time,
            expires_at,
            is_pinned: pinned,
            is_forgotten: forgotten_at.is_some(),
            is_ended: fact.is_some_and(|fact| fact.ended_at.is_some()),
        }
    }

    fn word(&self) -> &str {
        self.text
            .split(' ')
            .find(|word| word.starts_with("Zu"))
            .unwrap()
    }

    /// Of the facts that name a home, the last replaces the others.
    fn is_home(&self) -> bool {
        self.text.starts_with("I now live in")
    }
}

#[derive(Default, Clone)]
struct Model {
    entries: BTreeMap<Id, Entry>,
    erased: BTreeSet<Id>,
    /// These stay out under any id.
    erased_texts: BTreeSet<String>,
}

impl Model {
    fn is_visible(&self, entry: &Entry, now: Time) -> bool {
        let replaces = |other: &Entry| other.is_home() && other.said_at > entry.said_at;
        let is_replaced = entry.is_ended || entry.is_home() && self.entries.values().any(replaces);
        !entry.is_forgotten && !is_replaced && entry.expires_at.is_none_or(|end| end > now)
    }

    /// What an erased fact had replaced stays so.
    fn erase(&mut self, id: Id) {
        let gone = self.entries.remove(&id).unwrap();
        let last_home = self
            .entries
            .values_mut()
            .filter(|it| it.is_home())
            .max_by_key(|it| it.said_at);
        if let Some(last) = last_home.filter(|it| gone.is_home() && it.said_at < gone.said_at) {
            last.is_ended = true;
        }
        self.erased.insert(id);
        self.erased_texts.insert(gone.text);
    }

    /// What is here or was erased here stays so, and a tombstone removes nothing.
    fn take_in(&mut self, other: Self) {
        self.erased_texts.extend(other.erased_texts);
        for (id, entry) in other
            .entries
            .into_iter()
            .filter(|(id, _)| !self.erased.contains(id))
        {
            self.entries.entry(id).or_insert(entry);
        }
        self.erased.extend(
            other
                .erased
                .into_iter()
                .filter(|id| !self.entries.contains_key(id)),
        );
    }
}

struct Run {
    engine: Engine,
    store: TestStore,
    rng: Rng,
    spaces: BTreeMap<&'static str, Model>,
    /// All that were ever recorded, to be sent again.
    messages: Vec<(Id, Message)>,
    words: Vec<String>,
    seed: u64,
    log: Vec<String>,
}

impl Drop for Run {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!(
                "HEIRLOOM_TEST_SEED={} fails after:\n{}",
                self.seed,
                self.log.join("\n")
            );
        }
    }
}

impl Run {
    fn new(seed: u64) -> Self {
        let (store, rng) = (TestStore::new(), Rng::with_seed(seed));
        let engine = store.open(options(&store));
        Self {
            engine,
            store,
            rng,
            spaces: BTreeMap::new(),
            messages: vec![],
            words: vec![],
            seed,
            log: vec![],
        }
    }

    fn step(&mut self) {
        self.store.advance_seconds(1);
        let (at, offset) = (self.rng.usize(..3), self.rng.usize(1..3));
        let (name, other) = (SPACES[at], SPACES[(at + offset) % 3]);
        let space = self.engine.space(name).unwrap();
        let operations = "record record record resend resend remember remember remember move move move forget forget \
            forget restore restore restore erase erase pin unpin wait wait sleep sleep import import reorganise reopen";
        let mut operation = self
            .rng
            .choice(Vec::from_iter(operations.split(' ')))
            .unwrap();
        if operation == "reorganise" {
            operation = self
                .rng
                .choice(["rename", "merge", "merge", "repair", "drop"])
                .unwrap();
        }
        self.log.push(format!("{operation} {name} (or to {other})"));
        match operation {
            "record" | "resend" => self.record(name, &space, operation == "resend"),
            "remember" | "move" => self.remember(name, &space, operation == "move"),
            "wait" => self.store.advance_seconds(self.rng.i64(..).rem_euclid(600)),
            "sleep" => assert_eq!(space.sleep(&Default::default()).unwrap().pending_jobs, 0),
            "import" => self.import(name, &space, other),
            "rename" => self.rename(name, &space, other),
            "merge" => self.merge(name, &space, other),
            "reopen" => self.engine = self.store.open(options(&self.store)),
            "repair" => drop(Engine::repair(self.store.location(), options(&self.store)).unwrap()),
            "drop" => {
                let held = self
                    .spaces
                    .remove(name)
                    .map_or(0, |model| model.entries.len());
                assert_eq!(space.erase(&Selection::all()).unwrap().erased, held as u64);
            }
            change => self.change(name, &space, change),
        }
    }

    fn new_entry(&mut self, kind: Kind, text: &str) -> Entry {
        let word = unique_word(self.words.len());
        self.words.push(format!("zu{word}k"));
        let (text, said_at) = (text.replace('_', &format!("Zu{word}k")), self.engine.now());
        self.log.push(format!("  {text}"));
        Entry::new(text, kind, said_at)
    }

    fn record(&mut self, name: &'static str, space: &Space, is_again: bool) {
        let earlier = self.rng.choice(&self.messages).cloned();
        let (known, message) = match earlier {
            Some((id, message)) if is_again => (Some(id), message),
            _ => {
                let Entry { text, said_at, .. } = self.new_entry(Kind::Episode, "Is _ ready?");
                let message = said(
                    &format!("thread{}", self.rng.u8(..2)),
                    &self.messages.len().to_string(),
                    &text,
                );
                let role = self.rng.choice([Role::User, Role::Assistant]).unwrap();
                (
                    None,
                    with(message, |message| {
                        (message.time, message.role) = (Some(said_at), role)
                    }),
                )
            }
        };
        let recorded = space.record(std::slice::from_ref(&message)).unwrap();
        let model = self.spaces.entry(name).or_default();
        let id = known.or(recorded.ids[0]).unwrap();
        let is_here = model.entries.contains_key(&id);
        let is_erased = !is_here && model.erased_texts.contains(&message.text);
        let expected = [!is_erased && !is_here, is_here, is_erased].map(u64::from);
        assert_eq!(
            [recorded.stored, recorded.duplicates, recorded.skipped],
            expected,
            "{}",
            message.text
        );
        if !is_erased && !is_here {
            let (text, kind, said_at) =
                (message.text.clone(), Kind::Episode, message.time.unwrap());
            model.entries.insert(id, Entry::new(text, kind, said_at));
        }
        self.messages
            .extend(known.is_none().then_some((id, message)));
    }

    fn remember(&mut self, name: &'static str, space: &Space, is_home: bool) {
        let is_working = !is_home && self.rng.bool();
        let kind = if is_working {
            Kind::Working
        } else {
            Kind::Fact
        };
        let mut entry = self.new_entry(kind, if is_home { "I now live in _" } else { "_" });
        let ttl = (is_working || !is_home && self.rng.bool()).then(|| self.rng.i64(1..600));
        entry.expires_at = ttl.map(|ttl| entry.said_at.plus_seconds(ttl));
        entry.is_pinned = self.rng.u8(..4) == 0;
        let request = with(Remember::new(&entry.text), |request| {
            (request.ttl_seconds, request.pin) = (ttl.map(|ttl| ttl as u64), entry.is_pinned);
            (request.working, request.thread) = (is_working, is_working.then(|| "thread0".into()));
        });
        let id = space.remember(&request).unwrap().id;
        assert_eq!(
            self.spaces
                .entry(name)
                .or_default()
                .entries
                .insert(id, entry),
            None
        );
    }

    fn change(&mut self, name: &str, space: &Space, change: &str) {
        let Some(model) = self.spaces.get_mut(name) else {
            return;
        };
        let Some((&id, entry)) = self.rng.choice(&mut model.entries) else {
            return;
        };
        let (selection, before, now) = (Selection::ids([id]), entry.clone(), self.engine.now());
        self.log.push(format!("  {}", entry.text));
        let changed = match change {
            "forget" => space
                .forget(&selection)
                .inspect(|_| entry.is_forgotten = true),
            "pin" => space.pin(&selection).inspect(|_| entry.is_pinned = true),
            "unpin" => space.unpin(&selection).inspect(|_| entry.is_pinned = false),
            "restore" => {
                entry.is_forgotten = false;
                entry.expires_at = entry.expires_at.filter(|end| *end > now);
                space.restore(&selection)
            }
            _ => {
                assert_eq!(space.erase(&selection).unwrap().erased, 1);
                model.erase(id);
                return;
            }
        };
        assert_eq!(
            changed.unwrap().ids,
            Vec::from_iter((*entry != before).then_some(id))
        );
    }

    fn import(&mut self, name: &str, space: &Space, to: &'static str) {
        let Some(mut model) = self.spaces.get(name).cloned() else {
            return;
        };
        let imported = self
            .engine
            .space(to)
            .unwrap()
            .import(exported(space).as_bytes())
            .unwrap();
        let target = self.spaces.entry(to).or_default();
        let before = target.entries.len();
        model
            .entries
            .retain(|_, entry| !target.erased_texts.contains(&entry.text));
        target.take_in(model);
        assert_eq!(
            (imported.stored, imported.broken),
            ((target.entries.len() - before) as u64, 0)
        );
    }

    fn rename(&mut self, name: &str, space: &Space, to: &'static str) {
        let refusal = match (self.spaces.contains_key(name), self.spaces.contains_key(to)) {
            (false, _) => Some(ErrorCode::NotFound),
            (true, is_taken) => is_taken.then_some(ErrorCode::Conflict),
        };
        assert_eq!(space.rename(to).err().map(|error| error.code), refusal);
        if refusal.is_none() {
            let model = self.spaces.remove(name).unwrap();
            self.spaces.insert(to, model);
        }
    }

    fn merge(&mut self, name: &str, space: &Space, to: &'static str) {
        let Some(mut model) = self.spaces.get(name).cloned() else {
            return;
        };
        let target = self.spaces.entry(to).or_default();
        // What the target has erased comes in under a new id. A fact could then meet its twin, which is not modelled.
        let renamed: Vec<Entry> = model
            .entries
            .extract_if(.., |id, _| target.erased.contains(id))
            .map(|(_, it)| it)
            .collect();
        if renamed.iter().any(|entry| entry.kind != Kind::Episode) {
            return;
        }
        space.merge_into(to).unwrap();
        target.take_in(model);
        let mut stored = listed(&self.engine.space(to).unwrap(), true);
        stored.retain(|id, _| !target.entries.contains_key(id));
        for entry in renamed {
            let (id, _) = stored
                .extract_if(.., |_, stored| *stored == entry)
                .next()
                .expect("a merge loses nothing");
            target.entries.insert(id, entry);
        }
        self.spaces.remove(name);
    }

    fn compare(&mut self) {
        let spaces = self
            .engine
            .spaces()
            .unwrap()
            .into_iter()
            .map(|space| (space.name, space.memories));
        let expected = self
            .spaces
            .iter()
            .map(|(name, model)| (name.to_string(), model.entries.len() as u64));
        assert_eq!(Vec::from_iter(spaces), Vec::from_iter(expected));
        for (name, model) in &self.spaces {
            let (space, now) = (self.engine.space(name).unwrap(), self.engine.now());
            assert_eq!(listed(&space, true), model.entries, "all of {name}");
            let visible = with(model.entries.clone(), |all| {
                all.retain(|_, entry| model.is_visible(entry, now))
            });
            assert_eq!(listed(&space, false), visible, "what is visible in {name}");
            assert_eq!(space.stats().unwrap().total, visible.len() as u64);

            let word = self.rng.choice(&self.words).unwrap();
            let holders = visible
                .values()
                .filter(|entry| entry.word().eq_ignore_ascii_case(word));
            // Recall also gives a message's neighbours.
            let found = hits(&space, Method::Keyword, word);
            assert!(
                found
                    .iter()
                    .all(|text| visible.values().any(|entry| entry.text == *text)),
                "{found:?} in {name}"
            );
            assert!(
                holders.into_iter().all(|entry| found.contains(&entry.text)),
                "{word} in {name}: {found:?}"
            );
        }
    }

    /// A word is in the store's bytes just as long as some space holds it.
    fn compare_bytes(&self) {
        let bytes = self.store.raw_contents();
        for word in &self.words {
            let mut entries = self
                .spaces
                .values()
                .flat_map(|model| model.entries.values());
            assert_eq!(
                bytes.contains(word),
                entries.any(|entry| entry.word().eq_ignore_ascii_case(word)),
                "{word}"
            );
        }
    }
}

/// Made of letters that no stemmer takes off, and of one length, so that none is part of another.
fn unique_word(number: usize) -> String {
    let digits = format!("{number:03}").into_bytes().into_iter();
    digits
        .flat_map(|digit| [b"bdfgkmpvxz"[usize::from(digit - b'0')] as char, 'o'])
        .collect()
}

fn listed(space: &Space, all: bool) -> BTreeMap<Id, Entry> {
    let page = space
        .list(&with(List::default(), |list| {
            (list.all, list.limit) = (all, 1000)
        }))
        .unwrap();
    page.memories
        .into_iter()
        .map(|memory| (memory.id, Entry::of(memory)))
        .collect()
}

#[test]
fn random_operations_agree_with_the_model() {
    let (first, sequences) = (setting("SEED", 1), setting("SEQUENCES", 2));
    for seed in first..first + sequences {
        let mut run = Run::new(seed);
        for _ in 0..STEPS {
            run.step();
            run.compare();
        }
        run.compare_bytes();
    }
    println!("{sequences} sequences of {STEPS} operations agree");
}
