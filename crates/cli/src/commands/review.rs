//! `review`.

use clap::{Args, Subcommand};
use heirloom::{Decision, Doubts, Result, Settle, Show, operations};

use super::list::row;
use crate::output::DIM;
use crate::session::Session;

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Review {
    #[command(subcommand)]
    decision: Option<Ruling>,
    /// The maximum number of pairs
    #[arg(short = 'n', long, default_value_t = 50, value_name = "COUNT")]
    limit: usize,
}

#[derive(Subcommand)]
enum Ruling {
    /// Keep this fact; the other is replaced or, if it was said later, forgotten
    Keep(Pair),
    /// Keep both facts
    Both(Pair),
    /// Merge the later fact into the earlier, as a repeat
    Same(Pair),
    /// Undo a replacement or a merge
    Undo(Pair),
}

#[derive(Args)]
struct Pair {
    /// The fact's id, or its first six or more digits
    id: String,
    /// The other fact [default: all that conflict with the first]
    other: Option<String>,
}

impl Review {
    pub fn run(self, session: &Session) -> Result<()> {
        let (pair, decision) = match self.decision {
            Some(Ruling::Keep(pair)) => (pair, Decision::Keep),
            Some(Ruling::Both(pair) | Ruling::Undo(pair)) => (pair, Decision::Both),
            Some(Ruling::Same(pair)) => (pair, Decision::Same),
            None => {
                let mut request = heirloom::Review::default();
                request.limit = self.limit;
                return session
                    .output
                    .answer(&session.call::<operations::Review>(&request)?, lines);
            }
        };
        let mut request = Settle::new(pair.id, decision);
        request.other = pair.other;
        let changed = session.call::<operations::Settle>(&request)?;
        let facts = changed
            .ids
            .iter()
            .map(|id| Ok(row(&session.call::<operations::Show>(&Show::new(id))?, "")));
        let rows = facts.collect::<Result<Vec<_>>>()?;
        session.output.answer(&changed, |_| rows)
    }
}

fn lines(doubts: &Doubts) -> Vec<String> {
    if doubts.pairs.is_empty() {
        return vec!["Nothing to review.".into()];
    }
    let pairs = doubts.pairs.iter().flat_map(|pair| {
        [
            row(&pair.earlier, ""),
            row(&pair.later, ""),
            format!("{DIM}          {}{DIM:#}\n", pair.reason),
        ]
    });
    let more = doubts.more.then(|| "There are more.".to_owned());
    pairs
        .chain(more)
        .chain(["Settle each with `heirloom review keep ID`, `both ID` or `same ID`.".into()])
        .collect()
}
