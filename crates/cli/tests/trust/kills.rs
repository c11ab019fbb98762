//! Eight processes write to one file, and are killed while they write, sleep and migrate it.
//!
//! Each is this program, run as [`writer`]. It says what it begins and what it was promised, and its successor repeats
//! the write that was cut off, as a client would.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use fastrand::Rng;
use heirloom::{Engine, Kind, List, Memory, Method, Options, Remember, Result, Space};
use heirloom_testkit::{TestStore, said, time, with};
use rusqlite::Connection;

use crate::sample::{Hashed, hits, rows};
use crate::{damage, setting};

const WRITERS: usize = 8;
/// After so many kills of each writer, all are gone and the file is set back to an older format.
const KILLS_IN_A_ROUND: u64 = 5;
const SIGKILL: i32 = 9;

fn open(file: &str) -> Result<Engine> {
    Engine::open(
        file,
        with(Options::default(), |options| {
            options.embedder = Some(std::sync::Arc::new(Hashed))
        }),
    )
}

/// Two writers share each space.
fn space_of(engine: &Engine, writer: usize) -> Space {
    engine.space(&format!("space{}", writer / 2)).unwrap()
}

/// What one write stores: a fact, or messages of which one gives a fact.
fn texts(writer: usize, n: u64) -> Vec<String> {
    match n % 4 {
        0 => vec![format!("Parcel w{writer}n{n} has come")],
        1 => vec![format!("Remember that I like w{writer}n{n}.")],
        count => (0..count)
            .map(|part| format!("Where is w{writer}n{n}p{part}?"))
            .collect(),
    }
}

fn write(space: &Space, writer: usize, n: u64) -> Result<()> {
    let texts = texts(writer, n);
    let at = time("2026-03-01T12:00:00Z").plus_seconds(n as i64);
    let speaker = Some(format!("Writer {writer} {}", n / 40));
    if n.is_multiple_of(4) {
        return space
            .remember(&with(Remember::new(&texts[0]), |told| {
                (told.at, told.speaker) = (Some(at), speaker)
            }))
            .map(drop);
    }
    let message = |text: &String| {
        with(said(&writer.to_string(), text, text), |message| {
            message.speaker = speaker.clone()
        })
    };
    space
        .record(&texts.iter().map(message).collect::<Vec<_>>())
        .map(drop)
}

#[test]
#[ignore = "the kill test runs it"]
fn writer() {
    let Ok(task) = std::env::var("HEIRLOOM_TEST_WRITER") else {
        return;
    };
    let [writer, first, format, file] = task.splitn(4, ' ').collect::<Vec<_>>()[..] else {
        panic!("{task}")
    };
    let (writer, first) = (writer.parse().unwrap(), first.parse::<u64>().unwrap());
    println!(
        "\n> {}",
        if format_of(file).to_string() == format {
            "open"
        } else {
            "migrate"
        }
    );
    let space = space_of(&open(file).unwrap(), writer);
    for n in first.. {
        println!("> write");
        write(&space, writer, n).unwrap();
        println!("> acknowledged");
        if n % 3 == 2 {
            println!("> sleep");
            assert_eq!(space.sleep(&Default::default()).unwrap().warnings, [""; 0]);
        }
    }
}

fn format_of(file: &str) -> i64 {
    let file = Connection::open(file).unwrap();
    file.busy_timeout(Duration::from_secs(60)).unwrap();
    file.pragma_query_value(None, "user_version", |row| row.get(0))
        .unwrap()
}

/// Runs one writer until its kill, adds to its count of acknowledged writes, and says what it was doing.
fn run_and_kill(
    file: &str,
    format: i64,
    writer: usize,
    acknowledged: &mut u64,
    rng: &mut Rng,
) -> String {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args(["--exact", "kills::writer", "--ignored", "--nocapture"])
        .stdout(Stdio::piped());
    let mut child = command
        .env(
            "HEIRLOOM_TEST_WRITER",
            format!("{writer} {acknowledged} {format} {file}"),
        )
        .spawn()
        .unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let (mut doing, mut is_killed) = (String::new(), false);
    for step in lines.filter_map(|line| Some(line.unwrap().strip_prefix("> ")?.to_owned())) {
        let (chance, longest_delay) = match step.as_str() {
            "migrate" => (0.6, 8_000),
            "write" => (0.1, 8_000),
            "sleep" => (0.3, 60_000),
            _ => (0.0, 0),
        };
        *acknowledged += u64::from(step == "acknowledged");
        doing = step;
        if !is_killed && rng.f64() < chance {
            std::thread::sleep(Duration::from_micros(rng.u64(..longest_delay)));
            is_killed = child.kill().is_ok();
        }
    }
    assert_eq!(
        child.wait().unwrap().signal(),
        Some(SIGKILL),
        "writer {writer} failed, or was refused, in `{doing}`"
    );
    doing
}

/// Undoes the last step of the schema. The writers store nothing in it that is not derived.
fn set_back(file: &str) {
    let undo = "DROP INDEX items_by_speaker; PRAGMA user_version = 11;";
    Connection::open(file).unwrap().execute_batch(undo).unwrap();
}

