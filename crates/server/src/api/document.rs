//! The OpenAPI document, made from the types that the routes take and give.

use std::collections::HashSet;

use axum::http::Method;
use heirloom::Access;
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use super::JSON;
use super::query::Parameters;
use crate::error::Failure;

const ERRORS: [(&str, &str); 8] = [
    ("400", "A value is malformed. `field` names it."),
    ("401", "The token is missing, unknown or revoked."),
    (
        "403",
        "The token does not allow this, or a page on another origin asked.",
    ),
    ("404", "No such memory, space or token."),
    ("408", "The body came too slowly."),
    ("409", "The request contradicts what is stored."),
    ("413", "A limit on size or count was passed."),
    (
        "503",
        "The server is busy, or its store or model is away. `Retry-After` says when to try again.",
    ),
];

/// One route, as the document describes it.
pub(super) struct Entry {
    pub method: Method,
    pub path: String,
    operation: Value,
    schemas: Map<String, Value>,
    /// The names of the schemas that are used in the reply.
    given: Vec<String>,
}

impl Entry {
    /// A route that anyone may call, until `needs` says otherwise.
    pub fn new(method: Method, path: impl Into<String>, id: &str, summary: &str) -> Self {
        let path = path.into();
        let names = path
            .split('/')
            .filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameters: Vec<Value> = names.map(path_parameter).collect();
        let operation = json!({
            "operationId": super::operation_id(id),
            "summary": summary,
            "parameters": parameters,
            "security": [],
            "responses": { "403": error_response("403"), "503": error_response("503") },
        });
        Self {
            method,
            path,
            operation,
            schemas: Map::new(),
            given: Vec::new(),
        }
    }

    /// A route under a space.
    pub fn in_space(method: Method, path: &str, id: &str, summary: &str, access: Access) -> Self {
        Self::new(method, format!("/v1/spaces/{{space}}/{path}"), id, summary).needs(access)
    }

    pub fn needs(mut self, access: Access) -> Self {
        // A store that never had a token asks for none.
        self.operation["security"] = json!([{ "token": [] }, {}]);
        self.operation["x-access"] = json!(access);
        for (status, _) in ERRORS {
            self.operation["responses"][status] = error_response(status);
        }
        self
    }

    pub fn takes<T: ToSchema>(mut self) -> Self {
        let is_required = schema_of::<T>()["required"]
            .as_array()
            .is_some_and(|fields| !fields.is_empty());
        let schema = self.refer_to::<T>();
        self.operation["requestBody"] =
            json!({ "required": is_required, "content": { JSON: { "schema": schema } } });
        self
    }

    pub fn takes_file(mut self) -> Self {
        let schema = json!({ "type": "string", "format": "binary" });
        self.operation["requestBody"] =
            json!({ "content": { "application/octet-stream": { "schema": schema } } });
        self
    }

    /// The fields of `T` come in the query string, except those in the path.
    pub fn takes_in_query<T: ToSchema>(mut self) -> Self {
        self.refer_to::<T>();
        let in_query = |name: &str| !self.path.contains(&format!("{{{name}}}"));
        let described: Vec<Value> = Parameters::of::<T>().described(in_query).collect();
        self.operation["parameters"]
            .as_array_mut()
            .expect("`new` made the list")
            .extend(described);
        self
    }

    pub fn gives<T: ToSchema>(mut self) -> Self {
        let schema = self.refer_to::<T>();
        self.given.extend(schemas_of::<T>().map(|(name, _)| name));
        self.success(json!({ JSON: { "schema": schema } }))
    }

    pub fn gives_any(self, media_type: &str) -> Self {
        self.success(json!({ media_type: {} }))
    }

    fn success(mut self, content: Value) -> Self {
        self.operation["responses"]["200"] = json!({ "description": "Done.", "content": content });
        self
    }

    fn refer_to<T: ToSchema>(&mut self) -> Value {
        self.schemas.extend(schemas_of::<T>());
        json!({ "$ref": format!("#/components/schemas/{}", T::name()) })
    }
}

#[derive(Default)]
pub(super) struct Document {
    paths: Map<String, Value>,
    schemas: Map<String, Value>,
    given: HashSet<String>,
}

