//! `prune`.

use clap::Args;
use heirloom::{Result, operations};

use super::list::row;
use crate::arguments::FilterArgs;
use crate::output::{DIM, memories};
use crate::session::Session;

#[derive(Args)]
pub struct Prune {
    /// Forget what is weaker than this, from 0 to 1
    #[arg(long, default_value_t = heirloom::Prune::default().below, value_name = "STRENGTH", conflicts_with = "undo")]
    below: f64,
    /// Bring back what earlier prunes forgot
    #[arg(long)]
    undo: bool,
    /// Only say what would be done
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Prune {
    pub fn run(self, session: &Session) -> Result<()> {
        let mut request = heirloom::Prune::default();
        request.below = self.below;
        request.undo = self.undo;
        request.dry_run = self.dry_run;
        request.filter = self.filter.into();
        session
            .output
            .answer(&session.call::<operations::Prune>(&request)?, |pruned| {
                let count = memories(pruned.count);
                let more = pruned.count - pruned.examples.len() as u64;
                let summary = match (self.undo, self.dry_run) {
                    (false, _) if pruned.count == 0 => {
                        format!("Nothing has faded below {}.", self.below)
                    }
                    (false, true) => format!("Would forget {count}."),
                    (false, false) => format!("Forgot {count}. `heirloom prune --undo` undoes it."),
                    (true, true) => format!("Would bring back {count}."),
                    (true, false) => format!("ImportReport back {count}."),
                };
                let rows = pruned
                    .examples
                    .iter()
                    .map(|memory| row(memory, &format!("{:8}", memory.kind.to_string())));
                rows.chain((more > 0).then(|| format!("{DIM}and {more} more{DIM:#}")))
                    .chain([summary])
                    .collect()
            })
    }
}
