//! The benchmarks of speed and size. Both sides of each ratio are measured in one run, in alternating rounds.

mod buried;
mod derived;
mod filler;
mod growth;
mod hook;
mod peers;
mod postgres;
mod report;
mod scale;
mod stores;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::Result;
use crate::bench::Bench;
use crate::data::{Set, development_sets};
use stores::Stores;

#[derive(Args)]
pub struct Speed {
    /// What to measure
    #[arg(required = true)]
    parts: Vec<Part>,
    /// How many messages the large stores have. They are built once, and kept in the cache
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "1000,10000,100000,1000000"
    )]
    sizes: Vec<usize>,
    /// The binary to run
    #[arg(long, default_value = "target/release/heirloom")]
    binary: PathBuf,
    /// An empty PostgreSQL database or schema, for `neighbours` and `postgres`
    #[arg(long, value_name = "URL")]
    postgres: Option<String>,
    /// For `peers`: LoCoMo's locomo10.json, whose first five are used, or JSON Lines of histories
    /// [default: the bundled lives]
    #[arg(long, value_name = "FILE")]
    conversations: Option<PathBuf>,
    /// For `growth`: the usual number of messages
    #[arg(long, default_value_t = 300)]
    usual: usize,
    /// A Python that has scripts/peers-requirements.txt, for `peers`
    #[arg(long, default_value = "python3")]
    python: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Every operation at a usual size and at ten times that; it fails if a cost runs away
    Growth,
    /// Recall, writes, sleep and disk use at each size
    Scale,
    /// How much of the exact top ten the rough search keeps, at each size
    Accuracy,
    /// The prompt hook as a new process, at 100,000 messages
    Hook,
    /// A small space alone, and beside 1,000 others
    Neighbours,
    /// Evidence recall among 100,000 unrelated messages
    Buried,
    /// Latency, throughput and accuracy on PostgreSQL, at 100,000 messages
    Postgres,
    /// Import, and recall over HTTP, beside mem0 and MemPalace
    Peers,
}

impl Speed {
    pub fn run(self, bench: &Bench, data: &Path, cache: &Path) -> Result<()> {
        for part in &self.parts {
            match part {
                Part::Growth => growth::run(self.usual),
                Part::Peers => {
                    peers::run(bench, &self.conversations()?, &self.binary, &self.python)
                }
                part => self.run_on_filler(*part, bench, data, cache),
            }?;
        }
        Ok(())
    }

    fn conversations(&self) -> Result<Set> {
        match &self.conversations {
            Some(file) => Set::read(file, Some(5)),
            None => crate::lives::as_one_set(),
        }
    }

    fn run_on_filler(&self, part: Part, bench: &Bench, data: &Path, cache: &Path) -> Result<()> {
        let [locomo, beam] = development_sets(data)?;
        let stores = Stores::new(bench, &locomo, cache)?;
        match part {
            Part::Scale => scale::run(&stores, &self.sizes, &cache.join("latency.tsv")),
            Part::Accuracy => scale::accuracy(&stores, &self.sizes),
            Part::Hook => hook::run(&stores, &self.binary),
            Part::Neighbours => scale::neighbours(&stores, self.postgres.as_deref()),
            Part::Buried => buried::run(&Stores::new(bench, &beam, cache)?, &locomo)
                .and_then(|()| buried::run(&stores, &beam)),
            Part::Postgres => {
                postgres::run(&stores, self.postgres.as_deref().ok_or("give --postgres")?)
            }
            Part::Growth | Part::Peers => unreachable!("they need no filler"),
        }
    }
}
