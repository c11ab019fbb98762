//! Measures recall and speed through the engine's public interface, and fits the ranking weights.

mod bench;
mod cache;
mod cases;
mod data;
mod fit;
mod learning;
mod lives;
mod locomo;
mod measure;
mod refit;
mod speed;
mod weights;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use bench::{Bench, Mode};
use data::Set;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
#[command(about)]
struct Arguments {
    /// The folder with the development sets
    #[arg(long, global = true, default_value = "../shared/data")]
    data: PathBuf,
    /// The embedding model: a name on the hub, or a folder
    #[arg(long, global = true, default_value = heirloom_embed::DEFAULT_MODEL)]
    model: String,
    /// Where models are kept [default: $HEIRLOOM_MODEL_DIR, or models/ in the cache]
    #[arg(long, global = true)]
    model_dir: Option<PathBuf>,
    /// Where embeddings are kept between runs
    #[arg(long, global = true, default_value = "target/eval-cache")]
    cache: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Prints evidence recall on the development sets and the bundled cases, or on the files given
    Recall {
        /// JSON Lines of histories, or LoCoMo's locomo10.json
        files: Vec<PathBuf>,
        /// Reads only so many conversations of each file; LoCoMo's first 5 are the development set
        #[arg(long)]
        first: Option<usize>,
        /// Also prints each category of question
        #[arg(long)]
        categories: bool,
    },
    /// Prints how much evidence `context` holds, and how often it is empty off topic, by size of space
    Silence,
    /// Prints how often a request gets the constraint that bears on it, in the bundled lives
    Lives {
        /// `seen`, whose failures it prints too, or `unseen`
        #[arg(default_value = "seen")]
        half: String,
    },
    /// Fits the weights, and prints their recall with each conversation left out of the fit in turn
    Fit {
        /// The table to read signs from
        #[arg(long, default_value = "crates/heirloom/src/recall/weights.tsv")]
        weights: PathBuf,
        /// Writes the new weights to the table
        #[arg(long)]
        write: bool,
    },
    /// Fails if a figure is under its floor, or if the development sets are missing
    Check {
        /// Checks only the cases in this repository, which need no development sets
        #[arg(long)]
        bundled: bool,
        /// Leaves out BEAM, which needs a release build to be quick
        #[arg(long)]
        quick: bool,
    },
    /// Prints times and sizes, each ratio beside its limit
    Speed(speed::Speed),
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("error: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn run(
    Arguments {
        data,
        model,
        model_dir,
        cache,
        command,
    }: Arguments,
) -> Result<()> {
    let model_dir = model_dir.or(std::env::var_os("HEIRLOOM_MODEL_DIR").map(PathBuf::from));
    let bench = Bench::new(
        &model,
        model_dir.unwrap_or_else(|| cache.join("models")),
        &cache,
    )?;
    match command {
        Command::Recall {
            files,
            first,
            categories,
        } => {
            let sets = match files.is_empty() {
                true => cases::with_derived(data::development_sets(&data)?),
                false => files
                    .iter()
                    .map(|file| Set::read(file, first))
                    .collect::<Result<_>>()?,
            };
            measure::print_recall(&bench, &sets, categories)
        }
        Command::Silence => measure::print_silence(
            &bench,
            &data::development_sets(&data)?[0],
            &data::off_topic(&data)?,
        ),
        Command::Fit { weights, write } => refit::run(
            &bench,
            &cases::with_derived(data::development_sets(&data)?),
            &weights,
            write,
        ),
        Command::Lives { half } => {
            let figures = lives::measure(&bench, &half, half == "seen")?;
            println!("given {:.2}, silent {:.2}", figures.given, figures.silent);
            Ok(())
        }
        Command::Speed(speed) => speed.run(&bench, &data, &cache),
        Command::Check { bundled, quick } => check(&bench, &data, bundled, quick),
    }
}

fn check(bench: &Bench, folder: &std::path::Path, only_bundled: bool, quick: bool) -> Result<()> {
    let recall = |set: &Set| measure::recall(&bench.load_all(set)?, Mode::Tokens);
    let mut figures = vec![(
        "chinese: evidence comes first",
        recall(&cases::chinese())?.first(),
        0.7,
    )];
    let lives = lives::measure(bench, "unseen", false)?;
    figures.push(("lives: the constraint is given", lives.given, 0.7));
    if !only_bundled {
        let (precision, recall_of_facts) =
            learning::facts_found(bench, &folder.join("msc-dev.jsonl"), 20)?;
        let (caught, kept) = learning::changes_caught(bench, &folder.join("memora-dev.jsonl"), 2)?;
        figures.extend([
            ("msc-dev: precision of facts", precision, 0.85),
            ("msc-dev: recall of facts", recall_of_facts, 0.60),
            ("memora-dev: changes caught", caught, 0.50),
            ("memora-dev: true facts kept", kept, 0.90),
        ]);
        let [locomo, beam] = data::development_sets(folder)?;
        let spaces = bench.load_all(&locomo)?;
        let context = measure::context(&spaces, &data::off_topic(folder)?)?;
        figures.extend([
            (
                "locomo-dev: recall@10",
                measure::recall(&spaces, Mode::Tokens)?.at_ten(),
                0.83,
            ),
            ("locomo-dev: evidence in context", context.evidence, 0.80),
            ("locomo-dev: silent off topic", context.silent, 0.90),
        ]);
        if !quick {
            figures.push(("beam-dev: recall@10", recall(&beam)?.at_ten(), 0.63));
        }
    }
    for (name, figure, floor) in &figures {
        println!("{name:34}{figure:.3}  (floor {floor:.2})");
    }
    match figures.iter().find(|(_, figure, floor)| figure < floor) {
        Some((name, ..)) => Err(format!("{name} is under its floor").into()),
        None => Ok(()),
    }
}
