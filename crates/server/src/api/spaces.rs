//! Listing, renaming and merging spaces.

use axum::body::Body;
use axum::extract::State;
use axum::http::{Method, Uri};
use heirloom::{Access, Merged, SpaceSummary};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::document::Entry;
use super::input::{self, InPath};
use super::paging::Paging;
use super::{Api, Json};
use crate::app::App;
use crate::caller::{Caller, Permitted};
use crate::error::Result;
use crate::transport::read_body;

/// The spaces that the caller may read.
#[derive(Serialize, ToSchema)]
pub(super) struct SpaceList {
    /// By name.
    spaces: Vec<SpaceSummary>,
    /// The cursor of the next page, if there is one.
    next: Option<String>,
    /// The space that hooks on the server's machine read beside a project's, if the caller may read it.
    personal: Option<String>,
}

/// Where a space goes.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Destination {
    /// The other space's name. The token needs admin access to it too.
    #[schema(min_length = 1, max_length = 200)]
    to: String,
}

/// The answer to a rename.
#[derive(Serialize, ToSchema)]
struct Renamed {
    /// The space's name now.
    name: String,
}

pub(super) fn add(api: &mut Api) {
    let entry = Entry::new(
        Method::GET,
        "/v1/spaces",
        "list_spaces",
        "List the spaces that the token may read.",
    );
    api.add(
        entry
            .needs(Access::Read)
            .takes_in_query::<Paging>()
            .gives::<SpaceList>(),
        list,
    );
    let moving = |path, summary| {
        Entry::in_space(
            Method::POST,
            path,
            &format!("{path}_space"),
            summary,
            Access::Admin,
        )
        .takes::<Destination>()
    };
    api.add(
        moving(
            "rename",
            "Give the space another name. Its tokens follow it.",
        )
        .gives::<Renamed>(),
        rename,
    );
    api.add(
        moving(
            "merge",
            "Move all of the space into another. Its tokens lose it.",
        )
        .gives::<Merged>(),
        merge,
    );
}

async fn list(caller: Caller, State(app): State<App>, uri: Uri) -> Result<Json<SpaceList>> {
    let paging = Paging::of(&uri)?;
    Ok(Json(page(&app, &caller, caller.spaces().await?, &paging)))
}

pub(super) fn page(
    app: &App,
    caller: &Caller,
    mut spaces: Vec<SpaceSummary>,
    paging: &Paging,
) -> SpaceList {
    spaces.retain(|space| Some(&space.name) > paging.cursor.as_ref());
    let personal = &app.machine.personal;
    SpaceList {
        personal: caller.may(Access::Read, personal).then(|| personal.clone()),
        next: paging.cut(&mut spaces, |space| &space.name),
        spaces,
    }
}

async fn rename(caller: Caller, path: InPath, body: Body) -> Result<Json<Renamed>> {
    let (space, name) = source_and_target(&caller, &path, body).await?;
    space
        .run(move |space| Ok(space.rename(&name).map(|()| Json(Renamed { name }))?))
        .await
}

async fn merge(caller: Caller, path: InPath, body: Body) -> Result<Json<Merged>> {
    let (space, into) = source_and_target(&caller, &path, body).await?;
    space
        .run(move |space| Ok(Json(space.merge_into(&into)?)))
        .await
}

async fn source_and_target(
    caller: &Caller,
    path: &InPath,
    body: Body,
) -> Result<(Permitted, String)> {
    let space = caller.space(path.get("space"), Access::Admin)?;
    let Destination { to } = input::parse(&read_body(body).await?)?;
    caller.space(&to, Access::Admin).map_err(|mut failure| {
        failure.error.field = Some("to".into());
        failure.error.message = failure.error.message.replacen("`space` ", "`to` ", 1);
        failure
    })?;
    Ok((space, to))
}
