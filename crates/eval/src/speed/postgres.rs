//! A large space on PostgreSQL.

use heirloom::Engine;

use super::report::{Times, figure, latency};
use super::scale::{kept_of_exact, warm_recalls};
use super::stores::{Stores, recall};
use crate::Result;
use crate::bench::SPACE;

const SIZE: usize = 100_000;
const CLIENTS: usize = 8;

/// A copy in a schema of its own, which later runs use again.
pub fn copy(stores: &Stores, file: &Engine, url: &str, schema: &str) -> Result<Engine> {
    let engine = stores.open(format!(
        "{url}{}schema=speed_{schema}",
        if url.contains('?') { '&' } else { '?' }
    ))?;
    if engine.spaces()?.is_empty() {
        file.copy_to(&engine)?;
    }
    Ok(engine)
}

pub fn run(stores: &Stores, url: &str) -> Result<()> {
    let copied = |size: usize| {
        Result::Ok(
            copy(
                stores,
                &stores.open(stores.file(size)?)?,
                url,
                &size.to_string(),
            )?
            .space(SPACE)?,
        )
    };
    let spaces = [copied(1_000)?, copied(SIZE)?];
    let (times, [_, space]) = (warm_recalls(stores, &spaces)?, &spaces);
    latency("recall at 1000, on PostgreSQL", &times[0]);
    latency(&format!("recall at {SIZE}, on PostgreSQL"), &times[1]);
    kept_of_exact(stores, space, &format!("at {SIZE}, on PostgreSQL"))?;

    let mut together = Times::default();
    let questions = &stores.questions;
    together.of(|| {
        std::thread::scope(|scope| {
            let ask = |part: &[&str]| {
                part.iter()
                    .try_for_each(|text| recall(space, text).map_err(|e| e.to_string()))
            };
            let parts = questions.chunks(questions.len().div_ceil(CLIENTS));
            let clients: Vec<_> = parts.map(|part| scope.spawn(move || ask(part))).collect();
            clients
                .into_iter()
                .try_for_each(|client| Ok(client.join().map_err(|_| "a client panicked")??))
        })
    })?;
    figure(
        &format!("recalls by {CLIENTS} clients"),
        together.per_second(questions.len()),
        "a second",
    );

    let mut single = Times::default();
    let mut batches = Times::default();
    let seed = std::time::UNIX_EPOCH.elapsed()?.as_secs();
    let fresh: Vec<_> = super::filler::messages(&stores.texts, 1_200, seed).collect();
    fresh[..200]
        .chunks(1)
        .try_for_each(|one| single.of(|| Ok(space.record(one).map(drop)?)))?;
    fresh[200..]
        .chunks(100)
        .try_for_each(|batch| batches.of(|| Ok(space.record(batch).map(drop)?)))?;
    latency("one write", &single);
    figure(
        "messages written in batches of 100",
        batches.per_second(1_000),
        "a second",
    );
    Ok(space.sleep(&Default::default()).map(drop)?)
}
