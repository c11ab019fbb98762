//! Mirrors a space's graph to Neo4j through its Query API. Names are sent only as parameters.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use heirloom_embed::http::{Auth, JsonClient, Retries};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Error, ErrorCode, Graph, Id, Result};

const ROWS_AT_ONCE: usize = 1_000;
const RETRIES: Retries = Retries {
    timeout: Duration::from_secs(120),
    retries: 2,
    deadline: None,
};

/// The pauses before a statement is sent again after a transient error, such as a deadlock.
const PAUSES: [Duration; 3] = [
    Duration::from_millis(200),
    Duration::from_millis(800),
    Duration::from_secs(3),
];

const INDEX: &str =
    "CREATE INDEX heirloom_entity IF NOT EXISTS FOR (e:HeirloomEntity) ON (e.space, e.number)";
const PUT_ENTITIES: &str = "UNWIND $rows AS row MERGE (e:HeirloomEntity {space: $space, number: row.number}) \
    SET e.name = row.name, e.aliases = row.aliases, e.mentions = row.mentions, e.sync = $sync";
const PUT_EDGES: &str = "UNWIND $rows AS row \
    MATCH (s:HeirloomEntity {space: $space, number: row.subject}) \
    MATCH (o:HeirloomEntity {space: $space, number: row.object}) \
    MERGE (s)-[r:RELATES {number: row.number}]->(o) \
    SET r.predicate = row.predicate, r.fact = row.fact, r.confidence = row.confidence, r.status = row.status, \
    r.holds = row.holds, r.valid_from = datetime(row.valid_from), r.valid_to = datetime(row.valid_to), r.sync = $sync";
const DROP_EDGES: &str = "MATCH (:HeirloomEntity {space: $space})-[r:RELATES]->() WHERE r.sync <> $sync DELETE r RETURN count(r)";
const DROP_ENTITIES: &str = "MATCH (e:HeirloomEntity {space: $space}) WHERE e.sync <> $sync DETACH DELETE e RETURN count(e)";

/// A Neo4j database, and how to log in to it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Neo4j {
    /// The server's HTTP address, such as `http://localhost:7474`.
    pub url: String,
    /// The database's name.
    pub database: String,
    /// The user's name.
    pub user: String,
    /// Without one, nothing is sent to log in.
    pub password: Option<String>,
    /// An HTTP or SOCKS proxy.
    pub proxy: Option<String>,
}

/// What a mirror holds after a sync.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mirrored {
    /// How many nodes.
    pub entities: u64,
    /// How many relationships, among them those that no longer hold.
    pub edges: u64,
    /// How many nodes were deleted.
    pub removed_entities: u64,
    /// How many relationships were deleted.
    pub removed_edges: u64,
}

