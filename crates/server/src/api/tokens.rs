//! Managing tokens and accounts, for an admin of all spaces.

use axum::body::Body;
use axum::http::{Method, Uri};
use heirloom::{Access, EraseAccount, ErasedAccount, IssuedToken, NewToken, TokenInfo};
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
pub(super) struct TokenList {
    /// The oldest first.
    tokens: Vec<TokenInfo>,
    /// The cursor of the next page, if there is one.
    next: Option<String>,
}

/// Who is asking.
#[derive(Serialize, ToSchema)]
pub(super) struct Identity {
    /// Null on a server that asks for no token, where anyone may do anything.
    pub token: Option<TokenInfo>,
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
    let summary = "Erase a person's own spaces, what they wrote in teams' spaces, their tokens and their name.";
    let erasing = entry(Method::POST, "/v1/accounts/erase", "erase_account", summary);
    api.add(
        erasing.takes::<EraseAccount>().gives::<ErasedAccount>(),
        erase_account,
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
    let tokens = store.run(|engine| Ok(engine.tokens()?)).await?;
    Ok(Json(page(tokens, &paging)))
}

pub(super) fn page(mut tokens: Vec<TokenInfo>, paging: &Paging) -> TokenList {
    if let Some(cursor) = &paging.cursor {
        // Tokens are never deleted, so a valid cursor always matches one.
        tokens = tokens
            .into_iter()
            .skip_while(|token| token.id != *cursor)
            .skip(1)
            .collect();
    }
    TokenList {
        next: paging.cut(&mut tokens, |token| &token.id),
        tokens,
    }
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

async fn erase_account(caller: Caller, body: Body) -> Result<Json<ErasedAccount>> {
    let store = caller.store()?;
    let body = read_body(body).await?;
    store
        .run(move |engine| Ok(Json(engine.erase_account(&input::parse(&body)?)?)))
        .await
}

async fn whoami(caller: Caller) -> Json<Identity> {
    Json(Identity {
        token: caller.token().cloned(),
    })
}
