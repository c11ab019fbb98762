//! Authenticates a dialect's clients. Most cannot send a token, and some send another service's key.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use heirloom::{Access, ErrorCode};
use heirloom_server::extension::{App, Caller, Channel, Failure, Permitted};

use crate::Dialects;
use crate::http::Result;

/// An authentication error is deferred until `space` is called, so that the handler can format it for its dialect.
pub(crate) struct Client {
    pub app: App,
    caller: Result<Caller>,
}

impl FromRequestParts<App> for Client {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Self::Rejection> {
        let caller = match Caller::from_request_parts(parts, app).await {
            Err(failure) if failure.error.code == ErrorCode::Unauthorized => {
                match app.check_host(&parts.headers) {
                    Ok(()) => return Ok(Self::without_token(app, Channel::of(parts)).await),
                    Err(failure) => Err(failure),
                }
            }
            caller => caller,
        };
        Ok(Self {
            app: app.clone(),
            caller,
        })
    }
}

impl Client {
    pub async fn without_token(app: &App, channel: Channel) -> Self {
        Self {
            app: app.clone(),
            caller: Caller::identify(app, None, channel).await,
        }
    }

    /// The space for the dialects whose requests do not name one.
    pub fn usual_space(&self, access: Access) -> Result<Permitted> {
        self.space(&Dialects::of(&self.app).space, access)
    }

    pub fn space(&self, name: &str, access: Access) -> Result<Permitted> {
        let open_spaces = &Dialects::of(&self.app).open_spaces;
        match &self.caller {
            Ok(caller) => caller.space(name, access),
            Err(failure) if failure.error.code != ErrorCode::Unauthorized => Err(failure.clone()),
            Err(_) if open_spaces.iter().any(|open| open == name || open == "*") => {
                Caller::anyone(&self.app).space(name, access)
            }
            Err(_) => Err(Failure::new(
                ErrorCode::Unauthorized,
                "this server needs a valid token",
                "for a client that cannot send one, start the server with --open-space NAME",
            )),
        }
    }
}
