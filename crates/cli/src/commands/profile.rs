//! `profile`.

use clap::Args;
use heirloom::{BlockOptions, Context, Result, Section, operations};
use heirloom_agents::Scope;

use crate::output::{one_line, plain};
use crate::session::Session;

const HOW_TO_CORRECT: &str = "Correct a line by its id: `heirloom supersede ID TEXT`, `heirloom forget ID`, or `heirloom pin ID` to keep it.";

#[derive(Args)]
pub struct Profile {
    /// Whose profile [default: the unnamed speaker's or, if there is none, the only speaker's]
    #[arg(long, value_name = "NAME")]
    speaker: Option<String>,
    /// Its size in tokens, at four characters each
    #[arg(long, default_value_t = heirloom::Profile::default().budget, value_name = "TOKENS")]
    budget: usize,
    /// The current thread; facts that hold "for now" are shown only in their own thread
    #[arg(long, value_name = "ID")]
    in_thread: Option<String>,
}

impl Profile {
    pub fn run(self, session: &Session, scope: &Scope) -> Result<()> {
        let mut request = heirloom::Profile::default();
        request.speaker = self.speaker;
        request.budget = self.budget;
        request.thread = self.in_thread;
        let mut digest = session.call::<operations::Profile>(&request)?;
        if scope.personal.is_some() {
            let found = scope.profile(&request)?.found;
            let sections = found
                .iter()
                .map(|(member, facts)| Section::listed(&member.heading, facts.clone()));
            let mut whole = Context::new("");
            whole.budget = request.budget;
            let block = whole
                .across(sections.collect(), BlockOptions::default())?
                .block;
            digest.facts = found.into_iter().flat_map(|(_, facts)| facts).collect();
            digest.left_out += digest
                .facts
                .extract_if(.., |fact| block.hits.iter().all(|hit| hit.id != fact.id))
                .count() as u64;
            digest.text = block.text;
        }
        session
            .output
            .answer(&digest, |digest| digest.text.lines().map(plain).collect())?;
        // The block alone goes to stdout, so that it can be piped into a prompt.
        if !session.output.is_json() {
            let others = one_line(&digest.others.join(", "), 200);
            let notes = [
                (digest.text.is_empty() && digest.left_out == 0)
                    .then(|| "No current fact is strong enough for a profile.".to_owned()),
                (!digest.text.is_empty()).then(|| HOW_TO_CORRECT.to_owned()),
                (digest.left_out > 0)
                    .then(|| format!("{} more did not fit; raise --budget.", digest.left_out)),
                (!others.is_empty()).then(|| format!("--speaker shows the profile of: {others}")),
            ];
            notes
                .into_iter()
                .flatten()
                .for_each(|note| anstream::eprintln!("{note}"));
        }
        Ok(())
    }
}
