//! A route for each of the library's operations.

use std::sync::Arc;

use axum::body::Body;
use axum::http::{Method, Uri};
use axum::response::{IntoResponse, Response};
use heirloom::operations::{self, Operation, Visitor};
use heirloom::{Access, Space};

use super::document::Entry;
use super::input::{self, InPath};
use super::query::Parameters;
use super::{Api, Json};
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
        let entry = entry.takes::<O::Request>().gives::<O::Reply>();
        let call: Call = match O::PATH {
            operations::Record::PATH => {
                |space, body| Ok(Json(space.record(&input::messages(body)?)?).into_response())
            }
            _ => |space, body| Ok(Json(O::run(space, &input::parse(body)?)?).into_response()),
        };
        add_post(
            self,
            entry,
            O::ACCESS,
            O::PATH == operations::Sleep::PATH,
            call,
        );
    }
}

/// Parses a body, makes the call and prints the reply. It runs off the threads that move everyone's bytes.
type Call = fn(&Space, &[u8]) -> Result<Response>;

/// Not generic, since a handler for each operation is slow to compile.
fn add_post(api: &mut Api, entry: Entry, access: Access, is_long: bool, call: Call) {
    api.add(
        entry,
        async move |caller: Caller, path: InPath, body: Body| {
            let mut space = caller.space(path.get("space"), access)?;
            if is_long {
                space = space.for_long();
            }
            let body = read_body(body).await?;
            space.run(move |space| call(space, &body)).await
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
