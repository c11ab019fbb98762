//! `reflect`.

use clap::Args;
use heirloom::{Result, Time, operations};

use super::recall::hit_lines;
use crate::arguments::{FilterArgs, end_of};
use crate::output::{BOLD, plain};
use crate::session::Session;

#[derive(Args)]
pub struct Reflect {
    /// Any text
    #[arg(required = true)]
    question: Vec<String>,
    /// Answer as things stood at this time
    #[arg(long, value_name = "TIME", value_parser = end_of)]
    as_of: Option<Time>,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Reflect {
    pub fn run(self, session: &Session) -> Result<()> {
        let mut request = heirloom::Reflect::new(self.question.join(" "));
        request.as_of = self.as_of;
        request.filter = self.filter.into();
        let reflection = session.call::<operations::Reflect>(&request)?;
        session.output.warn(&reflection.warnings);
        session.output.answer(&reflection, |reflection| {
            let mut lines = vec![plain(
                reflection
                    .answer
                    .as_deref()
                    .unwrap_or("No memory bears on that."),
            )];
            lines.extend(
                (!reflection.citations.is_empty())
                    .then(|| format!("\n{BOLD}From these memories:{BOLD:#}")),
            );
            lines.extend(reflection.citations.iter().flat_map(hit_lines));
            lines
        })
    }
}
