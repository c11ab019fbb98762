//! `import`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use heirloom::transcript::Source;
use heirloom::{DateOrder, Error, ErrorCode, Imported, Problem, Result, operations};
use heirloom_agents::Router;
use serde::Serialize;

use crate::output::{count, memories, one_line, plain};
use crate::progress::Progress;
use crate::session::{Session, backlog_notice};
use crate::settings::Settings;

#[derive(Args)]
pub struct Import {
    /// Files, folders or ZIP archives of messages, past chats or exports; `-` is standard input;
    /// also mem0's rows, agent-memory's file, EverMemOS's collections, or the URL of Ethos's or MemVault's database
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Exit once everything is stored and searchable by keyword; later commands embed it
    #[arg(long)]
    no_wait: bool,
    /// Embed everything before exiting; a large import of agents' transcripts otherwise exits once search and rules work
    #[arg(long, conflicts_with = "no_wait")]
    wait: bool,
    /// Your name among the speakers, so that what you said becomes your own facts; may be repeated
    #[arg(long, value_name = "NAME")]
    me: Vec<String>,
    /// The order of day and month in a WhatsApp or CSV file whose dates are all ambiguous
    #[arg(long, value_name = "ORDER")]
    date_order: Option<Order>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    Dmy,
    Mdy,
}

/// The sum over all files.
#[derive(Default, Serialize)]
struct Report {
    read: u64,
    stored: u64,
    duplicates: u64,
    skipped: u64,
    broken: u64,
    /// The jobs that a large import of transcripts has left for later.
    #[serde(skip_serializing_if = "Option::is_none")]
    pending_jobs: Option<u64>,
    errors: Vec<Located>,
    warnings: Vec<Located>,
    /// The spaces that agents' transcripts went to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    projects: Vec<String>,
    /// The other spaces that a database's users went to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    spaces: Vec<String>,
}

#[derive(Serialize)]
struct Located {
    file: String,
    line: Option<u64>,
    cause: String,
}

impl Import {
    pub fn run(self, session: &Session, settings: &Settings) -> Result<ExitCode> {
        let mut report = Report::default();
        let mut router = Router::new(settings.is_space_chosen)?;
        router.options.me = self.me;
        router.options.date_order = self.date_order.map(|order| match order {
            Order::Dmy => DateOrder::DayFirst,
            Order::Mdy => DateOrder::MonthFirst,
        });
        router.format = Some(&heirloom_compat::OldStores);
        for path in &self.paths {
            import_path(session, &mut router, path, &mut report)?;
        }
        // A file with only tombstones or relations reads no memory either, but gives no warning.
        if report.read == 0 && report.errors.is_empty() && !report.warnings.is_empty() {
            session.output.warn(&report.warnings);
            return Err(Error::new(ErrorCode::InvalidInput, "found nothing to import")
                .with_hint("check that the export has records; an export of a collection that does not exist is empty"));
        }
        report.spaces.extend(router.users.iter().cloned());
        report.projects = router.spaces().into_iter().collect();
        report
            .errors
            .iter()
            .for_each(|error| session.output.fault(error));
        session.output.warn(&report.warnings);
        if self.wait {
            session.settle(&router)?;
        } else if self.no_wait {
            router.make_digests(&session.space)?;
        } else {
            report.pending_jobs =
                Some(session.settle_until_usable(&router)?).filter(|jobs| *jobs > 0);
        }
        if !self.no_wait {
            if report.pending_jobs.is_none() {
                embed(session)?;
            }
            for name in &report.spaces {
                embed(&Session {
                    space: session.engine.space(name)?,
                    engine: session.engine.clone(),
                    ..*session
                })?;
            }
        }
        session.output.answer(&report, Report::lines)?;
        Ok(if report.errors.is_empty() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

fn import_path(
    session: &Session,
    router: &mut Router,
    path: &Path,
    report: &mut Report,
) -> Result<()> {
    if path == Path::new("-") {
        let mut input = Progress::of_bytes("Reading", None).reading(std::io::stdin().lock());
        report.add(
            "<stdin>",
            router.import(
                &session.engine,
                &session.space,
                Source::Stream(&mut input),
                |_| {},
            )?,
        );
        return Ok(());
    }
    let name = path.display().to_string();
    if name.starts_with("postgres") && name.contains("://") {
        let (mut progress, (_, own)) = (
            Progress::new("Reading the database", None),
            session.local("import URL")?,
        );
        for (space, imported) in heirloom_compat::import_database(own, &name, |done| {
            progress.set(done.stored + done.duplicates)
        })? {
            // Report the space's name instead of the URL, which may contain a password.
            report.add(&space, imported);
            report.spaces.extend((space != own.name()).then_some(space));
        }
        return Ok(());
    }
    // Only test-open regular files, since opening a pipe would consume its contents.
    let is_readable = if path.is_file() {
        File::open(path).map(drop)
    } else {
        path.metadata().map(drop)
    };
    if let Err(cause) = is_readable {
        report.errors.push(Located {
            file: name,
            line: None,
            cause: format!("cannot be read: {cause}"),
        });
        return Ok(());
    }
    let mut progress = Progress::new(format!("Reading {name}"), None);
    let show = |done: &Imported| progress.set(done.stored + done.duplicates);
    let imported = router.import(&session.engine, &session.space, Source::Path(path), show)?;
    report.add(&name, imported);
    Ok(())
}

fn embed(session: &Session) -> Result<()> {
    let mut warnings = session.work_with_progress()?.warnings;
    // Any remaining jobs are leased by an interrupted import, or have failed before.
    if warnings.is_empty() && session.space.jobs()?.pending_jobs > 0 {
        warnings = session
            .call::<operations::Sleep>(&Default::default())?
            .warnings;
    }
    session.output.warn(warnings);
    Ok(())
}

impl Report {
    fn add(&mut self, file: &str, imported: Imported) {
        let locate = |problem: Problem| Located {
            file: problem.file.map_or_else(
                || file.to_owned(),
                |inner| format!("{}/{inner}", file.trim_end_matches('/')),
            ),
            line: Some(problem.line).filter(|line| *line > 0),
            cause: problem.cause,
        };
        self.read += imported.stored + imported.duplicates + imported.skipped;
        self.stored += imported.stored;
        self.duplicates += imported.duplicates;
        self.skipped += imported.skipped;
        self.broken += imported.broken;
        self.errors.extend(imported.errors.into_iter().map(locate));
        self.warnings
            .extend(imported.warnings.into_iter().map(locate));
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!(
            "Stored {}; {} already there, {} skipped.",
            memories(self.stored),
            self.duplicates,
            self.skipped
        )];
        lines.extend(
            self.projects
                .iter()
                .map(|space| format!("Transcripts went to `{}`.", plain(space))),
        );
        if !self.spaces.is_empty() {
            lines.push(format!(
                "Users have their own spaces: {}",
                one_line(&self.spaces.join(", "), 400)
            ));
        }
        lines.extend(self.pending_jobs.and_then(backlog_notice));
        if self.broken > 0 {
            let broken = count(self.broken, "broken record", "broken records");
            lines.push(format!(
                "Fix the {broken} and import again: nothing is stored twice."
            ));
        }
        lines
    }
}

impl std::fmt::Display for Located {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.line {
            Some(line) => write!(out, "{}:{line}: {}", self.file, self.cause),
            None => write!(out, "{}: {}", self.file, self.cause),
        }
    }
}
