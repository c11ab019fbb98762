//! Collects features through `explain`, fits each column of weights, and cross-validates it.

use std::collections::BTreeSet;
use std::path::Path;

use heirloom::{Hit, Method};

use crate::Result;
use crate::bench::{Bench, Loaded, MODES, Mode, evidence_index};
use crate::data::Set;
use crate::fit::{Candidate, Case, fit};
use crate::measure::mean;
use crate::weights::{self, Row};

/// The largest `k` for which the engine gathers the same candidates as for `k` = 10.
const CANDIDATES: usize = 100;

struct Labelled<'a> {
    set: &'a str,
    conversation: String,
    case: Case,
}

pub fn run(bench: &Bench, sets: &[Set], file: &Path, write: bool) -> Result<()> {
    let mut rows = weights::read(file)?;
    let is_positive: Vec<bool> = rows.iter().map(|row| row.is_positive).collect();
    let spaces = sets
        .iter()
        .map(|set| bench.load_all(set))
        .collect::<Result<Vec<_>>>()?;
    for (column, mode) in MODES.into_iter().enumerate() {
        let mut all = Vec::new();
        for (set, spaces) in sets.iter().zip(&spaces) {
            for loaded in spaces {
                all.extend(cases(set, loaded, mode, &rows)?);
            }
        }
        let fitted = fit(
            &all.iter().map(|one| &one.case).collect::<Vec<_>>(),
            &is_positive,
            vec![0.0; rows.len()],
        );
        rows.iter_mut()
            .zip(&fitted)
            .for_each(|(row, weight)| row.weights[column] = *weight);
        println!(
            "{:24}{:>10}{:>10}",
            format!("recall@10, {mode:?}"),
            "fitted",
            "left out"
        );
        let left_out = cross_validate(&all, &is_positive, &fitted);
        for set in sets
            .iter()
            .filter(|set| all.iter().any(|one| one.set == set.name))
        {
            let of_set = || {
                all.iter()
                    .zip(&left_out)
                    .filter(|(one, _)| one.set == set.name)
            };
            let seen = mean(of_set().map(|(one, _)| one.case.recall(&fitted)));
            println!(
                "  {:22}{seen:>10.3}{:>10.3}",
                set.name,
                mean(of_set().map(|(_, recall)| *recall))
            );
        }
    }
    print!("{}", weights::to_text(&rows));
    if write {
        std::fs::write(file, weights::to_text(&rows))?;
    }
    Ok(())
}

/// Each case's recall under weights that were fitted without its conversation.
fn cross_validate(all: &[Labelled<'_>], is_positive: &[bool], start: &[f64]) -> Vec<f64> {
    let mut recalls = vec![0.0; all.len()];
    for conversation in all
        .iter()
        .map(|one| &one.conversation)
        .collect::<BTreeSet<_>>()
    {
        let others: Vec<&Case> = all
            .iter()
            .filter(|one| one.conversation != *conversation)
            .map(|one| &one.case)
            .collect();
        let weights = fit(&others, is_positive, start.to_vec());
        for (one, recall) in all
            .iter()
            .zip(&mut recalls)
            .filter(|(one, _)| one.conversation == *conversation)
        {
            *recall = one.case.recall(&weights);
        }
    }
    recalls
}

fn cases<'a>(set: &'a Set, loaded: &Loaded, mode: Mode, rows: &[Row]) -> Result<Vec<Labelled<'a>>> {
    let mut cases = Vec::new();
    for question in &loaded.history.questions {
        let recalled = loaded.ask(&question.question, mode, CANDIDATES, true)?;
        // A question in a language that the model does not know belongs to the keywords' column.
        if (recalled.method == Method::Keyword) == (mode == Mode::Keywords) {
            let candidates = recalled
                .hits
                .iter()
                .map(|hit| candidate(hit, &question.evidence, rows))
                .collect();
            let case = Case {
                candidates,
                evidence: question.evidence.len(),
                weight: set.weight,
            };
            cases.push(Labelled {
                set: &set.name,
                conversation: loaded.history.id.clone(),
                case,
            });
        }
    }
    Ok(cases)
}

fn candidate(hit: &Hit, evidence: &[String], rows: &[Row]) -> Candidate {
    let mut candidate = Candidate {
        values: vec![0.0; rows.len()],
        fixed: 0.0,
        evidence: evidence_index(hit, evidence),
    };
    for part in &hit.explanation {
        let feature = part.counted_as.as_ref().unwrap_or(&part.feature);
        match rows.iter().position(|row| row.feature == *feature) {
            Some(column) => candidate.values[column] += part.value,
            None => candidate.fixed += part.value * part.weight,
        }
    }
    candidate
}
