//! `graph`.

use clap::{Args, Subcommand, ValueEnum};
use heirloom::{
    Edge, Entity, Explore, FindPaths, Graph, Outcome, Regrouped, Result, Time, operations,
};

use crate::arguments::{FilterArgs, end_of};
use crate::output::{BOLD, DIM, DOUBTFUL, count, day, one_line, short};
use crate::session::Session;

#[derive(Subcommand)]
pub enum GraphCommand {
    /// Add a relation, keeping the subject's others
    Add(Statement),
    /// Add a relation, and end the subject's others with the same predicate
    Replace(Statement),
    /// End a relation; it stays in history
    #[command(alias = "invalidate")]
    End(Triple),
    /// List the edges around an entity
    #[command(visible_alias = "neighbors")]
    Neighbours {
        /// Any of its names
        entity: String,
        /// How many edges away to go, up to 8
        #[arg(default_value_t = 1)]
        depth: usize,
        #[command(flatten)]
        scope: Listing,
    },
    /// List the paths from one entity to another, the shortest first
    #[command(alias = "paths")]
    Path(Path),
    /// List the entities, the most mentioned first
    Entities(Listing),
    /// List the edges
    Edges(Listing),
    /// List the groups of connected entities, the largest first
    #[command(visible_alias = "communities")]
    Components(Scope),
    /// Count entities, edges and components
    Stats(Scope),
    /// Make another entity, or a new name, an alias of an entity; `split` undoes it
    #[command(visible_alias = "alias")]
    Merge {
        /// The entity that keeps its name
        keep: String,
        /// Its other name
        alias: String,
    },
    /// Undo a merge
    #[command(alias = "unmerge")]
    Split {
        /// The name that was merged into another
        alias: String,
    },
    /// Print the graph for Graphviz, Gephi or NetworkX
    Export(Export),
    /// Make a Neo4j database mirror the graph
    Sync(super::graph_sync::GraphSync),
}

#[derive(Args)]
pub struct Triple {
    /// Such as Alice
    subject: String,
    /// Such as lives_in
    predicate: String,
    /// Such as Shanghai
    object: String,
    /// When this was said [default: now]
    #[arg(long, value_name = "TIME")]
    at: Option<Time>,
    /// Who says it, and so who "I" is
    #[arg(long, value_name = "NAME")]
    speaker: Option<String>,
}

#[derive(Args)]
pub struct Statement {
    #[command(flatten)]
    triple: Triple,
    /// Keep it from fading
    #[arg(long)]
    pin: bool,
}

#[derive(Args)]
pub struct Scope {
    /// Answer as things stood at this time
    #[arg(long, value_name = "TIME", value_parser = end_of)]
    as_of: Option<Time>,
    /// The maximum number of edges to read
    #[arg(short = 'n', long, default_value_t = Explore::default().limit, value_name = "COUNT")]
    limit: usize,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(Args)]
pub struct Listing {
    /// Include edges that have ended
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    scope: Scope,
}

#[derive(Args)]
pub struct Path {
    /// Where the paths start
    from: String,
    /// Where they end
    to: String,
    /// The maximum length of a path, up to 8
    #[arg(default_value_t = 3)]
    depth: usize,
    /// Also follow edges against their direction
    #[arg(long)]
    undirected: bool,
    /// The maximum number of paths
    #[arg(short = 'n', long, default_value_t = 20, value_name = "COUNT")]
    limit: usize,
    /// Answer as things stood at this time
    #[arg(long, value_name = "TIME", value_parser = end_of)]
    as_of: Option<Time>,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(Args)]
pub struct Export {
    /// The format
    #[arg(long, value_enum, default_value_t = Format::Dot)]
    format: Format,
    /// Only the part around this entity
    #[arg(long, value_name = "ENTITY")]
    around: Option<String>,
    /// How many edges away from it to go
    #[arg(long, default_value_t = 1, requires = "around")]
    depth: usize,
    #[command(flatten)]
    scope: Listing,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Dot,
    Graphml,
}