impl Neo4j {
    /// The database `neo4j`, as the user `neo4j`.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            database: "neo4j".into(),
            user: "neo4j".into(),
            password: None,
            proxy: None,
        }
    }

    /// Makes the mirror of the space with this name equal to `graph`, which [`crate::Space::graph`] gives.
    ///
    /// Stale nodes and edges are deleted last, so the next sync completes one that failed.
    pub fn mirror(&self, space: &str, graph: &Graph) -> Result<Mirrored> {
        if graph.truncated {
            return Err(Error::new(
                ErrorCode::TooLarge,
                "the graph was cut off at its limit, and a mirror needs all of it",
            ));
        }
        let client = self.client()?;
        let (entities, edges) = rows(graph);
        // A hash of the graph that reveals no name. Anything in the mirror with a different stamp is stale.
        let shape: Vec<String> = edges
            .iter()
            .map(|row| {
                format!(
                    "{} {} {} {}",
                    row["number"], row["fact"], row["subject"], row["object"]
                )
            })
            .collect();
        let sync = Id::derive(&shape.iter().map(String::as_str).collect::<Vec<_>>());
        let run = |statement, rows: &[Value]| {
            let parameters = json!({ "space": space, "sync": sync, "rows": rows });
            query(&client, statement, parameters)
        };
        run(INDEX, &[])?;
        for (statement, rows) in [(PUT_ENTITIES, &entities), (PUT_EDGES, &edges)] {
            rows.chunks(ROWS_AT_ONCE)
                .try_for_each(|rows| run(statement, rows).map(drop))?;
        }
        let removed_edges = run(DROP_EDGES, &[])?;
        let removed_entities = run(DROP_ENTITIES, &[])?;
        Ok(Mirrored {
            entities: entities.len() as u64,
            edges: edges.len() as u64,
            removed_entities,
            removed_edges,
        })
    }

    fn client(&self) -> Result<JsonClient> {
        if !self.url.starts_with("http://") && !self.url.starts_with("https://")
            || self.url.contains('@')
        {
            return Err(
                Error::invalid("url", "must be Neo4j's HTTP address, without a password")
                    .with_hint(
                        "use one such as http://localhost:7474, and not bolt:// or neo4j://",
                    ),
            );
        }
        if self.database.is_empty()
            || !self
                .database
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || ".-".contains(c))
        {
            return Err(Error::invalid(
                "database",
                "may hold only letters, digits, dots and dashes",
            ));
        }
        let login = self.password.as_ref().map(|password| {
            let credentials = BASE64_STANDARD.encode(format!("{}:{password}", self.user));
            format!("Basic {credentials}")
        });
        let auth = login
            .as_deref()
            .map_or(Auth::None, |login| Auth::Header("authorization", login));
        let path = format!("/db/{}/query/v2", self.database);
        let proxy = self.proxy.as_deref();
        Ok(JsonClient::new(&self.url, "", &path, auth, proxy))
    }
}

fn rows(graph: &Graph) -> (Vec<Value>, Vec<Value>) {
    let numbers: std::collections::HashMap<&str, u64> = graph
        .entities
        .iter()
        .map(|entity| (&*entity.name, entity.number))
        .collect();
    let edge = |edge: &crate::Edge| {
        let mut row = json!(edge);
        row["subject"] = json!(numbers.get(&*edge.subject));
        row["object"] = json!(numbers.get(&*edge.object));
        row["holds"] = edge.holds().into();
        row
    };
    (
        graph.entities.iter().map(|entity| json!(entity)).collect(),
        graph.edges.iter().map(edge).collect(),
    )
}

/// Returns the count that the statement returns, if any. Every statement of ours can safely run twice.
fn query(client: &JsonClient, statement: &str, parameters: Value) -> Result<u64> {
    let request = json!({ "statement": statement, "parameters": parameters });
    let mut pauses = PAUSES.into_iter();
    loop {
        let (code, message) = match client.post::<Value>(&request, RETRIES) {
            // The status may be sent before the query has run, so a failure can come with 202.
            Ok(reply) => match (reply["errors"].get(0), reply.get("data")) {
                (Some(error), _) => (
                    error["code"].as_str().unwrap_or_default().to_owned(),
                    error["message"].to_string(),
                ),
                (None, Some(data)) => return Ok(data["values"][0][0].as_u64().unwrap_or(0)),
                (None, None) => {
                    return Err(failed("the reply is not one of the Query API")
                        .with_hint("check the address"));
                }
            },
            Err(error) => match (error.status, error.code) {
                (Some(401), _) | (Some(403), None) => {
                    return Err(failed("the login was refused")
                        .with_hint("check `neo4j_user` and `neo4j_password`"));
                }
                (Some(404), None) => {
                    return Err(failed("there is no such database, or no Query API")
                        .with_hint("it takes Neo4j 5.25 or later"));
                }
                (_, Some(code)) => (code, error.message),
                (_, None) => return Err(failed(&error.message)),
            },
        };
        match pauses.next() {
            Some(pause) if is_transient(&code) => std::thread::sleep(pause),
            _ => return Err(failed(&format!("{code}: {message}"))),
        }
    }
}

/// The errors that Neo4j's own drivers retry.
fn is_transient(code: &str) -> bool {
    code.starts_with("Neo.TransientError.")
        || matches!(
            code,
            "Neo.ClientError.Cluster.NotALeader"
                | "Neo.ClientError.General.ForbiddenOnReadOnlyDatabase"
        )
}

fn failed(cause: &str) -> Error {
    Error::new(ErrorCode::Unavailable, format!("Neo4j: {cause}"))
}
