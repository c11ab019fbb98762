//! Authentication and authorization. A handler can reach memory only through a `Caller`.

use std::sync::{Arc, OnceLock};

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use heirloom::{Access, Engine, ErrorCode, Space, TokenInfo};

use crate::app::App;
use crate::error::{Failure, Result};
use crate::transport::Peer;

/// An authenticated caller: the holder of a token or, if the store has never had one, the user who started the server.
///
/// As a handler's argument, it rejects everyone else before the body is read. Take `Result<Caller, Failure>` to format
/// the rejection differently.
#[derive(Clone)]
pub struct Caller {
    app: App,
    token: Option<Arc<TokenInfo>>,
}

/// The caller's name, which is filled in during authentication and read by the request log.
#[derive(Clone, Default)]
pub(crate) struct CallerName(pub Arc<OnceLock<String>>);

/// The transport that a request arrived on.
pub enum Channel {
    /// Over TCP.
    Tcp(Option<Peer>),
    /// A Unix socket whose file only the server's user can open.
    OwnSocket,
}

impl Channel {
    /// The channel of an HTTP request.
    pub fn of(parts: &Parts) -> Self {
        Self::Tcp(parts.extensions.get().cloned())
    }

    /// Checks that the peer is the server's own user. This call blocks.
    fn check_own_user(&self) -> Result<()> {
        let is_own_user = match self {
            Self::OwnSocket => Ok(true),
            Self::Tcp(peer) => peer.as_ref().map_or(Ok(false), Peer::is_own_user),
        };
        let message = match is_own_user {
            Ok(true) => return Ok(()),
            Ok(false) => "without a token, this server answers only the user who started it",
            Err(_) => "this server has no token, and the system does not say which user is asking",
        };
        let hint = "make a token with `heirloom token create`, or start the server with --allow-unauthenticated";
        Err(Failure::new(ErrorCode::Forbidden, message, hint))
    }
}

impl FromRequestParts<App> for Caller {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let caller = Self::identify(app, bearer(&parts.headers)?, Channel::of(parts)).await?;
        match (&caller.token, parts.extensions.get::<CallerName>()) {
            (None, _) => app.hosts.check_name(&parts.headers)?,
            (Some(token), Some(signature)) => drop(signature.0.set(token.person.clone())),
            (Some(_), None) => {}
        }
        Ok(caller)
    }
}

impl Caller {
    /// Asks the store every time, so that a new or revoked token counts at once on every server.
    pub async fn identify(app: &App, secret: Option<String>, channel: Channel) -> Result<Self> {
        let engine = app.engine.clone();
        let allow_unauthenticated = app.allow_unauthenticated;
        let unauthorized = |message, hint| Failure::new(ErrorCode::Unauthorized, message, hint);
        let token = app.lanes.checks.run(move || match secret {
            Some(secret) => engine.find_token(&secret).map_err(hide_cause)?.map(Some).ok_or_else(|| {
                unauthorized("the token is unknown or was revoked", "ask for a new one: `heirloom token create`")
            }),
            None if engine.has_tokens().map_err(hide_cause)? => Err(unauthorized(
                "this server needs a token",
                "send `Authorization: Bearer TOKEN`, or give --token; `heirloom token create` makes one",
            )),
            None if allow_unauthenticated => Ok(None),
            None => channel.check_own_user().map(|()| None),
        });
        Ok(Self {
            app: app.clone(),
            token: token.await?.map(Arc::new),
        })
    }

    /// Someone without a token, for whom the server's settings have already opened the space.
    pub fn anyone(app: &App) -> Self {
        Self {
            app: app.clone(),
            token: None,
        }
    }

    /// The caller's token, or `None` if the store has never had one.
    pub(crate) fn token(&self) -> Option<&TokenInfo> {
        self.token.as_deref()
    }

    pub(crate) fn may(&self, access: Access, space: &str) -> bool {
        self.token().is_none_or(|token| {
            token.access >= access
                && (token.all_spaces || token.spaces.iter().any(|name| name == space))
        })
    }

