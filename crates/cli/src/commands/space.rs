//! `space`.

use clap::Subcommand;
use heirloom::{Owner, Result, SetOwner, operations};
use serde_json::json;

use crate::output::{memories, one_line};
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
    /// Show whose a space is, or give it to a person or a team
    Owner {
        /// The space
        name: String,
        /// The person that it belongs to, by the name on their tokens
        person: Option<String>,
        /// Make it a team's, where each token's holder has facts of their own
        #[arg(long, conflicts_with = "person")]
        team: bool,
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
            Self::Owner { name, person, team } => {
                let space = session.engine.space(&name)?;
                let mut request = SetOwner::default();
                request.person = person;
                request.team = team;
                let owner = if request == SetOwner::default() {
                    space.call::<operations::Owner>(&operations::Nothing {})?
                } else {
                    space.call::<operations::SetOwner>(&request)?
                };
                session
                    .output
                    .answer(&owner, |owner| vec![describe_owner(&name, owner)])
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

fn describe_owner(space: &str, owner: &Owner) -> String {
    let whose = match &owner.person {
        Some(person) => format!("belongs to {}", one_line(person, 200)),
        None if owner.personal => "belongs to one person, for whom a service writes".to_owned(),
        None if owner.settled => "belongs to a team".to_owned(),
        None => "has no owner".to_owned(),
    };
    let basis = if owner.settled {
        ""
    } else {
        ", judging by the tokens that use it"
    };
    format!("`{space}` {whose}{basis}.")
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
    let name = session.space.name();
    let is_project = |name: &str| name.starts_with(heirloom_agents::project::PREFIX);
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
