//! `space`.

use clap::Subcommand;
use heirloom::Result;
use serde_json::json;

use crate::output::memories;
use crate::session::Session;

#[derive(Subcommand)]
pub enum SpaceCommand {
    /// List the spaces, with how many memories each holds
    List,
    /// Give a space another name
    Rename {
        /// Its name now
        from: String,
        /// Its new name
        to: String,
    },
    /// Move all of one space into another, and remove the first
    Merge {
        /// The space to empty
        from: String,
        /// The space to fill
        into: String,
    },
}

impl SpaceCommand {
    pub fn run(self, session: &Session) -> Result<()> {
        match self {
            Self::List => {
                let spaces = session.engine.spaces()?;
                session
                    .output
                    .answer(&json!({ "spaces": spaces }), |_| match spaces.as_slice() {
                        [] => vec!["No spaces yet: the first write makes one.".into()],
                        spaces => spaces
                            .iter()
                            .map(|space| format!("{:>9}  {}", space.memories, space.name))
                            .collect(),
                    })
            }
            Self::Rename { from, to } => {
                session.engine.space(&from)?.rename(&to)?;
                session.output.answer(&json!({ "name": to }), |_| {
                    vec![format!("Renamed `{from}` to `{to}`.")]
                })
            }
            Self::Merge { from, into } => {
                let merged = session.engine.space(&from)?.merge_into(&into)?;
                session.output.warn(&merged.warnings);
                session.output.answer(&merged, |merged| {
                    vec![format!(
                        "Moved {} from `{from}` to `{into}`; {} already there.",
                        memories(merged.moved),
                        merged.duplicates
                    )]
                })
            }
        }
    }
}

/// An empty answer. What a new user looks for is often in a project's space, where their agent put it.
pub(super) fn nothing_here(
    session: &Session,
    scope: &heirloom_agents::Scope,
    nothing: &str,
) -> Vec<String> {
    if let Some(personal) = &scope.personal {
        return vec![format!(
            "{nothing} in space `{}` or `{}`.",
            scope.main.name(),
            personal.name()
        )];
    }
    let (name, is_project) = (session.space.name(), |name: &str| {
        name.starts_with(heirloom_agents::project::PREFIX)
    });
    let has_projects = || {
        session
            .engine
            .spaces()
            .is_ok_and(|all| all.iter().any(|space| is_project(&space.name)))
    };
    let advice = "Agents keep a space for each project: run this in its folder, or see `heirloom space list`.";
    let advice = (!is_project(name) && has_projects()).then(|| advice.to_owned());
    [format!("{nothing} in space `{name}`.")]
        .into_iter()
        .chain(advice)
        .collect()
}