    /// The space, acting as this person, if they have this access to it. Its calls block: make them in `run`.
    pub fn space(&self, name: &str, access: Access) -> Result<Permitted> {
        let space = self.app.engine.space(name)?;
        if !self.may(access, name) {
            // The error is the same whether or not the space exists.
            let message = format!("this token has no {access} access to space `{name}`");
            return Err(Failure::new(
                ErrorCode::Forbidden,
                message,
                "ask an admin for a token with that access",
            ));
        }
        let space = match self.token() {
            Some(token) => {
                let spaces = (!token.all_spaces).then_some(token.spaces.as_slice());
                space.acting_as(&token.person)?.reaching(spaces)
            }
            None => space,
        };
        Ok(Permitted {
            app: self.app.clone(),
            space,
            access,
            is_long: false,
        })
    }

    /// The space, for an admin of it, or for its owner if their token has this lesser access.
    pub(crate) fn as_owner_or_admin(&self, name: &str, access: Access) -> Result<Permitted> {
        match self.token() {
            Some(token)
                if token.access < Access::Admin && token.owns.iter().any(|it| it == name) =>
            {
                let mut permitted = self.space(name, access)?;
                // An erasure must not follow a statement into a space where they may only write.
                permitted.space = permitted.space.reaching(Some(&token.owns));
                Ok(permitted)
            }
            _ => self.space(name, Access::Admin),
        }
    }

    /// The names and sizes of the spaces that this person may read.
    pub(crate) async fn spaces(&self) -> Result<Vec<heirloom::SpaceSummary>> {
        let engine = self.app.engine.clone();
        let mut spaces = self
            .app
            .lanes
            .reads
            .run(move || Ok(engine.spaces()?))
            .await?;
        spaces.retain(|space| self.may(Access::Read, &space.name));
        Ok(spaces)
    }

    /// The whole store, if this person is an admin of all spaces.
    pub(crate) fn store(&self) -> Result<WholeStore> {
        if self
            .token()
            .is_some_and(|token| !token.all_spaces || token.access < Access::Admin)
        {
            let hint = "use a token made with `--access admin --all-spaces`";
            return Err(Failure::new(
                ErrorCode::Forbidden,
                "only an admin of all spaces may do this",
                hint,
            ));
        }
        Ok(WholeStore(self.app.clone()))
    }
}

/// A space that the caller may use.
pub struct Permitted {
    app: App,
    space: Space,
    access: Access,
    is_long: bool,
}

impl Permitted {
    /// Uses the lane for calls that may take minutes.
    pub fn for_long(self) -> Self {
        Self {
            is_long: true,
            ..self
        }
    }

    /// Runs blocking calls under the overload limit. After a write, the workers look at the space.
    pub async fn run<T: Send + 'static>(
        self,
        call: impl FnOnce(&Space) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let app = self.app.clone();
        let lane = match self.access {
            _ if self.is_long => &app.lanes.long,
            Access::Read => &app.lanes.reads,
            _ => &app.lanes.writes,
        };
        lane.run(move || {
            let outcome = call(&self.space);
            if self.access > Access::Read {
                self.app.pending_spaces.note_write(self.space.name());
            }
            outcome
        })
        .await
    }
}

/// The store, for a caller who may do anything in it.
pub(crate) struct WholeStore(App);

impl WholeStore {
    /// Runs blocking calls under the overload limit.
    pub async fn run<T: Send + 'static>(
        self,
        call: impl FnOnce(&Engine) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let engine = self.0.engine.clone();
        self.0.lanes.writes.run(move || call(&engine)).await
    }
}

/// Hides the cause, which names the database, from a caller who is not yet identified. The workers log it.
fn hide_cause(error: heirloom::Error) -> Failure {
    Failure::new(
        error.code,
        "the server's store does not answer",
        "try again in a moment; the server's log says why",
    )
}

fn bearer(headers: &HeaderMap) -> Result<Option<String>> {
    let Some(value) = headers.get(header::AUTHORIZATION) else {
        return Ok(None);
    };
    match value.to_str().ok().and_then(|value| value.split_once(' ')) {
        Some((scheme, secret)) if scheme.eq_ignore_ascii_case("bearer") => {
            Ok(Some(secret.trim().to_owned()))
        }
        _ => Err(Failure::new(
            ErrorCode::Unauthorized,
            "the Authorization header holds no token",
            "send `Authorization: Bearer TOKEN`",
        )),
    }
}