impl Document {
    pub fn add(&mut self, entry: Entry) {
        self.paths.entry(entry.path).or_insert(Value::Null)[entry.method.as_str().to_lowercase()] =
            entry.operation;
        self.given.extend(entry.given);
        for (name, schema) in entry.schemas {
            debug_assert!(
                self.schemas.get(&name).is_none_or(|known| *known == schema),
                "two types are named {name}"
            );
            self.schemas.insert(name, schema);
        }
    }

    pub fn finish(mut self) -> Value {
        self.schemas.extend(schemas_of::<Failure>());
        if let Some(message) = self.schemas.get_mut("Message") {
            widen_message(message);
        }
        let taken = self
            .schemas
            .iter_mut()
            .filter(|(name, _)| !self.given.contains(*name));
        taken
            .chain(&mut self.paths)
            .for_each(|(_, schema)| widen_times(schema));
        let spellings = json!([{ "type": "string", "format": "date-time" }, { "type": "number" }, { "type": "string" }]);
        let description =
            "RFC 3339, Unix time, or another spelling that leaves no doubt, such as a bare date.";
        self.schemas.insert(
            "TimeInput".into(),
            json!({ "anyOf": spellings, "description": description }),
        );
        let content = json!({ JSON: { "schema": { "$ref": "#/components/schemas/Failure" } } });
        let responses = ERRORS.map(|(status, description)| {
            (
                format!("Error{status}"),
                json!({ "description": description, "content": content }),
            )
        });
        json!({
            "openapi": "3.1.0",
            "info": {
                "title": "Heirloom",
                "description": "Long-term memory for AI agents. `x-access` is what a route's token must allow.",
                "version": env!("CARGO_PKG_VERSION"),
                "license": { "name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE") },
            },
            "paths": self.paths,
            "components": {
                "schemas": self.schemas,
                "responses": Map::from_iter(responses),
                "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            },
        })
    }
}

pub(super) fn schema_of<T: ToSchema>() -> Value {
    json!(T::schema())
}

/// The type's own schema, and those that it refers to.
fn schemas_of<T: ToSchema>() -> impl Iterator<Item = (String, Value)> {
    let mut schemas = vec![(T::name().into_owned(), T::schema())];
    T::schemas(&mut schemas);
    schemas
        .into_iter()
        .map(|(name, schema)| (name, json!(schema)))
}

/// A reply's times are RFC 3339. A request may spell them in other ways.
fn widen_times(schema: &mut Value) {
    match schema {
        Value::String(name) if name == "#/components/schemas/Time" => name.push_str("Input"),
        Value::Array(values) => values.iter_mut().for_each(widen_times),
        Value::Object(fields) => fields.values_mut().for_each(widen_times),
        _ => {}
    }
}

/// A message is read as an import reads it, which takes more than the library's type says.
fn widen_message(message: &mut Value) {
    let properties = &mut message["properties"];
    properties["content"] = json!({
        "type": ["string", "array", "null"],
        "items": {},
        "description": "In place of `text`: a string, or a list of blocks of which the text is kept.",
    });
    for name in ["id", "thread"] {
        properties[name]["type"] = json!(["string", "number", "null"]);
    }
    for name in ["text", "tags", "metadata"] {
        properties[name]["type"] = json!([properties[name]["type"], "null"]);
    }
    properties["role"] = json!({
        "anyOf": [{ "$ref": "#/components/schemas/Role" }, { "type": ["string", "null"] }],
        "description": "Who it came from. Other programs' words, such as `human` and `model`, are understood.",
    });
    message["required"] = json!([]);
    message["description"] = json!(
        "One message, with `text` or `content`, or one item of a chat SDK's. Unknown fields join its metadata."
    );
}

fn path_parameter(name: &str) -> Value {
    let schema = match name {
        "space" => {
            json!({ "type": "string", "minLength": 1, "maxLength": 200, "examples": ["default"] })
        }
        _ => json!({ "type": "string", "minLength": 1 }),
    };
    json!({ "name": name, "in": "path", "required": true, "schema": schema })
}

fn error_response(status: &str) -> Value {
    json!({ "$ref": format!("#/components/responses/Error{status}") })
}
