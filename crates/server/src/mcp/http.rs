//! `/mcp`. Each request stands alone and brings its token, so any server of a fleet can answer it.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use axum::routing::post;
use heirloom::{Access, Error, Result, operations};
use heirloom_agents::client::AnySpace;
use heirloom_agents::{Member, Scope};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;

use super::{Connection, Handler, Workspace};
use crate::app::App;
use crate::caller::Caller;
use crate::error::Failure;
use crate::transport::read_body;

pub(crate) fn router() -> Router<App> {
    Router::new().route("/mcp", post(answer))
}

async fn answer(caller: Caller, request: Request) -> Result<Response, Failure> {
    let (head, body) = request.into_parts();
    let space = chosen_space(&caller, head.uri.query().unwrap_or_default())?;
    caller.space(&space, Access::Read).map_err(|mut refusal| {
        refusal.error.hint = Some("name one of the token's spaces: /mcp?space=NAME".into());
        refusal
    })?;
    let body = Body::from(read_body(body).await?);
    // The guard has checked the host and the origin, by the server's own list.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let handler = move || {
        Ok(Handler(HttpSession {
            caller: caller.clone(),
            space: space.clone(),
        }))
    };
    let service =
        StreamableHttpService::new(handler, Arc::new(NeverSessionManager::default()), config);
    Ok(service
        .handle(Request::from_parts(head, body))
        .await
        .map(Body::new))
}

/// The space in the URL, else the token's only space, else `default`.
fn chosen_space(caller: &Caller, query: &str) -> Result<String> {
    let mut chosen = match caller.token().map(|token| token.spaces.as_slice()) {
        Some([only]) => only.clone(),
        _ => "default".to_owned(),
    };
    for (name, value) in form_urlencoded::parse(query.as_bytes()) {
        if name != "space" {
            return Err(Error::invalid("query", "takes only `space`"));
        }
        chosen = value.into_owned();
    }
    operations::check_space_name(&chosen).map(|()| chosen)
}

struct HttpSession {
    caller: Caller,
    space: String,
}

impl Connection for HttpSession {
    fn may(&self, access: Access) -> bool {
        self.caller.may(access, &self.space)
    }

    async fn enter(
        &self,
        access: Access,
        call: impl FnOnce(&Workspace) -> Result<Value> + Send + 'static,
    ) -> Result<Value> {
        let permitted = self
            .caller
            .space(&self.space, access)
            .map_err(|refusal| refusal.error)?;
        let answer = permitted.run(move |space| {
            // A tool that declares too little access fails instead of doing more.
            let mut member = Member::new("", AnySpace::Local(space.clone()));
            member.access = access;
            Ok(call(&Workspace::of(Scope::of(member)))?)
        });
        answer.await.map_err(|failure| failure.error)
    }
}
