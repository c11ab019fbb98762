//! `/mcp`. Each request stands alone and brings its token, so any server of a fleet can answer it.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use axum::routing::post;
use heirloom::operations::{self, Operation};
use heirloom::{Access, Error, ErrorCode, Result, Space};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;

use super::{Door, Handler, Place, Reach};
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
        Ok(Handler(Visit {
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

/// The one in the address, else the token's only one, else `default`.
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

struct Visit {
    caller: Caller,
    space: String,
}

impl Door for Visit {
    type Place = Granted;

    fn may(&self, access: Access) -> bool {
        self.caller.may(access, &self.space)
    }

    async fn enter(
        &self,
        access: Access,
        call: impl FnOnce(&Reach<Granted>) -> Result<Value> + Send + 'static,
    ) -> Result<Value> {
        let permitted = self
            .caller
            .space(&self.space, access)
            .map_err(|refusal| refusal.error)?;
        let answer = permitted.run(move |space| {
            Ok(call(&Reach::of(Granted {
                space: space.clone(),
                access,
            }))?)
        });
        answer.await.map_err(|failure| failure.error)
    }
}

/// A space, with the access that was checked. A tool that declares too little fails instead of doing more.
struct Granted {
    space: Space,
    access: Access,
}

impl Place for Granted {
    fn name(&self) -> &str {
        self.space.name()
    }

    fn call<O: Operation>(&self, request: &O::Request) -> Result<O::Reply> {
        if O::ACCESS > self.access {
            return Err(Error::new(
                ErrorCode::Internal,
                format!("this tool may not call `{}`", O::PATH),
            ));
        }
        O::run(&self.space, request)
    }
}
