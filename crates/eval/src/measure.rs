//! The figures: evidence recall, evidence in context, and silence.

use std::collections::{BTreeSet, HashSet};
use std::time::Instant;

use heirloom::{Context, Hit};

use crate::bench::{Bench, Loaded, MODES, Mode, evidence_index};
use crate::data::{History, Set};
use crate::{Result, cases};

/// How each question fared.
pub struct Answers(Vec<Answer>);

struct Answer {
    category: String,
    share: f64,
    is_first: bool,
    seconds: f64,
}

impl Answers {
    /// The mean share of a question's evidence in the first ten hits.
    pub fn at_ten(&self) -> f64 {
        mean(self.0.iter().map(|answer| answer.share))
    }

    /// How often the first hit is evidence.
    pub fn first(&self) -> f64 {
        mean(self.0.iter().map(|answer| f64::from(answer.is_first)))
    }

    fn median_millis(&self) -> f64 {
        let mut seconds: Vec<f64> = self.0.iter().map(|answer| answer.seconds).collect();
        seconds.sort_by(f64::total_cmp);
        seconds
            .get(seconds.len() / 2)
            .map_or(0.0, |seconds| seconds * 1e3)
    }
}

pub fn recall(spaces: &[Loaded], mode: Mode) -> Result<Answers> {
    let mut answers = Vec::new();
    for loaded in spaces {
        for question in &loaded.history.questions {
            let started = Instant::now();
            let hits = loaded.ask(&question.question, mode, 10, false)?.hits;
            answers.push(Answer {
                seconds: started.elapsed().as_secs_f64(),
                category: question.category.clone(),
                share: share(&hits, &question.evidence),
                is_first: hits
                    .first()
                    .is_some_and(|hit| evidence_index(hit, &question.evidence).is_some()),
            });
        }
    }
    Ok(Answers(answers))
}

pub fn print_recall(bench: &Bench, sets: &[Set], by_category: bool) -> Result<()> {
    println!(
        "{:28}{:>10}{:>24}{:>24}{:>24}",
        "recall@10 / first / ms", "questions", "tokens", "vectors", "keywords"
    );
    for set in sets {
        let spaces = bench.load_all(set)?;
        let answers = MODES
            .iter()
            .map(|&mode| recall(&spaces, mode))
            .collect::<Result<Vec<_>>>()?;
        let cell = |a: &Answers| {
            format!(
                "{:>24}",
                format!(
                    "{:.3} / {:.3} / {:.1}",
                    a.at_ten(),
                    a.first(),
                    a.median_millis()
                )
            )
        };
        println!(
            "{:28}{:>10}{}",
            set.name,
            answers[0].0.len(),
            answers.iter().map(cell).collect::<String>()
        );
        if !by_category {
            continue;
        }
        let categories: BTreeSet<&String> =
            answers[0].0.iter().map(|answer| &answer.category).collect();
        for category in categories {
            let shares = |a: &Answers| {
                a.0.iter()
                    .filter(|a| a.category == *category)
                    .map(|a| a.share)
                    .collect::<Vec<_>>()
            };
            let cells: String = answers
                .iter()
                .map(|a| format!("{:>24.3}", mean(shares(a).into_iter())))
                .collect();
            println!("  {category:26}{:>10}{cells}", shares(&answers[0]).len());
        }
    }
    Ok(())
}

pub struct ContextFigures {
    /// The mean share of a question's evidence in its block.
    pub evidence: f64,
    /// The share of off-topic prompts that get no block.
    pub silent: f64,
    /// The mean length of a question's block.
    pub characters: f64,
}

pub fn context(spaces: &[Loaded], off_topic: &[String]) -> Result<ContextFigures> {
    let mut shares = Vec::new();
    let mut lengths = Vec::new();
    let mut silences = Vec::new();
    for loaded in spaces {
        let block = |prompt: &str| {
            let mut request = Context::new(prompt);
            request.peek = true;
            loaded.space.context(&request)
        };
        for question in &loaded.history.questions {
            let block = block(&question.question)?;
            shares.push(share(&block.hits, &question.evidence));
            lengths.push(block.text.chars().count() as f64);
        }
        for prompt in off_topic {
            silences.push(f64::from(block(prompt)?.text.is_empty()));
        }
    }
    let [evidence, silent, characters] =
        [shares, silences, lengths].map(|values| mean(values.into_iter()));
    Ok(ContextFigures {
        evidence,
        silent,
        characters,
    })
}

pub fn print_silence(bench: &Bench, set: &Set, off_topic: &[String]) -> Result<()> {
    println!(
        "{:44}{:>10}{:>10}{:>12}",
        "", "evidence", "silent", "characters"
    );
    let row = |name: &str, spaces: &[Loaded], off_topic: &[String]| {
        let ContextFigures {
            evidence,
            silent,
            characters,
        } = context(spaces, off_topic)?;
        println!("{name:44}{evidence:>10.3}{silent:>10.3}{characters:>12.0}");
        Result::Ok(())
    };
    let load = |histories: Vec<History>| {
        histories
            .into_iter()
            .map(|history| bench.load(history))
            .collect::<Result<Vec<_>>>()
    };
    let mut spaces = bench.load_all(set)?;
    let own = cases::off_topic(false);
    row(&set.name, &spaces, off_topic)?;
    row("  with the bundled off-topic prompts", &spaces, &own)?;
    spaces = spaces
        .into_iter()
        .map(Loaded::without_model)
        .collect::<Result<_>>()?;
    row("  with no model", &spaces, off_topic)?;
    row(
        "  in short messages",
        &load(set.histories.iter().map(cases::chopped).collect())?,
        off_topic,
    )?;
    row(
        "  all in one space",
        &load(vec![cases::merged(&set.histories)])?,
        off_topic,
    )?;
    row("spaces of three facts", &load(cases::tiny())?, &own)?;
    row(
        "chinese",
        &bench.load_all(&cases::chinese())?,
        &cases::off_topic(true),
    )
}

pub fn share(hits: &[Hit], evidence: &[String]) -> f64 {
    let found: HashSet<usize> = hits
        .iter()
        .filter_map(|hit| evidence_index(hit, evidence))
        .collect();
    found.len() as f64 / evidence.len() as f64
}

pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f64::max(count, 1.0)
}
