//! `move`.

use std::path::Path;

use clap::Args;
use heirloom::{Cover, Engine, Error, ErrorCode, Removal, Result, Selection};
use heirloom_agents::client::AnyStore;
use heirloom_agents::{Project, Scope};
use serde_json::json;

use crate::arguments::Global;
use crate::output::{Output, memories, plain};
use crate::session;
use crate::settings::Settings;

#[derive(Args)]
pub struct Move {
    /// Ids, or their first six or more digits, in this folder's project or the personal space
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    /// `personal`, `project` for this folder's, or the name of a space
    #[arg(long, value_name = "SPACE")]
    to: String,
}

impl Move {
    pub fn run(self, global: &Global, settings: &Settings, output: Output) -> Result<()> {
        if settings.server.is_some() {
            return Err(Error::new(
                ErrorCode::InvalidInput,
                "memories cannot be moved through a server",
            )
            .with_hint("name the store with --db"));
        }
        let to = match self.to.as_str() {
            "personal" => Settings::load(&Global {
                space: None,
                project: false,
                ..global.clone()
            })?
            .space()
            .to_owned(),
            "project" => Project::of(Path::new(".")).space(),
            name => name.to_owned(),
        };
        let engine = Engine::open(settings.db()?, session::options(settings)?)?;
        let scope = Scope::open(
            &AnyStore::Local(engine.clone()),
            &settings.spaces(Path::new(".")),
        )?;
        let spaces = self
            .ids
            .iter()
            .map(|id| Ok((scope.holding(id)?[0].0.name(), id)))
            .collect::<Result<Vec<_>>>()?;
        let mut moved = Vec::new();
        for from in scope
            .members()
            .map(|member| member.name())
            .filter(|from| *from != to)
        {
            let ids = Selection::ids(
                spaces
                    .iter()
                    .filter(|(home, _)| *home == from)
                    .map(|(_, id)| id),
            );
            if !ids.ids.is_empty() {
                let space = engine.space(from)?;
                let mut covered = space.covered(&ids, true)?;
                covered.retain(|it| {
                    it.space.is_none()
                        && matches!(it.reason, Cover::Selected | Cover::Repeat | Cover::Derived)
                });
                // Afterwards the space no longer knows them.
                if let Some(team) = settings.team()? {
                    output.warn(team.propagate(&space, &covered, Removal::Erase)?);
                }
                moved.extend(space.move_to(&ids, &to)?.ids);
            }
        }
        output.warn(
            engine
                .space(&to)?
                .work(std::time::Duration::from_millis(500))?
                .warnings,
        );
        let said = format!("Moved {} to `{}`.", memories(moved.len()), plain(&to));
        output.answer(&json!({ "ids": moved, "space": to }), |_| vec![said])
    }
}
