//! `/openclaw`: the calls of an OpenClaw plugin on a machine without the program. It is not part of the stable interface.

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::routing::post;
use heirloom::Access;
use heirloom_agents::client::AnySpace;
use heirloom_agents::hosts::openclaw::Call;
use heirloom_agents::{Member, Scope};
use serde_json::Value;

use crate::api::Json;
use crate::app::App;
use crate::caller::Caller;
use crate::error::Result;
use crate::transport::read_body;

pub(crate) fn router() -> Router<App> {
    Router::new().route("/openclaw", post(answer))
}

async fn answer(caller: Caller, State(app): State<App>, body: Body) -> Result<Json<Value>> {
    let call: Call = serde_json::from_slice(&read_body(body).await?).map_err(|cause| {
        heirloom::Error::invalid("body", cause).with_hint("use the plugin of the server's version")
    })?;
    let audience = match call.audience() {
        Ok(audience) => audience,
        Err(off) => return Ok(Json(off)),
    };
    let access = call.access();
    let permitted = caller.space(&audience.spaces.main, access)?;
    // The token need not cover the personal space.
    let mut personal = None;
    if let Some(name) = &audience.spaces.personal
        && caller.may(access, name)
    {
        let space = app.engine.space(name)?;
        personal = Some(match caller.token() {
            Some(token) => space.acting_as(&token.person)?,
            None => space,
        });
    }
    let answered = permitted.run(move |main| {
        let mut scope = Scope::of(Member::new("", AnySpace::Local(main.clone())));
        scope.personal = personal.map(|space| Member::new("", AnySpace::Local(space)));
        let reply = call.answer(&audience, &scope)?;
        if access > Access::Read
            && let Some(personal) = &scope.personal
        {
            app.pending_spaces.note_write(personal.name());
        }
        Ok(Json(reply))
    });
    answered.await
}
