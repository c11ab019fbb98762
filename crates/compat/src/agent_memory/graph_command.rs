//! `agent-memory graph`, over the space's own graph.

use heirloom::{
    Edge, ErrorCode, Explore, FindPaths, GraphStats, MergeEntities, Relate, Result, Space,
};

use super::command::{fault, or_else, usage};

pub(crate) const USAGES: [&str; 9] = [
    "graph add SUBJECT PREDICATE OBJECT",
    "graph replace SUBJECT PREDICATE OBJECT",
    "graph neighbors ENTITY [DEPTH]",
    "graph path FROM TO [DEPTH]",
    "graph entities",
    "graph edges [--all]",
    "graph communities",
    "graph merge KEEP ALIAS",
    "graph stats",
];
const DEEPEST: usize = 8;
const MOST_PATHS: usize = 1_000;
const MOST_EDGES: usize = 500_000;

pub(crate) fn run(space: &Space, words: &[&str]) -> Result<Vec<String>> {
    Ok(match *words {
        [
            command @ ("add" | "replace"),
            subject,
            predicate,
            object,
            ..,
        ] => {
            let mut request = Relate::new(subject, predicate, object);
            request.replace = command == "replace";
            let number = relate(space, &request)?;
            vec![format!("#{number} {subject} -{predicate}-> {object}")]
        }
        ["neighbors", entity, ref rest @ ..] => {
            let mut request = whole(false);
            request.entity = Some(entity.into());
            request.depth = depth(rest, 1)?.min(DEEPEST);
            let edges = or_nothing(space.graph(&request))?.edges;
            let lines = edges.iter().map(|edge| format!("#{} {edge}", edge.number));
            or_else(lines.collect(), "（没有相关关系）")
        }
        ["path", from, to, ref rest @ ..] => {
            let mut request = FindPaths::new(from, to);
            let depth = depth(rest, 3)?;
            request.depth = depth.min(DEEPEST);
            request.limit = MOST_PATHS;
            let paths = or_nothing(space.paths(&request))?.paths;
            let lines = (1..).zip(&paths).map(|(rank, edges)| path(rank, edges));
            or_else(lines.collect(), &format!("（{depth} 跳内无路径）"))
        }
        ["entities", ..] => {
            let entities = space.graph(&whole(true))?.entities;
            entities
                .iter()
                .map(|entity| {
                    format!(
                        "#{} {} (mentions={})",
                        entity.number, entity.name, entity.mentions
                    )
                })
                .collect()
        }
        ["edges", ref rest @ ..] => space
            .graph(&whole(rest.contains(&"--all")))?
            .edges
            .iter()
            .map(edge)
            .collect(),
        ["communities", ..] => {
            let line = |(rank, names): (usize, &Vec<String>)| {
                format!("社区{rank} ({} 个实体): {}", names.len(), names.join(", "))
            };
            let components = space.components(&whole(false))?.components;
            (1..).zip(&components).map(line).collect()
        }
        ["merge", keep, alias, ..] => {
            let edges = space
                .merge_entities(&MergeEntities::new(keep, alias))?
                .edges;
            vec![format!(
                "已把 '{alias}' 合并进 '{keep}'，受影响边 {edges} 条"
            )]
        }
        ["stats", ..] => {
            let GraphStats {
                entities,
                edges,
                ended_edges,
                components,
                largest_component,
                ..
            } = space.graph_stats(&whole(true))?;
            vec![format!(
                "实体 {entities} | 有效边 {edges} | 失效边 {ended_edges} | 社区 {components} | 最大社区 {largest_component}"
            )]
        }
        _ => {
            let command = format!("graph {}", words.first().unwrap_or(&""));
            return Err(usage(&USAGES, &command));
        }
    })
}

/// Adds the edge and returns its number. An existing edge is not added again, which would use up a number.
fn relate(space: &Space, request: &Relate) -> Result<u64> {
    let mut edges = or_nothing(space.graph(&Explore::around(&request.subject)))?.edges;
    edges.retain(|edge| {
        edge.subject == request.subject.trim() && edge.predicate == request.predicate.trim()
    });
    match edges
        .iter()
        .find(|edge| edge.object == request.object.trim())
    {
        Some(edge) if !request.replace || edges.len() == 1 => Ok(edge.number),
        _ => Ok(space.relate(request)?.edge.number),
    }
}

fn whole(history: bool) -> Explore {
    let mut request = Explore::default();
    request.history = history;
    request.limit = MOST_EDGES;
    request
}

/// An entity that is unknown has no edges.
fn or_nothing<T: Default>(outcome: Result<T>) -> Result<T> {
    match outcome {
        Err(error) if error.code == ErrorCode::NotFound => Ok(T::default()),
        outcome => outcome,
    }
}

fn depth(words: &[&str], usual: usize) -> Result<usize> {
    let depth = words.first().map_or(Some(usual), |word| word.parse().ok());
    depth
        .filter(|depth| *depth > 0)
        .ok_or_else(|| fault("depth 必须是大于 0 的整数"))
}

fn path(rank: usize, edges: &[Edge]) -> String {
    let steps: Vec<String> = edges.iter().map(Edge::to_string).collect();
    format!("{rank}. {} ({} 跳)", steps.join("  =>  "), edges.len())
}

fn edge(edge: &Edge) -> String {
    let ended = if edge.holds() { "" } else { " [已失效]" };
    format!("#{} {edge} conf={:.2}{ended}", edge.number, edge.confidence)
}
