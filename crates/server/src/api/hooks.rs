//! Reports the health of the agents' hooks. They run outside the server, so its configuration supplies the check.

use axum::extract::State;
use axum::http::Method;
use heirloom::{Access, Time};
use serde::Serialize;
use utoipa::ToSchema;

use super::document::Entry;
use super::{Api, Json};
use crate::app::App;
use crate::caller::Caller;
use crate::error::Result;

/// How the hooks on the server's own machine fare.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct HookHealth {
    /// When a hook last ran for this store. Null if none has lately.
    pub last_run: Option<Time>,
    /// Capture is paused.
    pub paused: bool,
    /// How many captures wait for the store to take them.
    pub waiting: usize,
    /// How many the store refused.
    pub refused: usize,
    /// The last failures, the latest first.
    pub faults: Vec<HookFault>,
}

/// Something that went wrong in a hook.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct HookFault {
    /// When it last happened.
    pub time: Time,
    /// How often.
    pub times: u32,
    /// What.
    pub cause: String,
}

pub(super) fn add(api: &mut Api) {
    let summary =
        "Say how the hooks on the server's machine fare. It takes an admin of all spaces.";
    api.add(
        Entry::new(Method::GET, "/v1/hooks", "hooks", summary)
            .needs(Access::Admin)
            .gives::<HookHealth>(),
        health,
    );
}

async fn health(caller: Caller, State(app): State<App>) -> Result<Json<HookHealth>> {
    caller
        .store()?
        .run(move |_| Ok(Json((app.hook_health)())))
        .await
}
