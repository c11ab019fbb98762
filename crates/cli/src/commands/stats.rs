//! `stats`.

use heirloom::operations::{self, Nothing};
use heirloom::{Bands, Result, Strengths};

use crate::output::{BOLD, DIM, memories, one_line};
use crate::session::Session;

pub fn run(session: &Session) -> Result<()> {
    session
        .output
        .answer(&session.call::<operations::Stats>(&Nothing {})?, |stats| {
            let mut lines = vec![format!(
                "{BOLD}Space `{}` holds {}{BOLD:#}",
                session.space.name(),
                memories(stats.total)
            )];
            let mut field = |name: &str, value: String| {
                lines.push(format!("  {name:14}{}", one_line(&value, usize::MAX)))
            };
            field("hidden", stats.hidden.to_string());
            field(
                "model",
                stats
                    .model
                    .clone()
                    .unwrap_or_else(|| "none; recall works by keyword".into()),
            );
            stats
                .other_models
                .iter()
                .for_each(|model| field("earlier model", model.clone()));
            field("pending jobs", stats.pending_jobs.to_string());
            stats.failing_jobs.iter().for_each(|jobs| {
                field(
                    "failing jobs",
                    format!("{} to {}: {}", jobs.count, jobs.kind, jobs.cause),
                )
            });
            lines.extend(strength_table(&stats.strength));
            lines
        })
}

fn strength_table(strengths: &Strengths) -> Vec<String> {
    if strengths.all.count == 0 {
        return Vec::new();
    }
    let row = |name: &str,
               Bands {
                   count,
                   strong,
                   medium,
                   weak,
                   fading,
                   mean,
                   ..
               }: &Bands| {
        format!("  {name:22}{count:9}{strong:9}{medium:9}{weak:9}{fading:9}{mean:9.2}")
    };
    let heads = ["count", "strong", "medium", "weak", "fading", "mean"]
        .map(|head| format!("{head:>9}"))
        .concat();
    let mut lines = vec![
        String::new(),
        format!("{DIM}{:24}{heads}{DIM:#}", ""),
        row("all", &strengths.all),
    ];
    lines.extend(
        strengths
            .kinds
            .iter()
            .map(|(kind, bands)| row(&kind.to_string(), bands)),
    );
    let agents = strengths
        .agents
        .iter()
        .filter(|(agent, _)| !agent.is_empty());
    lines
        .extend(agents.map(|(agent, bands)| row(&format!("agent {}", one_line(agent, 15)), bands)));
    lines
}
