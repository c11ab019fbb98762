//! Random edits by a person, between changes to the store.

use fastrand::Rng;
use heirloom::{NotebookMode, NotebookPass, Relate};
use heirloom_testkit::exported;

use super::{TestNotebook, phrase};

const ODD_LINES: [&str; 9] = [
    "",
    "```",
    "## Errands",
    "### Later",
    "---",
    "<!-- aside",
    "-->",
    "## Short-term",
    "  - [ ]",
];

/// What must still be there.
#[derive(Default)]
struct ExpectedLines {
    count: usize,
    /// In the folder.
    written: Vec<String>,
    /// In the store.
    told: Vec<String>,
    /// In neither.
    removed: Vec<String>,
}

impl ExpectedLines {
    fn fresh(&mut self) -> String {
        self.count += 1;
        phrase(self.count)
    }

    fn retire(&mut self, line: &str) -> Option<String> {
        let words = self
            .written
            .iter()
            .chain(&self.told)
            .find(|words| line.contains(*words))?
            .clone();
        self.written.retain(|other| *other != words);
        self.told.retain(|other| *other != words);
        self.removed.push(words.clone());
        Some(words)
    }
}

fn edit(lines: &mut Vec<String>, ledger: &mut ExpectedLines, rng: &mut Rng) {
    let (at, place) = (rng.usize(..lines.len()), rng.usize(1..=lines.len()));
    let is_entry = lines[at].contains(" id:");
    match rng.u8(..8) {
        0 if is_entry => {
            ledger.retire(&lines.remove(at)).unwrap();
        }
        1 if is_entry => {
            let (old, new) = (ledger.retire(&lines[at]).unwrap(), ledger.fresh());
            lines[at] = lines[at].replace(&old, &new);
            ledger.written.push(new);
        }
        2 if is_entry => {
            let line = lines.remove(at);
            lines.insert(place.min(lines.len()), line);
        }
        3 => lines.insert(place, rng.choice(ODD_LINES).unwrap().into()),
        _ => {
            let words = ledger.fresh();
            lines.insert(
                place,
                format!(
                    "{}{words}",
                    rng.choice(["- ", "* ", "  - ", "3. ", "> ", ""]).unwrap()
                ),
            );
            ledger.written.push(words);
        }
    }
}

fn check(mode: NotebookMode, seed: u64) {
    let (notebook, mut rng, mut ledger) = (
        TestNotebook::new(mode),
        Rng::with_seed(seed),
        ExpectedLines::default(),
    );
    for round in 0..8 {
        for _ in 0..rng.usize(..14) {
            let words = ledger.fresh();
            if rng.u8(..4) == 0 {
                notebook
                    .space
                    .relate(&Relate::new("Atlas", "borders", &words))
                    .unwrap();
            } else {
                notebook.tell(&words);
            }
            ledger.told.push(words);
        }
        let mut lines: Vec<String> = notebook.read("memory.md").lines().map(Into::into).collect();
        (0..rng.usize(..14)).for_each(|_| edit(&mut lines, &mut ledger, &mut rng));
        notebook.write("memory.md", lines.join("\n"));
        notebook.store.advance_days(rng.i64(0..20));

        let pass = if rng.bool() {
            NotebookPass::Sleep
        } else {
            NotebookPass::Full
        };
        notebook.pass(pass).unwrap();
        let once = (notebook.everything(), exported(&notebook.space));
        notebook.pass(pass).unwrap();
        let context = format!("{mode}, seed {seed}, round {round}");
        assert_eq!(once.0, notebook.everything(), "{context}");
        assert!(
            once.1 == exported(&notebook.space),
            "{context}: the store changed"
        );

        let facts = notebook.facts().join("\n");
        let lost = ledger.written.iter().find(|words| !once.0.contains(*words));
        assert_eq!(lost, None, "{context}: {}", once.0);
        assert_eq!(
            ledger.told.iter().find(|words| !facts.contains(*words)),
            None,
            "{context}"
        );
        assert_eq!(
            ledger.removed.iter().find(|words| facts.contains(*words)),
            None,
            "{context}"
        );
    }
}

#[test]
fn syncing_twice_equals_syncing_once_and_no_line_is_lost() {
    for seed in 0..3 {
        check(NotebookMode::Personal, seed);
        check(NotebookMode::Work, seed + 100);
    }
}
