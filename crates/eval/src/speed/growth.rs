//! Every operation at a usual size and at ten times that, on spaces that are shaped to make them costly.
//!
//! It uses no model and no data set. An operation may take time in proportion to its space, and no more.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Instant;

use heirloom::operations::{self, Operation, Visitor};
use heirloom::{Engine, Facts, Message, Options, Role, Space, Time};
use serde_json::{Value, json};

use crate::Result;

const FACTOR: usize = 10;
/// Twice what proportion allows, for logarithms and noise.
const MOST_GROWTH: f64 = 20.0;
/// Under so many milliseconds at the larger size, a ratio is noise.
const LEAST_JUDGED: f64 = 50.0;
const FIRST_SECOND: i64 = 1_600_000_000;

/// The text of each message of a space, by its number.
type Shape = fn(usize) -> String;

const SHAPES: [(&str, Shape); 5] = [
    ("colleagues", |number| {
        format!("{} works at Norvale.", name(number))
    }),
    ("changes", |number| {
        format!("The Norvale batch size is {}.", 1_000 + number)
    }),
    ("doubts", |number| {
        format!("I live in {}. Is Norvale far?", name(number))
    }),
    ("repeats", |_| "I work at Norvale.".to_owned()),
    ("questions", |number| {
        format!("Has {} called Norvale?", name(number))
    }),
];

/// Calls an operation by its path. It does nothing if the path is another's.
struct Call<'a> {
    space: &'a Space,
    path: &'a str,
    request: &'a Value,
    outcome: Result<()>,
}

impl Visitor for Call<'_> {
    fn visit<O: Operation>(&mut self) {
        if O::PATH == self.path {
            self.outcome = run_as::<O>(self.space, self.request);
        }
    }
}

fn run_as<O: Operation>(space: &Space, request: &Value) -> Result<()> {
    O::run(space, &serde_json::from_value(request.clone())?)?;
    Ok(())
}

struct Paths(Vec<&'static str>);

impl Visitor for Paths {
    fn visit<O: Operation>(&mut self) {
        self.0.push(O::PATH);
    }
}

/// Milliseconds by step, or why the step failed.
type Costs = BTreeMap<String, std::result::Result<f64, String>>;

/// Fails if any cost grows out of proportion.
pub fn run(size: usize) -> Result<()> {
    println!(
        "{:36}{size:>10}{:>10}  growth",
        "milliseconds at",
        size * FACTOR
    );
    let mut runaways = Vec::new();
    for (label, shape) in SHAPES {
        let small = measure(shape, size)?;
        for (step, large) in measure(shape, size * FACTOR)? {
            let step_name = format!("{label}: {step}");
            match (&small[&step], &large) {
                (Ok(small), Ok(large)) => {
                    println!(
                        "{step_name:36}{small:>10.1}{large:>10.1}{:>8.1}",
                        large / small
                    );
                    if *large >= LEAST_JUDGED && large / small > MOST_GROWTH {
                        runaways.push(step_name);
                    }
                }
                (Err(cause), _) | (_, Err(cause)) => println!("{step_name:36}not run: {cause}"),
            }
        }
    }
    if runaways.is_empty() {
        return Ok(());
    }
    Err(format!(
        "these grew more than {MOST_GROWTH} times: {}",
        runaways.join(", ")
    )
    .into())
}

fn measure(shape: Shape, size: usize) -> Result<Costs> {
    let folder = tempfile::tempdir()?;
    let engine = Engine::open(folder.path().join("memory.db"), Options::default())?;
    let space = engine.space("own")?;
    let mut costs = Costs::new();
    let mut time = |step: &str, work: &mut dyn FnMut() -> Result<()>| {
        let started = busy_milliseconds();
        let outcome = work().map(|()| busy_milliseconds() - started);
        costs.insert(step.to_owned(), outcome.map_err(|cause| cause.to_string()));
    };

    let file = shuffled_messages(shape, size);
    time("import", &mut || {
        Ok(space.import(file.as_bytes()).map(drop)?)
    });
    time("import again", &mut || {
        Ok(space.import(file.as_bytes()).map(drop)?)
    });
    time("find facts", &mut || {
        Ok(space.sleep(&Default::default()).map(drop)?)
    });
    let mut exported = Vec::new();
    time("export", &mut || {
        Ok(space.export(&Default::default(), &mut exported).map(drop)?)
    });
    let copy = engine.space("copy")?;
    time("import the export", &mut || {
        Ok(copy.import(&exported[..]).map(drop)?)
    });
    time("merge", &mut || Ok(copy.merge_into("merged").map(drop)?));

    let listed = requests(&space)?;
    let mut paths = Paths(Vec::new());
    operations::visit_all(&mut paths);
    paths
        .0
        .retain(|path| listed.iter().all(|(other, _)| other != path));
    let plain = paths.0.into_iter().map(|path| (path, json!({})));
    for (path, request) in plain.chain(listed) {
        time(path, &mut || {
            let outcome = Err("there is no such operation".into());
            let mut call = Call {
                space: &space,
                path,
                request: &request,
                outcome,
            };
            operations::visit_all(&mut call);
            call.outcome
        });
    }
    Ok(costs)
}

/// This thread's processor time, which other programs hardly change. Where Linux does not tell it, the time that has passed.
fn busy_milliseconds() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    // The kernel brings the figure up to date when a thread yields.
    std::thread::yield_now();
    let statistics = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    match statistics.split(' ').next().map(str::parse::<f64>) {
        Some(Ok(nanoseconds)) => nanoseconds / 1e6,
        _ => START.elapsed().as_secs_f64() * 1e3,
    }
}