fn all_memories(space: &Space) -> Vec<Memory> {
    let mut request = with(List::default(), |list| {
        (list.all, list.limit) = (true, 1000)
    });
    let mut memories = Vec::new();
    loop {
        let page = space.list(&request).unwrap();
        memories.extend(page.memories);
        request.cursor = page.next;
        if request.cursor.is_none() {
            return memories;
        }
    }
}

/// All that is wrong with the store, given how many writes each writer was promised.
fn audit(file: &str, acknowledged: &[u64]) -> Vec<String> {
    let engine = open(file).unwrap();
    let mut faults: Vec<String> = engine
        .check_integrity()
        .unwrap()
        .iter()
        .map(|fault| format!("damaged: {fault}"))
        .collect();
    if !faults.is_empty() {
        return faults;
    }
    for (writer, &count) in acknowledged.iter().enumerate() {
        let space = space_of(&engine, writer);
        assert_eq!(space.sleep(&Default::default()).unwrap().pending_jobs, 0);
        let (mut stored, mut derived) = (
            HashMap::<String, Vec<Memory>>::new(),
            HashMap::<String, usize>::new(),
        );
        for memory in all_memories(&space) {
            match memory.reference.clone() {
                Some(message) if memory.kind == Kind::Fact => {
                    *derived.entry(message).or_default() += 1
                }
                _ => stored.entry(memory.text.clone()).or_default().push(memory),
            }
        }
        // The write after the last acknowledged one may be there or not, but not in part.
        for n in 0..=count {
            let texts = texts(writer, n);
            let copies: Vec<usize> = texts
                .iter()
                .map(|text| stored.get(text).map_or(0, Vec::len))
                .collect();
            let word = texts[0]
                .split([' ', '.', '?'])
                .find(|word| word.starts_with('w'))
                .unwrap();
            let fault = match () {
                () if n == count && copies.iter().all(|copies| *copies == 0) => continue,
                () if copies.contains(&0) => "lost",
                () if copies.iter().any(|copies| *copies > 1) => "doubled",
                () if n % 4 == 1 && derived.get(&texts[0]) != Some(&1) => "not one fact",
                () if !hits(&space, Method::Keyword, word)
                    .iter()
                    .any(|hit| hit.contains(word)) =>
                {
                    "not indexed"
                }
                () => continue,
            };
            faults.push(format!("{fault}: {word}"));
        }
    }
    let file = Connection::open(file).unwrap();
    faults.extend(
        (rows(&file, "vectors") != rows(&file, "passages"))
            .then(|| "not one vector a passage".into()),
    );
    faults
}

#[test]
fn no_acknowledged_write_is_lost_or_doubled_and_no_writer_is_refused() {
    let store = TestStore::sqlite();
    let other = TestStore::sqlite();
    let mut rng = Rng::with_seed(setting("SEED", 1));
    let format = open(other.location())
        .map(|_| format_of(other.location()))
        .unwrap();
    let (file, mut acknowledged, mut kills) = (
        store.location(),
        [0; WRITERS],
        BTreeMap::<String, u64>::new(),
    );
    for round in 0..setting("KILLS", 80).div_ceil(WRITERS as u64 * KILLS_IN_A_ROUND) {
        if round > 0 {
            assert_eq!(open(file).unwrap().check_integrity().unwrap(), [""; 0]);
            set_back(file);
            assert!(
                format_of(file) == format - 1,
                "the last step of the schema needs another way to be undone"
            );
        }
        std::thread::scope(|scope| {
            let start = |(writer, count)| {
                let (mut rng, count): (_, &mut u64) = (rng.fork(), count);
                scope.spawn(move || {
                    Vec::from_iter(
                        (0..KILLS_IN_A_ROUND)
                            .map(|_| run_and_kill(file, format, writer, count, &mut rng)),
                    )
                })
            };
            for writer in Vec::from_iter(acknowledged.iter_mut().enumerate().map(start)) {
                writer
                    .join()
                    .unwrap()
                    .into_iter()
                    .for_each(|doing| *kills.entry(doing).or_default() += 1);
            }
        });
    }
    let all = kills.values().sum::<u64>();
    let writes = acknowledged.iter().sum::<u64>();
    println!("{all} kills {kills:?}, {writes} acknowledged writes");
    assert!(writes > 0);
    assert_eq!(audit(file, &acknowledged), [""; 0]);
}

#[test]
fn the_audit_sees_a_lost_write_a_doubled_one_and_a_damaged_file() {
    let store = TestStore::sqlite();
    let file = store.location();
    let space = space_of(&open(store.location()).unwrap(), 0);
    (0..4).for_each(|n| write(&space, 0, n).unwrap());
    assert_eq!(audit(file, &[4]), [""; 0]);
    assert_eq!(audit(file, &[5]), ["lost: w0n4"]);
    space
        .record(&[said("0", "again", &texts(0, 2)[1])])
        .unwrap();
    assert_eq!(audit(file, &[4]), ["doubled: w0n2p0"]);
    drop(space);
    damage(file, "items_by_time");
    assert!(audit(file, &[4])[0].starts_with("damaged"));
}
