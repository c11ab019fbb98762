//! Engram's three requests. Only a client on the user's own machine has a notebook to make them of.

use heirloom::{Error, ErrorCode, Result};
use rmcp::schemars::{self, JsonSchema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Effect, Tool};
use crate::mcp::Workspace;

/// Make a request of the user's Markdown notebook, and bring its files up to date.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Notebook {
    /// `Remember: TEXT` stores a fact that the user stated. `Process PATH` learns a note or a transcript in the
    /// project or the notebook, when the user asks for that. `Sleep` reviews the tiers and the pages.
    request: String,
}

impl Tool for Notebook {
    const NAME: &'static str = super::NOTEBOOK;
    const EFFECT: Effect = Effect::Adds;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        workspace.refusal.clone().map_or(Ok(()), Err)?;
        let answer = workspace.notebook.as_ref().ok_or_else(|| {
            Error::new(ErrorCode::NotFound, "there is no notebook here").with_hint(
                "the user can make one on their own machine, with `heirloom notebook init`",
            )
        })?;
        heirloom_agents::private::refuse_echo(&self.request, &(workspace.private_words)())?;
        answer(&self.request)
    }
}