/// The operations that need more than an empty request. Those that change the space come last.
fn requests(space: &Space) -> Result<Vec<(&'static str, Value)>> {
    let facts = space.facts(&Facts::default())?.facts;
    let memory = facts
        .into_iter()
        .chain(space.list(&Default::default())?.memories)
        .next();
    let id = memory.ok_or("the space is empty")?.id;
    let edge = json!({ "subject": "Oda", "predicate": "works_at", "object": "Norvale" });
    let about = json!({ "about": "Norvale" });
    Ok(vec![
        (
            "recall",
            json!({ "query": "Who works at Norvale, and where do I live?" }),
        ),
        (
            "context",
            json!({ "prompt": "What did I say about Norvale?" }),
        ),
        ("reflect", json!({ "question": "Who works at Norvale?" })),
        ("show", json!({ "id": id })),
        ("forecast", json!({ "id": id })),
        ("history", json!({ "id": id })),
        ("forms", json!({ "id": id })),
        ("conversation", json!({ "thread": "0" })),
        (
            "messages",
            json!({ "messages": [{ "text": "I work at Norvale." }] }),
        ),
        (
            "digests",
            json!({ "thread": "0", "text": "Digest of earlier work.\nAsked: Call Norvale." }),
        ),
        ("settle", json!({ "id": id, "decision": "keep" })),
        (
            "supersede",
            json!({ "id": id, "text": "Norvale has closed." }),
        ),
        (
            "remember",
            json!({ "text": "I live in Leith, near Norvale." }),
        ),
        ("graph/relate", edge.clone()),
        (
            "graph/paths",
            json!({ "from": "Oda", "to": "Leith", "undirected": true }),
        ),
        ("graph/end", edge),
        (
            "graph/merge",
            json!({ "keep": "Leith", "alias": "Norvale" }),
        ),
        ("graph/split", json!({ "alias": "Norvale" })),
        ("owner/set", json!({ "person": "oda" })),
        ("pin", about.clone()),
        ("unpin", about.clone()),
        ("forget", about.clone()),
        ("restore", about.clone()),
        ("erase", about),
    ])
}

/// As JSON Lines, out of the order in which they were said.
fn shuffled_messages(shape: Shape, size: usize) -> String {
    let mut numbers = Vec::from_iter(0..size);
    fastrand::Rng::with_seed(1).shuffle(&mut numbers);
    let line = |number: usize| {
        let mut message = Message::new(shape(number));
        message.id = Some(number.to_string());
        message.thread = Some((number / 20).to_string());
        message.role = Role::User;
        message.time = Some(Time::from_unix_micros(
            (FIRST_SECOND + 3_600 * number as i64) * 1_000_000,
        ));
        json!(message).to_string() + "\n"
    };
    numbers.into_iter().map(line).collect()
}

/// A word that can be pronounced, and that names nothing.
fn name(number: usize) -> String {
    let mut random = fastrand::Rng::with_seed(number as u64);
    let mut pick = |letters: &str| char::from(letters.as_bytes()[random.usize(..letters.len())]);
    let mut name = String::from(pick("BDGKLMRTVZ"));
    for _ in 0..4 {
        name.extend([pick("aeiou"), pick("bdgklmrtvz")]);
    }
    name
}
