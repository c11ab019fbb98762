//! The entity graph.

mod relations;
mod spreading;
mod walks;

use heirloom::{Explore, MergeEntities, Relate, Related, Space};
use heirloom_testkit::{time, with};

fn triple(text: &str) -> Relate {
    let [subject, predicate, object] = text.split(' ').collect::<Vec<_>>()[..] else {
        panic!("{text}")
    };
    Relate::new(subject, predicate, object)
}

fn add(space: &Space, text: &str) -> Related {
    space.relate(&triple(text)).unwrap()
}

fn merge(space: &Space, keep: &str, alias: &str) {
    space
        .merge_entities(&MergeEntities::new(keep, alias))
        .unwrap();
}

/// Sorted, and spelled as `add` takes them.
fn edges(space: &Space, request: Explore) -> Vec<String> {
    let edges = space.graph(&request).unwrap().edges;
    with(
        edges
            .iter()
            .map(|e| format!("{} {} {}", e.subject, e.predicate, e.object))
            .collect(),
        |all: &mut Vec<_>| all.sort(),
    )
}

fn current(space: &Space) -> Vec<String> {
    edges(space, Explore::default())
}

fn as_of(space: &Space, day: &str) -> Vec<String> {
    edges(
        space,
        with(Explore::default(), |request| {
            request.as_of = Some(time(day))
        }),
    )
}
