//! Evidence recall when each conversation shares its space with filler that was made from the other set.

use super::report::{at_most, figure};
use super::stores::Stores;
use crate::Result;
use crate::bench::Mode;
use crate::data::Set;
use crate::measure::recall;

const FILLER: usize = 100_000;

pub fn run(filler: &Stores, set: &Set) -> Result<()> {
    let bench = filler.bench;
    let file = filler.file(FILLER)?;
    let buried = set
        .histories
        .iter()
        .map(|history| bench.load_after(Some(&file), history.clone()));
    let buried = recall(&buried.collect::<Result<Vec<_>>>()?, Mode::Tokens)?;
    let alone = recall(&bench.load_all(set)?, Mode::Tokens)?;
    figure(
        &format!("{}: recall@10 alone", set.name),
        alone.at_ten(),
        "",
    );
    figure(
        &format!("{}: recall@10 among {FILLER} others", set.name),
        buried.at_ten(),
        "",
    );
    at_most("  lost", alone.at_ten() - buried.at_ten(), 0.035);
    Ok(())
}
