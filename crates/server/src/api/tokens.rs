//! Managing tokens, for an admin of all spaces.

use axum::body::Body;
use axum::http::{Method, Uri};
use heirloom::{Access, IssuedToken, NewToken, TokenInfo};
use serde::Serialize;
use utoipa::ToSchema;

use super::document::Entry;
use super::input::{self, InPath};
use super::paging::Paging;
use super::{Api, Json};
use crate::caller::Caller;
use crate::error::Result;
use crate::transport::read_body;

/// All tokens, revoked ones too.
#[derive(Serialize, ToSchema)]
struct TokenList {
    /// The oldest first.
    tokens: Vec<TokenInfo>,
    /// The cursor of the next page, if there is one.
    next: Option<String>,
}

/// Who is asking.
#[derive(Serialize, ToSchema)]
struct Identity {
    /// Null on a server that asks for no token, where anyone may do anything.
    token: Option<TokenInfo>,
}

pub(super) fn add(api: &mut Api) {
    let entry = |method, path: &str, id, summary: &str| {
        Entry::new(
            method,
            path,
            id,
            &format!("{summary} It takes an admin of all spaces."),
        )
        .needs(Access::Admin)
    };
    api.add(
        entry(Method::GET, "/v1/tokens", "list_tokens", "List the tokens.")
            .takes_in_query::<Paging>()
            .gives::<TokenList>(),
        list,
    );
    let creating = entry(Method::POST, "/v1/tokens", "create_token", "Make a token.");
    api.add(creating.takes::<NewToken>().gives::<IssuedToken>(), create);
    api.add(
        entry(
            Method::DELETE,
            "/v1/tokens/{id}",
            "revoke_token",
            "Revoke a token.",
        )
        .gives::<TokenInfo>(),
        revoke,
    );
    let asking = Entry::new(
        Method::GET,
        "/v1/whoami",
        "whoami",
        "Describe the caller's own token.",
    );
    api.add(asking.needs(Access::Read).gives::<Identity>(), whoami);
}

async fn list(caller: Caller, uri: Uri) -> Result<Json<TokenList>> {
    let store = caller.store()?;
    let paging = Paging::of(&uri)?;
    let mut tokens = store.run(|engine| Ok(engine.tokens()?)).await?;
    if let Some(cursor) = &paging.cursor {
        // Tokens are never deleted, so a valid cursor always matches one.
        tokens = tokens
            .into_iter()
            .skip_while(|token| token.id != *cursor)
            .skip(1)
            .collect();
    }
    Ok(Json(TokenList {
        next: paging.cut(&mut tokens, |token| &token.id),
        tokens,
    }))
}

async fn create(caller: Caller, body: Body) -> Result<Json<IssuedToken>> {
    let store = caller.store()?;
    let body = read_body(body).await?;
    store
        .run(move |engine| Ok(Json(engine.create_token(&input::parse(&body)?)?)))
        .await
}

async fn revoke(caller: Caller, path: InPath) -> Result<Json<TokenInfo>> {
    caller
        .store()?
        .run(move |engine| Ok(Json(engine.revoke_token(path.get("id"))?)))
        .await
}

async fn whoami(caller: Caller) -> Json<Identity> {
    Json(Identity {
        token: caller.token().cloned(),
    })
}
