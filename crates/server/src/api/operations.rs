//! A route for each of the library's operations.

use std::sync::Arc;

use axum::body::Body;
use axum::http::{Method, Uri};
use axum::response::{IntoResponse, Response};
use heirloom::operations::{self, Operation, Visitor};
use heirloom::{Access, ChatMessages, Space};

use super::document::Entry;
use super::input::{self, InPath};
use super::query::Parameters;
use super::{Api, JSON, Json, to_json, typed};
use crate::caller::Caller;
use crate::error::Result;
use crate::transport::read_body;

pub(super) fn add(api: &mut Api) {
    operations::visit_all(api);
    add_get::<operations::Stats>(api, "stats");
    add_get::<operations::Jobs>(api, "jobs");
    add_get::<operations::List>(api, "memories");
    add_get::<operations::Show>(api, "memories/{id}");
    add_get::<operations::Facts>(api, "facts");
}

impl Visitor for Api {
    fn visit<O: Operation>(&mut self) {
        let entry = Entry::in_space(Method::POST, O::PATH, O::PATH, O::SUMMARY, O::ACCESS);
        let entry = match O::PATH {
            operations::Record::PATH => entry.takes::<ChatMessages>(),
            _ => entry.takes::<O::Request>(),
        };
        add_post(
            self,
            entry.gives::<O::Reply>(),
            O::PATH,
            O::ACCESS,
            call_of::<O>(),
        );
    }
}

/// Parses a body, makes the call and prints the reply. It runs off the threads that move everyone's bytes.
pub(crate) type Call = fn(&Space, &[u8]) -> heirloom::Result<Vec<u8>>;

pub(crate) fn call_of<O: Operation>() -> Call {
    match O::PATH {
        operations::Record::PATH => |space, body| to_json(space.record_chat(input::chat(body)?)),
        _ => |space, body| to_json(O::run(space, &input::parse(body)?)),
    }
}

/// Not generic, since a handler for each operation is slow to compile.
fn add_post(api: &mut Api, entry: Entry, route: &'static str, access: Access, call: Call) {
    api.add(
        entry,
        async move |caller: Caller, path: InPath, body: Body| {
            let name = path.get("space");
            let space = match route {
                operations::Erase::PATH => caller.as_owner_or_admin(name, Access::Write)?,
                operations::Sleep::PATH => caller.space(name, access)?.for_long(),
                _ => caller.space(name, access)?,
            };
            let body = read_body(body).await?;
            space
                .run(move |space| Ok(typed(JSON, call(space, &body)?)))
                .await
        },
    );
}

/// A second route for an operation that only reads, with its fields in the path and the query string.
fn add_get<O: Operation>(api: &mut Api, path: &str) {
    let id = format!("get_{}", path.replace("/{id}", "_by_id"));
    let entry = Entry::in_space(Method::GET, path, &id, O::SUMMARY, O::ACCESS);
    let parameters = Arc::new(Parameters::of::<O::Request>());
    api.add(
        entry.takes_in_query::<O::Request>().gives::<O::Reply>(),
        move |caller, path, uri| get::<O>(caller, path, uri, parameters),
    );
}

async fn get<O: Operation>(
    caller: Caller,
    path: InPath,
    uri: Uri,
    parameters: Arc<Parameters>,
) -> Result<Response> {
    let space = caller.space(path.get("space"), O::ACCESS)?;
    let mut fields = parameters.read(uri.query().unwrap_or_default())?;
    fields.extend(
        path.all()
            .filter(|(name, _)| *name != "space")
            .map(|(name, value)| (name.into(), value.into())),
    );
    let request = input::convert(fields).map_err(|mut error| {
        // In a query string, the filter's conditions have no `filter.` before them.
        error.field = error.field.map(|field| field.replacen("filter.", "", 1));
        error.message = error.message.replacen("`filter.", "`", 1);
        error
    })?;
    space
        .run(move |space| Ok(Json(O::run(space, &request)?).into_response()))
        .await
}
