//! How the costs grow with a space, and with the store around it.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use heirloom::{Embedding, List, Message, Purpose, Role, Sleep, Space};

use super::derived::as_embedded;
use super::filler;
use super::report::{Times, alternate, at_least, at_most, figure, latency};
use super::stores::{Stores, recall};
use crate::Result;
use crate::bench::{SPACE, open};
use crate::measure::mean;

const WRITES: usize = 200;
const EXACT_QUERIES: usize = 100;
const NEIGHBOURS: u64 = 1_000;
const NEIGHBOUR_MESSAGES: usize = 100;

/// Writes the median times to `table`, for the plot.
pub fn run(stores: &Stores, sizes: &[usize], table: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let copy = |size: &usize| {
        Ok(stores
            .open(stores.copy(*size, folder.path())?)?
            .space(SPACE)?)
    };
    let spaces = sizes.iter().map(copy).collect::<Result<Vec<_>>>()?;
    sizes
        .iter()
        .zip(&spaces)
        .try_for_each(|(size, space)| disk(space, &stores.file(*size)?, *size))?;
    let recalls = warm_recalls(stores, &spaces)?;
    let mut fresh: Vec<Message> = filler::messages(&stores.texts, 2 * WRITES, 1).collect();
    fresh
        .iter_mut()
        .for_each(|message| (message.role, message.time) = (Role::User, None));
    let record = |space: &Space, message: &Message| {
        Result::Ok(space.record(std::slice::from_ref(message)).map(drop)?)
    };
    let sleep = |space: &Space| Result::Ok(space.sleep(&Sleep::default()).map(drop)?);
    let writes = alternate(&spaces, &fresh[..WRITES], record)?;
    spaces.iter().try_for_each(sleep)?;
    let with_jobs = alternate(&spaces, &fresh[WRITES..], |space, message| {
        record(space, message).and_then(|()| Ok(space.work(Duration::MAX).map(drop)?))
    })?;
    spaces.iter().try_for_each(sleep)?;
    let sleeps = alternate(&spaces, &[(); WRITES], |space, ()| sleep(space))?;

    let mut lines = String::new();
    for (name, times, limits) in [
        (
            "recall",
            recalls,
            &[(100_000, 1_000, 3.0), (1_000_000, 1_000, 4.0)][..],
        ),
        ("one write", writes, &[(1_000_000, 10_000, 2.0)]),
        (
            "one write and its jobs",
            with_jobs,
            &[(1_000_000, 10_000, 2.0)],
        ),
        ("idle sleep", sleeps, &[(1_000_000, 10_000, 2.0)]),
    ] {
        for (size, times) in sizes.iter().zip(&times) {
            latency(&format!("{name} at {size}"), times);
            writeln!(lines, "{name}\t{size}\t{:.3}", times.median())?;
        }
        let at = |size| {
            sizes
                .iter()
                .position(|known| *known == size)
                .map(|at| times[at].median())
        };
        for &(large, small, limit) in limits {
            if let Some((slow, quick)) = at(large).zip(at(small)) {
                at_most(
                    &format!("{name}, {large} against {small}"),
                    slow / quick,
                    limit,
                );
            }
        }
    }
    Ok(std::fs::write(table, lines)?)
}

/// The timed questions are new to each space, so that they gain no more from its caches than real ones would.
pub fn warm_recalls(stores: &Stores, spaces: &[Space]) -> Result<Vec<Times>> {
    let (warm_up, questions) = stores.questions.split_at(40);
    alternate(spaces, warm_up, |space, question| recall(space, question))?;
    alternate(spaces, questions, |space, question| recall(space, question))
}

/// The filler's messages and facts are short, so each is one passage.
fn disk(space: &Space, file: &Path, size: usize) -> Result<()> {
    let mut request = List::default();
    let mut passages = 0.0;
    let mut text = 0.0;
    request.limit = 1_000;
    loop {
        let page = space.list(&request)?;
        passages += page.memories.len() as f64;
        text += page
            .memories
            .iter()
            .map(|memory| memory.text.len() as f64)
            .sum::<f64>();
        request.cursor = page.next;
        if request.cursor.is_none() {
            break;
        }
    }
    let bytes = file.metadata()?.len() as f64;
    figure(
        &format!("disk at {size}, with {passages} memories"),
        bytes / 1e6,
        "MB",
    );
    at_most(
        "  KB a passage, beyond three times the text",
        (bytes - 3.0 * text) / passages / 1e3,
        2.5,
    );
    Ok(())
}

pub fn accuracy(stores: &Stores, sizes: &[usize]) -> Result<()> {
    let sample: Vec<String> = filler::messages(&stores.texts, 200, 0)
        .map(|m| as_embedded(&m.speaker, &m.text))
        .collect();
    let sample: Vec<&str> = sample.iter().map(String::as_str).collect();
    let real = stores.bench.model.embed(&sample, Purpose::Passage)?;
    let derived = heirloom::Embedder::embed(&*stores.derived()?, &sample, Purpose::Passage)?;
    let dot = |a: &Embedding, b: &Embedding| {
        f64::from(
            a.vector
                .iter()
                .zip(&b.vector)
                .map(|(a, b)| a * b)
                .sum::<f32>(),
        )
    };
    let cosines = real
        .iter()
        .zip(&derived)
        .map(|(a, b)| dot(a, b) / (dot(a, a) * dot(b, b)).sqrt());
    figure(
        "cosine of the derived vectors with the model's",
        mean(cosines),
        "",
    );
    sizes
        .iter()
        .try_for_each(|size| kept_of_exact(stores, &stores.space(*size)?, &format!("at {size}")))
}

pub fn kept_of_exact(stores: &Stores, space: &Space, place: &str) -> Result<()> {
    let queries = stores
        .bench
        .model
        .embed(&stores.questions[..EXACT_QUERIES], Purpose::Query)?;
    let queries: Vec<Vec<f32>> = queries.into_iter().map(|query| query.vector).collect();
    at_least(
        &format!("share of the exact top 10 {place}"),
        space.share_of_nearest_found(&queries)?,
        0.95,
    );
    Ok(())
}

pub fn neighbours(stores: &Stores, postgres: Option<&str>) -> Result<()> {
    let alone = stores.file(1_000)?;
    let folder = tempfile::tempdir()?;
    let crowded = stores.copy(1_000, folder.path())?;
    let engine = open(&crowded, stores.derived()?)?;
    (1..=NEIGHBOURS)
        .try_for_each(|n| stores.fill(&engine, &format!("neighbour-{n}"), NEIGHBOUR_MESSAGES, n))?;
    let files = [stores.open(alone)?, stores.open(crowded)?];
    let compare = |database: &str, [alone, crowded]: &[heirloom::Engine; 2]| {
        let times = warm_recalls(stores, &[alone.space(SPACE)?, crowded.space(SPACE)?])?;
        latency(&format!("recall alone, on {database}"), &times[0]);
        latency(
            &format!("recall beside {NEIGHBOURS} spaces, on {database}"),
            &times[1],
        );
        at_most(
            "  against alone",
            times[1].median() / times[0].median(),
            1.5,
        );
        Result::Ok(())
    };
    compare("SQLite", &files)?;
    let Some(url) = postgres else { return Ok(()) };
    let copy = |file, schema| super::postgres::copy(stores, file, url, schema);
    compare(
        "PostgreSQL",
        &[copy(&files[0], "alone")?, copy(&files[1], "crowded")?],
    )
}
