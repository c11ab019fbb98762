//! The calls on the whole store, for a caller in the same process. The routes of the same ids give the same replies.

use heirloom::Result;
use serde::{Deserialize, Serialize};

use super::{input, spaces, to_json, tokens};
use crate::app::App;
use crate::caller::Caller;

#[derive(Serialize, Deserialize)]
struct TokenId {
    id: String,
}

/// `None` if there is no such operation.
pub(crate) fn call(app: &App, operation: &str, request: &[u8]) -> Result<Option<Vec<u8>>> {
    let engine = &app.engine;
    let reply = match operation {
        "list_spaces" => {
            let paging = input::parse(request)?;
            let caller = Caller::anyone(app);
            to_json(Ok(spaces::page(app, &caller, engine.spaces()?, &paging)))
        }
        "list_tokens" => to_json(Ok(tokens::page(engine.tokens()?, &input::parse(request)?))),
        "create_token" => to_json(engine.create_token(&input::parse(request)?)),
        "revoke_token" => to_json(engine.revoke_token(&input::parse::<TokenId>(request)?.id)),
        "erase_account" => to_json(engine.erase_account(&input::parse(request)?)),
        "whoami" => to_json(Ok(tokens::Identity { token: None })),
        _ => return Ok(None),
    };
    reply.map(Some)
}