impl GraphCommand {
    pub fn run(self, session: &Session, settings: &crate::settings::Settings) -> Result<()> {
        match self {
            Self::Sync(sync) => sync.run(session, settings),
            Self::Add(statement) => statement.run(session, false),
            Self::Replace(statement) => statement.run(session, true),
            Self::End(triple) => triple.end(session),
            Self::Neighbours {
                entity,
                depth,
                scope,
            } => list(session, &scope.around(Some(entity), depth), |graph| {
                graph.edges.iter().map(edge_row).collect()
            }),
            Self::Path(path) => path.run(session),
            Self::Entities(scope) => list(session, &scope.around(None, 1), entity_rows),
            Self::Edges(scope) => list(session, &scope.around(None, 1), |graph| {
                graph.edges.iter().map(edge_row).collect()
            }),
            Self::Components(scope) => components(session, &scope.into()),
            Self::Stats(scope) => stats(session, &scope.into()),
            Self::Merge { keep, alias } => {
                let merged = session.call::<operations::MergeEntities>(
                    &heirloom::MergeEntities::new(keep, alias),
                )?;
                let says = if merged.changed {
                    "now stands for"
                } else {
                    "already stands for"
                };
                session
                    .output
                    .answer(&merged, |merged| regrouped(merged, says))
            }
            Self::Split { alias } => {
                let split =
                    session.call::<operations::SplitEntity>(&heirloom::SplitEntity::new(alias))?;
                session
                    .output
                    .answer(&split, |split| regrouped(split, "no longer stands for"))
            }
            Self::Export(export) => export.run(session),
        }
    }
}

impl Statement {
    fn run(self, session: &Session, replace: bool) -> Result<()> {
        let Triple {
            subject,
            predicate,
            object,
            at,
            speaker,
        } = self.triple;
        let mut request = heirloom::Relate::new(subject, predicate, object);
        request.replace = replace;
        request.at = at;
        request.speaker = speaker;
        request.pin = self.pin;
        session
            .output
            .answer(&session.call::<operations::Relate>(&request)?, |related| {
                let known = if related.outcome == Outcome::Duplicate {
                    format!("  {DIM}already known{DIM:#}")
                } else {
                    String::new()
                };
                [edge_row(&related.edge) + &known]
                    .into_iter()
                    .chain(related.ended.iter().map(edge_row))
                    .collect()
            })
    }
}

impl Triple {
    fn end(self, session: &Session) -> Result<()> {
        let mut request = heirloom::EndRelation::new(self.subject, self.predicate, self.object);
        request.at = self.at;
        request.speaker = self.speaker;
        let ended = session.call::<operations::EndRelation>(&request)?;
        session
            .output
            .answer(&ended, |ended| ended.ended.iter().map(edge_row).collect())
    }
}

impl From<Scope> for Explore {
    fn from(scope: Scope) -> Self {
        let mut request = Self::default();
        request.as_of = scope.as_of;
        request.limit = scope.limit;
        request.filter = scope.filter.into();
        request
    }
}

impl Listing {
    fn around(self, entity: Option<String>, depth: usize) -> Explore {
        let mut request = Explore::from(self.scope);
        request.entity = entity;
        request.depth = depth;
        request.history = self.all;
        request
    }
}

