//! Neighbours, paths and components.

use heirloom::{Explore, FindPaths};
use heirloom_testkit::{TestStore, with};

use super::{add, edges};

#[test]
fn walks_find_neighbours_paths_and_components() {
    let store = TestStore::new();
    let space = store.space("a");
    for text in [
        "A1 feeds B1",
        "B1 feeds C1",
        "C1 feeds A1",
        "A1 feeds C1",
        "C1 feeds D1",
        "X1 feeds Y1",
    ] {
        add(&space, text);
    }
    assert_eq!(edges(&space, Explore::around("D1")), ["C1 feeds D1"]);
    assert_eq!(
        edges(
            &space,
            with(Explore::around("D1"), |request| request.depth = 2)
        )
        .len(),
        4
    );
    let lengths = |request| {
        space
            .paths(&request)
            .unwrap()
            .paths
            .iter()
            .map(Vec::len)
            .collect::<Vec<_>>()
    };
    assert_eq!(lengths(FindPaths::new("A1", "D1")), [2, 3]);
    assert_eq!(
        lengths(with(FindPaths::new("A1", "D1"), |request| request.depth = 2)),
        [2]
    );
    assert!(
        lengths(FindPaths::new("D1", "A1")).is_empty()
            && lengths(FindPaths::new("A1", "A1")).is_empty()
    );
    assert_eq!(
        lengths(with(FindPaths::new("D1", "A1"), |request| request
            .undirected =
            true)),
        [2, 2, 3]
    );
    assert_eq!(
        space.components(&Explore::default()).unwrap().components,
        [vec!["A1", "B1", "C1", "D1"], vec!["X1", "Y1"]]
    );
}

#[test]
fn a_walk_says_when_it_was_cut_short() {
    let store = TestStore::new();
    let space = store.space("a");
    for (from, to) in (0..7)
        .flat_map(|from| (0..7).map(move |to| (from, to)))
        .filter(|(from, to)| from != to)
    {
        add(&space, &format!("n{from} feeds n{to}"));
    }
    for (limit, truncated) in [(41, true), (42, false)] {
        for request in [
            Explore::default(),
            with(Explore::around("n0"), |request| request.depth = 8),
        ] {
            let graph = space
                .graph(&with(request, |request| request.limit = limit))
                .unwrap();
            assert_eq!((graph.edges.len(), graph.truncated), (limit, truncated));
        }
    }
    for (limit, truncated) in [(325, true), (326, false)] {
        let found = space
            .paths(&with(FindPaths::new("n0", "n1"), |r| {
                (r.depth, r.limit) = (8, limit)
            }))
            .unwrap();
        assert_eq!((found.paths.len(), found.truncated), (limit, truncated));
    }
}
