//! `graph sync`.

use clap::Args;
use heirloom::{Error, Explore, Neo4j, Result, operations};

use crate::output::count;
use crate::session::Session;
use crate::settings::Settings;

/// The most that one read of the graph gives.
const MOST_EDGES: usize = 500_000;

#[derive(Args)]
pub struct GraphSync {
    /// Neo4j's HTTP address, such as http://localhost:7474; the password is HEIRLOOM_NEO4J_PASSWORD
    /// [env: HEIRLOOM_NEO4J_URL]
    url: Option<String>,
    /// The database [env: HEIRLOOM_NEO4J_DATABASE] [default: neo4j]
    #[arg(long, value_name = "NAME")]
    database: Option<String>,
    /// The user [env: HEIRLOOM_NEO4J_USER] [default: neo4j]
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
}

impl GraphSync {
    pub fn run(self, session: &Session, settings: &Settings) -> Result<()> {
        let missing = || {
            Error::invalid("url", "is missing")
                .with_hint("give Neo4j's HTTP address, or set `neo4j_url`")
        };
        let mut neo4j = Neo4j::new(
            self.url
                .or(settings.neo4j_url.clone())
                .ok_or_else(missing)?,
        );
        neo4j.database = self
            .database
            .or(settings.neo4j_database.clone())
            .unwrap_or(neo4j.database);
        neo4j.user = self
            .user
            .or(settings.neo4j_user.clone())
            .unwrap_or(neo4j.user);
        neo4j.proxy = heirloom_agents::proxy::for_url(&neo4j.url);
        neo4j.password = settings.neo4j_password.clone();
        let mut request = Explore::default();
        request.history = true;
        request.limit = MOST_EDGES;
        let mirrored = neo4j.mirror(
            settings.space(),
            &session.call::<operations::Graph>(&request)?,
        )?;
        let both = |nodes, edges| {
            format!(
                "{} and {}",
                count(nodes, "node", "nodes"),
                count(edges, "relationship", "relationships")
            )
        };
        session.output.answer(&mirrored, |done| {
            vec![format!(
                "Neo4j has {}; removed {}.",
                both(done.entities, done.edges),
                both(done.removed_entities, done.removed_edges)
            )]
        })
    }
}