impl Path {
    fn run(self, session: &Session) -> Result<()> {
        let mut request = FindPaths::new(self.from, self.to);
        request.depth = self.depth;
        request.limit = self.limit;
        request.undirected = self.undirected;
        request.as_of = self.as_of;
        request.filter = self.filter.into();
        let found = session.call::<operations::Paths>(&request)?;
        session.output.warn(
            found
                .truncated
                .then_some("the search reached a limit, so there may be more paths"),
        );
        session.output.answer(&found, |found| {
            if found.paths.is_empty() {
                let other_way = if self.undirected {
                    ""
                } else {
                    " With --undirected, edges count in both directions."
                };
                return vec![format!(
                    "No path of up to {}.{other_way}",
                    count(self.depth, "edge", "edges")
                )];
            }
            let line = |path: &Vec<Edge>| {
                path.iter()
                    .map(Edge::to_string)
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            found.paths.iter().map(|path| whole(&line(path))).collect()
        })
    }
}

impl Export {
    fn run(self, session: &Session) -> Result<()> {
        let graph =
            session.call::<operations::Graph>(&self.scope.around(self.around, self.depth))?;
        warn_if_cut(session, graph.truncated);
        session.output.answer(&graph, |graph| {
            let text = match self.format {
                Format::Dot => graph.to_dot(),
                Format::Graphml => graph.to_graphml(),
            };
            text.lines().map(Into::into).collect()
        })
    }
}

fn list(
    session: &Session,
    request: &Explore,
    rows: impl FnOnce(&Graph) -> Vec<String>,
) -> Result<()> {
    let graph = session.call::<operations::Graph>(request)?;
    warn_if_cut(session, graph.truncated);
    session.output.answer(&graph, |graph| {
        if graph.edges.is_empty() {
            nothing(session)
        } else {
            rows(graph)
        }
    })
}

fn components(session: &Session, request: &Explore) -> Result<()> {
    let found = session.call::<operations::Components>(request)?;
    warn_if_cut(session, found.truncated);
    let row = |names: &Vec<String>| {
        format!(
            "{BOLD}{:5}{BOLD:#}  {}",
            names.len(),
            whole(&names.join(", "))
        )
    };
    session
        .output
        .answer(&found, |found| match found.components.as_slice() {
            [] => nothing(session),
            components => components.iter().map(row).collect(),
        })
}

fn stats(session: &Session, request: &Explore) -> Result<()> {
    let stats = session.call::<operations::GraphStats>(request)?;
    warn_if_cut(session, stats.truncated);
    let counts = [
        ("entities", stats.entities),
        ("edges", stats.edges),
        ("ended edges", stats.ended_edges),
        ("components", stats.components),
        ("largest component", stats.largest_component),
    ];
    session.output.answer(&stats, |_| {
        counts
            .iter()
            .map(|(name, count)| format!("{name:19}{count}"))
            .collect()
    })
}

fn warn_if_cut(session: &Session, truncated: bool) {
    session.output.warn(
        truncated.then_some("there are more edges than were read; raise --limit, or add a filter"),
    );
}

fn nothing(session: &Session) -> Vec<String> {
    vec![format!(
        "Nothing matches in the graph of space `{}`.",
        session.space.name()
    )]
}

fn regrouped(change: &Regrouped, says: &str) -> Vec<String> {
    vec![whole(&format!(
        "`{}` {says} `{}`; {} moved.",
        change.alias,
        change.entity,
        count(change.edges, "edge", "edges")
    ))]
}

fn edge_row(edge: &Edge) -> String {
    let until = edge
        .valid_to
        .map(|time| format!(" {}", day(time)))
        .unwrap_or_default();
    let state = if edge.holds() {
        String::new()
    } else {
        format!("  {DOUBTFUL}{}{until}{DOUBTFUL:#}", edge.status)
    };
    format!(
        "{DIM}{}  {}{DIM:#}  {}{state}",
        short(edge.fact),
        day(edge.valid_from),
        whole(&edge.to_string())
    )
}

fn entity_rows(graph: &Graph) -> Vec<String> {
    let mut entities: Vec<&Entity> = graph.entities.iter().collect();
    entities.sort_by_key(|entity| std::cmp::Reverse(entity.mentions));
    let row = |entity: &Entity| {
        let aliases = match entity.aliases.as_slice() {
            [] => String::new(),
            aliases => format!("  {DIM}also {}{DIM:#}", whole(&aliases.join(", "))),
        };
        format!(
            "{DIM}{:5}{DIM:#}  {}{aliases}",
            entity.mentions,
            whole(&entity.name)
        )
    };
    entities.into_iter().map(row).collect()
}

fn whole(text: &str) -> String {
    one_line(text, usize::MAX)
}
