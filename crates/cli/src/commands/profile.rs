//! `profile`.

use clap::Args;
use heirloom::{Result, operations};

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
    /// The thread that it is for; only there is what was said "for now" shown
    #[arg(long, value_name = "ID")]
    in_thread: Option<String>,
}

impl Profile {
    pub fn run(self, session: &Session) -> Result<()> {
        let mut request = heirloom::Profile::default();
        (request.speaker, request.budget, request.thread) =
            (self.speaker, self.budget, self.in_thread);
        let digest = session.call::<operations::Profile>(&request)?;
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
